"""Step by step: the kernel perceptron, pocket, and logistic regression by SGD."""

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.kernels.validity import check_finite
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.plane import class_marks, mark_size, plane, shading
from kviz.stage.controls import choice, slider
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.nodes import span, strong, value
from kviz.stage.places import marks_at
from kviz.stage.style import ACCENT, FAINT, GOOD, INK, MUTED, NEGATIVE, POSITIVE
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, contour, line, markers, rule
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.margins.common import Task, task_controls, task_of
from kviz.topics.margins.maths.steps import KernelSum, Run, logistic_sgd, perceptron, pocket

LEARNER = Setting(
    "steps.learner",
    "learner",
    "perceptron",
    "The rule that makes each step.",
    options={"perceptron": "perceptron", "pocket": "pocket", "sgd": "SGD"},
)
STEP = Setting("steps.at", "step", 1, "How many steps have been taken.", 0, 5000)
LIMIT = Setting("steps.limit", "limit", 500, "The learner stops after this many steps.", 10, 5000, log=True)
RATE = Setting(
    "steps.rate", "rate", 1.0, "The first step size, times the largest K(x, x).", 0.01, 100, log=True
)
SETTINGS = (LEARNER, STEP, LIMIT, RATE)

_CIRCLES = {"data": "circles", "noise": 0.05, "seed": 2}
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "A line never stops",
        "No line parts the circles, so the corrections go on. Press Play.",
        _CIRCLES | {"kernel": "linear"},
    ),
    Demonstration(
        "M = 2 stops",
        "A ring parts the circles, so the corrections end. Press Play.",
        _CIRCLES | {"kernel": "polynomial", "degree": 2},
    ),
    own=SETTINGS,
)


@cached
def _learn(
    kernel: Kernel, X: Matrix, y: Vector, bias: bool, learner: str, limit: int, lam: float, rate: float
) -> tuple[Matrix, Run]:
    with np.errstate(all="ignore"):
        gram = kernel(X, X) + bias
    check_finite(gram)
    if learner == "sgd":
        return gram, logistic_sgd(gram, y, limit, lam, rate)
    return gram, (pocket if learner == "pocket" else perceptron)(gram, y, limit)


def controls(settings: Settings, data: Data) -> list[Node]:
    sgd = [slider(shared.LAM), slider(RATE)] if settings[LEARNER.name] == "sgd" else []
    return [*task_controls(settings, data, bias=True), choice(LEARNER, label=""), *sgd, slider(LIMIT)]


def seek(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({STEP.name: int(np.clip(round(event.x), 0, settings[LIMIT.name]))})


def _largest(run: Run) -> float:
    """A bound on every coefficient of the run, so that scales hold still while it plays."""
    stops = np.linspace(0, len(run), 30).astype(int)
    return round_up(max(np.abs(run.coefficients(stop)).max() for stop in stops))


def _surface_panel(task: Task, gram: Matrix, run: Run, step: int, settings: Settings) -> Panel:
    def grid(at: int) -> tuple[Vector, Vector, Matrix]:
        return task.grid(KernelSum(task.kernel, task.X, run.coefficients(at), settings["bias"]))

    beta, now, size = run.coefficients(step), grid(step), mark_size(len(task.y))
    scores = gram @ beta
    sizes = np.where(beta, size * (1 + 1.8 * np.sqrt(np.abs(beta) / _largest(run))), 0.65 * size)
    traces = [shading(*now, scores), *class_marks(task.points.train, task.ids, scores, size=sizes)]
    if step > 1:
        traces.append(contour(*grid(step - 1), 0, MUTED, 1.5, "dot", name="a step ago"))
    if settings[LEARNER.name] == "pocket" and run.held[step]:
        traces.append(contour(*grid(run.held[step]), 0, GOOD, 4, "dash", name="pocket"))
    if step:
        last = run.used[step - 1 : step]
        ring = marks_at(
            task.points.train.X[last], ACCENT, "circle-open", sizes[last] + 16, width=3, name="just used"
        )
        traces += [contour(*now, 0, name="f = 0"), ring]
    headline = [
        *task.notes(),
        "step ",
        strong(value(step, "d", "step")),
        " of ",
        value(len(run), "d", "steps"),
    ]
    alt = "The boundary after this step. Each point's size grows with its coefficient."
    return Panel("surface", "Surface", plane(task.points, traces), (), headline, "training", alt)


def _errors_panel(run: Run, step: int, pocketed: bool) -> Panel:
    steps, so_far = np.arange(len(run) + 1), slice(step + 1)
    traces = [line(steps, run.errors, FAINT, 1), line(steps[so_far], run.errors[so_far], ACCENT, 1.8)]
    headline: list[Node] = ["now ", strong(value(run.errors[step], metric="error"))]
    if pocketed:
        best = run.errors[run.held]
        traces.append(
            line(steps[so_far], best[so_far], GOOD, 3, "dash", shape="hv", name="pocket: best so far")
        )
        headline += [", pocket ", span(value(best[step], metric="pocket_error"), tone="good")]
    traces += [rule(x=step, colour=MUTED), markers([step], [run.errors[step]], INK, size=12)]
    top = min(1.03, 1.1 * max(run.errors[1:].max(), 0.5))
    x = axis("step", (-0.02 * len(run), 1.02 * len(run)))
    errors = figure(traces, x, axis("share with y·f ≤ 0", (-0.03, top)), plane="seek")
    alt = "The share of training points that are wrong after each step. Drag along it to choose the step."
    return Panel("errors", "Error", errors, headline=headline, tag="training", alt=alt)


def _coefficients_panel(task: Task, run: Run, step: int, counts: bool) -> Panel:
    """Heights are square roots, so that one correction shows beside a hundred."""
    beta, largest = run.coefficients(step), _largest(run)
    heights = np.sign(beta) * np.sqrt(np.abs(beta) / largest)
    traces = [rule(y=0, colour=FAINT, width=1)]
    for rows, colour in ((np.flatnonzero(beta > 0), POSITIVE), (np.flatnonzero(beta < 0), NEGATIVE)):
        traces.append(bars(rows + 1, heights[rows], colour, max(0.8, len(beta) / 130), ids=task.ids[rows]))
    last = run.used[max(step - 1, 0) : step]
    traces.append(markers(last + 1, heights[last], ACCENT, "circle-open", 14, width=2.5))
    marked = {largest, np.ceil(largest / 6) if counts else round_up(largest / 6)}
    ticks = {
        side * (size / largest) ** 0.5: f"{sign}{size:g}"
        for size in marked
        for side, sign in ((1, ""), (-1, "−"))
    }
    x = axis("training point n", (-0.02 * len(beta), 1.02 * len(beta) + 1), grid=False)
    title = "yₙ × corrections" if counts else "summed steps"
    y = axis(f"{title} (√ scale)", (-1.1, 1.1), ticks={0: "0"} | ticks)
    headline = [strong(value(int(np.count_nonzero(beta)), "d", "used")), f" of {len(beta)} used"]
    alt = "Each training point's coefficient so far: up for positives, down for negatives."
    return Panel("coefficients", "Coefficients", figure(traces, x, y), (), headline, "training", alt)


def _status(task: Task, run: Run, step: int, learner: str) -> list[Node]:
    if step:
        n, amount = run.used[step - 1], typeset(f"{run.amounts[step - 1]:+.2g}")
        cause = "is next in the shuffle" if learner == "sgd" else "was wrong"
        now = span(f"Point {n + 1} {cause}, so its coefficient gets {amount}. ", lights=[int(task.ids[n])])
    else:
        now = "With w = 0 every point counts as wrong. "
    if learner == "sgd":
        return [
            now,
            strong("SGD uses every point"),
            f", most where it is most wrong. It stops at step {len(run):,}.",
        ]
    if not run.errors[-1]:
        return [
            now,
            span(f"It stops by itself after {len(run):,} corrections", tone="good"),
            ", with no mistake left.",
        ]
    stop = span(
        f"It stops at the limit of {len(run):,} corrections, with mistakes left.",
        tone="warn",
    )
    return [now, stop, f" Pocket keeps step {run.held[-1]:,}." if learner == "pocket" else None]


def build(settings: Settings, data: Data) -> Scene:
    task, learner = task_of(settings, data), settings[LEARNER.name]
    options = (settings[name] for name in ("bias", LEARNER.name, LIMIT.name, "lam", RATE.name))
    gram, run = _learn(task.kernel, task.X, task.y, *options)
    step = min(settings[STEP.name], len(run))
    panels = [
        _surface_panel(task, gram, run, step, settings),
        _errors_panel(run, step, learner == "pocket"),
        _coefficients_panel(task, run, step, learner != "sgd"),
    ]
    own = [slider(STEP, high=len(run), play=min(0.6 * len(run), 30))]
    areas = ["surface errors", "surface coefficients"]
    return Scene(panels, areas, "1.4fr 1fr", status=_status(task, run, step, learner), controls=own)


VIEW = View(
    "margins.steps",
    "Step by step",
    build,
    controls,
    SETTINGS,
    {"seek": seek, **DEMONSTRATIONS.actions},
    tools=DEMONSTRATIONS.tools,
)
