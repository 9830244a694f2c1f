"""What the tabs on the shared points have in common: a probe to drag, and the Gram matrix."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.split import sample_rows
from kviz.experiment.cache import cached
from kviz.experiment.settings import Settings
from kviz.experiment.sources import Points, load
from kviz.experiment.userdata import Data, rows_in
from kviz.kernels.base import Kernel
from kviz.shared_panels.plane import class_marks, plane
from kviz.stage.nodes import span, strong, value
from kviz.stage.style import INK
from kviz.stage.traces import Trace, markers
from kviz.stage.view import Action, Event, Node, Panel, Patch
from kviz.topics.kernels.gram_figures import eigenvalue_figure, gram_figure, similarity_map
from kviz.topics.kernels.maths.eigenvalues import eigenvalues

PROBE = "kernels.probe"
MAX_GRAM = 300
GRID = 120


def probe_in(points: Points, data: Data) -> Vector:
    """The probe, in the data's own units. One that other data left off the plane starts afresh."""
    low, high = np.transpose(points.box)
    for probe in rows_in(data.get(PROBE) or [], 2, limit=1):
        if (np.abs(probe - (low + high) / 2) <= 0.501 * (high - low)).all():
            return probe
    return low + (high - low) * (0.7, 0.38)


def probe_mark(probe: Vector) -> Trace:
    return markers(probe[:1], probe[1:], INK, "star", 20, width=1.5, name="probe", handle="probe")


def _move_probe(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch(data={PROBE: [[event.x, event.y]]})


def _probe_at_point(event: Event, settings: Settings, data: Data) -> Patch:
    """A cell of the Gram matrix sends the probe to the point of its row."""
    X = load(settings, data).train.X
    return Patch(data={PROBE: [X[event.ids[-1]].tolist()]}) if 0 <= event.ids[-1] < len(X) else Patch()


PROBE_ACTIONS: dict[str, Action] = {"probe": _move_probe, "row": _probe_at_point}


@dataclass(frozen=True)
class SortedGram:
    """Training points with the positives first, each class from left to right, and K between them."""

    shown: Dataset
    ids: Vector
    inputs: Matrix
    matrix: Matrix
    eigenvalues: Vector
    typical: Vector  # for a colour scale: the quantiles of K, and a usual K(x, x) with some weight


def sorted_gram(points: Points, kernel: Kernel) -> SortedGram:
    return _sorted_gram(points.train, points.inputs(points.train.X), kernel)


@cached
def _sorted_gram(train: Dataset, inputs: Matrix, kernel: Kernel) -> SortedGram:
    kept = sample_rows(train.y, MAX_GRAM, seed=0)
    ids = kept[np.lexsort((train.X[kept, 0], -train.y[kept]))]
    with np.errstate(all="ignore"):
        matrix = kernel(inputs[ids], inputs[ids])
    values = eigenvalues(matrix)
    typical = np.append([np.median(matrix.diagonal())] * 10, np.quantile(matrix, np.linspace(0, 1, 200)))
    return SortedGram(train.take(ids), ids, inputs[ids], matrix, values, typical)


def caveats(points: Points, gram: SortedGram) -> list[Node]:
    """For the status line: what was sampled or scaled."""
    total = len(points.train.y)
    sampled = (
        f" A stratified sample of {len(gram.ids)} of the {total:,} points." if len(gram.ids) < total else ""
    )
    return [span(sampled, " Inputs are standardised." * points.standardize, tone="muted")]


def similarity_panel(points: Points, kernel: Kernel, gram: SortedGram, probe: Vector, *extra: Trace) -> Panel:
    xs, ys = points.grid(GRID)
    with np.errstate(all="ignore"):
        z = kernel.surface(
            points.inputs(probe[None]), np.ones(1), *points.inputs(np.column_stack([xs, ys])).T
        )
        similarities = kernel(gram.inputs, points.inputs(probe[None]))[:, 0]
    marks = class_marks(gram.shown, gram.ids, similarities)
    marks = [mark | {"hovertext": "K with the probe:"} for mark in marks]
    traces = [similarity_map(xs, ys, z, gram.typical), *marks, *extra, probe_mark(probe)]
    alt = "The points, over the similarity of every place in the plane to a probe that can be dragged."
    return Panel("similarity", "K(probe, ·)", plane(points, traces, plane="probe"), tag="training", alt=alt)


def gram_panel(gram: SortedGram) -> Panel:
    count = len(gram.ids)
    figure = gram_figure(gram.matrix, gram.shown.y, gram.ids, gram.typical, pick="row")
    alt = "The kernel between every two points, sorted by class and then from left to right."
    return Panel("gram", "Gram matrix", figure, headline=[f"{count} × {count}"], tag="training", alt=alt)


def eigenvalue_panel(gram: SortedGram) -> Panel:
    values = gram.eigenvalues
    headline = ["numerical rank ", strong(value(int(np.count_nonzero(values)), "d", "rank"))]
    headline += [",  least ", strong(value(values[-1], ".3g", "least_eigenvalue"))]
    alt = f"The Gram matrix's eigenvalues, from {values[0]:.3g} down to {values[-1]:.3g}."
    return Panel("eigenvalues", "Eigenvalues", eigenvalue_figure(values), headline=headline, alt=alt)
