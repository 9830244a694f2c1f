"""The four losses against the margin, with training points on them."""

import numpy as np

from kviz.arrays import Vector
from kviz.data.dataset import Dataset
from kviz.shared_panels.plane import class_marks
from kviz.stage.frame import Figure, axis, figure
from kviz.stage.style import ACCENT, BAD, GOOD, INK, MUTED, translucent
from kviz.stage.traces import labels, line, markers
from kviz.topics.margins.maths.losses import LOSSES, zero_one

MARGINS, HEIGHT = (-3.0, 4.0), 5.0
STYLES = {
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
    traces = [line(np.r_[m, m[::-1]], excess, STYLES[own][0], 0, inside=translucent(STYLES[own][0], 0.13))]
    traces += [
        line(m, loss(m), STYLES[name][0], 2.5, STYLES[name][1], name=LEGEND.get(name, name))
        for name, loss in LOSSES.items()
    ]
    for name in sorted(LOSSES, key=own.__eq__):
        X = np.column_stack([margins, LOSSES[name](np.clip(margins, -1e9, 1e9))])
        traces += class_marks(train, ids, X=X, legend=False, size=9 if name == own else 5.5, width=0.5)
    traces += [
        markers([0], [1], INK, "circle-open", 20, width=1.5),
        labels([0.15], [1.2], ["all tight at 0"], INK, 13, "top right"),
        labels([-2.3], [1.7], ["loose"], INK, 14),
        labels([2.5], [-0.12], ["hinge is tight from 1 on"], GOOD, 13, "bottom center"),
        labels([-1.5], [-0.12], ["wrong side"], MUTED, 13, "bottom center"),
    ]
    return figure(traces, axis("margin y·f", MARGINS), axis("loss", (-0.55, HEIGHT)))
