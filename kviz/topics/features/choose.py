"""Choose features: tick transforms of x₁ and x₂, and fit a linear model to them."""

from dataclasses import replace

import numpy as np

from kviz.experiment.fit import two_class_points
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.experiment.verdict import Verdict
from kviz.kernels.transforms import TRANSFORMS, transform
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.fit_sentences import Advice, about_fit
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import class_name, mark_size, thinned
from kviz.stage.controls import choice
from kviz.stage.nodes import divider, menu, span, table, text, value
from kviz.stage.protocol import Node, Panel, Scene, Trace
from kviz.stage.screen import Screen, Stages, simple_only, under_more
from kviz.stage.style import GOLD
from kviz.stage.traces import marks_at
from kviz.stage.view import View
from kviz.topics.features import boundary, guides, regression
from kviz.topics.features.boundary import CIRCLES, FEW_CIRCLES, XOR, Classifier, separates, verdict_sentence
from kviz.topics.features.figures import MAX_STRIP_POINTS, strips_figure
from kviz.topics.features.formulas import fitted_formula
from kviz.topics.features.maths.chosen_features import FeatureModel
from kviz.topics.features.regression import STAGE, feature_controls

TICKS = {
    name: Setting(
        f"phi.{name}",
        label=feature.label,
        default=name in ("x1", "x2"),
        help=f"Use {feature.label} as a feature.",
    )
    for name, feature in TRANSFORMS.items()
    if name != "root2x1x2"
}
MAIN_FEATURES = ("x1", "x2", "x1sq", "x2sq", "x1x2", "sinx1")
MAX_LISTED = 200
MAX_LARGE_TERMS = 4  # a longer formula is set in the usual size
ADVICE = Advice(simpler="fewer features or a larger λ", more_flexible="other features or a smaller λ")


def _tick_only(*names: str) -> dict[str, SettingValue]:
    return {tick.name: name in names for name, tick in TICKS.items() if (name in names) != tick.default}


DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="circles",
        title="One feature separates the circles",
        watch="‖x‖² = x₁² + x₂² is small for the inner class and large for the outer class.",
        settings=CIRCLES | _tick_only("normsq"),
    ),
    Demonstration(
        id="squares",
        title="Squares do not separate XOR",
        watch="A square is the same for x and −x, so the signs are lost. Now tick x₁x₂.",
        settings=XOR | _tick_only("x1sq", "x2sq"),
    ),
    Demonstration(
        id="product",
        title="A product separates XOR",
        watch="x₁x₂ is positive where x₁ and x₂ have the same sign.",
        settings=XOR | _tick_only("x1x2"),
    ),
    Demonstration(
        id="moons",
        title="A curved boundary for the moons",
        watch="x₁², sin x₁ and exp x₁ let the boundary curve between the moons.",
        settings=_tick_only("x1", "x2", "x1sq", "sinx1", "expx1"),
    ),
    Demonstration(
        id="undefined",
        title="A feature can be undefined",
        watch="log x₁ exists only where x₁ is above 0, so the model cannot use it.",
        settings=_tick_only("x1", "x2", "logx1"),
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    # A feature that was ticked under More keeps a button, so that none is used unseen.
    main = [tick for name, tick in TICKS.items() if name in MAIN_FEATURES or settings[tick]]
    return [
        choice(STAGE),
        under_more(*experiment_controls.data_controls(settings, data)),
        divider(),
        *feature_controls(TICKS.values(), settings, main=main),
        divider(),
        simple_only(experiment_controls.source_choice(settings, data)),
        under_more(*boundary.linear_controls()),
    ]


def _undefined_marks(points: Points, model: FeatureModel, split: str) -> list[Trace]:
    X = points.part(split).X
    X = X[thinned(len(X))]
    lost = X[np.isnan(transform(list(model.undefined), points.inputs(X))).any(axis=1)]
    if not len(lost):
        return []
    size = 1.5 * mark_size(len(X))
    return [marks_at(lost, GOLD, symbol="square-open", size=size, width=1.1, name="undefined")]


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
    return menu("Which points?", listing, rest, id="which_points")


def _status(classifier: Classifier, model: FeatureModel) -> list[Node]:
    if model.undefined:
        return [
            span("A feature is left out: ", tone="warn"),
            boundary.undefined_words(classifier.points, model),
        ]
    if doubt := boundary.caution(classifier):
        return doubt
    if not model.names:
        return [
            span("No features: ", tone="warn"),
            "every point gets the same score. Choose at least one feature.",
        ]
    if not separates(classifier):
        return [verdict_sentence(classifier, ADVICE)]
    heading = "Solved: " if classifier.is_perfect else "Almost solved: "
    shape = " A straight boundary is enough for these points."
    if curved := [TRANSFORMS[name].label for name in model.names if name not in ("x1", "x2")]:
        shape = f" The model is linear in its features, but {curved[0]} is not linear in x, so the boundary can curve."
    return [about_fit(span(heading, tone="good"), *classifier.accuracies(), ".", shape, verdict=Verdict.GOOD)]


def _mistakes(classifier: Classifier, split: str) -> list[Node]:
    correct = classifier.is_correct(split)
    return [
        value(int((~correct).sum()), "d", metric="mistakes"),
        f" of {len(correct):,} {SPLIT_TAG[split]} points are on the wrong side.",
    ]


def _surface_panel(classifier: Classifier, model: FeatureModel, split: str) -> Panel:
    points = classifier.points
    panel = classifier.panel(
        name="surface", title="Decision surface", split=split, extra=_undefined_marks(points, model, split)
    )
    if model.undefined:
        return replace(panel, headline=[_undefined_list(points, model), " ", *panel.headline])
    return replace(panel, body=[text(*_mistakes(classifier, split))])


def _features_panel(classifier: Classifier, model: FeatureModel, split: str) -> Panel:
    points = classifier.points
    part = points.part(split)
    kept = thinned(len(part.y), MAX_STRIP_POINTS)
    strips = strips_figure(
        shown=part.take(kept),
        ids=points.ids(split)[kept],
        features=transform(model.names, points.inputs(part.X[kept])),
        names=model.labels,
        scores=classifier.scores[split][kept],
    )
    return Panel(
        name="features",
        title="Each feature, and the score f(x)",
        figure=strips,
        headline=[f"{len(kept)} of {len(part.y):,} points shown"] if len(kept) < len(part.y) else [],
        tag=SPLIT_TAG[split],
        alt="One strip for each feature, with the points placed by its value, and a last strip for the score.",
    )


def _formula_panel(classifier: Classifier, model: FeatureModel, split: str) -> Panel:
    points = classifier.points
    columns = points.part(split).feature_names
    inputs = "  ".join(f"{x} is {name}." for x, name in zip(("x₁", "x₂"), columns, strict=True) if x != name)
    formula = fitted_formula("f(x)", model.w, model.labels, model.b)
    return Panel(
        name="formula",
        title="Fitted formula, in standardised inputs" if points.standardize else "Fitted formula",
        body=[text(formula, tone="large" if len(model.names) <= MAX_LARGE_TERMS else None)],
        headline=[span(inputs + "  ", tone="muted"), under_more(*classifier.accuracies(prefix=""))],
    )


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    ticked = [name for name, tick in TICKS.items() if settings[tick]]
    model = boundary.fit_linear(points, ticked, settings)
    classifier = Classifier(points, model)
    split = points.shown(settings)
    return Scene(
        panels=[
            _surface_panel(classifier, model, split),
            _features_panel(classifier, model, split),
            _formula_panel(classifier, model, split),
        ],
        areas=("surface features", "surface formula"),
        columns="1.1fr 1fr",
        rows="1fr auto",
        status=_status(classifier, model),
    )


SCREEN = Screen(build=build, controls=controls, guide=guides.CHOOSE)
VIEW = View(
    name="features.choose",
    title="Choose features",
    screens=Stages(STAGE, {"classification": SCREEN, "regression": regression.SCREEN}),
    uses_points=lambda settings: settings[STAGE] != "regression",
    example=FEW_CIRCLES | regression.EXAMPLE,  # both stages open on a straight line, which does not fit
    settings=(STAGE, *TICKS.values(), boundary.LOSS, boundary.BIAS, *regression.SETTINGS),
    actions=DEMONSTRATIONS.actions,
    demonstrations=DEMONSTRATIONS.buttons,
)
