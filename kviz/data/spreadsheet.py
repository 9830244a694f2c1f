"""Writes CSV in which text stays text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula. NaN is left empty."""
    if not isinstance(value, str):
        return "" if value != value else value
    is_number = value[1:].replace(".", "", 1).isdecimal()
    is_formula = value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value.startswith(("\t", "\r"))
    return f"'{value}" if is_formula and not (is_number and value[0] in "+-") else value


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]], for_spreadsheet: bool = True) -> bytes:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) if for_spreadsheet else row for row in (header, *rows))
    return buffer.getvalue().encode("utf-8-sig")


def csv_cells(*cells: Any) -> str:
    """Part of a line."""
    return to_csv(cells, []).decode("utf-8-sig").removesuffix("\r\n")
