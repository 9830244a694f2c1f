"""Pictures of a kernel machine's coefficients, one for each training point, and of two machines' scores."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.sources import Points
from kviz.shared_panels.plane import class_marks, mark_size
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.protocol import Figure, Trace
from kviz.stage.style import BAD, CLASS_COLOUR, MUTED, translucent
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, line, marks_at, rule
from kviz.topics.probabilities.figures import flip_rings, score_span

FEW_POINTS = 40  # so few have room for full-size marks even in a small panel


def sized_marks(points: Points, coef: Vector, largest: float, *, is_small: bool) -> list[Trace]:
    """Draw the points with areas that grow with their coefficients. Those at exactly 0 are small and grey."""
    train = points.train
    ids = points.ids("train")
    used = coef != 0
    is_crowded = is_small and len(coef) > FEW_POINTS
    size = (1 if is_crowded else 1.5) * mark_size(len(coef))
    sizes = size * np.sqrt(0.2 + 1.3 * np.abs(coef[used]) / largest)
    return [
        marks_at(
            train.X[~used],
            MUTED,
            size=2.5 if is_crowded else 5.5,
            width=0,
            ids=ids[~used],
            hover="coefficient 0",
            name=None if is_small or used.all() else "not needed: its coefficient is 0",
        ),
        *class_marks(train.take(used), ids[used], legend=not is_small, size=sizes, width=0.5),
    ]


def point_bars(heights: Vector, y: Vector, order: Vector, name: str, reach: float | None = None) -> Figure:
    """A bar for each training point, in the given order, on an axis that ends at `reach`."""
    traces = [rule(y=0, colour=MUTED, width=1)]
    for label, colour in CLASS_COLOUR.items():
        places = np.flatnonzero(y[order] == label)
        rows = order[places]
        shown = heights[rows]
        traces.append(bars(places + 1, shown, colour, width=1, ids=rows, hover=f"{name} =", values=shown))
    reach = reach or round_up(float(np.abs(heights).max()))
    span = (-reach if heights.min() < 0 else 0, reach)
    ticks = {at: typeset(f"{at:g}") for at in (*span, 0)}
    return figure(traces, axis("", (0, len(y) + 1), ticks={}), axis("", span, ticks=ticks))


def agreement_figure(points: Points, split: str, svm: Vector, klr: Vector) -> Figure:
    """Each point at its two scores. Far outliers stand at the edges."""
    (left, right), (bottom, top) = spans = score_span(svm), score_span(klr)
    X = np.clip(np.column_stack([svm, klr]), *np.transpose(spans))
    size = 0.75 * mark_size(len(svm))
    quarters = [left, 0, 0, right, right, left], [top, top, bottom, bottom, 0, 0]
    traces = [
        line(*quarters, BAD, width=0, inside=translucent(BAD, 0.08)),
        rule(x=0, colour=MUTED, width=1),
        rule(y=0, colour=MUTED, width=1),
        *class_marks(points.part(split), points.ids(split), size=size, X=X, width=0.6),
        flip_rings(X, (svm >= 0) != (klr >= 0), size, "they disagree"),
    ]
    moved = np.count_nonzero((X[:, 0] != svm) | (X[:, 1] != klr))
    title = f"SVM score ({moved:,} drawn at the edges)" if moved else "SVM score"
    return figure(traces, axis(title, spans[0], grid=False), axis("KLR score", spans[1], grid=False))
