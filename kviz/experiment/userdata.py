"""What a user brings, beside settings: files, drawn points and edited lists, each in a named slot."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from kviz.arrays import Matrix
from kviz.errors import KvizError

Data: TypeAlias = Mapping[str, Any]  # slot -> a File or plain JSON
KEPT_PREFIX = "kept."  # slots that all the tabs of a browser share, and that outlive them
ANSWER_PREFIX = f"{KEPT_PREFIX}answer."  # those of them that hold a student's progress
ONE_VIEW_PREFIX = (
    f"{KEPT_PREFIX}only."  # then a view's name: no other view gets these, and nor does saved work
)
_BUNDLE_START = (
    b"kviz-bundle\n"  # then a line of JSON with each file's name and size, and then their contents
)


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    token: str = ""  # the secret under which the browser and the server both keep it

    @cached_property
    def digest(self) -> str:
        """A short text that stands for the file in the keys of the cache."""
        return hashlib.sha256(self.content).hexdigest() + self.name

    @property
    def content_id(self) -> str:
        """Names the content in links. It only tells files apart: the server gives out nothing for it."""
        return self.digest[:16]

    @property
    def is_saved_work(self) -> bool:
        start = self.content[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
        return self.name.lower().endswith(".kviz.json") or (start.startswith(b"{") and b'"kviz"' in start)

    def bundled(self) -> "list[File]":
        """The files that web/files.js has put into this one or, if it is no bundle, this file alone."""
        if not self.content.startswith(_BUNDLE_START):
            return [self]
        listing, _, contents = self.content.removeprefix(_BUNDLE_START).partition(b"\n")
        stream = io.BytesIO(contents)
        try:
            return [File(str(name), stream.read(size)) for name, size in json.loads(listing)]
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise KvizError("The files did not arrive whole. Choose them again.") from error


def file_in(data: Data, slot: str) -> File | None:
    found = data.get(slot)
    return found if isinstance(found, File) else None


def rows_in(value: Any, columns: int, limit: int) -> Matrix:
    """A slot's list of rows as a finite array. Slots come from links and saved files, so they are checked."""
    try:
        rows = np.array(value, dtype=float).reshape(len(value), columns)
    except (TypeError, ValueError, OverflowError):
        rows = None
    if rows is None or not (np.abs(rows) < 1e100).all():
        raise KvizError(f"The stored points are damaged: each must be {columns} finite numbers.")
    if len(rows) > limit:
        raise KvizError(f"There are {len(rows):,} stored points, and the limit here is {limit:,}.")
    return rows
