"""How a step went: right first time, corrected, shown or wrong. A published site looks it up in the browser."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from kviz.experiment.userdata import Data
from kviz.lessons import progress
from kviz.lessons.lesson import Step
from kviz.lessons.progress import AGAIN, ALONE, FIRST_ANSWER, HOW, MARK, SHOWN, WAS_RIGHT, Mark
from kviz.practice.marking import RIGHT
from kviz.practice.results import Result
from kviz.stage.nodes import lookup
from kviz.stage.protocol import Node

MISSED = (Result.WRONG, Result.SHOWN)


class _Question(NamedTuple):
    """All that matters of a step for its result. Many steps have the same one."""

    answers: tuple[bool, ...]  # whether each answer of a prediction is right
    is_worked: bool
    has_goals: bool

    @classmethod
    def of(cls, step: Step) -> "_Question":
        return cls(tuple(answer.right for answer in step.answers), step.is_worked, bool(step.goals))

    def is_right(self, position: Any) -> bool:
        if self.is_worked:
            return bool(position == RIGHT)
        return any(right and index == position for index, right in enumerate(self.answers))


def _result(question: _Question, kept: Data) -> Result | None:
    """`kept` holds the step's progress, by the endings of its slots."""
    mark, how = Mark(*kept.get(MARK, ())), kept.get(HOW)
    first = kept.get(FIRST_ANSWER, mark.answer)
    began_wrong = first is not None and not question.is_right(first)
    is_again = kept.get(AGAIN) is True
    if not mark.done:
        missed = Result.SHOWN if how == SHOWN else Result.WRONG
        return missed if question.is_worked and began_wrong else None
    is_right = question.is_right(mark.answer) or kept.get(WAS_RIGHT) is True
    if question.answers and began_wrong and not is_right:
        return Result.WRONG
    if how == SHOWN and not is_again:
        return Result.SHOWN
    if began_wrong or is_again:
        return Result.CORRECTED
    is_known = how == ALONE if question.has_goals else first is not None
    return Result.FIRST_TIME if is_known else Result.DONE


def result_of(step: Step, data: Data) -> Result | None:
    """None while the step is not done, unless a wrong number has been typed."""
    slots = {ending: progress.slot(step, ending) for ending in (FIRST_ANSWER, HOW, AGAIN, WAS_RIGHT)}
    kept = {ending: data[slot] for ending, slot in slots.items() if slot in data}
    return _result(_Question.of(step), {**kept, MARK: progress.mark_of(data, step)})


class _Fork(NamedTuple):
    """The result for each value of the slot with this ending, and for any other."""

    ending: str
    cases: list[tuple[Any, "_Tree"]]
    otherwise: "_Tree"


_Tree = _Fork | Result | None


@lru_cache(maxsize=128)
def _tree(question: _Question) -> _Tree:
    """The result for all the progress that a browser can keep, without the cases that make no difference."""
    positions = range(len(question.answers))
    values: dict[str, list[Any]] = {
        MARK: [[answer, True] for answer in (None, *positions)],
        FIRST_ANSWER: [0, 1] if question.is_worked else list(positions),
        HOW: [SHOWN, ALONE] if question.has_goals or question.is_worked else [],
        AGAIN: [True],
        WAS_RIGHT: [True] if question.answers else [],
    }

    def grow(endings: list[str], kept: Data) -> _Tree:
        if not endings:
            return _result(question, kept)
        ending, *rest = endings
        otherwise = grow(rest, kept)
        cases = [(value, grow(rest, {**kept, ending: value})) for value in values[ending]]
        cases = [(value, tree) for value, tree in cases if tree != otherwise]
        return _Fork(ending, cases, otherwise) if cases else otherwise

    return grow(list(values), {})


def by_result(step: Step, node_for: Callable[[Result | None], Node]) -> Node:
    """Lookups that show the node for the result that the browser keeps."""
    nodes = {result: node_for(result) for result in (None, *Result)}

    def lookups(tree: _Tree) -> Node:
        if not isinstance(tree, _Fork):
            return nodes[tree]
        otherwise = lookups(tree.otherwise)
        cases = [(value, node) for value, below in tree.cases if (node := lookups(below)) != otherwise]
        return lookup(progress.slot(step, tree.ending), cases, otherwise) if cases else otherwise

    return lookups(_tree(_Question.of(step)))
