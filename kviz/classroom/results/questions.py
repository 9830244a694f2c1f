"""Puts the answers to each question together, with the hardest question first."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kviz.classroom.results.records import CLASS_ID, Answer, ClassFile, Mark, Question, restored
from kviz.classroom.results.repeats import Counted
from kviz.classroom.spread import rounded_answer
from kviz.data.cells import parse_number
from kviz.experiment.userdata import File
from kviz.lessons.answer_sheet import NO_QUESTION, PRACTICE_ID, WORKED_OUT


class Given(NamedTuple):
    answer: Answer
    file: str
    student: int | None = None  # their position among the students. A vote has none


def label_of(answer: Answer) -> str:
    """What tells one wrong answer from another. It is empty for a number that the file does not have."""
    if answer.given == NO_QUESTION:
        return "Pressed “Show me”"
    return answer.words if answer.given == WORKED_OUT else answer.given


class Spread(NamedTuple):
    """The answers of one round."""

    answers: Sequence[Answer]

    @property
    def answered(self) -> int:
        return sum(answer.votes for answer in self.answers)

    @property
    def share_right(self) -> float | None:
        if not self.answered or self.answers[0].is_right is None:
            return None
        return sum(answer.votes for answer in self.answers if answer.is_right) / self.answered

    @property
    def commonest_wrong(self) -> list[tuple[str, int]]:
        """The label and the count of each answer that has the most votes.

        Numbers that share a bar on the projector count as one, under the commonest of them.
        """
        groups: dict[float | str, Counter[str]] = defaultdict(Counter)
        for answer in self.answers:
            if answer.is_right is False and (label := label_of(answer)):
                number = parse_number(label)
                groups[rounded_answer(number) if math.isfinite(number) else label][label] += answer.votes
        counts = [(max(sorted(group), key=group.__getitem__), group.total()) for group in groups.values()]
        most = max((count for _, count in counts), default=0)
        return sorted(item for item in counts if item[1] == most > 0)


@dataclass
class Asked:
    """A question, with all that was given in answer to it."""

    given: list[Given] = field(default_factory=list)

    @property
    def question(self) -> Question:
        """As most of the files that have its id name it."""
        counts = Counter(one.answer.question for one in self.given)
        return max(counts, key=lambda question: (bool(question.id), counts[question]))

    @property
    def class_code(self) -> str:
        id = self.given[0].answer.question.id
        return id.removeprefix(CLASS_ID).rpartition(" ")[0] if id.startswith(CLASS_ID) else ""

    @property
    def is_practice(self) -> bool:
        return self.given[0].answer.question.id.startswith(PRACTICE_ID)

    @property
    def marks(self) -> set[Mark]:
        return {one.answer.mark for one in self.given}

    def words_of(self, letter: str) -> str:
        found = Counter(
            one.answer.words for one in self.given if one.answer.given == letter and one.answer.words
        )
        return max(found, key=found.__getitem__, default="")

    def round(self, number: int) -> Spread:
        return Spread([one.answer for one in self.given if one.answer.round == number])


def can_be_one_question(marks: Iterable[Mark]) -> bool:
    """They are of one kind of step, only one letter is right, and no letter is both right and wrong."""
    marks = set(marks)
    kinds = {given if given in (WORKED_OUT, NO_QUESTION) else "letter" for given, _ in marks}
    right = {given for given, is_right in marks if is_right}
    return len(kinds) == 1 and (
        kinds != {"letter"} or (len(right) <= 1 and not any((given, False) in marks for given in right))
    )


def _homework(counted: Counted) -> list[Asked]:
    """An answer without an id joins the one question that has its lesson and title, and fits its mark.

    The step's number decides only among steps with one title, because a step may have moved.
    """
    by_id: dict[str, Asked] = defaultdict(Asked)
    without_id: dict[tuple[Question, Mark], list[Given]] = defaultdict(list)
    for position, student in enumerate(counted.students):
        for answer in student.answers.values():
            question = answer.question
            given = by_id[question.id].given if question.id else without_id[question, answer.mark]
            given.append(Given(answer, student.file, position))
    known = [
        (question, asked)
        for asked in by_id.values()
        if not asked.is_practice
        for question in {one.answer.question._replace(words="", id="") for one in asked.given}
    ]
    without_words = {question for question, _ in without_id}
    apart: list[Asked] = []
    apart_by_step: dict[int, list[tuple[Question, Asked]]] = defaultdict(list)
    for (question, mark), given in without_id.items():
        titled = [(other, asked) for other, asked in known if other.has_titles_of(question)]
        if len(titled) > 1 or any(
            other.step != question.step and other.has_titles_of(question) for other in without_words
        ):
            titled = [(other, asked) for other, asked in titled if other.step == question.step]
        named = {id(asked): asked for _, asked in titled}
        places = [*named.values()] if len(named) == 1 else []
        places += [asked for other, asked in apart_by_step[question.step] if other.has_titles_of(question)]
        place = next((asked for asked in places if can_be_one_question([*asked.marks, mark])), None)
        if place is None:
            apart.append(place := Asked())
            apart_by_step[question.step].append((question, place))
        place.given += given
    return [*by_id.values(), *apart]


def _votes(counted: Counted) -> list[Asked]:
    found: dict[str, Asked] = defaultdict(Asked)
    for one in counted.rounds:
        found[one.answers[0].question.id].given += [Given(answer, one.file) for answer in one.answers]
    return [asked for asked in found.values() if any(one.answer.votes for one in asked.given)]


def _hardest_first(asked: Asked) -> tuple[float, int, Question]:
    """What has no right answer comes last."""
    first = asked.round(1)
    return 2 if first.share_right is None else first.share_right, -first.answered, asked.question


class Results(NamedTuple):
    files: Sequence[ClassFile]
    counted: Counted
    questions: Sequence[Asked]


def results_in(kept: File | None) -> Results:
    files = restored(kept)
    counted = Counted(files)
    return Results(files, counted, sorted([*_homework(counted), *_votes(counted)], key=_hardest_first))
