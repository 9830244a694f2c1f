"""The .kviz.json format, which docs/stored-formats.md describes."""

import json
import math
import re
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.cache import size_of
from kviz.experiment.packed_data import check_name, data_from_json, data_to_json, json_length
from kviz.experiment.userdata import KEPT_PREFIX, Data, File
from kviz.stage.protocol.work import OldTab, OldWork, SavedWork, Setup, Tab, Work

FORMAT, VERSION = "kviz", 3
MAX_WORK_NAME = 120
MAX_SETTING = 10_000  # characters: ten times what any setting accepts
MAX_WITHOUT_UPLOADS = 24_000_000  # characters: all that the request to save the work can have held
MAX_SAVED_BYTES = 120_000_000  # room for four uploads of the largest size, in base64
# Parsed JSON takes far more memory than its text. The largest drawing on every tab has two thirds of this.
MAX_SAVED_VALUES = 2_500_000
_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{,]')  # a whole string, or the mark before a value


class SavedFile(NamedTuple):
    saved: SavedWork
    kept: Data  # lesson progress and loaded lessons

    def memory_usage(self, deep: bool) -> int:
        """Its size in the cache, whose own estimate does not reach as deep as the data of a tab's example."""
        return size_of(tuple(self), depth=12)


def _checked_settings(settings: Any) -> dict[str, Any]:
    """The settings, which must be numbers or text. An infinite τ becomes text, since JSON has no infinity."""
    if not isinstance(settings, dict):
        raise ValueError("its settings are missing")
    if not all(isinstance(value, str | int | float | None) for value in settings.values()):
        raise ValueError("a setting is neither a number nor text")
    for name, value in settings.items():
        if isinstance(value, str) and len(value) > MAX_SETTING:
            raise KvizError(
                f"The setting {quoted(name)} is longer than the limit of {MAX_SETTING:,} characters."
            )
    return {
        check_name(name): str(value) if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in settings.items()
    }


def all_slots(work: Work | OldWork) -> list[Data]:
    """The data of the experiment, and of each tab that has its own."""
    tabs: list[Any] = list(work["tabs"].values())
    return [work["data"], *(tab.get("example", tab).get("data", {}) for tab in tabs)]


def _setup(stored: Any, convert_data: Callable[[Any], Data]) -> Setup:
    """A checked set-up, on its way into a file or out of one."""
    if not isinstance(stored, dict) or not all(
        isinstance(stored.get(key), dict) for key in ("sources", "lists")
    ):
        raise ValueError("a set-up is incomplete")
    return Setup(
        settings=_checked_settings(stored.get("settings")),
        data=convert_data(stored.get("data")),
        sources={check_name(name): _checked_settings(own) for name, own in stored["sources"].items()},
        lists={check_name(name): _checked_settings(own) for name, own in stored["lists"].items()},
    )


def _work(stored: Any, convert_data: Callable[[Any], Data]) -> Work:
    tabs = {}
    for name, tab in stored["tabs"].items():
        if not isinstance(tab, dict) or tab.get("shows") not in ("example", "mine"):
            raise ValueError("a tab does not say what it shows")
        tabs[name] = Tab(shows=tab["shows"], settings=_checked_settings(tab.get("settings")))
        if "example" in tab:
            tabs[name]["example"] = _setup(tab["example"], convert_data)
    name = str(stored.get("name", ""))[:MAX_WORK_NAME]
    return Work(name=name, view=stored["view"], **_setup(stored, convert_data), tabs=tabs)


def write(work: Work, kept: Data) -> bytes:
    stored = {"format": FORMAT, "version": VERSION, **_work(work, data_to_json), "kept": data_to_json(kept)}
    return json.dumps(stored, allow_nan=False).encode()


def _old_tab(stored: Any) -> OldTab:
    if not isinstance(stored, dict) or stored.get("start") not in ("example", "mine", "given"):
        raise ValueError("a tab does not say where it starts")
    return OldTab(
        start=stored["start"],
        screen=_checked_settings(stored.get("screen")),
        settings=_checked_settings(stored.get("settings")),
        data=data_from_json(stored.get("data")),
    )


def _old_work(stored: Any) -> OldWork:
    return OldWork(
        settings=_checked_settings(stored.get("settings")),
        data=data_from_json(stored.get("data")),
        tabs={name: _old_tab(tab) for name, tab in stored["tabs"].items()},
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
        view, tabs = stored.get("view"), stored.setdefault("tabs", {})
        if version not in (1, 2, 3) or not isinstance(view, str) or not isinstance(tabs, dict):
            raise ValueError("its version, view or tabs are missing")
        work = _work(stored, data_from_json) if version == VERSION else _old_work(stored)
        slots = work["data"] if version == 1 else data_from_json(stored.get("kept", {}))
        kept = {slot: value for slot, value in slots.items() if slot.startswith(KEPT_PREFIX)}
        for name in (view, *tabs):
            check_name(name)
        if json_length([work, kept]) > MAX_WITHOUT_UPLOADS:
            raise KvizError(f"Apart from its uploads, it holds more than {MAX_WITHOUT_UPLOADS:,} characters.")
        return SavedFile(SavedWork(version=version, view=view, work=work), kept)
    except KvizError as error:
        raise KvizError(f"{file.name} cannot be opened. {error}") from error
    except (ValueError, RecursionError) as error:
        raise KvizError(f"{file.name} is damaged: {error}.") from error
