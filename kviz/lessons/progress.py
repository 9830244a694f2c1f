"""What a student has answered and finished. It stays in the browser, in a slot that outlives the tab."""

from typing import Any, NamedTuple

from kviz.experiment.userdata import Data
from kviz.lessons.lesson import Lesson

SLOT = "kept.progress"


class Mark(NamedTuple):
    answer: int | None = None  # the position of the student's prediction
    done: bool = False


def _stored(data: Data) -> dict[str, Any]:
    """Marks by "lesson/step". Anything else in the slot counts as no progress."""
    found = data.get(SLOT)
    return found if isinstance(found, dict) else {}


def mark_of(data: Data, lesson: Lesson, number: int) -> Mark:
    answers = lesson.steps[number - 1].answers
    match _stored(data).get(f"{lesson.name}/{number}"):
        case [int(answer), bool(done)] if 0 <= answer < len(answers):
            return Mark(answer, done)
        case [None, bool(done)] if not answers:
            return Mark(None, done)
    return Mark()


def finished(data: Data, lesson: Lesson) -> list[bool]:
    return [mark_of(data, lesson, number).done for number in range(1, len(lesson.steps) + 1)]


def marked(data: Data, lesson: Lesson, number: int, mark: Mark) -> Data:
    """The change to the data that records this mark."""
    return {SLOT: _stored(data) | {f"{lesson.name}/{number}": list(mark)}}


def without(data: Data, name: str) -> Data:
    """The change to the data that forgets one lesson's marks."""
    return {SLOT: {key: mark for key, mark in _stored(data).items() if key.rpartition("/")[0] != name}}
