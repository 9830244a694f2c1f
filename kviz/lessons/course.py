"""The Learn page: the lessons in their groups, with the student's progress, beside the glossary."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil

from kviz.data.wording import counted, quoted
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons import answer_sheet, incoming, library, progress
from kviz.lessons.glossary_panel import GLOSSARY_FIND, glossary_panel
from kviz.lessons.lesson import Lesson
from kviz.lessons.places import LESSON, STEP, going_to
from kviz.lessons.sheet import SHEET, SHEET_TITLE
from kviz.lessons.step_results import result_of
from kviz.practice.places import TO_PRACTICE
from kviz.practice.results import Result
from kviz.practice.standings import labelled
from kviz.stage.controls import button, upload
from kviz.stage.nodes import heading, menu, row, span, strong, table, text, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import View

WORDS_A_MINUTE, MINUTES_A_PICTURE = 120, 1
_UNDOABLE = "Deleted. Press Undo or Ctrl+Z to restore it."


def minutes_for(lesson: Lesson) -> int:
    """An estimate for a slow reader who tries every picture."""
    words = sum(len(source.split()) for step in lesson.steps for source in (*step.texts_before, step.explain))
    return ceil(words / WORDS_A_MINUTE) + MINUTES_A_PICTURE * sum(
        step.has_picture or step.is_worked for step in lesson.steps
    )


def _lesson_row(label: str, lesson: Lesson, data: Data) -> list[Node]:
    done = progress.finished(data, lesson)
    words = "Review" if all(done) else "Continue" if any(done) else "Start"
    opening = button(
        words, "open_lesson", lesson.name, help=lesson.title, primary=any(done) and not all(done)
    )
    count = f"{sum(done)} of {counted(len(done), 'step')} done" if any(done) else counted(len(done), "step")
    results = Counter(result_of(step, data) for step in lesson.steps if step.asks)
    facts = [
        f"About {counted(minutes_for(lesson), 'minute')} · {count}",
        *([" · ", labelled(result), f"\u00a0{results[result]}"] for result in Result if results[result]),
    ]
    about = [
        text(strong(label, lesson.title), library.note_on(lesson.name, data)),
        text(lesson.summary) if lesson.summary else None,
        text(*facts, tone="muted"),
    ]
    return [about, opening]


def grouped_tables(groups: Mapping[str, list[list[Node]]]) -> list[Node]:
    """A heading and a table for each group that has any rows."""
    return [
        node
        for title, rows in groups.items()
        if rows
        for node in (heading(title), table([], rows, prose=True))
    ]


def _lessons_panel(data: Data) -> Panel:
    own, built_in = library.loaded(data), list(library.built_in().values())
    groups = {"From your teacher, or your own": [_lesson_row("", lesson, data) for lesson in own]}
    for number, lesson in enumerate(built_in, 1):
        groups.setdefault(lesson.group, []).append(_lesson_row(f"{number}. ", lesson, data))
    groups["Whole lectures, to read"] = [_lesson_row("", one, data) for one in library.lectures().values()]
    body = grouped_tables(groups)
    counted_lessons = [lesson for lesson in (*own, *built_in) if not lesson.is_lecture]
    done = [one for lesson in counted_lessons for one in progress.finished(data, lesson)]
    headline = [
        strong(value(sum(done), "d", metric="steps_done")),
        " of ",
        value(len(done), "d"),
        " steps done",
    ]
    return Panel(name="lessons", title="Lessons", body=body, headline=headline)


def _next_panel(lessons: Sequence[Lesson], data: Data) -> Panel:
    """It offers the first lesson that is begun and unfinished, or else the first that is not begun."""
    waiting = [lesson for lesson in lessons if not all(progress.finished(data, lesson))]
    if not waiting:
        return Panel(
            name="next", title="You have finished every lesson", body=[text("You can review any of them.")]
        )
    lesson = next((one for one in waiting if progress.is_begun(data, one)), waiting[0])
    is_new = not any(progress.is_begun(data, one) for one in lessons)
    words = f"{'Start' if is_new else 'Continue'} with {quoted(lesson.title)}"
    body = [
        text("You predict what will happen, try it on a picture, read why, and then work out a number."),
        row(button(words, "open_lesson", lesson.name, id="continue", primary=True)),
    ]
    return Panel(name="next", title="Learn by trying", body=body)


def _revision_panel() -> Panel:
    body = [
        text(f"Work out problems as in an exam, or print one page: {quoted(SHEET_TITLE)}."),
        row(
            button("Practice", TO_PRACTICE, id="to_practice", primary=True),
            button("Open the sheet to print", Patch({SHEET.name: True}, replace=True), id="open_sheet"),
        ),
    ]
    return Panel(name="sheet", title="Prepare for an exam", body=body)


def _begun(data: Data) -> list[Lesson]:
    offered = [*library.loaded(data), *library.built_in().values(), *library.lectures().values()]
    return [lesson for lesson in offered if progress.is_begun(data, lesson)]


def _download_answers(event: Event, settings: Settings, data: Data) -> Patch:
    return answer_sheet.downloading(_begun(data), data)


def _progress_panel(data: Data) -> Panel:
    removals = [
        button(f"Remove {quoted(one.title)}{library.note_on(one.name, data)}", "lecture.remove", one.name)
        for one in library.loaded(data)
    ]
    forgetting = Patch(data=progress.forgetting(data), message=_UNDOABLE)
    buttons = [
        upload("Load a lesson file", "load_lesson", "Open a lesson from a TOML file"),
        menu(
            "Forget",
            button("Forget all my progress", forgetting, id="forget_progress"),
            *removals,
            id="forget",
        ),
    ]
    has_lines = any(step.asks for one in _begun(data) for step in one.steps) or answer_sheet.has_practised(
        data
    )
    body = [*answer_sheet.handing_in("download_answers", has_lines=has_lines), row(*buttons)]
    return Panel(name="progress", title="Homework", body=body)


def _build(problem: str, settings: Settings, data: Data) -> Scene:
    own = [lesson for lesson in library.loaded(data) if not lesson.is_lecture]
    panels = [
        _next_panel([*own, *library.built_in().values()], data),
        _lessons_panel(data),
        _revision_panel(),
        _progress_panel(data),
        glossary_panel(settings[GLOSSARY_FIND]),
    ]
    return Scene(
        panels=panels,
        areas=["next sheet", "lessons progress", "lessons glossary"],
        columns="1.15fr 1fr",
        rows="auto auto 1fr",
        status=[span(problem, tone="bad")] if problem else [],
        form="page",
    )


def _open(event: Event, settings: Settings, data: Data) -> Patch:
    """At the first step that is not done."""
    lesson = library.find_lesson(event.value, data)
    done = progress.finished(data, lesson)
    return going_to(lesson, 1 if all(done) else done.index(False) + 1)


def load_lesson(event: Event, settings: Settings, data: Data) -> Patch:
    return incoming.load_file(event.uploaded(), settings.by_name, data)


def _link_keys(settings: Settings) -> list[str]:
    """A link that wants a teacher's lesson goes on wanting it, and opens it once its file is loaded."""
    keys = [LESSON.name, STEP.name] if settings[LESSON] else []
    return [*keys, GLOSSARY_FIND.name] if settings[GLOSSARY_FIND] else keys


def course_view(problem: str) -> View:
    """`problem` says why the lesson that a link names cannot be opened."""
    return View(
        name="lessons",
        title="Learn",
        screens=Screen(build=partial(_build, problem)),
        settings=[LESSON, STEP, GLOSSARY_FIND],
        actions={"open_lesson": _open, "load_lesson": load_lesson, "download_answers": _download_answers},
        uses_points=lambda settings: False,
        shows_work=False,
        link_keys=_link_keys,
    )
