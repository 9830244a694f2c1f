"""Primal and dual: ridge regression of a curve, solved for w and for α."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import settings as shared
from kviz.experiment.catalogue import DEGREE, OFFSET
from kviz.experiment.entries import KernelEntry
from kviz.experiment.fit import make_kernel
from kviz.experiment.penalty import LAM
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Settings, SettingValue
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET
from kviz.experiment.userdata import Data
from kviz.kernels.validity import check_kernel
from kviz.kernels.vector import FiniteKernel
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.stage.controls import button, choice, slider
from kviz.stage.nodes import divider, equation, span, strong, text, value
from kviz.stage.protocol import Figure, Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, Stages, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.features import guides, weighted_sum
from kviz.topics.features.figures import CURVE_BOX, cost_figure, curve_figure, matrix_figure
from kviz.topics.features.maths.primal_dual import (
    REACH,
    Solution,
    measure_costs,
    sample_curve,
    solve_dual,
    solve_primal,
)
from kviz.topics.features.moves import Moves
from kviz.topics.features.regression import error_headline
from kviz.topics.features.weighted_sum import STAGE

N = replace(shared.N, name="curve.n", default=30, low=2, high=200)
NOISE = replace(
    shared.NOISE, name="curve.noise", default=0.2, help="How much random scatter is added to y = sin 2x."
)
SETTINGS = (STAGE, N, NOISE, weighted_sum.LAM)
MOVES = Moves(slot="features.moved", box=CURVE_BOX, most=int(N.high))
SAME = 1e-3  # predictions this close cannot be told apart on screen
BOTH_WAYS: dict[str, SettingValue] = {"kernel": "polynomial", "degree": 7, "offset": 3}
EXAMPLE: dict[str, SettingValue] = BOTH_WAYS | {"degree": 5, N.name: 12}
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="many_features",
        title="More features than points",
        watch="Raise M above 5. The dual then has fewer equations than the primal.",
        settings={"kernel": "polynomial", "degree": 3, N.name: 6},
    ),
    Demonstration(
        id="wide",
        title="Gaussian kernel, too wide",
        watch="With σ = 100 the curve is too smooth to follow the points.",
        settings={"sigma": 100},
    ),
    Demonstration(
        id="good_width",
        title="Gaussian kernel, a good width",
        watch="With σ = 1 the test error is close to the level of the noise.",
        settings={"sigma": 1},
    ),
    Demonstration(
        id="narrow",
        title="Gaussian kernel, too narrow",
        watch="With σ = 0.001 the curve reaches each point, but is near 0 between them.",
        settings={"sigma": 0.001},
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    has_powers = DEGREE in kernel_entry(settings).settings and settings[OFFSET] > 0
    return [
        choice(STAGE),
        divider(),
        slider(N),
        under_more(
            slider(NOISE),
            button("↻ New sample", "resample"),
            MOVES.put_back(data),
            divider(),
            *experiment_controls.kernel_controls(settings),
        ),
        simple_only(
            experiment_controls.flexibility_control(settings),
            text("Features: the powers of x up to M.", tone="muted") if has_powers else None,
        ),
        slider(LAM),
        simple_only(MOVES.put_back(data)),
    ]


def training_points(settings: Settings, data: Data) -> tuple[Vector, Vector]:
    sampled = sample_curve(settings[N], settings[NOISE], settings[shared.SEED])
    x, y = MOVES.applied_to(np.column_stack(sampled), data).T
    return x, y


def _size(letter: str, solution: Solution, metric: str) -> list[Node]:
    size = len(solution.matrix)
    return [f"{letter} × {letter} = ", strong(value(size, "d", metric=metric), f" × {size}")]


def _why_no_primal(kernel: KernelEntry) -> str:
    if kernel.is_typed:
        return "A typed kernel does not say what its features are"
    if kernel.kernel_class.separates_any_points:
        return f"The {kernel.full_title} has infinitely many features"
    return f"The {kernel.full_title} gives no finite list of features"


def _primal_panel(primal: Solution | None, kernel: KernelEntry) -> Panel:
    if primal is None:
        why = text(f"{_why_no_primal(kernel)}, so the primal cannot be solved.", tone="large")
        other = button("Solve a polynomial both ways", Patch(BOTH_WAYS), id="both_ways", primary=True)
        return Panel(name="primal", title="Primal", body=[why, other])
    return Panel(
        name="primal",
        title="Primal",
        figure=matrix_figure(primal.matrix, sides=("one weight per feature", "features"), title="ΦᵀΦ + λI"),
        body=[equation(r"w = (\Phi^\top \Phi + \lambda I)^{-1} \Phi^\top y")],
        headline=_size("D", primal, "features"),
        tag="training",
        alt="The primal system's matrix, with a row and a column for each feature.",
    )


def _dual_panel(dual: Solution, x: Vector) -> Panel:
    order = np.argsort(x)
    matrix = dual.matrix[np.ix_(order, order)]
    return Panel(
        name="dual",
        title="Dual",
        figure=matrix_figure(matrix, sides=("one weight per point", "points"), ids=order, title="K + λI"),
        body=[equation(r"\alpha = (K + \lambda I)^{-1} y \qquad K = \Phi \Phi^\top")],
        headline=_size("N", dual, "points"),
        tag="training",
        alt="The dual system's matrix, with a row and a column for each point, from left to right.",
    )


def _curve_panel(curve: Figure, solution: Solution, x: Vector, y: Vector, settings: Settings) -> Panel:
    test_x, test_y = sample_curve(TEST_POINTS, settings[NOISE], settings[shared.SEED] + TEST_SEED_OFFSET)
    return Panel(
        name="curve",
        title="Ridge regression",
        figure=curve,
        headline=error_headline(solution.error(x[:, None], y), solution.error(test_x[:, None], test_y)),
        tag="training",
        alt="Noisy points of sin 2x, which can be dragged, and the fitted curve.",
    )


def _cost_panel(primal: Solution | None, n: int) -> Panel:
    return Panel(
        name="cost",
        title="Time to solve",
        figure=cost_figure(measure_costs(n), n, features=len(primal.matrix) if primal else None),
        headline=[f"N = {n}, random features"],
        alt="The time to build and solve each system on this machine, as the number of features grows.",
    )


def _status(primal: Solution | None, dual: Solution, difference: float) -> list[Node]:
    n = len(dual.matrix)
    if primal is None:
        return [
            span("Only the dual can be solved here: ", tone="warn"),
            f"it needs {n} weights α, one for each point, however many features there are.",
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
        verdict = f"The primal is the smaller problem, with {d} weights instead of {n}."
    elif d > n:
        verdict = f"The dual is the smaller problem, with {n} weights instead of {d}."
    else:
        verdict = f"Both problems have {n} weights."
    return [
        span("Both ways give the same curve: ", tone="good"),
        "the largest difference, ",
        gap,
        f", is only rounding error. {verdict}",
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
    ]
    if settings[DETAIL]:  # This panel times many more solves.
        panels.append(_cost_panel(primal, len(x)))
    return Scene(
        panels=panels,
        areas=("curve curve curve", "primal dual cost"),
        columns="1fr 1fr 1.15fr",
        rows="1.05fr 1fr",
        main_layout=PanelLayout(areas=("curve primal", "curve dual"), columns="1.4fr 1fr", rows="1fr 1fr"),
        status=_status(primal, dual, difference),
    )


SCREEN = Screen(build=build, controls=controls, guide=guides.DUAL)
VIEW = View(
    name="features.dual",
    title="Primal and dual",
    screens=Stages(STAGE, {"curve": SCREEN, "arrows": weighted_sum.SCREEN}),
    uses_points=lambda settings: False,
    example=EXAMPLE,
    settings=SETTINGS,
    actions={"drag": MOVES.drag, weighted_sum.DRAG: weighted_sum.MOVES.drag, **DEMONSTRATIONS.actions},
    slots=(MOVES.slot, weighted_sum.MOVES.slot),
    demonstrations=DEMONSTRATIONS.buttons,
)
