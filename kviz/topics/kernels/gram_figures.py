"""A Gram matrix and its eigenvalues."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.stage.frame import axis, cells, figure, typeset
from kviz.stage.protocol import Axis, Figure, Trace
from kviz.stage.protocol.figures import ColourScale
from kviz.stage.style import ACCENT, BAD, GOLD, INK, MUTED, PAPER, SEQUENTIAL, translucent
from kviz.stage.sweep import round_up
from kviz.stage.traces import bars, heatmap, rule

# A similarity belongs to neither class.
SIGNED: ColourScale = [(0, translucent(GOLD, 0.55)), (0.5, PAPER), (1, ACCENT)]
BEHIND_POINTS: ColourScale = [(0, PAPER), (1, translucent(ACCENT, 0.6))]
DECADES = 12  # of eigenvalues on view. Below them lies rounding.


def similarity_map(xs: Vector, ys: Vector, z: Matrix, typical: Vector, *, of_plane: bool = True) -> Trace:
    """Values of K, on a scale that suits nearly all of the `typical` ones.

    A map of the plane is smooth, and pale enough to draw points on. A matrix is neither.
    """
    sizes = np.abs(typical)
    limit = round_up(float(np.quantile(sizes, 0.98) or sizes.max()))
    unsigned = BEHIND_POINTS if of_plane else SEQUENTIAL
    low, scale = (-limit, SIGNED) if np.min(typical) < 0 else (0, unsigned)
    return heatmap(xs, ys, z, low=low, high=limit, scale=scale, title="K", smooth=of_plane)


def class_axis(y: Vector, *, backwards: bool = False, words: bool = True) -> Axis:
    """One unit for each item, with the positives first. Ticks name the two blocks."""
    count, positives = len(y), int((y == 1).sum())
    names = ("▲ positives", "● negatives") if words else ("▲", "●")
    blocks = zip((0, positives), (positives, count), names, strict=True)
    ticks = {(start + end) / 2: name for start, end, name in blocks if end > start}
    return axis("", (count, 0) if backwards else (0, count), ticks=ticks, grid=False)


def gram_figure(
    gram: Matrix,
    *,
    y: Vector,
    ids: Vector,
    typical: Vector,
    extra: Sequence[Trace] = (),
    pick: str | None = None,
) -> Figure:
    """Items must be sorted with the positives first. A cell lights the two items that it compares."""
    count, positives = len(y), int((y == 1).sum())
    centres = np.arange(count) + 0.5
    traces = [
        similarity_map(centres, centres, gram, typical, of_plane=False),
        rule(x=positives, colour=INK, width=1),
        rule(y=positives, colour=INK, width=1),
        *extra,
    ]
    across, down = class_axis(y, words=count > 4), class_axis(y, backwards=True, words=False)
    return figure(traces, across, down, equal=True, cells=cells(ids, ids, (0, count), (0, count)), pick=pick)


def _log_scale(values: Vector) -> tuple[Vector, Axis]:
    """The heights of eigenvalues by the logarithms of their sizes, and the axis that names them."""
    top = int(np.ceil(np.log10(np.abs(values).sum() or 1.0)))
    heights = np.sign(values) * np.maximum(np.log10(np.abs(values) + 1e-320) - top + DECADES, 0.2)
    negative = values < 0
    signs = {1: "", -1: "−"} if negative.any() else {1: ""}
    ticks = {
        float(sign * height): mark + typeset(f"{10.0 ** (top - DECADES + height):g}".replace("e-0", "e-"))
        for sign, mark in signs.items()
        for height in range(DECADES, 0, -3 * len(signs))
    }
    span = (-DECADES - 0.5 if negative.any() else 0, DECADES + 0.5)
    return heights, axis("log scale", span, ticks=ticks | {0: "0"})


def eigenvalue_figure(values: Vector, *, log_scale: bool) -> Figure:
    """Largest first. Negative ones hang below the axis."""
    heights, up = _log_scale(values) if log_scale else (values, axis("eigenvalue"))
    rank = np.arange(1, len(values) + 1)
    width = 1 if len(values) > 60 else 0.8
    traces = [
        bars(rank[rows], heights[rows], colour, width=width, hover=_hover_texts(values[rows]))
        for rows, colour in ((values > 0, ACCENT), (values < 0, BAD))
    ]
    across = axis("eigenvalues, largest first", (0, len(values) + 1), grid=False)
    return figure([*traces, rule(y=0, colour=MUTED, width=1)], across, up)


def _hover_texts(values: Vector) -> list[str]:
    return [typeset(f"eigenvalue {value:.4g}") for value in values]
