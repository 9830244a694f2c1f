"""The regression stage of Choose features: transforms of one input, and a linear fit to a curve."""

from collections.abc import Iterable

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import settings as shared
from kviz.experiment.setting_types import AnySetting, Setting, Settings, SettingValue
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET
from kviz.experiment.userdata import Data
from kviz.experiment.verdict import Verdict
from kviz.shared_panels.fit_sentences import about_fit
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import divider, grid, span, strong, text, value
from kviz.stage.protocol import Axis, Figure, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import INK
from kviz.stage.traces import line, markers
from kviz.topics.features import guides
from kviz.topics.features.formulas import fitted_formula
from kviz.topics.features.maths.curve_features import (
    CURVES,
    FEATURES,
    HIGH,
    LOW,
    CurveModel,
    features_of,
    fit_curve,
    sample,
)

STAGE = Setting(
    "phi.stage",
    label="",
    default="classification",
    help="Separate two classes with two inputs, or predict a number from one input.",
    options={"classification": "classification", "regression": "regression"},
)
TICKS = {
    name: Setting(
        f"regression.{name}",
        label=feature.label,
        default=name == "log",
        help=f"Use {feature.label} as a feature.",
    )
    for name, feature in FEATURES.items()
}
CURVE = Setting(
    "regression.curve",
    label="data",
    default="slowing",
    help="The shape of the curve that the points come from.",
    options={name: curve.label for name, curve in CURVES.items()},
)
NOISE = Setting(
    "regression.noise",
    label="noise",
    default=0.1,
    help="The standard deviation of the random scatter that is added to y.",
    low=0.02,
    high=0.5,
    step=0.01,
)
SETTINGS: tuple[AnySetting, ...] = (*TICKS.values(), CURVE, NOISE)
EXAMPLE: dict[str, SettingValue] = {TICKS["x"].name: True, TICKS["log"].name: False}
TRAINING_POINTS = 25
CLOSE = 1.3  # an error of up to so many times the noise is close to it
GRID = np.linspace(LOW, HIGH, 200)


def feature_controls(
    ticks: Iterable[Setting[bool]], settings: Settings, *, main: Iterable[Setting[bool]]
) -> list[Node]:
    """Buttons for the `main` features on the simple screen, and a box to tick for every feature under More."""
    buttons = [
        button(
            tick.label,
            Patch({tick.name: not settings[tick]}),
            id=f"tick.{tick.name}",
            pressed=settings[tick],
            help=tick.help,
        )
        for tick in main
    ]
    return [
        simple_only(text("features that the model uses"), grid(2, *buttons)),
        under_more(grid(2, *map(toggle, ticks))),
    ]


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        choice(STAGE),
        divider(),
        *feature_controls(TICKS.values(), settings, main=TICKS.values()),
        divider(),
        choice(CURVE),
        under_more(slider(NOISE), button("↻ New sample", "resample")),
    ]


def _fit_figure(places: Vector, y: Vector, fit: tuple[Vector, Vector], across: Axis) -> Figure:
    traces = [
        line(*fit, width=3, name="fitted f"),
        markers(places, y, INK, name="training points", ids=np.arange(len(y))),
    ]
    return figure(traces, across, axis("y", (min(y.min(), 0) - 0.2, max(y.max(), 4) + 0.2)))


def _straight_panel(model: CurveModel, x: Vector, y: Vector) -> Panel:
    """Plot y against the one feature, or the weighted sum of several. There f is a straight line."""
    if not model.names:
        return Panel(name="straight", title="y against the features", body=[text("No feature is chosen.")])
    is_single = len(model.names) == 1
    title = f"the feature {model.labels[0]}" if is_single else "the weighted sum of the features"
    weights = np.ones(1) if is_single else model.w
    places, along = (features_of(model.names, inputs) @ weights for inputs in (x, GRID))
    return Panel(
        name="straight",
        title=f"y against {title}",
        figure=_fit_figure(places, y, fit=(along, model.predict(GRID)), across=axis(title)),
        tag="training",
        alt=f"The same points against {title}, where the fitted model is a straight line.",
    )


def error_headline(train_error: float, test_error: float) -> list[Node]:
    train, test = value(train_error, metric="train_error"), value(test_error, metric="test_error")
    return ["error (RMSE): training ", strong(train), ", test ", strong(test)]


def _status(model: CurveModel, *, train_error: float, test_error: float, noise: float) -> list[Node]:
    if not model.names:
        return [span("No features: ", tone="warn"), "f is a constant. Choose at least one feature."]
    level = ["the noise, ", value(noise, ".2f"), ". "]
    if test_error <= CLOSE * noise:
        shape = "With only x, the fit is a straight line."
        if curved := [label for label in model.labels if label != FEATURES["x"].label]:
            shape = (
                f"The model is linear in its features, but {curved[0]} is not linear in x, so it can curve."
            )
        heading = span("A good fit: ", tone="good")
        return [about_fit(heading, "the test RMSE is close to ", *level, shape, verdict=Verdict.GOOD)]
    advice = "Try other features."
    if train_error < noise and len(model.names) > 2:
        advice = "The training RMSE is below the noise, so try fewer features."
    return [about_fit(span("Not a close fit: ", tone="warn"), "the test RMSE is above ", *level, advice)]


def build(settings: Settings, data: Data) -> Scene:
    curve, noise, seed = settings[CURVE], settings[NOISE], settings[shared.SEED]
    x, y = sample(curve, TRAINING_POINTS, noise=noise, seed=seed)
    model = fit_curve([name for name, tick in TICKS.items() if settings[tick]], x, y)
    train_error = model.error(x, y)
    test_error = model.error(*sample(curve, TEST_POINTS, noise=noise, seed=seed + TEST_SEED_OFFSET))
    fitted = Panel(
        name="curve",
        title="y against x",
        figure=_fit_figure(x, y, fit=(GRID, model.predict(GRID)), across=axis("x", (0, HIGH + LOW))),
        tag="training",
        alt="Noisy points of a curve, and the model that was fitted to them.",
    )
    formula = Panel(
        name="formula",
        title="Fitted formula",
        body=[text(fitted_formula("f(x)", model.w, model.labels, model.b), tone="large")],
        headline=error_headline(train_error, test_error),
    )
    return Scene(
        panels=[fitted, _straight_panel(model, x, y), formula],
        areas=("curve straight", "formula formula"),
        columns="1fr 1fr",
        rows="1fr auto",
        status=_status(model, train_error=train_error, test_error=test_error, noise=noise),
    )


SCREEN = Screen(build=build, controls=controls, guide=guides.REGRESSION)
