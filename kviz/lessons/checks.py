"""Plays each step of a lesson against its real view, to find the faults that reading the file cannot."""

import contextlib
import re
from dataclasses import replace
from typing import Any, NoReturn

from kviz.data.wording import named, quoted
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.cost import is_heavy
from kviz.lessons.attempt import Attempt, find_control, solution
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.lesson_file import naming_step, read_lesson
from kviz.lessons.placeholders import check_places, filled
from kviz.lessons.worked_step import problem_of
from kviz.practice.problem import Problem, written
from kviz.stage import markdown
from kviz.stage.node_text import elements, id_of
from kviz.stage.typesetting import check_amount, typeset

_PICTURE_SECONDS = 0.05  # about how long a view takes to build

_PLACE_IN_FORMULA = re.compile(r"\{[\w.]+:\.\d\\?[fg%]\}")


def check_step(step: Step) -> None:
    if step.setup.get("data") in ("file", "drawn") and not step.data:
        raise KvizError(
            "It has no file or drawing in it. Set data to a generator or a sample, or use Add to my lecture."
        )
    _check_texts(step)
    start, end = (replace(attempt, strict=True) for attempt in (Attempt.fresh(step), solution(step)))
    _check_names(step, start, end)
    _check_solution_is_offered(step)
    for source in step.texts_after:
        filled(source, end)
    for source in step.texts_before:
        filled(source, start)
    if step.number:
        _check_slips(problem_of(start))
    for name in step.watch.values():
        start.readout(name)
    for goal in step.goals.values():
        if not end.meets(goal):
            raise KvizError(f"Its solution does not meet the goal {quoted(goal)}{_found(end, goal.subject)}.")
    if end.strayed:
        raise KvizError(f"Its solution changes {named(end.strayed)}. List that under “free”.")
    if step.goals and Attempt.fresh(step).solved:
        raise KvizError("Its goals are met before the student does anything. Change them, or the set-up.")
    for check in step.checks:
        attempt = end if check.at is None else replace(Attempt.fresh(step, check.at), strict=True)
        if not attempt.meets(check.condition):
            raise KvizError(
                f"The check {quoted(check.condition)} fails{_found(attempt, check.condition.subject)}."
            )


def _check_slips(problem: Problem) -> None:
    clear = problem.with_clear_slips().slips
    if hidden := [slip for slip in problem.slips if slip not in clear]:
        raise KvizError(
            f"The slip {written(hidden[0].value)} is too near the right number or another slip. "
            "Change the picture, or lower the “tolerance”."
        )


def _check_texts(step: Step) -> None:
    for source in (*step.texts_before, *step.texts_after):
        for words in markdown.plain_runs(source) if step.is_markdown else [source]:
            check_places(words)
        if step.is_markdown and (latex := markdown.formula_beside_digit(source)):
            raise KvizError(
                f"A digit stands beside ${latex}$, so its dollar sign is read as money. "
                r"Put the digits inside the formula, as in $2 \times 2$."
            )
    check_amount(step.formulas)
    for formula in step.formulas:
        if found := _PLACE_IN_FORMULA.search(formula.source):
            raise KvizError(f"A formula cannot hold the number {found[0]}. Write it after the closing $.")
        if fault := typeset(formula).fault:
            raise KvizError(fault)


def _check_names(step: Step, *attempts: Attempt) -> None:
    panels = dict.fromkeys(panel.name for attempt in attempts for panel in attempt.scene.panels)
    for name in (*step.panels, *step.first_panels):
        if name not in panels:
            raise KvizError(f"The view has no panel {quoted(name)}. It has {', '.join(panels)}.")
    nodes = [node for attempt in attempts for node in attempt.nodes]
    for name in step.controls:
        if not find_control(nodes, name):
            names = dict.fromkeys(filter(None, map(id_of, nodes)))
            raise KvizError(f"The view has no control {quoted(name)}. It has {', '.join(names)}.")


def _check_solution_is_offered(step: Step) -> None:
    """The student must be able to do by hand all that “Show me” does."""
    attempt = Attempt.fresh(step, step.solution)
    # `strayed` excuses whatever the solution sets, so it is asked about the same step with no solution.
    if missing := replace(attempt, step=replace(step, solution={})).strayed:
        raise KvizError(
            f"Its solution changes {named(missing)}, but the step has no control for that. "
            "Add it to “controls”, or to “free” if the student changes it by dragging in a figure."
        )
    for id in step.press:
        offered = [find_control(attempt.nodes, name) for name in step.controls]
        offered += elements([[panel.headline, panel.body] for panel in attempt.panels(step.panels)])
        if not find_control([node for node in offered if node], id):
            raise KvizError(
                f"Its solution presses {quoted(id)}, but the step does not offer that button. "
                "Add it to “controls”."
            )
        attempt = attempt.pressing(id)


def _found(attempt: Attempt, name: str | None) -> str:
    if name is None:
        return ""
    found = attempt.now(name)
    return f": {name} is {found if isinstance(found, str) else format(found, '.4g')}"


def _refuse(*job: Any) -> NoReturn:
    raise jobs.Pending


def _play(name: str, source: str) -> tuple[int, ...]:
    token, unchecked = jobs.RUNNER.set(_refuse), []
    try:
        for number, step in enumerate(read_lesson(name, source).steps, 1):
            unchecked.append(number)
            with contextlib.suppress(jobs.Pending), naming_step(number, step.title):
                check_step(step)
                unchecked.pop()
    finally:
        jobs.RUNNER.reset(token)
    return tuple(unchecked)


def _picture_count(step: Step) -> int:
    """The pictures that checking it builds: its start, its solution, each press and each check elsewhere."""
    return 2 + len(step.press) + sum(check.at is not None for check in step.checks)


def _check_rules(lesson: Lesson) -> None:
    formulas = list(markdown.formulas(lesson.rules)) if lesson.is_markdown else []
    check_amount(formulas)
    if fault := next(filter(None, (typeset(formula).fault for formula in formulas)), ""):
        raise KvizError(f"In “rules”: {fault}")


def check_lesson(name: str, source: str) -> tuple[int, ...]:
    """Raises at the first fault. Gives the numbers of the steps that are too slow to play while a user waits.

    The job takes the text, because a `Lesson` has cached properties, which would change the job's key.
    """
    lesson = read_lesson(name, source)
    _check_rules(lesson)
    pictures = sum(map(_picture_count, lesson.steps))
    return jobs.result(_play, name, source, heavy=is_heavy(pictures * _PICTURE_SECONDS))
