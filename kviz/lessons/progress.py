"""What a student has answered and finished. The browser keeps one slot for each step."""

from typing import NamedTuple

from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.lessons.lesson import Lesson

PREFIX = f"{KEPT_PREFIX}mark."  # then "lesson/step"


class Mark(NamedTuple):
    answer: int | None = None  # the position of the student's prediction
    done: bool = False


def mark_of(data: Data, lesson: Lesson, number: int) -> Mark:
    """A slot that holds anything but a mark counts as no progress."""
    match data.get(f"{PREFIX}{lesson.name}/{number}"):
        case [int(answer), bool(done)] if 0 <= answer < len(lesson.steps[number - 1].answers):
            return Mark(answer, done)
        case [None, bool(done)]:
            return Mark(None, done)
    return Mark()


def finished(data: Data, lesson: Lesson) -> list[bool]:
    return [mark_of(data, lesson, number).done for number in range(1, len(lesson.steps) + 1)]


def marked(lesson: Lesson, number: int, mark: Mark) -> Data:
    """The change to the data that records this mark."""
    return {f"{PREFIX}{lesson.name}/{number}": list(mark)}


def forgetting(data: Data, name: str = "") -> Data:
    """The change to the data that forgets one lesson's marks, or every lesson's."""
    start = f"{PREFIX}{name}/" if name else PREFIX
    return {slot: None for slot in data if slot.startswith(start)}


def further_marks(incoming: Data, held: Data) -> Data:
    """The marks among `incoming`, except where the student has already finished that step."""

    def is_done(mark: object) -> bool:
        return isinstance(mark, list) and mark[1:] == [True]

    return {
        slot: mark
        for slot, mark in incoming.items()
        if slot.startswith(PREFIX) and not is_done(held.get(slot))
    }
