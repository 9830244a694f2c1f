"""Labels that come in a file of their own."""

from dataclasses import replace

import numpy as np

from kviz.data.guessing import counts_rows, is_identifier
from kviz.data.table import MAX_CLASSES, Column, Table, distinct_names, is_made_up
from kviz.data.wording import counted, named, quoted
from kviz.errors import KvizError


def with_labels(table: Table, labels_table: Table) -> Table:
    """`table`, with the labels of a second file as its last column. Rows are matched by their order."""
    if labels_table.n_rows == 1 and len(labels_table.columns) > 2:
        labels_table = _turned(labels_table)
    if labels_table.n_rows != table.n_rows:
        raise KvizError(
            f"The data file has {counted(table.n_rows, 'row')}, but the file of labels has "
            f"{counted(labels_table.n_rows, 'row')}. Give one label for each row, in the same order. "
            "If the file of labels has a header, it must be a word."
        )
    _check_same_order(table, labels_table)
    labels = _label_column(labels_table)
    if labels.classes is None:
        raise KvizError(
            f"The file of labels has more than {MAX_CLASSES} different values. Use a file of classes, such "
            "as 0 and 1."
        )
    name = distinct_names([*table.names, "label" if is_made_up(labels.name) else labels.name])[-1]
    source = quoted(labels_table.name) if labels_table.name else "a second file"
    notes = (
        f"The column {quoted(name)} comes from {source}. Rows are matched by their order.",
        *(f"File of labels: {note}" for note in labels_table.notes),
    )
    return replace(
        table,
        columns=(*table.columns, replace(labels, name=name, unnamed=False)),
        label=name,
        notes=(*table.notes, *notes),
    )


def _turned(row: Table) -> Table:
    """Labels that stand side by side on one line, as a column."""
    column = Column.parse("label", [column.text(0) for column in row.columns])
    return Table((column,), np.ones(len(row.columns), dtype=int), name=row.name)


def _label_column(labels_table: Table) -> Column:
    if labels_table.label is not None and labels_table.find(labels_table.label):
        return labels_table.column(labels_table.label)
    columns = list(labels_table.columns)
    if len(columns) > 1:
        columns = [c for c in columns if c.could_be_label and not is_identifier(c) and not counts_rows(c)]
    if len(columns) != 1:
        raise KvizError(
            f"The file of labels must have one column of classes, but it has {named(labels_table.names)}. "
            "Keep only the column of labels."
        )
    return columns[0]


def _check_same_order(table: Table, labels_table: Table) -> None:
    """Refuse two files whose IDs show that their rows do not belong together."""
    for theirs in filter(is_identifier, labels_table.columns):
        ours = table.find(theirs.name)
        if ours is None or not is_identifier(ours):
            continue
        same_numbers = np.array_equal(ours.numbers, theirs.numbers, equal_nan=True)
        if not same_numbers or not np.array_equal(np.asarray(ours.words), np.asarray(theirs.words)):
            raise KvizError(
                f"The column {quoted(ours.name)} is not the same in the two files. "
                "Sort both files by this column, so that each label is on the same row as its point."
            )
