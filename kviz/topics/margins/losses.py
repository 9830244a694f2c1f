"""Losses: the loss that ridge, the SVM and logistic regression each give a margin, and its effect."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.split import sample
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.fit import make_model
from kviz.experiment.penalty import BIAS
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.sources import Points, box_around
from kviz.experiment.userdata import Data
from kviz.models.base import KernelMachine
from kviz.shared_panels import drawing_tools, experiment_controls
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import loss_value
from kviz.shared_panels.plane import class_marks, fixed_mistakes, mark_size, shading
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import span, strong, table, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene, Trace
from kviz.stage.screen import Screen, Stages, simple_only, under_more
from kviz.stage.style import POSITIVE
from kviz.stage.traces import contour, line_through
from kviz.stage.view import View
from kviz.topics.margins.common import Problem, main_kernel_controls, problem_controls, problem_of, unit_blobs
from kviz.topics.margins.losses_figures import STYLES, losses_figure, off_the_chart
from kviz.topics.margins.losses_stages import (
    COMPARE,
    FAR,
    MODEL,
    NAMES,
    OWN_LOSS,
    STAGE,
    STAGES,
    LossStage,
    chosen_model,
    guide,
    main_loss,
    shown_losses,
    shown_models,
)
from kviz.topics.margins.maths.losses import LOSSES, far_positives
from kviz.topics.margins.side_by_side import side_by_side

MOST_TEST_POINTS = 2000
MOVED = 0.02  # the share of predictions that must change before a boundary is said to move

DISTANCE = Setting(
    "loss.distance",
    label="distance",
    title="distance of the far points",
    default=20.0,
    help="The distance from the middle of the two classes, in standard deviations.",
    ends=("near", "far"),
    low=2,
    high=40,
    step=0.5,
)
ZOOM = Setting(
    "loss.zoom",
    label="show the far points",
    default=False,
    help="Zoom out until the far points are in the picture.",
)
SETTINGS = (STAGE, MODEL, FAR, DISTANCE, ZOOM, COMPARE)
EXAMPLE: dict[str, SettingValue] = {
    "data": "blobs",
    "n": 30,
    "n_test": 100,
    "noise": 0.27,
    "seed": 2,
    "kernel": "linear",
    "bias": True,
    STAGE.name: "zero_one",
}
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="ridge_moves",
        title="Only ridge moves",
        watch="The far positives are classified correctly, but their squared loss is large.",
        settings={"kernel": "linear", "bias": True, "lam": 0.5, MODEL.name: "ridge", FAR.name: True},
        points=lambda: unit_blobs(4, 200, 4),
    )
)


class Fit(NamedTuple):
    model: KernelMachine
    margins: Vector  # of the training points, then the far ones
    correct: Vector  # which of the measured points it predicts rightly


Fits = dict[str, Fit]  # by the model's name


def _with_far_points(train: Dataset, far: Matrix) -> Dataset:
    return replace(train, X=np.vstack([train.X, far]), y=np.r_[train.y, np.ones(len(far), dtype=int)])


@cached
def _fit(points: Points, model: KernelMachine, far: Matrix) -> Fit:
    """Fit the model to the training points and the far ones. Only the training points choose the scale."""
    train = _with_far_points(points.train, far)
    measured = sample(points.part("test"), MOST_TEST_POINTS, 0)
    model = clone(model).fit(points.inputs(train.X), train.y)
    margins = train.y * model.decision_function(points.inputs(train.X))
    return Fit(model, margins, model.predict(points.inputs(measured.X)) == measured.y)


def _far_controls(settings: Settings) -> list[Node]:
    if not settings[FAR]:
        return [button("Add far-away positives", Patch({FAR.name: True}), id="add_far")]
    return [
        button("Remove the far points", Patch({FAR.name: False}), id="remove_far"),
        slider(DISTANCE),
        toggle(ZOOM),
    ]


def _compare_button(settings: Settings) -> Node:
    if settings[COMPARE]:
        return button("‹ Back to the losses", Patch({COMPARE.name: False}), id="to_losses")
    return button(
        "Compare three algorithms", Patch({COMPARE.name: True}), id="to_algorithms", help=COMPARE.help
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    problem = under_more(*problem_controls(settings, data, bias=True))
    lam = experiment_controls.lam_slider(settings, svm=True)
    if settings[COMPARE]:
        kernel = simple_only(*main_kernel_controls(settings))
        return [problem, under_more(lam), _compare_button(settings), kernel]
    far = _far_controls(settings)
    return [
        problem,
        simple_only(choice(STAGE), experiment_controls.kernel_choice(settings)),
        under_more(choice(STAGE, dropdown=True), choice(MODEL), lam),
        *(far if settings[FAR] or "squared" in shown_losses(settings) else [under_more(*far)]),
        None if settings[FAR] else _compare_button(settings),
    ]


def move(event: Event, settings: Settings, data: Data) -> Patch:
    """Move a dragged point. The far points, which have negative ids, move only with their slider."""
    return drawing_tools.move_point(event, settings, data) if event.ids[0] >= 0 else Patch()


def _signpost(points: Points, far: Matrix) -> list[Trace]:
    """An arrow at the edge of the plane, where the far points lie beyond it."""
    middle, target = np.mean(points.box, axis=1), far.mean(axis=0)
    outside = np.abs((target - middle) / np.ptp(points.box, axis=1)).max() * 2
    if outside < 1:
        return []
    tail, head = (middle + share * (target - middle) / outside for share in (0.8, 0.99))
    return [line_through([tail, head], POSITIVE, width=4, arrow=True, name="far points")]


def _surface_panel(
    problem: Problem, ids: Vector, far: Matrix, before: Fits, after: Fits, settings: Settings
) -> Panel:
    train = _with_far_points(problem.points.train, far)
    chosen, drawn = chosen_model(settings), shown_models(settings)
    shown = after[chosen]
    if len(far) and settings[ZOOM]:
        box = box_around(train.X, problem.points.equal_axes)
        problem = replace(problem, points=replace(problem.points, box=box))
    grids = {name: problem.grid(after[name].model, coarseness=1 if name == chosen else 2) for name in drawn}
    traces = [shading(*grids[chosen], shown.margins)]
    traces += class_marks(train, ids, train.y * shown.margins, legend=False, handle="move")
    if main_loss(settings) == "0/1":
        traces += fixed_mistakes(train, shown.margins <= 0, mark_size(len(ids)))
    for name in drawn:
        colour, dash = STYLES[OWN_LOSS[name]]
        if len(far):
            earlier = problem.grid(before[name].model, coarseness=2)
            legend = "before" if name == "ridge" else None
            traces.append(contour(*earlier, 0, colour, width=1.5, dash="dot", name=legend))
        traces.append(contour(*grids[name], 0, colour, width=3, dash=dash, name=NAMES[name]))
    headline: list[Node] = []
    if len(far):
        traces += _signpost(problem.points, far)
        x1, x2 = far.mean(axis=0)
        place = [" near (", value(x1, ".3g"), ", ", value(x2, ".2g"), ")"]
        headline = [span(f"{len(far)} more ▲", tone="positive"), *place]
    alt = "The boundary of each model, on the same points. Drag any point."
    title = "Boundaries" if len(drawn) > 1 else "Boundary"
    return problem.panel(traces, title=title, headline=headline, alt=alt)


def _mean_loss(loss: str, margins: Vector, metric: str | None = None) -> Node:
    return loss_value(LOSSES[loss](np.clip(margins, -1e100, 1e100)).mean(), metric)


def _means_panel(problem: Problem, before: Fits, after: Fits) -> Panel:
    rows = []
    for name, fit in after.items():
        means = {loss: _mean_loss(loss, fit.margins, f"{name}_{loss}") for loss in LOSSES}
        means[OWN_LOSS[name]] = strong(means[OWN_LOSS[name]])
        earlier: list[Node] = []
        if before is not after:
            earlier = [value(before[name].correct.mean(), metric=f"{name}_before"), " → "]
        accuracy = span(*earlier, value(fit.correct.mean(), metric=f"{name}_accuracy"))
        rows.append([NAMES[name], *means.values(), accuracy])
    split = "test" if problem.points.test else "training"
    sampled = f" on {MOST_TEST_POINTS:,}" if len(problem.points.part("test").y) > MOST_TEST_POINTS else ""
    body = [table(["", *LOSSES, f"{split} accuracy{sampled}"], rows)]
    headline = [span("Each model is trained with the loss in bold.", tone="muted")]
    return Panel(name="means", title="Mean loss", body=body, headline=headline, tag="training")


def _is_unrelated(problem: Problem, far: Matrix) -> bool:
    """Whether K between the far points and the others is almost 0, beside a usual K(x, x)."""
    with np.errstate(all="ignore"):
        between = np.abs(problem.kernel(problem.points.inputs(far), problem.X)).max()
        return bool(between < 0.01 * np.median(problem.kernel(problem.X, problem.X).diagonal()))


def _far_status(problem: Problem, far: Matrix, before: Fits, after: Fits) -> list[Node]:
    changed = {name: float(np.mean(before[name].correct != after[name].correct)) for name in NAMES}
    shares = ", ".join(f"{NAMES[name]} {share:.1%}" for name, share in changed.items())
    least = {name: before[name].model.decision_function(problem.points.inputs(far)).min() for name in NAMES}
    others_changed = max(changed["svm"], changed["klr"])
    if max(changed.values()) < MOVED and _is_unrelated(problem, far):
        verdict = "K is almost 0 between the far points and the others. Try the linear kernel."
    elif min(least.values()) < 1:
        verdict = (
            "At least one model gave a far point y·f below 1, so these points are not easy for all three."
        )
    elif changed["ridge"] >= MOVED and others_changed < MOVED / 4:
        verdict = "Only ridge moves clearly, because squared loss also grows when y·f is above 1."
    else:
        verdict = "All three models already gave the far points y·f of 1 or more."
    return [strong(verdict), f" Predictions changed: {shares}."]


def _loss_status(stage: LossStage, margins: Vector) -> list[Node]:
    loss, answer, error_rate = stage.loss, strong(stage.answer), _mean_loss("0/1", margins)
    if loss == "0/1":
        return [answer, " Its mean is the error rate, ", error_rate, "."]
    return [
        answer,
        " Its mean, ",
        _mean_loss(loss, margins),
        ", is never below the error rate, ",
        error_rate,
        ".",
    ]


def _losses_panel(train: Dataset, ids: Vector, margins: Vector, settings: Settings) -> Panel:
    shown, main = shown_losses(settings), main_loss(settings)
    hidden = off_the_chart(margins, main)
    return Panel(
        name="losses",
        title=f"Loss of each point ({NAMES[chosen_model(settings)]})",
        figure=losses_figure(train, ids, margins, shown=shown, main=main, mark_all=settings[DETAIL]),
        tag="training",
        headline=[span(f"{hidden} outside the plot", tone="muted")] if hidden else [],
        alt=f"The losses against the margin y·f, with each training point on the curve of the {main} loss.",
    )


def build(settings: Settings, data: Data) -> Scene:
    problem = problem_of(settings, data)
    chosen = chosen_model(settings)
    models = {name: make_model(settings.changed({shared.MODEL.name: name})) for name in NAMES}
    far = np.empty((0, 2))
    before = after = {name: _fit(problem.points, model, far) for name, model in models.items()}
    if settings[COMPARE]:
        return side_by_side(problem, {name: fit.model for name, fit in before.items()}, bias=settings[BIAS])
    if settings[FAR]:
        far = far_positives(problem.points.train.X, problem.y, settings[DISTANCE])
        after = {name: _fit(problem.points, model, far) for name, model in models.items()}
        status = _far_status(problem, far, before, after)
    else:
        status = _loss_status(STAGES[settings[STAGE]], after[chosen].margins)
    ids = np.r_[problem.ids, -1 - np.arange(len(far))]
    return Scene(
        panels=[
            _surface_panel(problem, ids=ids, far=far, before=before, after=after, settings=settings),
            _losses_panel(_with_far_points(problem.points.train, far), ids, after[chosen].margins, settings),
            _means_panel(problem, before, after),
        ],
        areas=["surface losses", "means means"],
        columns="1fr 1fr",
        rows="1fr 9.6em",
        main_layout=PanelLayout(areas=["surface losses"], columns="1fr 1fr"),
        status=first_not_converged({NAMES[name]: fit.model for name, fit in after.items()}) or status,
    )


SCREENS = {
    name: Screen(build=build, controls=controls, guide=partial(guide, stage))
    for name, stage in STAGES.items()
}
VIEW = View(
    name="margins.losses",
    title="Losses",
    screens=Stages(STAGE, SCREENS),
    example=EXAMPLE,
    settings=SETTINGS,
    actions={"move": move, **DEMONSTRATIONS.actions},
    demonstrations=DEMONSTRATIONS.buttons,
)
