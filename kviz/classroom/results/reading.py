"""Reads one file of answers or of votes, as kviz wrote it or as a spreadsheet saved it again."""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kviz.classroom import votes_file
from kviz.classroom.results.records import CLASS_ID, LETTERS, Answer, ClassFile, Question
from kviz.data.cells import fold, format_number, parse_number
from kviz.data.encoding import ASCII_WORDS, decode
from kviz.data.formats.delimited import split_lines
from kviz.data.formats.header import Row
from kviz.data.formats.unsupported import check_format
from kviz.data.formats.workbook import is_workbook, text_sheets
from kviz.data.wording import named, quoted
from kviz.errors import KvizError
from kviz.experiment.userdata import File
from kviz.lessons import answer_sheet as sheet

MAX_LINES = 10_000
_LONGEST_CELL, _LARGEST_WHOLE = 2000, 10**9
_SEPARATORS = ",;\t"
_SHARED_COLUMNS = {"lesson", "step", "title", "right"}
_TEXT_MARK = re.compile(r"^'(?=\s*[-=+@＝＋－＠\d])")  # it kept the cell text in a spreadsheet
_FIRST_ANSWER, _GOAL = sheet.FIRST_COLUMNS[3], sheet.FIRST_COLUMNS[5]
_GOALS = (sheet.ALONE, sheet.SHOWN, sheet.NOT_REACHED, "reached", "no goal")
_OTHER_FILE = "It is not a file from “Download my answers”, nor the votes of a class."


class _Line(NamedTuple):
    number: int
    cells: dict[str, str]  # by column

    def text(self, column: str) -> str:
        return _TEXT_MARK.sub("", " ".join(self.cells.get(column, "")[:_LONGEST_CELL].split()))

    @property
    def filled_cells(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells.values())

    @property
    def could_be_of_a_step(self) -> bool:
        return parse_number(self.text("step")).is_integer() and self.filled_cells > len(_SHARED_COLUMNS)

    def fault(self, column: str, wanted: str) -> KvizError:
        found = quoted(self.text(column)) if self.text(column) else "nothing"
        return KvizError(f"Line {self.number} has {found} under {quoted(column)}, where {wanted} belongs.")

    def one_of(self, column: str, options: Sequence[str], wanted: str) -> str:
        found = self.text(column).casefold()
        for option in options:
            if option.casefold() == found:
                return option
        raise self.fault(column, wanted)

    def whole(self, column: str) -> int:
        number = parse_number(self.text(column))
        if not (0 <= number < _LARGEST_WHOLE and number.is_integer()):
            raise self.fault(column, "a whole number")
        return int(number)

    def is_right(self) -> bool:
        return self.one_of("right", ("yes", "no"), "“yes” or “no”") == "yes"

    def question(self, words: str, id: str) -> Question:
        return Question(self.text("lesson"), self.whole("step"), self.text("title"), words, id)


def _as_number(typed: str) -> str | None:
    """One spelling for 0.5, 0,5, 1/2 and 50%, so that they count as one answer."""
    top, slash, bottom = fold(typed).replace(",", ".").replace("⁄", "/").partition("/")
    number = parse_number(top) / ((parse_number(bottom) if slash else 1) or math.nan)
    if math.isnan(number):
        return None
    return format_number(number if number.is_integer() else float(f"{number:.6g}"))


def _is_header(cells: Sequence[str]) -> bool:
    """It may lack one of the columns that both kinds of file have, so that the message can name that one."""
    return len(_SHARED_COLUMNS.difference(map(fold, cells))) <= 1


def _tables(content: bytes) -> Iterator[list[Row]]:
    """The rows of each sheet or, for text, its lines, cut as its header is."""
    check_format(content)
    if is_workbook(content):
        yield from text_sheets(content)
        return
    lines = list(enumerate(decode(content, ignoring=ASCII_WORDS)[0].split("\n"), 1))
    if not any(line.strip() for _, line in lines):
        raise KvizError("It is empty.")
    for position, line in enumerate(lines[:MAX_LINES]):
        for separator in (
            _SEPARATORS if "step" in (words := fold(line[1][:_LONGEST_CELL])) or "title" in words else ()
        ):
            if any(_is_header(cells) for _, cells in _cut_alone(line, separator)):
                above = [row for other in lines[:position] for row in _cut_alone(other, separator)]
                yield [*above, *split_lines(lines[position:], separator)]


def _cut_alone(line: tuple[int, str], separator: str) -> list[Row]:
    """A remark may have a quotation mark that is never closed. It then gives no row."""
    with contextlib.suppress(KvizError):
        return list(split_lines([line], separator))
    return []


def _lines(content: bytes) -> tuple[list[str], list[_Line]]:
    """The columns, and the lines under them. One with a single cell is a remark.

    A sort may have put lines above the header. Those that have a step's number count too.
    """
    for rows in _tables(content):
        for position, (_, header) in enumerate(rows[:MAX_LINES]):
            if _is_header(header):
                columns = list(map(fold, header))
                lines = [_Line(number, dict(zip(columns, cells, strict=False))) for number, cells in rows]
                above = [line for line in lines[:position] if line.could_be_of_a_step]
                below = [line for line in lines[position + 1 :] if line.filled_cells > 1]
                if len(above) + len(below) > MAX_LINES:
                    raise KvizError(f"It has more than {MAX_LINES:,} lines, which is the limit for one file.")
                return columns, [*above, *below]
    raise KvizError(_OTHER_FILE)


def _check_columns(columns: Sequence[str], wanted: Iterable[str]) -> None:
    if missing := [column for column in wanted if column not in columns]:
        raise KvizError(f"{_OTHER_FILE} It has no column {named(missing)}.")


def _vote(line: _Line) -> Answer:
    given = line.text("answer").upper() if line.text("answer").upper() in LETTERS else None
    is_right = line.is_right() if given or line.text("right") else None
    if not (given := given or _as_number(line.text("answer"))):
        raise line.fault("answer", "a letter or a number")
    if (round := line.whole("round")) not in (1, 2):
        raise line.fault("round", "1 or 2")
    if not line.text("class"):
        raise line.fault("class", "the code of a class")
    if not line.text("question id"):
        raise line.fault("question id", "the id that kviz wrote")
    id = f"{CLASS_ID}{fold(line.text('class')).upper()} {line.text('question id').lower()}"
    question = line.question(line.text("question"), id)
    words, date = line.text("answer in words"), line.text("date")
    return Answer(question, given, words, is_right, date, round=round, votes=line.whole("votes"))


def _first_answer(line: _Line, *, has_ids: bool) -> Answer | None:
    """None if the student has not answered. A challenge counts as right if its goal was reached alone."""
    options = (*LETTERS, sheet.WORKED_OUT, sheet.NONE_RECORDED, sheet.NO_QUESTION)
    given = line.one_of(_FIRST_ANSWER, options, "an answer")
    goal, id = line.one_of(_GOAL, _GOALS, "the result of a goal"), line.text("question id").lower()
    if has_ids and not id.startswith((sheet.STEP_ID, sheet.PROBLEM_ID, sheet.PRACTICE_ID)):
        raise line.fault("question id", "the id that kviz wrote")
    if given == sheet.NONE_RECORDED or (
        given == sheet.NO_QUESTION and goal not in (sheet.ALONE, sheet.SHOWN)
    ):
        return None
    words = line.text("answer in words")
    return Answer(
        line.question(line.text("question"), id),
        given,
        (_as_number(words) or words) if given == sheet.WORKED_OUT else words,
        goal == sheet.ALONE if given == sheet.NO_QUESTION else line.is_right(),
        line.text("date"),
        goal,
    )


def _only(lines: Sequence[_Line], column: str) -> str:
    found = list(dict.fromkeys(filter(None, (line.text(column) for line in lines))))
    if len(found) > 1:
        raise KvizError(f"It has more than one {column}: {named(found)}. Add each student's own file.")
    return "".join(found)


def _student_file(name: str, columns: Sequence[str], lines: Sequence[_Line]) -> ClassFile:
    _check_columns(columns, sheet.FIRST_COLUMNS)
    student, browser = _only(lines, "name"), _only(lines, "browser id")
    answers: dict[Question, Answer] = {}
    for line in lines:
        if answer := _first_answer(line, has_ids="question id" in columns):
            earlier = answers.setdefault(answer.question.key, answer)
            if earlier.mark != answer.mark:
                raise KvizError(
                    f"Line {line.number} gives a second first answer to {quoted(answer.question.title)}. "
                    "A file must hold the answers of one student."
                )
    return ClassFile(name, answers=list(answers.values()), student=student, browser=browser)


def _votes_file(name: str, columns: Sequence[str], lines: Sequence[_Line]) -> ClassFile:
    _check_columns(columns, votes_file.HEADER)
    votes = list(map(_vote, lines))
    marked = {vote.question for vote in votes if vote.is_right is not None}
    for line, vote in zip(lines, votes, strict=True):
        if vote.is_right is None and vote.question in marked:
            raise line.fault("right", "“yes” or “no”")
    return ClassFile(name, answers=votes, is_votes=True)


def read_file(file: File) -> ClassFile:
    """A file with a fault gives no answer at all."""
    try:
        columns, lines = _lines(file.content)
        if not lines:
            raise KvizError("It has no line under its header.")
        read = _votes_file if "votes" in columns else _student_file
        return read(file.name, columns, lines)._replace(digest=file.content_id)
    except KvizError as error:
        return ClassFile(file.name, fault=str(error))
