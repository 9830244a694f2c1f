"""What a student has answered and finished. The browser keeps a mark for each step, and how it began."""

from typing import NamedTuple

from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.lessons.lesson import Lesson, Step
from kviz.stage.nodes import lookup
from kviz.stage.protocol import Node

PREFIX = f"{KEPT_PREFIX}mark."  # then "lesson/step"
ALONE, SHOWN = "alone", "shown"  # how a goal was first reached


class Mark(NamedTuple):
    answer: int | None = None  # the position of the student's prediction
    done: bool = False


def mark_slot(lesson: Lesson, number: int) -> str:
    return f"{PREFIX}{lesson.name}/{number}"


def first_answer_slot(lesson: Lesson, number: int) -> str:
    return f"{mark_slot(lesson, number)}/first"


def how_slot(lesson: Lesson, number: int) -> str:
    return f"{mark_slot(lesson, number)}/how"


def slots_of(lesson: Lesson) -> list[str]:
    numbers = range(1, len(lesson.steps) + 1)
    return [slot(lesson, number) for number in numbers for slot in (mark_slot, first_answer_slot, how_slot)]


def possible_marks(step: Step) -> list[Mark]:
    """The first is that of a step which has not been begun."""
    return [Mark(answer, done) for done in (False, True) for answer in (None, *range(len(step.answers)))]


def if_done(lesson: Lesson, number: int, done: Node, otherwise: Node) -> Node:
    marks = [mark for mark in possible_marks(lesson.steps[number - 1]) if mark.done]
    return lookup(mark_slot(lesson, number), [(list(mark), done) for mark in marks], otherwise)


def mark_of(data: Data, lesson: Lesson, number: int) -> Mark:
    """A slot that holds anything but a mark counts as no progress."""
    match data.get(mark_slot(lesson, number)):
        case [int(answer), bool(done)] if 0 <= answer < len(lesson.steps[number - 1].answers):
            return Mark(answer, done)
        case [None, bool(done)]:
            return Mark(None, done)
    return Mark()


def finished(data: Data, lesson: Lesson) -> list[bool]:
    return [mark_of(data, lesson, number).done for number in range(1, len(lesson.steps) + 1)]


def marked(lesson: Lesson, number: int, mark: Mark) -> Data:
    """The change to the data that records this mark."""
    return {mark_slot(lesson, number): list(mark)}


def forgetting(data: Data, name: str = "") -> Data:
    """The change to the data that forgets one lesson's marks, or every lesson's."""
    start = f"{PREFIX}{name}/" if name else PREFIX
    return {slot: None for slot in data if slot.startswith(start)}


def further_marks(incoming: Data, held: Data) -> Data:
    """The marks among `incoming`, except where the student has already finished that step, or begun it."""

    def is_final(kept: object) -> bool:
        return kept[1:] == [True] if isinstance(kept, list) else kept is not None

    return {
        slot: mark
        for slot, mark in incoming.items()
        if slot.startswith(PREFIX) and not is_final(held.get(slot))
    }
