"""A lesson that is being written. It is kept as the text of its file, and may have faults meanwhile."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import tomli_w

from kviz.errors import KvizError
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.bounded_toml import MAX_CHARACTERS, check_bounds
from kviz.lessons.lesson_file import MAX_STEPS, MAX_TEXT, flat_settings, lesson_table

StepTable = dict[str, Any]  # as docs/lessons.md describes it
FIRST_TITLE, MAX_TITLE = "My lecture", 120


@dataclass
class Draft:
    name: str
    title: str
    summary: str
    steps: list[StepTable]

    @classmethod
    def open(cls, name: str, data: Data) -> "Draft":
        """What the file gives to every step moves into the steps, so that each can be replaced alone."""
        source = library.source_of(name, data)
        try:
            table = copy.deepcopy(lesson_table(source))
            shared = flat_settings(table.get("setup", {}))
            steps = [
                {"view": table.get("view", "playground"), **step}
                | {"setup": shared | flat_settings(step.get("setup", {}))}
                for step in table.get("step", [])
            ]
        except KvizError as error:
            raise KvizError(f"The lecture is damaged. {error}") from error
        except (TypeError, AttributeError) as error:
            raise KvizError(
                "The stored lecture is damaged. Load its file again, or start a new one."
            ) from error
        _give_ids(steps)
        return cls(name, str(table.get("title", "")), str(table.get("summary", "")), steps)

    @classmethod
    def current(cls, data: Data) -> "Draft | None":
        """The one that "Add to my lecture" adds to."""
        name = str(data.get(library.DRAFT_SLOT))
        return cls.open(name, data) if library.slot_of(name) in data else None

    @classmethod
    def new(cls, data: Data) -> "Draft":
        """An empty lecture. One that is there already is used again."""
        return cls("", FIRST_TITLE, summary="", steps=[]).named_in(data)

    def named_in(self, data: Data) -> "Draft":
        """This draft under a new name, or under that of the lecture which has the same text."""
        return replace(self, name=library.name_with_text(self.text(), data) or library.new_name())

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

    def text(self) -> str:
        head = tomli_w.dumps(_without_empty({"title": self.title or FIRST_TITLE, "summary": self.summary}))
        return head + "".join(f"\n{_step_text(step)}" for step in self.steps)

    def kept(self) -> Data:
        """The change to the data that stores it."""
        text = self.text()
        if len(self.steps) > MAX_STEPS or len(text) > MAX_CHARACTERS:
            raise KvizError(
                f"The lecture is full: it may have {MAX_STEPS} steps and {MAX_CHARACTERS:,} characters. "
                "Start a new one on the Learn page."
            )
        check_bounds(text)
        return {library.DRAFT_SLOT: self.name, library.slot_of(self.name): text}


def _give_ids(steps: list[StepTable]) -> None:
    """Gives an id to each step that has none of its own. The same steps get the same ids, under any title."""
    taken, digest = set(), library.digest_of(repr(steps))
    for number, step in enumerate(steps, 1):
        if not isinstance(step.get("id"), str) or not 0 < len(step["id"]) <= MAX_TEXT or step["id"] in taken:
            step["id"] = library.digest_of(f"{digest} {number}")[:8]
        taken.add(step["id"])


def _without_empty(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}


def _step_text(step: StepTable) -> str:
    """Under a line that says [[step]]. A list of short tables would otherwise be written on one line."""
    table = _without_empty(step) | {"title": step.get("title") or "Untitled", "setup": step.get("setup", {})}
    text = tomli_w.dumps({"step": table})
    return "[[step]]" + text.removeprefix("[step]")
