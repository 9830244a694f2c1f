"""A sum of bumps: the score at one place, as the sum of every training point's share."""

import numpy as np

from kviz.arrays import Vector
from kviz.data.wording import counted
from kviz.experiment.fit import Experiment, run
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.userdata import Data
from kviz.models.base import KernelMachine
from kviz.models.svm import SVM
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.plane import MOVE_STAR, class_marks, mark_size, shading, star, thinned
from kviz.shared_panels.surface import data_notes, plane_panel
from kviz.stage.controls import threshold
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.nodes import divider, equation, math, span, strong, switch, table, value
from kviz.stage.protocol import Node, Panel, PanelLayout, Scene, Sweep
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import CLASS_COLOUR, INK, MUTED
from kviz.stage.sweep import AT_TAU, TAU_SHOWN, round_up
from kviz.stage.traces import contour, labels, markers, rule
from kviz.stage.view import View
from kviz.topics.kernels import guides
from kviz.topics.kernels.maths.bumps import Shares, shares_at
from kviz.topics.kernels.probe import PROBE, PROBE_ACTIONS, probe_in
from kviz.topics.kernels.sum_figures import landscape, waterfall

MAX_BARS = 60
MAX_SOLID_MARKS = 500
LISTED = 4


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        experiment_controls.source_choice(settings, data),
        under_more(*experiment_controls.source_options(settings, data), divider()),
        experiment_controls.model_choice(),
        experiment_controls.kernel_choice(settings),
        simple_only(
            experiment_controls.flexibility_control(settings),
            equation(guides.SCORE),
        ),
        under_more(*experiment_controls.model_options(settings), divider(), threshold()),
    ]


def _surface_panel(experiment: Experiment, shares: Shares, probe: Vector) -> Panel:
    points = experiment.points
    magnitudes = np.abs(shares.values)
    sizes = mark_size(len(magnitudes)) * (0.65 + 1.4 * np.sqrt(magnitudes / (magnitudes.max() or 1)))
    traces = [
        shading(*experiment.grid, experiment.rankings["train"].scores, mark=AT_TAU),
        *class_marks(points.train, points.ids("train"), shares.values, size=sizes, hover="term"),
        contour(*experiment.grid, AT_TAU, width=2, name="boundary f = τ"),
        star(probe, name="point x"),
    ]
    headline = [*data_notes(points, "train"), span("size shows the term", tone="muted")]
    alt = "The training points over the shaded scores, each sized by its term in the score at the star."
    return plane_panel(points, traces, headline=headline, alt=alt, plane=MOVE_STAR)


def _solid_panel(experiment: Experiment, probe: Vector, *, score: float, limit: float) -> Panel:
    scores = experiment.rankings["train"].scores
    kept = thinned(len(scores), MAX_SOLID_MARKS)
    solid = landscape(
        experiment.grid,
        limit=limit,
        points=experiment.points.train.take(kept),
        scores=scores[kept],
        probe=probe,
        probe_score=score,
    )
    notes = []
    if np.abs(experiment.surface).max() > limit:
        notes.append(f"cut off at ±{limit:g}")
    if len(kept) < len(scores):
        notes.append(f"{len(kept)} points drawn")
    return Panel(
        name="solid",
        title="The score as a height",
        figure=solid,
        headline=[", ".join(notes) or "drag to turn"],
        tag="training",
        alt="The score as a height over the plane, with a level plane at τ. Drag to turn it.",
    )


def _sum_panel(shares: Shares, y: Vector, limit: float) -> Panel:
    """The shares that raise the score, then those that lower it. The smallest of many share one bar."""
    count = int(np.count_nonzero(shares.alpha))
    ids, rest = np.split(shares.largest_first, [min(count, MAX_BARS)])
    ids = ids[np.argsort(shares.values[ids] < 0, kind="stable")]
    terms = shares.values[ids]
    colours = [CLASS_COLOUR[label] for label in y[ids]]
    order = "terms above 0, then terms below 0"
    if count > MAX_BARS:
        terms = np.append(terms, shares.values[rest].sum())
        colours.append(MUTED)
        ids = np.append(ids, -1)
        order += f", then the smallest {count - MAX_BARS:,} together"
    hover = [typeset(f"term {term:.3g}") for term in terms]
    end = 1.03 * (len(terms) + 1)
    running = np.cumsum(np.append(shares.bias, terms))
    traces = [
        *waterfall(terms, start=shares.bias, colour=colours, ids=ids, hover=hover),
        rule(y=AT_TAU, dash="dash"),
        labels([1.06 * end], [AT_TAU], ["τ"], INK, size=15, position="top left"),
        markers([end], [shares.total], INK, symbol="star", size=16),
    ]
    low, high = (round_up(max(limit, reach)) for reach in (-running.min(), running.max()))
    heights = axis("running total", (-max(low, high / 8), max(high, low / 8)))
    chart = figure(traces, axis(order, (0, 1.06 * end), ticks={}), heights)
    headline = [
        "total, with the bias " if shares.bias else "total ",
        strong(value(shares.total, metric="sum")),
    ]
    alt = "Each term as a bar that starts where the last one ended. They finish at the score."
    return Panel(
        name="sum", title="Adding up the terms", figure=chart, headline=headline, tag="training", alt=alt
    )


def _table_panel(shares: Shares, y: Vector) -> Panel:
    first, rest = np.split(shares.largest_first, [LISTED])
    glyph = {1: span("▲ ", tone="positive"), -1: span("● ", tone="negative")}
    rows: list[list[Node]] = [
        [
            span(glyph[y[n]], str(n + 1)),
            *(value(column[n], ".4g") for column in (shares.alpha, shares.similarity, shares.values)),
        ]
        for n in first.tolist()
    ]
    if len(rest):
        rows.append([f"{len(rest):,} others", "", "", value(shares.values[rest].sum(), ".4g")])
    if shares.bias:
        rows.append(["bias b", "", "", value(shares.bias, ".4g")])
    rows.append(["f(x)", "", "", value(shares.total, ".4g")])
    # The rows that are not points get negative ids, which light nothing.
    ids = [*first.tolist(), *(-1 - extra for extra in range(len(rows) - len(first)))]
    header = ["point", math(r"\alpha_n"), span("× ", math("K(x_n, x)")), "= term"]
    listing = table(header, rows, ids=ids, marked=[len(rows) - 1])
    return Panel(name="shares", title="The largest terms", tag="training", body=[listing])


def _status(
    model: KernelMachine, shares: Shares, sweep: Sweep, settings: Settings, *, score: float, limit: float
) -> list[Node]:
    tau = value(TAU_SHOWN)
    cases = [
        span("below τ = ", tau, ", so x is predicted ", span("● negative", tone="negative")),
        span("at least τ = ", tau, ", so x is predicted ", span("▲ positive", tone="positive")),
    ]
    prediction = switch(sweep.at("predicted"), cases)
    status = ["f(x) = ", strong(value(score, metric="score")), ". This is ", prediction, ". "]
    if not model.converged_:
        return [*status, *not_converged(model.stop_reason_)]
    if abs(shares.total - score) > 1e-3 * max(limit, abs(score)):
        # A lower M makes K smaller, and a lower σ makes the coefficients smaller.
        flexibility = kernel_entry(settings).flexibility
        cure = f"a larger λ or a lower {flexibility.setting.label}" if flexibility else "a larger λ"
        lost = f"The terms are so large that rounding error changes their sum. Try {cure}."
        return [*status, span(lost, tone="warn")]
    if isinstance(model, SVM):
        terms = f"one term for each of the {counted(len(model.support_), 'support vector')}"
    else:
        terms = f"one term for each of the {len(shares.alpha):,} training points"
    return [f"The model adds {terms}{', and the bias' if shares.bias else ''}: ", *status]


def build(settings: Settings, data: Data) -> Scene:
    experiment = run(settings, data)
    points = experiment.points
    probe = probe_in(points, data)
    x = points.inputs(probe[None])
    shares = shares_at(experiment.model, x[0])
    score = float(experiment.model.decision_function(x)[0])
    limit = round_up(1.2 * np.abs(experiment.rankings["train"].scores).max())
    sweep = Sweep(
        thresholds=np.array([score]), columns={"predicted": np.array([0, 1])}, range=(-limit, limit)
    )
    panels = [
        _surface_panel(experiment, shares, probe),
        _solid_panel(experiment, probe, score=score, limit=limit),
        _sum_panel(shares, points.train.y, limit),
        _table_panel(shares, points.train.y),
    ]
    return Scene(
        panels=panels,
        areas=("surface solid solid", "sum sum shares"),
        columns="3fr 1fr 2fr",
        rows="1.45fr 1fr",
        sweep=sweep,
        main_layout=PanelLayout(areas=("surface solid", "surface sum"), columns="1fr 1fr", rows="1.6fr 1fr"),
        status=_status(experiment.model, shares, sweep, settings, score=score, limit=limit),
    )


VIEW = View(
    name="kernels.bumps",
    title="A sum of bumps",
    screens=Screen(build=build, controls=controls, guide=guides.BUMPS),
    example={"n": 12, "noise": 0.3, "seed": 77, "sigma": 0.15},
    actions=PROBE_ACTIONS,
    slots=(PROBE,),
)
