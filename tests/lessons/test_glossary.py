import re

import pytest
from sklearn.kernel_ridge import KernelRidge as TheirRidge
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from kviz.data.generators import make_dataset
from kviz.experiment.fit import make_model
from kviz.lessons.glossary import TERMS, search, tooltips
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
    assert "No entry contains “zzz”" in Student(**{"glossary.find": "zzz"}).page


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"kernel": "gaussian", "sigma": 0.25}, {"kernel": "rbf", "gamma": 4}),
        (
            {"kernel": "polynomial", "degree": 3, "offset": 2},
            {"kernel": "poly", "degree": 3, "coef0": 2, "gamma": 1},
        ),
    ],
)
def test_the_translations_give_the_same_models_in_scikit_learn_and_its_libsvm(ours, theirs):
    X, y, lam = MOONS.X, MOONS.y, 2.0
    ridge, svm = (make_model(settings_of(model=name, lam=lam, **ours)).fit(X, y) for name in ("ridge", "svm"))
    assert ridge.decision_function(X) == pytest.approx(TheirRidge(alpha=lam, **theirs).fit(X, y).predict(X))
    expected = SVC(C=1 / (2 * lam), tol=1e-8, **theirs).fit(X, y).decision_function(X)
    assert svm.decision_function(X) == pytest.approx(expected, abs=0.01)


def test_klr_is_logistic_regression_on_the_features():
    klr = make_model(settings_of(model="klr", kernel="polynomial", lam=2)).fit(MOONS.X, MOONS.y)
    features = klr.kernel.features(MOONS.X)
    theirs = LogisticRegression(C=1 / 4, fit_intercept=False, tol=1e-10).fit(features, MOONS.y)
    assert klr.decision_function(MOONS.X) == pytest.approx(theirs.decision_function(features), abs=1e-4)
