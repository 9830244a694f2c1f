"""The calls to the libraries that parse binary files. `isolation.py` runs this file as a program.

It imports nothing from kviz, and each library only when it is needed, so that it starts quickly.
"""

import faulthandler
import importlib
import io
import pickle
import sys
from itertools import islice
from typing import Any

Rows = list[tuple[int, list[Any]]]  # the number of each row in its sheet, and its values
Labels = dict[str, dict[Any, str]]  # for each column, the words that its codes stand for


def sheets(content: bytes, most_rows: int) -> dict[str, Rows | None]:
    """Each worksheet, with its first rows if there is a choice to make. A hidden one has None."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    book = load_workbook(io.BytesIO(content))
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in found if sheet.visible == SheetVisibleEnum.Visible] or found
    glances: dict[str, Rows | None] = dict.fromkeys(sheet.name for sheet in found)
    for sheet in visible:
        is_needed = most_rows > 0 and len(visible) > 1
        glances[sheet.name] = _rows(book.get_sheet_by_name(sheet.name), most_rows) if is_needed else []
    return glances


def sheet_rows(content: bytes, name: str, most_rows: int) -> Rows:
    from python_calamine import load_workbook

    return _rows(load_workbook(io.BytesIO(content)).get_sheet_by_name(name), most_rows)


def visible_sheets(content: bytes, most_rows: int) -> list[Rows]:
    return [
        sheet_rows(content, name, most_rows) for name, rows in sheets(content, 0).items() if rows is not None
    ]


def _rows(sheet: Any, most_rows: int) -> Rows:
    """The first rows that hold anything, without the empty cells at their ends."""
    if sheet.start is None:
        return []
    filled = (row for row in enumerate(sheet.iter_rows(), start=1) if row[1].count("") < len(row[1]))
    rows = []
    for line, values in islice(filled, most_rows):
        while values[-1] == "":
            values.pop()
        rows.append((line, [""] * sheet.start[1] + values))
    return rows


def stata(content: bytes, most_rows: int) -> tuple[Any, Labels]:
    import pandas as pd

    with pd.read_stata(io.BytesIO(content), convert_categoricals=False, iterator=True) as reader:
        frame = reader.read(most_rows)
        sets = reader.value_labels()
        # pandas has no public way to say which set of labels belongs to which column.
        return frame, {name: sets.get(key, {}) for name, key in zip(frame, reader._lbllist, strict=True)}


def spss(content: bytes, most_rows: int) -> tuple[Any, Labels]:
    import pandas as pd

    frame = pd.read_spss(io.BytesIO(content), convert_categoricals=False, row_limit=most_rows)
    labels, frame.attrs = frame.attrs["variable_value_labels"], {}
    return frame, labels


def parquet_size(content: bytes) -> tuple[int, int, int]:
    """The rows, the columns and the unpacked bytes that the file declares."""
    from pyarrow.parquet import read_metadata

    found = read_metadata(io.BytesIO(content))
    size = sum(found.row_group(group).total_byte_size for group in range(found.num_row_groups))
    return found.num_rows, found.num_columns, size


def parquet(content: bytes) -> Any:
    import pandas as pd

    return pd.read_parquet(io.BytesIO(content), use_threads=False)


def _limit_memory(allowed: int) -> None:
    """Limits this process to `allowed` more bytes. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import psutil

        process = psutil.Process()
        limit, highest = process.memory_info().data + allowed, process.rlimit(psutil.RLIMIT_DATA)[1]
        process.rlimit(psutil.RLIMIT_DATA, (limit if highest < 0 else min(limit, highest), highest))


def main() -> None:
    function, args, libraries, allowed_bytes, allowed_seconds = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(allowed_seconds, exit=True)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    for library in libraries:  # They reserve memory as they load, which is not counted.
        importlib.import_module(library)
    _limit_memory(allowed_bytes)
    pickle.dump(globals()[function](*args), replies)


if __name__ == "__main__":
    main()
