"""An uploaded file as a table. It is read once, and by a worker unless it is a small text file."""

import copy
import pickle
from dataclasses import dataclass

from kviz.data.table import Table
from kviz.data.table_files import is_binary, read_table
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.userdata import File

HEAVY_BYTES = 200_000


@dataclass(frozen=True, kw_only=True)
class ReadyTable(File):
    """A table that a program already holds, in the place of an upload. `content` only gives its digest."""

    table: Table

    @classmethod
    def of(cls, table: Table) -> "ReadyTable":
        return cls(name="table", content=pickle.dumps(table), table=table)


def read_upload(file: File, encoding: str, sheet: str) -> Table | KvizError:
    """The file's table. A refusal or a question is returned and not raised, so that it is cached too."""
    try:
        table = read_table(file.content, file.name, encoding or None, sheet or None)
    except KvizError as error:
        return copy.copy(error)  # without its traceback, which holds the whole text
    _ = table.numeric_names, table.label_names  # the columns remember these answers
    return table


def table_of(file: File, encoding: str = "", sheet: str = "") -> Table:
    if isinstance(file, ReadyTable):
        return file.table
    if file.is_saved_work:
        raise KvizError("The file is saved work, not a table. Use Share → Open saved work.")
    heavy = is_binary(file.content) or len(file.content) > HEAVY_BYTES
    found = jobs.result(read_upload, file, encoding, sheet, heavy=heavy)
    if isinstance(found, KvizError):
        raise copy.copy(found)
    return found
