"""Primal and dual: ridge regression of a curve, solved for w and for α."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import settings as shared
from kviz.experiment.fit import make_kernel
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET
from kviz.experiment.userdata import Data, rows_in
from kviz.kernels.formula import Formula
from kviz.kernels.validity import check_kernel
from kviz.kernels.vector import FiniteKernel
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.stage.controls import button, slider, undo
from kviz.stage.nodes import divider, row, span, strong, text, value
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.features.figures import CURVE_BOX, cost_figure, curve_figure, matrix_figure
from kviz.topics.features.maths.primal_dual import (
    REACH,
    Solution,
    measure_costs,
    sample_curve,
    solve_dual,
    solve_primal,
)

N = Setting("curve.n", "N", 30, "The number of training points.", 2, 200, log=True)
NOISE = Setting("curve.noise", "noise", 0.2, "How far y scatters from sin 2x.", 0, 1, 0.01)
SETTINGS = (N, NOISE)
MOVED = "features.moved"  # rows of (index, x, y) for the points that were dragged
SAME = 1e-3  # predictions this close cannot be told apart on screen
BOTH_WAYS = {"kernel": "polynomial", "degree": 7, "offset": 3}
_USED = (shared.KERNEL, shared.SIGMA, shared.DEGREE, shared.OFFSET, shared.LAM)
DEMONSTRATIONS = Demonstrations(
    Demonstration("Too wide", "σ = 100 cannot bend with the curve.", {"sigma": 100}, resets=_USED),
    Demonstration(
        "About right", "With σ = 1 the test error is close to the noise.", {"sigma": 1}, resets=_USED
    ),
    Demonstration(
        "Too narrow",
        "σ = 0.001 puts a spike on each point, and nothing between.",
        {"sigma": 0.001},
        resets=_USED,
    ),
    Demonstration(
        "Two ways, one curve", "Drag a point: a small system and a large one agree.", BOTH_WAYS, resets=_USED
    ),
    Demonstration(
        "D passes N",
        "Raise M beyond 5, and the dual becomes the smaller system.",
        {"kernel": "polynomial", "degree": 3, N.name: 6},
        resets=_USED,
    ),
    own=SETTINGS,
    slots=(MOVED,),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    back = button("Put points back", Patch(data={MOVED: None}, checkpoint=True), disabled=not data.get(MOVED))
    return [
        slider(N),
        slider(NOISE),
        button("↻ New sample", "resample"),
        row(back, undo()),
        divider(),
        *experiment_controls.kernel_controls(settings),
        slider(shared.LAM),
    ]


def _moves(data: Data) -> dict[int, list[float]]:
    rows = rows_in(data.get(MOVED) or [], 3, int(N.high))
    return {int(index): np.clip(place, *np.transpose(CURVE_BOX)).tolist() for index, *place in rows}


def drag(event: Event, settings: Settings, data: Data) -> Patch:
    moves = _moves(data) | {event.ids[0]: [round(event.x, 4), round(event.y, 4)]}
    return Patch(data={MOVED: [[n, *place] for n, place in moves.items()]}, checkpoint=event.phase == "start")


def training_points(settings: Settings, data: Data) -> tuple[Vector, Vector]:
    x, y = sample_curve(settings[N.name], settings[NOISE.name], settings["seed"])
    for n, place in _moves(data).items():
        if 0 <= n < len(x):
            x[n], y[n] = place
    return x, y


def _size(letter: str, solution: Solution, metric: str) -> list[Node]:
    size = len(solution.matrix)
    return [f"{letter} × {letter} = ", strong(value(size, "d", metric), f" × {size}")]


def _primal_panel(primal: Solution | None, settings: Settings) -> Panel:
    if primal is None:
        why = "A typed kernel does not say what its features are"
        if settings["kernel"] == "gaussian":
            why = "The Gaussian kernel has infinitely many features"
        other = button("Solve a polynomial both ways", Patch(BOTH_WAYS), primary=True)
        return Panel(
            "primal", "Primal", body=[text(f"{why}, so there is no D × D system.", tone="large"), other]
        )
    return Panel(
        "primal",
        "Primal",
        matrix_figure(primal.matrix, title="ΦᵀΦ + λI"),
        [text("w = (ΦᵀΦ + λI)⁻¹Φᵀy", tone="formula")],
        _size("D", primal, "features"),
        "training",
        "The primal system's matrix, with a row and a column for each feature.",
    )


def _status(primal: Solution | None, dual: Solution, difference: float) -> list[Node]:
    n = len(dual.matrix)
    if primal is None:
        return [
            f"Only the dual can be solved: {n} coefficients α, one for each point, however many features there are."
        ]
    d, gap = len(primal.matrix), strong(value(difference, ".2g", "difference"))
    if difference > SAME:
        return [
            span("Equal in theory, but rounding parts them: ", tone="warn"),
            "the predictions differ by up to ",
            gap,
            ". Lower M, or raise λ.",
        ]
    smaller = (
        f"D = {d} is below N = {n}, so the primal" if d < n else f"D = {d} is above N = {n}, so the dual"
    )
    verdict = (
        f"{smaller} is the smaller system." if d != n else f"D = N = {n}, so the systems are the same size."
    )
    return [
        span("The same curve both ways: ", tone="good"),
        "the largest difference is ",
        gap,
        f". {verdict}",
    ]


def build(settings: Settings, data: Data) -> Scene:
    (x, y), kernel, lam = training_points(settings, data), make_kernel(settings), settings["lam"]
    test_x, test_y = sample_curve(TEST_POINTS, settings[NOISE.name], settings["seed"] + TEST_SEED_OFFSET)
    X, xs = x[:, None], np.linspace(-REACH, REACH, 1200)
    if isinstance(kernel, Formula):
        check_kernel(kernel, X)
    dual = solve_dual(kernel, X, y, lam)
    primal = solve_primal(kernel, X, y, lam) if isinstance(kernel, FiniteKernel) else None
    best = primal or dual  # at a high degree the primal keeps its precision
    by_dual, by_primal = dual.predict(xs[:, None]), primal.predict(xs[:, None]) if primal else None
    difference = 0.0 if by_primal is None else float(np.abs(by_primal - by_dual).max())
    errors = [
        "RMSE: training ",
        strong(value(best.error(X, y), metric="train_error")),
        ", test ",
        strong(value(best.error(test_x[:, None], test_y), metric="test_error")),
    ]
    order, features = np.argsort(x), len(primal.matrix) if primal else None
    panels = [
        Panel(
            "curve",
            "Kernel ridge regression",
            curve_figure(x, y, best.predict(X), xs, by_dual, by_primal),
            (),
            errors,
            "training",
            "Noisy points of sin 2x, which can be dragged, and the fitted curve.",
        ),
        _primal_panel(primal, settings),
        Panel(
            "dual",
            "Dual",
            matrix_figure(dual.matrix[np.ix_(order, order)], ids=order, title="K + λI"),
            [text("α = (K + λI)⁻¹y", tone="formula")],
            _size("N", dual, "points"),
            "training",
            "The dual system's matrix, with a row and a column for each point, from left to right.",
        ),
        Panel(
            "cost",
            "Measured cost",
            cost_figure(measure_costs(len(x)), len(x), features),
            headline=[f"N = {len(x)}, random features"],
            alt="The time to build and solve each system on this machine, as the number of features grows.",
        ),
    ]
    areas = ("curve curve curve", "primal dual cost")
    return Scene(panels, areas, "1fr 1fr 1.15fr", "1.05fr 1fr", status=_status(primal, dual, difference))


VIEW = View(
    "features.dual",
    "Primal and dual",
    build,
    controls,
    SETTINGS,
    {"drag": drag, **DEMONSTRATIONS.actions},
    (MOVED,),
    DEMONSTRATIONS.tools,
)
