"""Workbooks: Excel's xlsx and xls, and OpenDocument's ods. calamine reads them all."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from kviz.data.cells import fold, is_number
from kviz.data.formats import library_process
from kviz.data.formats.grid import MAX_GRID_ROWS, single_column, table_from_rows
from kviz.data.formats.header import Row
from kviz.data.formats.isolation import isolated
from kviz.data.formats.stacked_tables import choose_table, stacked_tables
from kviz.data.limits import MAX_ROWS, check_shape, check_unpacked, too_many_rows
from kviz.data.progress import report
from kviz.data.table import Table
from kviz.data.wording import named, quoted
from kviz.errors import ChoiceNeeded, KvizError

_ZIP_START, _XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_DOCUMENT = re.compile(rb"opendocument\.(text|presentation|graphics)")
_PART_MARK = ": "
_GLANCE = 60  # rows that show whether a sheet holds data
_FEWEST_DATA_ROWS = 4


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP_START, _XLS_START))


def read_workbook(content: bytes, sheet: str | None) -> Table:
    if content.startswith(_ZIP_START):
        _check_archive(content)
    sheet, _, part = (None, "", "") if sheet is None else str(sheet).partition(_PART_MARK)
    glances = isolated(library_process.sheets, content, _GLANCE if sheet is None else 0, kind="workbook")
    if not glances:
        raise KvizError("The workbook has no worksheet. Save the table again, as xlsx or CSV.")
    sheets = tuple(glances)
    chosen = _guess_sheet(glances) if sheet is None else _sheet_named(sheets, sheet)
    rows = isolated(library_process.sheet_rows, content, chosen, MAX_GRID_ROWS + 1, kind="workbook")
    report(0.4)
    if not rows:
        raise KvizError(f"The sheet {quoted(chosen)} is empty. Choose a sheet that holds the table.")
    if len(rows) > MAX_GRID_ROWS:
        raise too_many_rows()
    width = max(len(values) for _, values in rows)
    check_shape(min(len(rows), MAX_ROWS), width)
    padded: list[Row] = [
        (line, [*map(_text, values), *[""] * (width - len(values))]) for line, values in rows
    ]
    del rows  # for a large sheet, they take much memory
    if stacked := stacked_tables(padded):
        # No sheet's name holds a colon, so one choice can name both the sheet and the table on it.
        tables = {f"{chosen}{_PART_MARK}{name}": block for name, block in stacked.items()}
        table = choose_table(tables, f"{chosen}{_PART_MARK}{part}" if part else None)
        return replace(table, sheets=(*table.sheets, *(name for name in sheets if name != chosen)))
    table = single_column(padded) or table_from_rows(padded)
    notes = [f"Read the sheet {quoted(chosen)}, of {named(sheets)}."] if len(sheets) > 1 else []
    return replace(table, sheets=sheets, sheet=chosen, notes=(*notes, *table.notes))


def text_sheets(content: bytes) -> Iterator[list[Row]]:
    """The cells of each visible sheet as text, for a reader that knows which columns it wants."""
    if content.startswith(_ZIP_START):
        _check_archive(content)
    for rows in isolated(library_process.visible_sheets, content, MAX_GRID_ROWS + 1, kind="workbook"):
        if len(rows) > MAX_GRID_ROWS:
            raise too_many_rows()
        yield [(line, list(map(_text, values))) for line, values in rows]


def _check_archive(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise KvizError("The workbook is damaged or incomplete. Save it again, as xlsx or CSV.") from error
    check_unpacked(sum(member.file_size for member in members))
    is_excel = any(
        member.filename.startswith("xl/") and member.filename.endswith(".xml") for member in members
    )
    is_open_document = any(member.filename == "content.xml" for member in members)
    if not (is_excel or is_open_document) or _OTHER_DOCUMENT.search(content[:100]):
        raise KvizError(
            "The file is a zip archive or a document, but no workbook. "
            "Unpack it, or save the table as CSV or xlsx."
        )


def _text(value: object) -> str:
    """A cell as text. A fraction gets an exponent, so that its point cannot pass for a thousands mark."""
    text = str(value)
    if not isinstance(value, float):
        return text
    return f"{text}e0" if text[-4:-3] == "." else text.removesuffix(".0")


def _guess_sheet(glances: dict[str, library_process.Rows | None]) -> str:
    data_rows = {
        name: sum(len(values) > 1 and any(map(is_number, map(_text, values))) for _, values in rows)
        for name, rows in glances.items()
        if rows is not None
    }
    with_data = [name for name, count in data_rows.items() if count >= _FEWEST_DATA_ROWS]
    if len(with_data) > 1:
        raise ChoiceNeeded("Which sheet holds the data?", "sheet", with_data)
    return max(data_rows, key=data_rows.__getitem__)


def _sheet_named(sheets: tuple[str, ...], wanted: str) -> str:
    for name in sheets:
        if fold(name) == fold(str(wanted)):
            return wanted if wanted in sheets else name
    raise KvizError(f"There is no sheet {quoted(wanted)}. Choose from {named(sheets)}.")
