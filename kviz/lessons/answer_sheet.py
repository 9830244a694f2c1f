"""Download my answers: a CSV file that the browser fills in from the progress that it keeps."""

from collections.abc import Sequence
from string import ascii_uppercase

from kviz.data.spreadsheet import csv_cells
from kviz.lessons import progress
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.placeholders import short_text
from kviz.lessons.worked_step import WRONG
from kviz.practice.marking import RIGHT
from kviz.stage.controls import button
from kviz.stage.node_text import plain
from kviz.stage.nodes import lookup
from kviz.stage.protocol import Node, Patch
from kviz.stage.protocol.nodes import TextFile

HEADER = ("lesson", "step", "title", "first answer (self-reported)", "right", "goal (self-reported)")
_BYTE_ORDER_MARK, _LINE_END = "\ufeff", "\r\n"
_SELF_REPORTED = "The file is self-reported: it comes from your own browser, and nobody has checked it."


def _answer_cells(step: Step) -> Node:
    if step.is_worked:
        worked = [(RIGHT, csv_cells("worked out", "yes")), (WRONG, csv_cells("worked out", "no"))]
        return lookup(progress.first_answer_slot(step), worked, csv_cells("none recorded", ""))
    answers = step.answers
    cases = [
        (index, csv_cells(ascii_uppercase[index], "yes" if answer.right else "no"))
        for index, answer in enumerate(answers)
    ]
    otherwise = csv_cells("none recorded" if answers else "no question", "")
    return lookup(progress.first_answer_slot(step), cases, otherwise)


def _goal_cell(step: Step) -> Node:
    """Progress from the first release does not say how a goal was reached."""
    if not (step.goals or step.is_worked):
        return "no goal"
    cases = [(progress.ALONE, "reached alone"), (progress.SHOWN, "reached with Show me")]
    otherwise = progress.if_done(step, "reached", "not reached")
    return lookup(progress.how_slot(step), cases, otherwise)


def _line(lesson: Lesson, number: int) -> Node:
    step = lesson.steps[number - 1]
    named = csv_cells(lesson.title, number, plain(short_text(step.title, step)))
    return [named, ",", _answer_cells(step), ",", _goal_cell(step), _LINE_END]


def answers_button(lessons: Sequence[Lesson]) -> Node:
    """The file has a line for each step of these lessons that asks something."""
    lines = [
        _line(lesson, number)
        for lesson in lessons
        for number, step in enumerate(lesson.steps, 1)
        if step.asks
    ]
    file = TextFile(name="my-answers.csv", text=[_BYTE_ORDER_MARK, csv_cells(*HEADER), _LINE_END, lines])
    return button(
        "Download my answers",
        Patch(text_file=file, message=_SELF_REPORTED),
        id="download_answers",
        help="A CSV file to hand in" if lines else "Answer a question first",
        disabled=not lines,
    )
