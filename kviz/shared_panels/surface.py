"""Panels that show the plane: with any traces, or with the decision surface of an experiment."""

from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np
from scipy.special import expit

from kviz.arrays import Matrix, Vector
from kviz.experiment.fit import Experiment
from kviz.experiment.sources import Points
from kviz.models.svm import SVM
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import (
    MAX_MARKS,
    class_marks,
    hollowed,
    mark_size,
    mistake_rings,
    plane,
    shading,
)
from kviz.stage.nodes import value
from kviz.stage.protocol import Node, Panel, Trace
from kviz.stage.protocol.figures import Gestures
from kviz.stage.style import INK, MUTED
from kviz.stage.sweep import AT_TAU, TAU_SHOWN
from kviz.stage.traces import contour, heatmap, markers, single_precision


def data_notes(points: Points, split: str, *, both: bool = False) -> list[Node]:
    """For a headline: whether the inputs were scaled, and which points are missing from the picture."""
    notes = ["standardised"] if points.standardize else []
    if points.test is None:
        notes.append("no test points")
    counts = [len(points.part(name).y) for name in (SPLIT_TAG if both else [split])]
    if max(counts) > MAX_MARKS:
        drawn = sum(min(count, MAX_MARKS) for count in counts)
        notes.append(f"{drawn:,} of {sum(counts):,} points drawn")
    return [", ".join(notes) + " "] if notes else []


def plane_panel(
    points: Points,
    traces: Iterable[Trace | None],
    *,
    alt: str,
    name: str = "surface",
    title: str = "Decision surface",
    split: str | None = "train",
    headline: Sequence[Node] = (),
    body: Sequence[Node] = (),
    axes: bool = True,
    **gestures: Unpack[Gestures],
) -> Panel:
    """A panel with these traces over the plane of the points. Its tag names the `split` that they show."""
    figure = plane(points, traces, axes=axes, **gestures)
    tag = SPLIT_TAG[split] if split else ""
    return Panel(name=name, title=title, figure=figure, headline=headline, body=body, tag=tag, alt=alt)


def _mark_sizes(points: Points, split: str, both: bool) -> dict[str, float]:
    """For each split that is drawn. The one that is not measured is smaller, as well as paler."""
    if not both:
        return {split: mark_size(len(points.part(split).y))}
    counts = {name: len(points.part(name).y) for name in SPLIT_TAG}
    crowded = mark_size(sum(counts.values()))
    return {
        name: (mark_size(count) + crowded) / 2 if name == split else 0.8 * crowded
        for name, count in counts.items()
    }


def _point_marks(
    experiment: Experiment, split: str, sizes: dict[str, float], handle: str | None
) -> list[Trace]:
    """The measured split lies on top. Where both are drawn, training points are filled and test points hollow."""
    points, both = experiment.points, len(sizes) > 1
    traces: list[Trace] = []
    for name in sorted(sizes, key=lambda name: name == split):
        part, is_hollow = points.part(name), both and name == "test"
        marks = class_marks(
            part,
            points.ids(name),
            experiment.rankings[name].scores,
            legend=not is_hollow,
            counted=name == split,
            size=sizes[name],
            width=1 if sizes[name] > 6 else 0.4,
            opacity=1 if name == split else float(np.interp(len(part.y), [100, 400, 3000], [0.5, 0.4, 0.25])),
            handle=handle,
        )
        for trace in marks:
            trace["hovertext"] = f"{SPLIT_TAG[name]} point, {trace['hovertext']}"
        traces += map(hollowed, marks) if is_hollow else marks
    return traces


def _split_legend(points: Points) -> list[Trace]:
    nowhere = np.full(2, np.nan)
    training, test = (f"{len(points.part(name).y):,} {tag}" for name, tag in SPLIT_TAG.items())
    return [
        markers(nowhere, nowhere, MUTED, symbol=["triangle-up", "circle"], name=training),
        markers(nowhere, nowhere, MUTED, symbol=["triangle-up-open", "circle-open"], width=1.6, name=test),
    ]


def _margin_traces(
    model: SVM, points: Points, grid: tuple[Vector, Vector, Matrix], size: float
) -> list[Trace]:
    x, y = points.train.X[model.support_].T
    return [
        contour(*grid, -1, INK, width=1.2, dash="dash", name="margin"),
        contour(*grid, 1, INK, width=1.2, dash="dash"),
        markers(x, y, INK, symbol="square-open", size=size, width=1, opacity=0.7, name="support vector"),
    ]


def surface_panel(
    experiment: Experiment,
    split: str,
    *,
    probability: bool = False,
    handle: str | None = None,
    both: bool = False,
    **gestures: Unpack[Gestures],
) -> Panel:
    """Shaded scores, the line f = τ, and one split's points with their mistakes. `both` adds the other split."""
    points, model = experiment.points, experiment.model
    (xs, ys, z), part, scores = experiment.grid, points.part(split), experiment.rankings[split].scores
    z = single_precision(z)  # once, for the shading and every contour
    link = experiment.sigmoid if probability else None
    if link:
        traces = [
            heatmap(xs, ys, expit(link.log_odds(z)), low=0, high=1, title="probability", mark=TAU_SHOWN)
        ]
    else:
        traces = [shading(xs, ys, z, experiment.rankings["train"].scores, mark=AT_TAU)]
    both = both and points.test is not None
    sizes = _mark_sizes(points, split, both)
    headline: list[Node] = []
    if isinstance(model, SVM):
        size = 1.6 * sizes["train"] if "train" in sizes else 0.8 * sizes[split]
        traces += _margin_traces(model, points, (xs, ys, z), size)
        headline = [value(len(model.support_), "d", metric="support_vectors"), " support vectors  "]
    traces += [
        *_point_marks(experiment, split, sizes, handle),
        *(_split_legend(points) if both else []),
        *mistake_rings(part, scores, size=sizes[split]),
        contour(xs, ys, z, AT_TAU, name="probability = τ" if link else "f = τ"),
    ]
    drawn = " and ".join(f"{len(points.part(name).y):,} {SPLIT_TAG[name]} points" for name in sizes)
    alt = f"The {drawn} over the model's shaded scores, and the boundary f = τ."
    headline += data_notes(points, split, both=both)
    return plane_panel(points, traces, split=split, headline=headline, alt=alt, **gestures)
