"""The boxes and checklists that the parts of the editor's form are made of."""

from dataclasses import dataclass
from typing import Any

from kviz.lessons.attempt import Attempt
from kviz.lessons.draft import Draft, StepTable
from kviz.lessons.lesson_file import MAX_TEXT
from kviz.stage.controls import checkbox, writing
from kviz.stage.nodes import menu
from kviz.stage.protocol import Node

MOST_TYPED = 10 * MAX_TEXT  # a long pasted text is kept whole, and its step says that it is too long


@dataclass(frozen=True)
class StepFields:
    draft: Draft
    number: int
    picture: Attempt | None  # if the step has one, and it can be drawn now

    @property
    def _table(self) -> StepTable:
        return self.draft.step(self.number)

    @property
    def _address(self) -> tuple[str, str]:
        return self.draft.name, self._table["id"]

    def _value(self, key: str, kind: type) -> Any:
        """A value of the wrong type is shown as an empty one. The editor's status line names it."""
        found = self._table.get(key)
        return found if isinstance(found, kind) else kind()

    def _box(self, label: str, key: str, lines: int = 2) -> Node:
        words = self._value(key, str)
        return writing(label, words, "edit.set", *self._address, key, lines=lines, limit=MOST_TYPED)

    def _panels_menu(self, label: str, key: str, *more: Node) -> Node:
        if self.picture is None:
            return None
        step = self.picture.step
        titles = {panel.name: panel.title or panel.name for panel in self.picture.scene.panels}
        chosen = list((key == "first_panels" and step.first_panels) or step.panels or titles)
        boxes = [
            checkbox(
                titles.get(name, name),
                name in chosen,
                "edit.tick",
                (*self._address, key, name, name not in chosen, chosen),
                disabled=chosen == [name],
            )
            for name in dict.fromkeys([*titles, *chosen])
        ]
        return menu(f"{label} ({len(chosen)})", *boxes, *more, id=f"choose.{key}")
