"""Four routes from an SVM to probabilities, side by side on the same points."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.experiment import jobs
from kviz.experiment.fit import is_heavy
from kviz.experiment.penalty import BIAS
from kviz.experiment.setting_types import Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.models.platt import can_cross_validate
from kviz.models.svm import SVM
from kviz.shared_panels.cautions import doubtful_platt, first_not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG, loss_value
from kviz.shared_panels.plane import class_marks, class_name, mark_size, plane
from kviz.shared_panels.surface import data_notes
from kviz.stage.nodes import divider, menu, span, strong, table, text, value
from kviz.stage.protocol import Node, Panel, Scene
from kviz.stage.style import INK
from kviz.stage.traces import contour
from kviz.stage.view import View
from kviz.topics.probabilities.common import NO_FOLDS, OTHER_FOLDS, machine_controls, run_svm
from kviz.topics.probabilities.figures import path_figure, probability_shading, reliability_figure
from kviz.topics.probabilities.maths.evidence import Finding, compare_with_sigmoid
from kviz.topics.probabilities.maths.probabilities import FourRoutes, Quality, assess, four_routes

ROUTES = {"sigmoid": "θ(f)", "logistic": "SVM → logistic", "platt": "Platt", "klr": "KLR"}
MEASURES = {"log_loss": ("log loss", min), "brier": ("Brier", min), "auc": ("AUC", max)}
FINDINGS = {
    Finding.UNCLEAR: "These points do not show clearly whether Platt scaling helps.",
    Finding.PLATT_IS_WORSE: "Platt scaling makes the probabilities worse on these points.",
    Finding.SMALL_GAIN: "Platt scaling helps only a little here.",
    Finding.TOO_NEAR_HALF: "The probabilities θ(f) are too close to ½.",
    Finding.TOO_EXTREME: "The probabilities θ(f) are too close to 0 and 1.",
    Finding.TOO_LOW: "The probabilities θ(f) are too low on average.",
    Finding.TOO_HIGH: "The probabilities θ(f) are too high on average.",
    Finding.NO_CLEAR_FAULT: "Platt scaling improves the probabilities here.",
}
AREAS = (
    " ".join(ROUTES),
    " ".join(f"{name}_reliability" for name in ROUTES),
    "path path measures measures",
)
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        title="θ(f) against Platt",
        watch="At C = 0.1 the scores are small, so θ(f) is timid. Platt stretches them, and keeps the AUC.",
        settings={"model": "platt", "lam": 5},
    )
)
EXPLANATION = menu(
    "What are the routes?",
    text(strong("1. θ(f)"), " puts the SVM's score through the sigmoid θ. It fits no likelihood."),
    text(
        strong("2. SVM → logistic"),
        " starts logistic regression from the SVM's solution. The problem is convex, so it ends where a "
        "start from zero ends, and nothing of the SVM is left.",
    ),
    text(
        strong("3. Platt"),
        " keeps the SVM and fits θ(A·f + B) to its cross-validated scores, with smoothed targets.",
    ),
    text(
        strong("4. KLR"),
        " is logistic regression in feature space. It differs from route 2 only in the bias: route 2 keeps "
        "the SVM's unpenalised one.",
    ),
    text(
        strong("Reliability"),
        " sorts the points by predicted probability into up to ten groups, and gives each group's share of "
        "positives with a 95% interval. Equal scores stay in one group. Accurate probabilities lie near "
        "the diagonal.",
    ),
)


def _surface_panel(name: str, title: str, points: Points, split: str, log_odds: Matrix) -> Panel:
    part = points.part(split)
    grid = points.grid(len(log_odds))
    traces = [
        probability_shading(*grid, log_odds, bar=name == "klr"),
        *class_marks(part, points.ids(split), legend=False, size=0.45 * mark_size(len(part.y)), width=0.3),
        contour(*grid, log_odds, 0, INK, width=1.8),
    ]
    alt = f"The probability of the positive class by {ROUTES[name]}, with a line where it is ½."
    return Panel(
        name=name, title=title, figure=plane(points, traces, axes=False), tag=SPLIT_TAG[split], alt=alt
    )


def _reliability_panel(name: str, quality: Quality, tag: str) -> Panel:
    alt = f"The share of positives against the probability that {ROUTES[name]} predicts."
    return Panel(
        name=f"{name}_reliability",
        title="Reliability",
        figure=reliability_figure(quality.reliability),
        tag=tag,
        alt=alt,
    )


def _path_panel(found: FourRoutes) -> Panel:
    ends: list[Node] = []
    for name, path in (("warm", found.warm), ("cold", found.cold)):
        ends.append(strong(value(path.objective[-1], ".4g", metric=f"{name}_objective")))
    alt = (
        "Newton's steps from the SVM and from zero, by ‖w‖² and summed logistic loss. Both end at one point."
    )
    headline = ["objectives ", ends[0], " and ", ends[1]]
    return Panel(
        name="path",
        title="Route 2's path",
        figure=path_figure(found.warm, found.cold),
        headline=headline,
        tag="training",
        alt=alt,
    )


def _measures_panel(found: FourRoutes, qualities: Sequence[Quality], tag: str, notes: list[Node]) -> Panel:
    link = found.routes[2].link
    platt = span("A = ", value(link.a, ".3g", metric="a"), ", B = ", value(link.b, ".2g", metric="b"))
    fitted = ["nothing", "w and b again", platt, "β, with no SVM"]
    rows: list[list[Node]] = [
        [f"{number}. {title}", span(what, tone="muted")]
        for number, (title, what) in enumerate(zip(ROUTES.values(), fitted, strict=True), 1)
    ]
    for measure, (_, best) in MEASURES.items():
        numbers = [getattr(quality, measure) for quality in qualities]
        for cells, name, number in zip(rows, ROUTES, numbers, strict=True):
            shown = loss_value(number, f"{name}_{measure}")
            cells.append(strong(shown) if round(number, 3) == round(best(numbers), 3) else shown)
    header = ["route", "what it fits", *(label for label, _ in MEASURES.values())]
    headline = [span("bold: best on these points.  ", tone="muted"), *notes]
    return Panel(name="measures", title="Measures", body=[table(header, rows)], headline=headline, tag=tag)


def _key(train: Dataset) -> Node:
    """One legend for the four small surfaces."""
    return text(
        span(f"▲ {class_name(train, 1)}", tone="positive"),
        ", ",
        span(f"● {class_name(train, -1)}", tone="negative"),
        ". The shading is p, the probability of ▲, and the line is p\u00a0=\u00a0½.",
    )


def _status(
    found: FourRoutes, qualities: Sequence[Quality], *, y: Vector, f: Vector, split: str
) -> list[Node]:
    svm, logistic, _, klr = (route.model for route in found.routes)
    link = found.routes[2].link
    bare, _, platt, _ = qualities
    models = {"the SVM": svm, "route 2": logistic, "KLR": klr}
    if doubt := first_not_converged(models) or doubtful_platt(link):
        return doubt
    verdict = FINDINGS[compare_with_sigmoid(y, f, link)]
    if split == "train":
        verdict = "Training points cannot show whether Platt scaling helps on new points."
    return [
        span(verdict, tone="warn"),
        " With A = ",
        value(link.a, ".3g"),
        f" the {SPLIT_TAG[split]} log loss goes from ",
        loss_value(bare.log_loss),
        " to ",
        loss_value(platt.log_loss),
        ", and the AUC stays ",
        value(platt.auc),
        ".",
    ]


def build(settings: Settings, data: Data) -> Scene:
    experiment = run_svm(settings, data)
    svm = experiment.model
    assert isinstance(svm, SVM)
    points = experiment.points
    split = points.shown(settings)
    train, part = points.train, points.part(split)
    tag = SPLIT_TAG[split]
    heavy = is_heavy(points, settings)
    xs, ys = points.inputs(np.column_stack(points.grid(len(experiment.surface) * 2 // 3))).T
    found = jobs.result(four_routes, svm, points.inputs(train.X), train.y, settings[BIAS], heavy=heavy)
    assessed = jobs.result(assess, found.routes, points.inputs(part.X), part.y, xs, ys, heavy=heavy)
    qualities = [quality for _, quality in assessed]
    panels = []
    for number, (name, (log_odds, quality)) in enumerate(zip(ROUTES, assessed, strict=True), 1):
        panels.append(_surface_panel(name, f"{number}. {ROUTES[name]}", points, split, log_odds))
        panels.append(_reliability_panel(name, quality, tag))
    panels += [_path_panel(found), _measures_panel(found, qualities, tag, data_notes(points, split))]
    folds = text(OTHER_FOLDS, tone="muted") if can_cross_validate(train.y) else text(NO_FOLDS, tone="warn")
    status = _status(found, qualities, y=part.y, f=experiment.rankings[split].scores, split=split)
    return Scene(
        panels=panels,
        areas=AREAS,
        columns="1fr 1fr 1fr 1.14fr",
        rows="1.15fr 1fr 11.8em",
        status=status,
        controls=[_key(train), folds],
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return [*machine_controls(settings, data, klr=True), divider(), EXPLANATION]


VIEW = View(
    name="probabilities.routes",
    title="Four routes",
    build=build,
    controls=controls,
    actions=DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
