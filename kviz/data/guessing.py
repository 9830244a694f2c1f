"""Which column is the label, which are worth plotting, and which class is positive."""

from collections.abc import Sequence

import numpy as np

from kviz.data import vocabulary
from kviz.data.cells import fold, is_number
from kviz.data.table import MAX_CLASSES, Column, Table
from kviz.data.wording import named
from kviz.errors import ChoiceNeeded, KvizError


def is_identifier(column: Column) -> bool:
    """Whether the header says that the column only tells rows apart."""
    if vocabulary.names_identifier(column.name):
        return column.is_whole and len(column.classes or ()) != 2
    suspect = column.unnamed or vocabulary.names_counter(column.name)
    return suspect and column.is_whole and len(np.unique(column.numbers)) == len(column.numbers)


def counts_rows(column: Column) -> bool:
    """Whether the values are 0, 1, 2, … or like them: IDs, unless nothing else is on offer."""
    numbers = column.numbers
    if len(numbers) < 4 or not column.is_whole or not np.isfinite(numbers).all():
        return False
    if column.name == "column 1" and len(numbers) >= 20 and np.median(numbers) >= 100_000:
        return len(np.unique(numbers)) > 0.9 * len(numbers)  # serial numbers, in a file with no header
    return bool(np.all(np.diff(np.sort(numbers) if len(numbers) >= 10 else numbers) == 1))


def measurements(table: Table, excluding: Sequence[Column], wanted: int) -> list[Column]:
    """The numeric columns that are no IDs. Poor ones are left out while `wanted` others remain."""
    columns = [c for c in table.columns if c.is_numeric and c not in excluding and not is_identifier(c)]
    for is_poor in (_is_constant, counts_rows, _is_mostly_empty, _is_binary, _repeats_like_classes):
        better = [column for column in columns if not is_poor(column)]
        if len(better) >= wanted:
            columns = better
    return columns


def guess_label(table: Table, excluding: Sequence[Column], classes: Sequence[object], wanted: int) -> Column:
    """The label: a column that holds `classes`, and leaves `wanted` more numeric columns to use."""
    free = [column for column in table.columns if column not in excluding and not is_identifier(column)]
    if declared := [column for column in free if column.name == table.label]:
        return declared[0]
    by_name = [c for c in free if vocabulary.names_label(c.name)]
    candidates = [column for column in free if column.could_be_label]
    if not set(by_name) & set(candidates):
        for column in by_name:
            if column.classes is not None and len(column.classes) < 2:
                return column  # Its lack of classes is the fault to report.
    if not candidates:
        raise _no_label(free)

    spare = sum(column.is_numeric for column in free) - wanted
    several_binary = sum(map(_is_binary, candidates)) > 1
    for is_likelier in (
        lambda column: all(column.holds(value).any() for value in classes),
        lambda column: column in by_name,
        lambda column: spare > 0 or not column.is_numeric,
        lambda column: not vocabulary.names_prediction(column.name),
        lambda column: fold(column.name) == "y" and _is_binary(column),
        _repeats_like_classes,
        lambda column: not vocabulary.names_sex(column.name) or not several_binary,
    ):
        candidates = [column for column in candidates if is_likelier(column)] or candidates
    if len(candidates) == 1:
        return candidates[0]

    informative = [c for c in free if c in candidates or (c.is_numeric and not _is_constant(c))]
    first, last = informative[0], informative[-1]
    binary = [column for column in candidates if _is_binary(column)]
    yes_or_no = [column for column in binary if natural_positive(column.classes or ())]
    likeliest = yes_or_no or binary or candidates
    if last in likeliest:
        return last
    if last not in candidates and binary:
        if len(binary) == 1:
            return binary[0]
        if first in likeliest:
            return first
    raise ChoiceNeeded("Which column is the label?", "label", [column.name for column in candidates])


def natural_positive(classes: Sequence[str]) -> str | None:
    """Of two classes, the larger number or the word that says yes."""
    if len(classes) != 2:
        return None
    return classes[1] if all(map(is_number, classes)) else vocabulary.affirmative(*classes)


def _no_label(columns: Sequence[Column]) -> KvizError:
    constant = [column.name for column in columns if _is_constant(column)]
    hint = f" Every row has the same value in {named(constant)}: only one class." if constant else ""
    return KvizError(
        f"No column looks like a label.{hint} Add a column with 2 to {MAX_CLASSES} classes, such as 0 and 1."
    )


def _is_constant(column: Column) -> bool:
    return len(column.classes or ()) == 1


def _is_binary(column: Column) -> bool:
    return len(column.classes or ()) == 2


def _is_mostly_empty(column: Column) -> bool:
    return bool(np.isnan(column.numbers).mean() > 0.5)


def _repeats_like_classes(column: Column) -> bool:
    """Tells classes from small whole measurements such as ages, and from remarks."""
    count, rows = len(column.classes or ()), int(np.count_nonzero(~column.missing))
    if 2 * rows < len(column.numbers):
        return False
    return count == 2 or (count <= 10 and rows >= 5 * count if column.is_numeric else rows >= 2 * count)
