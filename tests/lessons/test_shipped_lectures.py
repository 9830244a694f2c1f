"""What the two shipped lectures hold. test_builtin.py plays each of their steps."""

import re

import numpy as np
import pytest

from kviz.lessons import progress
from kviz.lessons.attempt import Attempt
from kviz.lessons.library import lectures
from kviz.stage import markdown
from kviz.stage.typesetting import UNITS, typeset
from kviz.topics.margins.maths.losses import LOSSES
from tests.lessons.student import Student

MEASURES, SVM = "measures-lecture", "svm-lecture"
every_lecture = pytest.mark.parametrize("name", [MEASURES, SVM])
# Today's number for each step of the releases that stored progress by number.
FORMER_STEPS = {
    MEASURES: [*range(2, 7), *range(8, 15), *range(16, 21), 22, 24, 26, *range(28, 36)],
    SVM: [2, 3, 6, 8, *range(10, 16), *range(17, 21), *range(22, 27), *range(29, 33)],
}
# In those releases, the position of the right answer at each step that had a question.
FORMER_RIGHT_ANSWERS = {MEASURES: {8: 1, 11: 2, 22: 2}, SVM: {7: 2, 12: 1, 16: 3, 23: 1}}
WIDTH_BESIDE_PICTURE, WIDTH_ALONE = 18, 25  # em. A wider formula is too small to read on a phone


def step_called(name, title):
    [step] = (step for step in lectures()[name].steps if step.title == title)
    return step


@every_lecture
def test_it_has_an_opening_and_a_summary(name):
    lecture = lectures()[name]
    first, *_, last = lecture.steps
    assert (first.title, last.title) == (lecture.title, "Summary")
    assert not first.has_picture
    assert not last.has_picture


@every_lecture
def test_its_formulas_are_typeset_and_not_too_wide(name):
    for step in lectures()[name].steps:
        for source in (*step.texts_before, *step.texts_after):
            assert not re.search(r"[‖⟨²ᵀΣ√·ₙ₁₂⊥$\\]", "".join(markdown.plain_runs(source))), source
        widest = WIDTH_BESIDE_PICTURE if step.has_picture else WIDTH_ALONE
        for formula in step.formulas:
            assert typeset(formula).box[2] <= widest * UNITS, formula.source


@every_lecture
def test_a_task_has_a_control_for_its_own_idea_and_names_the_numbers_to_watch(name):
    for step in lectures()[name].steps:
        assert bool(step.task) == bool(step.controls), step.title
        assert step.controls != ["noise"], step.title
        assert step.watch or not re.search(r"(?i)\b(watch|count)\b", step.task), step.title


def test_no_earlier_step_shows_the_answer_to_the_question_on_pairs():
    steps = lectures()[MEASURES].steps
    question = step_called(MEASURES, "Count the pairs that are in order")
    earlier = [Attempt.fresh(step).now("auc") for step in steps[: steps.index(question)]]
    assert pytest.approx(Attempt.fresh(question).now("auc")) not in earlier


def test_the_error_rate_stays_the_same_while_lambda_falls():
    step = step_called(SVM, "The 0/1 loss counts mistakes")
    rates = {Attempt.fresh(step, {"lam": lam}).now("svm_0/1") for lam in (0.1, 0.03, 0.01, 0.003, 0.001)}
    assert rates == {Attempt.fresh(step).now("svm_0/1")}


def test_what_the_lecture_says_of_the_three_losses():
    margins = np.arange(-80, 81) / 4
    zero_one, hinge, cross_entropy = (LOSSES[name](margins) for name in ("0/1", "hinge", "cross-entropy"))
    assert np.all(hinge >= zero_one)
    assert np.all(cross_entropy >= zero_one - 1e-12)
    assert np.all(cross_entropy > 0)
    assert np.array_equal(hinge == zero_one, (margins >= 1) | (margins == 0))


@every_lecture
def test_each_former_tick_follows_its_step(name):
    for former, number in enumerate(FORMER_STEPS[name], 1):
        data = Student({f"kept.mark.{name}/{former}": [None, True]}, lesson=name, step=1).data
        ticks = progress.finished(data, lectures()[name])
        assert [n for n, is_done in enumerate(ticks, 1) if is_done] == [number]


@every_lecture
def test_a_former_right_answer_is_still_right(name):
    for former, answer in FORMER_RIGHT_ANSWERS[name].items():
        data = Student({f"kept.mark.{name}/{former}": [answer, True]}, lesson=name, step=1).data
        step = lectures()[name].steps[FORMER_STEPS[name][former - 1] - 1]
        assert progress.mark_of(data, step) == (answer, True)
        assert step.answers[answer].right
