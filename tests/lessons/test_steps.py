"""A student's way through a step: links, predictions, goals and progress."""

from dataclasses import replace

import pytest
from sklearn.metrics import precision_score

from kviz.data.generators import make_dataset
from kviz.kernels.vector import Linear
from kviz.lessons.attempt import Attempt
from kviz.lessons.library import built_in
from kviz.lessons.placeholders import filled
from kviz.lessons.progress import first_answer_slot, mark_slot
from kviz.models.ridge import KernelRidge
from kviz.stage.node_text import plain
from kviz.stage.number_formats import tau_text
from tests.lessons.student import Student


def test_a_short_link_opens_the_set_up_and_stays_short():
    student = Student(lesson="degree", step="2")
    assert (student.settings["kernel"], student.settings["n"], student.settings["degree"]) == (
        "polynomial",
        40,
        4,
    )
    assert student.reply["link"]["keys"] == ["lesson", "step"]


def test_a_link_keeps_the_settings_that_it_names():
    student = Student(lesson="degree", step="2", degree="9")
    assert (student.settings["n"], student.settings["degree"]) == (40, 9)
    assert student.reply["link"]["keys"] == ["lesson", "step", "degree"]


def test_a_bad_setting_in_a_link_falls_back_on_the_set_up():
    student = Student(lesson="degree", step="2", degree="99")
    assert student.reply["notices"] == ["degree must be a whole number from 1 to 15, not “99”. Using 4."]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ({"lesson": "nope"}, "no lesson called “nope”"),
        ({"lesson": "auc", "step": "9"}, "has 6 steps, so there is no step “9”"),
        ({"lesson": "auc", "step": "x"}, "no step “x”"),
    ],
)
def test_a_link_to_nowhere_gives_the_list_and_the_reason(link, words):
    page = Student(**link).page
    assert words in page
    assert "What is a classifier?" in page


def test_the_next_step_has_its_own_set_up():
    student = Student(lesson="degree", step="2", degree="9", sigma="3").press("3")
    assert [student.settings[name] for name in ("data", "n", "degree", "sigma")] == ["xor", 60, 2, 0.5]


def test_the_prediction_comes_before_the_controls_and_the_verdict_after_the_trial():
    student = Student(lesson="thresholds")
    assert "Try it." not in student.card
    student.press("(B) Both rise")
    assert "You said (B): Both rise" in student.card
    assert "Try it." in student.card
    assert "not correct" not in student.card
    assert "Not yet" in student.press("Explain").notices
    student.set(tau=0.7).press("Explain")
    assert "✗ (B) is not correct. A higher τ predicts fewer" in student.card
    assert "That happens with a lower τ" not in student.card


def test_the_explanation_follows_tau_and_leaves_when_it_would_be_false():
    student = Student(lesson="thresholds").press("(A)").set(tau=0.6).press("Explain")
    train, test = (
        make_dataset("blobs", n=40, noise=0.5, seed=4),
        make_dataset("blobs", n=60, noise=0.5, seed=1_000_004),
    )
    scores = KernelRidge(Linear(), lam=0.1).fit(train.X, train.y).decision_function(test.X)
    for tau in (0.6, 0.7):
        start, now = (precision_score(test.y > 0, scores >= t) for t in (0, tau))
        assert f"Precision rose from {start:.2f} to {now:.2f}" in student.card_at(tau)
    assert "Precision rose" not in student.card_at(-0.5)


def test_a_challenge_ticks_each_goal_and_needs_them_all():
    student = Student(lesson="thresholds", step=4, tau=-0.6)
    assert "✓ recall above 0.9" in student.card
    assert "○ precision above 0.8" in student.card
    assert "Not yet" in student.press("Check").notices
    assert "✓ Solved." in student.set(tau=-0.2).press("Check").card


def test_easier_data_from_another_page_do_not_solve_a_challenge():
    student = Student(lesson="thresholds", step=4, tau=-0.15, noise=0.1)
    assert "You changed noise" in student.card
    assert "Not yet" in student.press("Check").notices
    student.press("Restore")
    assert (student.settings["noise"], student.settings["tau"]) == (0.35, -0.15)
    assert "✓ Solved." in student.press("Check").card


def test_panels_that_give_the_answer_away_wait_for_the_prediction():
    student = Student(lesson="auc", step=2)
    assert "0.833" not in student.page
    assert "0.833" in student.press("(A) 4/5").page
    assert "The answer is (B): 5/6" in student.card


def test_an_edited_list_holds_back_the_explanation_until_it_is_restored():
    student = Student(lesson="thresholds", step=3).press("(C)").set(tau=0).press("Explain")
    student.act("order", "perfect")
    assert "You changed the points" in student.card
    assert "✓ (C) is correct." not in student.card
    assert "✓ (C) is correct." in student.press("Restore").card


def test_progress_is_kept_and_the_list_continues_from_it():
    student = Student(lesson="auc").press("(A)").press("Show me").press("Explain")
    later = Student({slot: value for slot, value in student.data.items() if slot.startswith("kept.")})
    assert "1 of 6 steps done" in later.page
    assert later.press("Continue").settings["step"] == 2
    assert "Try it." not in later.press("1").press("Start again").card
    assert "1 of 6 steps done" in later.press("‹ All lessons").page  # the tick stays


@pytest.mark.parametrize("stored", ["x", [1], [7, True], [0, "yes"], {}])
def test_damaged_progress_counts_as_none(stored):
    assert "You said" not in Student({mark_slot(built_in()["auc"].steps[0]): stored}, lesson="auc").card


def test_a_step_starts_without_what_was_typed_in_an_earlier_one():
    student = Student({"kernels.strings": "+ my own"}, lesson="trick", step=2)
    assert student.press("5").data == {}
    assert "GATTACA" in student.card
    assert student.reply["link"]["fragment"] == ""


def test_an_answer_belongs_to_the_step_whose_card_was_on_screen():
    student = Student(lesson="auc", step=1)
    pressed = next(node for node in student.reply["controls"] if node.get("action") == "lesson.answer")
    student.press("2").act("lesson.answer", pressed["value"])
    first = built_in()["auc"].steps[0]
    assert set(student.data) == {mark_slot(first), first_answer_slot(first)}


def test_a_view_that_cannot_be_built_keeps_its_controls():
    student = Student(lesson="trick", step=4, formula="exp(")
    assert "Step 4" in student.page
    assert [node.get("setting") for node in student.reply["controls"]][1] == "formula"


@pytest.mark.parametrize("view", ["playground", "margins.soft"])
def test_a_text_prints_tau_as_the_rest_of_the_screen_does(view):
    step = replace(built_in()["thresholds"].steps[0], view=view, setup={"tau": 0.123456})
    attempt = Attempt.fresh(step)
    words = filled("{start.tau} {tau} {tau:.1f}", attempt)
    at_start, dragged = attempt.scene.row(0.123456), attempt.scene.row(-0.654321)
    assert plain(words, dragged).split() == [tau_text(at_start), tau_text(dragged), tau_text(dragged)]
