"""Saves a workspace, without the uploads that none of its tabs uses, and opens a saved one."""

from collections.abc import Iterable
from typing import Any

from kviz.data.wording import listed
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.cache import size_of
from kviz.experiment.drawing import Drawing
from kviz.experiment.setting_types import Changes, RawSettings, Settings
from kviz.experiment.settings import DATA, resolve
from kviz.experiment.userdata import KEPT_PREFIX, ONE_VIEW_PREFIX, Data, File, file_in
from kviz.lessons.data_contents import describe_contents
from kviz.lessons.incoming import Imported, import_saved
from kviz.lessons.library import all_saved, name_from
from kviz.shared_panels.upload_controls import upload_file
from kviz.shell import links, work_file
from kviz.shell.views import all_views, open_view
from kviz.stage.protocol import Event, Patch
from kviz.stage.protocol.work import Setup, Work
from kviz.stage.view import View

HEAVY_WORK_BYTES = 1_000_000  # larger work is read and written by a worker


def _trimmed(setup: Setup, shown_on: Iterable[tuple[View, RawSettings]]) -> Setup:
    """The set-up without the private data that these tabs do not use, and with the columns that they do use."""
    data, used = setup["data"], set[str]()
    changes: Changes = {}
    for view, own in shown_on:
        settings = resolve({**setup["settings"], **own}, view.settings)[0]
        used |= {upload.slot for upload in links.uploads_in_use(view, settings)}
        used |= {"points"} if settings[DATA] == "drawn" else set()
        used |= set(view.slots) if used else set()  # these may hold a point of the upload
        changes |= links.readings(view, settings, data)
    unused = {slot for slot, value in data.items() if links.is_private(value)} - used
    for upload in (upload for view in all_views() for upload in links.uploads_of(view)):
        if upload.slot in unused:
            changes |= upload.naming(None)
    return Setup(
        settings={
            name: value for name, value in {**setup["settings"], **changes}.items() if value is not None
        },
        data={slot: value for slot, value in data.items() if slot not in unused},
        sources=setup["sources"],
        lists=setup["lists"],
    )


def _in_use(work: Work) -> Work:
    tabs, showing_mine = dict(work["tabs"]), []
    for view in all_views():
        tab = tabs.get(view.name)
        own = tab["settings"] if tab else {}
        if view.shows_own_experiment or (tab and tab["shows"] == "mine"):
            showing_mine.append((view, own))
        if tab and "example" in tab and view.shows_work:  # a step's settings say what it uses
            tabs[view.name] = {**tab, "example": _trimmed(tab["example"], [(view, own)])}
    return Work(name=work["name"], view=work["view"], **_trimmed(work, showing_mine), tabs=tabs)


def _private_names(work: Work) -> list[str]:
    private = [
        value for data in work_file.all_slots(work) for value in data.values() if links.is_private(value)
    ]
    names = [value.name if isinstance(value, File) else "a drawing made from an upload" for value in private]
    return list(dict.fromkeys(names))


def save_work(event: Event, settings: Settings, data: Data) -> Patch:
    """Downloads the workspace that the event holds, with the browser's lectures and answers."""
    kept = {
        slot: value
        for slot, value in data.items()
        if slot.startswith(KEPT_PREFIX) and not slot.startswith(ONE_VIEW_PREFIX)
    }
    used = _in_use(event.value)
    slots = [*work_file.all_slots(used), kept]
    content = jobs.result(work_file.write, used, kept, heavy=sum(map(size_of, slots)) > HEAVY_WORK_BYTES)
    message = f"Saved. {describe_contents(*slots)}"
    if left_out := [name for name in _private_names(event.value) if name not in _private_names(used)]:
        message += f" It leaves out what is not in use: {listed(left_out)}."
    if apart := [
        file.name for slot in data if slot.startswith(ONE_VIEW_PREFIX) and (file := file_in(data, slot))
    ]:
        message += f" It does not hold {listed(apart)}."
    name = name_from(used["name"]) if used["name"] else "work"
    return Patch(download=File(f"{name}.kviz.json", content), data=all_saved(data), message=message)


def _read_checked(file: File) -> work_file.SavedFile:
    found = work_file.read(file)
    try:
        for name in (found.saved["view"], *found.saved["work"]["tabs"]):
            open_view(name, {}, {})
        for data in work_file.all_slots(found.saved["work"]):
            if data.get("points") is not None:
                Drawing.from_json(data["points"])
    except KvizError as error:
        raise KvizError(f"{file.name} cannot be opened. {error}") from error
    return found


def _redirected(part: Any, imported: Imported) -> Any:
    """A copy of some work that calls its open lesson by the name which that has in this browser.

    Each format names the lesson in another place: in the work, in its Lessons tab, or in that tab's example.
    """
    copy = {**part, "settings": {**part["settings"], **imported.redirect(part["settings"])}}
    if "lessons" in part.get("tabs", {}):
        copy["tabs"] = {**part["tabs"], "lessons": _redirected(part["tabs"]["lessons"], imported)}
    if "example" in part:
        copy["example"] = _redirected(part["example"], imported)
    return copy


def open_work(file: File, held: Data) -> Patch:
    """Opens a saved file as a new workspace, and adds its lectures and answers to the browser's."""
    saved, kept = jobs.result(_read_checked, file, heavy=len(file.content) > HEAVY_WORK_BYTES)
    imported = import_saved(kept, held)
    return Patch(
        data=imported.data,
        work={**saved, "work": _redirected(saved["work"], imported)},
        goto=saved["view"],
        message=f"Opened {file.name}. {imported.message}".strip(),
    )


def open_any(file: File, settings: Settings, data: Data) -> Patch:
    return open_work(file, data) if file.is_saved_work else upload_file(file, settings, data)
