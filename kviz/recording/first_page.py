"""The pages of a published site that are not steps: its list of lessons, and the last page of each lesson."""

from collections.abc import Sequence

from kviz.experiment.setting_types import Settings
from kviz.lessons import glossary, progress
from kviz.lessons.answer_sheet import downloading, handing_in
from kviz.lessons.ending import ending_scene, ending_tools, rules_slide, rules_tools
from kviz.lessons.glossary_panel import term_table
from kviz.lessons.lesson import Lesson
from kviz.lessons.navigation import present_button, results_button, step_buttons
from kviz.recording.answers import AnswerWriter
from kviz.recording.grids import Grid
from kviz.stage.controls import button
from kviz.stage.nodes import divider, present, row, strong, text
from kviz.stage.protocol import Node, Panel, Patch, Scene


def _entry(lesson: Lesson) -> list[Node]:
    return [
        text(strong(lesson.title)),
        text(lesson.summary, tone="muted") if lesson.summary else None,
        row("Steps:", *step_buttons(lesson), results_button(lesson), present_button(lesson)),
        divider(),
    ]


def first_page_answer(lessons: Sequence[Lesson]) -> bytes:
    entries = [node for lesson in lessons for node in _entry(lesson)]
    has_lines = any(step.asks for lesson in lessons for step in lesson.steps)
    homework = handing_in(downloading(lessons, {}), has_lines=has_lines)
    scene = Scene(
        panels=[
            Panel(name="lessons", title="Choose a step", body=entries),
            Panel(name="progress", title="Homework", body=homework),
            Panel(name="glossary", title="Glossary", body=term_table(glossary.TERMS, has_links=False)),
        ],
        areas=["lessons progress", "lessons glossary"],
        columns="1.3fr 1fr",
        rows="auto 1fr",
    )
    every_slot = dict.fromkeys(progress.slots_of(lessons))
    forgetting = Patch(
        data=every_slot, message="Your progress on this site is deleted. Press Ctrl+Z to restore it."
    )
    tools = [
        strong("kviz lessons\u00a0"),
        button("Forget my progress", forgetting, id="forget_progress"),
    ]
    writer = AnswerWriter(Settings({}), Grid([]), find_patch=lambda pressed: pressed["patch"])
    writer.add(scene, {"controls": []}, tools)
    return writer.content(is_exact=True)


def ending_answer(lesson: Lesson, following: Lesson | None) -> bytes:
    writer = AnswerWriter(Settings({}), Grid([]), find_patch=lambda pressed: pressed["patch"])
    writer.add(
        ending_scene(lesson, following, has_practice=False), {"controls": []}, present(ending_tools(lesson))
    )
    if lesson.rules:
        slide = rules_slide(lesson)
        writer.add(slide, {"controls": list(slide.controls)}, rules_tools(lesson), switches={"present": True})
    return writer.content(is_exact=True)
