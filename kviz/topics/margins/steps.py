"""Step by step: the kernel perceptron, pocket, and logistic regression by SGD."""

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.wording import counted
from kviz.experiment.cache import cached
from kviz.experiment.penalty import BIAS, LAM
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.plane import class_marks, fixed_mistakes, mark_size, shading
from kviz.stage.controls import choice, slider
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.guide import Guide
from kviz.stage.nodes import span, strong, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import ACCENT, FAINT, GOOD, INK, MUTED, NEGATIVE, POSITIVE
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, contour, line, markers, rule
from kviz.stage.view import View
from kviz.topics.margins.common import Problem, main_kernel_controls, problem_controls, problem_of
from kviz.topics.margins.guides import STEPS_EXPLANATION
from kviz.topics.margins.margin_figures import rings
from kviz.topics.margins.maths.steps import KernelSum, Run, gram_of, logistic_sgd, perceptron, pocket

LEARNER = Setting(
    "steps.learner",
    label="algorithm",
    default="perceptron",
    help="The rule that makes each step.",
    options={"perceptron": "perceptron", "pocket": "pocket", "sgd": "SGD"},
)
STEP = Setting(
    "steps.at",
    label="step",
    default=1,
    help="How many steps have been taken.",
    ends=("start", "end"),
    low=0,
    high=5000,
)
LIMIT = Setting(
    "steps.limit",
    label="max steps",
    default=500,
    help="The algorithm stops after this many steps.",
    low=10,
    high=5000,
    log=True,
)
RATE = Setting(
    "steps.rate",
    label="rate",
    title="learning rate",
    default=1.0,
    help="The learning rate. The first step size is this number divided by the largest K(x, x).",
    low=0.01,
    high=100,
    log=True,
)
SETTINGS = (LEARNER, STEP, LIMIT, RATE)
EXAMPLE: dict[str, SettingValue] = {
    "n": 20,
    "n_test": 20,
    "noise": 0.1,
    "seed": 9,
    "sigma": 1.0,
    STEP.name: 4,
}
_QUESTIONS = {
    "perceptron": "How does the perceptron learn from its mistakes?",
    "pocket": "Which of the perceptron's models does the pocket algorithm keep?",
    "sgd": "How does stochastic gradient descent (SGD) train logistic regression?",
}

_CIRCLES: dict[str, SettingValue] = {"data": "circles", "noise": 0.05, "seed": 2}
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="linear",
        title="A linear kernel never stops",
        watch="No line separates the circles, so the corrections never end. Press Play.",
        settings=_CIRCLES | {"kernel": "linear"},
    ),
    Demonstration(
        id="quadratic",
        title="M = 2 stops",
        watch="An ellipse separates the circles, so the corrections end. Press Play.",
        settings=_CIRCLES | {"kernel": "polynomial", "degree": 2},
    ),
)


@cached
def _learn(
    kernel: Kernel, X: Matrix, y: Vector, *, bias: bool, learner: str, limit: int, lam: float, rate: float
) -> tuple[Matrix, Run]:
    gram = gram_of(kernel, X, bias)
    if learner == "sgd":
        return gram, logistic_sgd(gram, y, limit, lam, rate)
    if learner == "pocket":
        return gram, pocket(gram, y, limit)
    return gram, perceptron(gram, y, limit)


def controls(settings: Settings, data: Data) -> list[Node]:
    sgd = [slider(LAM), slider(RATE)] if settings[LEARNER] == "sgd" else []
    return [
        simple_only(choice(LEARNER), *main_kernel_controls(settings)),
        under_more(
            *problem_controls(settings, data, bias=True), choice(LEARNER, label=""), *sgd, slider(LIMIT)
        ),
    ]


def guide(settings: Settings) -> Guide:
    return Guide(
        question=_QUESTIONS[settings[LEARNER]],
        first_step="Press › for one step, or press Play.",
        explanation=STEPS_EXPLANATION,
        lesson="losses",
        keywords="perceptron PLA pocket algorithm stochastic gradient descent SGD learning rate update converge",
    )


def seek(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({STEP.name: int(np.clip(round(event.x), 0, settings[LIMIT]))})


def _coefficient_bound(run: Run) -> float:
    """A bound on every coefficient of the run, so that scales hold still while it plays."""
    steps = np.linspace(0, len(run), 30).astype(int)
    return round_up(max(np.abs(run.coefficients(step)).max() for step in steps))


def _surface_panel(problem: Problem, gram: Matrix, run: Run, step: int, settings: Settings) -> Panel:
    def grid(at: int) -> tuple[Vector, Vector, Matrix]:
        return problem.grid(KernelSum(problem.kernel, problem.X, run.coefficients(at), settings[BIAS]))

    train, beta = problem.points.train, run.coefficients(step)
    now = grid(step)
    size = mark_size(len(problem.y))
    scores = gram @ beta
    sizes = np.where(beta, size * (1 + 1.8 * np.sqrt(np.abs(beta) / _coefficient_bound(run))), 0.65 * size)
    traces = [shading(*now, scores), *class_marks(train, problem.ids, scores, size=sizes)]
    if step and not settings[DETAIL]:
        traces += fixed_mistakes(train, problem.y * scores <= 0, np.maximum(sizes, size))
    if step > 1:
        traces.append(contour(*grid(step - 1), 0, MUTED, width=1.5, dash="dot", name="previous boundary"))
    if settings[LEARNER] == "pocket" and run.held[step]:
        traces.append(contour(*grid(run.held[step]), 0, GOOD, width=4, dash="dash", name="pocket"))
    if step:
        last = run.used[step - 1 : step]
        ring = rings(train.X[last], ACCENT, size=sizes[last] + 16, width=3, name="used in this step")
        traces += [contour(*now, 0, name="boundary"), ring]
    headline = [
        "step ",
        strong(value(step, "d", metric="step")),
        " of ",
        value(len(run), "d", metric="steps"),
    ]
    alt = "The boundary after this step. Each point's size grows with its coefficient."
    return problem.panel(traces, title="Decision surface", headline=headline, alt=alt)


def _errors_panel(run: Run, step: int, pocketed: bool) -> Panel:
    steps = np.arange(len(run) + 1)
    so_far = slice(step + 1)
    traces = [
        line(steps, run.errors, FAINT, width=1),
        line(steps[so_far], run.errors[so_far], ACCENT, width=1.8),
    ]
    headline: list[Node] = ["now ", strong(value(run.errors[step], metric="error"))]
    if pocketed:
        best, name = run.errors[run.held], "pocket: best so far"
        traces.append(line(steps[so_far], best[so_far], GOOD, width=3, dash="dash", shape="hv", name=name))
        headline += [", pocket ", span(value(best[step], metric="pocket_error"), tone="good")]
    traces += [rule(x=step, colour=MUTED), markers([step], [run.errors[step]], INK, size=12)]
    top = min(1.03, 1.1 * max(run.errors[1:].max(), 0.5))
    x = axis("step", (-0.02 * len(run), 1.02 * len(run)))
    errors = figure(traces, x, axis("error rate", (-0.03, top)), plane="seek")
    alt = "The share of training points that are wrong after each step. Drag along it to choose the step."
    return Panel(name="errors", title="Error rate", figure=errors, headline=headline, tag="training", alt=alt)


def _coefficients_panel(problem: Problem, run: Run, step: int, counts: bool) -> Panel:
    """Draw a bar for each coefficient. The scale is a square root, so that small ones can be seen."""
    beta = run.coefficients(step)
    largest = _coefficient_bound(run)
    heights = np.sign(beta) * np.sqrt(np.abs(beta) / largest)
    traces = [rule(y=0, colour=FAINT, width=1)]
    for rows, colour in ((np.flatnonzero(beta > 0), POSITIVE), (np.flatnonzero(beta < 0), NEGATIVE)):
        traces.append(
            bars(rows + 1, heights[rows], colour, width=max(0.8, len(beta) / 130), ids=problem.ids[rows])
        )
    last = run.used[max(step - 1, 0) : step]
    traces.append(markers(last + 1, heights[last], ACCENT, symbol="circle-open", size=14, width=2.5))
    marked = {largest, np.ceil(largest / 6) if counts else round_up(largest / 6)}
    ticks = {
        side * (size / largest) ** 0.5: f"{sign}{size:g}"
        for size in marked
        for side, sign in ((1, ""), (-1, "−"))
    }
    x = axis("training point n", (-0.02 * len(beta), 1.02 * len(beta) + 1), grid=False)
    y = axis("βₙ (square-root scale)", (-1.1, 1.1), ticks={0: "0"} | ticks)
    used = strong(value(int(np.count_nonzero(beta)), "d", metric="used"))
    return Panel(
        name="coefficients",
        title="Coefficients",
        figure=figure(traces, x, y),
        headline=[used, f" of {len(beta)} points used"],
        tag="training",
        alt="Each training point's coefficient so far: up for positives, down for negatives.",
    )


def _status(problem: Problem, run: Run, step: int, learner: str) -> list[Node]:
    if step:
        n = run.used[step - 1]
        amount = typeset(f"{run.amounts[step - 1]:+.2g}")
        cause = "is next in the random order" if learner == "sgd" else "was a mistake"
        now = span(
            f"Point {n + 1} {cause}, so {amount} is added to its coefficient. ", lights=[int(problem.ids[n])]
        )
    else:
        now = "With w = 0 every point counts as a mistake. "
    if learner == "sgd":
        used = len(np.unique(run.used))
        which = "every point" if used == run.n else f"{used} of the {run.n} points"
        summary = strong(f"In its {len(run):,} steps, SGD uses {which}.")
        return [now, summary, " A lower y·f gives a larger step."]
    corrections = counted(len(run), "correction")
    if not run.errors[-1]:
        stop = span(f"The algorithm stops by itself after {corrections}", tone="good")
        ending = f", and pocket keeps step {run.held[-1]:,}" if learner == "pocket" else ""
        return [now, stop, f", with no mistake left{ending}."]
    stop = span(f"Mistakes remain at the limit of {corrections}.", tone="warn")
    if learner == "pocket":
        return [now, stop, f" Pocket keeps step {run.held[-1]:,}, which has the fewest."]
    return [now, stop, " The classes may or may not be separable."]


def build(settings: Settings, data: Data) -> Scene:
    problem = problem_of(settings, data)
    learner = settings[LEARNER]
    gram, run = _learn(
        problem.kernel,
        problem.X,
        problem.y,
        bias=settings[BIAS],
        learner=learner,
        limit=settings[LIMIT],
        lam=settings[LAM],
        rate=settings[RATE],
    )
    step = min(settings[STEP], len(run))
    panels = [
        _surface_panel(problem, gram, run, step, settings),
        _errors_panel(run, step, pocketed=learner == "pocket"),
        _coefficients_panel(problem, run, step, counts=learner != "sgd"),
    ]
    return Scene(
        panels=panels,
        areas=["surface errors", "surface coefficients"],
        columns="1.4fr 1fr",
        status=_status(problem, run, step, learner),
        controls=[slider(STEP, high=len(run), play=min(0.6 * len(run), 30))],
    )


VIEW = View(
    name="margins.steps",
    title="Step by step",
    screens=Screen(build=build, controls=controls, guide=guide),
    example=EXAMPLE,
    settings=SETTINGS,
    actions={"seek": seek, **DEMONSTRATIONS.actions},
    demonstrations=DEMONSTRATIONS.buttons,
)
