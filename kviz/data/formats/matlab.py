"""MATLAB files of versions 5 to 7.

The few kinds of variable that make a table are unpacked here, because `scipy.io.loadmat` trusts the sizes
and type codes in a file: one damaged byte can crash the whole process.
"""

import struct
import zlib
from collections.abc import Iterator

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.formats.variables import table_from_variables
from kviz.data.limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_shape, check_unpacked
from kviz.data.table import Table
from kviz.errors import KvizError

_HEADER_SIZE = 128
_NUMBER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
_MATRIX, _COMPRESSED, _UTF8 = 14, 15, 16  # types of element
_CELL, _CHARACTERS, _SPARSE, _NUMERIC = 1, 4, 5, range(6, 16)  # classes of array
_LOGICAL, _COMPLEX = 0x200, 0x800

Element = tuple[int, memoryview]  # its type and its bytes


def is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB") and b"MAT-file" in content[:_HEADER_SIZE]


def read_matlab(content: bytes, sheet: str | None) -> Table:
    try:
        variables = dict(_variables(content))
    except KvizError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, struct.error, zlib.error) as error:
        raise KvizError("The MATLAB file is damaged or incomplete. Save it again.") from error
    return table_from_variables(variables, sheet)


def _variables(content: bytes) -> Iterator[tuple[str, Matrix]]:
    """Every matrix and vector, by name."""
    order = {b"IM": "<", b"MI": ">"}[content[_HEADER_SIZE - 2 : _HEADER_SIZE]]
    unpacked = 0
    for kind, data in _elements(memoryview(content)[_HEADER_SIZE:], order):
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            inner = stream.decompress(data, MAX_UNPACKED_BYTES - unpacked + 1)
            check_unpacked(unpacked + len(inner))
            if not stream.eof:
                raise ValueError("the compressed data stop short")
            kind, data = next(_elements(memoryview(inner), order), (0, data))
        if kind == _MATRIX:
            name, array = _array(data, order)
            unpacked += max(len(data), 0 if array is None else array.nbytes)
            check_unpacked(unpacked)
            if name and array is not None and array.size > 1:
                yield name, array


def _elements(data: memoryview, order: str) -> Iterator[Element]:
    position = 0
    while position < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, position)
        if kind >> 16:  # Up to four bytes share their eight with a short tag.
            kind, size, start, end = kind & 0xFFFF, kind >> 16, position + 4, position + 8
        else:
            start = position + 8
            end = start + size + (0 if kind == _COMPRESSED else -size % 8)
        if not kind or start + size > len(data):
            raise ValueError("an element has no type, or runs past the end")
        yield kind, data[start : start + size]
        position = end


def _array(data: memoryview, order: str, nested: bool = False) -> tuple[str, Matrix | None]:
    """A variable's name, and its values if they are numbers or strings in two dimensions."""
    parts = _elements(data, order)

    def numbers() -> Vector:
        kind, values = next(parts, (0, data))
        return np.frombuffer(values, order + _NUMBER_TYPES[kind])

    flags = int(numbers()[0]) if len(data) else 0
    kind = flags & 0xFF
    if flags & _COMPLEX or kind not in (_CELL, _CHARACTERS, _SPARSE, *_NUMERIC):
        return "", None
    shape, name = numbers().tolist(), numbers().tobytes().decode("latin-1")
    if len(shape) != 2 or min(shape) < 1:
        return name, None
    if kind in _NUMERIC:
        return name, numbers().reshape(shape, order="F")
    if kind == _SPARSE:
        check_shape(max(shape), min(shape))
        rows, starts = numbers(), numbers()
        values = np.ones(len(rows)) if flags & _LOGICAL else numbers()
        columns = np.searchsorted(starts, np.arange(min(starts[-1], MAX_CELLS)), side="right") - 1
        dense = np.zeros(shape)
        dense[rows[: len(columns)], columns] = values[: len(columns)]
        return name, dense
    if kind == _CHARACTERS:
        check_shape(shape[0], 1)
        code, raw = next(parts, (_UTF8, data[:0]))
        wide = "utf-16-le" if order == "<" else "utf-16-be"
        text = bytes(raw).decode("utf-8" if code in (1, 2, _UTF8) else wide, errors="replace")
        return name, np.array([[text[row :: shape[0]]] for row in range(shape[0])], dtype=object)
    if nested or 1 not in shape:
        return name, None
    check_shape(max(shape), 1)
    cells = (
        _array(part, order, nested=True)[1] for _, (_, part) in zip(range(max(shape)), parts, strict=True)
    )
    return name, np.array([["" if cell is None else str(cell.flat[0])] for cell in cells], dtype=object)
