"""The bytes of an answer: a 4-byte length, a JSON header, then the arrays, each aligned to 8 bytes.

In the header an array is {"#": id}, where the id is a digest of its content. An array that the browser
already holds is not sent again.
"""

import dataclasses
import hashlib
import json
import re
from collections.abc import Collection
from typing import Any

import numpy as np

from kviz.experiment.userdata import File

_STRING_OR_NOT_FINITE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity')
_NOT_FINITE = {"NaN": "null", "Infinity": "1e999"}  # which is JSON, and reads as infinity


class _Packer:
    def __init__(self, held: Collection[str]) -> None:
        self.held = held
        self.index: dict[str, list[Any]] = {}
        self.chunks: list[bytes] = []
        self.size = 0
        self.seen: dict[int, tuple[np.ndarray, dict[str, str]]] = {}  # several traces may share an array

    def plain(self, value: Any) -> Any:
        """What stands for a value that JSON has no word for."""
        if isinstance(value, range):
            return list(value)
        if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
            if id(value) not in self.seen:
                self.seen[id(value)] = value, self.array(value)
            return self.seen[id(value)][1]
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, File):
            content = None if value.token else self.array(np.frombuffer(value.content, np.uint8))
            return {"$file": value.token, "name": value.name, "id": value.content_id, "content": content}
        if dataclasses.is_dataclass(value):
            return vars(value)
        raise TypeError(f"A scene cannot hold a {type(value).__name__}.")

    def array(self, values: np.ndarray) -> dict[str, str]:
        if values.dtype not in (np.uint8, np.float32):
            small = values.dtype.kind != "f" and (values.size == 0 or np.abs(values).max() < 2**31)
            values = values.astype("<i4" if small else "<f8", copy=False)
        content = values.tobytes()
        name = (
            hashlib.sha256(content).hexdigest()[:16] + f"{values.dtype.char}{values.shape[-1]}.{values.ndim}"
        )
        if name not in self.held and name not in self.index:
            self.index[name] = [values.dtype.name, self.size, values.shape]
            self.chunks += [content, bytes(-len(content) % 8)]
            self.size += len(content) + -len(content) % 8
        return {"#": name}


def pack(message: Any, held: Collection[str] = ()) -> bytes:
    packer = _Packer(held)
    body = json.dumps(message, default=packer.plain, separators=(",", ":"), check_circular=False)
    if "NaN" in body or "Infinity" in body:
        body = _STRING_OR_NOT_FINITE.sub(lambda found: _NOT_FINITE.get(found[0], found[0]), body)
    header = f'{{"body":{body},"arrays":{json.dumps(packer.index)}}}'.encode()
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join([len(header).to_bytes(4, "little"), header, *packer.chunks])
