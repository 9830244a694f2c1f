"""The numbers that a kind of problem is given, and how they are read when a student types their own."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import TypeAlias

from kviz.data.wording import counted, quoted
from kviz.errors import KvizError
from kviz.practice.problem import written

Given: TypeAlias = float | list[float] | list[int] | str
Givens: TypeAlias = Mapping[str, Given]
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL})|(%))?")
_SEPARATOR = re.compile(r"[,;]?\s+|;")


@dataclass(frozen=True)
class Input:
    """One number or, with `count`, a list of them or, with `options`, a choice."""

    name: str  # of the argument of the kind's function
    label: str
    _: KW_ONLY
    low: float = -1000
    high: float = 1000
    is_whole: bool = False
    count: tuple[int, int] | None = None  # the fewest and the most
    options: Mapping[str, str] | None = None  # each value, and what the screen calls it

    def as_typed(self, given: Given) -> str:
        if isinstance(given, str):
            return given
        return "  ".join(written(number, 10) for number in (given if isinstance(given, list) else [given]))

    def read(self, typed: str) -> Given:
        if self.options:
            if typed not in self.options:
                raise KvizError(f"Choose an option for {quoted(self.label)}.")
            return typed
        numbers = [self._number(word) for word in _SEPARATOR.split(typed.strip(" ,;()[]")) if word]
        fewest, most = self.count or (1, 1)
        if not fewest <= len(numbers) <= most:
            wanted = counted(most, "number") if fewest == most else f"{fewest} to {most} numbers"
            between = ", with blanks between them" if most > 1 else ""
            raise KvizError(f"{quoted(self.label)} needs {wanted}{between}.")
        return numbers if self.count else numbers[0]

    def _number(self, word: str) -> float:
        found = _NUMBER.fullmatch(word.replace("−", "-"))
        below = found and Fraction((found[2] or ("100" if found[3] else "1")).replace(",", "."))
        if not found or not below:
            raise KvizError(
                f"{quoted(self.label)}: {quoted(word)} is not a number. Write numbers as 0.5, 1/2 or 50%, "
                "with blanks between them."
            )
        number = Fraction(found[1].replace(",", ".")) / below  # exact, so that 0.7% equals 0.007
        if not self.low <= float(number) <= self.high or (self.is_whole and number.denominator != 1):
            kind = "whole numbers" if self.is_whole else "numbers"
            limits = f"from {written(self.low, 10)} to {written(self.high, 10)}"
            raise KvizError(f"{quoted(self.label)} takes {kind} {limits}.")
        return int(number) if self.is_whole else float(number)
