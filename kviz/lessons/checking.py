"""Plays each step of a lesson against its real view, to find the faults that reading the file cannot."""

import contextlib
from typing import Any, NoReturn

from kviz.data.wording import named, quoted
from kviz.errors import KvizError
from kviz.jobs import RUNNER, Pending
from kviz.lessons.attempt import Attempt, control_name, solution
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.quoting import filled
from kviz.lessons.reading import naming_step


def check_step(step: Step) -> None:
    if step.setup.get("data") in ("file", "drawn"):
        raise KvizError("A lesson cannot carry a file or a drawing. Set data to a generator or a sample.")
    start, end = Attempt.fresh(step), solution(step)
    _check_names("panel", step.panels, [panel.name for a in (start, end) for panel in a.scene.panels])
    _check_names("control", step.controls, [control_name(node) for a in (start, end) for node in a.nodes])
    for source in step.texts:
        filled(source, end)
    for source in (step.text, step.question, step.task, *(answer.say for answer in step.answers)):
        filled(source, start)
    for goal in step.goals.values():
        if not end.meets(goal):
            raise KvizError(f"Its solution does not meet the goal {quoted(goal)}{_found(end, goal.subject)}.")
    if end.strayed:
        raise KvizError(f"Its solution changes {named(s.name for s in end.strayed)}. List that under “free”.")
    if step.goals and all([start.meets(goal) for goal in step.goals.values()]):  # noqa: C419  (tries them all)
        raise KvizError("Its goals are met before the student does anything. Change them, or the set-up.")
    for check in step.checks:
        attempt = end if check.at is None else Attempt.fresh(step, check.at)
        if not attempt.meets(check.condition):
            raise KvizError(
                f"The check {quoted(check.condition)} fails{_found(attempt, check.condition.subject)}."
            )


def _check_names(kind: str, wanted: Any, offered: list[Any]) -> None:
    for name in wanted:
        if name not in offered:
            names = ", ".join(dict.fromkeys(other[:30] for other in offered if other))
            raise KvizError(f"The view has no {kind} {quoted(name)}. It has {names}.")


def _found(attempt: Attempt, name: str | None) -> str:
    if name is None:
        return ""
    found = attempt.now(name)
    return f": {name} is {found if isinstance(found, str) else format(found, '.4g')}"


def _refuse(*job: Any) -> NoReturn:
    raise Pending


def check_lesson(lesson: Lesson) -> list[int]:
    """Raises at the first fault. Gives the numbers of the steps that are too slow to play while a user waits."""
    token, unchecked = RUNNER.set(_refuse), []
    try:
        for number, step in enumerate(lesson.steps, 1):
            unchecked.append(number)
            with contextlib.suppress(Pending), naming_step(number, step.title):
                check_step(step)
                unchecked.pop()
    finally:
        RUNNER.reset(token)
    return unchecked
