"""Saved work: the .kviz.json format, which docs/links.md describes."""

import base64
import json
from typing import Any, NamedTuple

from kviz.errors import KvizError
from kviz.experiment.setting_types import RawSettings
from kviz.experiment.userdata import Data, File

FORMAT, VERSION = "kviz", 1
MAX_SAVED_BYTES = 100_000_000  # room for three uploads of the largest size, in base64


class Work(NamedTuple):
    view: str
    settings: RawSettings
    data: Data


def data_to_json(data: Data) -> dict[str, Any]:
    return {
        slot: {"file": value.name, "base64": base64.b64encode(value.content).decode()}
        if isinstance(value, File)
        else {"value": value}
        for slot, value in data.items()
    }


def data_from_json(stored: Any) -> dict[str, Any]:
    """Raises ValueError if `stored` is not what `data_to_json` makes."""
    try:
        data = {
            slot: File(str(entry["file"])[:200], base64.b64decode(entry["base64"], validate=True))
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


def save(work: Work) -> bytes:
    stored = {"format": FORMAT, "version": VERSION, **work._asdict(), "data": data_to_json(work.data)}
    return json.dumps(stored).encode()


def load(file: File) -> Work:
    try:
        stored = json.loads(file.content)
    except (ValueError, RecursionError) as error:
        raise KvizError(f"{file.name} is not saved work, or is damaged: it is not whole JSON.") from error
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise KvizError(f'{file.name} is not work that kviz saved: it does not say "format": "kviz".')
    version = stored.get("version")
    if type(version) is int and version > VERSION:
        raise KvizError(
            f"{file.name} has format version {version}, and this kviz reads up to {VERSION}. Upgrade kviz to open it."
        )
    try:
        view, settings = stored.get("view"), stored.get("settings")
        if version != VERSION or not isinstance(view, str) or not isinstance(settings, dict):
            raise ValueError("its version, view or settings are missing")
        if not all(isinstance(value, str | int | float) for value in settings.values()):
            raise ValueError("a setting is neither a number nor text")
        return Work(view, settings, data_from_json(stored.get("data")))
    except (ValueError, RecursionError) as error:
        raise KvizError(f"{file.name} is damaged: {error}.") from error
