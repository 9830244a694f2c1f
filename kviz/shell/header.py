"""What frames every tab: its question, the switch to the user's data, and the button for more."""

from dataclasses import replace

from kviz.data.wording import quoted
from kviz.experiment.screen_settings import DETAIL, HINT, START
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons.library import built_in
from kviz.lessons.navigation import back_to_step
from kviz.lessons.places import going_to
from kviz.practice.places import practice_menu
from kviz.shell.links import uploads_in_use
from kviz.stage.controls import button
from kviz.stage.nodes import joined, menu, row
from kviz.stage.protocol import Node, Patch
from kviz.stage.protocol.messages import Question
from kviz.stage.protocol.work import WayBack
from kviz.stage.view import View

_STARTS = {
    "example": ("Example", "Show this tab's example"),
    "mine": ("My data", "Work on the Playground's data and model on this tab"),
}


def question_line(view: View, settings: Settings) -> Question | None:
    guide = view.guide_for(settings)
    if guide is None:
        return None
    lesson, number = built_in()[guide.lesson], list(built_in()).index(guide.lesson) + 1
    to_lesson = replace(going_to(lesson, 1), goto="lessons")
    onward = [
        button(f"Lesson {number}: {lesson.title}", to_lesson, id="to_lesson"),
        practice_menu(view.name),
        menu("Demonstrations", *view.demonstrations, id="demonstrations") if view.demonstrations else None,
        button("Keyboard shortcuts", "keys", help="Or press ?"),
    ]
    return Question(
        text=guide.question,
        first_step=settings[HINT] or guide.first_step,
        links=[menu("Explain", row(*onward), *guide.explanation, id="explain")],
    )


def _start_switch(view: View, settings: Settings) -> Node:
    if view.guide_for(settings) is None or view.shows_own_experiment:
        return None
    start = settings[START]
    options = [
        button(
            label,
            Patch({START.name: name, HINT.name: None}),
            id=f"start.{name}",
            pressed=name == start,
            help=hint,
        )
        for name, (label, hint) in _STARTS.items()
    ]
    again = button(
        "↺",
        Patch(view.example, replace=True, keeps_earlier=True),
        id="restart_example",
        help="Start this tab's example again",
        disabled=start == "mine",
    )
    return joined(*options, again)


def _back_buttons(way_back: WayBack | None) -> list[Node]:
    if way_back is None:
        return []
    if way_back["step"]:
        return back_to_step(way_back["step"])
    name = way_back["name"]
    hint = f"Open {quoted(name)} again. My work lists both." if name else None
    return [button("‹ Back to my experiment", Patch(goes_back=True), id="go_back", help=hint, primary=True)]


def view_tools(
    view: View, settings: Settings, data: Data, *, is_embedded: bool, way_back: WayBack | None = None
) -> list[Node]:
    """The buttons above a view. An embedded view has none, unless it is a step of a lesson."""
    if is_embedded and not view.place:
        return []
    back = [] if view.place else _back_buttons(way_back)
    return [*back, _start_switch(view, settings), *view.shown_tools(settings, data)]


def view_controls(view: View, settings: Settings, data: Data) -> list[Node]:
    """The view's controls. While a link waits for a file, all are shown, so that it can be uploaded."""
    is_waiting = any(upload.is_awaited(settings, data) for upload in uploads_in_use(view, settings))
    return view.controls(settings.changed({DETAIL.name: True}) if is_waiting else settings, data)


def more_button(view: View, settings: Settings) -> Node:
    if view.guide_for(settings) is None:
        return None
    if settings[DETAIL]:
        return button(
            "◂ Less", Patch({DETAIL.name: False}), id="less", help="Show only the main panels and controls"
        )
    return button("More ▸", Patch({DETAIL.name: True}), id="more", help="Show every panel and control")
