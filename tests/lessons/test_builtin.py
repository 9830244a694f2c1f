"""Every built-in step, played against the real views."""

import re
import tomllib
from importlib.resources import files

import numpy as np
import pytest

from kviz.lessons.attempt import Attempt, find_control, solution
from kviz.lessons.checks import check_step
from kviz.lessons.lesson_file import read_lesson
from kviz.lessons.library import built_in, example, lectures
from kviz.lessons.progress import finished, mark_slot
from kviz.lessons.step_results import result_of
from kviz.lessons.worked_step import problem_of
from kviz.practice.results import Result
from kviz.stage import markdown
from kviz.stage.node_text import elements, plain
from kviz.stage.typesetting import UNITS, typeset
from tests.lessons import test_claims
from tests.lessons.student import Student

LESSONS = built_in() | lectures()
PLACES = [(name, n) for name, lesson in LESSONS.items() for n in range(1, len(lesson.steps) + 1)]
every_step = pytest.mark.parametrize(("name", "number"), PLACES)
WORKED = [(name, n) for name, n in PLACES if LESSONS[name].steps[n - 1].is_worked]
every_short_lesson = pytest.mark.parametrize("name", built_in())
CARD_WIDTH = 18  # em, on a laptop. A phone's card is wider


@pytest.mark.slow
@every_step
def test_the_solution_meets_the_goals_and_the_start_does_not(name, number):
    step = LESSONS[name].steps[number - 1]
    check_step(step)
    assert step.checks or step.tests or step.problem or name in lectures()


def other_values(control):
    if control["kind"] == "slider":
        spaced = np.geomspace if control["log"] else np.linspace
        values = spaced(control["low"], control["high"], 5)
        return sorted({round(x) for x in values}) if control["whole"] else values.tolist()
    if control["kind"] == "choice":
        return [option for option, _ in control["options"]]
    return [True, False] if control["kind"] == "toggle" else []


@pytest.mark.slow
@every_step
def test_the_claims_hold_for_other_ways_of_meeting_the_goals(name, number):
    """At every τ, and with each control in turn moved across its range."""
    step = LESSONS[name].steps[number - 1]
    end = solution(step)
    controls = filter(None, (find_control(end.nodes, control) for control in step.controls))
    moves = [{control["setting"]: x} for control in controls for x in other_values(control)]
    for move in [{}, *moves]:
        attempt = Attempt(step, end.settings.changed(move), end.data)
        lookup, met = attempt.at_every_tau if "tau" in (*step.controls, *step.free) else attempt.now, True
        for goal in step.goals.values():
            # A goal on a setting is known without a fit.
            on_setting = goal.subject in move and goal.right[0][0].isdigit()
            met = met & goal.holds(move.get if on_setting else lookup)
            if not np.any(met):
                break
        for check in step.checks if np.any(met) else ():
            holds = check.at is not None or check.condition.holds(lookup)
            assert np.all(holds | np.logical_not(met)), f"{check.condition} at {move}"


def type_in(student, number):
    """Does what the answer box does, and gives its feedback."""
    [box] = [node for node in elements(student.reply["controls"]) if node["kind"] == "answer"]
    position = next(i for i, one in enumerate(box["outcomes"]) if one["low"] <= number <= one["high"])
    student.apply(box["outcomes"][position]["patch"])
    student.ask()
    return plain(box["children"][position])


@pytest.mark.slow
@every_step
def test_a_student_can_finish_the_step_from_its_short_link(name, number):
    step = LESSONS[name].steps[number - 1]
    events = [
        {"action": "lesson.answer", "value": [step.question_id, i]}
        for i, answer in enumerate(step.answers)
        if answer.right
    ]
    events += [{"action": "lesson.solve"}, {"action": "lesson.check"}] if step.goals else []
    student = Student(events=events, lesson=name, step=str(number))
    if step.is_worked:
        type_in(student, problem_of(Attempt.fresh(step)).answer)
    verdict = " is correct." if step.answers else "The answer is" if step.is_worked else "✓ Solved."
    assert (verdict in (student.page if step.problem else student.card)) == step.asks
    words = student.card
    sources = [plain(node) for node in elements(student.reply["controls"]) if node["kind"] == "math"]
    for source in sorted(sources, key=len, reverse=True):
        words = words.replace(source, "")
    assert not re.search(r"[{$\\]", words)
    assert ("undefined" in student.card) == (step.title == "When nothing is predicted positive")
    assert {panel["name"] for panel in student.reply["scene"]["panels"]} >= set(step.panels)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "number"), WORKED)
def test_each_slip_is_explained_and_can_be_corrected(name, number):
    step, student = LESSONS[name].steps[number - 1], Student(lesson=name, step=number)
    problem = problem_of(Attempt.fresh(step))
    assert len({type_in(student, slip.value) for slip in problem.slips}) == len(problem.slips) > 0
    assert "The answer is" not in student.card + student.page
    assert type_in(student, problem.answer) == "✓ Correct."
    assert result_of(step, student.data) is Result.CORRECTED


@pytest.mark.parametrize(
    ("name", "number"), [(name, n) for name, n in WORKED if LESSONS[name].steps[n - 1].number]
)
def test_the_number_that_is_asked_for_is_not_on_the_screen_and_its_question_stays(name, number):
    step, student = LESSONS[name].steps[number - 1], Student(lesson=name, step=number)
    printed = re.findall(r"(\d+(?:\.\d+)?)(%?)", f"{student.card} {student.page}")
    numbers = [float(digits) / (100 if percent else 1) for digits, percent in printed]
    problem = problem_of(Attempt.fresh(step))
    low, high = problem.range_around(problem.answer)
    assert numbers
    assert [x for x in numbers if low <= x <= high] == []
    assert student.card_at(5) == student.card  # the answer is that of the set-up, wherever τ is dragged


def test_no_two_worked_steps_share_their_progress():
    assert len({LESSONS[name].steps[n - 1].question_id for name, n in WORKED}) == len(WORKED)


@every_short_lesson
def test_a_lesson_ends_with_something_to_work_out_and_then_its_rules(name):
    lesson = LESSONS[name]
    assert lesson.steps[-1].is_worked
    assert 3 <= len(lesson.rules.splitlines()) <= 5
    page = Student(lesson=name, step=len(lesson.steps) + 1).page
    for rule in lesson.rules.splitlines():
        assert plain(markdown.line(rule.removeprefix("- "))) in page
    for formula in markdown.formulas(lesson.rules):
        assert not typeset(formula).fault
        assert typeset(formula).box[2] <= CARD_WIDTH * UNITS, formula.source


def test_each_wrong_answer_has_an_explanation_of_its_own():
    steps = [step for lesson in LESSONS.values() for step in lesson.steps]
    whys = [answer.why for step in steps for answer in step.answers if not answer.right]
    assert len(set(whys)) == len(whys) > 50


@every_short_lesson
def test_formulas_are_typeset_and_fit_the_card(name):
    for step in LESSONS[name].steps:
        assert step.is_markdown
        for source in (*step.goals, *step.texts_before, *step.texts_after):
            assert not re.search("[‖⟨²ᵀΣ√·]", "".join(markdown.plain_runs(source))), source
        for formula in step.formulas:
            assert typeset(formula).box[2] <= CARD_WIDTH * UNITS, formula.source


@every_short_lesson
def test_a_step_whose_goal_is_a_measured_number_has_numbers_to_watch(name):
    for step in LESSONS[name].steps:
        start = Attempt.fresh(step)
        measured = (
            start.readouts.keys() - start.settings.by_name.keys() - {"gamma"}
        )  # its control shows gamma
        assert step.watch or measured.isdisjoint(goal.subject for goal in step.goals.values()), step.title


def test_the_sigma_lesson_goes_from_the_bump_to_gamma():
    bump, small, large, *lambdas, gamma, _ = steps = LESSONS["sigma"].steps
    assert bump.view == gamma.view == "kernels.similarity"
    assert bump.setup["n"] <= 20
    assert small.solution["sigma"] <= small.setup["sigma"] / 100
    assert large.setup["sigma"] == 100
    assert {step.controls[0] for step in lambdas} == {"lam"}
    for number, step in enumerate(steps, 1):
        student = Student({mark_slot(step): [0, False]}, lesson="sigma", step=number)
        has_field = any(node.get("metric") == "gamma" for node in elements(student.reply["controls"]))
        assert has_field == ("gamma" in student.card) == (step is gamma)


@every_short_lesson
def test_each_former_mark_still_has_its_question(name):
    """After you reword a step, update former_marks.toml as its header says."""
    former = tomllib.loads((files("kviz.lessons") / "former_marks.toml").read_text(encoding="utf-8"))[name]
    assert len(set(former) & {step.question_id for step in LESSONS[name].steps}) == len(former)


@pytest.mark.parametrize(
    ("former", "answer", "number", "words"),
    [
        (1, 1, 7, "You said (B): The bump gets taller."),
        (2, None, 3, "You finished this step."),
        (3, 2, 4, "You said (C): The model overfits."),
        (4, 1, 5, "You said (B): It stays almost the same."),
        (5, 1, 6, "You said (B): Yes, with a smaller λ."),
    ],
)
def test_an_earlier_answer_follows_its_question_in_the_sigma_lesson(former, answer, number, words):
    student = Student({f"kept.mark.sigma/{former}": [answer, True]}, lesson="sigma", step=number)
    assert words in student.card
    assert finished(student.data, LESSONS["sigma"]) == [n == number for n in range(1, 9)]


def test_the_claims_that_lessons_name_are_those_that_are_tested():
    named = {f"test_{test}" for lesson in LESSONS.values() for step in lesson.steps for test in step.tests}
    assert named == {name for name in vars(test_claims) if name.startswith("test_")}


def test_the_example_for_teachers_is_a_sound_lesson():
    steps = read_lesson("example", example().content.decode()).steps
    for step in steps:
        check_step(step)
    assert [bool(step.answers) for step in steps] == [True, False, False, False]
    assert [(bool(step.number), bool(step.problem)) for step in steps[2:]] == [(True, False), (False, True)]
    assert [formula.is_displayed for step in steps for formula in step.formulas] == [True, False]
