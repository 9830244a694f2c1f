"""The Cross terms tab on a generated problem: the true W, two fits of it, and their errors as k and N change."""

import numpy as np

from kviz.experiment.settings import Setting, Settings
from kviz.stage.controls import button, slider
from kviz.stage.frame import Axis, axis, figure
from kviz.stage.nodes import divider, span, strong, text, value
from kviz.stage.style import ACCENT, GOLD, INK, MUTED, TEAL
from kviz.stage.sweep import round_up
from kviz.stage.traces import Trace, bars, markers, rule
from kviz.stage.view import Node, Panel, Scene
from kviz.topics.features.figures import matrix_figure, series
from kviz.topics.features.maths.planted import Attempt, Planted, attempt

RANKS = (1, 2, 3, 4, 5, 6)
SIZES = (25, 50, 100, 200, 400, 800)
RANK = Setting("fm.rank", "rank k", 2, "The number of columns of U, in W = UUᵀ.", RANKS[0], RANKS[-1])
LAM = Setting("fm.lam", "λ", 1.0, "The weight of the penalty on the squared parameters.", 1e-3, 1e3, log=True)
INPUTS = Setting("fm.inputs", "D", 20, "The number of inputs.", 2, 50)
TRUE_RANK = Setting("fm.true_rank", "true rank", 2, "The rank of the W that makes the targets.", 1, 5)
N = Setting("fm.n", "N", 150, "The number of training points.", SIZES[0], SIZES[-1], log=True)
NOISE = Setting("fm.noise", "noise", 0.1, "The deviation of the noise in y. That of xᵀWx is 1.", 0, 1, 0.01)
SETTINGS = (RANK, LAM, INPUTS, TRUE_RANK, N, NOISE)


def controls() -> list[Node]:
    return [
        text("y = xᵀWx + noise", tone="formula"),
        *map(slider, (INPUTS, TRUE_RANK, NOISE)),
        button("↻ New problem", "resample"),
        divider(),
        *map(slider, (RANK, N, LAM)),
    ]


def _fitted_panel(name: str, title: str, fit: Attempt, limit: float) -> Panel:
    facts = text(
        "RMSE: training ",
        value(fit.training_error, ".2f"),
        ", test ",
        strong(value(fit.test_error, ".2f", f"{name}_error")),
    )
    note = [strong(value(fit.model.parameters, "d", f"{name}_parameters")), " parameters"]
    return Panel(name, title, matrix_figure(fit.model.W, limit), [facts], note, alt=f"{title}: the fitted W.")


def _error_panel(name: str, title: str, x: Axis, traces: list[Trace], now: Trace, noise: float) -> Panel:
    floor = rule(y=noise, colour=MUTED, dash="dot", name="noise")
    y = axis("RMSE", (0, round_up(max(1.5, *(max(trace["y"]) for trace in traces)))))
    alt = f"{title}, for the factorization machine and for a full W."
    return Panel(name, title, figure([floor, *traces, now], x, y), tag="test", alt=alt)


def _status(problem: Planted, rank: int, machine: Attempt, full: Attempt) -> list[Node]:
    errors = ["test error ", value(machine.test_error, ".2f"), " with ", value(machine.model.parameters, "d")]
    errors += [
        " parameters, against a full W's ",
        value(full.test_error, ".2f"),
        " with ",
        value(full.model.parameters, "d"),
        ".",
    ]
    if not (machine.model.converged and full.model.converged):
        return [span("Not converged: ", tone="bad"), *errors, " Raise N or λ."]
    if rank < problem.rank:
        return [
            span(f"k = {rank} is below the true rank, {problem.rank}: ", tone="warn"),
            *errors,
            " Raise k.",
        ]
    if machine.test_error > np.hypot(problem.noise, 0.3):
        return [span("The factorization machine misses W: ", tone="warn"), *errors, " Raise N, or change λ."]
    return [span("The factorization machine finds W: ", tone="good"), *errors]


def build(settings: Settings) -> Scene:
    inputs, rank, n, lam = (settings[setting.name] for setting in (INPUTS, RANK, N, LAM))
    problem = Planted(inputs, min(settings[TRUE_RANK.name], inputs), settings[NOISE.name], settings["seed"])
    truth, machine, full = problem.truth(), attempt(problem, n, rank, lam), attempt(problem, n, None, lam)
    limit = round_up(float(np.quantile(np.abs(truth.W), 0.95)))
    by_rank, sizes = [attempt(problem, n, k, lam) for k in RANKS], sorted({*SIZES, n})
    rank_traces = [
        *series(RANKS, [fit.test_error for fit in by_rank], "machine", ACCENT),
        rule(y=full.test_error, colour=GOLD, width=2.5, dash="dash", name="full W"),
    ]
    size_traces = [
        *series(sizes, [attempt(problem, m, rank, lam).test_error for m in sizes], "machine", ACCENT),
        *series(
            sizes,
            [attempt(problem, m, None, lam).test_error for m in sizes],
            "full W",
            GOLD,
            "dash",
            "square",
        ),
    ]
    at_rank, at_size = (
        markers([x], [machine.test_error], INK, "circle-open", 16, width=2) for x in (rank, n)
    )
    counts = [fit.model.parameters for fit in by_rank]
    count_traces = [
        bars(RANKS, counts, ACCENT, 0.6, opacity=0.35),
        bars([rank], [machine.model.parameters], ACCENT, 0.6, name="D·k"),
        rule(y=full.model.parameters, colour=GOLD, width=2.5, dash="dash", name="D(D + 1)/2"),
        rule(y=n, colour=TEAL, width=2, name="N"),
    ]
    rank_axis = axis("rank k", (0.5, RANKS[-1] + 0.5), ticks={k: str(k) for k in RANKS}, grid=False)
    size_axis = axis("training points N", (21, 950), log=True, ticks={m: str(m) for m in SIZES})
    count_axis = axis("parameters", (0, round_up(1.05 * max(*counts, full.model.parameters, n))))
    panels = [
        Panel(
            "truth",
            "True W",
            matrix_figure(truth.W, limit),
            [text(f"{inputs} × {inputs}, of rank {problem.rank}")],
            alt="The matrix W that made the targets.",
        ),
        _fitted_panel("machine", f"Machine, k = {rank}", machine, limit),
        _fitted_panel("full", "Full W", full, limit),
        Panel(
            "parameters",
            "Parameters",
            figure(count_traces, rank_axis, count_axis),
            alt="The machine's parameter count at each rank, against that of a full W and the number of points.",
        ),
        _error_panel("by_rank", f"Error at N = {n}", rank_axis, rank_traces, at_rank, problem.noise),
        _error_panel("by_size", f"Error at k = {rank}", size_axis, size_traces, at_size, problem.noise),
    ]
    areas = ("truth machine full", "parameters by_rank by_size")
    return Scene(panels, areas, "1fr 1fr 1fr", "1fr 1fr", status=_status(problem, rank, machine, full))
