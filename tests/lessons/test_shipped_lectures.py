"""What the two shipped lectures hold. test_builtin.py plays each of their steps."""

import re
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from kviz.kernels.vector import Gaussian
from kviz.lessons import progress
from kviz.lessons.attempt import Attempt
from kviz.lessons.library import lectures
from kviz.lessons.worked_step import problem_of
from kviz.stage import markdown
from kviz.stage.typesetting import UNITS, typeset
from kviz.topics.margins.maths.losses import LOSSES
from tests.lessons.student import Student

MEASURES, SVM = "measures-lecture", "svm-lecture"
every_lecture = pytest.mark.parametrize("name", [MEASURES, SVM])
# Today's number for each step of the releases that stored progress by number.
FORMER_STEPS = {
    MEASURES: [
        *range(2, 7),
        8,
        9,
        10,
        *range(12, 16),
        *range(17, 22),
        23,
        25,
        27,
        29,
        30,
        31,
        *range(33, 38),
    ],
    SVM: [2, 3, 6, 8, 10, 11, 12, 15, 16, 17, *range(19, 23), *range(24, 29), *range(31, 35)],
}
# In those releases, the position of the right answer at each step that had a question.
FORMER_RIGHT_ANSWERS = {MEASURES: {8: 1, 11: 2, 22: 2}, SVM: {7: 2, 12: 1, 16: 3, 23: 1}}
WIDTH_BESIDE_PICTURE, WIDTH_ALONE = 18, 25  # em. A wider formula is too small to read on a phone
STEPS_IN_TEN_MINUTES = 4
ROOT = Path(__file__).parents[2]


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


@every_lecture
def test_it_asks_a_question_about_every_ten_minutes_and_one_of_them_is_a_number(name):
    steps = lectures()[name].steps
    for asks, run_of_steps in groupby(steps, lambda step: step.has_answer):
        titles = [step.title for step in run_of_steps]
        assert asks or len(titles) <= STEPS_IN_TEN_MINUTES, titles
    assert any(step.number for step in steps)


@every_lecture
def test_students_choose_a_value_at_the_documented_steps_and_see_no_best_value_there(name):
    steps = lectures()[name].steps
    numbers = [n for n, step in enumerate(steps, 1) if step.title.startswith("Choose ")]
    documented = re.findall(rf"\| `{name}` \| (\d+) \|", (ROOT / "docs/lessons.md").read_text("utf-8"))
    assert numbers == list(map(int, documented))
    assert len(numbers) >= 2
    for number in numbers:
        step, student = steps[number - 1], Student(lesson=name, step=number)
        assert not step.has_answer
        assert step.controls in (["tau"], ["sigma"], ["degree"], ["lam"])
        assert not re.search("best (possible|range)|lowest|least|highest", student.page)


@pytest.mark.parametrize(("name", "symbol"), [(MEASURES, "M"), (SVM, "λ")])
def test_a_value_is_tested_on_the_model_for_which_it_was_chosen(name, symbol):
    choosing = step_called(name, f"Choose {symbol} from the training points")
    testing = step_called(name, f"Test your {symbol} on new points")
    steps = lectures()[name].steps
    assert steps.index(testing) == steps.index(choosing) + 1
    [setting] = choosing.controls
    for value in (1, 2, 5, 9):
        accuracy = Attempt.fresh(choosing, {setting: value}).now("train_accuracy")
        assert Attempt.fresh(testing, {setting: value}).now("train_error") == pytest.approx(1 - accuracy)


def test_the_numbers_of_the_question_on_the_gaussian_kernel():
    start = Attempt.fresh(step_called(MEASURES, "The Gaussian kernel falls with distance"))
    problem, kernel = problem_of(start), Gaussian(start.now("sigma"))
    [[at_1, at_2]] = kernel(np.zeros((1, 1)), np.array([[1.0], [2.0]]))
    assert f"{at_1:.2f}" in start.step.text
    assert problem.answer == pytest.approx(at_2, abs=5e-5)
    assert [slip.value for slip in problem.slips] == pytest.approx([at_1 / 2, np.exp(-2)], abs=5e-4)


def test_the_slack_that_is_asked_for_is_the_hinge_loss():
    step = step_called(SVM, "The soft margin allows slack, at a cost")
    assert "a negative point has the score −0.25" in step.question
    assert problem_of(Attempt.fresh(step)).answer == LOSSES["hinge"](np.array(-1 * -0.25))


def test_the_right_answer_on_the_squared_norm_is_the_only_one_that_equals_it():
    rng = np.random.default_rng(0)
    features, beta = rng.normal(size=(5, 3)), rng.normal(size=5)
    K, w = features @ features.T, features.T @ beta
    values = {
        r"$\beta^\top \beta$": beta @ beta,
        r"$\beta^\top K \beta$": beta @ K @ beta,
        r"$\|K \beta\|^2$": np.sum((K @ beta) ** 2),
    }
    for answer in step_called(SVM, "So logistic regression can use a kernel").answers:
        assert answer.right == np.isclose(values[answer.say], w @ w)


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
def test_the_changelog_gives_the_new_number_of_each_former_step(name):
    [row] = re.findall(rf"\| `{name}` \| (.*) \|", (ROOT / "CHANGELOG.md").read_text("utf-8"))

    def numbers(words):
        ends = list(map(int, re.findall(r"\d+", words)))
        return range(ends[0], ends[-1] + 1)

    moves = [move for part in row.split(";") for move in zip(*map(numbers, part.split("→")), strict=True)]
    assert moves == list(enumerate(FORMER_STEPS[name], 1))


@every_lecture
def test_a_former_right_answer_is_still_right(name):
    for former, answer in FORMER_RIGHT_ANSWERS[name].items():
        data = Student({f"kept.mark.{name}/{former}": [answer, True]}, lesson=name, step=1).data
        step = lectures()[name].steps[FORMER_STEPS[name][former - 1] - 1]
        assert progress.mark_of(data, step) == (answer, True)
        assert step.answers[answer].right
