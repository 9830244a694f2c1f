"""The lessons on offer: the built-in ones, and those that this browser has loaded."""

import contextlib
import hashlib
import itertools
import re
import secrets
from functools import cache
from pathlib import Path

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.cache import cached
from kviz.experiment.packed_data import MAX_NAME
from kviz.experiment.userdata import Data, File
from kviz.lessons.lesson import Lesson
from kviz.lessons.lesson_file import read_lesson

FOLDER = Path(__file__).parent
_SLOT = "kept.lesson."
_SAVED_SLOT = "kept.saved."  # then a name: the digest of the text that was last in a file
_COPY = "."  # between a lesson's id and the number of another version, as in "week-3.2"
DRAFT_SLOT = "kept.draft"  # the name of the lesson that "Add to my lecture" adds to


def _in_folder(folder: str) -> dict[str, Lesson]:
    """In the order of their files, which are called NN-name.toml."""
    paths = {path.stem.partition("-")[2]: path for path in sorted((FOLDER / folder).glob("*.toml"))}
    return {name: read_lesson(name, path.read_text(encoding="utf-8")) for name, path in paths.items()}


@cache
def built_in() -> dict[str, Lesson]:
    return _in_folder("builtin")


@cache
def lectures() -> dict[str, Lesson]:
    return _in_folder("lectures")


def source_of(name: str, data: Data) -> str:
    """The text of a lesson that this browser keeps, or of a built-in lesson or lecture."""
    if name in loaded_names(data):
        return str(data[slot_of(name)])
    if name not in built_in() and name not in lectures():
        raise KvizError(f"There is no lesson called {quoted(name)} here. Choose one, or load its file.")
    return next(FOLDER.glob(f"*/??-{name}.toml")).read_text(encoding="utf-8")


def new_name() -> str:
    """An id for a new lecture. It stays when the title changes, and differs from every colleague's."""
    return f"lecture-{secrets.token_hex(3)}"


def free_name(name: str, data: Data) -> str:
    """This name or, if a lesson has it already, the name of the next copy with the same id."""
    taken = {*loaded_names(data), *built_in(), *lectures()}
    copies = (f"{name.partition(_COPY)[0]}{_COPY}{number}" for number in itertools.count(2))
    return next(one for one in itertools.chain([name], copies) if one not in taken)


def name_with_text(source: object, data: Data, *, preferred: str = "") -> str | None:
    """The name under which this browser keeps this very text, if it does."""
    return next(
        (name for name in (preferred, *loaded_names(data)) if data.get(slot_of(name)) == source), None
    )


def note_on(name: str, data: Data) -> str:
    """Words to follow a title, which tell versions with the same title apart."""
    copy = name.partition(_COPY)[2]
    notes = [
        f"copy {copy}" if copy else "",
        "you are writing this one" if name == data.get(DRAFT_SLOT) else "",
    ]
    return "".join(f" ({note})" for note in notes if note)


def slot_of(name: str) -> str:
    """Where the text of a loaded lesson is kept."""
    return _SLOT + name


def digest_of(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:16]


def saved(name: str, source: str) -> Data:
    """The change to the data which records that this text is in a file."""
    return {_SAVED_SLOT + name: digest_of(source)}


def all_saved(data: Data) -> Data:
    """The change to the data which records that every lesson is in a file."""
    return {_SAVED_SLOT + name: digest_of(source_of(name, data)) for name in loaded_names(data)}


def was_ever_saved(name: str, data: Data) -> bool:
    return _SAVED_SLOT + name in data


def is_saved(name: str, data: Data) -> bool:
    return data.get(_SAVED_SLOT + name) == digest_of(source_of(name, data))


def removed(name: str, data: Data) -> Data:
    """The change to the data that deletes a lesson."""
    draft = [DRAFT_SLOT] if data.get(DRAFT_SLOT) == name else []
    return dict.fromkeys([slot_of(name), _SAVED_SLOT + name, *draft])


@cached
def read_source(name: str, source: object) -> Lesson:
    """A lesson that a browser keeps. It may still be being written, so it may have unfinished steps."""
    if not isinstance(source, str):
        raise KvizError("The stored lesson is damaged. Load its file again.")
    return read_lesson(name, source, allows_unfinished=True)


def find_lesson(name: str, data: Data) -> Lesson:
    if name in built_in():
        return built_in()[name]
    if name in loaded_names(data):
        return read_source(name, data[slot_of(name)])
    return lectures().get(name) or read_source(name, source_of(name, data))


def loaded_names(data: Data) -> list[str]:
    """A name that no link or file could have brought is left out, because every reply would repeat it."""
    slots = [slot for slot in data if slot.startswith(_SLOT) and len(slot) <= MAX_NAME]
    return sorted(slot.removeprefix(_SLOT) for slot in slots)


def loaded(data: Data) -> list[Lesson]:
    """A damaged one is left out. Its link says what is wrong with it."""
    lessons = []
    for name in loaded_names(data):
        with contextlib.suppress(KvizError):
            lessons += [] if name in built_in() else [find_lesson(name, data)]
    return lessons


def name_from(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words.lower()).strip("-")[:40] or "lesson"


def decode_file(file: File) -> tuple[str, str]:
    """A lesson file's name in links, which comes from the file's, and its text."""
    name = name_from(file.name.lower().removesuffix(".toml"))
    name = f"my-{name}" if name in built_in() or name in lectures() else name
    try:
        return name, file.content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise KvizError("It is not UTF-8 text. Save it again with that encoding.") from error


def read_file(file: File) -> tuple[Lesson, str]:
    """A teacher's lesson and its text. It raises at the first step that cannot be read."""
    name, source = decode_file(file)
    return read_lesson(name, source), source


def example() -> File:
    return File("my-lesson.toml", (FOLDER / "example.toml").read_bytes())
