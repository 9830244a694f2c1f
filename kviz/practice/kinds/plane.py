"""What the problems about kernels and margins share: points in the plane, and arithmetic as it is printed."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from kviz.arrays import Matrix
from kviz.experiment.drawing import Box, Drawing
from kviz.experiment.userdata import Data
from kviz.practice.inputs import Input
from kviz.practice.problem import is_rounded, written


def point_input(name: str, label: str, reach: float = 10) -> Input:
    return Input(name, label, low=-reach, high=reach, count=(2, 2))


def draw_numbers(random: np.random.RandomState, among: Sequence[float], count: int = 2) -> list[float]:
    return [among[place] for place in random.randint(len(among), size=count)]


def draw_one(random: np.random.RandomState, among: Sequence[float]) -> float:
    return draw_numbers(random, among, count=1)[0]


def drawing(X: Matrix, y: Sequence[int], box: Box) -> Data:
    """The data of a tab whose training points are these."""
    rows = np.column_stack([X, y, np.zeros(len(y))])
    return {"points": Drawing(rows, box, holds_out=False).to_json()}


def _decimals(number: float) -> int:
    zeros = -math.floor(math.log10(abs(number))) - 1 if number else 0
    return min(max(4 + zeros, 4), 12)


def shown(number: float) -> str:
    """As `written`, but a small number keeps four digits."""
    return written(number, _decimals(number))


def point(numbers: Iterable[float]) -> str:
    return f"({', '.join(map(shown, numbers))})"


def tex(number: float) -> str:
    digits, _, power = shown(number).replace("−", "-").partition("e")
    return rf"({digits} \cdot 10^{{{power}}})" if power else digits


def factor(number: float) -> str:
    """In LaTeX, with brackets if it is negative."""
    return f"({tex(number)})" if number < 0 else tex(number)


def plus(number: float) -> str:
    """In LaTeX, as the next term of a sum."""
    return f"{'-' if number < 0 else '+'} {tex(abs(number))}"


def products(first: Iterable[float], second: Iterable[float]) -> str:
    """An inner product, written out in LaTeX."""
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(first, second, strict=True))


def equals(*numbers: float) -> str:
    """The sign between two sides that print these numbers: ≈ if any of them is rounded."""
    return r"\approx" if any(is_rounded(number, _decimals(number)) for number in numbers) else "="


def gives(result: float, *operands: float) -> str:
    """The end of a line of arithmetic, such as "= 3"."""
    return f"{equals(result, *operands)} {tex(result)}"


def lines(*rows: str) -> str:
    """One displayed formula of several rows, which are aligned at their &."""
    return r"$$\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}$$"
