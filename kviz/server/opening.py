"""Opening what arrives from outside: saved work, a file of data, or the data in a link."""

from kviz.errors import KvizError
from kviz.experiment.drawing import Drawing
from kviz.experiment.packed_data import from_fragment
from kviz.experiment.screen_settings import START
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import KEPT_PREFIX, Data, File
from kviz.lessons.library import DRAFT_SLOT, merged_kept
from kviz.server import saved
from kviz.server.views import all_views, open_view
from kviz.shared_panels.upload_controls import upload_file
from kviz.stage.protocol import Event, Patch
from kviz.stage.protocol.work import TabCopy, Work


def _check(found: saved.SavedFile) -> None:
    work = found.work
    for name in (found.view, *work["tabs"]):
        open_view(name, {}, {})
    for data in (work["data"], *(tab["data"] for tab in work["tabs"].values())):
        if data.get("points") is not None:
            Drawing.from_json(data["points"])


def _from_version_1(found: saved.SavedFile, held: Data, message: str) -> Patch:
    """It has one experiment, which every page but Lessons showed, so now every such tab starts from it."""
    settings = {name: value for name, value in found.work["settings"].items() if name != "present"}
    data = {slot: value for slot, value in found.work["data"].items() if not slot.startswith(KEPT_PREFIX)}
    with_kept = {**data, **merged_kept(found.work["data"], held)}
    if found.view == "lessons":
        return Patch(
            {**settings, START.name: "given"}, data=with_kept, replace=True, goto=found.view, message=message
        )
    tab = TabCopy(start="mine", screen={"detail": True}, settings={}, data={})
    own = {name: value for name, value in settings.items() if name not in ("hide", "large")}
    work = Work(
        settings=own, data=data, tabs={view.name: tab for view in all_views() if view.name != "lessons"}
    )
    # The open tab takes the same settings again, which gives it its layout, and its list of scores its τ.
    return Patch(settings, data=with_kept, work=work, goto=found.view, message=message)


def open_work(file: File, held: Data) -> Patch:
    """The whole state that a saved file holds. It is checked first, so that a bad one replaces nothing."""
    found = saved.read(file)
    try:
        _check(found)
    except KvizError as error:
        raise KvizError(f"{file.name} cannot be opened. {error}") from error
    message = f"Opened {file.name}. Undo brings back your earlier work."
    if found.version == 1:
        return _from_version_1(found, held, message)
    return Patch(data=merged_kept(found.kept, held), work=found.work, goto=found.view, message=message)


def open_any(file: File, settings: Settings, data: Data) -> Patch:
    return open_work(file, data) if file.is_saved_work else upload_file(file, settings, data)


def _opened(carried: Data, data: Data) -> Patch:
    slots = {slot: value for slot, value in carried.items() if not slot.startswith(KEPT_PREFIX)}
    kept = {slot: value for slot, value in carried.items() if slot != DRAFT_SLOT}
    changes = merged_kept(kept, data)
    message = (
        "This link has another version of your lecture. Yours is kept beside it."
        if DRAFT_SLOT in changes
        else ""
    )
    return Patch(data={**slots, **changes}, message=message)


def open_fragment(event: Event, settings: Settings, data: Data) -> Patch:
    return _opened(from_fragment(str(event.value)), data)


def reopen_fragment(event: Event, settings: Settings, data: Data) -> Patch:
    """The browser's Back button returns to a step, and not to an earlier text of its lesson."""
    carried = from_fragment(str(event.value))
    is_held = {slot for slot in data if slot.startswith(KEPT_PREFIX)}
    return _opened({slot: value for slot, value in carried.items() if slot not in is_held}, data)
