"""The editor's form for one step. Each part keeps its place when it is empty, so that no box loses the focus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kviz.lessons.attempt import Attempt, find_control
from kviz.lessons.card import letter_of
from kviz.lessons.draft import MAX_TITLE, UNTITLED, Draft
from kviz.lessons.edits import PARTS
from kviz.lessons.lesson import NO_PICTURE
from kviz.lessons.lesson_file import MAX_TEXT
from kviz.stage.controls import button, writing
from kviz.stage.node_text import label_of, plain, setting_of
from kviz.stage.nodes import divider, grid, heading, math, menu, row, span, stack, text
from kviz.stage.protocol import Node

MOST_ANSWERS = 6
_MOST_TYPED = 10 * MAX_TEXT  # a long pasted text is kept whole, and its step says that it is too long
_OFFERS = {"question": "+ Question", "task": "+ Task", "explain": "+ Explanation"}
_EXAMPLE = r"\sigma^2"


def _checkbox(words: str, is_on: bool, action: str, value: Sequence[Any], *, disabled: bool = False) -> Node:
    return button(f"{'☑' if is_on else '☐'} {words}", action, value, keeps_menu=True, disabled=disabled)


@dataclass(frozen=True)
class StepForm:
    draft: Draft
    number: int
    picture: Attempt | None  # if the step has one, and it can be drawn now

    def nodes(self) -> list[Node]:
        offers = [
            button(words, "edit.add_part", (*self._address, part))
            for part, words in _OFFERS.items()
            if not self._has(part)
        ]
        return [
            text(f"Step {self.number}", tone="title"),
            self._picture_row(),
            self._title_box(),
            self._box("Text", "text", lines=4),
            self._about_formulas(),
            self._part("question", "Question", *self._question()),
            self._part("task", "Task", self._box("What the student should do", "task")),
            self._part("goal", "Goals", *self._labels("goal", "The words for the goal")),
            self._part("explain", "Explanation", self._box("What is shown at the end", "explain")),
            stack(*self._watched()),
            self._part("checks", "Checks", self._checks()),
            row(*offers, self._watch_menu()),
        ]

    @property
    def _address(self) -> tuple[str, str]:
        return self.draft.name, self.draft.step(self.number)["id"]

    def _value(self, key: str, kind: type) -> Any:
        """A value of the wrong type is shown as an empty one. The editor's status line names it."""
        found = self.draft.step(self.number).get(key)
        return found if isinstance(found, kind) else kind()

    def _has(self, part: str) -> bool:
        return any(key in self.draft.step(self.number) for key in PARTS[part])

    def _title_box(self) -> Node:
        title = self._value("title", str)
        shown = "" if title == UNTITLED else title
        return writing("Title of the step", shown, "edit.set", *self._address, "title", limit=MAX_TITLE)

    def _box(self, label: str, key: str, lines: int = 2) -> Node:
        words = self._value(key, str)
        return writing(label, words, "edit.set", *self._address, key, lines=lines, limit=_MOST_TYPED)

    def _part(self, part: str, title: str, *nodes: Node) -> Node:
        if not self._has(part):
            return stack()
        removing = button(
            "Remove",
            "edit.remove_part",
            (*self._address, part),
            help=f"Remove the {title.lower()}",
            once=True,
        )
        return stack(divider(), grid("1fr auto", heading(title), removing), *nodes)

    def _about_formulas(self) -> Node:
        if self.draft.is_markdown:
            inline, displayed = span(f"${_EXAMPLE}$", tone="typed"), span("$$…$$", tone="typed")
            parts = [
                "Type ",
                inline,
                " for ",
                math(_EXAMPLE),
                ", or ",
                displayed,
                " for a formula on its own line.",
            ]
            return text(*parts, tone="muted")
        allowing = button("Allow formulas", "edit.formulas", [self.draft.name], help="In the whole lecture")
        return text("This lecture shows its texts as typed. ", allowing, tone="muted")

    def _question(self) -> list[Node]:
        answers = [answer if isinstance(answer, dict) else {} for answer in self._value("answer", list)]
        count = max(len(answers), min(len(answers) + 1, MOST_ANSWERS), 2)
        return [
            self._box("What the class is asked", "question"),
            stack(*(self._answer(answers, index) for index in range(count))),
            row(self._panels_menu("Panels before the answer", "first_panels")),
        ]

    def _answer(self, answers: list[dict[str, Any]], index: int) -> Node:
        is_begun, letter, place = index < len(answers), letter_of(index), (*self._address, index)
        answer = answers[index] if is_begun else {}
        is_right = bool(answer.get("right"))

        def box(label: str, key: str, action: str) -> Node:
            return writing(label, str(answer.get(key, "")), action, *place, lines=2, limit=_MOST_TYPED)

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

    def _labels(self, key: str, about: str) -> list[Node]:
        return [
            writing(f"{about} {meaning}", words, "edit.label", *self._address, key, index, limit=MAX_TEXT)
            for index, (words, meaning) in enumerate(self._value(key, dict).items())
        ]

    def _watched(self) -> list[Node]:
        boxes = self._labels("watch", "The words for")
        return [divider(), heading("Numbers beside the controls on a phone"), *boxes] if boxes else []

    def _checks(self) -> Node:
        others = [item.get("check") for item in self._value("elsewhere", list) if isinstance(item, dict)]
        claims = "; ".join(map(str, [*self._value("checks", list), *others]))
        return text("kviz tests these claims of the text: ", span(claims, tone="typed"), tone="muted")

    def _picture_row(self) -> Node:
        has_picture = self.draft.view_of(self.draft.step(self.number)) != NO_PICTURE
        changing = button(
            "Change the picture" if has_picture else "Add a picture",
            "edit.picture",
            help="Set up the picture on a tab, and update this step there",
        )
        is_shown = self._value("status", bool)
        status = _checkbox(
            "The sentence above the panels", is_shown, "edit.set", (*self._address, "status", not is_shown)
        )
        return row(self._panels_menu("Panels", "panels", divider(), status), self._controls_menu(), changing)

    def _panels_menu(self, label: str, key: str, *more: Node) -> Node:
        if self.picture is None:
            return None
        step = self.picture.step
        titles = {panel.name: panel.title or panel.name for panel in self.picture.scene.panels}
        chosen = list((key == "first_panels" and step.first_panels) or step.panels or titles)
        boxes = [
            _checkbox(
                titles.get(name, name),
                name in chosen,
                "edit.tick",
                (*self._address, key, name, name not in chosen, chosen),
                disabled=chosen == [name],
            )
            for name in dict.fromkeys([*titles, *chosen])
        ]
        return menu(f"{label} ({len(chosen)})", *boxes, *more, id=f"choose.{key}")

    def _controls_menu(self) -> Node:
        if self.picture is None:
            return None
        nodes, chosen = self.picture.nodes, self.picture.step.controls
        labels = {name: plain(label_of(node)) or name for node in nodes if (name := setting_of(node))}
        for name in chosen:
            if (found := find_control(nodes, name)) and found["kind"] == "button":
                labels[name] = plain(found)
        boxes = [
            _checkbox(
                labels.get(name, name),
                name in chosen,
                "edit.tick",
                (*self._address, "controls", name, name not in chosen, []),
            )
            for name in dict.fromkeys([*labels, *chosen])
        ]
        return menu(f"Controls ({len(chosen)})", grid(2, *boxes), id="choose.controls")

    def _watch_menu(self) -> Node:
        nodes = self.picture.nodes if self.picture else []
        chosen = [str(name) for name in self._value("watch", dict).values()]
        shown = [metric for node in nodes if node["kind"] == "value" and (metric := node.get("metric"))]
        boxes = [
            _checkbox(name, name in chosen, "edit.watch", (*self._address, name, name not in chosen))
            for name in sorted({*shown, *chosen})
        ]
        label = f"Numbers on a phone ({len(chosen)})"
        return menu(label, grid(2, *boxes), id="choose.watch") if boxes else None
