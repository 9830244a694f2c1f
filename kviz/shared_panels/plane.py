"""The plane of the two features: points, shaded scores and boundaries."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.experiment.sources import Points
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.protocol import Figure, Trace
from kviz.stage.protocol.figures import Gestures, Live
from kviz.stage.style import BAD, CLASS_COLOUR, CLASS_SYMBOL
from kviz.stage.sweep import round_up
from kviz.stage.traces import MarkOptions, MarkStyle, heatmap, markers

MAX_MARKS = 5000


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


def class_marks(
    dataset: Dataset,
    ids: Vector | None = None,
    scores: Vector | None = None,
    *,
    legend: bool = True,
    X: Matrix | None = None,
    **options: Unpack[MarkStyle],
) -> list[Trace]:
    """One trace a class, in its colour and shape, at `dataset.X` or at other coordinates `X`."""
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
            "hover": name if scores is None else f"{name}, score",
        }
        traces.append(markers(X[rows, 0], X[rows, 1], CLASS_COLOUR[label], **of_class))
    return traces


def mistake_rings(dataset: Dataset, scores: Vector) -> list[Trace]:
    """Rings that follow τ: positives below it, and negatives at or above it."""
    kept = thinned(len(dataset.y))
    traces = []
    for label in (1, -1):
        rows = kept[dataset.y[kept] == label]
        traces.append(
            markers(
                dataset.X[rows, 0],
                dataset.X[rows, 1],
                BAD,
                symbol="circle-open",
                size=mark_size(len(kept)) * 1.85,
                width=1.6,
                name="mistake" if label == 1 else None,
                when=(scores[rows], label == -1),
            )
        )
    return traces


def shading(
    xs: Vector,
    ys: Vector,
    z: Matrix,
    scores: Vector,
    title: str = "score f",
    *,
    bar: bool = True,
    mark: float | Live | None = None,
) -> Trace:
    """Scores over the plane, on a scale that suits most of the points' own `scores`."""
    sizes = np.sort(np.abs(scores))
    limit = round_up(float(sizes[int(0.9 * (len(sizes) - 1))] or sizes[-1]))
    return heatmap(xs, ys, z, low=-limit, high=limit, title=title, bar=bar, mark=mark)


def plane(
    points: Points, traces: Iterable[Trace | None], *, axes: bool = True, **gestures: Unpack[Gestures]
) -> Figure:
    """Traces over the points' own box. `gestures` are those of `figure`."""
    x, y = (
        axis(name, span, grid=False, visible=axes)
        for name, span in zip(points.train.feature_names, points.box, strict=True)
    )
    return figure(traces, x, y, equal=points.equal_axes, **gestures)
