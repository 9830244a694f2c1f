"""`kviz publish`: lessons and lectures as a folder of files that any host can serve."""

import hashlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.experiment.setting_types import SettingValue
from kviz.lessons.lesson import Lesson
from kviz.lessons.reading import naming_step
from kviz.lessons.stepping import OpenStep
from kviz.recording.first_page import first_page_take
from kviz.recording.shell import shell
from kviz.recording.steps import StepRecorder
from kviz.stage.assets import PLOTLY_JS
from kviz.stage.frame import is_3d
from kviz.stage.protocol.recording import Place

MANIFEST = "kviz-site.txt"  # names what was written, so that nothing else is ever replaced
MOST_TAKES = 3000  # for one step
MOST_PROCESSES = 4
_TAKES_PER_TASK = 16
_lessons: Sequence[Lesson] = ()  # in a recording process


class Published(NamedTuple):
    takes: int
    size: int  # bytes
    limited_steps: list[str]  # a line for each step that offers less than it does in the app


class _Task(NamedTuple):
    lesson: int
    number: int
    slider_values: int | None
    points: Sequence[dict[str, SettingValue]]


def check_folder(folder: Path) -> None:
    """It must be new or empty, or hold an earlier site. Files that were added beside that site stay."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise KvizError(f"{folder} is a file. Name the site's folder first: kviz publish FOLDER {folder}")
    if any(folder.iterdir()) and not (folder / MANIFEST).is_file():
        raise KvizError(f"{folder} exists, and kviz did not write it. Choose a new or an empty folder.")


def _start_process(lessons: Sequence[Lesson]) -> None:
    global _lessons
    _lessons = lessons
    threadpool_limits(1)


@lru_cache(maxsize=2)
def _recorder(lesson: int, number: int, slider_values: int | None) -> StepRecorder:
    return StepRecorder(OpenStep(_lessons[lesson], number), slider_values)


def _record(task: _Task) -> list[bytes]:
    return list(map(_recorder(task.lesson, task.number, task.slider_values).take, task.points))


def _check_size(recorder: StepRecorder) -> None:
    if recorder.grid.size > MOST_TAKES:
        sides = " × ".join(str(len(axis["values"])) for axis in recorder.grid.axes)
        raise KvizError(
            f"It would need too many pictures: {sides} values of its controls make a grid of "
            f"{recorder.grid.size:,}, and the limit is {MOST_TAKES:,}. Ask for fewer --values, or offer fewer controls."
        )


class _Plan:
    def __init__(self, lessons: Sequence[Lesson], slider_values: int | None) -> None:
        self.places = {"": Place(axes=[], first_take=0)}
        self.takes, self.has_3d = 1, False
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
        self.places[f"{name}/{number}"] = Place(axes=recorder.grid.axes, first_take=self.takes)
        self.takes += recorder.grid.size
        self.has_3d |= any(
            is_3d(panel.figure) for panel in (*recorder.start.scene.panels, *recorder.end.scene.panels)
        )
        points = recorder.grid.points()
        while some := list(itertools.islice(points, _TAKES_PER_TASK)):
            self.tasks.append(_Task(position, number, recorder.slider_values, some))
        if recorder.unrecorded:
            self.limited_steps.append(f"{name}, step {number}: {listed(recorder.unrecorded)}")


def _takes(lessons: Sequence[Lesson], plan: _Plan) -> Iterator[bytes]:
    yield first_page_take(lessons)
    count = min(os.cpu_count() or 1, MOST_PROCESSES, len(plan.tasks))
    processes = ProcessPoolExecutor(count, get_context("spawn"), _start_process, (lessons,))
    try:
        for contents in processes.map(_record, plan.tasks):
            yield from contents
    finally:
        processes.shutdown(cancel_futures=True)


def _write(
    folder: Path, lessons: Sequence[Lesson], plan: _Plan, report: Callable[[int, int], object]
) -> None:
    """The takes' folder is named after their content, so that no cache mixes two editions."""
    takes, digest = folder / "takes", hashlib.sha256()
    takes.mkdir()
    for number, content in enumerate(_takes(lessons, plan)):
        (takes / f"{number}.bin").write_bytes(content)
        digest.update(content)
        report(number + 1, plan.takes)
    takes = takes.rename(folder / f"takes-{digest.hexdigest()[:12]}")
    title = lessons[0].title if len(lessons) == 1 else "Lessons"
    (folder / "index.html").write_bytes(shell(title, plan.places, takes.name))
    if plan.has_3d:
        shutil.copyfile(PLOTLY_JS, takes / PLOTLY_JS.name)
    (folder / MANIFEST).write_text(f"{takes.name}\n", encoding="utf-8")


def _replace_site(folder: Path, new: Path) -> None:
    manifest = folder / MANIFEST
    earlier = manifest.read_text(encoding="utf-8").split() if manifest.exists() else []
    for path in folder.glob("takes-*"):
        if path.name in earlier:
            shutil.rmtree(path)
    for path in new.iterdir():
        shutil.move(path, folder / path.name)


def publish(
    folder: Path,
    lessons: Sequence[Lesson],
    slider_values: int | None = None,
    report: Callable[[int, int], object] = lambda done, total: None,
) -> Published:
    """An earlier site stays as it is until the new one is whole."""
    check_folder(folder)
    plan = _Plan(lessons, slider_values)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".kviz-") as scratch:
        new = Path(scratch)
        _write(new, lessons, plan, report)
        size = sum(path.stat().st_size for path in new.rglob("*") if path.is_file())
        check_folder(folder)
        folder.mkdir(exist_ok=True)
        _replace_site(folder, new)
    return Published(plan.takes, size, plan.limited_steps)
