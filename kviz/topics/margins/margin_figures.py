"""An SVM's margin, slacks and dual variables, and the path of C."""

from collections.abc import Iterable

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.experiment.sources import Points
from kviz.shared_panels.plane import class_marks, mark_size
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import math, strong, value
from kviz.stage.protocol import Figure, Panel, Trace
from kviz.stage.protocol.figures import TextPosition
from kviz.stage.style import ACCENT, BAD, GOOD, INK, MUTED, PAPER
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, contour, heatmap, labels, line, line_through, marks_at, rule, segments
from kviz.topics.margins import latex
from kviz.topics.margins.maths.margin import Margin, nearest_on_level

Grid = tuple[Vector, Vector, Matrix]
LABEL_ROOM = 0.28  # the share of the plane's width that the margin's label may need


def margin_lines(grid: Grid, colour: str = INK, named: bool = False) -> list[Trace]:
    """Shaded scores, the boundary f = 0, and the margin's edges f = ±1."""
    return [
        heatmap(*grid, low=-3, high=3, title="score f", bar=named),
        contour(*grid, -1, colour, width=1.6, dash="dash", name="margin edges, f = ±1" if named else None),
        contour(*grid, 1, colour, width=1.6, dash="dash"),
        contour(*grid, 0, colour, name="boundary" if named else None),
    ]


def rings(
    places: Matrix, colour: str, *, size: float | Vector, width: float, name: str | None = None
) -> Trace:
    return marks_at(places, colour, symbol="circle-open", size=size, width=width, name=name)


def role_marks(fit: Margin, X: Matrix, size: float, named: bool = True) -> list[Trace]:
    """A ring where 0 < α < C and a square where α = C. Points with α = 0 stay bare."""
    names = ("α > 0", None) if np.isinf(fit.C) else ("0 < α < C", "α = C")
    free, bounded = names if named else (None, None)
    return [
        rings(X[fit.free], GOOD, size=2 * size, width=2.2, name=free),
        marks_at(X[fit.bounded], INK, symbol="square-open", size=1.6 * size, width=1.2, name=bounded),
    ]


def _slope(grid: Grid) -> Vector:
    """The gradient of a flat surface."""
    xs, ys, z = grid
    return np.array([(z[0, -1] - z[0, 0]) / np.ptp(xs), (z[-1, 0] - z[0, 0]) / np.ptp(ys)])


def _unit_step(points: Points, grid: Grid) -> Vector:
    """On a flat surface, the shortest move that raises f by 1: short as the model measures it."""
    scale = points.scaling[1]
    w = _slope(grid) * scale
    return scale * (w / (w @ w))


def slack_segments(fit: Margin, points: Points, grid: Grid, flat: bool) -> Trace:
    """From each point with slack to the nearest place on its own edge of the margin."""
    rows = np.flatnonzero(fit.slacks if fit.width else [])
    starts, y = points.train.X[rows], fit.y[rows]
    ends = starts.copy()
    if flat and fit.width:
        ends += np.outer(y * fit.slacks[rows], _unit_step(points, grid))
    else:
        centre, scale = points.scaling
        xs, ys = points.inputs(np.column_stack(grid[:2])).T
        for label in (1, -1):
            found = nearest_on_level(points.inputs(starts[y == label]), xs, ys, grid[2], label)
            ends[y == label] = centre + scale * found
    return segments(starts[:, 0], starts[:, 1], ends[:, 0], ends[:, 1], BAD, width=2, name="slack ξ")


def width_arrow(points: Points, grid: Grid, width: float) -> list[Trace]:
    """A ruler across a flat margin, towards the top of the plane where there are fewer points."""
    xs, ys, z = grid
    middle = np.mean(points.box, axis=1)
    step = _unit_step(points, grid)
    slope = _slope(grid)
    score = z[0, 0] + slope @ (middle - [xs[0], ys[0]])
    sides = np.ptp(points.box, axis=1)
    rise = slope * sides  # of f across the plane, which has a usual size in any units
    along = np.array([-rise[1], rise[0]]) * (1 if rise[0] >= 0 else -1)
    centre = middle - score * step + 0.42 * sides * (along / np.abs(along).max())
    arrows = [line_through([centre, centre + side * step], ACCENT, width=2, arrow=True) for side in (1, -1)]
    return [*arrows, _label_beside(np.array([centre - step, centre + step]), f" {width:.3g} ", points)]


def _label_beside(ends: Matrix, words: str, points: Points) -> Trace:
    """Words at the end of an arrow that has room for them, or else along it. They stay in the plane."""
    corner, sides = np.min(points.box, axis=1), np.ptp(points.box, axis=1)
    left, right = np.clip((ends[np.argsort(ends[:, 0])] - corner) / sides, [0, 0.05], [1, 0.94])
    position: TextPosition
    if right[0] < 1 - LABEL_ROOM:
        place, position = right, "middle right"
    elif left[0] > LABEL_ROOM:
        place, position = left, "middle left"
    else:
        place, position = right, "bottom left" if left[1] > right[1] else "top left"
    x, y = corner + place * sides
    return labels([x], [y], [words], ACCENT, size=16, position=position)


def objective_figure(norm_term: float, slack_term: float) -> Figure:
    """The two terms as shares of one bar."""
    share = norm_term / (norm_term + slack_term or 1.0)
    traces = []
    for name, start, length, colour in (("½‖w‖²", 0, share, ACCENT), ("C·Σξ", share, 1 - share, BAD)):
        traces.append(bars([length], [0], colour, width=1, base=[start], horizontal=True, hover=name))
        if length > 0.2:
            traces.append(labels([start + length / 2], [0], [f"{name}  {length:.0%}"], PAPER, size=14))
    return figure(traces, axis("", (0, 1), visible=False), axis("", (-0.5, 0.5), visible=False))


def alpha_figure(fit: Margin, train: Dataset, ids: Vector) -> Figure:
    """α against y·f. The KKT conditions put every point on one step."""
    alpha = fit.model.alpha_
    top = round_up(alpha.max()) if np.isinf(fit.C) else fit.C
    X = np.column_stack([np.clip(fit.margins, -2, 4), alpha / top])
    if np.isinf(fit.C):
        step = line([1, 1, 9], [2, 0, 0], MUTED, width=1.5)
        ticks = {0.0: "0", 1.0: f"{top:g}"}
    else:
        step = line([-9, 1, 1, 9], [1, 1, 0, 0], MUTED, width=1.5)
        ticks = {0.0: "0", 1.0: "C"}
    traces = [step, rule(x=0, colour=MUTED, dash="dot"), *role_marks(fit, X, 7, named=False)]
    traces += class_marks(train, ids, X=X, legend=False, size=min(mark_size(len(ids)), 8))
    x_ticks = {-2.0: "≤ −2", -1: "−1", 0: "0", 1: "1", 2: "2", 3: "3", 4: "≥ 4"}
    x = axis("margin y·f", (-2.3, 4.3), ticks=x_ticks)
    return figure(traces, x, axis("α", (-0.15, 1.15), ticks=ticks))


def slack_panel(slacks: Vector, ids: Vector) -> Panel:
    """One bar for each point with slack, longest first."""
    rows = np.argsort(-slacks)[: np.count_nonzero(slacks)]
    across = max(len(rows), 12)
    top = max(2.0, round_up(slacks.max()))
    traces = [
        bars(np.arange(len(rows)), slacks[rows], BAD, ids=ids[rows]),
        rule(y=1, colour=MUTED, dash="dot"),
        labels([across - 0.6], [1], ["ξ ≥ 1 is a mistake"], MUTED, position="top left"),
    ]
    x = axis("points, largest slack first", (-0.6, across - 0.4), ticks={})
    return Panel(
        name="slacks",
        title="Slack",
        figure=figure(traces, x, axis("slack ξ", (0, top))),
        headline=[
            "total ",
            math(latex.TOTAL_SLACK),
            " = ",
            strong(value(slacks.sum(), ".3g", metric="total_slack")),
        ],
        tag="training",
        alt="The slack ξ = 1 − y·f of each point with y·f below 1, largest first.",
    )


def path_figure(curve: tuple[Vector, Vector], picks: Matrix, extra: Iterable[Trace], span: Vector) -> Figure:
    """The curve, with the `picks` among its vertices. ‖w‖² has a log scale unless its `span` starts at 0."""
    norms, hinges = np.hstack([curve, picks.T])
    order = np.lexsort([-hinges, norms])
    path = line(np.maximum(norms[order], span[0]), hinges[order], INK, width=3, name="smallest possible loss")
    x = axis("squared norm ‖w‖²" + (" (log scale)" if span[0] else ""), span.tolist(), log=span[0] > 0)
    return figure([path, *extra], x, axis("total hinge loss Σξ", hinges[0] * np.array([-0.05, 1.05])))


def norm_span(norms: Vector, hinges: Vector) -> Vector:
    """The range of ‖w‖² to show. It starts above 0 where a linear scale would hide the whole bend."""
    fall = (hinges[0] - hinges) / (hinges[0] - hinges.min() or 1.0)
    if not (early := norms[(fall > 0.03) & (norms > 0)]).size:
        return np.array([0.0, 1.0])
    if norms[fall >= 0.5].min() > norms.max() / 60:
        return np.array([0, 1.12 * norms.max()])
    return np.array([early.min() / 3, norms.max() * 3])
