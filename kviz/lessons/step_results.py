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
    """None while the step is not done, unless a wrong number has been typed."""
    mark, how = progress.mark_of(data, step), data.get(progress.how_slot(step))
    first = data.get(progress.first_answer_slot(step), mark.answer)
    began_wrong = first is not None and not _is_right(step, first)
    is_again = data.get(progress.slot(step, progress.AGAIN)) is True
    if not mark.done:
        missed = Result.SHOWN if how == progress.SHOWN else Result.WRONG
        return missed if step.is_worked and began_wrong else None
    is_right = _is_right(step, mark.answer) or data.get(progress.slot(step, progress.WAS_RIGHT)) is True
    if step.answers and began_wrong and not is_right:
        return Result.WRONG
    if how == progress.SHOWN and not is_again:
        return Result.SHOWN
    if began_wrong or is_again:
        return Result.CORRECTED
    is_known = how == progress.ALONE if step.goals else first is not None
    return Result.FIRST_TIME if is_known else Result.DONE


def by_result(step: Step, node_for: Callable[[Result | None], Node]) -> Node:
    """Lookups that show the node for the result that the browser keeps."""
    marks = [list(mark) for mark in progress.possible_marks(step) if mark.done]
    first_answers = range(2 if step.is_worked else len(step.answers))
    slots = [
        (progress.mark_slot(step), marks),
        (progress.first_answer_slot(step), first_answers),
        (progress.how_slot(step), [progress.SHOWN, progress.ALONE] if step.goals or step.is_worked else []),
        (progress.slot(step, progress.AGAIN), [True]),
        (progress.slot(step, progress.WAS_RIGHT), [True] if step.answers else []),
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
