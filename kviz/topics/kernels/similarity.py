"""Similarity: a kernel seen from one point, and between all of them."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import settings as shared
from kviz.experiment.fit import make_kernel, two_class_points
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.kernels.vector import FiniteKernel
from kviz.shared_panels import experiment_controls
from kviz.stage.controls import toggle
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import divider, menu, span, strong, text, value
from kviz.stage.protocol import Node, Panel, Scene
from kviz.stage.protocol.nodes import ColourTone
from kviz.stage.style import CLASS_COLOUR
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars
from kviz.stage.view import View
from kviz.topics.kernels.gram_figures import class_axis
from kviz.topics.kernels.gram_panels import caveats, eigenvalue_panel, gram_panel, similarity_panel
from kviz.topics.kernels.maths.eigenvalues import directions_needed
from kviz.topics.kernels.maths.gram import SortedGram, sorted_gram
from kviz.topics.kernels.probe import PROBE, PROBE_ACTIONS, probe_in

CLASSES: tuple[tuple[int, str, ColourTone], ...] = ((1, "▲", "positive"), (-1, "●", "negative"))
ABOUT = menu(
    "How to read this",
    text("Each cell of the Gram matrix is K between two training points. A model sees nothing else of them."),
    text(
        "Points are sorted by class, then from left to right. If the two blocks on the diagonal are darker "
        "than the other two, points are more similar to their own class. That helps a model, but a model "
        "can also do well without it."
    ),
    text(
        "Each eigenvalue is the spread of the points along one direction of feature space. "
        "Those within rounding of zero count as zero."
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        toggle(shared.STANDARDIZE),
        divider(),
        *experiment_controls.kernel_controls(settings),
        divider(),
        text(
            "Drag the probe. Point at a cell to find its two points, or click it to move the probe.",
            tone="muted",
        ),
        ABOUT,
    ]


def _row_panel(gram: SortedGram, similarities: Vector) -> Panel:
    y = gram.shown.y
    places = np.arange(len(gram.ids)) + 0.5
    limit = round_up(max(np.abs(similarities).max(), np.median(np.abs(gram.matrix.diagonal()))))
    traces = []
    headline: list[Node] = ["mean"]
    for label, glyph, name in CLASSES:
        rows = y == label
        traces.append(
            bars(places[rows], similarities[rows], CLASS_COLOUR[label], width=1, ids=gram.ids[rows])
        )
        headline += [
            span(f"  {glyph} ", tone=name),
            strong(value(similarities[rows].mean(), ".3g", metric=f"mean_{name}")),
        ]
    heights = axis("K(probe, xₙ)", (-limit if min(gram.typical.min(), similarities.min()) < 0 else 0, limit))
    alt = "The probe's similarity to each training point, in the order of the Gram matrix."
    return Panel(
        name="row",
        title="The probe's row",
        figure=figure(traces, class_axis(y), heights),
        headline=headline,
        alt=alt,
    )


def _status(gram: SortedGram, kernel: Kernel) -> list[Node]:
    values = gram.eigenvalues
    count = len(gram.ids)
    if values[-1] < 0:
        return [span("Not a kernel: ", tone="bad"), "an eigenvalue is negative. “Your own kernel” shows why."]
    needed = directions_needed(values)
    held = [strong(value(needed, "d", metric="directions")), f" of the {count} eigenvalues"]
    if not needed:
        return [*held, " are above 0. K is 0 for all these points, so a model cannot tell them apart."]
    held += [f" {'makes' if needed == 1 else 'make'} up 99% of their sum. "]
    if isinstance(kernel, FiniteKernel):
        return [*held, f"φ has {kernel.feature_count(2)} features, so the rank cannot be higher than that."]
    if needed > 0.8 * count:
        return [*held, "With so many, a model with a small λ can fit almost any labels on these points."]
    if needed == np.count_nonzero(values):
        return [*held, "The others are 0, or too small to measure."]
    return [*held, "A model mostly uses these directions of feature space. A smaller λ lets it use more."]


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    kernel = make_kernel(settings)
    gram = sorted_gram(points, kernel)
    probe = probe_in(points, data)
    panels = [
        similarity_panel(points, kernel, gram, probe),
        gram_panel(gram),
        _row_panel(gram, kernel(gram.inputs, points.inputs(probe[None]))[:, 0]),
        eigenvalue_panel(gram),
    ]
    status = _status(gram, kernel) + caveats(points, gram)
    return Scene(
        panels=panels,
        areas=("similarity gram", "row eigenvalues"),
        columns="1fr 1fr",
        rows="2.3fr 1fr",
        status=status,
    )


VIEW = View(
    name="kernels.similarity",
    title="Similarity",
    build=build,
    controls=controls,
    actions=PROBE_ACTIONS,
    slots=(PROBE,),
)
