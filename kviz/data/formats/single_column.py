"""A file with one value in each row, such as a list of labels."""

import numpy as np

from kviz.data.cells import fold, is_word
from kviz.data.formats.grid import Row
from kviz.data.limits import check_shape
from kviz.data.table import Column, Table, distinct_names


def single_column(rows: list[Row]) -> Table | None:
    """The table, if every row is one number or one class. Lines of prose give None."""
    if len(rows) < 2 or any(len(cells) != 1 for _, cells in rows):
        return None
    check_shape(len(rows) - 1, 1)
    first, *others = (cells[0].strip() for _, cells in rows)
    has_header = is_word(first) and fold(first) not in set(map(fold, others))
    name = distinct_names([first if has_header else ""])[0]
    column = Column.parse(name, others if has_header else [first, *others])
    if not (column.could_be_label and len(column.numbers) > 2) and not column.is_numeric:
        return None
    note = "Took the first line as the header." if has_header else "Found one column, with no header."
    return Table((column,), np.array([line for line, _ in rows[has_header:]]), (note,))
