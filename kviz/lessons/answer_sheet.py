"""Download my answers: a CSV file that the browser fills in from the progress that it keeps."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from kviz.data.spreadsheet import csv_cells
from kviz.experiment.userdata import Data
from kviz.lessons import progress
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.step_words import answer_words, one_line, question_words, title_words
from kviz.lessons.worked_step import WRONG
from kviz.practice import results
from kviz.practice.kinds import KINDS, find_kind
from kviz.practice.marking import RIGHT
from kviz.practice.problem import Problem
from kviz.practice.results import Result
from kviz.stage import markdown
from kviz.stage.controls import button, name_box
from kviz.stage.nodes import cell, lookup, row, text
from kviz.stage.protocol import Node, Patch
from kviz.stage.protocol.nodes import TextFile

FIRST_COLUMNS = ("lesson", "step", "title", "first answer (self-reported)", "right", "goal (self-reported)")
HEADER = (*FIRST_COLUMNS, "name", "date", "question", "answer in words", "question id", "browser id")
WORKED_OUT, NONE_RECORDED, NO_QUESTION = "worked out", "none recorded", "no question"
ALONE, SHOWN, NOT_REACHED = "reached alone", "reached with Show me", "not reached"
# How a question's id starts. The digest of a step follows, or the name of a kind of problem.
STEP_ID, PROBLEM_ID, PRACTICE_ID = "step.", "problem.", "practice."
_PRACTICE_GOALS = {Result.FIRST_TIME: ALONE, Result.CORRECTED: ALONE, Result.SHOWN: SHOWN}
_BYTE_ORDER_MARK, _LINE_END = "\ufeff", "\r\n"
_SELF_REPORTED = "The file is self-reported: it comes from your own browser, and nobody has checked it."


def _answer_cells(step: Step) -> Node:
    if step.is_worked:
        worked = [(RIGHT, csv_cells(WORKED_OUT, "yes")), (WRONG, csv_cells(WORKED_OUT, "no"))]
        return lookup(progress.first_answer_slot(step), worked, csv_cells(NONE_RECORDED, ""))
    answers = step.answers
    cases = [
        (index, csv_cells(ascii_uppercase[index], "yes" if answer.right else "no"))
        for index, answer in enumerate(answers)
    ]
    otherwise = csv_cells(NONE_RECORDED if answers else NO_QUESTION, "")
    return lookup(progress.first_answer_slot(step), cases, otherwise)


def _goal_cell(step: Step) -> Node:
    """Progress from the first release does not say how a goal was reached."""
    if not (step.goals or step.is_worked):
        return "no goal"
    cases = [(progress.ALONE, ALONE), (progress.SHOWN, SHOWN)]
    return lookup(progress.how_slot(step), cases, progress.if_done(step, "reached", NOT_REACHED))


def _typed_cell(slot: str, problem: Problem | None) -> Node:
    """For a problem with choices, the slot holds the position of one."""
    if problem and problem.choices:
        choices = [csv_cells(one_line(markdown.line(choice))) for choice in problem.choices]
        return lookup(slot, [(str(position), choice) for position, choice in enumerate(choices)])
    return cell("slot", slot)


def _words_cell(step: Step) -> Node:
    if step.is_worked:
        problem = find_kind(step.problem).variant(0) if step.problem else None
        return _typed_cell(progress.slot(step, progress.FIRST_TYPED), problem)
    return lookup(progress.first_answer_slot(step), list(enumerate(map(csv_cells, answer_words(step)))))


def _line(first_cells: Node, question: str, answer: Node, question_id: str) -> Node:
    student = [cell("name"), ",", cell("date")]
    asked = [csv_cells(question), ",", answer, ",", question_id]
    return [first_cells, ",", student, ",", asked, ",", cell("browser"), _LINE_END]


def _step_line(lesson: Lesson, number: int, step: Step) -> Node:
    named = csv_cells(lesson.title, number, title_words(step))
    first_cells = [named, ",", _answer_cells(step), ",", _goal_cell(step)]
    question_id = (PROBLEM_ID if step.problem else STEP_ID) + step.question_id
    return _line(first_cells, question_words(step), _words_cell(step), question_id)


def _practice_lines(data: Data) -> Iterator[Node]:
    """A problem's seed stands in the place of a step's number."""
    for kind in KINDS.values():
        for seed, result in results.results_of(kind.name, data).items():
            problem = kind.variant(seed)
            right = "yes" if result is Result.FIRST_TIME else "no"
            goal = _PRACTICE_GOALS.get(result, NOT_REACHED)
            yield _line(
                csv_cells("Practice", seed, kind.title, WORKED_OUT, right, goal),
                one_line(markdown.line(f"{problem.text} {problem.question}")),
                _typed_cell(results.first_typed_slot(kind.name, seed), problem),
                PRACTICE_ID + kind.name,
            )


def has_practised(data: Data) -> bool:
    return any(results.results_of(kind, data) for kind in KINDS)


def downloading(lessons: Sequence[Lesson], data: Data) -> Patch:
    """The file has a line for each step of these lessons that asks something, and for each result of practice."""
    steps = [
        _step_line(lesson, number, step)
        for lesson in lessons
        for number, step in enumerate(lesson.steps, 1)
        if step.asks
    ]
    lines = [_BYTE_ORDER_MARK, csv_cells(*HEADER), _LINE_END, *steps, *_practice_lines(data)]
    return Patch(text_file=TextFile(name="my-answers.csv", text=lines), message=_SELF_REPORTED)


def handing_in(does: Patch | str, *, has_lines: bool) -> list[Node]:
    """The box for the student's name, and the button. It applies `downloading`, or runs an action that does."""
    download = button(
        "Download my answers",
        does,
        id="download_answers",
        help="A CSV file to hand in" if has_lines else "Answer a question first",
        disabled=not has_lines,
    )
    note = text("You may leave the name empty. It goes only into the file that you download.", tone="muted")
    return [row(name_box(), download), note]
