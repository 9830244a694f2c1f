"""Two features and a label, chosen from a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.data.copies import copy_groups, repeats_beyond_chance
from kviz.data.dataset import Dataset
from kviz.data.guessing import NoLabels, counts_rows, is_identifier, measurements
from kviz.data.labels import REST, choose_classes, find_label, numeric_column
from kviz.data.table import Column, Table, is_made_up
from kviz.data.table_files import Source, open_labelled_table
from kviz.data.wording import counted, named, quoted
from kviz.errors import KvizError

__all__ = [
    "LARGEST_FEATURE",
    "NoLabels",
    "OneFeature",
    "choose_points",
    "choose_test_points",
    "read_dataset",
    "with_test_points",
]

LARGEST_FEATURE = 1e100  # Squared distances between larger numbers come close to overflowing.

Features = Sequence[str | int | None] | None


class OneFeature(KvizError):
    """There is a label and a single numeric column: no points, but perhaps a score table."""


def read_dataset(
    path_or_file: Source,
    features: Features = None,
    label: str | int | None = None,
    positive: object = None,
    negative: object = None,
    *,
    labels_file: Source | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read labelled points from a file. What is not given is guessed, and `.notes` says how.

    Columns are given by name, or by position from 0. Without `negative`, all other classes are negative.
    `labels_file` holds one label for each row, where the first file has none.
    """
    table = open_labelled_table(path_or_file, labels_file, encoding, sheet)
    return choose_points(table, features, label, positive, negative)


def choose_points(
    table: Table,
    features: Features = None,
    label: str | int | None = None,
    positive: object = None,
    negative: object = None,
) -> Dataset:
    """The points of a table. Either of the two features may be None, to have it guessed."""
    given = _given_features(table, features)
    used = [column for column in given if column]
    column, label_notes = find_label(table, label, used, (positive, negative), wanted=2 - len(used))
    chosen, feature_notes = _complete_features(table, given, column)
    labelling = choose_classes(table, column, positive, negative)
    rows, y, row_notes = labelling.apply(table, chosen, LARGEST_FEATURE)
    dataset = Dataset(
        X=np.column_stack([feature.numbers[rows] for feature in chosen]),
        y=y,
        feature_names=tuple(feature.name for feature in chosen),
        notes=(*table.notes, *label_notes, *labelling.notes, *feature_notes, *row_notes),
        class_names=labelling.class_names,
        name=table.name,
        label_name=column.name,
        groups=_copy_groups(table, chosen, label=column, rows=rows, y=y),
        rows=rows,
    )
    if table.test is None:
        return dataset
    try:
        return with_test_points(dataset, table.test)
    except KvizError as error:
        return dataset.noting(f"Left out the test rows in {table.test.name}. {error}")


def _copy_groups(
    table: Table, features: list[Column], *, label: Column, rows: Vector, y: Vector
) -> Vector | None:
    """A number for each row, shared by copies: rows that are equal but for the label and any row numbers.

    Rows that differ only in an ID are separate cases, unless there are too many of them for a coincidence.
    """
    if table.is_extract:
        return None if table.groups is None else table.groups[rows]

    def cells(column: Column) -> Vector:
        return column.codes[rows]

    others = [column for column in table.columns if column is not label and not column.unnamed]
    others = [column for column in others if all(column is not feature for feature in features)]
    measured = [*features, *(column for column in others if not _tells_rows_apart(column))]
    groups = copy_groups(map(cells, measured), y)
    if groups is None or repeats_beyond_chance(map(cells, measured), groups):
        return groups
    return copy_groups(map(cells, (*features, *others)), y)


def _tells_rows_apart(column: Column) -> bool:
    """Whether it holds whole numbers or words, and nearly all are different."""
    return (column.is_whole or column.words is not None) and column.codes.max() + 1 >= 0.9 * len(column.codes)


def choose_test_points(table: Table, like: Dataset) -> Dataset:
    """Test points from a second table, with the columns and classes of `like`.

    Columns are matched by name. Only where one of the two tables has no header are they guessed afresh.
    """
    wanted = (*like.feature_names, like.label_name)
    absent = [name for name in wanted if table.find(name) is None]
    negative, positive = like.class_names
    classes = (positive, None if negative == REST else negative)
    table = replace(table, test=None)
    if not absent:
        return choose_points(table, like.feature_names, like.label_name, *classes)
    if not (is_made_up(table.names[-1]) or is_made_up(wanted[0])):
        raise KvizError(f"The test file lacks {named(absent)}. Give both files the same column names.")
    if len(table.columns) > len(wanted):
        raise KvizError("The test file's columns cannot be matched by name. Give both files the same header.")
    try:
        return choose_points(table, None, None, *classes)
    except NoLabels as error:
        raise KvizError("The test file has no labels. Add them to it as a column.") from error


def with_test_points(dataset: Dataset, table: Table) -> Dataset:
    """`dataset`, with the rows of `table` as its test set."""
    test = choose_test_points(table, dataset)
    source = f"The test set is {counted(len(test.y), 'row')} from {table.name or 'a second table'}."
    return replace(dataset, test=test).noting(source, *(f"Test set: {note}" for note in test.notes))


def _given_features(table: Table, features: Features) -> list[Column | None]:
    if features is None:
        return [None, None]
    if isinstance(features, str) or not hasattr(features, "__len__") or len(features) != 2:
        raise KvizError(f"Give exactly two features, as a list. Choose from {named(table.numeric_names)}.")
    return [None if key is None else numeric_column(table, key) for key in features]


def _complete_features(
    table: Table, given: list[Column | None], label: Column
) -> tuple[list[Column], list[str]]:
    used = [column for column in given if column]
    wanted = 2 - len(used)
    if not wanted:
        return used, []
    found = measurements(table, [label, *used], wanted)
    if wanted == 1:  # Choosing one feature leaves the guess at the other as it was.
        usual = measurements(table, [label], 2)[:2][given.index(None) :][:1]
        found.sort(key=lambda column: column not in usual)
    unused = [column for column in table.columns if column not in (label, *used, *found[:wanted])]
    ids = [column.name for column in unused if is_identifier(column) or counts_rows(column)]
    notes = [f"Not used as a feature, because it is an ID: {named(ids)}."] if ids else []
    if len(found) < wanted:
        problem = f"Two numeric columns are needed besides the label {quoted(label.name)}"
        if have := named(column.name for column in (*used, *found)):
            cure = "Add a column, or open the file as a score table on the Data page."
            raise OneFeature(" ".join([f"{problem}, but there is only {have}.", *notes, cure]))
        raise KvizError(" ".join([f"{problem}, but there are none.", *notes, "Write numbers without units."]))
    role = "the features" if wanted > 1 else "a feature"
    note = f"Took {named(column.name for column in found[:wanted])} as {role}."
    if others := [column.name for column in unused if column.is_numeric and column.name not in ids]:
        note += f" Also numeric: {named(others)}."
    guesses = iter(found)
    return [column or next(guesses) for column in given], [note, *notes]
