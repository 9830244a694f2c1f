"""From a label column to y = ±1, and which rows can be used."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kviz.arrays import Vector
from kviz.data.guessing import guess_label, natural_positive
from kviz.data.table import Column, Table
from kviz.data.wording import at_lines, counted, named, quoted
from kviz.errors import ChoiceNeeded, KvizError

REST = "the rest"


@dataclass(frozen=True)
class Labelling:
    """A label column, and the two sides into which its classes fall."""

    column: Column
    positive: str
    negative: str | None  # None sets the positive class against all the others
    notes: tuple[str, ...] = ()

    @property
    def class_names(self) -> tuple[str, str]:
        return self.negative or REST, self.positive

    def faults(self, values: Sequence[Column], largest: float) -> dict[str, Vector]:
        """For each reason to leave rows out, a mask of them. A row has only its first reason."""
        found = {f"with no value for {quoted(self.column.name)}": self.column.missing}
        if self.negative is not None:
            found["of other classes"] = ~(self.column.holds(self.positive) | self.column.holds(self.negative))
        for column in values:
            name = quoted(column.name)
            found[f"with no value for {name}"] = column.missing
            found[f"with text, not a number, for {name}"] = np.isnan(column.numbers)
            found[f"with an infinite or enormous {name}"] = np.abs(column.numbers) > largest
        faulty = np.zeros(len(self.column.numbers), dtype=bool)
        for reason, mask in found.items():
            found[reason] = mask & ~faulty
            faulty |= mask
        return {reason: mask for reason, mask in found.items() if mask.any()}

    def apply(
        self, table: Table, values: Sequence[Column], largest: float
    ) -> tuple[Vector, Vector, list[str]]:
        """The rows that can be used, their labels as ±1, and notes on the other rows."""
        kept = np.ones(table.n_rows, dtype=bool)
        notes = []
        for reason, mask in self.faults(values, largest).items():
            kept &= ~mask
            notes.append(
                f"Dropped {counted(int(mask.sum()), 'row')} {reason}: {at_lines(table.lines[mask])}."
            )
        y = np.where(self.column.holds(self.positive)[kept], 1, -1)
        for sign, name in zip((-1, 1), self.class_names, strict=True):
            if sign not in y:
                problem = f"No usable row is of the class {quoted(name)}, and two classes are needed."
                raise KvizError(" ".join([problem, *notes, "Choose other columns or classes."]))
        return np.flatnonzero(kept), y, notes


def find_label(
    table: Table, label: str | int | None, used: Sequence[Column], classes: Sequence[object], wanted: int
) -> tuple[Column, list[str]]:
    """The label column, as given or guessed, and a note if it was guessed."""
    if label is None:
        column = guess_label(table, used, [value for value in classes if value is not None], wanted)
        return column, [f"Took {quoted(column.name)} as the label."]
    column = table.column(label)
    if column in used:
        raise KvizError(f"{quoted(column.name)} is the label, so it cannot be an input too. Choose another.")
    return column, []


def choose_classes(table: Table, column: Column, positive: object, negative: object) -> Labelling:
    """Settle the positive and the negative class, either of which may be None."""
    classes, name = table.classes(column.name), quoted(column.name)
    if len(classes) < 2:
        found = f"only one class, {quoted(classes[0])}" if classes else "no values"
        raise KvizError(
            f"The label {name} has {found}. Fitting, ROC and AUC all need a positive and a negative "
            "class. Add rows of both, or choose another label."
        )
    rest = negative is None or (negative == REST and REST not in classes)
    no = None if rest else _class_named(column, classes, negative)
    others = [option for option in classes if option != no]
    notes = []
    if positive is not None:
        yes = _class_named(column, classes, positive)
    elif guess := others[0] if len(others) == 1 else natural_positive(others) or _coded_as_one(column):
        yes = guess
        notes.append(f"Took {quoted(yes)} as the positive class.")
    else:
        raise ChoiceNeeded(f"Which class of {name} is positive?", "positive", others)
    if yes == no:
        raise KvizError(f"{quoted(yes)} cannot be both positive and negative. Choose two different classes.")
    if len(classes) == 2:
        no = classes[1 - classes.index(yes)]
    elif no is None:
        notes.append(f"{quoted(yes)} is set against the rest: {named(c for c in classes if c != yes)}.")
    return Labelling(column, yes, no, tuple(notes))


def numeric_column(table: Table, key: str | int) -> Column:
    """The column, if it holds numbers, or words whose order the file stores."""
    column = table.column(key)
    if column.ranks is not None and column.words is not None:
        return Column(column.name, column.ranks)
    if np.isnan(column.numbers).all():
        others = f"Choose from {named(table.numeric_names)}." if table.numeric_names else "No column does."
        raise KvizError(f"{quoted(column.name)} holds no numbers. {others}")
    return column


def _coded_as_one(column: Column) -> str | None:
    """Of two words that the file stores as 0 and 1, the second."""
    if column.ranks is None or set(column.ranks[~np.isnan(column.ranks)].tolist()) != {0, 1}:
        return None
    return column.text(int(np.argmax(column.ranks == 1))) or None


def _class_named(column: Column, classes: Sequence[str], value: object) -> str:
    rows = np.flatnonzero(column.holds(value))
    if not len(rows):
        raise KvizError(f"{quoted(column.name)} has no class {quoted(value)}. Choose from {named(classes)}.")
    return column.text(int(rows[0]))
