"""Similarity: a kernel seen from one point, and between all of them."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import settings as shared
from kviz.experiment.fit import make_kernel, two_class_points
from kviz.experiment.setting_types import Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.kernels.vector import FiniteKernel, Gaussian
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.plane import class_marks
from kviz.stage.controls import toggle
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import divider, math, span, strong, value
from kviz.stage.protocol import Axis, Node, Panel, PanelLayout, Scene, Trace
from kviz.stage.protocol.nodes import ColourTone
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import CLASS_COLOUR, INK
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, line, line_through
from kviz.stage.view import View
from kviz.topics.kernels import guides
from kviz.topics.kernels.gram_figures import class_axis
from kviz.topics.kernels.gram_panels import caveats, eigenvalue_panel, gram_panel, similarity_panel
from kviz.topics.kernels.kernel_controls import kernel_controls
from kviz.topics.kernels.maths.eigenvalues import directions_needed
from kviz.topics.kernels.maths.gram import SortedGram, sorted_gram
from kviz.topics.kernels.maths.profile import Profile, profile_of
from kviz.topics.kernels.probe import PROBE, PROBE_ACTIONS, probe_in

CLASSES: tuple[tuple[int, str, ColourTone], ...] = ((1, "▲", "positive"), (-1, "●", "negative"))
K_AT_WIDTH = float(np.exp(-1))  # the Gaussian kernel at the distance √σ
MEASURE_TITLES = {"distance": "distance from the star", "inner product": "inner product with the star"}


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        experiment_controls.source_choice(settings, data),
        under_more(
            *experiment_controls.source_options(settings, data), toggle(shared.STANDARDIZE), divider()
        ),
        *kernel_controls(settings),
    ]


def _similarity_axis(gram: SortedGram, similarities: Vector) -> Axis:
    limit = round_up(max(np.abs(similarities).max(), np.median(np.abs(gram.matrix.diagonal()))))
    is_signed = min(gram.typical.min(), similarities.min()) < 0
    return axis("similarity K", (-1.05 * limit if is_signed else -0.05 * limit, 1.05 * limit))


def _width_ring(points: Points, probe: Vector, width: float) -> Trace:
    """The places at this distance from the star. Standardised inputs make it an ellipse."""
    stretch = np.diff(points.inputs(np.array([probe, probe + 1])), axis=0)
    angles = np.linspace(0, 2 * np.pi, 91)
    ring = probe + width * np.column_stack([np.cos(angles), np.sin(angles)]) / stretch
    return line_through(ring, INK, width=1.5, dash="dash", name="distance √σ")


def _width_words(width: float) -> list[Node]:
    distance = strong(value(width, ".3g", metric="width"))
    return [
        " K falls to ",
        value(K_AT_WIDTH, ".2f"),
        " at the distance ",
        math(r"\sqrt{\sigma}"),
        " = ",
        distance,
        ".",
    ]


def _profile_panel(gram: SortedGram, profile: Profile, similarities: Vector, width: float | None) -> Panel:
    places = np.column_stack([profile.places, similarities])
    traces = [
        # Lines from both axes to the place on the curve where the distance is √σ.
        line([0, width, width], [K_AT_WIDTH, K_AT_WIDTH, 0], INK, width=1.5, dash="dash") if width else None,
        line(*profile.curve) if profile.curve else None,
        *class_marks(gram.shown, gram.ids, legend=False, X=places),
    ]
    across = axis(MEASURE_TITLES[profile.measure], profile.span)
    return Panel(
        name="profile",
        title=f"K against {profile.measure}",
        figure=figure(traces, across, _similarity_axis(gram, similarities)),
        tag="training",
        alt=f"Each training point's similarity to the star, against their {profile.measure}.",
    )


def _row_panel(gram: SortedGram, similarities: Vector) -> Panel:
    y = gram.shown.y
    places = np.arange(len(gram.ids)) + 0.5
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
    return Panel(
        name="row",
        title="K between the star and each point",
        figure=figure(traces, class_axis(y), _similarity_axis(gram, similarities)),
        tag="training",
        headline=headline,
        alt="The star's similarity to each training point, in the order of the Gram matrix.",
    )


def _similarity_status(profile: Profile, similarities: Vector) -> list[Node]:
    lowest, highest = (
        strong(value(similarities[index], ".3f"))
        for index in (profile.places.argmin(), profile.places.argmax())
    )
    answer = strong("K says how similar two points are. ")
    if profile.measure == "inner product":
        ends = ["the smallest inner product gives K = ", lowest, ", and the largest gives ", highest, "."]
        return [answer, "This kernel uses their inner product: ", *ends]
    ends = ["The point nearest to the star has K = ", lowest, ", and the farthest has K = ", highest, "."]
    return [answer, *ends]


def _eigenvalue_status(gram: SortedGram, kernel: Kernel) -> list[Node]:
    values = gram.eigenvalues
    count = len(gram.ids)
    if values[-1] < 0:
        return [
            span("Not a kernel: ", tone="bad"),
            "an eigenvalue is negative. The tab “Your own kernel” shows why.",
        ]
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
    x = points.inputs(probe[None])
    similarities = kernel(gram.inputs, x)[:, 0]
    profile = profile_of(kernel, gram.inputs, x[0])
    width = float(np.sqrt(kernel.sigma)) if isinstance(kernel, Gaussian) else None
    rings = [_width_ring(points, probe, width)] if width else []
    panels = [
        similarity_panel(points, kernel, gram, probe, *rings),
        _profile_panel(gram, profile, similarities, width),
        gram_panel(gram),
        _row_panel(gram, similarities),
        eigenvalue_panel(gram),
    ]
    status = _eigenvalue_status(gram, kernel)
    if gram.eigenvalues[-1] >= 0:
        simple = _similarity_status(profile, similarities) + (_width_words(width) if width else [])
        status = [simple_only(*simple), under_more(*status)]
    return Scene(
        panels=panels,
        areas=("similarity profile profile gram", "row row eigenvalues eigenvalues"),
        columns="2.3fr 0.8fr 0.8fr 2.1fr",
        rows="2fr 1fr",
        main_layout=PanelLayout(
            areas=("similarity profile", "similarity gram"), columns="1.3fr 1fr", rows="1fr 1.2fr"
        ),
        status=status + caveats(points, gram),
    )


VIEW = View(
    name="kernels.similarity",
    title="Similarity",
    screens=Screen(build=build, controls=controls, guide=guides.similarity_guide),
    example={"n": 20, "noise": 0.1, "seed": 3, "sigma": 1.0},
    actions=PROBE_ACTIONS,
    slots=(PROBE,),
)
