"""The losses against the margin, with training points on them."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Vector
from kviz.data.dataset import Dataset
from kviz.shared_panels.plane import class_marks, mark_size
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Trace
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
_SAMPLED_MARGINS = np.union1d(np.linspace(*MARGINS, 141), [0, 1e-9, 1])


def off_the_chart(margins: Vector, loss: str) -> int:
    is_too_high = LOSSES[loss](np.clip(margins, *MARGINS)) > HEIGHT
    return int(np.sum((margins < MARGINS[0]) | (margins > MARGINS[1]) | is_too_high))


def _excess_over_zero_one(loss: str) -> Trace:
    m, colour = _SAMPLED_MARGINS, STYLES[loss][0]
    outline = np.minimum(np.r_[LOSSES[loss](m), zero_one(m)[::-1]], 2 * HEIGHT)
    return line(np.r_[m, m[::-1]], outline, colour, width=0, inside=translucent(colour, 0.13))


def losses_figure(
    train: Dataset, ids: Vector, margins: Vector, *, shown: Sequence[str], main: str, mark_all: bool
) -> Figure:
    """The `main` loss is shaded and carries the points. `mark_all` puts smaller copies on the other curves."""

    def points_on(loss: str, size: float) -> list[Trace]:
        X = np.column_stack([margins, LOSSES[loss](np.clip(margins, -1e9, 1e9))])
        return class_marks(train, ids, X=X, legend=False, size=size, width=0.5)

    m = _SAMPLED_MARGINS
    traces = [_excess_over_zero_one(main)]
    for loss in shown:
        colour, dash = STYLES[loss]
        traces.append(line(m, LOSSES[loss](m), colour, dash=dash, name=LEGEND.get(loss, loss)))
    for loss in shown:
        if mark_all and loss != main:
            traces += points_on(loss, size=5.5)
    traces += points_on(main, size=mark_size(len(ids)))
    traces.append(labels([-1.5, 2], [-0.45, -0.45], ["wrong side", "correct side"], MUTED, size=14))
    if main == "hinge":
        traces += [
            markers([0], [1], INK, symbol="circle-open", size=20, width=1.5),
            labels([0.15], [1.15], ["equal to 0/1"], GOOD, size=14, position="top right"),
            labels([3.9], [0.3], ["equal to 0/1"], GOOD, size=14, position="top left"),
        ]
    return figure(traces, axis("margin y·f", MARGINS), axis("loss", (-0.75, HEIGHT)))
