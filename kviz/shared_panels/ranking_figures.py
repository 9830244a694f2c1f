"""The four pictures of a ranking: ROC, PR, the grid of pairs and the strip of scores."""

from collections.abc import Iterable, Mapping
from typing import Unpack

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.confusion import MeasureName
from kviz.metrics.direction import HIGH, Direction, direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import OUTCOMES, hollowed, mistake_marks, thinned
from kviz.stage.frame import axis, cells, figure
from kviz.stage.protocol import Figure, Sweep, Trace
from kviz.stage.protocol.figures import Colour, Gestures, TextPosition
from kviz.stage.style import (
    ACCENT,
    BAD,
    CLASS_COLOUR,
    CLASS_SYMBOL,
    GOLD,
    GOOD,
    INK,
    MUTED,
    PAPER,
    translucent,
)
from kviz.stage.sweep import AT_TAU, at
from kviz.stage.traces import LineOptions, labels, line, markers, rule, segments

UNIT = (-0.02, 1.02)
UNIT_WITH_HEADROOM = (-0.02, 1.14)  # words above 1 can never cover a curve
UNIT_TICKS = {0: "0", 0.5: "0.5", 1: "1"}
ROC_TITLES = ("false positive rate", "true positive rate (recall)")
AREA = translucent(ACCENT, 0.14)
MAX_RULED_CELLS = 70
MAX_STRIP_MARKS = 2000
LEAST_SEEN = 1e-3  # of the grid of pairs. A smaller block of ties is hidden by the curve


def vertex_taus(ranking: Ranking) -> Vector:
    """A τ for each vertex of a curve. The first predicts nothing positive."""
    return np.r_[direction_of(ranking).sign * np.inf, ranking.thresholds]


def roc_line(ranking: Ranking, colour: Colour = ACCENT, **options: Unpack[LineOptions]) -> Trace:
    return line(ranking.table["fpr"], ranking.table["recall"], colour, **options)


def pr_line(ranking: Ranking, colour: Colour = ACCENT, **options: Unpack[LineOptions]) -> Trace:
    """Steps, so that the area under the line is the average precision."""
    precision = ranking.table["precision"].copy()
    precision[0] = precision[1]
    options["shape"] = "vh"
    return line(ranking.table["recall"], precision, colour, **options)


def tau_dot(x: MeasureName, y: MeasureName) -> Trace:
    return markers([at(x)], [at(y)], INK, size=13, width=2)


def _note(x: float, y: float, words: str, position: TextPosition) -> Trace:
    return labels([x], [y], [words], MUTED, size=12, position=position)


def _best_corner(x: float, position: TextPosition) -> list[Trace]:
    words = " best" if x == 0 else "best "
    return [
        markers([x], [1], GOOD, symbol="star", size=9, width=0),
        labels([x], [1], [words], GOOD, size=12, position=position),
    ]


def roc_frame(
    traces: Iterable[Trace | None],
    direction: Direction = HIGH,
    titles: tuple[str, str] = ROC_TITLES,
    **gestures: Unpack[Gestures],
) -> Figure:
    guides = [
        line([0, 1], [0, 1], MUTED, width=1.2, dash="dash"),
        _note(0.6, 0.56, "chance", "bottom right"),
        _note(0.1, -0.02, f"← {direction.end} τ", "top right"),
        _note(1.02, 1, f"{direction.opposite.end} τ", "top left"),
        *_best_corner(0, "top right"),
    ]
    x = axis(titles[0], UNIT, ticks=UNIT_TICKS)
    y = axis(titles[1], UNIT_WITH_HEADROOM, ticks=UNIT_TICKS)
    return figure([*guides, *traces], x, y, **gestures)


def pr_frame(ranking: Ranking, traces: Iterable[Trace | None], **gestures: Unpack[Gestures]) -> Figure:
    first, share = ranking.table["precision"][[1, -1]]
    direction = direction_of(ranking)
    has_room_below = share >= 0.15
    guides = [
        rule(y=share, colour=MUTED, width=1.2, dash="dash"),
        _note(0.4, share, "chance", "bottom center" if has_room_below else "top center"),
        _note(-0.02, first, f"{direction.end} τ", "top right"),
        _note(1, share, f"{direction.opposite.end} τ", "bottom left" if has_room_below else "top left"),
        *_best_corner(1, "top left"),
    ]
    x = axis("recall (true positive rate)", UNIT, ticks=UNIT_TICKS)
    y = axis("precision", UNIT_WITH_HEADROOM, ticks=UNIT_TICKS)
    return figure([*guides, *traces], x, y, **gestures)


def roc_figure(ranking: Ranking, extra: Iterable[Trace] = (), titles: tuple[str, str] = ROC_TITLES) -> Figure:
    curve = roc_line(ranking, under=AREA, taus=vertex_taus(ranking))
    return roc_frame([curve, *extra, tau_dot("fpr", "recall")], direction_of(ranking), titles)


def pr_figure(ranking: Ranking, extra: Iterable[Trace] = ()) -> Figure:
    curve = pr_line(ranking, under=AREA, taus=vertex_taus(ranking))
    return pr_frame(ranking, [curve, *extra, tau_dot("recall", "precision")])


def pairs_figure(
    ranking: Ranking, ids: Vector, extra: Iterable[Trace] = (), pick: str | None = None
) -> Figure:
    """One cell a pair, on the unit square. Cells of one kind form a polygon, so any size costs O(n)."""
    x, y = ranking.table["fpr"], ranking.table["recall"]
    tied = np.flatnonzero((np.diff(x) > 0) & (np.diff(y) > 0))
    has_ties = len(tied) > 0
    tied = tied[np.maximum(x[tied + 1] - x[tied], y[tied + 1] - y[tied]) > LEAST_SEEN]
    left, right, bottom, top, gap = x[tied], x[tied + 1], y[tied], y[tied + 1], np.full(len(tied), np.nan)
    above_x, above_y = np.r_[x, 0], np.r_[y, 1]  # the curve, closed at the top left corner
    traces = [
        line(x, y, GOOD, width=0, shape="hv", under=translucent(GOOD, 0.28), name="in order"),
        line(above_x, above_y, BAD, width=0, shape="vh", inside=translucent(BAD, 0.75), name="out of order"),
        line(
            np.column_stack([left, right, right, left, gap]).ravel(),
            np.column_stack([bottom, bottom, top, top, gap]).ravel(),
            GOLD,
            width=0,
            inside=translucent(GOLD, 0.55),
            name="tied" if has_ties else None,
        ),
    ]
    is_positive = ranking.positive[ranking.order]
    negatives, positives = ranking.order[~is_positive], ranking.order[is_positive]
    if max(len(negatives), len(positives)) <= MAX_RULED_CELLS:
        columns, rows = (np.arange(1, len(items)) / len(items) for items in (negatives, positives))
        traces += [
            segments(columns, 0, columns, 1, PAPER, width=0.8),
            segments(0, rows, 1, rows, PAPER, width=0.8),
        ]
    traces += [roc_line(ranking, INK, width=1.6), *extra, tau_dot("fpr", "recall")]
    direction = direction_of(ranking)
    # The tooltip of a cell calls its pair in order if the positive is higher.
    scores = (ranking.scores[negatives], ranking.scores[positives]) if direction == HIGH else None
    return figure(
        traces,
        axis(f"negatives, {direction.superlative} score first", (0, 1), ticks={}),
        axis(f"positives, {direction.superlative} score first", (0, 1), ticks={}),
        cells=cells(ids[negatives], ids[positives], (0, 1), (0, 1), scores),
        pick=pick,
    )


def strip_figure(
    ranking: Ranking,
    ids: Vector,
    sweep: Sweep,
    ticks: Mapping[float, str] | None = None,
    *,
    hollow: bool = False,
) -> Figure:
    """Positives above the axis and negatives below it. Infinite scores stand at its ends."""
    kept = thinned(len(ids), MAX_STRIP_MARKS)
    low, high = sweep.range
    sides = [
        line(
            [AT_TAU, end, end, AT_TAU], [-1, -1, 1, 1], width=0, inside=translucent(CLASS_COLOUR[label], 0.09)
        )
        for label, end in ((sweep.sign, high), (-sweep.sign, low))
    ]
    traces = [*sides, rule(y=0, colour=MUTED, width=1)]
    size = float(np.interp(len(kept), [60, 200, 2000], [9.5, 7, 5]))
    for label in (1, -1):
        rows = kept[ranking.positive[kept] == (label == 1)]
        scores = ranking.scores[rows]
        x = np.clip(scores, low, high)
        y = label * (0.24 + 0.5 * (rows * 0.618034 % 1))  # an even scatter that each point keeps
        marks = markers(
            x,
            y,
            CLASS_COLOUR[label],
            symbol=CLASS_SYMBOL[label],
            size=size,
            width=0.6,
            ids=ids[rows],
            values=scores,
            hover="score",
            outcomes=OUTCOMES[label],
        )
        traces += [
            hollowed(marks) if hollow else marks,
            mistake_marks(x, y, scores, label=label, size=size, legend=False),
        ]
    traces += [
        rule(x=AT_TAU, width=2.5),
        markers([AT_TAU], [0], INK, size=21),
        labels([AT_TAU], [0], ["τ"], PAPER, size=15),
    ]
    return figure(
        traces, axis("", sweep.range, log=sweep.log, ticks=ticks), axis("", (-1, 1), ticks={}), tau="x"
    )
