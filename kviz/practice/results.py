"""How a student did on the latest problems of each kind, and which kind Mixed practice gives next."""

from collections.abc import Sequence
from enum import StrEnum

from kviz.experiment.userdata import ANSWER_PREFIX, Data

MOST_KEPT = 20  # results of one kind
_PREFIX = f"{ANSWER_PREFIX}practice."  # then a kind's name


class Result(StrEnum):
    """How a problem or a step has gone so far."""

    FIRST_TIME = "first"
    CORRECTED = "corrected"
    SHOWN = "shown"
    WRONG = "wrong"


def results_of(kind: str, data: Data) -> dict[int, Result]:
    """By seed, with the latest last. Anything else in the slot counts as no result."""
    kept = data.get(_PREFIX + kind)
    found = {}
    for item in kept[-MOST_KEPT:] if isinstance(kept, list) else ():
        match item:
            case [int(seed), str(result)] if result in list(Result):
                found[seed] = Result(result)
    return found


def _recording(kind: str, seed: int, data: Data, changes: dict[Result | None, Result]) -> Data:
    results = results_of(kind, data)
    if (result := changes.get(results.get(seed))) is None:
        return {}
    results[seed] = result
    return {_PREFIX + kind: [[seed, result.value] for seed, result in results.items()][-MOST_KEPT:]}


def after_answer(kind: str, seed: int, data: Data, *, is_right: bool) -> Data:
    """The change to the data. Once a problem is solved or shown, its result stays."""
    if is_right:
        return _recording(kind, seed, data, {None: Result.FIRST_TIME, Result.WRONG: Result.CORRECTED})
    return _recording(kind, seed, data, {None: Result.WRONG})


def after_solution(kind: str, seed: int, data: Data) -> Data:
    return _recording(kind, seed, data, {None: Result.SHOWN, Result.WRONG: Result.SHOWN})


def is_missed(kind: str, data: Data) -> bool:
    """Whether its latest problem was not right the first time."""
    return list(results_of(kind, data).values())[-1:] not in ([], [Result.FIRST_TIME])


def candidates(kinds: Sequence[str], data: Data, *, current: str = "") -> list[str]:
    """The kinds that were missed, or else those with the fewest results. No kind comes twice in a row."""
    others = [kind for kind in kinds if kind != current] or list(kinds)
    fewest = min(len(results_of(kind, data)) for kind in others)
    missed = [kind for kind in others if is_missed(kind, data)]
    return missed or [kind for kind in others if len(results_of(kind, data)) == fewest]
