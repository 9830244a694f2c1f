"""The grid of pairs under the ROC curve, with chosen and randomly drawn pairs, and the share of those in order."""

from collections.abc import Callable, Sequence

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.ranking_figures import MAX_RULED_CELLS, UNIT_TICKS, pairs_figure
from kviz.stage.frame import Figure, axis, figure
from kviz.stage.style import ACCENT, CLASS_COLOUR, CLASS_SYMBOL, INK, MUTED, PAPER, translucent
from kviz.stage.traces import Trace, labels, line, markers, rule
from kviz.topics.thresholds.maths.pairs import Draws

MARGIN = 0.03  # where the items stand, outside the unit square
MAX_NAMED = 8


def _centres(ranking: Ranking) -> Vector:
    """Where each negative's column, or each positive's row, has its middle."""
    hit = ranking.positive[ranking.order]
    centres = np.empty(len(hit))
    centres[ranking.order] = np.where(
        hit, (np.cumsum(hit) - 0.5) / ranking.n_positive, (np.cumsum(~hit) - 0.5) / ranking.n_negative
    )
    return centres


def _lane(centre: float, count: float, is_row: bool) -> Trace:
    along, across = [-2 * MARGIN, 1, 1, -2 * MARGIN], centre + np.array([-0.5, -0.5, 0.5, 0.5]) / count
    x, y = (along, across) if is_row else (across, along)
    return line(x, y, ACCENT, 2.5, inside=translucent(ACCENT, 0.08))


def grid_figure(
    ranking: Ranking, ids: Vector, name: Callable[[int], str], chosen: Sequence[int], draws: Draws, pick: str
) -> Figure:
    """The grid on ROC's own axes. Each item stands at the head of its row or column, while there is room."""
    centres, extra = _centres(ranking), []
    counts = {1: ranking.n_positive, -1: ranking.n_negative}
    for item in chosen:
        is_row = ranking.positive[item]
        extra.append(_lane(centres[item], counts[1 if is_row else -1], is_row))
    for label, count in counts.items():
        if count > 6 * MAX_RULED_CELLS:
            continue
        items = np.flatnonzero(ranking.positive == (label == 1))
        x, y = (np.full(len(items), -MARGIN), centres[items])[::label]
        size = float(np.clip(350 / count, 5, 13))
        marks = x, y, CLASS_COLOUR[label], CLASS_SYMBOL[label], size
        extra.append(markers(*marks, width=0.5, ids=ids[items], values=ranking.scores[items], hover="score"))
        if count <= MAX_NAMED:
            x, y = (np.full(len(items), 0.005), centres[items])[::label]
            position = "middle right" if label == 1 else "top center"
            extra.append(labels(x, y, [name(item) for item in items.tolist()], INK, 15, position))
    if len(draws.credit):
        # Scattered within their cells, so that a pair drawn twice shows twice.
        scatter = np.random.RandomState(0).uniform(-0.4, 0.4, (len(draws.credit), 2))
        x = centres[draws.negatives] + scatter[:, 0] / counts[-1]
        y = centres[draws.positives] + scatter[:, 1] / counts[1]
        extra.append(markers(x, y, INK, size=5 if len(x) <= 300 else 3, width=0, opacity=0.7, name="drawn"))
        extra.append(markers(x[-1:], y[-1:], ACCENT, "star", 16, name="last drawn"))
    found = pairs_figure(ranking, ids, extra, pick)
    span = (-2 * MARGIN, 1.01)
    found["layout"] |= {
        "xaxis": axis(
            "● negatives by falling score: false positive rate", span, ticks=UNIT_TICKS, grid=False
        ),
        "yaxis": axis("▲ positives by falling score: recall", span, ticks=UNIT_TICKS, grid=False),
    }
    return found


def item_badges(X: Matrix, positive: Vector, ids: Vector) -> list[Trace]:
    """Numbered marks on the plane, in their classes' shapes, with number 1 on top."""
    traces = []
    for place in reversed(range(len(X))):
        label, (x, y) = 1 if positive[place] else -1, X[place : place + 1].T
        traces += [
            markers(
                x, y, CLASS_COLOUR[label], CLASS_SYMBOL[label], 16, outline=INK, ids=ids[place : place + 1]
            ),
            labels(x, y, [str(place + 1)], PAPER, 12),
        ]
    return traces


def running_figure(auc: float, draws: Draws, most: int) -> Figure:
    """The running share, within the funnel of two standard errors that it would keep without ties."""
    counts = np.geomspace(1, most, 60)
    reach = 2 * np.sqrt(auc * (1 - auc) / counts)
    funnel = np.clip(np.r_[auc + reach, (auc - reach)[::-1]], 0, 1)
    drawn = np.arange(1, len(draws.share) + 1)
    traces = [
        line(np.r_[counts, counts[::-1]], funnel, MUTED, 0, inside=translucent(MUTED, 0.14)),
        rule(y=auc, colour=INK, dash="dash"),
        labels([most], [auc], ["AUC"], INK, 13, "bottom left" if auc > 0.5 else "top left"),
        line(drawn, draws.share),
        markers(drawn[-1:], draws.share[-1:], ACCENT, size=10),
    ]
    x = axis("pairs drawn", (1, most), log=True)
    return figure(traces, x, axis("in order", (-0.04, 1.04), ticks=UNIT_TICKS))
