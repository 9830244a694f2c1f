"""The line above a step: the way to the other steps, to the list of lessons, and to the full tab and back."""

from dataclasses import replace

from kviz.data.wording import quoted
from kviz.experiment.screen_settings import DETAIL, HIDE, PRESENT
from kviz.experiment.setting_types import Changes
from kviz.lessons.attempt import Attempt, step_settings
from kviz.lessons.card import title
from kviz.lessons.lesson import Lesson
from kviz.lessons.placeholders import short_text
from kviz.lessons.places import BACK_KEYS, NEXT_KEYS, TO_CONTENTS, going_to
from kviz.lessons.step_results import by_result
from kviz.practice.results import Result
from kviz.practice.standings import LOOKS
from kviz.stage.controls import button
from kviz.stage.node_text import plain
from kviz.stage.nodes import menu, span, strong
from kviz.stage.protocol import Node, Patch
from kviz.stage.protocol.work import FromStep

MOST_STEP_BUTTONS = 10


def _arrows(lesson: Lesson, number: int) -> list[Node]:
    last = len(lesson.steps)
    end = lesson.last_page if lesson.rules else last  # the rules are a slide too
    titles = [
        button(
            [f"{'▸ ' if n == number else ''}{n}. ", *short_text(step.title, step)],
            going_to(lesson, n),
            id=f"step.{n}",
        )
        for n, step in enumerate(lesson.steps, 1)
    ]
    back, onward = going_to(lesson, max(number - 1, 1)), going_to(lesson, min(number + 1, end))
    return [
        button(
            "‹ Back",
            back,
            id="previous_step",
            keys=BACK_KEYS,
            help="Go to the step before",
            disabled=number == 1,
        ),
        menu(f"{number} of {last}", *titles, id="step_list"),
        button(
            "Next ›",
            onward,
            id="next_step",
            keys=NEXT_KEYS,
            help="Go to the next step. Press ? to list the keys",
            disabled=number == end,
        ),
    ]


def _sign(result: Result | None) -> Node:
    return span(f" {LOOKS[result].sign}", tone=LOOKS[result].tone) if result else ""


def results_button(lesson: Lesson, number: int = 0) -> Node:
    """`number` is that of the open page."""
    if lesson.last_page == len(lesson.steps):
        return None
    keys = NEXT_KEYS if number == len(lesson.steps) <= MOST_STEP_BUTTONS else None
    return button(
        "Results",
        going_to(lesson, lesson.last_page),
        id="to_results",
        keys=keys,
        pressed=number == lesson.last_page,
    )


def step_buttons(lesson: Lesson, number: int = 0) -> list[Node]:
    """One for each step, with the sign of its result. `number` is the open one."""
    keys = {number - 1: BACK_KEYS, number + 1: NEXT_KEYS} if number else {}
    return [
        button(
            [str(n), by_result(step, _sign)],
            going_to(lesson, n),
            id=f"step.{n}",
            keys=keys.get(n),
            help=plain(short_text(step.title, step)),
            pressed=n == number,
        )
        for n, step in enumerate(lesson.steps, 1)
    ]


def present_button(lesson: Lesson, *, goto: str = "") -> Node:
    start = going_to(lesson, 1)
    presenting = replace(start, settings={**start.settings, PRESENT.name: True}, goto=goto)
    return button(
        "Present",
        presenting,
        id=f"present.{lesson.name}",
        help=f"Show {quoted(lesson.title)} to a class, one step at a time",
    )


def study_tools(lesson: Lesson, number: int) -> list[Node]:
    is_short = len(lesson.steps) <= MOST_STEP_BUTTONS
    return [
        button("‹ All lessons", TO_CONTENTS, id="all_lessons"),
        strong(f"\u00a0{lesson.title}\u00a0"),
        *(step_buttons(lesson, number) if is_short else _arrows(lesson, number)),
        results_button(lesson, number),
        button(
            "Start again",
            "lesson.restart",
            help="Restore this step's settings, and ask for its prediction again"
            if lesson.steps[number - 1].answers
            else "Restore this step's settings",
        ),
    ]


def slide_tools(lesson: Lesson, number: int) -> list[Node]:
    step = lesson.steps[number - 1]
    return [
        title(step),
        *_arrows(lesson, number),
        button(
            "All controls",
            "lesson.wander",
            help="Open this picture on its own tab, with everything that the tab offers",
            disabled=not step.has_picture,
        ),
        button("Exit", Patch({PRESENT.name: False}), id="exit", help="Stop presenting, or press P"),
    ]


def to_full_tab(attempt: Attempt, name: str, number: int, *, for_editor: bool = False) -> Patch:
    """Opens the step's picture on its own tab, in a new workspace."""
    step = attempt.step
    hidden = [panel.name for panel in attempt.scene.panels if step.panels and panel.name not in step.panels]
    screen: Changes = {
        DETAIL.name: not step.simple,
        HIDE.name: ",".join(hidden) if for_editor else None,
    }
    settings = {setting.name: attempt.settings[setting] for setting in step_settings(step)}
    from_step = FromStep(lesson=name, number=number, step_id=step.id, for_editor=for_editor)
    return Patch({**settings, **screen}, data=attempt.slots, from_step=from_step, goto=step.view)


def back_to_step(step: FromStep) -> list[Node]:
    """For every tab of a workspace that was opened on a step's picture. A clicker's keys lead back too."""
    back, number = Patch(goes_back=True), step["number"]
    if not step["for_editor"]:
        return [
            button(
                f"‹ Back to step {number}", back, id="to_step", keys=[*BACK_KEYS, *NEXT_KEYS], primary=True
            )
        ]
    update = {"name": step["lesson"], "step": step["step_id"]}
    return [
        button(f"Update step {number}", "lecture.keep", update, primary=True),
        button("Cancel", back, id="to_step"),
    ]
