"""Two normal curves of scores, with handles."""

from collections.abc import Mapping, Sequence

import numpy as np

from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Trace
from kviz.stage.protocol.figures import Symbol
from kviz.stage.style import CLASS_COLOUR, INK, PAPER, translucent
from kviz.stage.sweep import AT_TAU
from kviz.stage.traces import labels, line, markers, rule
from kviz.topics.thresholds.maths.score_lists import Bell


def bells_figure(bells: Mapping[int, Bell], span: Sequence[float], *, handle: str) -> Figure:
    """A curve for each label, 1 and then −1. The part at or above τ is filled."""
    xs = np.linspace(span[0], span[1], 1401)
    top = 1.2 * max(float(bell.density(bell.mean)) for bell in bells.values())
    traces = []
    for sign, bell in bells.items():
        colour, heights = CLASS_COLOUR[sign], bell.density(xs)
        traces += [
            line(xs, heights, colour, width=2.5, under=translucent(colour, 0.06)),
            line(xs, heights, colour, width=0, under=translucent(colour, 0.3), when=(xs, True)),
            _class_label(sign, span, height=0.8 * top),
        ]
    traces += [
        _handles(bells, handle),
        rule(x=AT_TAU, width=2.5),
        markers([AT_TAU], [0.15 * top], INK, size=21),
        labels([AT_TAU], [0.15 * top], ["τ"], PAPER, size=15),
    ]
    return figure(traces, axis("", span), axis("", (0, top), ticks={}), tau="x")


def _class_label(sign: int, span: Sequence[float], height: float) -> Trace:
    colour = CLASS_COLOUR[sign]
    if sign == 1:
        return labels([0.8 * span[1]], [height], ["▲ positives"], colour, size=15, position="middle right")
    return labels([0.8 * span[0]], [height], ["● negatives"], colour, size=15, position="middle left")


def _handles(bells: Mapping[int, Bell], action: str) -> Trace:
    """The two peaks, then the two outer shoulders."""
    peaks = [(sign, bell.mean) for sign, bell in bells.items()]
    shoulders = [(sign, bell.mean + sign * bell.spread) for sign, bell in bells.items()]
    handles = peaks + shoulders
    symbols: list[Symbol] = ["diamond", "diamond", "square", "square"]
    return markers(
        [x for _, x in handles],
        [float(bells[sign].density(x)) for sign, x in handles],
        [CLASS_COLOUR[sign] for sign, _ in handles],
        symbol=symbols,
        size=12,
        handle=action,
        hover=["distance", "distance", "spread", "spread"],
    )
