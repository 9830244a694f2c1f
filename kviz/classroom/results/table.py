"""The table of Class results as a CSV file: a line for each answer, with the figures of its question."""

from collections.abc import Iterator
from typing import Any

from kviz.classroom.results.questions import Asked, Results
from kviz.data.spreadsheet import to_csv

HEADER = (
    *("lesson", "step", "title", "question", "source", "round", "answered", "share right"),
    *(
        "student",
        "name",
        "file",
        "date",
        "answer (self-reported)",
        "answer in words",
        "right",
        "goal",
        "count",
    ),
)
_RIGHT = {True: "yes", False: "no", None: ""}


def _lines(asked: Asked, results: Results) -> Iterator[list[Any]]:
    source = (
        f"class {asked.class_code}" if asked.class_code else "practice" if asked.is_practice else "homework"
    )
    shared, spreads = asked.question, {number: asked.round(number) for number in (1, 2)}
    figures = {
        number: [number, spread.answered, "" if spread.share_right is None else round(spread.share_right, 4)]
        for number, spread in spreads.items()
    }
    for answer, file, student in sorted(asked.given, key=lambda one: (one.answer.round, one.student or 0)):
        question = answer.question if asked.is_practice else shared
        who = ["", ""] if student is None else [student + 1, results.counted.students[student].name]
        given = [answer.given, answer.words, _RIGHT[answer.is_right], answer.goal, answer.votes]
        yield [*question[:4], source, *figures[answer.round], *who, file, answer.date, *given]


def table_of(results: Results) -> bytes:
    """The hardest question comes first. A student who has answered nothing gets one line at the end."""
    lines = [line for asked in results.questions for line in _lines(asked, results)]
    for number, student in enumerate(results.counted.students, 1):
        if not student.answers:
            cells = {
                "source": "homework",
                "student": number,
                "name": student.name,
                "file": student.file,
                "count": 0,
            }
            lines.append([cells.get(column, "") for column in HEADER])
    return to_csv(HEADER, lines)
