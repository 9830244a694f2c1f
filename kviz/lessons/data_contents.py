"""Says what a link or a file holds. It looks at the data that is packed there, and inside lessons too."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kviz.data.formats.extract_file import is_extract, read_extract
from kviz.data.wording import counted, quoted
from kviz.errors import KvizError
from kviz.experiment.packed_data import PREFIX, from_fragment
from kviz.experiment.userdata import KEPT_PREFIX, Data, File
from kviz.lessons import library, migrations, progress
from kviz.lessons.bounded_toml import parse_toml

_PACKED_DATA = re.compile(rf"{PREFIX}[\w-]+")
_PASTED_SLOT = "data.pasted"


class Item(NamedTuple):
    """One thing that is held, in the words that the user reads."""

    words: str
    is_uploaded: bool = False  # it is an upload, or was made from one


def describe_contents(*slots: Data) -> str:
    """A sentence such as "It holds pupils.csv and your drawing." or "It holds only settings."."""
    items = contents(*slots)
    return f"It holds {in_words(items)}." if items else "It holds only settings."


def describe_pictures(*slots: Data) -> str:
    """The sentence for a site or a page, which holds its data only as the points and scores of its pictures."""
    items = contents(*slots)
    return f"Its pictures hold {in_words(items) if items else 'none of your data'}."


def contents(*slots: Data) -> list[Item]:
    """Each thing once, with uploads first."""
    found = (item for data in slots for slot, value in data.items() for item in _items(slot, value))
    return sorted(dict.fromkeys(found), key=lambda item: not item.is_uploaded)


def uploads_in(*slots: Data) -> list[Item]:
    return [item for item in contents(*slots) if item.is_uploaded]


def in_words(items: Iterable[Item]) -> str:
    """'a, b and c'. However long the list is, nothing is left out of it."""
    *others, last = (item.words for item in items)
    return f"{', '.join(others)} and {last}" if others else last


def _items(slot: str, value: Any) -> Iterator[Item]:
    if value is None:
        return
    if isinstance(value, File):
        yield from (Item(words, is_uploaded=True) for words in _file_words(value))
    elif slot.startswith(library.slot_of("")):
        yield from _lesson_items(str(value))
    elif slot.startswith((progress.PREFIX, migrations.MARK_PREFIX)):
        yield Item("your answers")
    elif slot.startswith(KEPT_PREFIX):
        return
    elif slot == "points" and isinstance(value, dict):
        if value.get("private"):
            yield Item("a drawing made from your upload", is_uploaded=True)
        elif value.get("rows"):
            yield Item("an example's points" if value.get("supplied") else "your drawing")
    elif isinstance(value, dict) and value.get("private"):
        yield Item("a point of your upload", is_uploaded=True)
    elif isinstance(value, str):
        if value.strip():
            yield Item("your pasted rows" if slot == _PASTED_SLOT else "your typed list")
    else:
        yield Item("your edits to the picture")


def _file_words(file: File) -> list[str]:
    """A file's name stands for all of it. An extract may have rows of a test file too."""
    name = "your pasted table" if file.name == "pasted table" else file.name
    if is_extract(file.content):
        with contextlib.suppress(KvizError):
            extract = read_extract(file.content)
            names = [name, *([extract.test.name] if extract.test else [])]
            return [f"{counted(len(extract.columns), 'column')} of {one}" for one in names]
    return [name]


@lru_cache(maxsize=32)
def _lesson_items(source: str) -> tuple[Item, ...]:
    """The lesson, and its steps' data. Data counts even if it is in a comment, or in a text with faults."""
    packed, words = _PACKED_DATA.findall(source), "a lecture"
    with contextlib.suppress(KvizError, KeyError, TypeError, AttributeError):
        table = parse_toml(source)
        packed += [step["data"] for step in table.get("step", []) if isinstance(step.get("data"), str)]
        words = f"the lecture {quoted(table['title'])}"
    items = [Item(words)]
    for text in dict.fromkeys(packed):
        with contextlib.suppress(KvizError):
            slots = from_fragment(text)
            # A lesson in a step's data is counted but not unpacked, as each level could multiply the work.
            items += contents(slots | dict.fromkeys(map(library.slot_of, library.loaded_names(slots)), ""))
    return tuple(items)
