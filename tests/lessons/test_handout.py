"""A handout has every step's words and picture, and its answers only on request."""

import pytest

from kviz.experiment.settings import resolve
from kviz.lessons import library
from kviz.lessons.contents import open_lessons
from kviz.stage.node_text import elements, plain
from kviz.stage.wire import split

QUIZ = """
format = 2
title = "Quiz"
view = "thresholds.build"

[[step]]
title = "Opening"
view = "none"
text = 'Recall is $$\\frac{TP}{TP + FN}$$'

[[step]]
title = "Lower it"
simple = true
setup = { tau = 0.0, "scores.source" = "twelve" }
controls = ["tau"]
first_panels = ["list"]
text = "Recall is {recall}."
question = "What happens to recall if you lower the threshold?"
answer = [{ say = "It falls.", why = "No positive is lost." }, { say = "It rises.", right = true }]
task = "Lower it until recall has risen to 1."
goal = { "Recall is 1" = "recall >= 1" }
solution = { tau = -2.0 }
explain = "It rose from {start.recall} to {recall}."
"""


def handout(name, source=None, **raw):
    data = {library.slot_of(name): source} if source else {}
    raw |= {"lesson": name, "handout": "1"}
    view = open_lessons(raw, data)
    return view.build(resolve(raw, view.settings)[0], data)


def words_of(scene):
    return plain([panel.body for panel in scene.panels]).replace("\u00a0", " ")


def test_without_answers_nothing_gives_one_away():
    scene = handout("quiz", QUIZ)
    words = words_of(scene)
    assert "(A) It falls.(B) It rises." in words
    assert not any(secret in words for secret in ("✓", "It rose", "No positive", "risen", "Recall is 1"))
    assert [panel.name for panel in scene.panels] == ["heading", "step1", "step2", "step2-list"]


def test_with_answers_each_picture_has_its_own_numbers():
    scene = handout("quiz", QUIZ, answers="1")
    question, answer = (plain(scene.panel(name).body).replace("\u00a0", " ") for name in ("step2", "answer2"))
    assert "Recall is 0.800." in question
    assert "τ =" not in question  # the card hides the controls too, until the student has predicted
    assert "✓ (B) It rises." in answer
    assert "It rose from 0.800 to 1.000." in answer
    assert "τ = −2." in answer
    assert "(A) No positive is lost." in answer


def test_a_faulty_step_spoils_no_other():
    words = words_of(handout("quiz", QUIZ.replace("tau = 0.0", "nonsense = 1")))
    assert "has no setting “nonsense”" in words
    assert r"\frac{TP}{TP + FN}" in words


@pytest.mark.parametrize("name", [*library.built_in(), *library.lectures()])
def test_every_built_in_step_is_printed_as_a_still_picture(name):
    scene, steps = handout(name, answers="1"), library.find_lesson(name, {}).steps
    placed = {cell for line in scene.areas for cell in line.split()}
    assert sorted(placed) == sorted(panel.name for panel in scene.panels)
    for number, step in enumerate(steps, 1):
        assert any(one.startswith(f"step{number}-") for one in placed) == (
            step.has_picture or bool(step.problem)
        )
    words = [panel.body for panel in scene.panels if "-" not in panel.name]
    nodes = list(elements([[panel.headline, panel.body] for panel in scene.panels]))
    assert not {node["kind"] for node in nodes} & {"button", "slider", "threshold", "switch", "value"}
    assert not any(node["kind"] == "text" and node.get("tone") == "warn" for node in elements(words))
    packed = split({"scene": scene})
    assert not any('"$":' in part for part in (packed.body, *packed.texts.values()))  # nothing follows τ
