"""Reads a browser's request: checks its form, finds its uploads and its class, and gives it a key for the cache."""

import hashlib
import json
from typing import Any, NamedTuple

from kviz.experiment.cache import MISSING
from kviz.experiment.tables import HEAVY_BYTES
from kviz.experiment.userdata import File
from kviz.server.budget import FILES
from kviz.server.network import class_address
from kviz.server.rooms import ROOMS
from kviz.shell.sharing import ClassAddress
from kviz.stage.protocol import Request

MAX_EVENTS = 100  # of one gesture
MAX_WAY_BACK = 20_000  # characters, which the reply repeats
_KINDS = {"view": str, "settings": dict, "data": dict}


class FileMissing(Exception):
    """The server lacks the file with this token, so the browser must upload it."""


class Asked(NamedTuple):
    request: Request  # with uploads in place of their tokens
    address: ClassAddress | None
    key: str  # a digest of all that the answer depends on, so only those who hold the same data share one
    has_large_upload: bool
    is_ahead: bool

    @property
    def is_dragging(self) -> bool:
        return not self.request.get("settled", True)


def read_request(sent: dict[str, Any]) -> Asked:
    """Raises ValueError if it has not the form of a request."""
    events = sent.get("events", [])
    if not all(isinstance(sent.get(name), kind) for name, kind in _KINDS.items()) or type(events) is not list:
        raise ValueError("A request needs a view, settings and data.")
    if len(events) > MAX_EVENTS or len(json.dumps(sent.get("way_back"))) > MAX_WAY_BACK:
        raise ValueError("A request holds more than any page sends.")
    files: list[File] = []

    def with_file(value: Any) -> Any:
        if not (isinstance(value, dict) and "$file" in value):
            return value
        if (file := FILES.get(str(value["$file"]))) is MISSING:
            raise FileMissing(str(value["$file"])[:64])
        files.append(file)
        return file

    def with_files_inside(value: Any) -> Any:
        """An event may carry a whole workspace, so its tokens stand at any depth."""
        value = with_file(value)
        if isinstance(value, dict):
            return {name: with_files_inside(item) for name, item in value.items()}
        return value

    plain = {name: value for name, value in sent.items() if name not in ("id", "ahead", "seat", "shown")}
    if isinstance(seat := sent.get("seat"), dict):
        plain["shown"] = ROOMS.shown_to(str(seat.get("code")), str(seat.get("seat")))
    request: Any = plain | {
        "data": {slot: with_file(value) for slot, value in sent["data"].items()},
        "events": [with_files_inside(event) for event in events],
    }
    address = class_address()
    content = json.dumps([plain, address, sorted(file.digest for file in files)], sort_keys=True)
    return Asked(
        request,
        address,
        key=hashlib.sha256(content.encode()).hexdigest(),
        has_large_upload=sum(len(file.content) for file in files) > HEAVY_BYTES,
        is_ahead=bool(sent.get("ahead")),
    )
