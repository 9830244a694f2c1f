"""Measures against τ and against the share of positives, the map of a transform, and intervals."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.confusion import MEASURES, MeasureName
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import thinned
from kviz.shared_panels.ranking_figures import MAX_STRIP_MARKS, UNIT, UNIT_TICKS
from kviz.stage.frame import axis, figure, is_flat
from kviz.stage.protocol import Figure, Panel, Sweep, Trace
from kviz.stage.protocol.figures import Colour, Coordinates, Dash, Numbers, Symbol
from kviz.stage.style import ACCENT, BAD, CLASS_COLOUR, CLASS_SYMBOL, GOLD, GOOD, INK, MUTED, TEAL
from kviz.stage.sweep import AT_TAU, at
from kviz.stage.traces import MarkOptions, labels, line, markers, rule, segments
from kviz.topics.thresholds.maths.rescoring import average_precisions


class Style(NamedTuple):
    colour: Colour
    dash: Dash
    symbol: Symbol


STYLES: dict[MeasureName, Style] = {
    "precision": Style(BAD, "solid", "circle"),
    "recall": Style(TEAL, "dash", "square"),
    "f_measure": Style(ACCENT, "dashdot", "diamond"),
    "accuracy": Style(GOOD, "dot", "triangle-up"),
}
SHARE_TICKS = {0.001: "1 in 1,000", 0.01: "1 in 100", 0.1: "1 in 10", 0.5: "½"}


def with_traces(panel: Panel, *, below: Iterable[Trace] = (), above: Iterable[Trace] = ()) -> Panel:
    """A copy of the panel, with more traces under and over those of its figure."""
    if not is_flat(panel.figure):
        return panel
    traces = [*below, *panel.figure["data"], *above]
    return replace(panel, figure=Figure(data=traces, layout=panel.figure["layout"]))


def class_markers(x: Coordinates, y: Coordinates, label: int, **options: Unpack[MarkOptions]) -> Trace:
    """Marks in the colour and the shape of one class."""
    options["symbol"] = CLASS_SYMBOL[label]
    return markers(x, y, CLASS_COLOUR[label], **options)


def against_tau(ranking: Ranking, sweep: Sweep, names: Collection[str]) -> Figure:
    """Each named measure as a staircase, since it changes only where τ passes a score."""
    taus = np.clip(np.r_[sweep.row_taus, -sweep.sign * np.inf], *sweep.range)
    traces = [rule(x=AT_TAU, width=2)]
    for name, (colour, dash, symbol) in STYLES.items():
        if name not in names:
            continue
        heights = np.r_[ranking.table[name], ranking.table[name][-1]]
        traces += [
            line(taus, heights, colour, dash=dash, shape="hv", name=MEASURES[name].label),
            markers([AT_TAU], [at(name)], colour, symbol=symbol, size=11),
        ]
    x = axis("threshold τ", sweep.range, log=sweep.log)
    return figure(traces, x, axis("", UNIT, ticks=UNIT_TICKS), tau="x")


def equal_cost_line(ranking: Ranking, row: int, slope: float) -> Trace:
    """The line of equal cost through one vertex of the ROC curve, across the whole plot."""
    x, y = ranking.table["fpr"][row], ranking.table["recall"][row]
    ends = np.clip(x + (np.array([-0.1, 1.1]) - y) / slope, -0.1, 1.1)
    return line(ends, y + slope * (ends - x), GOLD, dash="dash", name="equal cost")


def against_share(ranking: Ranking, shares: Vector, share: float) -> Figure:
    """The measures against the share of positives. Only the marks at the current share follow τ."""
    traces = [
        line(shares, np.full(len(shares), ranking.auc), INK, name="AUC"),
        line(shares, average_precisions(ranking, shares), ACCENT, dash="dash", name="AP"),
        line(shares, 1 - shares, MUTED, width=2, dash="dot", name="always “negative”"),
        rule(x=share, colour=MUTED),
    ]
    for name in ("precision", "accuracy"):
        colour, _, symbol = STYLES[name]
        traces.append(markers([share], [at(name)], colour, symbol=symbol, size=12, name=name))
    x = axis("share of positives", (0.85 * shares[0], 1), log=True, ticks=SHARE_TICKS)
    return figure(traces, x, axis("", (-0.04, 1.04), ticks=UNIT_TICKS), plane="share")


def score_map(
    before: Ranking, after: Ranking, ids: Vector, *, span_before: Numbers, span_after: Numbers
) -> Figure:
    """Each item's new score against its old one. The order is kept wherever this rises."""
    kept = thinned(len(ids), MAX_STRIP_MARKS)
    traces = []
    for label in (-1, 1):
        items = kept[before.positive[kept] == (label == 1)]
        x = np.clip(before.scores[items], *span_before)
        y = np.clip(after.scores[items], *span_after)
        size = 11 if len(kept) < 60 else 6
        traces.append(class_markers(x, y, label, size=size, width=0, ids=ids[items]))
    traces += [
        rule(y=AT_TAU, width=2),
        labels([span_before[0]], [AT_TAU], ["τ"], INK, size=15, position="top right"),
    ]
    return figure(traces, axis("score before", span_before), axis("score after", span_after), tau="y")


def intervals_figure(rankings: Sequence[tuple[str, Ranking]]) -> Figure:
    """Each named ranking's AUC with its 95% interval."""
    traces = [rule(x=0.5, colour=MUTED, width=1.2, dash="dash")]
    least = 0.5
    for y, ((_, ranking), colour) in enumerate(zip(rankings, (ACCENT, TEAL), strict=False)):
        low, high = ranking.auc_interval()
        least = min(least, low)
        traces += [
            line([low, high], [y, y], colour, width=3),
            segments([low, high], y - 0.15, [low, high], y + 0.15, colour, width=3),
            markers([ranking.auc], [y], colour, size=10),
        ]
    names = {float(y): name for y, (name, _) in enumerate(rankings)}
    x = axis("AUC", (0.45 if least >= 0.45 else -0.02, 1.02))
    return figure(traces, x, axis("", (len(rankings) - 0.4, -0.6), ticks=names, grid=False))
