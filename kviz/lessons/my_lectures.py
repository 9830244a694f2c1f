"""The lessons and lectures that this browser keeps: their list, and what can be done to one from any page."""

from dataclasses import replace

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data, File
from kviz.lessons import library
from kviz.lessons.checks import check_lesson
from kviz.lessons.data_contents import describe_contents
from kviz.lessons.draft import FIRST_TITLE, MAX_TITLE, Draft
from kviz.lessons.edits import EDIT_ACTIONS
from kviz.lessons.places import going_to, going_to_edit
from kviz.stage.protocol import Event, LectureEntry, Patch
from kviz.stage.view import Action


def _entry(name: str, data: Data) -> LectureEntry:
    """A damaged lecture is listed under its name, so that it can still be saved or deleted."""
    try:
        draft = Draft.open(name, data)
    except KvizError:
        draft = Draft(name, {"title": name}, steps=[])
    return LectureEntry(
        name=name,
        title=draft.title,
        note=library.note_on(name, data),
        steps=len(draft.steps),
        is_saved=library.is_saved(name, data),
    )


def lecture_entries(data: Data) -> list[LectureEntry]:
    return [_entry(name, data) for name in library.loaded_names(data)]


def _open(event: Event, settings: Settings, data: Data) -> Patch:
    """The lecture that is being written opens in the editor, and so does one that has no steps."""
    name = str(event.value)
    readable = {lesson.name: lesson for lesson in library.loaded(data)}
    if name in readable and name != data.get(library.DRAFT_SLOT):
        return replace(going_to(readable[name], 1), goto="lessons")
    return going_to_edit(Draft.open(name, data).name, 1)


def _rename(event: Event, settings: Settings, data: Data) -> Patch:
    """Changes the title alone, so that the author's comments and layout stay."""
    name, typed = event.value
    source = Draft.open(name, data).retitled(str(typed)[:MAX_TITLE] or FIRST_TITLE)
    return Patch(data={library.slot_of(name): source})


def _download(event: Event, settings: Settings, data: Data) -> Patch:
    name = str(event.value)
    source, title, message = library.source_of(name, data), _entry(name, data)["title"], "The file is saved."
    try:
        check_lesson(name, source)
    except jobs.TryAgain:
        raise
    except KvizError as error:
        message = f"The file is saved, but the lecture is unfinished. {error}"
    file = File(f"{library.name_from(title)}.toml", source.encode())
    contents = describe_contents({library.slot_of(name): source})
    return Patch(download=file, data=library.saved(name, source), message=f"{message} {contents}")


def _remove(event: Event, settings: Settings, data: Data) -> Patch:
    name = str(event.value)
    message = f"Deleted {quoted(_entry(name, data)['title'])}. Press Undo or Ctrl+Z to restore it."
    return Patch(data=library.removed(name, data), message=message)


LECTURE_ACTIONS: dict[str, Action] = {
    "lecture.open": _open,
    "lecture.rename": _rename,
    "lecture.download": _download,
    "lecture.remove": _remove,
    **EDIT_ACTIONS,
}
