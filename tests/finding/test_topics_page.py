"""Topics lists every screen, and Find leads to the right one from a student's words."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from kviz.experiment.settings import resolve
from kviz.finding.search import search
from kviz.finding.topics_page import TOPICS_PAGE
from kviz.lessons import glossary
from kviz.lessons.glossary import Term
from kviz.lessons.lesson import Lesson
from kviz.lessons.screens import ListedScreen, screens
from kviz.practice.kind import Kind
from kviz.stage.assets import THUMBNAILS
from kviz.stage.node_text import elements, plain


def body_for(words):
    scene = TOPICS_PAGE.build(resolve({"find": words}, TOPICS_PAGE.settings)[0], {})
    return [panel.body for panel in scene.panels]


def found(kind, words):
    return [result.name for result in search(words) if isinstance(result, kind)]


def test_every_screen_is_listed_once_by_a_question_of_its_own():
    links = [node for node in elements(body_for("")) if node["kind"] == "anchor"]
    assert sorted(link["href"] for link in links) == sorted(screen.address for screen in screens().values())
    questions = [screen.guide.question for screen in screens().values()]
    assert len(set(questions)) == len(questions)
    assert all(any(question in plain(link) for link in links) for question in questions)


def test_every_picture_belongs_to_a_screen_and_every_screen_has_one():
    assert {path.stem for path in THUMBNAILS.iterdir()} == set(screens())


@pytest.mark.parametrize("screen", [one for one in screens().values() if one.stage], ids=lambda one: one.name)
def test_the_address_of_a_stage_opens_that_stage(screen):
    query = dict(parse_qsl(urlsplit(screen.address).query))
    query.pop("view", None)
    settings, notices = resolve(query, screen.view.settings)
    assert not notices
    assert screen.view.guide_for(settings).question == screen.guide.question


@pytest.mark.parametrize(
    ("words", "screen"),
    [
        ("how to compute AUC", "thresholds.pairs"),
        ("compare two models", "compare.pin"),
        ("hinge", "margins.losses.hinge"),
        ("what does sigma do", next(term.see for term in glossary.TERMS if "σ" in term.names)),
        ("choosing the best threshold", "thresholds.choose"),
        ("imbalanced data", "thresholds.changes.imbalance"),
        ("is the difference in AUC significant", "thresholds.changes.paired"),
        ("support vectors", "margins.soft"),
        ("bias-variance", "overfitting.samples"),
        ("cross validation", "compare.map"),
        ("upload my csv", "data.points"),
        ("sensitivity and specificity", "thresholds.diagnostic"),
        ("percep", "margins.steps"),
        ("dot product expansion", "kernels.trick"),
        ("kernel matrix", "kernels.similarity"),
        ("decision function", "kernels.bumps"),
        ("is my kernel valid", "kernels.formula"),
        ("DNA sequences", "kernels.objects"),
        ("SVM dual", "margins.soft"),
        ("hyperplane", "margins.hand.sign"),
        ("why a large margin", "margins.hand.lines"),
        ("convert C to lambda", "margins.ways"),
        ("zero-one loss", "margins.losses.zero_one"),
        ("outliers", "margins.losses.squared"),
        ("PLA", "margins.steps"),
        ("L1 penalty", "margins.representer"),
        ("calibration curve", "probabilities.routes.sigmoid"),
        ("warm start", "probabilities.routes.logistic"),
        ("predict_proba", "probabilities.routes.platt"),
        ("Brier score", "probabilities.routes.all"),
        ("maximum likelihood", "probabilities.platt"),
        ("sparsity", "probabilities.sparse"),
        ("過学習とは", "overfitting.fit"),
        ("核技巧", "kernels.trick"),
    ],
)
def test_a_students_words_find_the_screen(words, screen):
    assert screen in found(ListedScreen, words)[:2]


def test_it_finds_lessons_and_glossary_entries_too():
    assert found(Lesson, "hinge loss")[0] == "losses"
    assert set(found(Kind, "how to compute AUC")[:2]) == {"auc", "auc-ties"}
    assert found(Term, "hinge")[0] == "hinge loss"
    assert found(Term, "RBF")[0] == "Gaussian kernel"


@pytest.mark.parametrize("words", ["zzzz", "<zz>((", "what is the"])
def test_no_match_says_so_and_keeps_the_list(words):
    nodes = body_for(words)
    assert f"Nothing matches “{words}”" in plain(nodes)
    assert not any(node.get("is_found") for node in elements(nodes))


def test_every_glossary_entry_leads_to_a_screen_and_has_its_foreign_names():
    for term in glossary.TERMS:
        assert term.see in screens(), term.name
        assert term.japanese, term.name
        assert term.chinese, term.name
    assert "model-made" in plain(body_for("hinge"))
