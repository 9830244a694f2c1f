"""The Compare page's pictures: small surfaces, the tuning map, and curves along one setting."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kviz.arrays import Matrix, Vector
from kviz.experiment.sources import Points
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import class_marks, plane, shading
from kviz.shared_panels.ranking_figures import pr_frame, pr_line, roc_frame, roc_line
from kviz.stage.frame import Axis, Figure, axis, figure
from kviz.stage.style import ACCENT, FAINT, GOLD, GRID, INK, MUTED, PAPER, SERIES, TEAL, translucent
from kviz.stage.sweep import round_up
from kviz.stage.traces import Trace, contour, heatmap, line, markers, rule

# Most of the colour is spent near the top, where the cells worth choosing between are.
MAP_SCALE = [[0, PAPER], [0.7, GRID], [0.84, FAINT], [0.94, TEAL], [1, ACCENT]]
DASHES = ("solid", "solid", "solid", "dot", "dash", "dashdot", "dash")


def small_surface(points: Points, z: Matrix, scores: Vector, size: float = 4, **gestures: Any) -> Figure:
    """Shaded scores and the line f = 0 over the training points, whose `scores` set the scale."""
    xs, ys = points.grid(len(z))
    size *= min(1, (300 / len(scores)) ** 0.3)
    marks = class_marks(points.train, points.ids("train"), scores, legend=False, size=size, width=size / 12)
    traces = [shading(xs, ys, z, scores, bar=False), *marks, contour(xs, ys, z, 0.0, width=1.8)]
    return plane(points, traces, axes=False, **gestures)


def cell_axis(label: str, values: Vector, log: bool) -> Axis:
    """An axis with room for a cell around each of these evenly spaced values."""
    places = np.log10(values) if log else values
    half = (places[-1] - places[0]) / (len(places) - 1) / 2
    ends = np.array([places[0] - half, places[-1] + half])
    ticks = None if log else {float(value): f"{value:g}" for value in values}
    return axis(label, list(10**ends if log else ends), log=log, ticks=ticks, grid=False)


def map_figure(
    x: Axis,
    xs: Vector,
    y: Axis,
    lams: Vector,
    means: Matrix,
    stopped: Matrix,
    title: str,
    best: tuple[float, float] | None,
    current: tuple[float, float],
    action: str,
) -> Figure:
    """`means` and `stopped` are λs × xs. The colours run from chance to the best value so far."""
    high = max(0.6, float(np.ceil(100 * np.nan_to_num(means).max()) / 100))
    rows, columns = np.nonzero(stopped)
    traces = [
        heatmap(xs, lams, means, 0.5, high, MAP_SCALE, title=title, smooth=False),
        markers(xs[columns], lams[rows], INK, "x", 7, width=0, name="not converged") if len(rows) else None,
        markers([current[0]], [current[1]], INK, size=22, width=2.5, name="current"),
        markers([best[0]], [best[1]], GOLD, "star", 22, width=1.2, name="best") if best else None,
    ]
    return figure(traces, x, y, plane=action)


def curves_figure(
    x: Axis,
    values: ArrayLike,
    y: Axis,
    training: ArrayLike,
    held: ArrayLike | None,
    held_name: str,
    current: float | None,
    under: Iterable[Trace] = (),
    **gestures: Any,
) -> Figure:
    """A measure along one setting, on the training points and on points that were held out."""
    traces = [*under, rule(x=current, colour=INK, dash="dot", name="current") if current else None]
    curves = [(training, MUTED, "dash", "square", "training"), (held, ACCENT, "solid", "circle", held_name)]
    for heights, colour, dash, symbol, name in curves:
        if heights is not None:
            traces.append(line(values, heights, colour, dash=dash, name=name))
            traces.append(markers(values, heights, colour, symbol, 7, values=heights, hover=name))
    return figure(traces, x, y, **gestures)


def spread_band(values: Vector, folds: Matrix) -> Trace:
    """One standard deviation over the folds, either side of the mean."""
    done = np.isfinite(folds).all(axis=0)
    xs, mean, spread = values[done], folds.mean(axis=0)[done], folds.std(axis=0)[done]
    outline = np.r_[mean - spread, (mean + spread)[::-1]]
    return line(np.r_[xs, xs[::-1]], outline, ACCENT, 0, inside=translucent(ACCENT, 0.2), name="± 1 s.d.")


def measure_axis(title: str, *heights: Any) -> Axis:
    """From the round number below every height, to 1."""
    low = min(0.9, np.floor(10 * np.nan_to_num(np.concatenate(heights, axis=None), nan=1).min()) / 10)
    return axis(title, (low - 0.02 * (1 - low), 1 + 0.04 * (1 - low)))


def overlaid_roc(rankings: Mapping[str, Ranking], zoom: bool) -> tuple[Figure, bool]:
    """The figure, and whether it shows only the top left corner."""
    lines = _lines(roc_line, rankings)
    reach = _corner((r.table["fpr"], 1 - r.table["recall"]) for r in rankings.values())
    if not zoom or reach >= 1:
        return roc_frame(lines), False
    return figure(lines, axis("false positive rate", (-0.02 * reach, reach)), _near_1("recall", reach)), True


def overlaid_pr(rankings: Mapping[str, Ranking], zoom: bool) -> tuple[Figure, bool]:
    """The figure, and whether it shows only the top right corner."""
    lines = _lines(pr_line, rankings)
    reach = _corner((1 - r.table["precision"], 1 - r.table["recall"]) for r in rankings.values())
    if not zoom or reach >= 1:
        return pr_frame(next(iter(rankings.values())), lines), False
    return figure(lines, _near_1("recall", reach), _near_1("precision", reach)), True


def _lines(curve: Callable[..., Trace], rankings: Mapping[str, Ranking]) -> list[Trace]:
    styled = zip(rankings.items(), SERIES, DASHES, strict=False)
    return [curve(ranking, colour, 2, dash, name=name) for (name, ranking), colour, dash in styled]


def _corner(distances: Iterable[tuple[Vector, Vector]]) -> float:
    """Twice the side of the smallest square, in the perfect corner, that every curve touches."""
    return round_up(max(0.05, 2 * max(np.nanmin(np.maximum(*pair)) for pair in distances)))


def _near_1(title: str, reach: float) -> Axis:
    return axis(title, (1 - reach, 1 + 0.02 * reach))
