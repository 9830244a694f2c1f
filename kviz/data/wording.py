"""Small phrases for notes and messages."""

from collections.abc import Iterable, Sequence

import numpy as np

from kviz.arrays import Vector

MAX_LISTED = 12
MAX_QUOTED = 60


def quoted(text: object) -> str:
    shown = str(text)
    return f"“{shown if len(shown) <= MAX_QUOTED else shown[:MAX_QUOTED] + '…'}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object] | Vector) -> str:
    """'a, b and c', cut short if it is long."""
    shown = [str(item) for item in items[:MAX_LISTED]]
    if len(items) > MAX_LISTED:
        shown.append(f"{len(items) - MAX_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(names: Iterable[object]) -> str:
    return listed([quoted(name) for name in names])


def at_lines(lines: Sequence[int] | Vector) -> str:
    """'line 5', or 'lines 2, 5 and 9–40'."""
    numbers = np.asarray(lines)
    gaps = np.flatnonzero(np.diff(numbers) != 1)
    firsts, lasts = numbers[np.r_[0, gaps + 1]].tolist(), numbers[np.r_[gaps, -1]].tolist()
    runs = [
        str(first) if first == last else f"{first}–{last}" for first, last in zip(firsts, lasts, strict=True)
    ]
    if len(runs) > MAX_LISTED:
        runs = [*runs[: MAX_LISTED - 1], "later ones"]
    return f"line{'' if len(lines) == 1 else 's'} {listed(runs)}"
