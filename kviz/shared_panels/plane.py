"""The plane of the two features: points, shaded scores and boundaries."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.experiment.sources import Points
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.protocol import Figure, Trace
from kviz.stage.protocol.figures import Gestures, Line, Live, Outcomes
from kviz.stage.style import BAD, CLASS_COLOUR, CLASS_SYMBOL, INK, MISTAKE_SYMBOL, PAPER
from kviz.stage.sweep import round_up
from kviz.stage.traces import MarkOptions, MarkStyle, heatmap, markers, marks_at

MAX_MARKS = 5000
MOVE_STAR = "probe"  # the action that a view with a star must have
_RING_SCALE = {1: 1.65, -1: 1.85}  # of a mistake's outline, against its point
# The cells of the confusion matrix that a point of each class falls in: from τ upwards, and below τ.
OUTCOMES: dict[int, Outcomes] = {1: ("tp", "fn"), -1: ("fp", "tn")}
MISTAKE_NAME = {1: "false negative", -1: "false positive"}


def thinned(count: int, limit: int = MAX_MARKS) -> Vector:
    """At most `limit` indices, always the same ones. A view that thins its marks must say so."""
    return (
        np.arange(count) if count <= limit else np.sort(np.random.RandomState(0).permutation(count)[:limit])
    )


def mark_size(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [1.3, 2.3, 2.6, 3.7], [13, 9.5, 8.5, 4.5]))


def class_name(dataset: Dataset, label: int) -> str:
    """The class as a legend gives it: with its role, if the data has its own name for it."""
    role, name = ("positive", dataset.class_names[1]) if label == 1 else ("negative", dataset.class_names[0])
    return role if name in (role, f"{label:+d}", typeset(f"{label:+d}")) else f"{name} ({role})"


def hollowed(marks: Trace) -> Trace:
    """Marks of one colour as outlines of the same size, which is how test points differ from training points."""
    marker = marks["marker"]
    size = np.asarray(marker["size"])
    width = float(np.clip(np.max(size, initial=0) / 5, 1.3, 2))
    outline = Line(color=str(marker["color"]), width=width)
    return {
        **marks,
        "marker": {**marker, "color": PAPER, "size": (size - 1.2 * width).tolist(), "line": outline},
    }


def class_marks(
    dataset: Dataset,
    ids: Vector | None = None,
    scores: Vector | None = None,
    *,
    legend: bool = True,
    X: Matrix | None = None,
    counted: bool = False,
    hover: str | None = None,
    **options: Unpack[MarkStyle],
) -> list[Trace]:
    """One trace a class, in its colour and shape, at `dataset.X` or at other coordinates `X`.

    Points that the confusion matrix has `counted`, by these `scores`, light up with its cells.
    `hover` replaces the words of the tooltip.
    """
    kept = thinned(len(dataset.y))
    X = dataset.X if X is None else X
    size = options.get("size", mark_size(len(kept)))
    traces = []
    for label in (1, -1):
        rows, name = kept[dataset.y[kept] == label], class_name(dataset, label)
        of_class: MarkOptions = {
            "symbol": CLASS_SYMBOL[label],
            **options,
            "size": size[rows] if isinstance(size, np.ndarray) else size,
            "name": name if legend else None,
            "ids": None if ids is None else ids[rows],
            "values": None if scores is None else scores[rows],
            "hover": hover or (name if scores is None else f"{name}, score"),
            "outcomes": OUTCOMES[label] if counted else None,
        }
        traces.append(markers(X[rows, 0], X[rows, 1], CLASS_COLOUR[label], **of_class))
    return traces


def mistake_marks(
    x: Vector, y: Vector, scores: Vector, *, label: int, size: float, legend: bool = True
) -> Trace:
    """Outlines around those points of one class, drawn at `size`, that are predicted wrongly at τ."""
    above, below = OUTCOMES[label]
    return markers(
        x,
        y,
        BAD,
        symbol=MISTAKE_SYMBOL[label],
        size=size * _RING_SCALE[label],
        width=1.6 if size > 8 else 1.2,
        name=MISTAKE_NAME[label] if legend else None,
        values=scores,
        when=(scores, label == -1),
        outcomes=(None, below) if label == 1 else (above, None),
    )


def mistake_rings(dataset: Dataset, scores: Vector, *, size: float | None = None) -> list[Trace]:
    """A circle around each false positive and a diamond around each false negative. They follow τ."""
    kept = thinned(len(dataset.y))
    traces = []
    for label in (-1, 1):
        rows = kept[dataset.y[kept] == label]
        x, y = dataset.X[rows, 0], dataset.X[rows, 1]
        traces.append(mistake_marks(x, y, scores[rows], label=label, size=size or mark_size(len(kept))))
    return traces


def fixed_mistakes(dataset: Dataset, wrong: Vector, size: float | Vector) -> list[Trace]:
    """The same marks around the `wrong` points, on a tab that has no τ. `size` is that of the points' marks."""
    sizes = np.broadcast_to(size, len(wrong))
    traces = []
    for label in (-1, 1):
        rows = wrong & (dataset.y == label)
        ring, symbol = sizes[rows] * _RING_SCALE[label], MISTAKE_SYMBOL[label]
        marks = marks_at(dataset.X[rows], BAD, symbol=symbol, size=ring, width=1.6, name=MISTAKE_NAME[label])
        traces.append(marks)
    return traces


def shading(
    xs: Vector, ys: Vector, z: Matrix, scores: Vector, *, bar: bool = True, mark: float | Live | None = None
) -> Trace:
    """Scores over the plane, on a scale that suits most of the points' own `scores`.

    With `mark=AT_TAU` the neutral colour follows τ, so that a colour is a prediction.
    """
    sizes = np.sort(np.abs(scores))
    limit = round_up(float(sizes[int(0.9 * (len(sizes) - 1))] or sizes[-1]))
    return heatmap(xs, ys, z, low=-limit, high=limit, title="score f", bar=bar, mark=mark)


def plane(
    points: Points, traces: Iterable[Trace | None], *, axes: bool = True, **gestures: Unpack[Gestures]
) -> Figure:
    """Traces over the points' own box. `gestures` are those of `figure`."""
    x, y = (
        axis(name, span, grid=False, visible=axes)
        for name, span in zip(points.train.feature_names, points.box, strict=True)
    )
    return figure(traces, x, y, equal=points.equal_axes, **gestures)


def star(place: Vector, colour: str = INK, **options: Unpack[MarkOptions]) -> Trace:
    """The point x, as a star that can be dragged. With `plane=MOVE_STAR`, a click on the figure moves it too."""
    look: MarkOptions = {"symbol": "star", "size": 20, "width": 1.5, "handle": MOVE_STAR, **options}
    return markers(place[:1], place[1:], colour, **look)


def place_at(points: Points, across: float, up: float) -> Vector:
    """The place at these shares of the plane's width and height, in the data's units."""
    low, high = np.transpose(points.box)
    return low + (high - low) * (across, up)


def shares_of(points: Points, place: Vector) -> Vector:
    """The reverse of `place_at`."""
    low, high = np.transpose(points.box)
    return (place - low) / (high - low)
