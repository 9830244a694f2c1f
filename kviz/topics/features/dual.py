"""Primal and dual: ridge regression of a curve, solved for w and for α."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import settings as shared
from kviz.experiment.catalogue import DEGREE, OFFSET, SIGMA
from kviz.experiment.entries import KernelEntry
from kviz.experiment.fit import make_kernel
from kviz.experiment.penalty import LAM
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET
from kviz.experiment.userdata import Data, rows_in
from kviz.kernels.validity import check_kernel
from kviz.kernels.vector import FiniteKernel, Gaussian
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.stage.controls import button, slider
from kviz.stage.nodes import divider, row, span, strong, text, value
from kviz.stage.protocol import Event, Figure, Node, Panel, Patch, Scene
from kviz.stage.view import View
from kviz.topics.features.figures import CURVE_BOX, cost_figure, curve_figure, matrix_figure
from kviz.topics.features.maths.primal_dual import (
    REACH,
    Solution,
    measure_costs,
    sample_curve,
    solve_dual,
    solve_primal,
)

N = Setting(
    "curve.n", label="N", default=30, help="The number of training points.", low=2, high=200, log=True
)
NOISE = Setting(
    "curve.noise",
    label="noise",
    default=0.2,
    help="How far y scatters from sin 2x.",
    low=0,
    high=1,
    step=0.01,
)
SETTINGS = (N, NOISE)
MOVED = "features.moved"  # rows of (index, x, y) for the points that were dragged
SAME = 1e-3  # predictions this close cannot be told apart on screen
BOTH_WAYS: dict[str, SettingValue] = {"kernel": "polynomial", "degree": 7, "offset": 3}
_USED = (shared.KERNEL, SIGMA, DEGREE, OFFSET, LAM)
DEMONSTRATIONS = Demonstrations(
    Demonstration(title="Too wide", watch="σ = 100 cannot bend with the curve.", settings={"sigma": 100}),
    Demonstration(
        title="About right", watch="With σ = 1 the test error is close to the noise.", settings={"sigma": 1}
    ),
    Demonstration(
        title="Too narrow",
        watch="σ = 0.001 puts a spike on each point, and nothing between.",
        settings={"sigma": 0.001},
    ),
    Demonstration(
        title="Two ways, one curve",
        watch="Drag a point: a small system and a large one agree.",
        settings=BOTH_WAYS,
    ),
    Demonstration(
        title="D passes N",
        watch="Raise M beyond 5, and the dual becomes the smaller system.",
        settings={"kernel": "polynomial", "degree": 3, N.name: 6},
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    back = button("Put points back", Patch(data={MOVED: None}), disabled=not data.get(MOVED))
    return [
        slider(N),
        slider(NOISE),
        button("↻ New sample", "resample"),
        row(back),
        divider(),
        *experiment_controls.kernel_controls(settings),
        slider(LAM),
    ]


def _moves(data: Data) -> dict[int, list[float]]:
    rows = rows_in(data.get(MOVED) or [], 3, int(N.high))
    return {int(index): np.clip(place, *np.transpose(CURVE_BOX)).tolist() for index, *place in rows}


def drag(event: Event, settings: Settings, data: Data) -> Patch:
    moves = _moves(data) | {event.ids[0]: [round(event.x, 4), round(event.y, 4)]}
    return Patch(data={MOVED: [[n, *place] for n, place in moves.items()]})


def training_points(settings: Settings, data: Data) -> tuple[Vector, Vector]:
    x, y = sample_curve(settings[N], settings[NOISE], settings[shared.SEED])
    for n, place in _moves(data).items():
        if 0 <= n < len(x):
            x[n], y[n] = place
    return x, y


def _size(letter: str, solution: Solution, metric: str) -> list[Node]:
    size = len(solution.matrix)
    return [f"{letter} × {letter} = ", strong(value(size, "d", metric=metric), f" × {size}")]


def _why_no_primal(kernel: KernelEntry) -> str:
    if kernel.is_typed:
        return "A typed kernel does not say what its features are"
    if issubclass(kernel.kernel_class, Gaussian):
        return f"The {kernel.full_title} has infinitely many features"
    return f"The {kernel.full_title} gives no finite list of features"


def _primal_panel(primal: Solution | None, kernel: KernelEntry) -> Panel:
    if primal is None:
        why = _why_no_primal(kernel)
        other = button("Solve a polynomial both ways", Patch(BOTH_WAYS), primary=True)
        return Panel(
            name="primal",
            title="Primal",
            body=[text(f"{why}, so there is no D × D system.", tone="large"), other],
        )
    return Panel(
        name="primal",
        title="Primal",
        figure=matrix_figure(primal.matrix, title="ΦᵀΦ + λI"),
        body=[text("w = (ΦᵀΦ + λI)⁻¹Φᵀy", tone="formula")],
        headline=_size("D", primal, "features"),
        tag="training",
        alt="The primal system's matrix, with a row and a column for each feature.",
    )


def _dual_panel(dual: Solution, x: Vector) -> Panel:
    order = np.argsort(x)
    return Panel(
        name="dual",
        title="Dual",
        figure=matrix_figure(dual.matrix[np.ix_(order, order)], ids=order, title="K + λI"),
        body=[text("α = (K + λI)⁻¹y", tone="formula")],
        headline=_size("N", dual, "points"),
        tag="training",
        alt="The dual system's matrix, with a row and a column for each point, from left to right.",
    )


def _curve_panel(curve: Figure, solution: Solution, x: Vector, y: Vector, settings: Settings) -> Panel:
    test_x, test_y = sample_curve(TEST_POINTS, settings[NOISE], settings[shared.SEED] + TEST_SEED_OFFSET)
    return Panel(
        name="curve",
        title="Kernel ridge regression",
        figure=curve,
        headline=[
            "RMSE: training ",
            strong(value(solution.error(x[:, None], y), metric="train_error")),
            ", test ",
            strong(value(solution.error(test_x[:, None], test_y), metric="test_error")),
        ],
        tag="training",
        alt="Noisy points of sin 2x, which can be dragged, and the fitted curve.",
    )


def _cost_panel(primal: Solution | None, n: int) -> Panel:
    return Panel(
        name="cost",
        title="Measured cost",
        figure=cost_figure(measure_costs(n), n, features=len(primal.matrix) if primal else None),
        headline=[f"N = {n}, random features"],
        alt="The time to build and solve each system on this machine, as the number of features grows.",
    )


def _status(primal: Solution | None, dual: Solution, difference: float) -> list[Node]:
    n = len(dual.matrix)
    if primal is None:
        return [
            f"Only the dual can be solved: {n} coefficients α, one for each point, however many features there are."
        ]
    d = len(primal.matrix)
    gap = strong(value(difference, ".2g", metric="difference"))
    if not difference <= SAME:  # NaN is not the same either
        return [
            span("The two curves differ because of rounding error: ", tone="warn"),
            "the predictions differ by up to ",
            gap,
            ". Lower M, or raise λ.",
        ]
    if d < n:
        verdict = f"D = {d} is below N = {n}, so the primal is the smaller system."
    elif d > n:
        verdict = f"D = {d} is above N = {n}, so the dual is the smaller system."
    else:
        verdict = f"D = N = {n}, so the systems are the same size."
    return [
        span("The same curve both ways: ", tone="good"),
        "the largest difference is ",
        gap,
        f". {verdict}",
    ]


def build(settings: Settings, data: Data) -> Scene:
    x, y = training_points(settings, data)
    X = x[:, None]
    kernel = make_kernel(settings)
    if not kernel.always_valid:
        check_kernel(kernel, X)
    dual = solve_dual(kernel, X, y, settings[LAM])
    primal = solve_primal(kernel, X, y, settings[LAM]) if isinstance(kernel, FiniteKernel) else None
    best = dual if primal is None else primal  # at a high degree the primal keeps its precision

    xs = np.linspace(-REACH, REACH, 1200)
    by_dual = dual.predict(xs[:, None])
    by_primal = None if primal is None else primal.predict(xs[:, None])
    difference = 0.0 if by_primal is None else float(np.abs(by_primal - by_dual).max())
    curve = curve_figure(x, y, fitted=best.predict(X), xs=xs, dual=by_dual, primal=by_primal)
    panels = [
        _curve_panel(curve, best, x, y, settings),
        _primal_panel(primal, kernel_entry(settings)),
        _dual_panel(dual, x),
        _cost_panel(primal, len(x)),
    ]
    areas = ("curve curve curve", "primal dual cost")
    return Scene(
        panels=panels,
        areas=areas,
        columns="1fr 1fr 1.15fr",
        rows="1.05fr 1fr",
        status=_status(primal, dual, difference),
    )


VIEW = View(
    name="features.dual",
    title="Primal and dual",
    build=build,
    controls=controls,
    settings=SETTINGS,
    actions={"drag": drag, **DEMONSTRATIONS.actions},
    slots=(MOVED,),
    tools=DEMONSTRATIONS.tools,
)
