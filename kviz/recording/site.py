"""`kviz publish`: lessons and lectures as a folder of files that any host can serve."""

import itertools
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from functools import lru_cache, partial
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.experiment.setting_types import SettingValue
from kviz.lessons.data_contents import describe_pictures
from kviz.lessons.lesson import Lesson
from kviz.lessons.lesson_file import naming_step
from kviz.lessons.open_step import OpenStep
from kviz.recording.answer_files import answer_files
from kviz.recording.first_page import ending_answer, first_page_answer
from kviz.recording.html_page import site_assets, site_page
from kviz.recording.plotted_steps import plotted_lesson
from kviz.recording.site_folder import check_folder, write_edition
from kviz.recording.steps import StepRecorder
from kviz.stage.assets import PLOTLY_JS
from kviz.stage.frame import is_3d
from kviz.stage.protocol.recording import Place

MOST_ANSWERS = 3000  # for one step
MOST_PROCESSES = 4
_ANSWERS_PER_TASK = 16
_lessons: Sequence[Lesson] = ()  # in a recording process


class Published(NamedTuple):
    answers: int
    files: int
    size: int  # bytes
    contents: str  # a sentence that says which of the user's data it holds
    limited_steps: list[str]  # a line for each step that offers less than it does in the app
    removal_error: OSError | None  # why files that the site no longer uses are still there


class _Task(NamedTuple):
    lesson: int
    number: int
    slider_values: int | None
    points: Sequence[dict[str, SettingValue]]


def _exit_with_parent() -> None:
    parent = parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _start_process(lessons: Sequence[Lesson]) -> None:
    global _lessons
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the command's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _lessons = lessons
    threadpool_limits(1)


@lru_cache(maxsize=2)
def _recorder(lesson: int, number: int, slider_values: int | None) -> StepRecorder:
    return StepRecorder(OpenStep(_lessons[lesson], number), slider_values)


def _record(task: _Task) -> list[bytes]:
    return list(map(_recorder(task.lesson, task.number, task.slider_values).record, task.points))


def _check_size(recorder: StepRecorder) -> None:
    if recorder.grid.size > MOST_ANSWERS:
        sides = " × ".join(str(len(axis["values"])) for axis in recorder.grid.axes)
        raise KvizError(
            f"It would need too many pictures: {sides} values of its controls make a grid of "
            f"{recorder.grid.size:,}, and the limit is {MOST_ANSWERS:,}. "
            "Ask for fewer --values, or offer fewer controls."
        )


class _Plan:
    def __init__(self, lessons: Sequence[Lesson], slider_values: int | None) -> None:
        self.places = {"": Place(axes=[], first_answer=0)}
        # Each lesson that has a last page, with the lesson that follows it.
        self.endings = [
            (lesson, following)
            for lesson, following in itertools.zip_longest(lessons, lessons[1:])
            if lesson.last_page > len(lesson.steps)
        ]
        for number, (lesson, _) in enumerate(self.endings, 1):
            self.places[f"{lesson.name}/{lesson.last_page}"] = Place(axes=[], first_answer=number)
        self.answers, self.has_3d = len(self.places), False
        self.tasks: list[_Task] = []
        self.limited_steps: list[str] = []
        for position, lesson in enumerate(lessons):
            for number, step in enumerate(lesson.steps, 1):
                try:
                    with naming_step(number, step.title):
                        self._add(position, StepRecorder(OpenStep(lesson, number), slider_values))
                except KvizError as error:
                    raise KvizError(f"{quoted(lesson.title)} cannot be published. {error}") from error

    def _add(self, position: int, recorder: StepRecorder) -> None:
        _check_size(recorder)
        name, number = recorder.opened.lesson.name, recorder.opened.number
        self.places[f"{name}/{number}"] = Place(axes=recorder.grid.axes, first_answer=self.answers)
        self.answers += recorder.grid.size
        self.has_3d |= any(
            is_3d(panel.figure) for panel in (*recorder.start.scene.panels, *recorder.end.scene.panels)
        )
        points = recorder.grid.points()
        while some := list(itertools.islice(points, _ANSWERS_PER_TASK)):
            self.tasks.append(_Task(position, number, recorder.slider_values, some))
        if recorder.unrecorded:
            self.limited_steps.append(f"{name}, step {number}: {listed(recorder.unrecorded)}")


def _files(
    lessons: Sequence[Lesson], plan: _Plan, report: Callable[[int, int], object]
) -> Generator[tuple[str, bytes], None, None]:
    """The name and the content of each file in the folder of recorded answers, as it is recorded."""
    count = min(os.cpu_count() or 1, MOST_PROCESSES, len(plan.tasks))
    processes = ProcessPoolExecutor(count, get_context("spawn"), _start_process, (lessons,))
    file_starts: list[int] = []
    try:
        pages = [first_page_answer(lessons), *itertools.starmap(ending_answer, plan.endings)]
        batches = itertools.chain([pages], processes.map(_record, plan.tasks))
        for first, content in answer_files(plan.places, itertools.chain.from_iterable(batches)):
            yield f"{len(file_starts)}.bin", content
            file_starts.append(first)
            report(first, plan.answers)
    except BrokenExecutor as error:
        raise KvizError("A process that records pictures was killed. Memory may have run out.") from error
    finally:
        processes.shutdown(cancel_futures=True)
    report(plan.answers, plan.answers)
    yield from site_assets(plan.places, file_starts, lessons).items()
    if plan.has_3d:
        yield PLOTLY_JS.name, PLOTLY_JS.read_bytes()


def publish(
    folder: Path,
    lessons: Sequence[Lesson],
    slider_values: int | None = None,
    report: Callable[[int, int], object] = lambda done, total: None,
) -> Published:
    """Records the lessons into the folder. An earlier site stays as it is until the new one is whole."""
    check_folder(folder)
    lessons = [plotted_lesson(lesson) for lesson in lessons]
    contents = describe_pictures(*(step.data for lesson in lessons for step in lesson.steps))
    plan = _Plan(lessons, slider_values)
    title = lessons[0].title if len(lessons) == 1 else "Lessons"
    with closing(_files(lessons, plan, report)) as files:
        written = write_edition(folder, files, page_for=partial(site_page, title))
    return Published(
        plan.answers, written.files, written.size, contents, plan.limited_steps, written.removal_error
    )
