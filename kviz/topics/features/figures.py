"""Figures of the Features page: features as strips, matrices, a fitted curve, and the cost of a solve."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.shared_panels.plane import class_marks
from kviz.stage.frame import axis, cells, figure, typeset
from kviz.stage.protocol import Figure, Trace
from kviz.stage.protocol.figures import ColourScale, Dash, Numbers, Symbol, TextPosition
from kviz.stage.style import (
    ACCENT,
    DIVERGING,
    FAINT,
    GOLD,
    INK,
    MUTED,
    NEGATIVE,
    PAPER,
    POSITIVE,
    TEAL,
    translucent,
)
from kviz.stage.sweep import round_up
from kviz.stage.traces import heatmap, labels, line, markers, rule, segments
from kviz.topics.features.maths.primal_dual import REACH, Costs, true_curve

MAX_STRIP_POINTS = 400
MAX_NUMBERED = 5  # a matrix up to this size has its entries written in
STRONG: ColourScale = [(0, NEGATIVE), (0.5, PAPER), (1, POSITIVE)]  # for cells with no text on them
CURVE_BOX = (-REACH - 0.15, REACH + 0.15), (-2.2, 2.2)


def strips_figure(
    shown: Dataset, ids: Vector, features: Matrix, names: Sequence[str], scores: Vector
) -> Figure:
    """A strip for each column of `features`, from its least value to its greatest, then one for the scores."""
    rows = len(names) + 1
    known = np.nan_to_num(features)
    low, high = known.min(axis=0), known.max(axis=0)
    reach = np.abs(np.nan_to_num(scores)).max() or 1.0
    across = np.column_stack(
        [(features - low) / np.where(high > low, high - low, 1), 0.5 + scores / reach / 2]
    )
    # Positives lie above each strip's line and negatives below it, each at a fixed height of its own.
    offsets = -shown.y * (0.07 + 0.27 * (ids * 0.618034 % 1))
    places = np.column_stack([across.T.ravel(), (np.arange(rows)[:, None] + offsets).ravel()])
    every = np.tile(np.arange(len(ids)), rows)
    size = float(np.interp(rows, [3, 12], [7, 3]))
    last = rows - 1
    traces = [
        line(
            [-1, 2, 2, -1], last + np.array([-0.5, -0.5, 0.5, 0.5]), width=0, inside=translucent(ACCENT, 0.08)
        ),
        segments(-1, np.arange(rows), 2, np.arange(rows), FAINT, width=1),
        *class_marks(shown.take(every), ids[every], X=places, size=size, legend=False, width=0.4),
        line([0.5, 0.5], [last - 0.5, last + 0.5], INK, width=2.5),
    ]
    if rows < 8:
        traces += [
            _end_labels(low, high - low, x=-0.03, position="middle right"),
            _end_labels(high, high - low, x=1.03, position="middle left"),
        ]
    x = axis("", (-0.03, 1.03), ticks={0: _brief(-reach), 0.5: "f = 0", 1: _brief(reach)}, grid=False)
    y = axis("", (rows - 0.5, -0.5), ticks=dict(enumerate([*names, "f(x)"])), grid=False)
    return figure(traces, x, y)


def _end_labels(ends: Vector, spreads: Vector, x: float, position: TextPosition) -> Trace:
    """The value at one end of each strip. One that is tiny beside the strip's spread reads 0."""
    texts = [_brief(end) for end in np.where(np.abs(ends) < 1e-3 * spreads, 0, ends)]
    return labels([x] * len(ends), np.arange(len(ends)) + 0.42, texts, MUTED, size=12, position=position)


def matrix_figure(
    matrix: Matrix,
    limit: float | None = None,
    *,
    sides: tuple[str, str],
    ids: Vector | None = None,
    title: str = "",
) -> Figure:
    """A square matrix, first row on top, shaded from −`limit` to `limit`.

    `sides` are the titles of its columns and of its rows. Rows with `ids` light their points.
    """
    size = len(matrix)
    limit = limit or round_up(float(np.quantile(np.abs(matrix), 0.9)))
    scale = DIVERGING if size <= MAX_NUMBERED else STRONG
    places = np.arange(size, dtype=float)
    span = (-0.5, size - 0.5)
    traces = [heatmap(places, places, matrix, low=-limit, high=limit, scale=scale, title=title, smooth=False)]
    if size <= MAX_NUMBERED:
        traces.append(
            labels(np.tile(places, size), np.repeat(places, size), [_brief(x) for x in matrix.flat], size=12)
        )
    x, y = (
        axis(side, ends, ticks={}, grid=False) for side, ends in zip(sides, (span, span[::-1]), strict=True)
    )
    return figure(traces, x, y, equal=True, cells=None if ids is None else cells(ids, ids, span, span))


def series(
    x: Numbers, y: Numbers, name: str, colour: str, *, dash: Dash = "solid", symbol: Symbol = "circle"
) -> list[Trace]:
    """A line through measured points."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    return [
        line(x, y, colour, dash=dash, name=name),
        markers(x, y, colour, symbol=symbol, size=7, hover=name, values=y),
    ]


def curve_figure(
    x: Vector, y: Vector, fitted: Vector, xs: Vector, dual: Vector, primal: Vector | None
) -> Figure:
    """Draggable points (x, y) with their `fitted` values, and each way's predictions over `xs`."""
    traces = [
        line(xs, true_curve(xs), MUTED, width=1.5, dash="dot", name="true curve, sin 2x"),
        segments(x, y, x, fitted, FAINT, width=1.2),
        None if primal is None else line(xs, primal, GOLD, width=8, opacity=0.45, name="primal"),
        line(xs, dual, ACCENT, width=2.5, name="dual"),
        markers(x, y, INK, size=10, name="training points", ids=np.arange(len(x)), handle="drag"),
    ]
    return figure(traces, axis("x", CURVE_BOX[0]), axis("y", CURVE_BOX[1]))


def cost_figure(costs: Costs, n: int, features: int | None) -> Figure:
    """Milliseconds against D, with lines at D = N and at the number of `features` in use."""
    traces = [
        rule(x=n, colour=INK, dash="dot", name="D = N"),
        None if features is None else rule(x=features, colour=TEAL, width=2.5, name="current D"),
        *series(costs.features, 1000 * costs.primal, "primal", GOLD, dash="dash", symbol="square"),
        *series(costs.features, 1000 * costs.dual, "dual", ACCENT),
    ]
    return figure(
        traces, axis("number of features D", (0.8, 640), log=True), axis("time in ms", (0.005, 50), log=True)
    )


def _brief(number: float) -> str:
    if 100 <= abs(number) < 1e5:
        form = ".0f"
    elif 1 <= abs(number) < 100:
        form = ".3g"
    else:
        form = ".2g"
    return typeset(format(number + 0.0, form))  # adding 0.0 turns −0 into 0
