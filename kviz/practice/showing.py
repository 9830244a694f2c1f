"""A problem on screen: its words, and its worked solution beside its picture. Practice and lessons share them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL
from kviz.practice.problem import Problem
from kviz.stage import markdown
from kviz.stage.controls import button
from kviz.stage.nodes import row, strong, text, value
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.protocol.work import FromStep

_WAITING = "Work it out on paper first. The worked solution and its picture will appear here."


def _unbroken(words: str) -> list[Node]:
    """A line does not break within "w = (2, 3)"."""
    return [re.sub(r" = |\([^()a-z]*\)", lambda found: found[0].replace(" ", "\u00a0"), words)]


def paragraphs(source: str) -> list[Node]:
    return [text(*parts) for parts in markdown.paragraphs(source, _unbroken)]


def statement(problem: Problem) -> list[Node]:
    question = text(strong(*markdown.line(problem.question)))
    return [
        *paragraphs(problem.text),
        question,
        None if problem.choices else text(problem.precision, tone="muted"),
    ]


def answer_line(problem: Problem) -> Node:
    if problem.choices:
        return text("The answer is ", strong(*markdown.line(problem.choices[int(problem.answer)])), ".")
    low, high = problem.range_around(problem.answer)
    enough = next((digits for digits in range(4, 12) if low <= round(problem.answer, digits) <= high), 12)
    decimals = len(f"{problem.answer:.{enough}f}".rstrip("0").partition(".")[2])
    is_exact = math.isclose(round(problem.answer, decimals), problem.answer, rel_tol=1e-12)
    is_tiny = not is_exact and enough == 4 and 1e-12 < abs(problem.answer) < 0.001
    number = value(problem.answer, ".3g" if is_tiny else f".{decimals}f", metric="answer")
    return text("The answer is " if is_exact else "The answer is about ", strong(number), ".")


def _opening_its_tab(problem: Problem, from_step: FromStep | None) -> Node:
    picture = problem.picture
    opening = Patch(picture.settings, data=picture.data, replace=True, keeps_earlier=True, goto=picture.view)
    if from_step:
        opening = Patch(
            {DETAIL.name: False, **picture.settings},
            data=picture.data,
            from_step=from_step,
            goto=picture.view,
        )
    return row(
        button("Open in its tab", opening, id="open_tab", help="Explore these numbers with every control")
    )


def pictures(problem: Problem, *, is_solved: bool) -> list[Panel]:
    if problem.figures:
        return problem.figures(is_solved)
    try:
        return problem.picture.still_panels() if is_solved else []
    except KvizError as error:  # a student's own numbers may be past a tab's limits
        return [Panel(name="problem", title="No picture for these numbers", body=[text(str(error))])]


def problem_scene(
    problem: Problem, controls: Sequence[Node], *, is_solved: bool, from_step: FromStep | None = None
) -> Scene:
    panels = pictures(problem, is_solved=is_solved)
    body = [*paragraphs(problem.solution), answer_line(problem), _opening_its_tab(problem, from_step)]
    solution = Panel(name="solution", title="Worked solution", body=body)
    names = [panel.name for panel in panels]
    if problem.figures:
        areas = [" ".join(names), *([" ".join(["solution"] * len(names))] if is_solved else [])]
        return Scene(
            panels=[*panels, solution] if is_solved else panels,
            areas=areas,
            columns=" ".join(["1fr"] * len(names)),
            rows=" ".join(["auto"] * len(areas)),
            controls=controls,
        )
    if not is_solved:
        solution = replace(solution, body=[text(_WAITING, tone="muted")])
    areas = [f"solution {name}" for name in names] or ["solution"]
    return Scene(
        panels=[solution, *panels], areas=areas, columns="1fr 1fr" if names else "", controls=controls
    )
