"""The Compare page's pictures: small surfaces, the grid search, and curves along one setting."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from kviz.arrays import Matrix, Vector
from kviz.experiment.sources import Points
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import class_marks, plane, shading
from kviz.shared_panels.ranking_figures import ROC_TITLES, pr_frame, pr_line, roc_frame, roc_line
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Axis, Figure, Trace
from kviz.stage.protocol.figures import Colour, ColourScale, Dash, Gestures, Numbers, Symbol
from kviz.stage.style import ACCENT, FAINT, GRID, INK, MUTED, PAPER, SERIES, TEAL, translucent
from kviz.stage.sweep import round_up
from kviz.stage.traces import contour, heatmap, line, markers, rule

# Most of the colour is spent near the top, where the cells worth choosing between are.
MAP_SCALE: ColourScale = [(0, PAPER), (0.7, GRID), (0.84, FAINT), (0.94, TEAL), (1, ACCENT)]
DASHES: tuple[Dash, ...] = ("solid", "solid", "solid", "dot", "dash", "dashdot", "dash", "dot")


def small_surface(
    points: Points,
    z: Matrix,
    scores: Vector,
    *,
    size: float = 4,
    most_lines: int | None = None,
    **gestures: Unpack[Gestures],
) -> Figure:
    """Shaded scores and the line f = 0 over the training points, whose `scores` set the scale."""
    xs, ys = points.grid(len(z))
    if most_lines and len(z) > most_lines:
        step = math.ceil(len(z) / most_lines)
        xs, ys, z = xs[::step], ys[::step], z[::step, ::step]
    size *= min(1, (300 / len(scores)) ** 0.3)
    marks = class_marks(points.train, points.ids("train"), scores, legend=False, size=size, width=size / 12)
    traces = [shading(xs, ys, z, scores, bar=False), *marks, contour(xs, ys, z, 0.0, width=1.8)]
    return plane(points, traces, axes=False, **gestures)


def cell_axis(label: str, values: Vector, *, log: bool) -> Axis:
    """An axis with room for a cell around each of these evenly spaced values."""
    places = np.log10(values) if log else values
    half = (places[-1] - places[0]) / (len(places) - 1) / 2
    ends = np.array([places[0] - half, places[-1] + half])
    ticks = None if log else {float(value): f"{value:g}" for value in values}
    return axis(label, list(10**ends if log else ends), log=log, ticks=ticks, grid=False)


def map_traces(xs: Vector, lams: Vector, means: Matrix, stopped: Matrix, *, title: str) -> list[Trace]:
    """The grid as a heatmap, coloured from chance to the best value. `means` and `stopped` are λs × xs."""
    high = max(0.6, float(np.ceil(100 * np.nan_to_num(means).max()) / 100))
    shades = heatmap(xs, lams, means, low=0.5, high=high, scale=MAP_SCALE, title=title, smooth=False)
    rows, columns = np.nonzero(stopped)
    crosses = markers(xs[columns], lams[rows], INK, symbol="x", size=7, width=0, name="not converged")
    return [shades, crosses] if len(rows) else [shades]


def curves_figure(
    *,
    x: Axis,
    values: Numbers,
    y: Axis,
    training: Numbers,
    held: Numbers | None,
    held_name: str,
    current: float | None,
    under: Iterable[Trace] = (),
    **gestures: Unpack[Gestures],
) -> Figure:
    """A measure along one setting, on the training points and on points that were held out."""

    def curve(heights: Numbers, colour: Colour, *, dash: Dash, symbol: Symbol, name: str) -> list[Trace]:
        return [
            line(values, heights, colour, dash=dash, name=name),
            markers(values, heights, colour, symbol=symbol, size=7, values=heights, hover=name),
        ]

    traces = list(under)
    if current is not None:
        traces.append(rule(x=current, colour=INK, dash="dot", name="current"))
    traces += curve(training, MUTED, dash="dash", symbol="square", name="training")
    if held is not None:
        traces += curve(held, ACCENT, dash="solid", symbol="circle", name=held_name)
    return figure(traces, x, y, **gestures)


def spread_band(values: Vector, folds: Matrix) -> Trace:
    """One standard deviation over the folds, either side of the mean."""
    done = np.isfinite(folds).all(axis=0)
    xs = values[done]
    mean, spread = folds.mean(axis=0)[done], folds.std(axis=0)[done]
    outline = np.r_[mean - spread, (mean + spread)[::-1]]
    return line(
        np.r_[xs, xs[::-1]], outline, ACCENT, width=0, inside=translucent(ACCENT, 0.2), name="± 1 s.d."
    )


def measure_axis(title: str, *heights: ArrayLike) -> Axis:
    """An axis from the round number below every height, to 1."""
    low = min(0.9, np.floor(10 * np.nan_to_num(np.concatenate(heights, axis=None), nan=1).min()) / 10)
    return axis(title, (low - 0.02 * (1 - low), 1 + 0.04 * (1 - low)))


def overlaid_roc(rankings: Mapping[str, Ranking], zoom: bool) -> tuple[Figure, bool]:
    """The figure, and whether it shows only the top left corner."""
    lines = _styled_lines(rankings, roc_line)
    reach = _corner_size((r.table["fpr"], 1 - r.table["recall"]) for r in rankings.values())
    if not zoom or reach >= 1:
        return roc_frame(lines), False
    across, up = ROC_TITLES
    return figure(lines, axis(across, (-0.02 * reach, reach)), _axis_near_1(up, reach)), True


def overlaid_pr(rankings: Mapping[str, Ranking], zoom: bool) -> tuple[Figure, bool]:
    """The figure, and whether it shows only the top right corner."""
    lines = _styled_lines(rankings, pr_line)
    reach = _corner_size((1 - r.table["precision"], 1 - r.table["recall"]) for r in rankings.values())
    if not zoom or reach >= 1:
        return pr_frame(next(iter(rankings.values())), lines), False
    return figure(lines, _axis_near_1("recall", reach), _axis_near_1("precision", reach)), True


def _styled_lines(rankings: Mapping[str, Ranking], draw: Callable[..., Trace]) -> list[Trace]:
    """A line for each ranking. The colours and the dashes differ in number, so that their pairs do not repeat."""
    return [
        draw(ranking, SERIES[place % len(SERIES)], width=2, dash=DASHES[place % len(DASHES)], name=name)
        for place, (name, ranking) in enumerate(rankings.items())
    ]


def _corner_size(distances: Iterable[tuple[Vector, Vector]]) -> float:
    """Twice the side of the smallest square, in the perfect corner, that every curve touches."""
    return round_up(max(0.05, 2 * max(np.nanmin(np.maximum(*pair)) for pair in distances)))


def _axis_near_1(title: str, reach: float) -> Axis:
    return axis(title, (1 - reach, 1 + 0.02 * reach))
