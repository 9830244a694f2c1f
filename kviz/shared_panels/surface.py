"""The decision surface of an experiment, as a panel."""

from collections.abc import Iterable
from typing import Unpack

from scipy.special import expit

from kviz.experiment.fit import Experiment
from kviz.experiment.sources import Points
from kviz.models.svm import SVM
from kviz.shared_panels.cautions import notes_menu
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import MAX_MARKS, class_marks, mark_size, mistake_rings, plane, shading
from kviz.stage.nodes import value
from kviz.stage.protocol import Node, Panel, Trace
from kviz.stage.protocol.figures import Gestures
from kviz.stage.style import FAINT, INK
from kviz.stage.sweep import AT_TAU, TAU_SHOWN
from kviz.stage.traces import contour, heatmap, markers, single_precision


def data_notes(points: Points, split: str) -> list[Node]:
    """For a headline: whether the inputs were scaled, and everything that was assumed or left out."""
    notes = list(points.train.notes)
    if points.test is None:
        notes.append(
            "There are too few points for a test set, or none was asked for: all figures are of training points."
        )
    if len(points.part(split).y) > MAX_MARKS:
        notes.append(
            f"{MAX_MARKS:,} of the {len(points.part(split).y):,} points are drawn. All are measured."
        )
    return ["standardised " if points.standardize else None, notes_menu(notes)]


def surface_panel(
    experiment: Experiment,
    split: str,
    extra: Iterable[Trace] = (),
    *,
    probability: bool = False,
    handle: str | None = None,
    both: bool = False,
    **gestures: Unpack[Gestures],
) -> Panel:
    """Shaded scores, the line f = τ, and one split's points with their mistakes. `both` adds the other, faintly."""
    points, model = experiment.points, experiment.model
    (xs, ys, z), part, scores = experiment.grid, points.part(split), experiment.rankings[split].scores
    z = single_precision(z)  # once, for the shading and every contour
    if probability and (link := experiment.sigmoid):
        traces = [
            heatmap(xs, ys, expit(link.log_odds(z)), low=0, high=1, title="probability", mark=TAU_SHOWN)
        ]
    else:
        traces = [shading(xs, ys, z, experiment.rankings["train"].scores, mark=AT_TAU)]
    other = "train" if split == "test" else "test"
    if both and points.test is not None:
        traces += class_marks(
            points.part(other), points.ids(other), legend=False, size=6, opacity=0.45, handle=handle
        )
        traces.append(markers([], [], FAINT, size=6, name=f"{SPLIT_TAG[other]} (faint)"))
    headline: list[Node] = []
    if isinstance(model, SVM):
        support = points.train.X[model.support_]
        size = mark_size(len(part.y)) * (1.6 if split == "train" else 0.8)
        traces += [
            contour(xs, ys, z, -1, INK, width=1.2, dash="dash", name="margin"),
            contour(xs, ys, z, 1, INK, width=1.2, dash="dash"),
            markers(
                support[:, 0],
                support[:, 1],
                INK,
                symbol="square-open",
                size=size,
                width=1,
                opacity=0.7,
                name="support vector",
            ),
        ]
        headline = [value(len(support), "d", metric="support_vectors"), " support vectors  "]
    traces += [
        *extra,
        *class_marks(part, points.ids(split), scores, handle=handle),
        *mistake_rings(part, scores),
    ]
    traces.append(contour(xs, ys, z, AT_TAU, name="f = τ"))
    alt = f"The {len(part.y):,} {SPLIT_TAG[split]} points over the model's shaded scores, and the boundary f = τ."
    figure = plane(points, traces, **gestures)
    return Panel(
        name="surface",
        title="Surface",
        figure=figure,
        headline=headline + data_notes(points, split),
        tag=SPLIT_TAG[split],
        alt=alt,
    )
