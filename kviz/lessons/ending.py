"""The last page of a lesson: its rules, the student's result, and what to do next."""

from dataclasses import replace
from itertools import pairwise

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons import library, navigation, progress
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.placeholders import short_text
from kviz.lessons.places import BACK_KEYS, LESSON, STEP, TO_CONTENTS, going_to
from kviz.lessons.step_results import MISSED, by_result
from kviz.practice.places import TO_PRACTICE, kind_buttons
from kviz.practice.results import Result
from kviz.practice.showing import paragraphs
from kviz.practice.standings import labelled
from kviz.stage import markdown
from kviz.stage.controls import button
from kviz.stage.nodes import first_of, row, span, stack, strong, table, tally, text
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.typesetting import check_amount
from kviz.stage.view import View

RULES_TITLE = "What to remember"


def rules_of(lesson: Lesson) -> list[Node]:
    if not lesson.is_markdown:
        return [text(line) for line in lesson.rules.splitlines() if line.strip()]
    try:
        check_amount(list(markdown.formulas(lesson.rules)))
    except KvizError as error:
        return [text(str(error), tone="warn")]
    return paragraphs(lesson.rules)


def _if_missed(lesson: Lesson, number: int, words: str, *, primary: bool = False) -> Node:
    step = lesson.steps[number - 1]
    patch = replace(going_to(lesson, number), data=progress.trying_again(step))
    again = button(words, patch, id=f"again.{number}", primary=primary)
    return by_result(step, lambda result: again if result in MISSED else "")


def _step_row(lesson: Lesson, number: int, step: Step) -> list[Node]:
    opening = button("Open", going_to(lesson, number), id=f"open.{number}")
    return [
        [f"{number}. ", *short_text(step.title, step)],
        by_result(step, lambda result: labelled(result) if result else span("not\u00a0done", tone="muted")),
        first_of(_if_missed(lesson, number, "Try again"), opening),
    ]


def _results_panel(lesson: Lesson) -> Panel:
    asking = {number: step for number, step in enumerate(lesson.steps, 1) if step.asks}
    right = [by_result(step, lambda result: "✓" * (result is Result.FIRST_TIME)) for step in asking.values()]
    body = [
        text(strong(tally(*right), f" of {len(asking)}"), " right first time.", tone="large"),
        table([], [_step_row(lesson, number, step) for number, step in asking.items()], prose=True),
        row(first_of(*(_if_missed(lesson, number, "Try what I missed", primary=True) for number in asking))),
    ]
    return Panel(name="results", title="Your result", body=body)


def _next_panel(lesson: Lesson, following: Lesson | None, *, has_practice: bool) -> Panel:
    onward = following and button(
        f"Next lesson: {quoted(following.title)}", going_to(following, 1), id="next_lesson", primary=True
    )
    body = [row(onward or button("All lessons", TO_CONTENTS, id="to_contents"))]
    if has_practice:
        kinds = kind_buttons(
            [step.view for step in lesson.steps if step.view != "playground"],
            *(step.problem for step in lesson.steps),
        )
        body += [
            text("Practise on paper:"),
            row(*kinds, button("All problems", TO_PRACTICE, id="to_practice")),
        ]
    return Panel(name="next", title="What next", body=body)


def ending_scene(lesson: Lesson, following: Lesson | None, *, has_practice: bool) -> Scene:
    panels = [
        Panel(name="rules", title=RULES_TITLE, body=rules_of(lesson)) if lesson.rules else None,
        _results_panel(lesson) if any(step.asks for step in lesson.steps) else None,
    ]
    shown = [*filter(None, panels)]
    left, right = shown[0].name, shown[-1].name
    areas = [f"{left} {right}", f"next {right}"] if len(shown) > 1 else [f"{left} next"]
    return Scene(
        panels=[*shown, _next_panel(lesson, following, has_practice=has_practice)],
        areas=areas,
        columns="1fr 1fr",
        rows="auto 1fr" if len(shown) > 1 else "auto",
        form="page",
    )


def ending_tools(lesson: Lesson) -> list[Node]:
    is_short = len(lesson.steps) <= navigation.MOST_STEP_BUTTONS
    back = button("‹ Back", going_to(lesson, len(lesson.steps)), id="previous_step")
    return [
        button("‹ All lessons", TO_CONTENTS, id="all_lessons"),
        strong(f"\u00a0{lesson.title}\u00a0"),
        *(navigation.step_buttons(lesson, lesson.last_page) if is_short else [back]),
        navigation.results_button(lesson, lesson.last_page),
    ]


def rules_slide(lesson: Lesson) -> Scene:
    """What a class is shown in place of the last page."""
    return Scene(panels=[], areas=[], controls=[stack(*rules_of(lesson))], form="slide")


def rules_tools(lesson: Lesson) -> list[Node]:
    back = button("‹ Back", going_to(lesson, len(lesson.steps)), id="previous_step", keys=BACK_KEYS)
    return [text(RULES_TITLE, tone="title"), back, button("Exit", Patch({PRESENT.name: False}), id="exit")]


def ending_view(lesson: Lesson) -> View:
    course = list(library.built_in().values())
    following = next((after for one, after in pairwise(course) if one is lesson), None)

    def is_slide(settings: Settings) -> bool:
        return settings[PRESENT] and bool(lesson.rules)

    def build(settings: Settings, data: Data) -> Scene:
        return (
            rules_slide(lesson) if is_slide(settings) else ending_scene(lesson, following, has_practice=True)
        )

    return View(
        name="lessons",
        title="Lessons",
        screens=Screen(build=build),
        settings=[LESSON, STEP],
        slots=[library.slot_of(lesson.name)],
        tools=lambda settings, data: rules_tools(lesson) if is_slide(settings) else ending_tools(lesson),
        uses_points=lambda settings: False,
        shows_work=False,
        place=f"{lesson.name}/{lesson.last_page}",
        link_keys=lambda settings: [LESSON.name, STEP.name],
    )
