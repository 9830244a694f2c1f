"""Lift: three features raise the plane into space, where a flat boundary is enough."""

from collections.abc import Sequence
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment.fit import two_class_points
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.experiment.verdict import Verdict
from kviz.kernels.transforms import TRANSFORMS
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.fit_sentences import Advice, about_fit
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import thinned
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import divider, grid, span, text
from kviz.stage.protocol import Node, Panel, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.features import boundary, guides
from kviz.topics.features.boundary import CIRCLES, FEW_CIRCLES, XOR, Classifier, separates, verdict_sentence
from kviz.topics.features.formulas import fitted_formula
from kviz.topics.features.lift_figures import MAX_LIFTED, PLANE_RISE, lift_figure
from kviz.topics.features.maths.chosen_features import FeatureModel

_LABELS = {name: feature.label for name, feature in TRANSFORMS.items()}
AXES = (
    Setting("lift.x", label="φ₁", default="x1sq", help="The first feature.", options=_LABELS),
    Setting("lift.y", label="φ₂", default="x2sq", help="The second feature.", options=_LABELS),
    Setting(
        "lift.z", label="φ₃", default="root2x1x2", help="The third feature, drawn upwards.", options=_LABELS
    ),
)
RISE = Setting(
    "lift.rise",
    label="lift",
    title="lift the points",
    default=1.0,
    help="At 0 each point is at its inputs x. At 1 it is at its features φ(x).",
    ends=("inputs x", "features φ(x)"),
    low=0,
    high=1,
    step=0.01,
)
EDGE = Setting(
    "lift.edge",
    label="see the plane from the side",
    default=False,
    help="Turn the view until the plane looks like a line.",
)
SETTINGS = (*AXES, RISE, EDGE, boundary.LOSS, boundary.BIAS)
BOWL, SADDLE, CONE = ("x1", "x2", "normsq"), ("x1", "x2", "x1x2"), ("x1sq", "x2sq", "root2x1x2")
ADVICE = Advice(simpler="a larger λ", more_flexible="other features")


def _key(rise: float) -> Node:
    return text(
        span("▲ positive\u2003", tone="positive"),
        span("● negative\u2003", tone="negative"),
        span("■ plane f = 0\u2003", tone="accent") if rise > PLANE_RISE else None,
        span("━ boundary\u2003"),
    )


def _axes(*names: str) -> dict[str, SettingValue]:
    return {setting.name: name for setting, name in zip(AXES, names, strict=True)}


def _listed(names: Sequence[str]) -> str:
    return f"({', '.join(_LABELS[name] for name in names)})"


DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="cone",
        title="Circles on a cone",
        watch="All three features are products of two inputs. Press Play to lift the points.",
        settings=CIRCLES,
    ),
    Demonstration(
        id="saddle",
        title="XOR on a saddle",
        watch="x₁x₂ moves the positives up and the negatives down. Press Play.",
        settings=XOR | _axes(*SADDLE),
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    buttons = [
        experiment_controls.preset_button(_listed(names), _axes(*names), settings, id=f"axes.{names[-1]}")
        for names in (BOWL, SADDLE, CONE)
    ]
    return [
        under_more(*experiment_controls.data_controls(settings, data), divider(), *map(choice, AXES)),
        slider(RISE, play=3),
        toggle(EDGE),
        divider(),
        simple_only(
            text("features φ(x)"),
            grid(1, *buttons),
            divider(),
            experiment_controls.source_choice(settings, data),
        ),
        under_more(*boundary.linear_controls()),
    ]


def _status(classifier: Classifier, *, rise: float, offers_circles: bool) -> list[Node]:
    if doubt := boundary.caution(classifier):
        return doubt
    if rise < 1:
        return [
            "Each point moves from its inputs x to its features φ(x). "
            "When the lift reaches 1, the whole boundary lies in one flat plane."
        ]
    if separates(classifier):
        how_many = "all" if classifier.is_perfect else "almost all"
        heading = span(f"A flat plane separates {how_many} the lifted points: ", tone="good")
        return [about_fit(heading, *classifier.accuracies(), ".", verdict=Verdict.GOOD)]
    sentence = [verdict_sentence(classifier, ADVICE)]
    if classifier.verdict is Verdict.UNDERFIT and offers_circles:
        sentence.append(under_more(" ", button("Load circles", "demonstrate", "cone", id="load_circles")))
    return sentence


def _space_panel(classifier: Classifier, model: FeatureModel, split: str, settings: Settings) -> Panel:
    part = classifier.points.part(split)
    kept = thinned(len(part.y), MAX_LIFTED)
    space = lift_figure(
        points=classifier.points,
        shown=part.take(kept),
        model=model,
        grid=classifier.grid,
        rise=settings[RISE],
        edge_on=settings[EDGE],
    )
    drawn = f"{len(kept):,} of {len(part.y):,} points shown. " if len(kept) < len(part.y) else ""
    return Panel(
        name="space",
        title=f"Feature space: φ(x) = {_listed(model.names)}",
        figure=space,
        body=[_key(settings[RISE])],
        headline=[drawn, span("Drag to turn", tone="muted")],
        tag=SPLIT_TAG[split],
        alt="The points in the space of the three features, with the plane that the linear model puts between them.",
    )


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    names = [settings[setting] for setting in AXES]
    model = boundary.fit_linear(points, names, settings)
    if model.undefined:
        raise KvizError(f"{boundary.undefined_words(points, model)} Choose another feature.")
    classifier = Classifier(points, model)
    split = points.shown(settings)
    flat = classifier.panel(name="surface", title="Input space", split=split)
    fitted = [
        fitted_formula("f(x)", model.w, model.labels, model.b),
        under_more(text(*classifier.accuracies(prefix=""))),
    ]
    return Scene(
        panels=[_space_panel(classifier, model, split, settings), replace(flat, body=fitted)],
        areas=("space surface",),
        columns="1.55fr 1fr",
        status=_status(classifier, rise=settings[RISE], offers_circles=not settings.has(CIRCLES)),
    )


VIEW = View(
    name="features.lift",
    title="Lift",
    screens=Screen(build=build, controls=controls, guide=guides.LIFT),
    example=FEW_CIRCLES | _axes(*BOWL),
    settings=SETTINGS,
    actions=DEMONSTRATIONS.actions,
    demonstrations=DEMONSTRATIONS.buttons,
)
