"""A table as it was read, before anything is chosen from it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd

from kviz.arrays import Vector
from kviz.data.cells import fold, format_number, is_missing, parse_limit, parse_number, placeholders
from kviz.data.wording import named, quoted
from kviz.errors import KvizError

MAX_CLASSES = 50
_BEYOND_LIMIT = 1e-6  # of the limit's size


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word, or missing."""

    name: str
    numbers: Vector  # NaN where the cell holds no number
    words: Vector | None = None  # "" where the cell holds no word; None if no cell does
    unnamed: bool = False  # the header left this column out, as R and pandas do with row numbers
    is_index: bool = False  # a level of a DataFrame's index
    ranks: Vector | None = None  # the order of the words, where the format stores one
    decimal_comma: bool = False  # how to read the numbers within `words`
    limits: tuple[float | None, float | None] = (None, None)  # set by `with_limits`

    @classmethod
    def parse(
        cls, name: str, cells: Sequence[str], decimal_comma: bool = False, unnamed: bool = False
    ) -> "Column":
        joined = "\n".join(cells)
        if "_" not in joined and not (decimal_comma and "." in joined):
            plain = [cell.replace(",", ".") for cell in cells] if decimal_comma else cells
            try:
                return cls(name, np.array(plain, dtype=float), None, unnamed)
            except ValueError:
                pass
        codes, distinct = pd.factorize(np.array(cells, dtype=object))
        numbers = [parse_number(cell, decimal_comma) for cell in distinct]
        blanks = placeholders(distinct)
        words = [
            cell.strip() if math.isnan(number) and not is_missing(cell) and cell not in blanks else ""
            for cell, number in zip(distinct, numbers, strict=True)
        ]
        all_words = np.array(words, dtype=object)[codes] if any(words) else None
        return cls(
            name, np.array(numbers, dtype=float)[codes], all_words, unnamed, decimal_comma=decimal_comma
        )

    @cached_property
    def with_limits(self) -> "Column | None":
        """The column with <3 as a number just below 3, and >9 just above 9. None if it has no such cells.

        Its `limits` are the highest lower limit and the lowest upper one.
        """
        if self.words is None:
            return None
        codes, distinct = pd.factorize(self.words)
        sides, limits = np.array([parse_limit(word, self.decimal_comma) for word in distinct]).T
        if not sides.any():
            return None
        known = np.unique(np.r_[-np.inf, self.numbers[np.isfinite(self.numbers)], limits[sides != 0], np.inf])
        neighbours = known[np.searchsorted(known[:-1], np.nan_to_num(limits)) + sides.astype(int)]
        steps = np.minimum(
            _BEYOND_LIMIT * np.where(limits, np.abs(limits), 1), np.abs(neighbours - limits) / 3
        )
        is_limit = sides[codes] != 0
        words = np.where(is_limit, "", self.words)
        return replace(
            self,
            numbers=np.where(is_limit, (limits + sides * steps)[codes], self.numbers),
            words=words if words.any() else None,
            limits=(
                max(limits[sides < 0].tolist(), default=None),
                min(limits[sides > 0].tolist(), default=None),
            ),
        )

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers outnumber words."""
        words = 0 if self.words is None else np.count_nonzero(self.words != "")
        return bool(np.count_nonzero(~np.isnan(self.numbers)) > words)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every number in the column is a whole number."""
        return np.array_equal(self.numbers, np.floor(self.numbers), equal_nan=True)

    @cached_property
    def classes(self) -> tuple[str, ...] | None:
        """The distinct values, numbers first. None if there are too many for them to be classes."""
        numbers = pd.unique(self.numbers[~np.isnan(self.numbers)])
        spellings: dict[str, str] = {}
        for word in () if self.words is None else filter(None, pd.unique(self.words)):
            spellings.setdefault(fold(word), word)
            if len(spellings) > MAX_CLASSES:
                return None
        if len(numbers) + len(spellings) > MAX_CLASSES:
            return None
        return (*map(format_number, np.sort(numbers)), *(spellings[key] for key in sorted(spellings)))

    @property
    def could_be_label(self) -> bool:
        count = len(self.classes or ())
        return count == 2 or (2 < count < len(self.numbers) and self.is_whole)

    @property
    def missing(self) -> Vector:
        no_number = np.isnan(self.numbers)
        return no_number if self.words is None else no_number & (self.words == "")

    @cached_property
    def codes(self) -> Vector:
        """A number for each cell, counting from 0. Equal cells have equal numbers."""
        cells = self.numbers if self.words is None else np.where(self.words != "", self.words, self.numbers)
        return pd.factorize(cells, use_na_sentinel=False)[0]

    def holds(self, value: object) -> Vector:
        """Which cells equal `value`: as numbers if it is one, and otherwise ignoring case and blanks."""
        number = parse_number(str(value))
        if not math.isnan(number) and self.ranks is not None and not self.is_numeric:
            return self.ranks == number
        if not math.isnan(number) or self.words is None:
            return self.numbers == number
        codes, distinct = pd.factorize(self.words)
        wanted = fold(str(value))
        return np.array([bool(word) and fold(word) == wanted for word in distinct])[codes]

    def text(self, row: int) -> str:
        """One cell, for showing."""
        if not np.isnan(self.numbers[row]):
            return format_number(self.numbers[row])
        return "" if self.words is None else str(self.words[row])


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of equal length."""

    columns: tuple[Column, ...]
    lines: Vector  # where each row is in the file, counting from 1
    notes: tuple[str, ...] = ()
    name: str = ""
    label: str | None = None  # the label, where the format declares one
    encoding: str | None = None  # None for a file that is not text
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    test: "Table | None" = None  # test rows from the same file
    whole_names: tuple[int, ...] = ()  # A DataFrame's columns may have whole numbers as names.
    n_skipped: int = (
        0  # rows of data in the file that are not in the table; not titles, totals or blank lines
    )
    is_extract: bool = False  # it is the part of a table that a picture uses
    groups: Vector | None = None  # in an extract: which rows were identical in the whole table

    @property
    def n_rows(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def numeric_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.is_numeric)

    @property
    def label_names(self) -> tuple[str, ...]:
        """The columns that could be a label."""
        return tuple(column.name for column in self.columns if column.could_be_label)

    def classes(self, label: str) -> tuple[str, ...]:
        """The names of the classes in a column."""
        column = self.column(label)
        if column.classes is None:
            raise KvizError(
                f"{quoted(column.name)} has more than {MAX_CLASSES} different values, so it cannot be "
                "the label. Choose a column of classes."
            )
        return column.classes

    def find(self, name: str) -> Column | None:
        """The column of that name. Case and blanks matter only where they tell two columns apart."""
        exact = [column for column in self.columns if column.name == name]
        found = exact or [column for column in self.columns if fold(column.name) == fold(name)]
        return found[0] if found else None

    def column(self, key: str | int) -> Column:
        """A column by its name, or by its position counting from 0."""
        is_position = isinstance(key, Integral) and key not in self.whole_names
        if is_position and -len(self.columns) <= int(key) < len(self.columns):
            return self.columns[int(key)]
        if (column := self.find(str(key))) is None:
            raise KvizError(f"There is no column {quoted(key)}. The columns are {named(self.names)}.")
        return column


def name_by_position(position: int) -> str:
    """The name of a column that the file does not name. The first position is 1."""
    return f"column {position}"


def is_made_up(name: str) -> bool:
    """Whether a name is only a column's number, as the readers write it for a file without a header."""
    return bool(re.fullmatch(r"(column|feature) \d+", name))


def distinct_names(names: Iterable[str]) -> list[str]:
    """Tidy names for the columns. A blank one gets its position, and a repeated one a number."""
    taken: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, raw in enumerate(names, start=1):
        name = base = " ".join(raw.split()) or name_by_position(position)
        while name in taken:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        taken[name] = None
    return list(taken)
