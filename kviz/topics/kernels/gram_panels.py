"""The panels of a kernel on the shared points: seen from the probe, as a Gram matrix, and by its eigenvalues."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.sources import Points
from kviz.kernels.base import Kernel
from kviz.shared_panels.plane import MOVE_STAR, class_marks, star
from kviz.shared_panels.surface import plane_panel
from kviz.stage.nodes import span, strong, value
from kviz.stage.protocol import Node, Panel, Trace
from kviz.stage.screen import under_more
from kviz.topics.kernels.gram_figures import eigenvalue_figure, gram_figure, similarity_map
from kviz.topics.kernels.maths.gram import SortedGram

GRID = 120


def caveats(points: Points, gram: SortedGram) -> list[Node]:
    """Say in the status line whether the points were sampled or standardised."""
    total = len(points.train.y)
    notes = []
    if len(gram.ids) < total:
        notes.append(f" This is a sample of {len(gram.ids)} of the {total:,} points.")
    if points.standardize:
        notes.append(" Inputs are standardised.")
    return [span(*notes, tone="muted")]


def similarity_panel(points: Points, kernel: Kernel, gram: SortedGram, probe: Vector, *extra: Trace) -> Panel:
    xs, ys = points.grid(GRID)
    centre = points.inputs(probe[None])
    input_xs, input_ys = points.inputs(np.column_stack([xs, ys])).T
    with np.errstate(all="ignore"):
        z = kernel.surface(centre, np.ones(1), input_xs, input_ys)
        similarities = kernel(gram.inputs, centre)[:, 0]
    marks = class_marks(gram.shown, gram.ids, similarities, hover="K with the star:")
    traces = [similarity_map(xs, ys, z, gram.typical), *marks, *extra, star(probe, name="point x")]
    alt = "The points, over the similarity of every place in the plane to a star that can be dragged."
    return plane_panel(
        points, traces, name="similarity", title="Similarity to the star", alt=alt, plane=MOVE_STAR
    )


def gram_panel(gram: SortedGram) -> Panel:
    count = len(gram.ids)
    return Panel(
        name="gram",
        title="Gram matrix",
        figure=gram_figure(gram.matrix, y=gram.shown.y, ids=gram.ids, typical=gram.typical, pick="row"),
        headline=[f"{count} × {count}"],
        tag="training",
        alt="The kernel between every two points, sorted by class and then from left to right.",
    )


def eigenvalue_panel(gram: SortedGram, *, log_scale: bool = True) -> Panel:
    values = gram.eigenvalues
    rank = strong(value(int(np.count_nonzero(values)), "d", metric="rank"))
    least = strong(value(values[-1], ".3g", metric="least_eigenvalue"))
    return Panel(
        name="eigenvalues",
        title="Eigenvalues",
        figure=eigenvalue_figure(values, log_scale=log_scale),
        headline=[under_more("numerical rank ", rank, ",  "), "smallest ", least],
        tag="training",
        alt=f"The Gram matrix's eigenvalues, from {values[0]:.3g} down to {values[-1]:.3g}.",
    )
