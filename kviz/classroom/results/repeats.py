"""Decides which files are of one student or of one class, and says for each file what was assumed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kviz.classroom.results.records import Answer, ClassFile, Question
from kviz.data.cells import fold
from kviz.data.wording import quoted


@dataclass
class Student:
    file: str  # the first that is theirs
    name: str
    answers: dict[Question, Answer]  # by each question's key

    def could_have_written(self, other: "Student") -> bool:
        """A first answer never changes, so a later file from the same browser only adds to an earlier one."""
        both = self.answers.keys() & other.answers.keys()
        return all(self.answers[key].mark == other.answers[key].mark for key in both)

    def add(self, other: "Student") -> None:
        """Of two lines for one question, it keeps the one that got further. It keeps both names."""
        if other.name and f" / {other.name} / " not in f" / {self.name} / ":
            self.name = f"{self.name} / {other.name}".removeprefix(" / ")
        for key, answer in other.answers.items():
            if key not in self.answers or answer.goal.startswith("reached"):
                self.answers[key] = answer


class Round(NamedTuple):
    """The votes that one file has for one round of a question."""

    file: str
    answers: list[Answer]

    @property
    def votes(self) -> int:
        return sum(answer.votes for answer in self.answers)


class Counted:
    """`notes` and `left_out` name files by their positions."""

    def __init__(self, files: Sequence[ClassFile]) -> None:
        self.students: list[Student] = []
        self.notes: dict[int, str] = {}
        self.left_out: list[int] = []
        self._rounds: dict[tuple[str, int], Round] = {}  # by the question's id and the round's number
        self._by_browser: dict[str, list[Student]] = defaultdict(list)
        self._first_like: dict[object, str] = {}
        batches: dict[tuple[str, str], int] = {}
        for position, file in enumerate(files):
            if file.fault:
                note = f"It was not read. {file.fault}"
            elif batches.setdefault((file.name, file.digest), file.batch) != file.batch:
                note = "It is a repeat, and is not counted: a file with this name and these contents was added before."
                note += (
                    ""
                    if file.browser or file.is_votes
                    else " If it is another student's, rename it and add it."
                )
            else:
                if note := self._add_votes(file) if file.is_votes else self._add_student(file):
                    self.notes[position] = note
                continue
            self.notes[position] = note
            self.left_out.append(position)

    @property
    def rounds(self) -> list[Round]:
        return list(self._rounds.values())

    def _earlier_like(self, likeness: object, file: ClassFile) -> str:
        """The name of the first file with this likeness, unless that is this one."""
        earlier = self._first_like.get(likeness, "")
        self._first_like.setdefault(likeness, quoted(file.name))
        return earlier

    def _add_student(self, file: ClassFile) -> str:
        new = Student(file.name, file.student, {one.question.key: one for one in file.answers})
        others = self._by_browser[file.browser] if file.browser else []
        if same := next((one for one in others if one.could_have_written(new)), None):
            same.add(new)
            return f"It repeats {quoted(same.file)}, from the same browser. Each answer is counted once."
        others.append(new)
        self.students.append(new)
        if len(others) > 1:
            return (
                f"It is from the same browser as {quoted(others[0].file)}, but has other first answers. "
                "They are counted as two students. If they are one, remove one file."
            )
        if file.student:
            earlier = self._earlier_like(fold(file.student), file)
            return earlier and (
                f"It has the same student's name as {earlier}, but not the same browser id. "
                "They are counted as two students. If they are one, remove one file."
            )
        if file.browser:
            return ""
        earlier = self._earlier_like(frozenset(file.answers), file)
        return earlier and (
            f"It has the same answers as {earlier}, and no name or browser id. "
            "They are counted as two students. If it is a repeat, remove it."
        )

    def _add_votes(self, file: ClassFile) -> str:
        brought: dict[tuple[str, int], Round] = {}
        for answer in file.answers:
            brought.setdefault((answer.question.id, answer.round), Round(file.name, [])).answers.append(
                answer
            )
        note = ""
        for key, new in brought.items():
            if same := self._rounds.get(key):
                note = (
                    f"It repeats the class of {quoted(same.file)}. "
                    "Each round is counted once, from the file that has more of its votes."
                )
            if same is None or new.votes >= same.votes:
                self._rounds[key] = new
        return note
