"""A lesson that is being written. It is kept as the text of its file, and may have faults meanwhile."""

import copy
import re
from dataclasses import dataclass, field, replace
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.bounded_toml import MAX_CHARACTERS, parse_toml
from kviz.lessons.lesson import NO_PICTURE, Step
from kviz.lessons.lesson_file import (
    LESSON_KEYS,
    MAX_STEPS,
    MAX_TEXT,
    NEWEST_FORMAT,
    STEP_KEYS,
    flat_settings,
    is_markdown,
    lesson_table,
    naming_step,
    read_step,
)
from kviz.lessons.toml_text import NEW_STEP, Section, revised, sections
from kviz.stage import markdown

StepTable = dict[str, Any]  # as docs/lessons.md describes it
FIRST_TITLE, UNTITLED, MAX_TITLE = "My lecture", "Untitled", 120
_PICTURE_KEYS = ("id", "view", "setup", "data", "simple", "panels", "first_panels", "controls")


@dataclass
class Draft:
    name: str
    head: dict[str, Any]  # every key of the file, apart from its steps
    steps: list[StepTable]
    source: str = ""  # the text that it was opened from
    origins: dict[str, int] = field(default_factory=dict)  # by a step's id, its position in that text

    @classmethod
    def open(cls, name: str, data: Data) -> "Draft":
        source = library.source_of(name, data)
        try:
            head = copy.deepcopy(lesson_table(source))
            steps = list(head.pop("step", []))
            for table in (head, *steps):
                flat_settings(table.get("setup", {}))  # refuses one that is past a limit
        except KvizError as error:
            raise KvizError(f"The lecture is damaged. {error}") from error
        except (TypeError, AttributeError) as error:
            raise KvizError(
                "The stored lecture is damaged. Load its file again, or start a new one."
            ) from error
        _give_ids(steps)
        return cls(name, head, steps, source, {step["id"]: n for n, step in enumerate(steps)})

    @classmethod
    def current(cls, data: Data) -> "Draft | None":
        """The one that "Add to my lecture" adds to."""
        name = str(data.get(library.DRAFT_SLOT))
        return cls.open(name, data) if library.slot_of(name) in data else None

    @classmethod
    def new(cls, data: Data) -> "Draft":
        """An empty lecture. One that is there already is used again."""
        return cls("", {"format": NEWEST_FORMAT, "title": FIRST_TITLE}, steps=[]).named_in(data)

    def named_in(self, data: Data) -> "Draft":
        """This draft under a new name, or under that of the lecture which has the same text."""
        return replace(self, name=library.name_with_text(self.text(), data) or library.new_name())

    @property
    def title(self) -> str:
        return str(self.head.get("title", ""))

    @property
    def is_markdown(self) -> bool:
        return is_markdown(self.head)

    def literal(self, words: str) -> str:
        """The text that a step of this lecture needs, to show these very words."""
        return markdown.escaped(words) if self.is_markdown else words

    def number_of(self, step_id: str) -> int:
        for number, step in enumerate(self.steps, 1):
            if step["id"] == step_id:
                return number
        raise KvizError("That step has been deleted, so it cannot be changed.")

    def step_with(self, step_id: str) -> StepTable:
        return self.step(self.number_of(step_id))

    def step(self, number: int) -> StepTable:
        if not 1 <= number <= len(self.steps):
            raise KvizError(f"The lecture no longer has a step {number}.")
        return self.steps[number - 1]

    def new_id(self) -> str:
        return library.digest_of(repr(self.steps))[:8]

    def view_of(self, step: StepTable) -> str:
        usual = NO_PICTURE if step.get("problem") else self.head.get("view")
        return str(step.get("view") or usual or "playground")

    def read(self, step: StepTable) -> Step:
        setup = flat_settings(self.head.get("setup", {}))
        return read_step(step, self.view_of(step), setup, is_markdown=self.is_markdown)

    def picture_of(self, step: StepTable) -> Step:
        """The step without its words, which may be half written."""
        picture = {key: step[key] for key in _PICTURE_KEYS if key in step}
        return self.read({"title": UNTITLED, "view": self.view_of(step), **picture})

    def share_no_setup(self) -> None:
        """Moves the set-up that the file gives to every step into the steps, so that a new picture is spared it."""
        if shared := flat_settings(self.head.pop("setup", {})):
            for step in self.steps:
                if self.view_of(step) != NO_PICTURE:
                    step["setup"] = shared | flat_settings(step.get("setup", {}))

    def allow_formulas(self) -> None:
        """Changes to the newest format, in which every text reads as it did."""
        if not self.is_markdown:
            for number, step in enumerate(self.steps, 1):
                with naming_step(number, step.get("title")):
                    try:
                        _escape_texts(step)
                    except (TypeError, AttributeError):
                        self.read(step)  # it names the key whose value is of the wrong kind
                        raise
            if isinstance(rules := self.head.get("rules"), str):  # in format 1, each line is a paragraph
                lines = filter(None, map(str.strip, rules.splitlines()))
                self.head["rules"] = _escaped("rules", "\n\n".join(lines), len(rules))
            self.head["format"] = NEWEST_FORMAT

    def text(self) -> str:
        before = dict(parse_toml(self.source))
        head, *written = sections(self.source)
        tables = before.pop("step") if written else []  # otherwise, any steps are one key of the head
        is_converted = self.is_markdown and not is_markdown(before)

        def text_of(section: Section, old: dict[str, Any], new: dict[str, Any], order: list[str]) -> str:
            # Format 2 refuses some escapes, as in "\tau", so a text that has one is written afresh.
            stale = [one.key for one in section if is_converted and re.search(r"\\[bfnrt]", one.text)]
            return revised(section, old | dict.fromkeys(filter(None, stale)), new, order)

        texts = [text_of(head, before, self.head, LESSON_KEYS)]
        for step in self.steps:
            origin = self.origins.get(step["id"]) if written else None
            section, old = (NEW_STEP, {}) if origin is None else (written[origin], tables[origin])
            texts.append(text_of(section, old, step, STEP_KEYS))
        return "".join(texts)

    def retitled(self, title: str) -> str:
        """The text that it was opened from, with nothing changed but the title."""
        head, *steps = sections(self.source)
        text = revised(head, {"title": self.head.get("title")}, {"title": title}, LESSON_KEYS)
        text += "".join(statement.text for step in steps for statement in step)
        lesson_table(text)  # refuses one that has grown too long
        return text

    def kept(self) -> Data:
        """The change to the data that stores it."""
        text = self.text()
        if len(self.steps) > MAX_STEPS or len(text) > MAX_CHARACTERS:
            raise KvizError(
                f"The lecture is full: it may have {MAX_STEPS} steps and {MAX_CHARACTERS:,} characters. "
                "Start a new one on the Teach page."
            )
        lesson_table(text)  # a text that could not be opened again must not replace one that can
        return {library.DRAFT_SLOT: self.name, library.slot_of(self.name): text}


def _give_ids(steps: list[StepTable]) -> None:
    """Gives an id to each step that has none of its own. The same steps get the same ids, under any title."""
    taken, digest = set(), library.digest_of(repr(steps))
    for number, step in enumerate(steps, 1):
        if not isinstance(step.get("id"), str) or not 0 < len(step["id"]) <= MAX_TEXT or step["id"] in taken:
            step["id"] = library.digest_of(f"{digest} {number}")[:8]
        taken.add(step["id"])


def _escaped(key: str, words: str, length_before: int) -> str:
    escaped = markdown.escaped(words)
    if length_before <= MAX_TEXT < len(escaped):
        raise KvizError(f"With formulas allowed, its “{key}” would be too long. Shorten it first.")
    return escaped


def _escape_texts(step: StepTable) -> None:
    for table in (step, *step.get("answer", []), *step.get("slip", [])):
        for key in table.keys() & {"title", "text", "question", "task", "explain", "say", "why"}:
            # In format 1, an empty line starts a paragraph only in these two.
            words = table[key] if key in ("text", "explain") else re.sub(r"\n\s*\n", "\n", table[key])
            table[key] = _escaped(key, words, len(words))
    for key in step.keys() & {"goal", "watch"}:
        step[key] = {markdown.escaped(words): value for words, value in step[key].items()}
