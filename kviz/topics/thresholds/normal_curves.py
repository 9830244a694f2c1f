"""Two bell curves of scores, with handles."""

from collections.abc import Mapping, Sequence

import numpy as np

from kviz.stage.frame import Figure, axis, figure
from kviz.stage.style import CLASS_COLOUR, INK, PAPER, translucent
from kviz.stage.sweep import TAU
from kviz.stage.traces import labels, line, markers, rule
from kviz.topics.thresholds.maths.score_lists import Bell


def bells_figure(bells: Mapping[int, Bell], span: Sequence[float], handle: str) -> Figure:
    """The part of each curve at or above τ is filled. The handles are the peaks, then the outer shoulders."""
    xs = np.linspace(span[0], span[1], 1401)
    top = 1.2 * max(bell.density(bell.mean) for bell in bells.values())
    traces = []
    for sign, bell in bells.items():
        colour, heights = CLASS_COLOUR[sign], bell.density(xs)
        side = ("▲ positives", "middle right") if sign == 1 else ("● negatives", "middle left")
        traces += [
            line(xs, heights, colour, 2.5, under=translucent(colour, 0.06)),
            line(xs, heights, colour, 0, under=translucent(colour, 0.3), when=(xs, True)),
            labels([span[sign == 1] * 0.8], [0.8 * top], [side[0]], colour, 15, side[1]),
        ]
    grips = [
        (sign, bell, bell.mean + out * sign * bell.spread) for out in (0, 1) for sign, bell in bells.items()
    ]
    traces += [
        markers(
            [x for _, _, x in grips],
            [bell.density(x) for _, bell, x in grips],
            [CLASS_COLOUR[sign] for sign, _, _ in grips],
            ["diamond"] * 2 + ["square"] * 2,
            12,
            handle=handle,
            hover=["separation"] * 2 + ["spread"] * 2,
        ),
        rule(x=TAU, width=2.5),
        markers([TAU], [0.15 * top], INK, size=21),
        labels([TAU], [0.15 * top], ["τ"], PAPER, 15),
    ]
    return figure(traces, axis("", span), axis("", (0, top), ticks={}), tau="x")
