"""The four losses against the margin, with training points on them."""

import numpy as np

from kviz.arrays import Vector
from kviz.data.dataset import Dataset
from kviz.shared_panels.plane import class_marks
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure
from kviz.stage.protocol.figures import Colour, Dash
from kviz.stage.style import ACCENT, BAD, GOOD, INK, MUTED, translucent
from kviz.stage.traces import labels, line, markers
from kviz.topics.margins.maths.losses import LOSSES, zero_one

MARGINS = (-3.0, 4.0)
HEIGHT = 5.0
STYLES: dict[str, tuple[Colour, Dash]] = {
    "0/1": (INK, "solid"),
    "hinge": (GOOD, "solid"),
    "cross-entropy": (ACCENT, "dash"),
    "squared": (BAD, "dashdot"),
}
LEGEND = {"cross-entropy": "cross-entropy, in log₂"}


def off_the_chart(margins: Vector) -> int:
    return int(np.sum((margins < MARGINS[0]) | (margins > MARGINS[1])))


def losses_figure(train: Dataset, ids: Vector, margins: Vector, own: str) -> Figure:
    """The model's `own` loss has larger marks, and its excess over the 0/1 loss is shaded."""
    m = np.union1d(np.linspace(*MARGINS, 141), [0, 1e-9, 1])
    excess = np.minimum(np.r_[LOSSES[own](m), zero_one(m)[::-1]], 2 * HEIGHT)
    traces = [
        line(np.r_[m, m[::-1]], excess, STYLES[own][0], width=0, inside=translucent(STYLES[own][0], 0.13))
    ]
    traces += [
        line(m, loss(m), STYLES[name][0], width=2.5, dash=STYLES[name][1], name=LEGEND.get(name, name))
        for name, loss in LOSSES.items()
    ]
    for name in sorted(LOSSES, key=lambda name: name == own):  # the model's own marks go on top
        X = np.column_stack([margins, LOSSES[name](np.clip(margins, -1e9, 1e9))])
        traces += class_marks(train, ids, X=X, legend=False, size=9 if name == own else 5.5, width=0.5)
    traces += [
        markers([0], [1], INK, symbol="circle-open", size=20, width=1.5),
        labels([0.15], [1.2], ["all tight at 0"], INK, size=13, position="top right"),
        labels([-2.3], [1.7], ["loose"], INK, size=14),
        labels([2.5], [-0.12], ["hinge is tight from 1 on"], GOOD, size=13, position="bottom center"),
        labels([-1.5], [-0.12], ["wrong side"], MUTED, size=13, position="bottom center"),
    ]
    return figure(traces, axis("margin y·f", MARGINS), axis("loss", (-0.55, HEIGHT)))
