"""The Teach page: the lectures to present, print and edit, the ways to make one's own, and problems for a class."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import cast

from kviz.data.wording import counted, quoted
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data, File
from kviz.lessons import editor, library
from kviz.lessons.course import grouped_tables, load_lesson
from kviz.lessons.draft import Draft
from kviz.lessons.lesson import Lesson
from kviz.lessons.navigation import present_button
from kviz.lessons.places import going_to_handout
from kviz.practice import moodle, worksheet
from kviz.practice.kinds import NUMERICAL, TOPICS
from kviz.stage.controls import button, checkbox, slider, upload
from kviz.stage.nodes import code, divider, menu, present, row, span, strong, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import View

RESULTS = Setting("results", label="results", default=False, help="Class results is open.")


def _row(name: str, title: str, steps: int, lesson: Lesson | None, data: Data) -> list[Node]:
    """Without a `lesson` that can be read, it offers only the editor."""
    about = [
        text(strong(title), library.note_on(name, data), span(f" · {counted(steps, 'step')}", tone="muted")),
        text(lesson.summary, tone="muted") if lesson and lesson.summary else None,
    ]
    is_own = name in library.loaded_names(data)
    editing = button("Edit" if is_own else "Edit a copy", "lecture.edit", name, help=f"Edit {quoted(title)}")
    if lesson is None:
        return [about, row(editing)]
    handout = button("Print as a handout", going_to_handout(name), id=f"handout.{name}", help=title)
    return [about, row(present_button(lesson, goto="lessons"), handout, editing)]


def _own_rows(data: Data) -> Iterator[list[Node]]:
    readable = {lesson.name: lesson for lesson in library.loaded(data)}
    for name in library.loaded_names(data):
        with contextlib.suppress(KvizError):  # My work lists a damaged one
            draft = Draft.open(name, data)
            yield _row(name, draft.title, len(draft.steps), readable.get(name), data)


def _lectures_panel(data: Data) -> Panel:
    groups = {"Yours": list(_own_rows(data))}
    for title, lessons in {
        "Included lectures": library.lectures(),
        "Short lessons": library.built_in(),
    }.items():
        groups[title] = [_row(name, one.title, len(one.steps), one, {}) for name, one in lessons.items()]
    body = grouped_tables(groups)
    return Panel(name="lectures", title="Lectures and lessons", body=body)


def _making_panel() -> Panel:
    example = Patch(download=library.example())
    body = [
        row(button("Start a new lecture", "lecture.edit", primary=True)),
        text(editor.HOW_TO_ADD),
        text("You can also write a lecture or a lesson as a text file."),
        row(
            upload("Load a lesson file", "load_lesson", "Open a lesson from a TOML file"),
            button("Download an example lesson", example, id="download_example", help="A TOML file to edit"),
        ),
    ]
    return Panel(name="making", title="Make your own", body=body)


def _giving_panel() -> Panel:
    body = [
        text(
            "Open any step, and choose Share → Copy link. The link of your own lecture holds the whole lecture."
        ),
        text(
            "While you present, press “Start a class”. "
            "Your students then join with a code on their phones, follow your steps and vote."
        ),
        text("To let a room open kviz from your laptop, start it with:"),
        code("kviz --host 0.0.0.0"),
        text("To make a site that needs no server, run:"),
        code("kviz publish site my-lecture.toml"),
    ]
    return Panel(name="giving", title="Give it to your class", body=body)


def _results_panel() -> Panel:
    body = [
        text(
            "See which questions were the hardest, from your students' files of answers or a class's votes."
        ),
        row(button("Class results", Patch({RESULTS.name: True}), id="class_results")),
    ]
    return Panel(name="results", title="Find out how it went", body=body)


def _tick(label: str, names: Sequence[str], chosen: Sequence[str], id: str) -> Node:
    return checkbox(label, set(names) <= set(chosen), "tick_kinds", names, id=id)


def _topic_menu(topic: str, chosen: Sequence[str]) -> Node:
    kinds = {name: kind for name, kind in NUMERICAL.items() if kind.topic == topic}
    if not kinds:
        return None
    return menu(
        f"{TOPICS[topic]}: {len(kinds.keys() & chosen)} of {len(kinds)}",
        _tick("The whole topic", list(kinds), chosen, f"whole.{topic}"),
        divider(),
        *(_tick(kind.title, [name], chosen, f"kind.{name}") for name, kind in kinds.items()),
        id=f"topic.{topic}",
    )


def _ticked(settings: Settings) -> list[str]:
    return [name for name in NUMERICAL if name in worksheet.kind_names(settings)]


def _tick_kinds(event: Event, settings: Settings, data: Data) -> Patch:
    """Ticks these kinds or, if they all have a tick, takes it away."""
    chosen, named = set(_ticked(settings)), set(event.value)
    chosen = chosen - named if named <= chosen else chosen | named
    return Patch({worksheet.KINDS.name: ",".join(name for name in NUMERICAL if name in chosen)})


def _download_moodle(event: Event, settings: Settings, data: Data) -> Patch:
    if not (names := _ticked(settings)):
        raise KvizError(worksheet.NO_KINDS)
    export = cast(moodle.Export, jobs.result(moodle.build_export, names, settings[worksheet.VARIANTS]))
    return Patch(download=File("kviz-problems.xml", export.content), message=export.description)


def _problems_panel(settings: Settings) -> Panel:
    names = _ticked(settings)
    refusal = worksheet.refusal(names, settings[worksheet.VARIANTS])
    body = [
        text("Choose the kinds of problem. Each variant has other numbers, and a worked solution."),
        row(*(_topic_menu(topic, names) for topic in TOPICS)),
        slider(worksheet.VARIANTS),
        row(
            button("Download for Moodle", "moodle", disabled=not names, help="A file of Moodle XML"),
            button("Open a sheet to print", worksheet.opening(names), id="sheet", disabled=bool(refusal)),
        ),
        text(refusal, tone="muted") if refusal else None,
    ]
    return Panel(name="problems", title="Problems for your class", body=present(body))


def _build(settings: Settings, data: Data) -> Scene:
    if settings[worksheet.SHEET]:
        return worksheet.build(settings)
    return Scene(
        panels=[
            _making_panel(),
            _results_panel(),
            _lectures_panel(data),
            _problems_panel(settings),
            _giving_panel(),
        ],
        areas=["lectures making", "lectures results", "lectures problems", "lectures giving"],
        columns="2fr 1fr",
        rows="auto auto auto 1fr",
        form="page",
    )


TEACH = View(
    name="teach",
    title="Teach",
    screens=Screen(build=_build),
    settings=[*worksheet.SETTINGS, RESULTS],
    actions={
        "load_lesson": load_lesson,
        "tick_kinds": _tick_kinds,
        "moodle": _download_moodle,
        **editor.MENU_ACTIONS,
    },
    tools=lambda settings, data: worksheet.tools(settings) if settings[worksheet.SHEET] else [],
    uses_points=lambda settings: False,
    shows_work=False,
    link_keys=lambda settings: worksheet.LINK_KEYS if settings[worksheet.SHEET] else [],
)
