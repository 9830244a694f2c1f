"""The Cross terms tab on a generated problem: the true W, two fits of it, and their errors as k and N change."""

from dataclasses import replace

import numpy as np

from kviz.experiment import settings as shared
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import button, choice, slider
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import divider, equation, grid, span, strong, text, tile, value
from kviz.stage.protocol import Axis, Node, Panel, PanelLayout, Scene, Trace
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import ACCENT, GOLD, INK, MUTED, TEAL
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, markers, rule
from kviz.topics.features import guides
from kviz.topics.features.figures import matrix_figure, series
from kviz.topics.features.maths.planted import Planted, PlantedFit, fit_planted

RANKS = (1, 2, 3, 4, 5, 6)
SIZES = (25, 50, 100, 200, 400, 800)
CLOSE_ENOUGH = 0.3  # in RMSE without noise, where xᵀWx has standard deviation 1
_SIDES = ("second input", "first input")
PROBLEM = Setting(
    "fm.problem",
    label="",
    default="plane",
    help="Classify points with two inputs, or predict a number from many inputs, where the true W is known.",
    options={"plane": "two inputs", "planted": "many inputs"},
)
RANK = Setting(
    "fm.rank",
    label="rank k",
    default=2,
    help="The number of columns of U, in W = UUᵀ. A larger k gives more parameters.",
    ends=("fewer parameters", "more parameters"),
    low=RANKS[0],
    high=RANKS[-1],
)
LAM = Setting(
    "fm.lam",
    label="λ",
    title="regularisation λ",
    default=1.0,
    help="How strongly large parameters are penalised.",
    ends=("larger weights", "smaller weights"),
    low=1e-3,
    high=1e3,
    log=True,
)
INPUTS = Setting(
    "fm.inputs",
    label="D",
    title="inputs D",
    default=20,
    help="The number of inputs.",
    ends=("few", "many"),
    low=2,
    high=50,
)
TRUE_RANK = Setting(
    "fm.true_rank",
    label="true rank",
    default=2,
    help="The rank of the W that makes the targets.",
    low=1,
    high=5,
)
N = replace(shared.N, name="fm.n", default=150, low=SIZES[0], high=SIZES[-1])
NOISE = Setting(
    "fm.noise",
    label="noise",
    default=0.1,
    help="The standard deviation of the noise in y. Without noise, y has standard deviation 1.",
    low=0,
    high=1,
    step=0.01,
)
SETTINGS = (RANK, LAM, INPUTS, TRUE_RANK, N, NOISE)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        choice(PROBLEM),
        divider(),
        simple_only(*map(slider, (N, RANK, INPUTS))),
        under_more(
            equation(r"y = x^\top W x + \text{noise}"),
            *map(slider, (INPUTS, TRUE_RANK, NOISE)),
            button("↻ New problem", "resample"),
            divider(),
            *map(slider, (RANK, N, LAM)),
        ),
    ]


def _truth_panel(problem: Planted, limit: float) -> Panel:
    size = f"{problem.inputs} × {problem.inputs}"
    facts = grid(2, tile("size", size), tile("rank", str(problem.rank)))
    return Panel(
        name="truth",
        title="True weights W",
        figure=matrix_figure(problem.truth().W, limit, sides=_SIDES),
        body=[simple_only(facts), under_more(text(f"{size}, of rank {problem.rank}"))],
        alt="The matrix W that made the targets.",
    )


def _fitted_panel(name: str, title: str, fit: PlantedFit, limit: float) -> Panel:
    parameters = value(fit.model.parameters, "d", metric=f"{name}_parameters")
    error = value(fit.test_error, ".2f", metric=f"{name}_error")
    facts = grid(2, tile("parameters", parameters), tile("test error", error))
    errors = text("RMSE: training ", value(fit.training_error, ".2f"), ", test ", strong(error))
    return Panel(
        name=name,
        title=title,
        figure=matrix_figure(fit.model.W, limit, sides=_SIDES),
        body=[simple_only(facts), under_more(errors)],
        headline=[under_more(strong(parameters), " parameters")],
        alt=f"{title}: the W that it learned.",
    )


def _rank_axis() -> Axis:
    return axis("rank k", (0.5, RANKS[-1] + 0.5), ticks={k: str(k) for k in RANKS}, grid=False)


def _parameters_panel(by_rank: dict[int, PlantedFit], full: PlantedFit, rank: int, n: int) -> Panel:
    counts = [fit.model.parameters for fit in by_rank.values()]
    traces = [
        bars(RANKS, counts, ACCENT, width=0.6, opacity=0.35),
        bars([rank], [by_rank[rank].model.parameters], ACCENT, width=0.6, name="machine, D·k"),
        rule(y=full.model.parameters, colour=GOLD, width=2.5, dash="dash", name="full, D(D + 1)/2"),
        rule(y=n, colour=TEAL, width=2, name="points N"),
    ]
    count_axis = axis("parameters", (0, round_up(1.05 * max(*counts, full.model.parameters, n))))
    return Panel(
        name="parameters",
        title="Number of parameters",
        figure=figure(traces, _rank_axis(), count_axis),
        alt="The machine's parameter count at each rank, against that of a full W and the number of points.",
    )


def _error_panel(
    *, name: str, title: str, x: Axis, traces: list[Trace], largest: float, noise: float
) -> Panel:
    floor = rule(y=noise, colour=MUTED, dash="dot", name="noise")
    y = axis("RMSE", (0, round_up(max(1.5, largest))))
    alt = f"{title}, for the factorization machine and for a full W."
    return Panel(name=name, title=title, figure=figure([floor, *traces], x, y), tag="test", alt=alt)


def _ring(x: float, error: float) -> Trace:
    """Marks the fit that the sliders choose."""
    return markers([x], [error], INK, symbol="circle-open", size=16, width=2)


def _by_rank_panel(
    problem: Planted, by_rank: dict[int, PlantedFit], full: PlantedFit, rank: int, n: int
) -> Panel:
    errors = [fit.test_error for fit in by_rank.values()]
    return _error_panel(
        name="by_rank",
        title=f"Error for each rank, at N = {n}",
        x=_rank_axis(),
        traces=[
            *series(RANKS, errors, "machine", ACCENT),
            rule(y=full.test_error, colour=GOLD, width=2.5, dash="dash", name="full model"),
            _ring(rank, by_rank[rank].test_error),
        ],
        largest=max(*errors, full.test_error),
        noise=problem.noise,
    )


def _by_size_panel(problem: Planted, rank: int, n: int, lam: float) -> Panel:
    sizes = sorted({*SIZES, n})
    machine_errors = [fit_planted(problem, size, rank, lam).test_error for size in sizes]
    full_errors = [fit_planted(problem, size, None, lam).test_error for size in sizes]
    return _error_panel(
        name="by_size",
        title=f"Error for each N, at k = {rank}",
        x=axis("training points N", (21, 950), log=True, ticks={size: str(size) for size in SIZES}),
        traces=[
            *series(sizes, machine_errors, "machine", ACCENT),
            *series(sizes, full_errors, "full model", GOLD, dash="dash", symbol="square"),
            _ring(n, machine_errors[sizes.index(n)]),
        ],
        largest=max(*machine_errors, *full_errors),
        noise=problem.noise,
    )


def _status(problem: Planted, rank: int, machine: PlantedFit, full: PlantedFit) -> list[Node]:
    errors = [
        "its test error is ",
        value(machine.test_error, ".2f"),
        " with ",
        value(machine.model.parameters, "d"),
        " parameters. The full model has test error ",
        value(full.test_error, ".2f"),
        " with ",
        value(full.model.parameters, "d"),
        " parameters.",
    ]
    if not (machine.model.converged and full.model.converged):
        return [
            span("A fit did not converge: ", tone="bad"),
            "these weights are not the best ones. Raise N or λ.",
        ]
    if rank < problem.rank:
        heading = f"The machine's k = {rank} is below the true rank, {problem.rank}: "
        return [span(heading, tone="warn"), *errors, " Raise k."]
    if problem.distance_to(machine.model) > CLOSE_ENOUGH:
        heading = "The factorization machine does not find W: "
        return [span(heading, tone="warn"), *errors, " Raise N, or change λ."]
    return [span("The factorization machine comes close to the true W: ", tone="good"), *errors]


def build(settings: Settings, data: Data) -> Scene:
    inputs = settings[INPUTS]
    problem = Planted(
        inputs=inputs,
        rank=min(settings[TRUE_RANK], inputs),
        noise=settings[NOISE],
        seed=settings[shared.SEED],
    )
    rank, n, lam = settings[RANK], settings[N], settings[LAM]
    machine = fit_planted(problem, n, rank, lam)
    full = fit_planted(problem, n, None, lam)
    limit = round_up(float(np.quantile(np.abs(problem.truth().W), 0.95)))
    panels = [
        _fitted_panel("machine", "Factorization machine", machine, limit),
        _truth_panel(problem, limit),
        _fitted_panel("full", "Full model", full, limit),
    ]
    if settings[DETAIL]:  # These panels need many more fits.
        by_rank = {k: fit_planted(problem, n, k, lam) for k in RANKS}
        panels += [
            _parameters_panel(by_rank, full, rank=rank, n=n),
            _by_rank_panel(problem, by_rank, full, rank=rank, n=n),
            _by_size_panel(problem, rank=rank, n=n, lam=lam),
        ]
    return Scene(
        panels=panels,
        areas=("truth machine full", "parameters by_rank by_size"),
        columns="1fr 1fr 1fr",
        rows="1fr 1fr",
        main_layout=PanelLayout(areas=("truth machine full",), columns="1fr 1fr 1fr", rows="auto"),
        status=_status(problem, rank, machine, full),
    )


SCREEN = Screen(build=build, controls=controls, guide=guides.CROSS_MANY_INPUTS)
