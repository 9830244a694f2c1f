"""The arrows stage of Primal and dual: the terms αₙxₙ, laid head to tail, end at the primal w."""

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.kernels.vector import Linear
from kviz.stage.controls import choice, slider
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import divider, span, strong, text, value
from kviz.stage.protocol import Figure, Node, Panel, Scene, Trace
from kviz.stage.screen import Screen
from kviz.stage.style import ACCENT, CLASS_COLOUR, CLASS_SYMBOL, INK
from kviz.stage.traces import labels, line_through, marks_at
from kviz.topics.features import guides
from kviz.topics.features.formulas import fitted_formula
from kviz.topics.features.maths.primal_dual import solve_dual, solve_primal
from kviz.topics.features.moves import Moves

STAGE = Setting(
    "dual.stage",
    label="",
    default="curve",
    help="Fit one curve in both ways, or see that w is a weighted sum of the inputs.",
    options={"curve": "fit a curve", "arrows": "w as a sum"},
)
LAM = Setting(
    "sum.lam",
    label="λ",
    title="regularisation λ",
    default=2.0,
    help="How strongly large weights are penalised. A larger λ gives a shorter w.",
    ends=("longer w", "shorter w"),
    low=0.1,
    high=100,
    log=True,
)
INPUTS = np.array([[-0.4, 1.2], [0.7, 0.8], [-1.0, -0.2], [-0.9, 0.6]])
TARGETS = np.array([1, 1, -1, -1])
SUBSCRIPTS = "₁₂₃₄"
REACH = 1.5
MOVES = Moves(slot="features.inputs", box=((-REACH, REACH), (-REACH, REACH)), most=len(INPUTS))
DRAG = "drag_input"
SIDES = ("first input", "second input")
ORIGIN = np.zeros(2)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [choice(STAGE), divider(), slider(LAM), MOVES.put_back(data)]


def _unit(vector: Vector) -> Vector:
    return vector / (np.linalg.norm(vector) or 1.0)


def _label(place: Vector, words: str, colour: str) -> Trace:
    return labels(place[:1], place[1:], [words], colour, size=17)


def _inputs_figure(X: Matrix) -> Figure:
    traces = []
    for x, y, subscript in zip(X, TARGETS, SUBSCRIPTS, strict=True):
        traces.append(line_through([ORIGIN, x], CLASS_COLOUR[y], width=2))
        traces.append(_label(x + 0.26 * _unit(x), f"x{subscript}", CLASS_COLOUR[y]))
    for y, name in ((1, "y = +1"), (-1, "y = −1")):
        ids = np.flatnonzero(y == TARGETS)
        traces.append(
            marks_at(
                X[ids], CLASS_COLOUR[y], symbol=CLASS_SYMBOL[y], size=15, name=name, ids=ids, handle=DRAG
            )
        )
    across, up = (axis(side, (-REACH - 0.35, REACH + 0.35)) for side in SIDES)
    return figure(traces, across, up, equal=True)


def _arrow(start: Vector, end: Vector, words: str, colour: str, *, scale: float, side: int) -> list[Trace]:
    """The words lie to its left if `side` is 1, and to its right if it is −1. A tiny arrow has no head."""
    step = end - start
    beside = 0.09 * scale * side * _unit(np.array([-step[1], step[0]]))
    return [
        line_through([start, end], colour, width=3, arrow=bool(np.linalg.norm(step) > 0.03 * scale)),
        _label((start + end) / 2 + beside, words, colour),
    ]


def _sum_figure(terms: Matrix, w: Vector) -> Figure:
    path = np.vstack([ORIGIN, terms.cumsum(axis=0)])
    scale = float(np.ptp(path, axis=0).max()) or 1.0
    traces = [
        marks_at(w, ACCENT, symbol="circle-open", size=24, width=2.5, name="w from the primal"),
        *_arrow(ORIGIN, w, "w", ACCENT, scale=scale, side=-1),
    ]
    for start, end, y, subscript in zip(path[:-1], path[1:], TARGETS, SUBSCRIPTS, strict=True):
        traces += _arrow(start, end, f"α{subscript}x{subscript}", CLASS_COLOUR[y], scale=scale, side=1)
    traces.append(marks_at(ORIGIN, INK, name="start, at 0"))
    centre = (path.min(axis=0) + path.max(axis=0)) / 2
    across, up = (
        axis(side, (middle - 0.66 * scale, middle + 0.66 * scale))
        for side, middle in zip(SIDES, centre, strict=True)
    )
    return figure(traces, across, up, equal=True)


def _pair(vector: Vector, metric: str) -> Node:
    shown = np.where(np.abs(vector) < 1e-12, 0.0, vector)  # rounding error has no sign
    first, second = (value(x, metric=f"{metric}{d}") for d, x in enumerate(shown, start=1))
    return span("(", first, ", ", second, ")")


def build(settings: Settings, data: Data) -> Scene:
    X = MOVES.applied_to(INPUTS, data)
    w = solve_primal(Linear(), X, TARGETS, settings[LAM]).solution
    alpha = solve_dual(Linear(), X, TARGETS, settings[LAM]).solution
    terms = alpha[:, None] * X
    written = fitted_formula("w", alpha, [f"x{subscript}" for subscript in SUBSCRIPTS])
    panels = [
        Panel(
            name="inputs",
            title="The inputs xₙ",
            figure=_inputs_figure(X),
            tag="training",
            alt="Four training points, which can be dragged. A line joins each one to the origin.",
        ),
        Panel(
            name="arrows",
            title="The arrows αₙxₙ, head to tail",
            figure=_sum_figure(terms, w),
            tag="training",
            alt="Each input times its weight α, as an arrow that starts where the last ended. They end at w.",
        ),
        Panel(
            name="formula",
            title="The sum, with the weights αₙ from the dual",
            body=[text(written, tone="large")],
        ),
    ]
    status = [
        span("w is a weighted sum of the inputs: ", tone="good"),
        "the four arrows end at ",
        strong(_pair(terms.sum(axis=0), metric="sum")),
        ", and the primal gives w = ",
        strong(_pair(w, metric="w")),
        ".",
    ]
    return Scene(
        panels=panels,
        areas=("inputs arrows", "formula formula"),
        columns="1fr 1fr",
        rows="1fr auto",
        status=status,
    )


SCREEN = Screen(build=build, controls=controls, guide=guides.WEIGHTED_SUM)
