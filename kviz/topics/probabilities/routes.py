"""Four routes from an SVM to probabilities, one at a time or side by side on the same points."""

import numpy as np

from kviz.data.dataset import Dataset
from kviz.experiment import jobs
from kviz.experiment.cost import fit_seconds, is_heavy
from kviz.experiment.fit import sizes_of
from kviz.experiment.penalty import BIAS
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.models.platt import can_cross_validate
from kviz.models.svm import SVM
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import loss_value
from kviz.shared_panels.plane import class_marks, class_name, mark_size
from kviz.shared_panels.surface import data_notes, plane_panel
from kviz.stage.controls import button
from kviz.stage.guide import Guide
from kviz.stage.nodes import divider, grid, span, strong, table, text, value
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.screen import Screen, Stages, simple_only, under_more
from kviz.stage.style import INK
from kviz.stage.traces import contour
from kviz.stage.view import View
from kviz.topics.probabilities.common import NO_FOLDS, OTHER_FOLDS, machine_controls, run_svm
from kviz.topics.probabilities.figures import (
    overlaid_reliability,
    path_figure,
    probability_shading,
    reliability_figure,
)
from kviz.topics.probabilities.guides import ROUTE_GUIDES
from kviz.topics.probabilities.maths.probabilities import FourRoutes, assess, four_routes
from kviz.topics.probabilities.route_sentences import ROUTES, Comparison, route_status

NUMBERED = {name: f"{number}. {title}" for number, (name, title) in enumerate(ROUTES.items(), 1)}
MEASURES = {"log_loss": ("log loss", min), "brier": ("Brier score", min), "auc": ("AUC", max)}
STAGES = {
    "sigmoid": "1. Sigmoid of the score, θ(f)",
    "logistic": "2. SVM, then logistic regression",
    "platt": "3. Platt scaling",
    "klr": "4. Kernel logistic regression",
    "all": "All four",
}
STAGE = Setting(
    "routes.stage",
    label="route",
    default="all",
    help="The route that the simple screen shows.",
    options=STAGES,
)
EXAMPLE: dict[str, SettingValue] = {"n": 100, "n_test": 150, "lam": 0.5, STAGE.name: "sigmoid"}
AREAS = (
    " ".join(ROUTES),
    " ".join(f"{name}_reliability" for name in ROUTES),
    "path path measures measures",
)
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="sigmoid",
        title="θ(f) against Platt",
        watch="At C = 0.1, θ(f) is too close to ½. Platt scaling halves the log loss.",
        settings={"model": "platt", "lam": 5},
    )
)


def _surface_panel(name: str, routes: Comparison, *, is_small: bool) -> Panel:
    points, split, log_odds = routes.points, routes.split, routes.log_odds[name]
    part = points.part(split)
    xs, ys = points.grid(len(log_odds))
    size, width = (0.45, 0.3) if is_small else (0.9, 0.8)
    traces = [
        probability_shading(xs, ys, log_odds, bar=name == "klr", title="p")
        if is_small
        else probability_shading(xs, ys, log_odds),
        *class_marks(
            part, points.ids(split), legend=not is_small, size=size * mark_size(len(part.y)), width=width
        ),
        contour(xs, ys, log_odds, 0, INK, width=1.8, name=None if is_small else "p = ½"),
    ]
    return plane_panel(
        points,
        traces,
        name=name,
        title=NUMBERED[name] if is_small else STAGES[name],
        headline=[] if is_small else data_notes(points, split),
        split=split,
        alt=f"The probability of the positive class by {ROUTES[name]}, with a line where it is ½.",
        axes=not is_small,
    )


def _reliability_panel(name: str, routes: Comparison, *, is_small: bool = False) -> Panel:
    return Panel(
        name=f"{name}_reliability",
        title="Reliability" if is_small else "Reliability diagram",
        figure=reliability_figure(routes.qualities[name].reliability, is_small=is_small),
        tag=routes.tag,
        alt=f"The share of positives against the probability that {ROUTES[name]} predicts.",
    )


def _all_reliabilities_panel(routes: Comparison) -> Panel:
    named = {NUMBERED[name]: quality.reliability for name, quality in routes.qualities.items()}
    return Panel(
        name="reliability",
        title="Reliability diagram",
        figure=overlaid_reliability(named),
        tag=routes.tag,
        alt="The share of positives against the predicted probability, for each of the four routes.",
    )


def _path_panel(found: FourRoutes) -> Panel:
    warm = value(found.warm.objective[-1], ".4g", metric="warm_objective")
    cold = value(found.cold.objective[-1], ".4g", metric="cold_objective")
    return Panel(
        name="path",
        title="Route 2 from two starts",
        figure=path_figure(found.warm, found.cold),
        headline=["they end at ", strong(warm), " and ", strong(cold)],
        tag="training",
        alt="Newton's steps from the SVM and from zero, by ‖w‖² and summed logistic loss. Both end at one point.",
    )


def _measures_panel(routes: Comparison) -> Panel:
    link = routes.platt_link
    platt = span("A = ", value(link.a, ".3g", metric="a"), ", B = ", value(link.b, ".2g", metric="b"))
    fitted = ["nothing", "w and b again", platt, "β, with no SVM"]
    rows: list[list[Node]] = [
        [title, span(what, tone="muted")] for title, what in zip(NUMBERED.values(), fitted, strict=True)
    ]
    for measure, (_, best) in MEASURES.items():
        numbers = [getattr(quality, measure) for quality in routes.qualities.values()]
        for cells, name, number in zip(rows, ROUTES, numbers, strict=True):
            shown = loss_value(number, f"{name}_{measure}")
            cells.append(strong(shown) if round(number, 3) == round(best(numbers), 3) else shown)
    header = ["route", "what it fits", *(label for label, _ in MEASURES.values())]
    key = span("The best on these points is bold.  ", tone="muted")
    return Panel(
        name="measures",
        title="Measures",
        body=[table(header, rows)],
        headline=[key, *data_notes(routes.points, routes.split)],
        tag=routes.tag,
    )


def _log_loss_panel(stage: str, routes: Comparison) -> Panel:
    """List the log loss of each route up to this stage. The later routes keep their rows, so nothing moves."""
    place = list(STAGES).index(stage)
    rows = [
        [STAGES[name], loss_value(quality.log_loss, f"{name}_log_loss")]
        if number <= place
        else [span(STAGES[name], tone="muted"), span("?", tone="muted")]
        for number, (name, quality) in enumerate(routes.qualities.items())
    ]
    return Panel(
        name="measures",
        title="Log loss",
        body=[table(["route", "log loss"], rows, marked=[place] if stage in ROUTES else [])],
        headline=[span("lower is better", tone="muted")],
        tag=routes.tag,
    )


def _key(train: Dataset) -> Node:
    """One legend for the four small surfaces."""
    return text(
        span(f"▲ {class_name(train, 1)}", tone="positive"),
        ", ",
        span(f"● {class_name(train, -1)}", tone="negative"),
        ". The shading is p, the probability of ▲, and the line is p\u00a0=\u00a0½.",
    )


def _compare(settings: Settings, data: Data) -> Comparison:
    experiment = run_svm(settings, data)
    svm = experiment.model
    assert isinstance(svm, SVM)
    points = experiment.points
    split = points.shown(settings)
    train, part = points.train, points.part(split)
    # Beside the SVM's folds, there are three logistic fits, which take about as long as two SVMs.
    heavy = is_heavy(fit_seconds(svm, *sizes_of(points), folds=True), 2 * fit_seconds(svm, len(train.y)))
    xs, ys = points.inputs(np.column_stack(points.grid(len(experiment.surface) * 2 // 3))).T
    found = jobs.result(
        four_routes, svm, points.inputs(train.X), train.y, settings[BIAS], train.groups, heavy=heavy
    )
    assessed = jobs.result(assess, found.routes, points.inputs(part.X), part.y, xs, ys, heavy=heavy)
    return Comparison(
        found=found,
        points=points,
        split=split,
        y=part.y,
        f=experiment.rankings[split].scores,
        log_odds={name: log_odds for name, (log_odds, _) in zip(ROUTES, assessed, strict=True)},
        qualities={name: quality for name, (_, quality) in zip(ROUTES, assessed, strict=True)},
    )


def _stage_scene(stage: str, routes: Comparison) -> Scene:
    name = stage if stage in ROUTES else "platt"
    if stage == "logistic":
        evidence = _path_panel(routes.found)
    else:
        evidence = _all_reliabilities_panel(routes) if stage == "all" else _reliability_panel(stage, routes)
    return Scene(
        panels=[_surface_panel(name, routes, is_small=False), evidence, _log_loss_panel(stage, routes)],
        areas=(f"{name} {evidence.name}", f"{name} measures"),
        columns="1fr 1fr",
        rows="1fr auto",
        status=route_status(stage, routes),
    )


def _full_scene(routes: Comparison) -> Scene:
    train = routes.points.train
    panels = []
    for name in ROUTES:
        panels += [
            _surface_panel(name, routes, is_small=True),
            _reliability_panel(name, routes, is_small=True),
        ]
    panels += [_path_panel(routes.found), _measures_panel(routes)]
    has_folds = can_cross_validate(train.y, train.groups)
    return Scene(
        panels=panels,
        areas=AREAS,
        columns="1fr 1fr 1fr 1.14fr",
        rows="1.15fr 1fr 11.8em",
        status=route_status("all", routes),
        controls=[_key(train), text(OTHER_FOLDS, tone="muted") if has_folds else text(NO_FOLDS, tone="warn")],
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    stages = [
        button(title, Patch({STAGE.name: name}), id=f"route.{name}", pressed=name == settings[STAGE])
        for name, title in STAGES.items()
    ]
    return [
        simple_only(grid(1, *stages), divider()),
        *machine_controls(settings, data, klr=True),
        under_more(divider()),
    ]


def build(settings: Settings, data: Data) -> Scene:
    routes = _compare(settings, data)
    return _full_scene(routes) if settings[DETAIL] else _stage_scene(settings[STAGE], routes)


def guide(settings: Settings) -> Guide:
    """Under More, every stage shows all four routes."""
    return ROUTE_GUIDES["all" if settings[DETAIL] else settings[STAGE]]


VIEW = View(
    name="probabilities.routes",
    title="Four routes",
    screens=Stages(STAGE, dict.fromkeys(STAGES, Screen(build=build, controls=controls, guide=guide))),
    example=EXAMPLE,
    settings=(STAGE,),
    actions=DEMONSTRATIONS.actions,
    demonstrations=DEMONSTRATIONS.buttons,
)
