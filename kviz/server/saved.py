"""The .kviz.json format, which docs/links.md describes."""

import json
import math
import re
from itertools import islice
from typing import Any, NamedTuple

from kviz.errors import KvizError
from kviz.experiment.packed_data import data_from_json, data_to_json
from kviz.experiment.userdata import Data, File
from kviz.stage.protocol.work import TabCopy, Work

FORMAT, VERSION = "kviz", 2
MAX_SAVED_BYTES = 120_000_000  # room for four uploads of the largest size, in base64
# Parsed JSON takes far more memory than its text. The largest drawing on every tab has two thirds of this.
MAX_SAVED_VALUES = 2_500_000
_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{,]')  # a whole string, or the mark before a value


class SavedFile(NamedTuple):
    version: int
    view: str  # the tab that was open
    work: Work  # in version 1 it has no tabs
    kept: Data  # lesson progress and loaded lessons


def _checked_settings(settings: Any) -> dict[str, Any]:
    """JSON has no infinity, so an infinite τ is written as text."""
    if not isinstance(settings, dict):
        raise ValueError("its settings are missing")
    if not all(isinstance(value, str | int | float | None) for value in settings.values()):
        raise ValueError("a setting is neither a number nor text")
    return {
        name: str(value) if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in settings.items()
    }


def write(view: str, work: Work, kept: Data) -> bytes:
    def part(copy: Work | TabCopy) -> dict[str, Any]:
        return {"settings": _checked_settings(copy["settings"]), "data": data_to_json(copy["data"])}

    tabs = {name: {**tab, **part(tab)} for name, tab in work["tabs"].items()}
    stored = {"format": FORMAT, "version": VERSION, "view": view, **part(work), "tabs": tabs}
    return json.dumps(stored | {"kept": data_to_json(kept)}, allow_nan=False).encode()


def _read_tab(stored: Any) -> TabCopy:
    if not isinstance(stored, dict) or stored.get("start") not in ("example", "mine", "given"):
        raise ValueError("a tab does not say where it starts")
    return TabCopy(
        start=stored["start"],
        screen=_checked_settings(stored.get("screen")),
        settings=_checked_settings(stored.get("settings")),
        data=data_from_json(stored.get("data")),
    )


def _parse(file: File) -> Any:
    try:
        text = file.content.decode(json.detect_encoding(file.content), "surrogatepass")
        if not any(islice(_VALUE.finditer(text), MAX_SAVED_VALUES, None)):
            return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise KvizError(f"{file.name} is not saved work, or is damaged: it is not whole JSON.") from error
    raise KvizError(
        f"{file.name} is not work that kviz saved: it holds more than {MAX_SAVED_VALUES:,} values."
    )


def read(file: File) -> SavedFile:
    stored = _parse(file)
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise KvizError(f'{file.name} is not work that kviz saved: it does not say "format": "kviz".')
    version = stored.get("version")
    if type(version) is int and version > VERSION:
        raise KvizError(
            f"{file.name} has format version {version}, and this kviz reads up to {VERSION}. "
            "Upgrade kviz to open it."
        )
    try:
        view, tabs = stored.get("view"), stored.get("tabs", {})
        if version not in (1, 2) or not isinstance(view, str) or not isinstance(tabs, dict):
            raise ValueError("its version, view or tabs are missing")
        work = Work(
            settings=_checked_settings(stored.get("settings")),
            data=data_from_json(stored.get("data")),
            tabs={name: _read_tab(tab) for name, tab in tabs.items()},
        )
        return SavedFile(version, view, work, kept=data_from_json(stored.get("kept", {})))
    except (ValueError, RecursionError) as error:
        raise KvizError(f"{file.name} is damaged: {error}.") from error
