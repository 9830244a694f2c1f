"""The bytes of an answer: a 4-byte length, a JSON header, then the arrays, each aligned to 8 bytes.

An answer is cut into parts: its arrays, traces, axes, panels, controls and so on. In JSON a part is
{"#": name}, where the name is a digest of its content. A part that the browser already holds is not sent again.

The header has the "body", the JSON "parts", and an index of the "arrays". That gives each array's type, offset
and shape. For one that is written as differences, it adds the number of bytes, and the step if it is rounded.
"""

import base64
import dataclasses
import hashlib
import json
import re
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import numpy as np

from kviz.experiment.userdata import File
from kviz.stage.differences import difference_bytes, rounded_surface
from kviz.stage.protocol import Panel, Sweep
from kviz.stage.protocol.nodes import Latex, Outlines
from kviz.stage.typesetting import typeset

# "rounded" is "exact", apart from the large surfaces.
Packing = Literal["exact", "rounded"]
SURFACE_CELLS = 6000  # a smaller grid is never rounded
_FEWEST_FOR_DIFFERENCES = 500
_REPLY_PARTS = (
    "settings",
    "controls",
    "hidden",
    "tools",
    "toolbar",
    "question",
    "reading",
    "link",
    "invitation",
)

_STRING_OR_NOT_FINITE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity')
_NOT_FINITE = {"NaN": "null", "Infinity": "1e999"}  # which is JSON, and reads as infinity


class _Array(NamedTuple):
    kind: str
    shape: tuple[int, ...]
    coding: list[float]  # what its entry in the index adds
    content: bytes


class Parts(NamedTuple):
    """An answer that is ready to be sent to any browser, whatever that holds."""

    body: str
    texts: dict[str, str]  # the JSON of each part, by name
    arrays: dict[str, _Array]

    @property
    def names(self) -> set[str]:
        return {*self.texts, *self.arrays}

    @property
    def size(self) -> int:
        arrays = sum(len(array.content) for array in self.arrays.values())
        return len(self.body) + sum(map(len, self.texts.values())) + arrays

    def to_bytes(self, held: Collection[str] = (), **more: Any) -> bytes:
        """The answer without the `held` parts. `more` goes into its header."""
        index, chunks, offset = {}, [], 0
        for name, (kind, shape, coding, content) in self.arrays.items():
            if name not in held:
                index[name] = [kind, offset, shape, *coding]
                chunks += [content, bytes(-len(content) % 8)]
                offset += len(content) + -len(content) % 8
        texts = ",".join(f'"{name}":{text}' for name, text in self.texts.items() if name not in held)
        rest = json.dumps({"arrays": index, **more}, separators=(",", ":")).removeprefix("{")
        header = f'{{"body":{self.body},"parts":{{{texts}}},{rest}'.encode()
        header += b" " * (-(len(header) + 4) % 8)
        return b"".join([len(header).to_bytes(4, "little"), header, *chunks])


def _name_of(content: bytes) -> str:
    return base64.b64encode(hashlib.sha256(content).digest()[:9]).decode()


class _Splitter:
    def __init__(self, packing: Packing) -> None:
        self.packing = packing
        self.texts: dict[str, str] = {}
        self.arrays: dict[str, _Array] = {}
        self.seen: dict[int, tuple[np.ndarray, dict[str, str]]] = {}  # several traces may share an array

    def json(self, value: Any) -> str:
        text = json.dumps(value, default=self.plain, separators=(",", ":"), check_circular=False)
        if "NaN" in text or "Infinity" in text:
            return _STRING_OR_NOT_FINITE.sub(lambda found: _NOT_FINITE.get(found[0], found[0]), text)
        return text

    def part(self, value: Any) -> Any:
        """What stands for a value that is sent as a part of its own. An empty one stands for itself."""
        if not value:
            return value
        text = self.json(value)
        name = _name_of(text.encode())
        self.texts[name] = text
        return {"#": name}

    def plain(self, value: Any) -> Any:
        """What stands for a value that JSON has no word for."""
        if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
            if id(value) not in self.seen:
                self.seen[id(value)] = value, self.array(value)
            return self.seen[id(value)][1]
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, range):
            return list(value)
        if isinstance(value, File):
            content = None if value.token else self.array(np.frombuffer(value.content, np.uint8))
            return {"$file": value.token, "name": value.name, "id": value.content_id, "content": content}
        if isinstance(value, Panel):
            return self.panel(value)
        if isinstance(value, Latex):
            value = typeset(value)
        if isinstance(value, Outlines | Sweep):
            return self.part(vars(value))
        if dataclasses.is_dataclass(value):
            return vars(value)
        raise TypeError(f"A scene cannot hold a {type(value).__name__}.")

    def panel(self, panel: Panel) -> Any:
        figure = panel.figure and {
            "data": [self.part(trace) for trace in panel.figure["data"]],
            "layout": self.part(panel.figure["layout"]),
        }
        parts = {"figure": figure, "body": panel.body, "menu": panel.menu}
        return self.part(vars(panel) | {key: self.part(value) for key, value in parts.items()})

    def array(self, values: np.ndarray) -> dict[str, str]:
        if values.dtype not in (np.uint8, np.float32):
            is_whole = values.dtype.kind != "f" and np.abs(values).max(initial=0) < 2**31
            values = values.astype("<i4" if is_whole else "<f8", copy=False)
        is_surface = values.dtype == np.float32 and values.ndim == 2 and values.size >= SURFACE_CELLS
        is_rounded = self.packing == "rounded" and is_surface
        array = _encoded(values, is_rounded=is_rounded)
        name = _name_of(repr(array[:3]).encode() + array.content) + ("~" if is_rounded else "")
        self.arrays[name] = array
        return {"#": name}


def _encoded(values: np.ndarray, *, is_rounded: bool) -> _Array:
    kind = values.dtype.type.__name__
    if is_rounded and (rounded := rounded_surface(values)):
        content = difference_bytes(rounded[0])
        return _Array(kind, values.shape, [len(content), rounded[1]], content)
    if values.itemsize != 4 or values.ndim > 2 or values.size < _FEWEST_FOR_DIFFERENCES:
        return _Array(kind, values.shape, [], values.tobytes())
    content = difference_bytes(values.view(np.int32))  # the bits of floats that are alike are alike too
    return _Array(kind, values.shape, [len(content)], content)


def split(message: Any, packing: Packing = "exact") -> Parts:
    splitter = _Splitter(packing)
    if isinstance(message, dict):
        message = message | {key: splitter.part(message[key]) for key in _REPLY_PARTS if key in message}
    return Parts(splitter.json(message), splitter.texts, splitter.arrays)


def pack(message: Any, packing: Packing = "exact") -> bytes:
    """The bytes of a whole message."""
    return split(message, packing).to_bytes()
