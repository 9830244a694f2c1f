"""Save work: all that is in use, and no upload that is not."""

from dataclasses import dataclass, field
from typing import Any

from kviz.data.wording import listed
from kviz.experiment.setting_types import RawSettings, Settings
from kviz.experiment.settings import DATA, resolve
from kviz.experiment.userdata import KEPT_PREFIX, Data, File
from kviz.server import links, saved
from kviz.server.views import all_views
from kviz.stage.protocol import Event, Patch
from kviz.stage.protocol.work import TabCopy, Work
from kviz.stage.view import View


@dataclass
class _Use:
    """What the tabs use of one copy: its private slots, and how they read them."""

    slots: set[str] = field(default_factory=set)
    readings: dict[str, Any] = field(default_factory=dict)


def _without_none(values: RawSettings) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _use_of(view: View, raw: RawSettings, data: Data) -> _Use:
    settings, data = resolve(_without_none(raw), view.settings)[0], _without_none(data)
    slots = {upload.slot for upload in links.uploads_in_use(view, settings)}
    if settings[DATA] == "drawn":
        slots.add("points")
    return _Use(slots, dict(links.readings(view, settings, data)))


def _trimmed(copy: Work | TabCopy, use: _Use) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its settings with the columns that were used, and its data without the private data that is not."""
    unused = {slot for slot, value in copy["data"].items() if links.is_private(value)} - use.slots
    settings = {**copy["settings"], **use.readings}
    for upload in (upload for view in all_views() for upload in links.uploads_of(view)):
        if upload.slot in unused:
            settings |= upload.naming(None)
    return settings, {slot: value for slot, value in copy["data"].items() if slot not in unused}


def _in_use(work: Work) -> Work:
    own_use, tabs = _Use(), dict(work["tabs"])
    for view in all_views():
        tab = tabs.get(view.name, TabCopy(start="mine", screen={}, settings={}, data={}))
        follows_own = tab["start"] == "mine"
        base: Work | TabCopy = work if follows_own else tab
        use = _use_of(view, {**base["settings"], **tab["settings"]}, {**base["data"], **tab["data"]})
        if follows_own:
            own_use.slots |= use.slots - tab["data"].keys()
        if follows_own and view.shows_own_experiment:
            own_use.readings |= use.readings
        elif view.name in tabs and tab["start"] != "example":
            settings, data = _trimmed(tab, use)
            tabs[view.name] = {**tab, "settings": settings, "data": data}
    settings, data = _trimmed(work, own_use)
    return Work(settings=settings, data=data, tabs=tabs)


def _private_names(work: Work) -> list[str]:
    copies: list[Work | TabCopy] = [work, *work["tabs"].values()]
    private = [value for copy in copies for value in copy["data"].values() if links.is_private(value)]
    names = [value.name if isinstance(value, File) else "a drawing made from an upload" for value in private]
    return list(dict.fromkeys(names))


def save_work(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    """The browser sends its whole state. A tab from the first release sends its settings alone."""
    kept = {slot: value for slot, value in data.items() if slot.startswith(KEPT_PREFIX)}
    whole: Work = event.value
    if "tabs" not in (whole or ()):
        slots = {slot: value for slot, value in data.items() if slot not in kept}
        tab = TabCopy(start="mine", screen={}, settings={}, data={})
        whole = Work(settings={**(event.value or {}), **settings.by_name}, data=slots, tabs={view.name: tab})
    used = _in_use(whole)
    inside = _private_names(used)
    left_out = [name for name in _private_names(whole) if name not in inside]
    message = (
        f"The saved file holds your uploaded data: {listed(inside)}."
        if inside
        else "The saved file holds no upload."
    )
    if left_out:
        message += f" It leaves out what is not in use: {listed(left_out)}."
    return Patch(download=File("work.kviz.json", saved.write(view.name, used, kept)), message=message)
