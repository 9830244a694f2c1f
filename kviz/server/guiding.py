"""What frames every tab: its question, the switch to the user's data, and the button for more."""

from dataclasses import replace

from kviz.experiment.screen_settings import DETAIL, HINT, START
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons.library import built_in
from kviz.lessons.navigation import way_back
from kviz.lessons.places import going_to
from kviz.server.links import uploads_in_use
from kviz.stage.controls import button
from kviz.stage.nodes import joined, menu
from kviz.stage.protocol import Node, Patch
from kviz.stage.protocol.messages import Question
from kviz.stage.view import View

_STARTS = {
    "example": ("Example", "Show this tab's example"),
    "mine": ("My data", "Show the Playground's data and model on this tab"),
}


def question_line(view: View, settings: Settings) -> Question | None:
    guide = view.guide_for(settings)
    if guide is None:
        return None
    lesson, number = built_in()[guide.lesson], list(built_in()).index(guide.lesson) + 1
    to_lesson = replace(going_to(lesson, 1), goto="lessons")
    return Question(
        text=guide.question,
        first_step=settings[HINT] or guide.first_step,
        links=[menu("Explain", *guide.explanation), button(f"Lesson {number}", to_lesson, help=lesson.title)],
    )


def _start_switch(view: View, settings: Settings) -> Node:
    start = settings[START]
    if view.guide is None or (view.shows_own_experiment and start == "mine"):
        return None
    if view.shows_own_experiment:
        return button("‹ Back to my experiment", Patch({START.name: "mine"}), primary=True)
    options = [
        button(label, Patch({START.name: name}), pressed=name == start, help=hint)
        for name, (label, hint) in _STARTS.items()
    ]
    again = Patch({START.name: "mine" if start == "mine" else "example"}, replace=True)
    return joined(
        *options, button("↺", again, help="Start again: drop the changes that you made on this tab")
    )


def view_tools(view: View, settings: Settings, data: Data, *, is_embedded: bool) -> list[Node]:
    """An embedded lesson keeps the way to its other steps. Any other embedded view has no tools."""
    if is_embedded and not view.place:
        return []
    own = view.tools(settings, data) if view.tools else ()
    back = [] if view.name == "lessons" else way_back(settings)
    is_borrowed = bool(back) and settings[START] == "given"
    return [*back, None if is_borrowed else _start_switch(view, settings), *own]


def view_controls(view: View, settings: Settings, data: Data) -> list[Node]:
    """Where a link waits for a file, the full controls have the button that uploads it."""
    is_waiting = any(upload.is_awaited(settings, data) for upload in uploads_in_use(view, settings))
    if view.main_controls is None or settings[DETAIL] or is_waiting:
        return list(view.controls(settings, data))
    return list(view.main_controls(settings, data))


def more_button(view: View, settings: Settings) -> Node:
    if view.main_controls is None:
        return None
    if settings[DETAIL]:
        return button("◂ Less", Patch({DETAIL.name: False}), help="Show only the main panels and controls")
    return button("More ▸", Patch({DETAIL.name: True}), help="Show every panel and control")
