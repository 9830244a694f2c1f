"""The grid of pairs under the ROC curve, with chosen and randomly drawn pairs, and the share of those in order."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import thinned
from kviz.shared_panels.ranking_figures import MAX_RULED_CELLS, UNIT_TICKS, pairs_figure
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Trace
from kviz.stage.protocol.figures import TextPosition
from kviz.stage.style import ACCENT, BAD, INK, MUTED, PAPER, translucent
from kviz.stage.traces import labels, line, markers, rule, segments
from kviz.topics.thresholds.maths.pairs import Draws, partners
from kviz.topics.thresholds.measure_figures import class_markers
from kviz.topics.thresholds.scores import Scores

MARGIN = 0.03  # where the items stand, outside the unit square
MAX_NAMED = 8
MAX_THREADS = 200


def _centres(ranking: Ranking) -> Vector:
    """Where each negative's column, or each positive's row, has its middle."""
    is_positive = ranking.positive[ranking.order]
    centres = np.empty(len(is_positive))
    centres[ranking.order] = np.where(
        is_positive,
        (np.cumsum(is_positive) - 0.5) / ranking.n_positive,
        (np.cumsum(~is_positive) - 0.5) / ranking.n_negative,
    )
    return centres


def _lane(ranking: Ranking, centre: float, *, is_row: bool) -> Trace:
    """The outline of one row, or one column."""
    count = ranking.n_positive if is_row else ranking.n_negative
    along = np.array([-2 * MARGIN, 1, 1, -2 * MARGIN])
    across = centre + np.array([-0.5, -0.5, 0.5, 0.5]) / count
    x, y = (along, across) if is_row else (across, along)
    return line(x, y, ACCENT, inside=translucent(ACCENT, 0.08))


def _heads(scores: Scores, centres: Vector, label: int) -> list[Trace]:
    """One class's items at the heads of their rows or columns, while there is room."""
    ranking = scores.ranking
    is_row = label == 1
    items = np.flatnonzero(ranking.positive == is_row)
    if len(items) > 6 * MAX_RULED_CELLS:
        return []

    def places(inset: float) -> tuple[Vector, Vector]:
        edge = np.full(len(items), inset)
        return (edge, centres[items]) if is_row else (centres[items], edge)

    marks = class_markers(
        *places(-MARGIN),
        label,
        size=float(np.clip(350 / len(items), 5, 13)),
        width=0.5,
        ids=scores.ids[items],
        values=ranking.scores[items],
        hover="score",
    )
    if len(items) > MAX_NAMED:
        return [marks]
    names = [scores.name(item) for item in items.tolist()]
    position: TextPosition = "middle right" if is_row else "top center"
    return [marks, labels(*places(0.005), names, INK, size=15, position=position)]


def _drawn_marks(ranking: Ranking, centres: Vector, draws: Draws) -> list[Trace]:
    """A mark for each random pair, scattered within its cell so that a pair drawn twice shows twice."""
    scatter = np.random.RandomState(0).uniform(-0.4, 0.4, (len(draws.credit), 2))
    x = centres[draws.negatives] + scatter[:, 0] / ranking.n_negative
    y = centres[draws.positives] + scatter[:, 1] / ranking.n_positive
    return [
        markers(x, y, INK, size=5 if len(x) <= 300 else 3, width=0, opacity=0.7, name="drawn"),
        markers(x[-1:], y[-1:], ACCENT, symbol="star", size=16, name="last drawn"),
    ]


def grid_figure(scores: Scores, chosen: Sequence[int], draws: Draws) -> Figure:
    """The grid on ROC's own axes, with the rows and columns of the `chosen` items outlined."""
    ranking = scores.ranking
    centres = _centres(ranking)
    extra = [_lane(ranking, centres[item], is_row=ranking.positive[item]) for item in chosen]
    for label in (1, -1):
        extra += _heads(scores, centres, label)
    if len(draws.credit):
        extra += _drawn_marks(ranking, centres, draws)
    made = pairs_figure(ranking, scores.ids, extra, pick="pick")
    span, order = (-2 * MARGIN, 1.01), f"{scores.direction.superlative} score first"
    made["layout"]["xaxis"] = axis(f"● negatives, {order}", span, ticks=UNIT_TICKS, grid=False)
    made["layout"]["yaxis"] = axis(f"▲ positives, {order}", span, ticks=UNIT_TICKS, grid=False)
    return made


def item_badges(X: Matrix, positive: Vector, ids: Vector) -> list[Trace]:
    """Numbered marks on the plane, in their classes' shapes, with number 1 on top."""
    traces = []
    for place in reversed(range(len(X))):
        label = 1 if positive[place] else -1
        x, y = X[place : place + 1].T
        traces += [
            class_markers(x, y, label, size=16, outline=INK, ids=ids[place : place + 1]),
            labels(x, y, [str(place + 1)], PAPER, size=12),
        ]
    return traces


def threads(ranking: Ranking, X: Matrix, chosen: Sequence[int]) -> Trace:
    """Lines on the plane: between a chosen pair, or from one item to those that it is out of order with."""
    if len(chosen) == 2:
        ends = np.array(chosen[1:])
        colour, width, name = ACCENT, 3, "chosen pair"
    else:
        _, _, ends = partners(ranking, chosen[0])
        colour, width, name = BAD, 1, "out of order"
    if len(ends) > MAX_THREADS:
        ends = ends[thinned(len(ends), MAX_THREADS)]
        name += f" ({MAX_THREADS} drawn)"
    x, y = X[chosen[0]]
    return segments(x, y, X[ends, 0], X[ends, 1], colour, width=width, opacity=0.8, name=name)


def receded(trace: Trace) -> Trace:
    """The trace, with any marks smaller and fainter."""
    if "marker" not in trace:
        return trace
    size = trace["marker"]["size"]
    smaller = 0.65 * size if isinstance(size, int | float) else 0.65 * np.asarray(size)
    return {**trace, "marker": {**trace["marker"], "size": smaller}, "opacity": 0.75}


def running_figure(auc: float, draws: Draws, most: int) -> Figure:
    """The running share, within the funnel of two standard errors that it would keep without ties."""
    counts = np.geomspace(1, most, 60)
    reach = 2 * np.sqrt(auc * (1 - auc) / counts)
    funnel = np.clip(np.r_[auc + reach, (auc - reach)[::-1]], 0, 1)
    drawn = np.arange(1, len(draws.share) + 1)
    traces = [
        line(np.r_[counts, counts[::-1]], funnel, MUTED, width=0, inside=translucent(MUTED, 0.14)),
        rule(y=auc, dash="dash"),
        labels([most], [auc], ["AUC"], INK, size=13, position="bottom left" if auc > 0.5 else "top left"),
        line(drawn, draws.share),
        markers(drawn[-1:], draws.share[-1:], ACCENT, size=10),
    ]
    x = axis("pairs drawn", (1, most), log=True)
    return figure(traces, x, axis("share in order", (-0.04, 1.04), ticks=UNIT_TICKS))
