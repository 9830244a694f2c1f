"""Losses: what ridge, the SVM and logistic regression each charge for a margin, and what that does."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.split import sample
from kviz.experiment.cache import cached
from kviz.experiment.fit import make_model
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import Points, box_around
from kviz.experiment.userdata import Data
from kviz.kernels.vector import FiniteKernel
from kviz.shared_panels import drawing_tools, experiment_controls
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import loss_value
from kviz.shared_panels.plane import class_marks, plane, shading
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import span, strong, table, value
from kviz.stage.places import line_through
from kviz.stage.style import POSITIVE
from kviz.stage.traces import Trace, contour
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.margins.common import Task, task_controls, task_of, unit_blobs
from kviz.topics.margins.losses_figures import STYLES, losses_figure, off_the_chart
from kviz.topics.margins.maths.losses import LOSSES, far_positives

NAMES = {"ridge": "ridge", "svm": "SVM", "klr": "logistic"}
OWN_LOSS = {"ridge": "squared", "svm": "hinge", "klr": "cross-entropy"}
MOST_TEST_POINTS = 2000
MOVED = 0.02  # the share of predictions that must change before a boundary is said to move

MODEL = Setting("loss.model", "model", "svm", "Whose margins are put on the curves.", options=NAMES)
FAR = Setting("loss.far", "far points", False, "Add a cluster of positives far out on the positive side.")
DISTANCE = Setting("loss.distance", "how far", 20.0, "In standard deviations from the middle.", 2, 40, 0.5)
ZOOM = Setting("loss.zoom", "zoom out to them", False, "Widen the plane to hold the far points.")
SETTINGS = (MODEL, FAR, DISTANCE, ZOOM)
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "Only ridge moves",
        "The far positives are already right, and squared loss still minds them.",
        {"kernel": "linear", "bias": True, "lam": 0.5, MODEL.name: "ridge", FAR.name: True},
        lambda: unit_blobs(4, 200, 4),
    ),
    own=SETTINGS,
)


class Fit(NamedTuple):
    model: Any
    margins: Vector  # of the training points, then the far ones
    right: Vector  # which of the judged points it predicts rightly


def _judged(points: Points) -> Dataset:
    return sample(points.part("test"), MOST_TEST_POINTS, 0)


def _joined(train: Dataset, far: Matrix) -> Dataset:
    return replace(train, X=np.vstack([train.X, far]), y=np.r_[train.y, np.ones(len(far), dtype=int)])


@cached
def _fit(points: Points, model: Any, far: Matrix) -> Fit:
    """The far points are scaled like the others, and play no part in choosing the scale."""
    train, judged = _joined(points.train, far), _judged(points)
    model = clone(model).fit(points.inputs(train.X), train.y)
    margins = train.y * model.decision_function(points.inputs(train.X))
    return Fit(model, margins, model.predict(points.inputs(judged.X)) == judged.y)


def controls(settings: Settings, data: Data) -> list[Node]:
    far = settings[FAR.name]
    return [
        *task_controls(settings, data, bias=True),
        choice(MODEL),
        experiment_controls.lam_slider(settings, svm=True),
        button("Remove the far points" if far else "Add far-away positives", Patch({FAR.name: not far})),
        *([slider(DISTANCE), toggle(ZOOM)] if far else []),
    ]


def move(event: Event, settings: Settings, data: Data) -> Patch:
    """Far points have negative ids, and only their slider moves them."""
    return drawing_tools.move_point(event, settings, data) if event.ids[0] >= 0 else Patch()


def _signpost(points: Points, far: Matrix) -> list[Trace]:
    """An arrow at the edge of the plane, where the far points lie beyond it."""
    middle, target = np.mean(points.box, axis=1), far.mean(axis=0)
    outside = np.abs((target - middle) / np.ptp(points.box, axis=1)).max() * 2
    if outside < 1:
        return []
    tail, head = (middle + share * (target - middle) / outside for share in (0.8, 0.99))
    return [line_through([tail, head], POSITIVE, 4, arrow=True, name="far points")]


def _surface_panel(
    task: Task, ids: Vector, far: Matrix, before: dict[str, Fit], after: dict[str, Fit], settings: Settings
) -> Panel:
    train, shown = _joined(task.points.train, far), after[settings[MODEL.name]]
    if len(far) and settings[ZOOM.name]:
        task = replace(task, points=replace(task.points, box=box_around(train.X, task.points.equal_axes)))
    grids = {name: task.grid(fit.model, coarseness=1 + (fit is not shown)) for name, fit in after.items()}
    traces = [shading(*grids[settings[MODEL.name]], shown.margins)]
    traces += class_marks(train, ids, train.y * shown.margins, legend=False, handle="move")
    for name, title in NAMES.items():
        colour, dash = STYLES[OWN_LOSS[name]]
        if len(far):
            earlier = task.grid(before[name].model, coarseness=2)
            traces.append(
                contour(*earlier, 0, colour, 1.5, "dot", name="before" if name == "ridge" else None)
            )
        traces.append(contour(*grids[name], 0, colour, 3, dash, name=title))
    headline = task.notes()
    if len(far):
        traces += _signpost(task.points, far)
        x1, x2 = far.mean(axis=0)
        headline += [
            span(f"{len(far)} more ▲", tone="positive"),
            " near (",
            value(x1, ".3g"),
            ", ",
            value(x2, ".2g"),
            ")",
        ]
    alt = "The boundaries of ridge, the SVM and logistic regression on the same points. Drag any point."
    return Panel("surface", "Three boundaries", plane(task.points, traces), (), headline, "training", alt)


def _mean(loss: str, margins: Vector, metric: str | None = None) -> Node:
    return loss_value(LOSSES[loss](np.clip(margins, -1e100, 1e100)).mean(), metric)


def _means_panel(task: Task, before: dict[str, Fit], after: dict[str, Fit]) -> Panel:
    rows = []
    for name, fit in after.items():
        means = {loss: _mean(loss, fit.margins, f"{name}_{loss}") for loss in LOSSES}
        means[OWN_LOSS[name]] = strong(means[OWN_LOSS[name]])
        earlier = [value(before[name].right.mean(), metric=f"{name}_before"), " → "] * (before is not after)
        accuracy = span(*earlier, value(fit.right.mean(), metric=f"{name}_accuracy"))
        rows.append([NAMES[name], *means.values(), accuracy])
    split = "test" if task.points.test else "training"
    sampled = f" on {MOST_TEST_POINTS:,}" * (len(task.points.part("test").y) > MOST_TEST_POINTS)
    body = [table(["", *LOSSES, f"{split} accuracy{sampled}"], rows)]
    headline = [span("bold: the loss that the model trains on", tone="muted")]
    return Panel("means", "Mean loss", body=body, headline=headline, tag="training")


def _far_status(task: Task, far: Matrix, before: dict[str, Fit], after: dict[str, Fit]) -> list[Node]:
    changed = {name: float(np.mean(before[name].right != after[name].right)) for name in NAMES}
    shares = ", ".join(f"{NAMES[name]} {share:.1%}" for name, share in changed.items())
    margins = [before[name].model.decision_function(task.points.inputs(far)).min() for name in ("svm", "klr")]
    if not isinstance(task.kernel, FiniteKernel) and max(changed.values()) < MOVED:
        verdict = "This kernel hardly feels distant points. Try the demonstration, with its linear kernel."
    elif min(margins) < 1:
        verdict = "These far points were not safely right beforehand, so any model may move."
    elif [name for name, share in changed.items() if share >= MOVED] == ["ridge"]:
        verdict = "Only ridge moves: squared loss charges for being too right."
    else:
        verdict = "The far points were already right, with y·f over 1."
    return [strong(verdict), f" Predictions changed: {shares}."]


def build(settings: Settings, data: Data) -> Scene:
    task, chosen = task_of(settings, data), settings[MODEL.name]
    models = {name: make_model({**settings, "model": name}) for name in NAMES}
    far = np.empty((0, 2))
    before = after = {name: _fit(task.points, model, far) for name, model in models.items()}
    if settings[FAR.name]:
        far = far_positives(task.points.train.X, task.y, settings[DISTANCE.name])
        after = {name: _fit(task.points, model, far) for name, model in models.items()}
    ids, margins, own = np.r_[task.ids, -1 - np.arange(len(far))], after[chosen].margins, OWN_LOSS[chosen]
    hidden = off_the_chart(margins)
    losses = Panel(
        "losses",
        f"Losses at the margins of {'the ' * (chosen == 'svm')}{NAMES[chosen]}",
        losses_figure(_joined(task.points.train, far), ids, margins, own),
        tag="training",
        headline=[span(f"{hidden} off the axis", tone="muted")] if hidden else [],
        alt="The 0/1, hinge, scaled cross-entropy and squared losses against y·f, with each point on each curve.",
    )
    status = (
        _far_status(task, far, before, after)
        if len(far)
        else [
            strong(f"Mean {own} loss ", _mean(own, margins)),
            " bounds the error rate ",
            _mean("0/1", margins),
            " from above. The shaded gap is the excess: none at y·f = 0, and ever more for a bad mistake.",
        ]
    )
    panels = [
        _surface_panel(task, ids, far, before, after, settings),
        losses,
        _means_panel(task, before, after),
    ]
    status = first_not_converged({NAMES[name]: fit.model for name, fit in after.items()}) or status
    return Scene(panels, ["surface losses", "means means"], "1fr 1fr", "1fr 9.6em", status=status)


VIEW = View(
    "margins.losses",
    "Losses",
    build,
    controls,
    SETTINGS,
    {"move": move, **DEMONSTRATIONS.actions},
    tools=DEMONSTRATIONS.tools,
)
