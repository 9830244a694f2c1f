"""Makes the traces of a figure. A `name` puts a trace in the legend."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from kviz.arrays import Matrix, Vector
from kviz.stage.protocol.figures import (
    Colour,
    ColourScale,
    Coordinates,
    Dash,
    Ids,
    LineShape,
    Live,
    Numbers,
    Outcomes,
    Symbol,
    TextPosition,
    Texts,
    Trace,
    TraceMeta,
    When,
)
from kviz.stage.sparse_dicts import without_none
from kviz.stage.style import ACCENT, DIVERGING, INK, PAPER


class MarkStyle(TypedDict, total=False):
    symbol: Symbol | Sequence[Symbol] | Vector  # an "-open" one is a ring of `width`
    size: float | Numbers
    outline: Colour
    width: float
    opacity: float
    handle: str | None


class MarkOptions(MarkStyle, total=False):
    name: str | None
    ids: Ids | None
    hover: Texts | None  # the tooltip, which ends with the mark's entry in `values`
    values: Numbers | None
    when: When | None
    outcomes: Outcomes | None  # needs the scores as `values`
    taus: Numbers | None


class LineOptions(TypedDict, total=False):
    width: float
    dash: Dash
    shape: LineShape
    under: Colour | None  # fills down to y = 0
    inside: Colour | None  # fills each closed piece
    arrow: bool
    opacity: float
    name: str | None
    when: When | None
    taus: Numbers | None


def markers(x: Coordinates, y: Coordinates, colour: Texts = INK, **options: Unpack[MarkOptions]) -> Trace:
    """`colour`, `symbol`, `size` and `hover` are one value for all marks, or one for each."""
    meta = TraceMeta(
        ids=options.get("ids"),
        handle=options.get("handle"),
        when=options.get("when"),
        outcomes=options.get("outcomes"),
        taus=options.get("taus"),
    )
    return without_none(
        Trace(
            type="scatter",
            mode="markers",
            x=x,
            y=y,
            marker={
                "color": colour,
                "symbol": options.get("symbol", "circle"),
                "size": options.get("size", 9),
                "line": {"color": options.get("outline", PAPER), "width": options.get("width", 1)},
            },
            opacity=options.get("opacity", 1),
            customdata=options.get("values"),
            hovertext=options.get("hover"),
            name=options.get("name"),
            showlegend=options.get("name") is not None,
            meta=without_none(meta),
        )
    )


def line(
    x: Coordinates | None,
    y: Coordinates | None,
    colour: Colour = ACCENT,
    **options: Unpack[LineOptions],
) -> Trace:
    """NaN breaks the line. Without x or y it runs across the plot, and `figure` supplies its ends."""
    width, under, inside = options.get("width", 2.5), options.get("under"), options.get("inside")
    trace = Trace(
        type="scatter",
        mode="lines",
        x=x,
        y=y,
        line={
            "color": colour,
            "width": width,
            "dash": options.get("dash", "solid"),
            "shape": options.get("shape", "linear"),
        },
        opacity=options.get("opacity", 1),
        fillcolor=under or inside,
        name=options.get("name"),
        showlegend=options.get("name") is not None,
        meta=without_none(TraceMeta(when=options.get("when"), taus=options.get("taus"))),
    )
    if under or inside:
        trace["fill"] = "tozeroy" if under else "toself"
    if options.get("arrow"):
        trace["mode"] = "lines+markers"
        trace["marker"] = {"symbol": "arrow", "angleref": "previous", "size": 6 + 3 * width, "color": colour}
    return without_none(trace)


def marks_at(places: ArrayLike, colour: Texts = INK, **options: Unpack[MarkOptions]) -> Trace:
    """Marks at one (x, y) pair, or at a row of them."""
    x, y = np.reshape(places, (-1, 2)).T
    return markers(x, y, colour, **options)


def line_through(places: ArrayLike, colour: Colour = ACCENT, **options: Unpack[LineOptions]) -> Trace:
    x, y = np.reshape(places, (-1, 2)).T
    return line(x, y, colour, **options)


def segments(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    colour: Colour = ACCENT,
    **options: Unpack[LineOptions],
) -> Trace:
    """Many separate straight lines as one trace."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    xs, ys = np.column_stack([x0, x1, gap]), np.column_stack([y0, y1, gap])
    return line(xs.ravel(), ys.ravel(), colour, **options)


def rule(
    *,
    x: float | Live | None = None,
    y: float | Live | None = None,
    colour: Colour = INK,
    **options: Unpack[LineOptions],
) -> Trace:
    """A line right across the plot at one x or one y."""
    options.setdefault("width", 1.5)
    return line(None if x is None else [x, x], None if y is None else [y, y], colour, **options)


def labels(
    x: Coordinates,
    y: Coordinates,
    texts: Texts,
    colour: Colour = INK,
    *,
    size: float = 13,
    position: TextPosition = "middle center",
    when: When | None = None,
) -> Trace:
    """Text at points. `position` says where the text lies, seen from its point."""
    return Trace(
        type="scatter",
        mode="text",
        x=x,
        y=y,
        text=texts,
        textposition=position,
        textfont={"color": colour, "size": size},
        showlegend=False,
        meta=without_none(TraceMeta(when=when)),
    )


def bars(
    x: Numbers,
    y: Numbers,
    colour: Texts = ACCENT,
    *,
    width: float = 0.8,
    base: float | Numbers | None = None,
    horizontal: bool = False,
    opacity: float = 1,
    name: str | None = None,
    ids: Ids | None = None,
    hover: Texts | None = None,
    values: Numbers | None = None,
) -> Trace:
    """Bars of length y at x (or of length x at y, if `horizontal`), starting from `base` or zero."""
    return without_none(
        Trace(
            type="bar",
            x=x,
            y=y,
            marker={"color": colour},
            width=width,
            base=base,
            orientation="h" if horizontal else "v",
            opacity=opacity,
            hovertext=hover,
            customdata=values,
            name=name,
            showlegend=name is not None,
            meta=without_none(TraceMeta(ids=ids)),
        )
    )


def scrolled(trace: Trace, by: Live) -> Trace:
    """The marks, labels or line, moving along the y axis as τ moves."""
    return {**trace, "meta": {**trace["meta"], "scroll": by}}


def along(trace: Trace, setting: str) -> Trace:
    """The line, marked as a function of the setting on its x axis."""
    return {**trace, "meta": {**trace["meta"], "setting": setting}}


def single_precision(z: Matrix) -> Matrix:
    """Half the bytes, with no value overflowing or losing its sign."""
    if getattr(z, "dtype", None) == np.float32:
        return z
    z = np.asarray(z, dtype=float)
    return (np.sign(z) * np.clip(np.abs(z), 1e-37, 1e37)).astype(np.float32)


def heatmap(
    xs: Numbers,
    ys: Numbers,
    z: Matrix,
    *,
    low: float,
    high: float,
    scale: ColourScale = DIVERGING,
    title: str = "",
    bar: bool = True,
    smooth: bool = True,
    mark: float | Live | None = None,
) -> Trace:
    """`z[j, i]` is the value at (xs[i], ys[j]), evenly spaced on screen. NaN is left blank.

    `title` names the value on the colour bar and in the tooltip. `mark` is the value that takes the
    middle colour of the scale, and the bar points at it.
    """
    return Trace(
        type="heatmap",
        x=xs,
        y=ys,
        z=single_precision(z),
        zmin=low,
        zmax=high,
        zsmooth="best" if smooth else False,
        colorscale=scale,
        showscale=bar,
        colorbar={"title": {"text": title}, "thickness": 12},
        showlegend=False,
        meta=without_none(TraceMeta(mark=mark)),
    )


def contour(
    xs: Numbers,
    ys: Numbers,
    z: Matrix,
    level: float | Live = 0.0,
    colour: Colour = INK,
    *,
    width: float = 2.5,
    dash: Dash = "solid",
    name: str | None = None,
) -> Trace:
    """The line z = level."""
    return without_none(
        Trace(
            type="contour",
            x=xs,
            y=ys,
            z=single_precision(z),
            autocontour=False,
            contours={"start": level, "end": level, "size": 1, "coloring": "none"},
            line={"color": colour, "width": width, "dash": dash},
            showscale=False,
            hoverinfo="skip",
            name=name,
            showlegend=name is not None,
            meta={},
        )
    )
