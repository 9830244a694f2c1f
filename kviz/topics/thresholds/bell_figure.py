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

CLASS_NAMES = {1: "positives", -1: "negatives"}
HEADROOM = 1.2
MOST_RATIO = 5  # of two peaks that are drawn to scale. Beyond it, the lower curve would be too flat to see


def _areas(share: float | None) -> dict[int, float]:
    return {1: 1.0, -1: 1.0} if share is None else {1: share, -1: 1 - share}


def _peaks(bells: Mapping[int, Bell], share: float | None) -> list[float]:
    return [_areas(share)[sign] * float(bell.density(bell.mean)) for sign, bell in bells.items()]


def is_cut_off(bells: Mapping[int, Bell], share: float | None) -> bool:
    peaks = _peaks(bells, share)
    return share is not None and max(peaks) > HEADROOM * MOST_RATIO * min(peaks)


def bells_figure(
    bells: Mapping[int, Bell],
    span: Sequence[float],
    *,
    handle: str,
    share: float | None,
    names: Mapping[int, str],
) -> Figure:
    """A curve for each label, 1 and then −1, to scale if there is a `share` of positives.

    The part that is predicted positive is filled.
    """
    xs = np.linspace(span[0], span[1], 1401)
    areas, peaks = _areas(share), _peaks(bells, share)
    top = HEADROOM * (max(peaks) if share is None else min(max(peaks), MOST_RATIO * min(peaks)))
    traces = []
    for sign, bell in bells.items():
        colour, heights = CLASS_COLOUR[sign], areas[sign] * bell.density(xs)
        traces += [
            line(xs, heights, colour, width=2.5, under=translucent(colour, 0.06)),
            line(xs, heights, colour, width=0, under=translucent(colour, 0.3), when=(xs, True)),
            _class_label(sign, names[sign], span, height=0.8 * top),
        ]
    knob = (0.15 if share is None else 0.75) * top
    traces += [
        _handles(bells, handle, areas=areas, highest=top),
        rule(x=AT_TAU, width=2.5),
        markers([AT_TAU], [knob], INK, size=21),
        labels([AT_TAU], [knob], ["τ"], PAPER, size=15),
    ]
    return figure(traces, axis("", span), axis("", (0, top), ticks={}), tau="x")


def _class_label(sign: int, name: str, span: Sequence[float], height: float) -> Trace:
    colour = CLASS_COLOUR[sign]
    if sign == 1:
        return labels([0.97 * span[1]], [height], [f"▲ {name}"], colour, size=15, position="middle left")
    return labels([0.97 * span[0]], [height], [f"● {name}"], colour, size=15, position="middle right")


def _handles(bells: Mapping[int, Bell], action: str, *, areas: Mapping[int, float], highest: float) -> Trace:
    """The two peaks, then the two outer shoulders. Those above `highest` are left out."""
    peaks = [(sign, bell.mean) for sign, bell in bells.items()]
    shoulders = [(sign, bell.mean + sign * bell.spread) for sign, bell in bells.items()]
    handles = peaks + shoulders
    heights = np.array([areas[sign] * bells[sign].density(x) for sign, x in handles])
    symbols: list[Symbol] = ["diamond", "diamond", "square", "square"]
    return markers(
        [x for _, x in handles],
        np.where(heights < highest, heights, np.nan),
        [CLASS_COLOUR[sign] for sign, _ in handles],
        symbol=symbols,
        size=12,
        handle=action,
        hover=["distance", "distance", "spread", "spread"],
    )
