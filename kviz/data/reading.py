"""From a file to a table. The content decides the format, since extensions say little."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from kviz.data.encoding import ENCODINGS, decode
from kviz.data.formats.arff import is_arff, read_arff
from kviz.data.formats.delimited import read_delimited
from kviz.data.formats.libsvm import is_libsvm, read_libsvm
from kviz.data.formats.matlab import is_matlab, read_matlab
from kviz.data.formats.workbook import read_workbook
from kviz.data.label_files import with_labels
from kviz.data.limits import MAX_BYTES, MEGABYTE
from kviz.data.table import Table
from kviz.data.wording import quoted
from kviz.errors import KvizError

__all__ = ["ENCODINGS", "MAX_BYTES", "Source", "open_table", "read_table", "with_labels"]

Source = str | os.PathLike[str] | IO[Any]

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "a compressed archive",
    rb"\x93NUMPY": "a NumPy array",
    rb"PAR1\x15": "a Parquet file",
    rb"\{\\rtf": "rich text",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\{\s*"|\[\s*[\[{])': "JSON",
}


def read_table(
    content: bytes, name: str = "", encoding: str | None = None, sheet: str | None = None
) -> Table:
    """The table in a file's bytes. `encoding` applies to text, and `sheet` to workbooks."""
    if len(content) > MAX_BYTES:
        raise KvizError(f"The file is larger than {MAX_BYTES // MEGABYTE} MB. Save fewer rows or columns.")
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, content[:1024]):
            raise KvizError(f"The file is {kind}, which kviz does not read. Save the table as CSV or xlsx.")
    if content.startswith(b"PK\x03\x04"):
        table = read_workbook(content, sheet)
    elif is_matlab(content):
        table = read_matlab(content)
    else:
        table = _read_text(content, encoding)
    return replace(table, name=name)


def open_table(source: Source, encoding: str | None = None, sheet: str | None = None) -> Table:
    """The table at a path, or in an open file, which is read from its start."""
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            name = source
        elif hasattr(source, "read"):
            if hasattr(source, "seekable") and source.seekable():
                source.seek(0)
            content, name = source.read(MAX_BYTES + 1), getattr(source, "name", "")
        else:
            raise TypeError("it is neither a path nor an open file")
    except (OSError, ValueError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise KvizError(f"Cannot read {quoted(source)}: {reason}. Check the path.") from error
    if isinstance(content, str):
        content, encoding = content.encode("utf-8", errors="replace"), "UTF-8"
    return read_table(content, Path(str(name)).name, encoding, sheet)


def _read_text(content: bytes, encoding: str | None) -> Table:
    text, used = decode(content, encoding)
    if not text.strip():
        raise KvizError("The file is empty. Save the table again, and check that it has rows.")
    read = read_arff if is_arff(text) else read_libsvm if is_libsvm(text) else read_delimited
    table = read(text)
    notes = () if used == "UTF-8" else (f"Read the text as {used}.",)
    return replace(table, encoding=used, notes=(*notes, *table.notes))
