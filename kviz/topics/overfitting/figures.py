"""The pictures of the Overfitting tabs: a boundary over points, and errors and zones along an axis."""

from collections.abc import Iterable

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.experiment.sources import Points
from kviz.experiment.verdict import Verdict
from kviz.shared_panels.plane import class_marks, hollowed, mark_size, mistake_rings, shading
from kviz.stage.frame import axis
from kviz.stage.number_formats import formatted
from kviz.stage.protocol import Axis, Trace
from kviz.stage.protocol.figures import Colour, Dash, Symbol
from kviz.stage.style import ACCENT, BAD, GOLD, GOOD, MUTED, translucent
from kviz.stage.traces import contour, labels, line, markers, rule, segments, single_precision
from kviz.topics.overfitting.common import Varied

PERCENT = ".1%"
SPLIT_STYLE: dict[str, tuple[Colour, Dash, Symbol]] = {
    "train": (MUTED, "dash", "square"),
    "test": (ACCENT, "solid", "circle"),
}
# The corners of a cell, going round it: steps along x, and along y.
_CORNER_X, _CORNER_Y = np.array([0, 1, 1, 0]), np.array([0, 0, 1, 1])
ZONES = {
    Verdict.OVERFIT: ("overfitting", BAD),
    Verdict.GOOD: ("best range", GOOD),
    Verdict.UNDERFIT: ("underfitting", GOLD),
}
OVERHANG = 0.15  # in steps of the curve, so that the band of a single model can be seen
LABEL_ROOM = 0.1  # a name keeps this share of the axis between its middle and either end


def best_boundary(best: tuple[Vector, Vector, Matrix] | None) -> Trace | None:
    """The best possible boundary, unless it is unknown or one class is the more likely everywhere."""
    if best is None or np.all(best[2] >= 0) or np.all(best[2] < 0):
        return None
    return contour(*best, 0.0, GOOD, width=2.5, dash="dash", name="best possible")


def _mistakes(shown: Dataset, scores: Vector, size: float) -> Iterable[Trace]:
    """Outlines around the mistakes at τ = 0. They do not follow the user's τ."""
    for outlines in mistake_rings(shown, np.where(scores >= 0, np.inf, -np.inf), size=size):
        del outlines["customdata"]
        yield outlines


def boundary_traces(
    frame: Points,
    surface: Matrix,
    shown: Dataset,
    scores: Vector,
    *,
    scale: Vector,
    best: Trace | None = None,
    hollow: bool = False,
) -> list[Trace | None]:
    """The line f = 0 over the `shown` points, whose `scores` mark the mistakes. `scale` sets the shading's."""
    xs, ys = frame.grid(len(surface))
    z, size = single_precision(surface), 0.8 * mark_size(len(shown.y))
    marks = class_marks(shown, scores=scores, legend=not hollow, size=size, width=size / 12)
    return [
        shading(xs, ys, z, scale, bar=False),
        *(map(hollowed, marks) if hollow else marks),
        *_mistakes(shown, scores, size),
        best,
        contour(xs, ys, z, 0.0, width=2.2, name="model"),
    ]


def boundary_pieces(xs: Vector, ys: Vector, surfaces: Matrix) -> Matrix:
    """A row x₀, y₀, x₁, y₁ for each piece of the lines f = 0. `surfaces` is models × len(ys) × len(xs)."""
    above = surfaces >= 0
    first = above[:, :-1, :-1]
    is_crossed = (first != above[:, :-1, 1:]) | (first != above[:, 1:, 1:]) | (first != above[:, 1:, :-1])
    model, j, i = (index[:, None] for index in np.nonzero(is_crossed))
    x, y, z = xs[i + _CORNER_X], ys[j + _CORNER_Y], surfaces[model, j + _CORNER_Y, i + _CORNER_X]
    # The sign changes on two or four sides of a cell, so the crossings pair up in their order.
    cell, start = np.nonzero((z >= 0) != np.roll(z >= 0, -1, axis=1))
    end = (start + 1) % 4
    share = z[cell, start] / (z[cell, start] - z[cell, end])
    crossings = [along[cell, start] + share * (along[cell, end] - along[cell, start]) for along in (x, y)]
    return np.column_stack(crossings).reshape(-1, 4)


def thin_boundaries(xs: Vector, ys: Vector, surfaces: Matrix, *, name: str) -> Trace:
    """Every surface's boundary as short straight pieces, which are far smaller to send than the surfaces."""
    x0, y0, x1, y1 = boundary_pieces(xs, ys, surfaces).T
    trace = segments(x0, y0, x1, y1, ACCENT, width=1, opacity=0.6, name=name)
    return {**trace, "x": np.asarray(trace["x"], np.float32), "y": np.asarray(trace["y"], np.float32)}


def split_curves(places: Vector, heights: dict[str, Vector], names: dict[str, str]) -> Iterable[Trace]:
    for split, (colour, dash, _) in SPLIT_STYLE.items():
        yield line(places, heights[split], colour, dash=dash, name=names[split])


def split_dots(
    place: float, heights: dict[str, float], names: dict[str, str], *, legend: str | None = None
) -> Iterable[Trace]:
    yield rule(x=place, dash="dot", width=1)
    for split, (colour, _, symbol) in SPLIT_STYLE.items():
        height, name = [heights[split]], legend if split == "test" else None
        yield markers(
            [place], height, colour, symbol=symbol, size=13, values=height, hover=names[split], name=name
        )


def best_level(height: float | None) -> Trace | None:
    return None if height is None else rule(y=height, colour=GOOD, dash="dash", width=2, name="best possible")


def setting_axis(varied: Varied, *, title: str, margin: float = 0.015) -> Axis:
    low, high, log = varied.low, varied.high, varied.setting.log
    if log:
        room = (high / low) ** margin
        return axis(title, (low / room, high * room), log=True, grid=False)
    room = margin * (high - low)
    is_whole = isinstance(varied.setting.default, int) and high - low < 20
    ticks = {number: str(number) for number in range(int(low), int(high) + 1)} if is_whole else None
    return axis(title, (low - room, high + room), ticks=ticks, grid=False)


def error_ceiling(*heights: Vector | float) -> float:
    """The round number above every height."""
    highest = np.nan_to_num(np.concatenate(heights, axis=None)).max()
    return max(0.1, float(np.ceil(10 * highest - 1e-9) / 10))


def error_axis(top: float) -> Axis:
    step = 0.05 if top < 0.25 else 0.1 if top < 0.55 else 0.2
    ticks = {float(tick): formatted(tick, ".0%") for tick in np.arange(0, top + 1e-9, step)}
    return axis("error", (-0.05 * top, top), ticks=ticks)


def zone_bands(
    varied: Varied, values: Vector, runs: dict[Verdict, range], *, bottom: float, top: float
) -> list[Trace]:
    """A named band over each run of `values`."""
    places = np.log(values) if varied.setting.log else values
    overhang, room = OVERHANG * abs(places[1] - places[0]), LABEL_ROOM * np.ptp(places)

    def on_axis(place: float) -> float:
        return float(np.exp(place) if varied.setting.log else place)

    traces = []
    for zone, run in runs.items():
        (name, colour), inside = ZONES[zone], places[list(run)]
        left, right = on_axis(inside.min() - overhang), on_axis(inside.max() + overhang)
        corners = [left, right, right, left], [bottom, bottom, top, top]
        middle = np.clip(inside.mean(), places.min() + room, places.max() - room)
        traces.append(line(*corners, colour, width=0, inside=translucent(colour, 0.13)))
        traces.append(labels([on_axis(middle)], [top], name, colour, position="bottom center"))
    return traces
