"""The editor's form for one step. Each part keeps its place when it is empty, so that no box loses the focus."""

from kviz.lessons.asking_form import AskingForm
from kviz.lessons.attempt import find_control
from kviz.lessons.draft import MAX_TITLE, UNTITLED
from kviz.lessons.lesson import NO_PICTURE
from kviz.lessons.lesson_file import MAX_TEXT
from kviz.lessons.step_fields import StepFields
from kviz.lessons.step_parts import can_add, has_part
from kviz.stage.controls import button, checkbox, writing
from kviz.stage.node_text import label_of, plain, setting_of
from kviz.stage.nodes import divider, grid, heading, math, menu, row, span, stack, text
from kviz.stage.protocol import Node

_OFFERS = {
    "question": ("+ Question", "Ask the class to choose among lettered answers"),
    "number": ("+ Number", "Ask the class to work out a number"),
    "task": ("+ Task", None),
    "explain": ("+ Explanation", None),
}
_EXAMPLE = r"\sigma^2"


class StepForm(StepFields):
    def nodes(self) -> list[Node]:
        asking = AskingForm(self.draft, self.number, self.picture)
        offers = [
            button(words, "edit.add_part", (*self._address, part), help=about)
            for part, (words, about) in _OFFERS.items()
            if can_add(self.draft, self._table, part)
        ]
        if can_add(self.draft, self._table, "problem"):
            offers.insert(2, asking.kinds_menu("+ Problem"))
        return [
            text(f"Step {self.number}", tone="title"),
            self._picture_row(),
            self._title_box(),
            self._box("Text", "text", lines=4),
            self._about_formulas(),
            self._part("question", "Question", *asking.question()),
            self._part("number", "Number", *asking.typed_number()),
            self._part("problem", "Problem", *asking.problem()),
            self._part("task", "Task", self._box("What the student should do", "task")),
            self._part("goal", "Goals", *self._labels("goal", "The words for the goal")),
            self._part("explain", "Explanation", self._box("What is shown at the end", "explain")),
            stack(*self._watched()),
            self._part("checks", "Checks", self._checks()),
            row(*offers, self._watch_menu()),
        ]

    def _title_box(self) -> Node:
        title = self._value("title", str)
        shown = "" if title == UNTITLED else title
        return writing("Title of the step", shown, "edit.set", *self._address, "title", limit=MAX_TITLE)

    def _part(self, part: str, title: str, *nodes: Node) -> Node:
        if not has_part(self._table, part):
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
        has_picture = self.draft.view_of(self._table) != NO_PICTURE
        if not has_picture and has_part(self._table, "problem"):
            return row()
        changing = button(
            "Change the picture" if has_picture else "Add a picture",
            "edit.picture",
            help="Set up the picture on a tab, and update this step there",
        )
        is_shown = self._value("status", bool)
        status = checkbox(
            "The sentence above the panels", is_shown, "edit.set", (*self._address, "status", not is_shown)
        )
        return row(self._panels_menu("Panels", "panels", divider(), status), self._controls_menu(), changing)

    def _controls_menu(self) -> Node:
        if self.picture is None:
            return None
        nodes, chosen = self.picture.nodes, self.picture.step.controls
        labels = {name: plain(label_of(node)) or name for node in nodes if (name := setting_of(node))}
        for name in chosen:
            if (found := find_control(nodes, name)) and found["kind"] == "button":
                labels[name] = plain(found)
        boxes = [
            checkbox(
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
            checkbox(name, name in chosen, "edit.watch", (*self._address, name, name not in chosen))
            for name in sorted({*shown, *chosen})
        ]
        label = f"Numbers on a phone ({len(chosen)})"
        return menu(label, grid(2, *boxes), id="choose.watch") if boxes else None
