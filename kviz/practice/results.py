"""How a student did on the latest problems of each kind, and which kind Mixed practice gives next."""

from collections.abc import Sequence
from enum import StrEnum

from kviz.experiment.userdata import ANSWER_PREFIX, Data

MOST_KEPT = 20  # results of one kind
_PREFIX = f"{ANSWER_PREFIX}practice."  # then a kind's name and a seed
_THEN, _TYPED, _FIRST_TYPED = "/then", "/typed", "/first-typed"


class Result(StrEnum):
    """How a problem or a step has gone so far."""

    FIRST_TIME = "first"
    CORRECTED = "corrected"
    SHOWN = "shown"
    WRONG = "wrong"
    DONE = "done"  # it asks nothing, or an earlier release did not record how it went


def _slot(kind: str, seed: int) -> str:
    return f"{_PREFIX}{kind}.{seed}"


def typed_slot(kind: str, seed: int) -> str:
    return _slot(kind, seed) + _TYPED


def first_typed_slot(kind: str, seed: int) -> str:
    return _slot(kind, seed) + _FIRST_TYPED


def results_of(kind: str, data: Data) -> dict[int, Result]:
    """By seed, with the latest last. A slot that holds anything else counts as no result."""
    found, start = [], f"{_PREFIX}{kind}."
    for slot, value in data.items():
        seed = slot.removeprefix(start)
        match slot.startswith(start) and seed.isdecimal() and value:
            case [int(turn), str(first)]:
                result = data.get(slot + _THEN, first) if first == Result.WRONG else first
                if result in list(Result):
                    found.append((turn, int(seed), Result(result)))
    return {seed: result for _, seed, result in sorted(found)}


def _recording(kind: str, seed: int, data: Data, first: Result, then: Result | None) -> Data:
    """Two slots that are written only once: what happened first, and what ended a wrong start."""
    turns = [data[_slot(kind, other)][0] for other in results_of(kind, data)]
    slot = _slot(kind, seed)
    return {slot: [max(turns, default=0) + 1, first.value], **({slot + _THEN: then.value} if then else {})}


def after_answer(kind: str, seed: int, data: Data, *, is_right: bool) -> Data:
    """The values for `Patch.first`, which Undo leaves alone."""
    if is_right:
        return _recording(kind, seed, data, Result.FIRST_TIME, then=Result.CORRECTED)
    return _recording(kind, seed, data, Result.WRONG, then=None)


def after_solution(kind: str, seed: int, data: Data) -> Data:
    return _recording(kind, seed, data, Result.SHOWN, then=Result.SHOWN)


def forgetting_oldest(kind: str, data: Data) -> Data:
    """The change to the data that leaves room for one more result."""
    oldest = list(results_of(kind, data))[: 1 - MOST_KEPT]
    endings = ("", _THEN, _TYPED, _FIRST_TYPED)
    return dict.fromkeys(_slot(kind, seed) + ending for seed in oldest for ending in endings)


def is_missed(kind: str, data: Data) -> bool:
    """Whether its latest problem was not right the first time."""
    return list(results_of(kind, data).values())[-1:] not in ([], [Result.FIRST_TIME])


def candidates(kinds: Sequence[str], data: Data, *, current: str = "") -> list[str]:
    """The kinds that were missed, or else those with the fewest results. No kind comes twice in a row."""
    others = [kind for kind in kinds if kind != current] or list(kinds)
    fewest = min(len(results_of(kind, data)) for kind in others)
    missed = [kind for kind in others if is_missed(kind, data)]
    return missed or [kind for kind in others if len(results_of(kind, data)) == fewest]
