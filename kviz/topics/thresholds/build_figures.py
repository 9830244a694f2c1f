"""The sorted list, and the ROC and PR curves as far as τ has come down it."""

from collections.abc import Callable

import numpy as np

from kviz.arrays import Vector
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
from kviz.stage.frame import Figure, axis, figure, typeset
from kviz.stage.style import (
    ACCENT,
    CLASS_COLOUR,
    CLASS_SYMBOL,
    FAINT,
    GOLD,
    GRID,
    INK,
    MUTED,
    PAPER,
    translucent,
)
from kviz.stage.sweep import at
from kviz.stage.traces import Trace, labels, line, markers, scrolled, segments

ROWS_IN_VIEW = 16
ROWS_SENT = 600  # a longer list is sent in part, around τ
MAX_STEPS = 2000  # beyond this, steps are smaller than a pixel
MAX_DOTS = 40
START, UP, RIGHT, DIAGONAL = range(4)
MARK_X, FLIP_X = 0.17, 0.92


def step_kinds(ranking: Ranking) -> Vector:
    """For each row, how the ROC curve came to its vertex."""
    up, right = (np.diff(count, prepend=0) > 0 for count in (ranking.tp, ranking.fp))
    return (UP * up + RIGHT * right).astype("u1")


def list_tops(ranking: Ranking) -> Vector:
    """For each row, how many items have scrolled out of view, so that τ stays in the middle."""
    return np.clip(ranking.tp + ranking.fp - ROWS_IN_VIEW // 2, 0, max(len(ranking.order) - ROWS_IN_VIEW, 0))


def _digits(ranking: Ranking) -> int:
    """Enough to tell most neighbours apart: more for a long list, or for scores far from zero."""
    finite = ranking.thresholds[np.isfinite(ranking.thresholds)]
    if len(finite) < 2:
        return 4
    gaps_from_zero = np.abs(finite).max() / (finite[0] - finite[-1]) * len(finite)
    return int(np.clip(1.6 + np.log10(gaps_from_zero), 4, 9))


def _written(score: float, digits: int) -> str:
    return typeset(f"{score:.{digits}g}").replace("inf", "∞")


def list_figure(
    ranking: Ranking, ids: Vector, name: Callable[[int], str], top: int, move: str, flip: str
) -> Figure:
    """Place p, from the top, is at y = p + ½ − at("top"). τ's line is at y = at("cut")."""
    count = len(ranking.order)
    first = max(min(top - ROWS_SENT // 2, count - ROWS_SENT), 0)
    items = ranking.order[first : first + ROWS_SENT]
    y, scores, ones = first + 0.5 + np.arange(len(items)), ranking.scores[items], np.ones(len(items))
    tied = y[1:][scores[1:] == scores[:-1]]
    digits = _digits(ranking)
    size = 11.5 if digits > 5 else 18 if count <= 8 else 14
    rows = [
        segments(MARK_X, tied - 1, MARK_X, tied, GOLD, 5, name="tied" if len(tied) else None),
        labels(0.25 * ones, y, [name(item) for item in items], INK, size, "middle right"),
        labels(0.85 * ones, y, [_written(score, digits) for score in scores], INK, size, "middle left"),
        markers(FLIP_X * ones, y, GRID, "square", 19, ids=ids[items], hover="Flip this label"),
        labels(FLIP_X * ones, y, ["±"] * len(items), INK, 15),
    ]
    for label, colour in CLASS_COLOUR.items():
        own = ranking.positive[items] == (label == 1)
        marks = MARK_X * ones[own], y[own], colour, CLASS_SYMBOL[label], max(size + 2, 15)
        rows.append(markers(*marks, ids=ids[items[own]], handle=move, hover="Drag up or down"))
    cut, height = at("cut"), max(min(count, ROWS_IN_VIEW), 5)
    traces = [
        line([0, 1, 1, 0], [0, 0, cut, cut], INK, 0, inside=translucent(CLASS_COLOUR[1], 0.1)),
        *(scrolled(trace, at("top")) for trace in rows),
        line([0, 1], [cut, cut], INK, 2.5),
        markers([0.05], [cut], INK, size=21),
        labels([0.05], [cut], ["τ"], PAPER, 15),
        *(_catching_up(scores[0], False) if first else ()),
        *(_catching_up(scores[-1], True) if first + len(items) < count else ()),
    ]
    if count <= ROWS_IN_VIEW:  # a list that scrolled would run away from the pointer
        traces.append(
            line(np.zeros(len(ranking.tp)), ranking.tp + ranking.fp, INK, 0, taus=vertex_taus(ranking))
        )
    margin = 0.03 * height
    return figure(
        traces,
        axis("", (0, 1), visible=False),
        axis("", (height + margin, -margin), visible=False),
        pick=flip,
    )


def _catching_up(edge: float, is_lowest: bool) -> list[Trace]:
    """Shows once τ has left the part of the list that was sent."""
    y = ROWS_IN_VIEW / 2 + (1 if is_lowest else -1)
    return [
        labels([0.5], [y], ["The list follows when τ rests."], MUTED, 14, when=(np.array([edge]), is_lowest))
    ]


def _dots(ranking: Ranking, x: str, y: str) -> Trace | None:
    if len(ranking.thresholds) > MAX_DOTS:
        return None
    return markers(ranking.table[x], ranking.table[y], INK, size=6, when=(vertex_taus(ranking), True))


def growing_roc(ranking: Ranking) -> Figure:
    """Each step has the colour of what caused it. The rest of the curve is faint."""
    x, y, taus, kinds = (
        ranking.table["fpr"],
        ranking.table["recall"],
        vertex_taus(ranking),
        step_kinds(ranking),
    )
    traces = [
        roc_line(ranking, FAINT, 1.5, taus=taus),
        roc_line(ranking, ACCENT, 0, under=AREA, when=(taus, True)),
    ]
    for kind, colour in ((UP, CLASS_COLOUR[1]), (RIGHT, CLASS_COLOUR[-1]), (DIAGONAL, GOLD)):
        k = np.flatnonzero(kinds == kind)
        traces.append(
            segments(x[k - 1], y[k - 1], x[k], y[k], colour, 3.5, when=(np.repeat(taus[k], 3), True))
        )
    return roc_frame([*traces, _dots(ranking, "fpr", "recall"), tau_dot("fpr", "recall")])


def growing_pr(ranking: Ranking) -> Figure:
    taus = vertex_taus(ranking)
    traces = [
        pr_line(ranking, FAINT, 1.5, taus=taus),
        pr_line(ranking, ACCENT, 3, under=AREA, when=(taus, True)),
    ]
    return pr_frame(ranking, [*traces, _dots(ranking, "recall", "precision"), tau_dot("recall", "precision")])
