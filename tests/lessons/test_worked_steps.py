"""Steps that ask for a number or a problem, the result of each step, and the last page of a lesson."""

import itertools
from dataclasses import replace

import pytest

from kviz.errors import KvizError
from kviz.lessons import library, progress
from kviz.lessons.attempt import Attempt
from kviz.lessons.checks import check_step
from kviz.lessons.lesson_file import read_lesson
from kviz.lessons.step_results import by_result, result_of
from kviz.lessons.worked_step import problem_of
from kviz.practice.kinds import NUMERICAL
from kviz.practice.results import Result
from kviz.stage.node_text import elements, plain
from tests.lessons.student import Student

WORKED = '''
format = 2
title = "Worked"
rules = """
- Recall is $TP/(TP+FN)$.
- AUC counts pairs."""
[[step]]
title = "A number"
view = "thresholds.build"
simple = true
setup = { scores.source = "twelve", tau = 0.4 }
first_panels = ["list"]
panels = ["list", "roc"]
controls = ["tau"]
question = "What is the recall at τ = {tau}?"
number = "recall"
slip = [{ number = "precision", why = "That is the precision." }]
explain = "It is {tp} of 5."
[[step]]
title = "A problem"
problem = "auc"
[[step]]
title = "Predict"
view = "none"
question = "Which?"
answer = [{say="This", right=true},{say="That", why="No."}]
'''
NUMBER, PROBLEM, PREDICTION = read_lesson("worked", WORKED).steps


def student_at(step, data=(), **settings):
    return Student({library.slot_of("worked"): WORKED, **dict(data)}, lesson="worked", step=step, **settings)


def panels_of(student):
    return [panel["name"] for panel in student.reply["scene"]["panels"]]


def test_a_number_is_that_of_the_set_up_and_its_panel_is_held_back():
    student = student_at(1, tau=0.85)
    [box] = [node for node in elements(student.reply["controls"]) if node["kind"] == "answer"]
    right, slip, _ = box["outcomes"]
    assert (right["low"], right["high"], slip["low"]) == pytest.approx((0.595, 0.605, 0.745))
    assert "at τ = 0.4?" in student.card.replace("\u00a0", " ")
    assert panels_of(student) == ["list"]
    assert panels_of(student.press("Show me")) == ["list", "roc"]
    assert "The answer is 0.6." in student.card
    assert result_of(NUMBER, student.data) is Result.SHOWN


def test_each_student_has_a_variant_of_their_own():
    slot = progress.slot(PROBLEM, progress.VARIANT)
    assert student_at(2).reply["scene"]["draws"] == {slot: 20}
    assert len({student_at(2, {slot: variant}).card for variant in range(20)}) > 15
    assert student_at(2, {slot: "damaged"}).card == student_at(2, {slot: 0}).card


@pytest.mark.parametrize("step", [1, 2])
def test_a_presented_step_shows_its_answer_only_after_reveal(step):
    student = student_at(step, present=True)
    assert "The answer is" not in student.card + student.page
    student.press("Reveal the answer")
    assert "The answer is" in student.card + student.page


def test_a_wrong_prediction_earns_no_tick_until_it_is_corrected():
    student = student_at(3).press("(B)")
    assert result_of(PREDICTION, student.data) is Result.WRONG
    student.data = {**student.data, **progress.trying_again(PREDICTION)}
    assert result_of(PREDICTION, student_at(3, student.data).press("(A)").data) is Result.CORRECTED
    assert result_of(PREDICTION, student_at(3).press("(A)").data) is Result.FIRST_TIME


@pytest.mark.parametrize("step", [NUMBER, PREDICTION, library.built_in()["thresholds"].steps[0]])
def test_the_lookups_of_a_site_give_the_result_that_python_gives(step):
    node = by_result(step, lambda result: str(result))
    choices = {
        progress.mark_slot(step): [None, *map(list, progress.possible_marks(step))],
        progress.first_answer_slot(step): [None, 0, 1],
        progress.how_slot(step): [None, progress.ALONE, progress.SHOWN]
        if step.goals or step.is_worked
        else [None],
        progress.slot(step, progress.AGAIN): [None, True],
    }
    for values in itertools.product(*choices.values()):
        data = {slot: value for slot, value in zip(choices, values, strict=True) if value is not None}
        assert plain(node, data=data) == str(result_of(step, data))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('number = "recall"', 'number = "recal"', "no number called “recal”"),
        ('number = "recall"', 'number = "1 / 0"', "has no value"),
        ('number = "recall"', "number = 0.752", "too near the right number"),
        ('number = "recall"', 'number = "recall"\ntolerance = -1', "“tolerance” must be a number"),
        ('question = "What is the recall at τ = {tau}?"', "", "needs a question"),
        ('problem = "auc"', 'problem = "nope"', "no kind of problem called “nope”"),
        ('problem = "auc"', 'problem = "auc"\nquestion = "Q"', "takes no “question”"),
    ],
)
def test_a_fault_is_named(old, new, words):
    with pytest.raises(KvizError, match=words):
        [check_step(step) for step in read_lesson("worked", WORKED.replace(old, new)).steps]


@pytest.mark.parametrize("answers", [False, True])
def test_a_handout_has_their_answers_only_on_request(answers):
    page = Student({library.slot_of("worked"): WORKED}, lesson="worked", handout=True, answers=answers)
    assert page.page.count("The answer is") == 2 * answers


@pytest.mark.parametrize(
    ("presses", "result"),
    [
        (["(A)", "Start again", "(B)"], Result.FIRST_TIME),
        (["(B)", "Start again"], Result.WRONG),
        (["(B)", "Start again", "(A)", "Start again"], Result.CORRECTED),
    ],
)
def test_start_again_keeps_a_result(presses, result):
    student = student_at(3)
    for words in presses:
        student.press(words)
    assert result_of(PREDICTION, student.data) is result


def test_progress_of_the_first_release_is_not_flattered():
    student = student_at(3, {progress.mark_slot(PREDICTION): [1, True]}).press("Start again")
    assert result_of(PREDICTION, student.data) is Result.WRONG
    challenge = next(step for step in library.built_in()["auc"].steps if step.goals and not step.answers)
    assert result_of(challenge, {progress.mark_slot(challenge): [None, True]}) is Result.DONE


def test_a_class_is_not_shown_a_students_own_variant():
    slot = progress.slot(PROBLEM, progress.VARIANT)
    assert student_at(2, {slot: 3}, present=True).card == student_at(2, {slot: 4}, present=True).card


def test_a_number_step_says_when_its_picture_has_been_changed():
    assert "You changed" in student_at(1, **{"scores.source": "five"}).card


def test_a_small_tolerance_is_stated_as_it_is_and_accepts_the_answer_that_is_shown():
    source = WORKED.replace('number = "recall"', "number = 0.0015625\ntolerance = 0.00001")
    card = Student({library.slot_of("worked"): source}, lesson="worked", step=1).press("Show me").card
    assert "within 0.00001 of" in card
    assert "The answer is about 0.00156." in card


def test_a_faulty_formula_in_the_rules_is_named():
    assert "In “rules”" in Student().upload("a.toml", WORKED.replace("TP/(TP+FN)", "x^{2")).notices


@pytest.mark.parametrize("kind", NUMERICAL)
def test_the_class_and_every_variant_have_different_problems(kind):
    step = replace(PROBLEM, problem=kind)
    attempts = [Attempt.fresh(step, {"variant": variant}) for variant in range(20)]
    problems = [problem_of(attempts[0], is_for_class=True), *map(problem_of, attempts)]
    assert len({(problem.text, problem.question) for problem in problems}) == 21
