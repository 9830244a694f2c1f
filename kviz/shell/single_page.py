"""This page as one HTML file: a recording in which τ and up to two other controls still move."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from kviz.data.wording import listed
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings, SettingValue
from kviz.experiment.settings import TAU
from kviz.experiment.userdata import KEPT_PREFIX, Data, File
from kviz.lessons import library
from kviz.lessons.data_contents import describe_pictures
from kviz.lessons.lesson import VARIANT
from kviz.lessons.open_step import OpenStep
from kviz.lessons.places import LESSON, REVEAL, STEP
from kviz.recording.answers import AnswerWriter, grid_note, stays_on_grid, usable
from kviz.recording.grids import USUAL_ANSWERS, Grid, Recordable, recordable
from kviz.recording.html_page import html_page
from kviz.recording.plotted_steps import plotted_lesson
from kviz.recording.steps import StepRecorder
from kviz.shared_panels.experiment_controls import describe
from kviz.shared_panels.plotted_data import plotted_data
from kviz.shared_panels.reading_line import reading_line
from kviz.shell.header import view_controls
from kviz.shell.layout import arrange, arrange_controls
from kviz.shell.views import open_view
from kviz.stage.controls import threshold
from kviz.stage.frame import is_3d
from kviz.stage.node_text import elements
from kviz.stage.nodes import menu, present, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Reply, Scene
from kviz.stage.protocol.messages import Question
from kviz.stage.protocol.nodes import Button
from kviz.stage.protocol.recording import Place
from kviz.stage.view import View

MOST_CONTROLS = 2
MOST_BYTES, MOST_SECONDS = 12_000_000, 30.0  # roughly: a large or slow picture is recorded at fewer values
Point = Mapping[str, SettingValue]


class _Recorder(NamedTuple):
    grid: Grid
    record: Callable[[Point], bytes]
    labels: list[str]  # of the controls that move
    scene: Scene  # the one that it opens on
    data: Data  # the user's data in its pictures


def _question(view: View, settings: Settings) -> Question | None:
    """The tab's question, without its first step and its lesson, which may need controls that the page lacks."""
    guide = view.guide_for(settings)
    if guide is None:
        return None
    return Question(
        text=guide.question, first_step="", links=[menu("Explain", *guide.explanation, id="explain")]
    )


def _shown_controls(view: View, scene: Scene, settings: Settings, data: Data) -> list[Node]:
    return arrange_controls([*view_controls(view, settings, data), *scene.controls], settings)


def _record_tab(view: View, opening: Settings, data: Data, grid: Grid, point: Point) -> bytes:
    def find_patch(pressed: Button) -> Patch | None:
        return pressed["patch"] if stays_on_grid(grid, pressed.get("patch")) else None

    settings = opening.changed(point)
    try:
        scene = view.build(settings, data)
    except KvizError as error:
        problem = Panel(name="problem", title="Nothing to show", body=[text(str(error), tone="large")])
        scene = Scene(panels=[problem], areas=["problem"])
    shown = elements(_shown_controls(view, scene, settings, data))
    moving = [usable(node, grid, find_patch) for node in recordable(list(shown))]
    controls = [*moving, threshold() if scene.sweep else None, grid_note(grid, moving)]
    tools = [text(describe(settings), tone="muted")] if view.name == "playground" else []
    writer = AnswerWriter(settings, grid, find_patch)
    reading = [usable(part, grid, find_patch) for part in reading_line(view, settings, data)]
    reply = Reply(controls=present(controls), question=_question(view, settings), reading=present(reading))
    writer.add(arrange(scene, settings), reply, tools)
    return writer.content(is_exact=point == grid.start)


def _choose_controls(view: View, settings: Settings, data: Data) -> list[Recordable]:
    """The controls to record: the first ones that the page shows, with sliders before choices."""
    scene = view.build(settings, data)
    inside = [panel.body for panel in arrange(scene, settings).panels]
    offered = recordable(list(elements([_shown_controls(view, scene, settings, data), inside])))
    return sorted(offered, key=lambda control: control["kind"] != "slider")[:MOST_CONTROLS]


def can_be_page(view: View, settings: Settings) -> bool:
    """Whether the view can be saved as one HTML file. A step of a lesson can, but a page of lists cannot."""
    return view.shows_work or REVEAL in view.settings


def _step_recorder(settings: Settings, data: Data) -> _Recorder:
    lesson = plotted_lesson(library.find_lesson(settings[LESSON], data), only_step=settings[STEP])
    steps, opened = list(lesson.steps), OpenStep(lesson, settings[STEP])
    if opened.step.problem:  # the file has the variant that is on screen
        steps[opened.number - 1] = replace(opened.step, setup={VARIANT.name: settings[VARIANT]})
    recorder = StepRecorder(OpenStep(replace(lesson, steps=steps), opened.number), is_alone=True)
    return _Recorder(
        recorder.grid, recorder.record, labels=[], scene=recorder.start.scene, data=recorder.step.data
    )


def _tab_recorder(view: View, settings: Settings, data: Data) -> _Recorder:
    settings, data = plotted_data(view, settings, data)
    began = time.monotonic()
    rounded_size = len(_record_tab(view, settings, data, Grid([]), {})) / 3  # about a third of the exact one
    seconds = time.monotonic() - began + 1e-3
    answers = int(min(USUAL_ANSWERS, MOST_BYTES / rounded_size, MOST_SECONDS / seconds))
    controls = _choose_controls(view, settings, data)
    grid = Grid.of(controls, [settings], answers=answers, most_answers=answers)
    labels = [control["label"] for control in controls if control["setting"] in grid.start]
    return _Recorder(
        grid, partial(_record_tab, view, settings, data, grid), labels, view.build(settings, data), data
    )


def record_page(name: str, settings: Settings, data: Data) -> Iterator[tuple[float, Patch | None]]:
    """Records the page as a job. It yields its progress, and at the end the patch that downloads the file."""
    view = open_view(name, settings.by_name, data)
    recorder = _step_recorder(settings, data) if name == "lessons" else _tab_recorder(view, settings, data)
    answers = []
    for point in recorder.grid.points():
        answers.append(recorder.record(point))
        yield len(answers) / (recorder.grid.size + 1), None
    place = Place(axes=recorder.grid.axes, first_answer=0)
    has_3d = any(is_3d(panel.figure) for panel in recorder.scene.panels)
    page = html_page(view.title, {"": place}, answers, with_plotly=has_3d, is_presented=settings[PRESENT])
    message = f"Saved the page as one file. {describe_pictures(recorder.data)}"
    if recorder.labels:
        moving = [*recorder.labels, *([TAU.label] if recorder.scene.sweep else [])]
        message += (
            f" In this file you can move {listed(moving)}. To choose others, hide controls under Layout."
        )
    file = File(f"kviz-{library.name_from(view.place or view.name)}.html", page)
    yield 1.0, Patch(download=file, message=message)


def save_page(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    if not can_be_page(view, settings):
        raise KvizError("Open a picture or a step first. A list and the editor cannot be saved as a page.")
    if VARIANT.name in settings.by_name:
        opened = OpenStep(library.find_lesson(settings[LESSON], data), settings[STEP])
        settings = opened.attempt(settings, data).settings
    used = {
        slot: value for slot, value in data.items() if slot in view.slots or not slot.startswith(KEPT_PREFIX)
    }
    return cast(Patch, jobs.result(record_page, view.name, settings, used, heavy=True))
