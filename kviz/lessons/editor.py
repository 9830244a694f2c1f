"""The editor of a lecture: the list of its steps, and a preview and a form for one of them."""

import contextlib
from dataclasses import replace
from functools import partial
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.jobs import Pending
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.attempt import Attempt
from kviz.lessons.checks import check_step
from kviz.lessons.draft import MAX_TITLE, Draft, StepTable
from kviz.lessons.lesson_file import MAX_TEXT
from kviz.lessons.open_step import OpenStep
from kviz.lessons.places import EDIT, LESSON, STEP, TO_TEACH, going_to_edit
from kviz.lessons.preview import preview
from kviz.lessons.step_form import StepForm
from kviz.lessons.step_pictures import opening_on_tab
from kviz.stage import markdown
from kviz.stage.controls import button, writing
from kviz.stage.node_text import plain
from kviz.stage.nodes import row, span, stack, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import Action, View

HOW_TO_ADD = "To add a step with a picture, set it up on any tab, and choose Share → Add to my lecture."


def _caption(draft: Draft, number: int) -> str:
    table = draft.step(number)
    title = str(table.get("title", ""))[:MAX_TITLE]
    caption = f"{number}. {plain(markdown.line(title)) if draft.is_markdown else title}"
    try:
        draft.read(table)
    except KvizError:
        return f"⚠ {caption}"
    return caption


def _step_tools(draft: Draft, number: int) -> list[Node]:
    """They act on the open step."""
    address, new_id = (draft.name, draft.step(number)["id"] if draft.steps else ""), draft.new_id()
    adding = button(
        "Add", "edit.add", (*address, new_id), help="Add a step for words or for a problem", once=True
    )
    if not draft.steps:
        return [adding]
    is_last = number == len(draft.steps)
    return [
        adding,
        button("Duplicate", "edit.duplicate", (*address, new_id), help=f"Duplicate step {number}", once=True),
        button("↑", "edit.move", (*address, number - 1), help=f"Move step {number} up", disabled=number == 1),
        button("↓", "edit.move", (*address, number + 1), help=f"Move step {number} down", disabled=is_last),
        button("✕", "edit.delete", address, help=f"Delete step {number}", once=True),
    ]


def _steps_panel(draft: Draft, open_number: int) -> Panel:
    steps = [
        button(
            _caption(draft, number),
            replace(going_to_edit(draft.name, number), goto=""),
            id=f"step.{number}",
            pressed=number == open_number,
        )
        for number in range(1, len(draft.steps) + 1)
    ]
    summary, rules = (str(draft.head.get(key, "")) for key in ("summary", "rules"))
    body = [
        writing("Title of the lecture", draft.title, "edit.head", draft.name, "title", limit=MAX_TITLE),
        writing("Summary (optional)", summary, "edit.head", draft.name, "summary", lines=2, limit=MAX_TEXT),
        writing(
            "Rules for the last page (optional)",
            rules,
            "edit.head",
            draft.name,
            "rules",
            lines=2,
            limit=MAX_TEXT,
        ),
        row(*_step_tools(draft, open_number)),
        stack(*steps, text(HOW_TO_ADD, tone="muted")),
    ]
    return Panel(name="steps", title="My lecture", body=body)


def _preview_panel(draft: Draft, number: int) -> Panel:
    if not draft.steps:
        shown = text(
            "This lecture has no steps yet. Press Add for a step with only words, or with a problem."
        )
    else:
        try:
            shown = preview(OpenStep(library.read_source(draft.name, draft.source), number))
        except KvizError as error:
            shown = text(str(error), tone="warn")
        except Pending:
            shown = text("The picture is being computed. You can go on writing.", tone="muted")
    return Panel(name="preview", title="On a projector of 1024 × 768", body=[shown])


def _picture(draft: Draft, table: StepTable) -> Attempt | None:
    with contextlib.suppress(KvizError, Pending):
        attempt = Attempt.fresh(draft.picture_of(table))
        return attempt if attempt.scene.panels else None
    return None


def _fault(draft: Draft, table: StepTable) -> str:
    try:
        with contextlib.suppress(Pending):
            check_step(draft.read(table))
    except KvizError as error:
        return str(error)
    return ""


def _saving_note(name: str, data: Data) -> str:
    if library.is_saved(name, data):
        return "This version of the lecture is saved in a file."
    if library.was_ever_saved(name, data):
        return "Your latest changes are kept only in this browser. They are not saved in a file."
    return "This lecture is kept only in this browser. It has never been saved to a file."


def _build(draft: Draft, number: int, settings: Settings, data: Data) -> Scene:
    form, fault = [], ""
    if draft.steps:
        table = draft.step(number)
        form, fault = StepForm(draft, number, _picture(draft, table)).nodes(), _fault(draft, table)
    warning = span(f"Step {number} is unfinished. {fault} ", tone="warn") if fault else None
    return Scene(
        panels=[_steps_panel(draft, number), _preview_panel(draft, number)],
        areas=["steps preview"],
        columns="19em 1fr",
        status=[warning, span(_saving_note(draft.name, data), tone="muted")],
        controls=form,
    )


def _tools(draft: Draft, number: int, settings: Settings, data: Data) -> list[Node]:
    first_step = Patch({LESSON.name: draft.name, STEP.name: 1, PRESENT.name: True}, replace=True)
    this_step = Patch({LESSON.name: draft.name, STEP.name: number, PRESENT.name: True}, replace=True)
    is_empty = not draft.steps
    return [
        button("‹ Teach", TO_TEACH, id="to_teach"),
        button("Present from the start", first_step, id="present_all", primary=True, disabled=is_empty),
        button("Present this step", this_step, id="present_step", disabled=is_empty),
        button("Download the lesson file", "lecture.download", draft.name, disabled=is_empty),
    ]


def editor_view(name: str, raw_number: Any, data: Data) -> View:
    draft = Draft.open(name, data)
    number = min(STEP.parse(raw_number) if STEP.accepts(raw_number) else 1, len(draft.steps))
    return View(
        name="lessons",
        title="Lessons",
        screens=Screen(build=partial(_build, draft, number)),
        settings=[LESSON, STEP, EDIT],
        actions={"edit.picture": lambda *_: opening_on_tab(draft, number)},
        slots=[library.slot_of(name)],
        uses_points=lambda settings: False,
        shows_work=False,
        place=f"{name}/editor",
        tools=partial(_tools, draft, number),
        link_keys=lambda settings: [LESSON.name],  # the link opens the lecture, and not its editor
    )


def _start_editing(event: Event, settings: Settings, data: Data) -> Patch:
    """A built-in lesson or lecture is edited as a copy."""
    if library.slot_of(str(event.value)) in data:
        name = Draft.open(event.value, data).name
        return replace(going_to_edit(name, 1), data={library.DRAFT_SLOT: name})
    draft = Draft.new(data)
    if event.value:
        original = Draft.open(event.value, data)
        original.head["title"] = f"{original.title} (my copy)"
        draft = original.named_in(data)
    return replace(going_to_edit(draft.name, 1), data=draft.kept())


MENU_ACTIONS: dict[str, Action] = {"lecture.edit": _start_editing}
