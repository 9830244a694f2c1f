"""Which column is the label, which are worth plotting, and which class is positive."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kviz.arrays import Vector
from kviz.data import vocabulary
from kviz.data.association import CERTAIN, LIKELY, ROWS_BEYOND_CHANCE, association
from kviz.data.cells import is_number, parse_number
from kviz.data.layouts import other_layout, possible_layout
from kviz.data.model_outputs import is_prediction_of, predicted_classes
from kviz.data.table import MAX_CLASSES, Column, Table, name_by_position
from kviz.data.wording import named
from kviz.errors import ChoiceNeeded, KvizError

_FEW_CLASSES = 10  # More whole numbers than this are measurements, unless something says otherwise.
_SERIAL_NUMBER = 100_000  # Whole numbers this large are more often IDs than measurements.
_FEWEST_SERIAL_NUMBERS = 20  # In fewer rows, large measurements may all differ too.
_ACCOUNT_NUMBER = 1000  # In a short table, only numbers this large are suspected of being IDs.
_FEWEST_IN_A_RUN = 4  # Fewer numbers are often in order by chance.
_EXAMPLE_ROWS, _EXAMPLE_SCORE = 10, 100  # A typed example, such as the scores 1 to 6, stays below both.
_DISTINCT_SHARE = 0.9  # IDs repeat a little where a case has several rows.
_STRAY_WORDS_SHARE = 0.05  # A column of numbers may hold so many words, such as "broken".
_ROWS_PER_NUMBERED_CLASS, _ROWS_PER_NAMED_CLASS = 5, 2  # Numbers need more, as measurements repeat too.

Rule = Callable[[Column], bool]


class NoLabels(KvizError):
    """There are numeric columns, but no column of true classes: the labels may be in a second file."""


def is_identifier(column: Column) -> bool:
    """Whether the header says that the column only tells rows apart."""
    if vocabulary.names_identifier(column.name):
        return column.is_whole and len(column.classes or ()) != 2
    suspect = column.unnamed or column.is_index or vocabulary.names_counter(column.name)
    return suspect and column.is_whole and len(np.unique(column.numbers)) == len(column.numbers)


def counts_rows(column: Column) -> bool:
    """Whether the values are 0, 1, 2, … or like them: IDs, unless nothing else is on offer."""
    numbers = column.numbers
    if len(numbers) < _FEWEST_IN_A_RUN or not column.is_whole or not np.isfinite(numbers).all():
        return False
    is_first_without_header = column.name == name_by_position(1)
    if (
        is_first_without_header
        and len(numbers) >= _FEWEST_SERIAL_NUMBERS
        and np.median(numbers) >= _SERIAL_NUMBER
    ):
        return _hardly_repeat(numbers)
    return bool(np.all(np.diff(np.sort(numbers) if len(numbers) >= _EXAMPLE_ROWS else numbers) == 1))


def measurements(table: Table, excluding: Sequence[Column], wanted: int) -> list[Column]:
    """The numeric columns that are no IDs. The `wanted` best come first, in the order of the table."""
    columns = [c for c in table.columns if c.is_numeric and c not in excluding and not is_identifier(c)]
    best = sorted(columns, key=_weaknesses)[:wanted]
    return sorted(columns, key=lambda column: column not in best)


def varied_measurements(table: Table, excluding: Sequence[Column]) -> list[Column]:
    """The numeric columns that could rank the rows: no IDs, constants or flags, while others remain."""
    columns = measurements(table, excluding, wanted=0)
    predictions = predicted_classes(table)

    def varies(column: Column) -> bool:
        return not _is_constant(column)

    def is_no_predicted_class(column: Column) -> bool:
        return column not in predictions

    def is_no_row_number(column: Column) -> bool:
        return not counts_rows(column) or vocabulary.names_score(column.name)

    def is_no_flag(column: Column) -> bool:
        return not (_is_binary(column) and column.is_whole)

    return narrow(columns, [varies, is_no_predicted_class, is_no_row_number, is_no_flag])


def may_number_cases(column: Column, positives: Vector) -> bool:
    """Whether the values look like account numbers: whole, hardly repeated, and in order or unrelated to the class."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    if not column.is_whole or len(numbers) < _FEWEST_IN_A_RUN or not _hardly_repeat(numbers):
        return False
    is_small_example = len(numbers) < _EXAMPLE_ROWS and numbers.min() < _EXAMPLE_SCORE
    steps = np.diff(numbers)
    if (steps >= 0).all() or (steps == steps[0]).all():
        return not is_small_example
    strength = abs(association(column.numbers, positives))
    if len(numbers) >= ROWS_BEYOND_CHANCE:
        return strength < CERTAIN
    return bool(numbers.min() >= _ACCOUNT_NUMBER) and (strength < LIKELY or counts_rows(column))


@dataclass(frozen=True)
class _LabelRules:
    """What speaks for a column as the label."""

    wanted_classes: Sequence[object]
    predictions: Sequence[Column]
    has_spare_numbers: bool  # enough numeric columns remain if one of them is the label
    has_several_flags: bool

    def strongest_first(self) -> list[Rule]:
        """A rule only chooses among the columns that the rules above it have left."""
        return [
            # What the user asked for.
            self.holds_the_wanted_classes,
            # What the header says.
            self.is_no_prediction,
            self.is_named_by_a_prediction,
            self.is_named_as_label,
            # What the other roles need.
            self.leaves_enough_numbers,
            # What labels usually look like.
            self.has_no_fractions,
            self.is_a_flag_named_y,
            _repeats_like_classes,
            self.is_not_sex_beside_another_flag,
            self.has_the_classes_of_a_prediction,
        ]

    def holds_the_wanted_classes(self, column: Column) -> bool:
        return all(column.holds(value).any() for value in self.wanted_classes)

    def is_no_prediction(self, column: Column) -> bool:
        return column not in self.predictions

    def is_named_by_a_prediction(self, column: Column) -> bool:
        return any(vocabulary.names_prediction_of(other.name, column.name) for other in self.predictions)

    def is_named_as_label(self, column: Column) -> bool:
        return vocabulary.names_label(column.name)

    def leaves_enough_numbers(self, column: Column) -> bool:
        return self.has_spare_numbers or not column.is_numeric

    def has_no_fractions(self, column: Column) -> bool:
        return column.is_whole

    def is_a_flag_named_y(self, column: Column) -> bool:
        return vocabulary.role_of(column.name)[1] == "y" and _is_binary(column)

    def is_not_sex_beside_another_flag(self, column: Column) -> bool:
        return not (vocabulary.names_sex(column.name) and self.has_several_flags)

    def has_the_classes_of_a_prediction(self, column: Column) -> bool:
        return any(is_prediction_of(prediction, column) for prediction in self.predictions)


def guess_label(table: Table, excluding: Sequence[Column], classes: Sequence[object], wanted: int) -> Column:
    """The label: a column that holds `classes`, and leaves `wanted` more numeric columns to use."""
    if len(table.columns) == 1:
        raise KvizError(
            "The file has only one column. If it holds labels, open the file of points first, and then add "
            "this one as the file of labels. Otherwise, add the missing columns."
        )
    if declared := [c for c in table.columns if c.name == table.label and c not in excluding]:
        return declared[0]
    free = [column for column in table.columns if column not in excluding and not is_identifier(column)]
    by_name = [column for column in free if vocabulary.names_label(column.name)]
    candidates = [column for column in free if column.could_be_label]
    if not set(by_name) & set(candidates):
        for column in by_name:
            if column.classes is not None and len(column.classes) < 2:
                return column  # Its lack of classes is the fault to report.
    if not by_name and not classes and (cause := other_layout(free)):
        raise NoLabels(cause)
    if not classes and all(_has_many_numbers(column) and column not in by_name for column in candidates):
        candidates = []
    if not candidates:
        raise _no_label(table, free)

    predictions = predicted_classes(table)
    rules = _LabelRules(
        wanted_classes=classes,
        predictions=predictions,
        has_spare_numbers=sum(column.is_numeric for column in free) > wanted,
        has_several_flags=sum(_is_binary(column) and column not in predictions for column in candidates) > 1,
    )
    candidates = narrow(candidates, rules.strongest_first())
    found = candidates[0] if len(candidates) == 1 else _by_position(candidates, free)
    if found is None:
        raise ChoiceNeeded("Which column is the label?", "label", [column.name for column in candidates])
    return found


def natural_positive(classes: Sequence[str]) -> str | None:
    """Of two classes, the larger number or the word that says yes."""
    if len(classes) != 2:
        return None
    plain = {vocabulary.without_class_number(name): name for name in classes}
    if len(plain) == 2 and all(map(is_number, plain)):
        return plain[max(plain, key=parse_number)]
    return vocabulary.affirmative(*classes)


def narrow(columns: list[Column], rules: Sequence[Rule]) -> list[Column]:
    """The columns that meet each rule in turn. A rule that no column meets is passed over."""
    for is_met in rules:
        columns = list(filter(is_met, columns)) or columns
    return columns


def _by_position(candidates: list[Column], free: list[Column]) -> Column | None:
    """Of several columns of classes, the one that is clearly the label. Labels stand first or last."""
    informative = [c for c in free if c in candidates or (c.is_numeric and not _is_constant(c))]
    first, last = informative[0], informative[-1]
    binary = [column for column in candidates if _is_binary(column)]
    if not binary:
        return last if last in candidates else None
    if len(binary) > 1 or vocabulary.names_sex(binary[0].name):
        return None
    others = [column for column in candidates if column not in binary]
    has_rival = any(not column.is_numeric or column in (first, last) for column in others)
    return binary[0] if binary[0] is last or not has_rival else None


def _no_label(table: Table, columns: Sequence[Column]) -> KvizError:
    constant = [column.name for column in columns if _is_constant(column)]
    hint = f" Every row has the same value in {named(constant)}: only one class." if constant else ""
    problem = f"No column looks like a label.{hint}"
    cure = f"Add a column with 2 to {MAX_CLASSES} classes, such as 0 and 1."
    if len(table.numeric_names) < 2:
        return KvizError(f"{problem} {cure}")
    second_file = "The labels can also come from a second file, with one on each line."
    return NoLabels(f"{problem} {cure} {second_file}{'' if constant else possible_layout(columns)}")


def _weaknesses(column: Column) -> tuple[bool, ...]:
    """What makes a column a poor feature, the worst first."""
    tests = (_is_constant, counts_rows, _is_mostly_empty, _is_binary, _is_partly_text, _repeats_like_classes)
    return tuple(is_poor(column) for is_poor in tests)


def _hardly_repeat(numbers: Vector) -> bool:
    return len(np.unique(numbers)) > _DISTINCT_SHARE * len(numbers)


def _has_many_numbers(column: Column) -> bool:
    return column.is_numeric and len(column.classes or ()) > _FEW_CLASSES


def _is_partly_text(column: Column) -> bool:
    words = 0 if column.words is None else np.count_nonzero(column.words != "")
    return bool(words > max(1, _STRAY_WORDS_SHARE * len(column.numbers)))


def _is_constant(column: Column) -> bool:
    return len(column.classes or ()) == 1


def _is_binary(column: Column) -> bool:
    return len(column.classes or ()) == 2


def _is_mostly_empty(column: Column) -> bool:
    return bool(np.isnan(column.numbers).mean() > 0.5)


def _repeats_like_classes(column: Column) -> bool:
    """Whether the values repeat as classes do, and more than ages or remarks would."""
    count, rows = len(column.classes or ()), int(np.count_nonzero(~column.missing))
    if column.classes is None or 2 * rows < len(column.numbers):
        return False
    if column.is_numeric:
        return count == 2 or (count <= _FEW_CLASSES and rows >= _ROWS_PER_NUMBERED_CLASS * count)
    return count == 2 or rows >= _ROWS_PER_NAMED_CLASS * count
