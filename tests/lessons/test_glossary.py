import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge as TheirRidge
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from kviz.data.generators import make_dataset
from kviz.experiment.fit import make_model
from kviz.lessons.glossary import TERMS, TRANSLATIONS, search, tooltips
from tests.helpers import settings_of
from tests.lessons.student import Student

MOONS = make_dataset("moons", n=60)


def test_each_term_has_one_sentence():
    assert [term.name for term in TERMS if not re.fullmatch(r"(?:(?!\. ).)+\.", term.sentence)] == []


def test_a_spelling_has_one_meaning_and_is_no_lone_latin_letter():
    spellings = [spelling for term in TERMS for spelling in term.spellings]
    assert len(set(spellings)) == len(spellings)
    assert [spelling for spelling in tooltips() if re.fullmatch("[A-Za-z]", spelling)] == []


def test_a_word_is_also_known_with_a_capital_and_a_symbol_is_not():
    assert tooltips()["Precision"] == tooltips()["precision"]
    assert "Σ" not in tooltips()
    assert tooltips()["c ="] != tooltips()["C ="]


def test_a_search_finds_names_before_sentences():
    assert [term.name for term in search(" Slack")][:2] == ["ξ, slack", "C"]
    assert search("") == TERMS
    assert "No entry contains “zzz”" in Student(**{"glossary.find": "zzz"}).page


FIRST_FOUND = {
    "sigma": "σ, width",
    "Lambda": "λ, regularisation strength",
    "tau": "τ, threshold",
    "alpha": "α, dual coefficient",
    "beta": "β, KLR coefficient",
    "gamma": "γ, gamma",
    "γ": "γ, gamma",
    "xi": "ξ, slack",
    "phi": "φ, features",
    "ϕ": "φ, features",
    "theta": "θ, sigmoid",
    "RBF": "Gaussian kernel",
    "F1": "F1 score",
    "F₁": "F1 score",
    "TPR": "recall",
    "FPR": "false positive rate",
    "sensitivity": "recall",
    "specificity": "specificity",
    "PPV": "precision",
    "E_in": "training error",
    "Eout": "test error",
    "variance": "variance of a model",
    "bias": "b, bias",
    "regularization": "regularisation",
    "cut-off": "τ, threshold",
    "cutoff": "τ, threshold",
    "cross validation": "cross-validation",
    "AUROC": "AUC",
    "nearest neighbor": "k-nearest neighbours",
    "false positives": "FP",
    "over-fitting": "overfitting",
    "base rate": "prevalence",
    "過学習": "overfitting",
    "しきい値": "τ, threshold",
    "再現率": "recall",
    "過度擬合": "overfitting",
    "召回率": "recall",
    "核函數": "K, kernel",
}


@pytest.mark.parametrize("wanted", FIRST_FOUND)
def test_a_greek_letter_s_name_a_synonym_or_a_translation_finds_its_entry_first(wanted):
    assert search(wanted)[0].name == FIRST_FOUND[wanted]


def test_both_meanings_of_bias_are_found():
    assert {"b, bias", "bias of a model"} <= {term.name for term in search("bias")}


def test_an_entry_shows_the_synonym_that_found_it():
    assert "Also called: true positive rate, TPR, sensitivity." in Student(**{"glossary.find": "tpr"}).page


MANUAL = (Path(__file__).parents[2] / "docs" / "mathematics.md").read_text(encoding="utf-8")
CELLS = {
    "glossary": [call.removesuffix(" on φ(x)") for _, call, _ in TRANSLATIONS[1:]],
    "manual": re.findall(r"\| `([^`]+)`[^|]*\|$", MANUAL, re.MULTILINE),
}
NAMES = {"λ": 2.0, "σ": 0.25, "M": 2, "c": 3.0}
CLASSES = {"KernelRidge": TheirRidge, "SVC": SVC, "LogisticRegression": LogisticRegression}


@pytest.mark.parametrize("table", CELLS)
@pytest.mark.parametrize(
    ("kernel", "word"), [("linear", "linear"), ("polynomial", "poly"), ("gaussian", "rbf")]
)
@pytest.mark.parametrize(("model", "call"), [("ridge", "KernelRidge"), ("svm", "SVC"), ("klr", "Logistic")])
def test_the_printed_calls_give_the_same_model(table, kernel, word, model, call):
    (arguments,) = (cell for cell in CELLS[table] if cell.startswith(f'kernel="{word}"'))
    (source,) = (cell for cell in CELLS[table] if cell.startswith(call))
    if model == "klr":
        assert "alpha=2*λ" in {"glossary": TRANSLATIONS[-1][1], "manual": MANUAL}[table]
        if "alpha" in LogisticRegression().get_params():  # from scikit-learn 1.10
            source = source.replace("C=1/(2*λ)", "alpha=2*λ")
    theirs = eval(source.replace("kernel=…", arguments), NAMES | CLASSES)
    settings = settings_of(model=model, kernel=kernel, lam=2, sigma=0.25, degree=2, offset=3)
    ours, X = make_model(settings).fit(MOONS.X, MOONS.y), MOONS.X
    if model == "klr":
        values, vectors = np.linalg.eigh(ours.kernel(X, X))
        X = vectors * np.sqrt(values.clip(min=0))
    theirs.fit(X, MOONS.y)
    scores = theirs.predict(X) if model == "ridge" else theirs.decision_function(X)
    assert scores == pytest.approx(ours.decision_function(MOONS.X), abs=0.02)
