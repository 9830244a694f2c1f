"""One training point: its weights, its scores, and the penalty for leaving its span."""

from collections.abc import Callable

import numpy as np

from kviz.arrays import Vector
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Trace
from kviz.stage.style import ACCENT, BAD, FAINT, GOLD, GOOD, INK, MUTED, POSITIVE, translucent
from kviz.stage.sweep import round_up
from kviz.stage.traces import contour, heatmap, labels, line, line_through, markers, marks_at, rule
from kviz.topics.margins.maths.representer import OnePoint

INPUT_REACH = 3.0


def perp_reach(problem: OnePoint) -> float:
    """How far w⊥ may be dragged: past the lasso's optimum, at least."""
    return max(0.6, round_up(1.2 * abs(problem.outside(problem.lasso)) + 0.01))


def _ends(point: Vector, direction: Vector) -> Vector:
    """The ends of a long straight line."""
    return point + np.outer([-20, 20], direction / np.linalg.norm(direction))


def _arrow(start: Vector, end: Vector, colour: str, name: str) -> Trace:
    has_head = bool(np.linalg.norm(end - start) > 0.03)
    return line_through([start, end], colour, width=3, arrow=has_head, name=name)


def weights_figure(problem: OnePoint, inside: Vector, w: Vector, *, lasso: bool, both_optima: bool) -> Figure:
    """w as its part `inside` the span plus w⊥, on the set of all weights with the same penalty."""
    origin = np.zeros(2)
    order = 1 if lasso else 2
    angles = np.linspace(0, 2 * np.pi, 5 if lasso else 121)
    ball = np.linalg.norm(w, order) * np.column_stack([np.cos(angles), np.sin(angles)])
    optima = []
    if both_optima or not lasso:
        optima.append(marks_at(problem.ridge, GOOD, symbol="square", size=11, name="best w for ridge"))
    if both_optima or lasso:
        optima.append(marks_at(problem.lasso, GOLD, symbol="diamond", size=15, name="best w for lasso"))
    traces = [
        line_through(ball, ACCENT, width=1.5, inside=translucent(ACCENT, 0.08), name="same penalty"),
        line_through(_ends(origin, problem.x), POSITIVE, width=2, dash="dash", name="multiples of x"),
        line_through(_ends(inside, problem.across), MUTED, width=1.5, dash="dot", name="same score"),
        _arrow(origin, inside, INK, "βx"),
        _arrow(inside, w, BAD, "w⊥"),
        *optima,
        marks_at(w, ACCENT, symbol="circle-open", size=26, width=4, handle="perp", hover="w: drag it"),
        labels(w[:1], w[1:], ["     w"], ACCENT, size=18, position="middle right"),
    ]
    longest = max(np.linalg.norm(problem.ridge), np.linalg.norm(problem.lasso))
    reach = float(np.ceil(5 * np.hypot(longest, perp_reach(problem))) / 5)
    return figure(traces, axis("weight w₁", (-reach, reach)), axis("weight w₂", (-reach, reach)), equal=True)


def inputs_figure(problem: OnePoint, w: Vector) -> Figure:
    """The scores w·x over the plane. They turn about the training point as w⊥ grows."""
    ends = (-1.1 * INPUT_REACH, 1.1 * INPUT_REACH)
    xs = np.linspace(*ends, 24)
    scores = w[0] * xs + w[1] * xs[:, None]
    traces = [
        heatmap(xs, xs, scores, low=-2, high=2, title="score f"),
        line_through(_ends(np.zeros(2), problem.x), POSITIVE, width=1.5, dash="dash"),
        contour(xs, xs, scores, 0, name="f = 0"),
        contour(xs, xs, scores, float(w @ problem.x), MUTED, width=1.5, dash="dot", name="same score as x"),
        marks_at(problem.x, POSITIVE, symbol="triangle-up", size=18, handle="point", name="x, with y = +1"),
    ]
    return figure(traces, axis("x₁", ends, grid=False), axis("x₂", ends, grid=False), equal=True)


def price_figure(
    problem: OnePoint, inside: Vector, perp: float, penalty: Callable[[Vector], float]
) -> Figure:
    """The error and the penalty along the line of equal score."""
    reach = perp_reach(problem)
    corners = -inside[problem.across != 0] / problem.across[problem.across != 0]
    lengths = np.union1d(np.linspace(-reach, reach, 61), np.clip(corners, -reach, reach))
    weights = inside + np.outer(lengths, problem.across)
    penalties, errors = np.array([(penalty(w), problem.error(w)) for w in weights]).T
    traces = [
        rule(x=0, colour=FAINT),
        line(lengths, errors, MUTED, dash="dot", name="training error"),
        line(lengths, penalties, ACCENT, name="penalty"),
        markers([perp], [penalty(inside + perp * problem.across)], ACCENT, size=14, handle="along"),
    ]
    top = 1.08 * max(penalties.max(), errors.max())
    return figure(traces, axis("perpendicular part w⊥", (-1.05 * reach, 1.05 * reach)), axis("", (0, top)))
