"""Data slots as JSON, and as one line of text. Saved work, links and the steps of a lesson hold them so."""

import base64
import json
import zlib
from typing import Any

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.userdata import Data, File

PREFIX = "d1="
MAX_FRAGMENT = 200_000  # characters
MAX_UNPACKED = 8_000_000
MAX_STRUCTURE = 1_000_000  # characters, without files and typed text: twice the largest drawing
MAX_NAME = 200  # characters, in the name of a slot, a setting, a file or a view


def check_name(name: str) -> str:
    if len(name) > MAX_NAME:
        raise KvizError(f"The name {quoted(name)} is longer than the limit of {MAX_NAME} characters.")
    return name


def json_length(value: Any) -> int:
    """Its characters as compact JSON, in which a file counts as its name."""
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=lambda file: file.name))


def data_to_json(data: Data) -> dict[str, Any]:
    return {
        check_name(slot): {"file": value.name, "base64": base64.b64encode(value.content).decode()}
        if isinstance(value, File)
        else {"value": value}
        for slot, value in data.items()
    }


def data_from_json(stored: Any) -> dict[str, Any]:
    """The data slots that `data_to_json` stored. Anything else raises ValueError."""
    try:
        data = {
            check_name(slot): File(
                str(entry["file"])[:MAX_NAME], base64.b64decode(entry["base64"], validate=True)
            )
            if "file" in entry
            else entry["value"]
            for slot, entry in stored.items()
        }
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("an entry of its data is incomplete") from error
    written = json.dumps([value for value in data.values() if not isinstance(value, File)], allow_nan=False)
    if any(f'"{key}": ' in written for key in ("$file", "#", "$")):  # keys that mean something on the wire
        raise ValueError("its data uses a reserved key")
    return data


def _structure_length(data: Data) -> int:
    return json_length(
        {slot: None if isinstance(value, File | str) else value for slot, value in data.items()}
    )


def to_fragment(data: Data) -> str:
    if not data:
        return ""
    content = json.dumps(data_to_json(data), separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(content[:MAX_UNPACKED])).decode().rstrip("=")
    if len(packed) > MAX_FRAGMENT or len(content) > MAX_UNPACKED or _structure_length(data) > MAX_STRUCTURE:
        raise KvizError("This data is too large for a link. Save your work, and pass on that file.")
    return PREFIX + packed


def from_fragment(fragment: str) -> dict[str, Any]:
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(
            base64.urlsafe_b64decode(fragment.removeprefix(PREFIX) + "=="), MAX_UNPACKED
        )
        if not unpacker.eof:
            raise ValueError
        data = data_from_json(json.loads(content))
    except KvizError as error:
        raise KvizError(f"The data in this link was not opened. {error}") from error
    except (ValueError, zlib.error, RecursionError) as error:
        raise KvizError(
            "The data in this link is damaged: it may have been cut short. Ask for it again."
        ) from error
    if _structure_length(data) > MAX_STRUCTURE:
        raise KvizError("This link holds more data than kviz puts in a link, so its data was not opened.")
    return data
