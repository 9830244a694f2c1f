"""The sorted list, and the ROC and PR curves as far as τ has come down it."""

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.confusion import MeasureName
from kviz.metrics.direction import direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.ranking_figures import (
    AREA,
    pr_frame,
    pr_line,
    roc_frame,
    roc_line,
    tau_dot,
    vertex_taus,
)
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.protocol import Figure, Sweep, Trace
from kviz.stage.style import ACCENT, CLASS_COLOUR, FAINT, GOLD, GRID, INK, MUTED, PAPER, translucent
from kviz.stage.traces import labels, line, markers, scrolled, segments
from kviz.topics.thresholds.measure_figures import class_markers
from kviz.topics.thresholds.scores import Scores

ROWS_IN_VIEW = 16
ROWS_SENT = 600  # a longer list is sent in part, around τ
MAX_STEPS = 2000  # beyond this, steps are smaller than a pixel
MAX_DOTS = 40
START, UP, RIGHT, DIAGONAL = range(4)
MARK_X, FLIP_X = 0.17, 0.92


def step_kinds(ranking: Ranking) -> Vector:
    """For each row, how the ROC curve came to its vertex."""
    up = np.diff(ranking.tp, prepend=0) > 0
    right = np.diff(ranking.fp, prepend=0) > 0
    return np.select([up & right, up, right], [DIAGONAL, UP, RIGHT], default=START).astype("u1")


def list_tops(ranking: Ranking) -> Vector:
    """For each row, how many items have scrolled out of view, so that τ stays in the middle."""
    return np.clip(ranking.tp + ranking.fp - ROWS_IN_VIEW // 2, 0, max(len(ranking.order) - ROWS_IN_VIEW, 0))


def _digits(ranking: Ranking) -> int:
    """How many digits tell most neighbouring scores apart: more for a long list, or far from zero."""
    finite = ranking.thresholds[np.isfinite(ranking.thresholds)]
    if len(finite) < 2:
        return 4
    gaps_from_zero = np.abs(finite).max() / np.ptp(finite) * len(finite)
    return int(np.clip(1.6 + np.log10(gaps_from_zero), 4, 9))


def _written(score: float, digits: int) -> str:
    return typeset(f"{score:.{digits}g}").replace("inf", "∞")


def list_figure(scores: Scores, sweep: Sweep, *, top: int) -> Figure:
    """The list around place `top`. Its marks call the action "place", and its ± buttons call "flip".

    With the sweep's columns "top" and "cut", place p is at y = p + ½ − top, and τ's line is at y = cut.
    """
    ranking = scores.ranking
    count = len(ranking.order)
    first = max(min(top - ROWS_SENT // 2, count - ROWS_SENT), 0)
    items = ranking.order[first : first + ROWS_SENT]
    cut = sweep.at("cut")
    traces = [
        line([0, 1, 1, 0], [0, 0, cut, cut], INK, width=0, inside=translucent(CLASS_COLOUR[1], 0.1)),
        *(scrolled(trace, sweep.at("top")) for trace in _rows(scores, items, first=first)),
        line([0, 1], [cut, cut], INK),
        markers([0.05], [cut], INK, size=21),
        labels([0.05], [cut], ["τ"], PAPER, size=15),
    ]
    if first > 0:
        traces.append(_catching_up(ranking.scores[items[0]], is_last=False))
    if first + len(items) < count:
        traces.append(_catching_up(ranking.scores[items[-1]], is_last=True))
    if count <= ROWS_IN_VIEW:  # a list that scrolled would run away from the pointer
        traces.append(
            line(np.zeros(len(ranking.tp)), ranking.tp + ranking.fp, INK, width=0, taus=vertex_taus(ranking))
        )
    height = max(min(count, ROWS_IN_VIEW), 5)
    margin = 0.03 * height
    x, y = axis("", (0, 1), visible=False), axis("", (height + margin, -margin), visible=False)
    return figure(traces, x, y, pick="flip")


def _text_size(digits: int, count: int) -> float:
    if digits > 5:
        return 11.5
    return 18 if count <= 8 else 14


def _rows(scores: Scores, items: Vector, *, first: int) -> list[Trace]:
    """Each item's mark, name, score and ± button, from place `first` down."""
    ranking, ids = scores.ranking, scores.ids
    falling = ranking.scores[items]
    ones = np.ones(len(items))
    y = first + 0.5 + np.arange(len(items))
    tied = y[1:][falling[1:] == falling[:-1]]
    digits = _digits(ranking)
    size = _text_size(digits, len(ranking.order))
    names = [scores.name(item) for item in items]
    numbers = [_written(score, digits) for score in falling]
    traces = [
        segments(MARK_X, tied - 1, MARK_X, tied, GOLD, width=5, name="tied" if len(tied) else None),
        labels(0.25 * ones, y, names, INK, size=size, position="middle right"),
        labels(0.85 * ones, y, numbers, INK, size=size, position="middle left"),
        markers(FLIP_X * ones, y, GRID, symbol="square", size=19, ids=ids[items], hover="Change this label"),
        labels(FLIP_X * ones, y, ["±"] * len(items), INK, size=15),
    ]
    for label in CLASS_COLOUR:
        in_class = ranking.positive[items] == (label == 1)
        traces.append(
            class_markers(
                MARK_X * ones[in_class],
                y[in_class],
                label,
                size=max(size + 2, 15),
                ids=ids[items[in_class]],
                handle="place",
                hover="Drag up or down",
            )
        )
    return traces


def _catching_up(edge: float, *, is_last: bool) -> Trace:
    """A note that appears once τ has left the part of the list that was sent."""
    y = ROWS_IN_VIEW / 2 + (1 if is_last else -1)
    words = ["Release τ to update the list."]
    return labels([0.5], [y], words, MUTED, size=14, when=(np.array([edge]), is_last))


def _dots(ranking: Ranking, x: MeasureName, y: MeasureName) -> list[Trace]:
    """τ's dot, and for a short list a dot on each vertex that τ has passed."""
    passed = markers(ranking.table[x], ranking.table[y], INK, size=6, when=(vertex_taus(ranking), True))
    return [passed, tau_dot(x, y)] if len(ranking.thresholds) <= MAX_DOTS else [tau_dot(x, y)]


def growing_roc(ranking: Ranking) -> Figure:
    """The ROC curve as far as τ, with each step in the colour of its class. The rest is faint."""
    x, y = ranking.table["fpr"], ranking.table["recall"]
    taus = vertex_taus(ranking)
    kinds = step_kinds(ranking)
    traces = [
        roc_line(ranking, FAINT, width=1.5, taus=taus),
        roc_line(ranking, ACCENT, width=0, under=AREA, when=(taus, True)),
    ]
    for kind, colour in ((UP, CLASS_COLOUR[1]), (RIGHT, CLASS_COLOUR[-1]), (DIAGONAL, GOLD)):
        k = np.flatnonzero(kinds == kind)
        traces.append(
            segments(x[k - 1], y[k - 1], x[k], y[k], colour, width=3.5, when=(np.repeat(taus[k], 3), True))
        )
    traces += _dots(ranking, "fpr", "recall")
    return roc_frame(traces, direction_of(ranking))


def growing_pr(ranking: Ranking) -> Figure:
    taus = vertex_taus(ranking)
    traces = [
        pr_line(ranking, FAINT, width=1.5, taus=taus),
        pr_line(ranking, ACCENT, width=3, under=AREA, when=(taus, True)),
    ]
    return pr_frame(ranking, [*traces, *_dots(ranking, "recall", "precision")])
