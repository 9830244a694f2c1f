"""Excel workbooks (xlsx)."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from kviz.data.cells import fold, is_number
from kviz.data.formats.grid import MAX_GRID_ROWS, Row, table_from_rows
from kviz.data.formats.single_column import single_column
from kviz.data.limits import MAX_ROWS, check_shape, check_unpacked, too_many_rows
from kviz.data.progress import report
from kviz.data.table import Table
from kviz.data.wording import named, quoted
from kviz.errors import ChoiceNeeded, KvizError

_LAST_EXCEL_ROW = 2**20
_GLANCE = 60  # rows that show whether a sheet holds data
_FEWEST_DATA_ROWS = 4
_ROWS_PER_REPORT = 1000
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"


def read_workbook(content: bytes, sheet: str | None) -> Table:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it passes over.
            sheets = _open(content)
            chosen = _guess_sheet(sheets) if sheet is None else _sheet_named(sheets, sheet)
            rows = list(_rows(sheets[chosen]))
    except (KvizError, MemoryError):
        raise
    except Exception as error:  # Damage surfaces from zipfile, zlib, XML and openpyxl, as almost any type.
        raise KvizError("The workbook is damaged or incomplete. Save it again, as xlsx or CSV.") from error
    if not rows:
        raise KvizError(f"The sheet {quoted(chosen)} is empty. Choose a sheet that holds the table.")
    width = max(len(cells) for _, cells in rows)
    check_shape(min(len(rows), MAX_ROWS), width)
    padded = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    table = single_column(padded) or table_from_rows(padded)
    notes = [f"Read the sheet {quoted(chosen)}, of {named(sheets)}."] if len(sheets) > 1 else []
    return replace(table, sheets=tuple(sheets), sheet=chosen, notes=(*notes, *table.notes))


def _open(content: bytes) -> dict[str, Any]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        if not any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist()):
            raise KvizError(
                "The file is a zip archive or a document, but no xlsx workbook. "
                "Unpack it, or save the table as CSV or xlsx."
            )
        if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml"):
            raise KvizError(
                "The workbook is a Strict Open XML spreadsheet, which kviz does not read. "
                "Save it again as an ordinary Excel workbook (xlsx), or as CSV."
            )
    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    return {sheet.title: sheet for sheet in workbook.worksheets}


def _rows(sheet: Any) -> Iterator[Row]:
    """The rows that hold anything, as text."""
    stated_rows = sheet.max_row or MAX_ROWS
    sheet.reset_dimensions()  # Many programs state the size wrongly.
    count = 0
    for line, values in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_EXCEL_ROW), start=1):
        if values.count(None) == len(values):
            continue
        cells = ["" if value is None else _text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        count += 1
        if count % _ROWS_PER_REPORT == 0:
            report(0.5 * min(line / stated_rows, 1))
        if count > MAX_GRID_ROWS:
            raise too_many_rows()
        check_shape(min(count, MAX_ROWS), len(cells))
        yield line, cells


def _text(value: object) -> str:
    """A cell as text. A fraction gets an exponent, so that its point cannot pass for a thousands mark."""
    text = str(value)
    return f"{text}e0" if isinstance(value, float) and text[-4:-3] == "." else text


def _guess_sheet(sheets: dict[str, Any]) -> str:
    visible = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"] or list(sheets)
    if len(visible) == 1:
        return visible[0]
    data_rows = {
        name: sum(
            len(cells) > 1 and any(map(is_number, cells)) for _, cells in islice(_rows(sheets[name]), _GLANCE)
        )
        for name in visible
    }
    with_data = [name for name, count in data_rows.items() if count >= _FEWEST_DATA_ROWS]
    if len(with_data) > 1:
        raise ChoiceNeeded("Which sheet holds the data?", "sheet", with_data)
    return max(data_rows, key=data_rows.__getitem__)


def _sheet_named(sheets: dict[str, Any], wanted: str) -> str:
    for name in sheets:
        if fold(name) == fold(str(wanted)):
            return wanted if wanted in sheets else name
    raise KvizError(f"There is no sheet {quoted(wanted)}. Choose from {named(sheets)}.")
