"""The editor of a lecture: its steps, a form for one of them, and that step's picture."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import DATA
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.attempt import Attempt, find_control, step_settings
from kviz.lessons.card import letter_of
from kviz.lessons.checks import check_step
from kviz.lessons.draft import MAX_TITLE, Draft, StepTable
from kviz.lessons.lesson_file import MAX_ITEMS, MAX_TEXT, read_step
from kviz.lessons.migrations import ids_in_lesson
from kviz.lessons.navigation import to_full_tab
from kviz.lessons.places import EDIT, LESSON, STEP, TO_TEACH, going_to_edit
from kviz.stage.controls import button, writing
from kviz.stage.node_text import label_of, plain, setting_of
from kviz.stage.nodes import divider, grid, menu, row, span, strong, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import Action, View

MOST_ANSWERS = 6
HOW_TO_ADD = "To add a step, set up a picture on any tab, and choose Share → Add to my lecture."
Address = tuple[str, str]  # a lecture's name and a step's id
_PICTURE_KEYS = ("id", "view", "setup", "data", "simple", "panels", "controls")


def _picture(table: StepTable) -> Attempt:
    """The step without its words, which may be half written."""
    bare = {key: table[key] for key in _PICTURE_KEYS if key in table}
    return Attempt.fresh(read_step({"title": "picture", **bare}, "playground", {}))


def _question_fault(table: StepTable) -> str:
    answers = table.get("answer", [])
    is_whole = (
        table.get("question", "").strip() and len(answers) > 1 and all(a["say"].strip() for a in answers)
    )
    if (answers or table.get("question")) and not is_whole:
        return "Write the question and at least two answers, with no empty one between them."
    if answers and not any(answer.get("right") for answer in answers):
        return "Press “correct” beside one of the answers."
    return ""


def _fault(table: StepTable) -> str:
    if fault := _question_fault(table):
        return fault
    try:
        check_step(read_step(table, "playground", {}))
    except KvizError as error:
        return str(error)
    return ""


def _steps_panel(draft: Draft, open_number: int) -> Panel:
    cells: list[Node] = []
    for number, step in enumerate(draft.steps, 1):
        opening = replace(going_to_edit(draft.name, number), goto="")
        address = (draft.name, step["id"])
        cells += [
            button(
                f"{'⚠ ' if _question_fault(step) else ''}{number}. {step.get('title', '')}",
                opening,
                id=f"step.{number}",
                pressed=number == open_number,
            ),
            button(
                "↑", "edit.move", (*address, number - 1), help=f"Move step {number} up", disabled=number == 1
            ),
            button(
                "↓",
                "edit.move",
                (*address, number + 1),
                help=f"Move step {number} down",
                disabled=step is draft.steps[-1],
            ),
            button("✕", "edit.delete", address, help=f"Delete step {number}", once=True),
        ]
    body = [
        writing("Title of the lecture", draft.title, "lecture.rename", draft.name, limit=MAX_TITLE),
        grid("1fr auto auto auto", *cells),
        text(HOW_TO_ADD, tone="muted"),
    ]
    return Panel(name="steps", title="Steps", body=body)


def _answer_lines(table: StepTable, address: Address) -> list[Node]:
    """One more line than there are answers, for the next."""
    answers = [*table.get("answer", []), {"say": ""}][:MOST_ANSWERS]
    return [
        grid(
            "1fr auto",
            writing(letter_of(index), answer["say"], "edit.answer", *address, index, limit=MAX_TEXT),
            button(
                "correct",
                "edit.right",
                (*address, index),
                help=f"Make {letter_of(index)} the correct answer",
                pressed=bool(answer.get("right")),
                disabled=not answer["say"],
            ),
        )
        for index, answer in enumerate(answers)
    ]


def _checklist(label: str, key: str, address: Address, names: dict[str, str], chosen: Sequence[str]) -> Node:
    def box(name: str) -> Node:
        after = [other for other in chosen if other != name] if name in chosen else [*chosen, name]
        is_last_panel = key == "panels" and not after
        words = f"{'☑' if name in chosen else '☐'} {names.get(name, name)}"
        return button(words, "edit.set", (*address, key, after), keeps_menu=True, disabled=is_last_panel)

    return menu(f"{label} ({len(chosen)})", *map(box, dict.fromkeys([*names, *chosen])), id=f"choose.{key}")


def _choosers(attempt: Attempt, address: Address) -> list[Node]:
    panels = {panel.name: panel.title or panel.name for panel in attempt.scene.panels}
    controls = {name: plain(label_of(node)) or name for node in attempt.nodes if (name := setting_of(node))}
    for name in attempt.step.controls:
        if (found := find_control(attempt.nodes, name)) and found["kind"] == "button":
            controls[name] = plain(found)
    return [
        _checklist("Panels", "panels", address, panels, attempt.step.panels or list(panels)),
        _checklist("Controls", "controls", address, controls, attempt.step.controls),
        button(
            "Change the picture", "edit.picture", help="Open this step on its own tab, and update it there"
        ),
    ]


def _form(draft: Draft, number: int, choosers: list[Node]) -> list[Node]:
    table = draft.step(number)
    address = (draft.name, table["id"])

    def box(label: str, key: str, lines: int, limit: int = MAX_TEXT) -> Node:
        return writing(label, table.get(key, ""), "edit.set", *address, key, lines=lines, limit=limit)

    asks = table.get("question") or table.get("answer")
    return [
        text(f"Step {number}", tone="title"),
        row(*choosers),
        box("Title of the step", "title", 1, MAX_TITLE),
        box("Text beside the picture", "text", 3),
        divider(),
        box("Question (optional)", "question", 2),
        *(_answer_lines(table, address) if asks else ()),
        box("Explanation (optional)", "explain", 2) if asks or table.get("explain") else None,
    ]


def _saving_note(name: str, data: Data) -> str:
    if library.is_saved(name, data):
        return "This version of the lecture is saved in a file."
    if library.was_ever_saved(name, data):
        return "Your latest changes are kept only in this browser. They are not saved in a file."
    return "This lecture is kept only in this browser. It has never been saved to a file."


def _build(draft: Draft, number: int, settings: Settings, data: Data) -> Scene:
    steps = _steps_panel(draft, number)
    if not draft.steps:
        return Scene(panels=[steps], areas=["steps"])
    table, saving_note = draft.step(number), _saving_note(draft.name, data)
    try:
        attempt = _picture(table)
        first, *others = attempt.panels(attempt.step.panels)
        choosers, fault = _choosers(attempt, (draft.name, table["id"])), _fault(table)
    except KvizError as error:
        return Scene(panels=[steps], areas=["steps"], controls=_form(draft, number, []), status=[str(error)])
    hint = " Press Present this step to see all of its panels." if others else None
    verdict = [span(f"{fault} ", tone="warn") if fault else None, saving_note, None if fault else hint]
    return Scene(
        panels=[steps, replace(first, name="preview")],
        areas=["steps preview"],
        columns="1fr 1.3fr",
        sweep=attempt.scene.sweep,
        status=[verdict],
        controls=_form(draft, number, choosers),
    )


def _tools(draft: Draft, number: int, settings: Settings, data: Data) -> list[Node]:
    first_step = Patch({LESSON.name: draft.name, STEP.name: 1, PRESENT.name: True}, replace=True)
    this_step = Patch({LESSON.name: draft.name, STEP.name: number, PRESENT.name: True}, replace=True)
    is_empty = not draft.steps
    return [
        button("‹ Teach", TO_TEACH, id="to_teach"),
        strong("\u00a0Editing my lecture\u00a0"),
        button("Present from the start", first_step, id="present_all", primary=True, disabled=is_empty),
        button("Present this step", this_step, id="present_step", disabled=is_empty),
        button("Download the lesson file", "lecture.download", draft.name, disabled=is_empty),
    ]


def update_step(name: str, step_id: str, picture: StepTable, offered: Sequence[str], data: Data) -> Patch:
    """Gives a step a new picture. `offered` names its tab's controls, with those that Layout hides.

    If Layout hides some, the step gets the others. If it hides none, the step keeps its own choice, and
    gains the controls that are new with this picture.
    """
    draft = Draft.open(name, data)
    table, number = draft.step_with(step_id), draft.number_of(step_id)
    controls = picture["controls"]
    if table["view"] == picture["view"] and set(offered) <= set(controls):
        with contextlib.suppress(KvizError):  # a picture that cannot be drawn has no choice to keep
            before, after = _picture(table).nodes, _picture({**table, **picture}).nodes
            chosen = ids_in_lesson(table["view"], table.get("controls", []))
            kept = [control for control in chosen if find_control(after, control)]
            controls = [
                *kept,
                *(new for new in controls if new not in kept and not find_control(before, new)),
            ]
    table |= {**picture, "controls": controls[:MAX_ITEMS]}
    return replace(
        going_to_edit(name, number), data=draft.kept(), goes_back=True, message=f"Step {number} is updated."
    )


def _refuse_gesture(event: Event, settings: Settings, data: Data) -> Patch:
    raise KvizError("This is only a preview. Press “Change the picture” to change it.")


def editor_view(name: str, raw_number: Any, data: Data) -> View:
    draft = Draft.open(name, data)
    wanted = STEP.parse(raw_number) if STEP.accepts(raw_number) else 1
    number, own = min(wanted, len(draft.steps)), []
    actions: dict[str, Action] = {}
    with contextlib.suppress(KvizError):  # the scene says what is wrong
        picture = _picture(draft.step(number))
        # Without the step's source of data, the link of the lecture cannot name this step's files.
        own = [setting for setting in step_settings(picture.step) if setting.name != DATA.name]
        actions = dict.fromkeys(picture.view.actions, _refuse_gesture)
    actions["edit.picture"] = lambda *_: to_full_tab(
        _picture(draft.step(number)), name, number, for_editor=True
    )
    return View(
        name="lessons",
        title="Lessons",
        screens=Screen(build=partial(_build, draft, number)),
        settings=[LESSON, STEP, EDIT, *own],
        actions=actions,
        slots=[library.slot_of(name)],
        uses_points=lambda settings: False,
        shows_work=False,
        place=f"{name}/editor",
        tools=partial(_tools, draft, number),
        link_keys=lambda settings: [LESSON.name],  # the link opens the lecture, and not its editor
    )


def _start_editing(event: Event, settings: Settings, data: Data) -> Patch:
    """A built-in lecture is edited as a copy."""
    if library.slot_of(str(event.value)) in data:
        name = Draft.open(event.value, data).name
        return replace(going_to_edit(name, 1), data={library.DRAFT_SLOT: name})
    draft = Draft.new(data)
    if event.value:
        original = Draft.open(event.value, data)
        draft = replace(original, title=f"{original.title} (my copy)").named_in(data)
    return replace(going_to_edit(draft.name, 1), data=draft.kept())


MENU_ACTIONS: dict[str, Action] = {"lecture.edit": _start_editing}
