"""What is kept of each file, and the one JSON file in which the teacher's browser keeps all of them."""

import json
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

from kviz.data.limits import MAX_BYTES, MEGABYTE
from kviz.errors import KvizError
from kviz.experiment.userdata import ONE_VIEW_PREFIX, File
from kviz.lessons.answer_sheet import PRACTICE_ID

SLOT = f"{ONE_VIEW_PREFIX}teach.results"
CLASS_ID = "class."  # then its code, a blank and a ballot's id: the id of a question of a live class
LETTERS = tuple(ascii_uppercase)
_VERSION = 1
Mark: TypeAlias = tuple[str, bool | None]  # what was given, and whether it is right


class Question(NamedTuple):
    lesson: str
    step: int
    title: str
    words: str  # empty, like `id`, if the file has only the first six columns
    id: str

    def has_titles_of(self, other: "Question") -> bool:
        return alike(self.title, other.title) and alike(self.lesson, other.lesson)

    @property
    def key(self) -> "Question":
        """Equal for two lines of answers to one question, even if its step has moved or is in two lessons."""
        if not self.id:
            return self
        return Question("", self.step if self.id.startswith(PRACTICE_ID) else 0, "", "", self.id)


class Answer(NamedTuple):
    question: Question
    given: (
        str  # a letter, a number that a class typed, or the words of an answer sheet for another kind of step
    )
    words: str  # those of the letter, or the number that a student typed
    is_right: bool | None  # None for a slider's value
    date: str  # as it is written. A spreadsheet may have rewritten it, so nothing depends on it
    goal: str = ""
    round: int = 1
    votes: int = 1

    @property
    def mark(self) -> Mark:
        return self.given, self.is_right


class ClassFile(NamedTuple):
    name: str  # with its folders, if it was in a zip
    digest: str = ""
    answers: Sequence[Answer] = ()
    student: str = ""
    browser: str = ""
    is_votes: bool = False
    fault: str = ""  # why it could not be read
    batch: int = 0  # files that were chosen at once have the same number


def alike(one: str, other: str) -> bool:
    """Whether two texts are equal, apart from the signs that a spreadsheet's encoding has turned into “?”."""
    return one == other or (
        len(one) == len(other)
        and all(a == b or ("?" in (a, b) and not (a + b).isascii()) for a, b in zip(one, other, strict=True))
    )


def stored(files: Sequence[ClassFile]) -> File | None:
    """An answer names its question by its position in one list."""
    positions: dict[Question, int] = {}
    listed = [
        file._asdict()
        | {
            "answers": [
                [positions.setdefault(one.question, len(positions)), *one[1:]] for one in file.answers
            ]
        }
        for file in files
    ]
    whole = {"version": _VERSION, "questions": list(positions), "files": listed}
    content = json.dumps(whole, separators=(",", ":")).encode()
    if len(content) > MAX_BYTES:
        raise KvizError(
            f"Nothing was added, because the answers would take more than {MAX_BYTES // MEGABYTE} MB. "
            "Remove some files first, or choose fewer."
        )
    return File("the files of Class results", content) if files else None


def restored(kept: File | None) -> list[ClassFile]:
    if kept is None:
        return []
    try:
        whole = json.loads(kept.content)
        if whole["version"] != _VERSION:
            raise ValueError
        questions = [Question(*fields) for fields in whole["questions"]]
        return [
            ClassFile(**file | {"answers": [Answer(questions[at], *rest) for at, *rest in file["answers"]]})
            for file in whole["files"]
        ]
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise KvizError(
            "This kviz cannot read the results that this browser keeps. Remove all files, and add them again."
        ) from error
