"""Measures against τ and against the share of positives, the map of a transform, and intervals."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.confusion import MEASURES
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import thinned
from kviz.shared_panels.ranking_figures import MAX_STRIP_MARKS, UNIT, UNIT_TICKS
from kviz.stage.frame import Figure, axis, figure
from kviz.stage.style import ACCENT, BAD, CLASS_COLOUR, CLASS_SYMBOL, GOLD, GOOD, INK, MUTED, TEAL
from kviz.stage.sweep import TAU, at
from kviz.stage.traces import Trace, labels, line, markers, rule, segments

STYLES = {
    "precision": (BAD, "solid", "circle"),
    "recall": (TEAL, "dash", "square"),
    "f_measure": (ACCENT, "dashdot", "diamond"),
    "accuracy": (GOOD, "dot", "triangle-up"),
}
SHARE_TICKS = {0.001: "1 in 1,000", 0.01: "1 in 100", 0.1: "1 in 10", 0.5: "½"}


def against_tau(ranking: Ranking, span: Sequence[float]) -> Figure:
    """Each measure as a staircase, since it changes only where τ passes a score."""
    taus = np.clip(np.r_[np.inf, ranking.thresholds, -np.inf], span[0], span[1])
    traces = [rule(x=TAU, width=2)]
    for name, (colour, dash, symbol) in STYLES.items():
        column = ranking.table[name]
        traces += [
            line(taus, np.r_[column, column[-1]], colour, 2.5, dash, shape="hv", name=MEASURES[name].label),
            markers([TAU], [at(name)], colour, symbol, 11),
        ]
    return figure(traces, axis("", span), axis("", UNIT, ticks=UNIT_TICKS), tau="x")


def equal_cost_line(ranking: Ranking, row: int, slope: float) -> Trace:
    """Through one vertex of the ROC curve, from one edge of the plot to another."""
    x, y = ranking.table["fpr"][row], ranking.table["recall"][row]
    ends = np.clip(x + (np.array([-0.1, 1.1]) - y) / slope, -0.1, 1.1)
    return line(ends, y + slope * (ends - x), GOLD, 2.5, "dash", name="equal cost")


def against_share(auc: float, shares: Vector, average_precisions: Vector, share: float, drag: str) -> Figure:
    """The curves do not depend on τ. The marks at the current share do."""
    traces = [
        line(shares, np.full(len(shares), auc), INK, 2.5, name="AUC"),
        line(shares, average_precisions, ACCENT, 2.5, "dash", name="AP"),
        line(shares, 1 - shares, MUTED, 2, "dot", name="always “negative”"),
        rule(x=share, width=1.5, colour=MUTED),
    ]
    for name in ("precision", "accuracy"):
        colour, _, symbol = STYLES[name]
        traces.append(markers([share], [at(name)], colour, symbol, 12, name=name))
    x = axis("share of positives", (0.85 * shares[0], 1), log=True, ticks=SHARE_TICKS)
    return figure(traces, x, axis("", (-0.04, 1.04), ticks=UNIT_TICKS), plane=drag)


def score_map(before: Ranking, after: Ranking, ids: Vector, spans: Sequence[Sequence[float]]) -> Figure:
    """Each item's new score against its old one. Order survives wherever this rises."""
    kept = thinned(len(ids), MAX_STRIP_MARKS)
    traces = []
    for label in (-1, 1):
        items = kept[before.positive[kept] == (label == 1)]
        x, y = (
            np.clip(ranking.scores[items], low, high)
            for ranking, (low, high) in zip((before, after), spans, strict=True)
        )
        size = 11 if len(kept) < 60 else 6
        traces.append(markers(x, y, CLASS_COLOUR[label], CLASS_SYMBOL[label], size, width=0, ids=ids[items]))
    traces += [rule(y=TAU, width=2), labels([spans[0][0]], [TAU], ["τ"], INK, 15, "top right")]
    return figure(traces, axis("score before", spans[0]), axis("after", spans[1]), tau="y")


def intervals_figure(rankings: Sequence[tuple[str, Ranking]], colours: Sequence[str]) -> Figure:
    """Each named ranking's AUC with its 95% interval."""
    traces, least = [rule(x=0.5, colour=MUTED, width=1.2, dash="dash")], 0.5
    for y, ((_, ranking), colour) in enumerate(zip(rankings, colours, strict=False)):
        low, high = ranking.auc_interval()
        least = min(least, low)
        traces += [
            line([low, high], [y, y], colour, 3),
            segments([low, high], y - 0.15, [low, high], y + 0.15, colour, 3),
            markers([ranking.auc], [y], colour, size=10),
        ]
    names = {float(y): name for y, (name, _) in enumerate(rankings)}
    x = axis("", (0.45 if least >= 0.45 else -0.02, 1.02))
    return figure(traces, x, axis("", (len(rankings) - 0.4, -0.6), ticks=names, grid=False))
