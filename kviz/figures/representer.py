"""One training point: its weights, its scores, and the price of leaving its span."""

from collections.abc import Callable

import numpy as np

from kviz.arrays import Vector
from kviz.figures.frame import Figure, axis, figure
from kviz.figures.style import ACCENT, BAD, FAINT, GOLD, GOOD, INK, MUTED, POSITIVE, translucent
from kviz.figures.sweep import round_up
from kviz.figures.traces import Trace, contour, heatmap, labels, line, markers, rule
from kviz.studies.representer import OnePoint

INPUT_REACH = 3.0
PERP_REACH = 0.6


def _through(point: Vector, direction: Vector) -> Vector:
    """The xs and ys of a long straight line."""
    return (point + np.outer([-20, 20], direction / np.linalg.norm(direction))).T


def _arrow(start: Vector, end: Vector, colour: str, name: str) -> Trace:
    return line(
        *np.array([start, end]).T, colour, 3, arrow=bool(np.linalg.norm(end - start) > 0.03), name=name
    )


def weights_figure(problem: OnePoint, inside: Vector, w: Vector, lasso: bool) -> Figure:
    """w as its part `inside` the span plus w⊥, on the set of all weights with the same penalty."""
    origin, order = np.zeros(2), 1 if lasso else 2
    angles = np.linspace(0, 2 * np.pi, 5 if lasso else 121)
    ball = np.linalg.norm(w, order) * np.array([np.cos(angles), np.sin(angles)])
    traces = [
        line(*ball, ACCENT, 1.5, inside=translucent(ACCENT, 0.08), name="same penalty"),
        line(*_through(origin, problem.x), POSITIVE, 2, "dash", name="span of x"),
        line(*_through(inside, problem.across), MUTED, 1.5, "dot", name="same score"),
        _arrow(origin, inside, INK, "βx"),
        _arrow(inside, w, BAD, "w⊥"),
        markers(*problem.ridge[:, None], GOOD, "square", 11, name="ridge"),
        markers(*problem.lasso[:, None], GOLD, "diamond", 15, name="lasso"),
        markers(*w[:, None], ACCENT, "circle-open", 26, width=4, handle="perp", hover="w: drag it"),
        labels(*w[:, None], ["     w"], ACCENT, 18, "middle right"),
    ]
    reach = max(0.9, 1.3 * round_up(float(np.abs([problem.ridge, problem.lasso]).max() or 0.1)))
    return figure(traces, axis("w₁", (-reach, reach)), axis("w₂", (-reach, reach)), equal=True)


def inputs_figure(problem: OnePoint, w: Vector) -> Figure:
    """The scores w·x over the plane. They turn about the training point as w⊥ grows."""
    ends = (-1.1 * INPUT_REACH, 1.1 * INPUT_REACH)
    xs = np.linspace(*ends, 24)
    scores = w[0] * xs + w[1] * xs[:, None]
    traces = [
        heatmap(xs, xs, scores, -2, 2, title="score f"),
        line(*_through(np.zeros(2), problem.x), POSITIVE, 1.5, "dash"),
        contour(xs, xs, scores, 0, name="f = 0"),
        contour(xs, xs, scores, float(w @ problem.x), MUTED, 1.5, "dot", name="same score as x"),
        markers(*problem.x[:, None], POSITIVE, "triangle-up", 18, handle="point", name="x, with y = +1"),
    ]
    return figure(traces, axis("x₁", ends, grid=False), axis("x₂", ends, grid=False), equal=True)


def price_figure(
    problem: OnePoint, inside: Vector, perp: float, penalty: Callable[[Vector], float]
) -> Figure:
    """The error and the penalty along the line of equal score."""
    corners = -inside[problem.across != 0] / problem.across[problem.across != 0]
    lengths = np.union1d(np.linspace(-PERP_REACH, PERP_REACH, 61), np.clip(corners, -PERP_REACH, PERP_REACH))
    weights = inside + np.outer(lengths, problem.across)
    penalties, errors = np.array([(penalty(w), problem.error(w)) for w in weights]).T
    traces = [
        rule(x=0, colour=FAINT),
        line(lengths, errors, MUTED, 2.5, "dot", name="training error"),
        line(lengths, penalties, ACCENT, name="penalty"),
        markers([perp], [penalty(inside + perp * problem.across)], ACCENT, size=14, handle="along"),
    ]
    top = 1.08 * max(penalties.max(), errors.max())
    return figure(traces, axis("w⊥", (-1.05 * PERP_REACH, 1.05 * PERP_REACH)), axis("", (0, top)))
