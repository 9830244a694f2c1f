"""What a link holds: settings in its query, and the user's own points and lists in its fragment."""

import base64
import json
import zlib
from typing import Any

from kviz.data.generators import GENERATORS
from kviz.errors import KvizError
from kviz.experiment.fit import KERNEL_TYPES
from kviz.experiment.settings import Settings
from kviz.experiment.sources import source_settings, source_slots
from kviz.experiment.userdata import Data, File
from kviz.server.present import PRESENT_SETTINGS
from kviz.server.saved import data_from_json, data_to_json
from kviz.stage.view import View

PREFIX = "d1="
MAX_FRAGMENT = 200_000  # characters
MAX_UNPACKED = 8_000_000


def query_keys(view: View, settings: Settings) -> list[str]:
    """Every setting that matters, whether or not it has its default, since defaults may change."""
    if view.link_keys:
        return [*view.link_keys(settings), *(s.name for s in PRESENT_SETTINGS if settings[s.name])]
    source = settings["data"]
    keys = ["data", *source_settings(source), "model", "kernel", *KERNEL_TYPES[settings["kernel"]][1]]
    if view.name != "playground":  # other views may use a kernel or a generator that is not the chosen one
        keys += ["sigma", "degree", "offset", *source_settings(next(iter(GENERATORS)))]
    keys += ["lam", "bias", "standardize", "split", "tau", *(setting.name for setting in view.settings)]
    keys += [name for name in ("probability", *(s.name for s in PRESENT_SETTINGS)) if settings[name]]
    defaults = {setting.name: setting.default for setting in view.settings}
    return [key for key in dict.fromkeys(keys) if settings[key] != "" or defaults.get(key)]


def is_private(value: Any) -> bool:
    return isinstance(value, File) or (isinstance(value, dict) and bool(value.get("private")))


def linked_data(view: View, settings: Settings, data: Data) -> dict[str, Any]:
    return {slot: data[slot] for slot in (*source_slots(settings["data"]), *view.slots) if slot in data}


def to_fragment(data: Data) -> str:
    if not data:
        return ""
    content = json.dumps(data_to_json(data), separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(content[:MAX_UNPACKED])).decode().rstrip("=")
    if len(packed) > MAX_FRAGMENT or len(content) > MAX_UNPACKED:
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
        return data_from_json(json.loads(content))
    except (ValueError, zlib.error, RecursionError) as error:
        raise KvizError(
            "The data in this link is damaged: it may have been cut short. Ask for it again."
        ) from error


def link(view: View, settings: Settings, data: Data) -> dict[str, Any]:
    """What the browser needs to keep its address up to date. Uploads stay out of it."""
    public = {
        slot: value for slot, value in linked_data(view, settings, data).items() if not is_private(value)
    }
    try:
        fragment = to_fragment(public)
    except KvizError:
        fragment = ""
    is_traced = settings["data"] == "drawn" and settings["file"] and "points" not in public
    return {"keys": query_keys(view, settings) + ["file"] * bool(is_traced), "fragment": fragment}
