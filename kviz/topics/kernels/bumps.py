"""A sum of bumps: the score at one place, as the sum of every training point's share."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.fit import Experiment, run
from kviz.experiment.settings import Settings
from kviz.experiment.userdata import Data
from kviz.models.svm import SVM
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.plane import class_marks, mark_size, plane, shading, thinned
from kviz.shared_panels.surface import data_notes
from kviz.stage.controls import threshold, undo
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.nodes import divider, row, span, strong, switch, table, text, value
from kviz.stage.style import CLASS_COLOUR, INK, MUTED
from kviz.stage.sweep import TAU, Sweep, at, round_up
from kviz.stage.traces import contour, labels, markers, rule
from kviz.stage.view import Node, Panel, Scene, View
from kviz.topics.kernels.common import PROBE, PROBE_ACTIONS, probe_in, probe_mark
from kviz.topics.kernels.maths.bumps import Shares, shares_at
from kviz.topics.kernels.sum_figures import landscape, waterfall

MAX_BARS = 60
MAX_SOLID_MARKS = 500
LISTED = 4
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "Single bumps",
        "Twelve points and a narrow Gaussian: each point raises or digs one bump.",
        {"data": "moons", "standardize": False, "n": 12, "kernel": "gaussian", "sigma": 0.15, "tau": 0},
        resets=(),
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        divider(),
        *experiment_controls.model_controls(settings),
        divider(),
        threshold(),
        row(undo()),
        text("Click or drag anywhere on the plane.", tone="muted"),
    ]


def _plane_panel(experiment: Experiment, shares: Shares, probe: Vector) -> Panel:
    points, sizes = experiment.points, np.abs(shares.values)
    sizes = mark_size(len(sizes)) * (0.45 + 1.9 * np.sqrt(sizes / (sizes.max() or 1)))
    marks = class_marks(points.train, points.ids("train"), shares.values, size=sizes)
    traces = [
        shading(*experiment.grid, experiment.rankings["train"].scores, mark=TAU),
        *(mark | {"hovertext": "share"} for mark in marks),
        contour(*experiment.grid, TAU, width=2, name="f = τ"),
        probe_mark(probe),
    ]
    headline = ["larger marks add more ", *data_notes(points, "train")]
    alt = "The training points over the shaded scores, each sized by its share of the score at the probe."
    return Panel("surface", "Surface", plane(points, traces, plane="probe"), (), headline, "training", alt)


def _solid_panel(experiment: Experiment, probe: Vector, score: float, limit: float) -> Panel:
    train, scores = experiment.points.train, experiment.rankings["train"].scores
    kept = thinned(len(scores), MAX_SOLID_MARKS)
    solid = landscape(
        experiment.grid,
        limit,
        train.X[kept],
        train.y[kept],
        scores[kept],
        (probe[0], probe[1], score),
        train.feature_names,
    )
    notes = [f"cut at ±{limit:g}"] if np.abs(experiment.surface).max() > limit else []
    notes += [f"{len(kept)} points drawn"] if len(kept) < len(scores) else []
    alt = "The score as a landscape over the plane, with a level plane at τ. Drag to turn it."
    return Panel(
        "solid", "With the plane at τ", solid, (), [", ".join(notes) or "drag to turn"], "training", alt
    )


def _sum_panel(shares: Shares, y: Vector, limit: float) -> Panel:
    """The shares that raise the score, then those that lower it. The smallest of many share one bar."""
    values, count = shares.values, int(np.count_nonzero(shares.alpha))
    used, rest = np.split(shares.largest_first, [min(count, MAX_BARS)])
    used = used[np.argsort(values[used] < 0, kind="stable")]
    terms, colours, ids = values[used], [CLASS_COLOUR[label] for label in y[used]], used
    if count > MAX_BARS:
        terms, colours, ids = np.append(terms, values[rest].sum()), [*colours, MUTED], np.append(ids, -1)
    hover = [typeset(f"share {term:.3g}") for term in terms]
    end, running = 1.03 * (len(terms) + 1), np.cumsum(np.append(shares.bias, terms))
    traces = [
        *waterfall(terms, shares.bias, colours, ids=ids, hover=hover),
        rule(y=TAU, dash="dash"),
        labels([1.06 * end], [TAU], ["τ"], INK, 15, "top left"),
        markers([end], [shares.total], INK, "star", 16),
    ]
    low, high = (round_up(max(limit, reach)) for reach in (-running.min(), running.max()))
    order = "the shares that push up, then those that push down"
    order += f", then the smallest {count - MAX_BARS:,} together" if count > MAX_BARS else ""
    heights = axis("sum so far", (-max(low, high / 8), max(high, low / 8)))
    chart = figure(traces, axis(order, (0, 1.06 * end), ticks={}), heights)
    headline = [
        "Σ αₙ K(xₙ, x)" + " + b" * bool(shares.bias) + " = ",
        strong(value(shares.total, metric="sum")),
    ]
    alt = "Each share as a bar that starts where the last one ended. They finish at the score."
    return Panel("sum", "Adding up", chart, headline=headline, alt=alt)


def _table_panel(shares: Shares, y: Vector) -> Panel:
    first, rest = np.split(shares.largest_first, [LISTED])
    glyph = {1: span("▲ ", tone="positive"), -1: span("● ", tone="negative")}
    rows: list[list[Node]] = [
        [
            span(glyph[y[n]], str(n + 1)),
            *(value(x[n], ".4g") for x in (shares.alpha, shares.similarity, shares.values)),
        ]
        for n in first.tolist()
    ]
    rows += [[f"{len(rest):,} others", "", "", value(shares.values[rest].sum(), ".4g")]] if len(rest) else []
    rows += [["bias b", "", "", value(shares.bias, ".4g")]] if shares.bias else []
    rows += [["f(x)", "", "", value(shares.total, ".4g")]]
    ids = [*first.tolist(), *range(-1, len(first) - len(rows) - 1, -1)]
    listing = table(["point", "αₙ", "× K(xₙ, x)", "= share"], rows, ids=ids, marked=[len(rows) - 1])
    return Panel("shares", "The largest shares", body=[listing])


def _reading(experiment: Experiment, shares: Shares, score: float, limit: float) -> list[Node]:
    model = experiment.model
    cases = [
        ["below τ: ", span("● negative", tone="negative")],
        ["at least τ: ", span("▲ positive", tone="positive")],
    ]
    status = ["At the probe f = ", strong(value(score, metric="score")), ", "]
    status += [switch(at("predicted"), [span(*case) for case in cases]), ". "]
    if not model.converged_:
        return [*status, *not_converged(model.stop_reason_)]
    if abs(shares.total - score) > 1e-3 * max(limit, abs(score)):
        lost = "The shares are so large that rounding spoils their sum. Try a lower M or a larger λ."
        return [*status, span(lost, tone="warn")]
    if isinstance(model, SVM):
        return [
            *status,
            f"Only the {len(model.support_):,} support vectors have a share; here αₙ includes the sign yₙ.",
        ]
    up, down = shares.values.clip(min=0).sum(), -shares.values.clip(max=0).sum()
    return [*status, "The shares push it up by ", value(up, ".3g"), " and down by ", value(down, ".3g"), "."]


def build(settings: Settings, data: Data) -> Scene:
    experiment = run(settings, data)
    points, probe = experiment.points, probe_in(experiment.points, data)
    x = points.inputs(probe[None])
    shares, score = shares_at(experiment.model, x[0]), float(experiment.model.decision_function(x)[0])
    limit = round_up(1.2 * np.abs(experiment.rankings["train"].scores).max())
    sweep = Sweep(np.array([score]), {"predicted": np.array([0, 1])}, (-limit, limit))
    panels = [
        _plane_panel(experiment, shares, probe),
        _solid_panel(experiment, probe, score, limit),
        _sum_panel(shares, points.train.y, limit),
        _table_panel(shares, points.train.y),
    ]
    areas, status = ("surface solid solid", "sum sum shares"), _reading(experiment, shares, score, limit)
    return Scene(panels, areas, "3fr 1fr 2fr", "1.75fr 1fr", sweep, status)


VIEW = View(
    "kernels.bumps",
    "A sum of bumps",
    build,
    controls,
    actions=PROBE_ACTIONS | DEMONSTRATIONS.actions,
    slots=(PROBE,),
    tools=DEMONSTRATIONS.tools,
)
