"""NumPy's .npy and .npz files. Nothing is ever unpickled."""

import io
import math
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from kviz.data.formats.variables import Variables, column_of, table_from_variables
from kviz.data.limits import MAX_COLUMNS, check_shape, check_unpacked
from kviz.data.table import Table, name_by_position
from kviz.data.wording import named
from kviz.errors import KvizError

_OBJECTS = (
    "kviz does not load Python objects, because that can run code. "
    "Convert them with astype(float) or astype(str), and save the file again."
)
_NUMBERS, _TEXT = "biuf", "SU"  # NumPy's kinds of type


def is_npy(content: bytes) -> bool:
    return content.startswith(b"\x93NUMPY")


def is_npz(content: bytes) -> bool:
    """Whether this is a zip archive whose first member is an array."""
    name_length = int.from_bytes(content[26:28], "little")
    return content.startswith(b"PK\x03\x04") and content[30 : 30 + name_length].endswith(b".npy")


def read_npy(content: bytes) -> Table:
    with _reporting_damage():
        array = _load(content)
        if array is None:
            raise KvizError(f"The array holds Python objects. {_OBJECTS}")
        variables = _variables("array", array)
    if not variables:
        raise KvizError(
            f"The array has the shape {array.shape} and the type {array.dtype}. "
            "Save real numbers in two dimensions, with one row for each point."
        )
    if array.dtype.names:
        return table_from_variables(variables, sheet=None)
    matrix, notes = variables["array"], ["The array has no header, so the columns are named by position."]
    if matrix.shape[1] > len(matrix):
        matrix = matrix.T
        notes.append("The array has more columns than rows, so each of its columns was read as one row.")
    check_shape(*matrix.shape)
    columns = (
        column_of(name_by_position(position), values) for position, values in enumerate(matrix.T, start=1)
    )
    return Table(tuple(columns), np.arange(1, len(matrix) + 1), tuple(notes))


def read_npz(content: bytes, sheet: str | None) -> Table:
    variables: Variables = {}
    objects, others = [], []
    with _reporting_damage(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_unpacked(sum(member.file_size for member in members))
        if len(members) > MAX_COLUMNS:
            raise KvizError(f"The file holds more than {MAX_COLUMNS:,} arrays. Save only X and y.")
        for member in members:
            name = member.filename.removesuffix(".npy")
            with archive.open(member) as file:
                array = _load(file.read(member.file_size))
            if array is None:
                objects.append(name)
            elif found := _variables(name, array):
                variables |= found
            else:
                others.append(name)
    if "indptr" in variables and "format" in others:
        raise KvizError("The file holds a SciPy sparse matrix. Save X.toarray() and y with numpy.savez.")
    table = table_from_variables(variables, sheet) if variables or not objects else None
    if table is None or (objects and (len(table.columns) < 2 or not table.label_names)):
        raise KvizError(f"There are Python objects in {named(objects)}. {_OBJECTS}")
    notes = [f"Did not use {named(objects)}. {_OBJECTS}"] if objects else []
    if others:
        notes.append(f"Did not use {named(others)}. Only vectors and matrices are read.")
    return replace(table, notes=(*table.notes, *notes))


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # NumPy warns of headers that old versions wrote.
            yield
    except KvizError:
        raise
    except Exception as error:  # Damage surfaces from zipfile, zlib, tokenize and NumPy, as almost any type.
        raise KvizError("The NumPy file is damaged or incomplete. Save it again.") from error


def _load(content: bytes) -> NDArray | None:
    """The array, or None if it holds objects. The header is checked first, since NumPy trusts its sizes."""
    file = io.BytesIO(content)
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        return None
    if math.prod(shape) * max(dtype.itemsize, 1) > len(content):
        raise ValueError("the array stops short")
    return np.load(io.BytesIO(content), allow_pickle=False)


def _variables(name: str, array: NDArray) -> Variables:
    """An array as a matrix, or each of its fields as one. Empty if it cannot be part of a table."""
    if array.dtype.names:
        fields = (_variables(field, array[field]) for field in array.dtype.names)
        return {field: values for found in fields for field, values in found.items()}
    if array.ndim not in (1, 2) or array.size < 2 or array.dtype.kind not in _NUMBERS + _TEXT:
        return {}
    matrix = array.reshape(len(array), -1)
    if array.dtype.kind in _NUMBERS:
        return {name: matrix}
    check_shape(max(matrix.shape), min(matrix.shape))
    text = np.char.decode(matrix, "utf-8", "replace") if array.dtype.kind == "S" else matrix
    return {name: text.astype(object)}
