"""The lessons on offer: the built-in ones, and those that this browser has loaded."""

import contextlib
import re
from functools import cache
from pathlib import Path

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.experiment.cache import cached
from kviz.experiment.userdata import Data, File
from kviz.lessons import progress
from kviz.lessons.checking import check_lesson
from kviz.lessons.lesson import Lesson
from kviz.lessons.reading import read_lesson
from kviz.stage.protocol import Patch

FOLDER = Path(__file__).parent
MAX_LOADED = 12
_SLOT = "kept.lesson."


@cache
def built_in() -> dict[str, Lesson]:
    """In the order of their files, which are called NN-name.toml."""
    paths = {path.stem.partition("-")[2]: path for path in sorted((FOLDER / "builtin").glob("*.toml"))}
    return {name: read_lesson(name, path.read_text(encoding="utf-8")) for name, path in paths.items()}


def slot_of(name: str) -> str:
    """Where the text of a loaded lesson is kept."""
    return _SLOT + name


@cached
def _read(name: str, source: object) -> Lesson:
    if not isinstance(source, str):
        raise KvizError("The stored lesson is damaged. Load its file again.")
    return read_lesson(name, source)


def find_lesson(name: str, data: Data) -> Lesson:
    if name in built_in():
        return built_in()[name]
    if slot_of(name) not in data:
        raise KvizError(f"There is no lesson called {quoted(name)} here. Choose one, or load its file.")
    return _read(name, data[slot_of(name)])


def loaded(data: Data) -> list[Lesson]:
    """A damaged one is left out. Its link says what is wrong with it."""
    lessons = []
    for name in sorted(slot.removeprefix(_SLOT) for slot in data if slot.startswith(_SLOT)):
        with contextlib.suppress(KvizError):
            lessons += [] if name in built_in() else [find_lesson(name, data)]
    return lessons


def load(file: File, data: Data) -> Patch:
    """Check a teacher's file and keep it. Its name in links comes from the file's."""
    name = re.sub(r"[\W_]+", "-", file.name.lower().removesuffix(".toml")).strip("-")[:40] or "lesson"
    name = f"my-{name}" if name in built_in() else name
    try:
        if slot_of(name) not in data and len(loaded(data)) >= MAX_LOADED:
            raise KvizError(f"A browser keeps {MAX_LOADED} lessons of your own. Remove one first.")
        try:
            source = file.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise KvizError("It is not UTF-8 text. Save it again with that encoding.") from error
        lesson = read_lesson(name, source)
        unchecked = check_lesson(lesson)
    except KvizError as error:
        raise KvizError(f"{file.name} was not loaded. {error}") from error
    message = f"Loaded {quoted(lesson.title)}. The link of any of its steps carries the whole lesson."
    if unchecked:
        message += f" Too slow to check now, so try it yourself: step {listed(unchecked)}."
    return Patch(data=merged_kept({slot_of(name): source}, data), message=message)


def merged_kept(incoming: Data, held: Data) -> Data:
    """The changes that add a link's or a file's lessons and marks to the browser's.

    A lesson whose text has changed asks new questions, so the marks for its old text are forgotten.
    """
    changes: dict[str, object] = {}
    for slot, source in incoming.items():
        if slot.startswith(_SLOT) and source != held.get(slot):
            changes |= {slot: source, **progress.forgetting(held, slot.removeprefix(_SLOT))}
    return {**changes, **progress.further_marks(incoming, {**held, **changes})}


def example() -> File:
    return File("my-lesson.toml", (FOLDER / "example.toml").read_bytes())
