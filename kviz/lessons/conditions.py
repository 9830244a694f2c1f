"""Comparisons such as "recall > 0.9" or "auc == 1 - start.auc". They are split into words, and never run."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kviz.data.wording import quoted
from kviz.errors import KvizError

NAME = r"[A-Za-z][A-Za-z0-9_.\-]*"
_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_OPERAND = re.compile(rf"{NAME}|{_NUMBER}|'[^']*'")
_ARITHMETIC: dict[str, Callable[..., Any]] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}


def _equal(a: Any, b: Any) -> Any:
    """Numbers are equal if they differ only by rounding."""
    return a == b if isinstance(a, str) or isinstance(b, str) else np.isclose(a, b, rtol=1e-6, atol=1e-9)


_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": _equal,
    "!=": lambda a, b: np.logical_not(_equal(a, b)),
}
Expression = Sequence[str]  # an operand, or two operands with an arithmetic sign between them
Lookup = Callable[[str], Any]  # a name's number, its column of numbers, or its word


@dataclass(frozen=True)
class Condition:
    left: Expression
    sign: str
    right: Expression

    def __str__(self) -> str:
        return " ".join([*self.left, self.sign, *self.right])

    @property
    def subject(self) -> str | None:
        """The name that stands alone on the left."""
        return self.left[0] if len(self.left) == 1 and re.fullmatch(NAME, self.left[0]) else None

    def holds(self, lookup: Lookup) -> Any:
        """A truth value, or a column of them. An undefined number is not above, below or equal to any."""
        try:
            with np.errstate(all="ignore"):
                return _COMPARISONS[self.sign](evaluate(self.left, lookup), evaluate(self.right, lookup))
        except TypeError as error:
            raise KvizError(
                f"{quoted(self)} treats a word as a number. Words take == and != only."
            ) from error


def parse_condition(source: str) -> Condition:
    words = source.split()
    signs = [i for i, word in enumerate(words) if word in _COMPARISONS]
    if len(signs) == 1:
        left, right = words[: signs[0]], words[signs[0] + 1 :]
        if _is_side(left) and _is_side(right):
            return Condition(left, words[signs[0]], right)
    raise KvizError(f"{quoted(source)} is not a comparison. Write one like “recall > 0.9”, with the blanks.")


def parse_expression(source: str) -> Expression:
    if not _is_side(words := source.split()):
        raise KvizError(
            f"{quoted(source)} is not a number. Write one like 0.8, “recall” or “tp / 12”, with the blanks."
        )
    return words


def _is_side(words: Sequence[str]) -> bool:
    shaped = len(words) == 1 or (len(words) == 3 and words[1] in _ARITHMETIC)
    return shaped and all(_OPERAND.fullmatch(word) for word in words[::2])


def evaluate(words: Expression, lookup: Lookup) -> Any:
    values: list[Any] = [
        lookup(word) if word[0].isalpha() else word[1:-1] if word[0] == "'" else float(word)
        for word in words[::2]
    ]
    return _ARITHMETIC[words[1]](*values) if len(words) == 3 else values[0]
