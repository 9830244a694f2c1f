"""How a step went: right first time, corrected, shown or wrong. A published site looks it up in the browser."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from kviz.experiment.userdata import Data
from kviz.lessons import progress
from kviz.lessons.lesson import Step
from kviz.practice.marking import RIGHT
from kviz.practice.results import Result
from kviz.stage.nodes import lookup
from kviz.stage.protocol import Node

MISSED = (Result.WRONG, Result.SHOWN)


def _is_right(step: Step, position: Any) -> bool:
    if step.is_worked:
        return bool(position == RIGHT)
    return any(answer.right and index == position for index, answer in enumerate(step.answers))


def result_of(step: Step, data: Data) -> Result | None:
    """None while the step is not done."""
    mark = progress.mark_of(data, step)
    if not mark.done:
        return None
    first = data.get(progress.first_answer_slot(step))
    latest = first if mark.answer is None else mark.answer
    was_shown = data.get(progress.how_slot(step)) == progress.SHOWN
    if step.answers and latest is not None and not _is_right(step, latest):
        return Result.WRONG
    if was_shown and data.get(progress.slot(step, progress.AGAIN)) is not True:
        return Result.SHOWN
    if was_shown or (first is not None and not _is_right(step, first)):
        return Result.CORRECTED
    return Result.FIRST_TIME


def by_result(step: Step, node_for: Callable[[Result | None], Node]) -> Node:
    """Lookups that show the node for the result that the browser keeps."""
    marks = [list(mark) for mark in progress.possible_marks(step) if mark.done]
    first_answers = range(2 if step.is_worked else len(step.answers))
    slots = [
        (progress.mark_slot(step), marks),
        (progress.first_answer_slot(step), first_answers),
        (progress.how_slot(step), [progress.SHOWN] if step.goals or step.is_worked else []),
        (progress.slot(step, progress.AGAIN), [True]),
    ]
    return _lookups(slots, {}, lambda data: node_for(result_of(step, data)))


def _lookups(
    slots: Sequence[tuple[str, Sequence[Any]]], data: Data, node_for: Callable[[Data], Node]
) -> Node:
    """A case is left out where it shows what an empty slot does."""
    if not slots:
        return node_for(data)
    (slot, values), below = slots[0], partial(_lookups, slots[1:], node_for=node_for)
    otherwise = below(data)
    cases = [(value, node) for value in values if (node := below({**data, slot: value})) != otherwise]
    return lookup(slot, cases, otherwise) if cases else otherwise
