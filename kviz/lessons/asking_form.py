"""The parts of the editor's form in which a step asks: for a lettered answer, for a number, or a problem."""

import math
import re
from functools import cached_property
from typing import Any

from kviz.data.wording import quoted
from kviz.lessons.card import letter_of
from kviz.lessons.conditions import NAME
from kviz.lessons.lesson_file import MAX_TEXT, USUAL_TOLERANCE
from kviz.lessons.step_fields import MOST_TYPED, StepFields
from kviz.lessons.step_parts import has_part
from kviz.practice.kinds import KINDS
from kviz.practice.problem import written
from kviz.stage.controls import button, writing
from kviz.stage.node_text import elements
from kviz.stage.nodes import grid, menu, row, stack, text
from kviz.stage.protocol import Node

MOST_ROWS = 6  # of answers or of slips, unless a file has more


def _names_of_numbers(shown: Node) -> set[str]:
    values = [node for node in elements(shown) if node["kind"] == "value"]
    return {name for node in values if (name := node.get("alias") or node.get("metric"))}


class AskingForm(StepFields):
    def question(self) -> list[Node]:
        answers, count = self._rows("answer", fewest=2)
        lines = stack(*(self._answer(answers, index) for index in range(count)))
        if has_part(self._table, "number"):  # a fault of its file. That part has the other boxes
            return [lines]
        return [self._question_box(), lines, self._first_panels()]

    def typed_number(self) -> list[Node]:
        slips, count = self._rows("slip", fewest=1)
        number, tolerance = (str(self._table.get(key, "")) for key in ("number", "tolerance"))
        label = f"Tolerance ({USUAL_TOLERANCE} if empty, 0 for the exact number)"
        return [
            self._question_box(),
            text("The right number, such as 0.8 or 5/6", tone="muted"),
            grid("1fr auto", *self._number_boxes("Number", number, "edit.number")),
            stack(self._given_away(number.strip())),
            self._first_panels(),
            writing(label, tolerance, "edit.tolerance", *self._address, limit=MAX_TEXT),
            text("Usual slips: wrong numbers that you explain (optional)", tone="muted"),
            stack(*(self._slip(slips, index) for index in range(count))),
        ]

    def problem(self) -> list[Node]:
        kind = KINDS.get(self._value("problem", str).strip())
        return [
            row(self.kinds_menu(kind.title if kind else "Choose its kind")),
            text("kviz writes the problem, its worked solution and its picture.", tone="muted"),
        ]

    def kinds_menu(self, label: str) -> Node:
        buttons = [
            button(kind.title, "edit.set", (*self._address, "problem", name)) for name, kind in KINDS.items()
        ]
        return menu(label, grid(2, *buttons), id="choose.problem")

    def _question_box(self) -> Node:
        return self._box("What the class is asked", "question")

    def _first_panels(self) -> Node:
        return row(self._panels_menu("Panels before the answer", "first_panels"))

    def _rows(self, key: str, fewest: int) -> tuple[list[dict[str, Any]], int]:
        """The answers or the slips, and how many lines they get. The last line is for a new one."""
        rows = [one if isinstance(one, dict) else {} for one in self._value(key, list)]
        return rows, max(len(rows), min(len(rows) + 1, MOST_ROWS), fewest)

    def _answer(self, answers: list[dict[str, Any]], index: int) -> Node:
        is_begun, letter, place = index < len(answers), letter_of(index), (*self._address, index)
        answer = answers[index] if is_begun else {}
        is_right = bool(answer.get("right"))

        def box(label: str, key: str, action: str) -> Node:
            return writing(label, str(answer.get(key, "")), action, *place, lines=2, limit=MOST_TYPED)

        line = grid(
            "1fr auto auto",
            box(letter, "say", "edit.answer"),
            button(
                "correct",
                "edit.right",
                place,
                help=f"Make {letter} the correct answer",
                pressed=is_right,
                disabled=not is_begun,
            ),
            button(
                "✕",
                "edit.delete_answer",
                (*place, len(answers)),
                help=f"Delete {letter}",
                disabled=not is_begun,
                once=True,
            ),
        )
        reason = f"Why {letter} is {'correct' if is_right else 'not correct'} (optional)"
        return stack(line, box(reason, "why", "edit.why") if is_begun else None)

    def _slip(self, slips: list[dict[str, Any]], index: int) -> Node:
        is_begun, name, place = index < len(slips), f"slip {index + 1}", (*self._address, index)
        number, why = (str(slips[index].get(key, "")) if is_begun else "" for key in ("number", "why"))
        deleting = button(
            "✕",
            "edit.delete_slip",
            (*place, len(slips)),
            help=f"Delete {name}",
            disabled=not is_begun,
            once=True,
        )
        box, choosing = self._number_boxes(name.capitalize(), number, "edit.slip", index)
        reason = writing(f"Why {name} is wrong", why, "edit.slip_why", *place, lines=2, limit=MOST_TYPED)
        return stack(grid("1fr auto auto", box, choosing, deleting), reason if is_begun else None)

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """By its name, each number that the picture shows."""
        if self.picture is None:
            return {}
        names = sorted(name for name in _names_of_numbers([*self.picture.nodes]) if re.fullmatch(NAME, name))
        found = {name: self.picture.now(name) for name in names}
        return {name: written(x) for name, x in found.items() if not isinstance(x, str) and math.isfinite(x)}

    def _number_boxes(self, label: str, typed: str, action: str, *index: int) -> tuple[Node, Node]:
        """A box, and a menu of the picture's numbers. The menu's label is the value of the one that is chosen."""
        place: list[str | int] = [*self._address, *index]
        chosen = typed.strip()
        buttons = [
            button(f"{name} = {number}", action, (*place, name)) for name, number in self._numbers.items()
        ]
        words = f"= {self._numbers[chosen]}" if chosen in self._numbers else "From the picture"
        choosing = menu(words, grid(2, *buttons), id=".".join(map(str, ("choose", action, *index))))
        return writing(label, typed, action, *place, limit=MAX_TEXT), choosing if buttons else stack()

    def _given_away(self, name: str) -> Node:
        if self.picture is None:
            return None
        step = self.picture.step
        for panel in self.picture.panels(step.first_panels or step.panels):
            if name in _names_of_numbers([panel.headline, panel.body]):
                words = f"The panel {quoted(panel.title or panel.name)} shows this number before the answer."
                return text(words, tone="warn")
        return None
