"""Choose features: tick transforms of x₁ and x₂, and fit a linear model to them."""

from typing import Any

import numpy as np

from kviz.experiment.fit import two_class_points
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.kernels.transforms import TRANSFORMS, transform
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import class_name, mark_size, thinned
from kviz.stage.controls import toggle
from kviz.stage.nodes import divider, grid, more, span, table, text, value
from kviz.stage.style import GOLD
from kviz.stage.traces import Trace, markers
from kviz.stage.view import Node, Panel, Scene, View
from kviz.topics.features import boundary
from kviz.topics.features.boundary import CIRCLES, XOR, Judged
from kviz.topics.features.figures import MAX_STRIP_POINTS, strips_figure
from kviz.topics.features.maths.chosen_features import FeatureModel

TICKS = {
    name: Setting(f"phi.{name}", feature.label, name in ("x1", "x2"), f"Use {feature.label} as a feature.")
    for name, feature in TRANSFORMS.items()
    if name != "root2x1x2"
}
SETTINGS = (*TICKS.values(), boundary.LOSS, boundary.BIAS)
MAX_LISTED = 200


def _only(*names: str) -> dict[str, Any]:
    return {setting.name: name in names for name, setting in TICKS.items()}


DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "One feature solves circles",
        "‖x‖² = x₁² + x₂² parts the classes by itself.",
        CIRCLES | _only("normsq"),
    ),
    Demonstration(
        "Squares fail on XOR", "They forget the signs. Now tick x₁x₂.", XOR | _only("x1sq", "x2sq")
    ),
    Demonstration("A product solves XOR", "x₁x₂ is positive where the signs agree.", XOR | _only("x1x2")),
    Demonstration(
        "Bending the line",
        "Curves in x₁ let the boundary follow the moons.",
        _only("x1", "x2", "x1sq", "sinx1", "expx1"),
    ),
    Demonstration("A feature can be undefined", "log needs a positive number.", _only("x1", "x2", "logx1")),
    own=SETTINGS,
)


def controls(settings: Settings, data: Data) -> list[Node]:
    ticks = grid(2, *map(toggle, TICKS.values()))
    return [
        *experiment_controls.data_controls(settings, data),
        divider(),
        ticks,
        divider(),
        *boundary.linear_controls(),
    ]


def _undefined_marks(points: Points, model: FeatureModel, split: str) -> list[Trace]:
    X = points.part(split).X
    X = X[thinned(len(X))]
    lost = X[np.isnan(transform(list(model.undefined), points.inputs(X))).any(axis=1)]
    size = 1.5 * mark_size(len(X))
    return (
        [markers(lost[:, 0], lost[:, 1], GOLD, "square-open", size, width=1.1, name="undefined")]
        if len(lost)
        else []
    )


def _undefined_list(points: Points, model: FeatureModel) -> Node:
    train = points.train
    rows = np.unique(np.concatenate(list(model.undefined.values())))
    lines = [
        [
            str(n + 1),
            *(value(float(x), ".3g") for x in train.X[n]),
            class_name(train, int(train.y[n])),
            ", ".join(TRANSFORMS[name].label for name, lost in model.undefined.items() if n in lost),
        ]
        for n in rows[:MAX_LISTED]
    ]
    listing = table(
        ["training point", *train.feature_names, "class", "undefined"], lines, ids=rows[:MAX_LISTED].tolist()
    )
    rest = text(f"And {len(rows) - MAX_LISTED:,} more.", tone="muted") if len(rows) > MAX_LISTED else None
    return more("Which points?", listing, rest)


def _status(judged: Judged, model: FeatureModel, split: str) -> list[Node]:
    if model.undefined:
        return [span("Left out: ", tone="warn"), boundary.undefined_words(judged.points, model)]
    if doubt := boundary.caution(judged):
        return doubt
    if not model.names:
        return [span("No features: ", tone="warn"), "every point gets the same score. Tick one."]
    wrong = [value(int((~judged.right(split)).sum()), "d", "mistakes"), f" of {len(judged.right(split)):,} "]
    wrong.append(f"{SPLIT_TAG[split]} points are on the wrong side.")
    if set(model.names) <= {"x1", "x2"}:
        return ["With no transform the boundary is straight, and ", *wrong, " Tick a feature to bend it."]
    count = f"{len(model.names)} feature{'s' * (len(model.names) > 1)}"
    return [f"The model is linear in its {count}, and not in x: ", *wrong]


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    model = boundary.fit_linear(points, [name for name in TICKS if settings[TICKS[name].name]], settings)
    judged, split = Judged(points, model), points.shown(settings)
    part = points.part(split)
    surface = judged.panel("surface", "Surface", split, _undefined_marks(points, model, split))
    if model.undefined:
        surface.headline = [_undefined_list(points, model), " ", *surface.headline]
    kept = thinned(len(part.y), MAX_STRIP_POINTS)
    strips = strips_figure(
        part.take(kept),
        points.ids(split)[kept],
        transform(model.names, points.inputs(part.X[kept])),
        [TRANSFORMS[name].label for name in model.names],
        judged.scores[split][kept],
    )
    drawn = [f"{len(kept)} of {len(part.y):,} drawn"] if len(kept) < len(part.y) else []
    alt = "One strip for each feature, with the points placed by its value, and a last strip for the score."
    inputs = "  ".join(
        f"{x} is {name}." for x, name in zip(("x₁", "x₂"), part.feature_names, strict=True) if x != name
    )
    formula = text(model.formula(), tone="large" if len(model.names) < 7 else None)
    panels = [
        surface,
        Panel("features", "Each feature, and their weighted sum", strips, (), drawn, SPLIT_TAG[split], alt),
        Panel(
            "formula",
            "Fitted formula" + ", in standardised inputs" * points.standardize,
            body=[text(formula, tone="formula")],
            headline=[span(inputs + "  ", tone="muted"), *judged.accuracies()],
        ),
    ]
    areas = ("surface features", "formula formula")
    return Scene(panels, areas, "1.2fr 1fr", "1fr 6em", status=_status(judged, model, split))


VIEW = View(
    "features.choose",
    "Choose features",
    build,
    controls,
    SETTINGS,
    actions=DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
