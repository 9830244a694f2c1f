"""The part of Plotly's schema that the stage paints, as plain dicts.

What Plotly has no word for goes in a trace's `meta`:

- `ids`: one integer a mark. A mark under the pointer lights up wherever its id appears.
- `handle`: the action that hears when a mark is dragged.
- `when`: (scores, above). A mark or vertex shows only while `(score ≥ τ) == above`.
- `taus`: one threshold a vertex. Dragging along the trace moves τ.
- `scroll`: a sweep's column, which is subtracted from y. What then lies outside the frame is absent.
"""

from typing import Any

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.stage.style import ACCENT, DIVERGING, INK, PAPER, Scale

Trace = dict[str, Any]
When = tuple[Vector, bool]


def _trace(kind: str, name: str | None, meta: dict[str, Any], **fields: Any) -> Trace:
    fields |= {"name": name, "meta": {key: value for key, value in meta.items() if value is not None}}
    return {"type": kind, "showlegend": name is not None} | {k: v for k, v in fields.items() if v is not None}


def markers(
    x: Any,
    y: Any,
    colour: Any = INK,
    symbol: Any = "circle",
    size: Any = 9,
    *,
    outline: str = PAPER,
    width: float = 1,
    opacity: float = 1,
    name: str | None = None,
    ids: Any = None,
    values: Any = None,
    hover: Any = None,
    handle: str | None = None,
    when: When | None = None,
    taus: Any = None,
) -> Trace:
    """Symbols: circle, triangle-up, square, diamond, star, x; add "-open" for a ring of `width`.

    `colour`, `symbol` and `size` are one value or one a mark. The tooltip is `hover` (one text, or one a mark)
    followed by the mark's entry in `values`. A `name` puts the trace in the legend.
    """
    marker = {"color": colour, "symbol": symbol, "size": size, "line": {"color": outline, "width": width}}
    meta = {"ids": ids, "handle": handle, "when": when, "taus": taus}
    return _trace(
        "scatter",
        name,
        meta,
        mode="markers",
        x=x,
        y=y,
        marker=marker,
        opacity=opacity,
        customdata=values,
        hovertext=hover,
    )


def line(
    x: Any,
    y: Any,
    colour: str = ACCENT,
    width: float = 2.5,
    dash: str = "solid",
    *,
    shape: str = "linear",
    under: str | None = None,
    inside: str | None = None,
    arrow: bool = False,
    opacity: float = 1,
    name: str | None = None,
    when: When | None = None,
    taus: Any = None,
) -> Trace:
    """NaN breaks the line. Dashes: solid, dash, dot, dashdot. Shapes: linear, hv, vh.

    `under` fills down to y = 0 and `inside` fills each closed piece, with that colour.
    """
    trace = _trace(
        "scatter",
        name,
        {"when": when, "taus": taus},
        mode="lines",
        x=x,
        y=y,
        opacity=opacity,
        line={"color": colour, "width": width, "dash": dash, "shape": shape},
        fill="tozeroy" if under else "toself" if inside else None,
        fillcolor=under or inside,
    )
    if arrow:
        head = {"symbol": "arrow", "angleref": "previous", "size": 6 + 3 * width, "color": colour}
        trace |= {"mode": "lines+markers", "marker": head}
    return trace


def segments(x0: Any, y0: Any, x1: Any, y1: Any, *args: Any, **options: Any) -> Trace:
    """Many separate straight lines as one trace, styled as `line`."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return line(
        np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel(), *args, **options
    )


def rule(*, x: Any = None, y: Any = None, colour: str = INK, width: float = 1.5, **options: Any) -> Trace:
    """A line right across the plot at one x or one y. `figure` supplies its ends."""
    return line(None if x is None else [x, x], None if y is None else [y, y], colour, width, **options)


def labels(
    x: Any,
    y: Any,
    texts: Any,
    colour: str = INK,
    size: float = 13,
    position: str = "middle center",
    *,
    when: When | None = None,
) -> Trace:
    """Text at points. `position` is top, middle or bottom, then left, center or right, of the point."""
    font = {"color": colour, "size": size}
    meta = {"when": when}
    return _trace(
        "scatter", None, meta, mode="text", x=x, y=y, text=texts, textposition=position, textfont=font
    )


def bars(
    x: Any,
    y: Any,
    colour: Any = ACCENT,
    width: float = 0.8,
    *,
    base: Any = None,
    horizontal: bool = False,
    opacity: float = 1,
    name: str | None = None,
    ids: Any = None,
    hover: Any = None,
    values: Any = None,
) -> Trace:
    """Bars of length y at x (or of length x at y, if `horizontal`), starting from `base` or zero."""
    return _trace(
        "bar",
        name,
        {"ids": ids},
        x=x,
        y=y,
        marker={"color": colour},
        width=width,
        base=base,
        orientation="h" if horizontal else "v",
        opacity=opacity,
        hovertext=hover,
        customdata=values,
    )


def scrolled(trace: Trace, by: dict[str, str]) -> Trace:
    """The marks, labels or line, moving along the y axis as τ moves."""
    return trace | {"meta": trace["meta"] | {"scroll": by}}


def single(z: Matrix) -> Matrix:
    """Half the bytes, with no value overflowing or losing its sign."""
    if getattr(z, "dtype", None) == np.float32:
        return z
    z = np.asarray(z, dtype=float)
    return (np.sign(z) * np.clip(np.abs(z), 1e-37, 1e37)).astype(np.float32)


def heatmap(
    xs: Vector,
    ys: Vector,
    z: Matrix,
    low: float,
    high: float,
    scale: Scale = DIVERGING,
    *,
    title: str = "",
    bar: bool = True,
    smooth: bool = True,
    mark: Any = None,
) -> Trace:
    """`z[j, i]` is the value at (xs[i], ys[j]), evenly spaced on screen. NaN is left blank.

    `title` names the value on the colour bar and in the tooltip; `mark` is a value to point at on the bar.
    """
    return _trace(
        "heatmap",
        None,
        {"mark": mark},
        x=xs,
        y=ys,
        z=single(z),
        zmin=low,
        zmax=high,
        colorscale=scale,
        zsmooth="best" if smooth else False,
        showscale=bar,
        colorbar={"title": {"text": title}, "thickness": 12},
    )


def contour(
    xs: Vector,
    ys: Vector,
    z: Matrix,
    level: Any = 0.0,
    colour: str = INK,
    width: float = 2.5,
    dash: str = "solid",
    *,
    opacity: float = 1,
    name: str | None = None,
) -> Trace:
    """The line z = level."""
    return _trace(
        "contour",
        name,
        {},
        x=xs,
        y=ys,
        z=single(z),
        showscale=False,
        opacity=opacity,
        autocontour=False,
        contours={"start": level, "end": level, "size": 1, "coloring": "none"},
        line={"color": colour, "width": width, "dash": dash},
        hoverinfo="skip",
    )
