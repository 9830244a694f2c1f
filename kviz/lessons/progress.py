"""What a student has answered and finished. The browser keeps it under the digest of each step's question."""

from collections.abc import Iterable
from typing import NamedTuple

from kviz.experiment.userdata import ANSWER_PREFIX, ONE_VIEW_PREFIX, Data
from kviz.lessons.lesson import VARIANTS, Lesson, Step
from kviz.stage.nodes import lookup
from kviz.stage.protocol import Node

PREFIX = ANSWER_PREFIX  # then a question's id
MARK, FIRST_ANSWER, HOW = ENDINGS = ("", "/first", "/how")  # of a question's slots
WAS_RIGHT = "/was-right"  # a right prediction has been taken back by Start again
AGAIN, VARIANT, FIRST_TYPED = "/again", "/variant", "/first-typed"  # of those that no step number ever had
ALONE, SHOWN = "alone", "shown"  # how a goal was first reached
# Whose answers these are. Only web/lookups.js reads these slots, and they are forgotten with the answers.
STUDENT_SLOTS = (f"{ONE_VIEW_PREFIX}browser.name", f"{ONE_VIEW_PREFIX}browser.id")


class Mark(NamedTuple):
    answer: int | None = None  # the position of the student's prediction
    done: bool = False


def slot(step: Step, ending: str) -> str:
    return PREFIX + step.question_id + ending


def mark_slot(step: Step) -> str:
    return slot(step, MARK)


def first_answer_slot(step: Step) -> str:
    return slot(step, FIRST_ANSWER)


def how_slot(step: Step) -> str:
    return slot(step, HOW)


def typed_slot(step: Step, variant: int) -> str:
    return slot(step, f"/typed/{variant}")


def _typed_slots(step: Step) -> list[str]:
    return [typed_slot(step, variant) for variant in range(VARIANTS if step.problem else step.is_worked)]


def slots_of(lessons: Iterable[Lesson]) -> list[str]:
    steps = [step for lesson in lessons for step in lesson.steps]
    own = [
        slot(step, ending) for step in steps for ending in (*ENDINGS, WAS_RIGHT, AGAIN, VARIANT, FIRST_TYPED)
    ]
    return [*STUDENT_SLOTS, *own, *(typed for step in steps for typed in _typed_slots(step))]


def trying_again(step: Step) -> Data:
    """The change to the data that asks a step afresh. The first answer stays on record."""
    return dict.fromkeys([mark_slot(step), slot(step, VARIANT), *_typed_slots(step)]) | {
        slot(step, AGAIN): True
    }


def possible_marks(step: Step) -> list[Mark]:
    """The first is that of a step which has not been begun."""
    return [Mark(answer, done) for done in (False, True) for answer in (None, *range(len(step.answers)))]


def if_done(step: Step, done: Node, otherwise: Node) -> Node:
    marks = [mark for mark in possible_marks(step) if mark.done]
    return lookup(mark_slot(step), [(list(mark), done) for mark in marks], otherwise)


def mark_of(data: Data, step: Step) -> Mark:
    """A slot that holds anything but a mark counts as no progress."""
    match data.get(mark_slot(step)):
        case [int(answer), bool(done)] if 0 <= answer < len(step.answers):
            return Mark(answer, done)
        case [None, bool(done)]:
            return Mark(None, done)
    return Mark()


def finished(data: Data, lesson: Lesson) -> list[bool]:
    return [mark_of(data, step).done for step in lesson.steps]


def is_begun(data: Data, lesson: Lesson) -> bool:
    return any(slot(step, ending) in data for step in lesson.steps for ending in ENDINGS)


def marked(step: Step, mark: Mark) -> Data:
    """The change to the data that records this mark."""
    return {mark_slot(step): list(mark)}


def forgetting(data: Data) -> Data:
    """The change to the data that forgets every answer, and whose they were."""
    return dict.fromkeys([*STUDENT_SLOTS, *(name for name in data if name.startswith(PREFIX))])


def merged(incoming: Data, held: Data) -> Data:
    """The change to the data that adds incoming progress. Held answers stay, and may gain a tick."""
    changes = {}
    for name, value in incoming.items():
        match name.startswith(PREFIX), held.get(name), value:
            case True, None, _:
                changes[name] = value
            case True, [answer, False], [_, True]:
                changes[name] = [answer, True]
    return changes
