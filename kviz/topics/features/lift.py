"""Lift: three features raise the plane into space, where a flat boundary is enough."""

from typing import Any

from kviz.errors import KvizError
from kviz.experiment.fit import two_class_points
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.kernels.transforms import TRANSFORMS
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import thinned
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import divider, span, text
from kviz.stage.view import Node, Panel, Scene, View
from kviz.topics.features import boundary
from kviz.topics.features.boundary import CIRCLES, XOR, Judged
from kviz.topics.features.lift_figures import MAX_LIFTED, lift_figure

_LABELS = {name: feature.label for name, feature in TRANSFORMS.items()}
AXES = (
    Setting("lift.x", "φ₁", "x1sq", "The first feature.", options=_LABELS),
    Setting("lift.y", "φ₂", "x2sq", "The second feature.", options=_LABELS),
    Setting("lift.z", "φ₃", "root2x1x2", "The third feature, drawn upwards.", options=_LABELS),
)
RISE = Setting("lift.rise", "rise", 1.0, "From the flat plane at 0 to φ(x) at 1.", 0, 1, 0.01)
EDGE = Setting("lift.edge", "see the plane edge-on", False, "Turn the view until the plane is a line.")
SETTINGS = (*AXES, RISE, EDGE, boundary.LOSS, boundary.BIAS)
GOOD_ACCURACY = 0.9


def _axes(*names: str) -> dict[str, Any]:
    return {setting.name: name for setting, name in zip(AXES, names, strict=True)}


DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "Circles on a cone", "These are the features of ⟨x, x′⟩². Press Play to see the rise.", CIRCLES
    ),
    Demonstration(
        "Circles in a bowl",
        "Only the height is new, and a level cut makes a ring.",
        CIRCLES | _axes("x1", "x2", "normsq"),
    ),
    Demonstration("XOR on a saddle", "Two corners rise and two sink.", XOR | _axes("x1", "x2", "x1x2")),
    own=SETTINGS,
)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        divider(),
        *map(choice, AXES),
        slider(RISE, play=3),
        toggle(EDGE),
        divider(),
        *boundary.linear_controls(),
    ]


def _status(judged: Judged, rise: float) -> list[Node]:
    if doubt := boundary.caution(judged):
        return doubt
    if rise < 1:
        return [
            "Each point travels from x to φ(x), and the boundary with it, until one flat plane holds all of it."
        ]
    if judged.accuracy("train") >= GOOD_ACCURACY:
        return [span("A flat plane parts the lifted points: ", tone="good"), *judged.accuracies(), "."]
    return [
        span("The plane parts these points poorly: ", tone="warn"),
        *judged.accuracies(),
        ". Choose other features, or ",
        button("Load circles", DEMONSTRATIONS.patch("Circles on a cone")),
    ]


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    names = [settings[setting.name] for setting in AXES]
    model = boundary.fit_linear(points, names, settings)
    if model.undefined:
        raise KvizError(f"{boundary.undefined_words(points, model)} Choose another feature.")
    judged, split = Judged(points, model), points.shown(settings)
    part = points.part(split)
    kept = thinned(len(part.y), MAX_LIFTED)
    space = lift_figure(points, part.take(kept), model, judged.grid, settings[RISE.name], settings[EDGE.name])
    keys = {"▲ positive": "positive", "● negative": "negative", "■ plane f = 0": "accent", "━ boundary": None}
    key = text(*(span(f"{words}\u2003", tone=tone) for words, tone in keys.items()))
    drawn = [
        f"{len(kept):,} of {len(part.y):,} drawn. " * (len(kept) < len(part.y)),
        span("Drag to turn", tone="muted"),
    ]
    title = f"φ(x) = ({', '.join(_LABELS[name] for name in names)})"
    alt = "The points in the space of the three features, with the plane that the linear model puts between them."
    flat = judged.panel("surface", "Back in the plane", split)
    flat.body = [text(model.formula(), tone="formula")]
    panels = [Panel("space", title, space, [key], drawn, SPLIT_TAG[split], alt), flat]
    return Scene(panels, ("space surface",), "1.3fr 1fr", status=_status(judged, settings[RISE.name]))


VIEW = View(
    "features.lift",
    "Lift",
    build,
    controls,
    SETTINGS,
    actions=DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
