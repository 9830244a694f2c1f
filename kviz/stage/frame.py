"""Axes around traces: a whole Plotly figure as a plain dict."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from kviz.arrays import Vector
from kviz.stage.traces import Trace

Figure = dict[str, Any]
Axis = dict[str, Any]


def typeset(numbers: str) -> str:
    """Formatted numbers, with true minus signs in place of hyphens."""
    return numbers.replace("-", "−")


def axis(
    title: str = "",
    span: Sequence[float] | None = None,
    *,
    log: bool = False,
    ticks: Mapping[float, str] | None = None,
    grid: bool = True,
    visible: bool = True,
) -> Axis:
    """`span` is (start, end) in data units, and may run backwards. Without it the axis fits the traces."""
    found: Axis = {"title": {"text": title}, "type": "log" if log else "linear", "showgrid": grid}
    if span is not None:
        found["range"] = [float(np.log10(end) if log else end) for end in span]
    if ticks is not None:
        found |= {"tickvals": list(ticks), "ticktext": list(ticks.values())}
    return found | {"visible": visible}


def cells(
    x_ids: Vector,
    y_ids: Vector,
    x_span: Sequence[float],
    y_span: Sequence[float],
    scores: tuple[Vector, Vector] | None = None,
) -> dict[str, Any]:
    """An even grid whose columns and rows stand for items: a cell under the pointer lights both of its ids.

    With `scores` (the columns' negatives, then the rows' positives) the tooltip compares the two.
    """
    return {"x": x_ids, "y": y_ids, "x_span": list(x_span), "y_span": list(y_span), "scores": scores}


def figure(
    traces: Iterable[Trace | None],
    x: Axis | None = None,
    y: Axis | None = None,
    *,
    equal: bool = False,
    tau: str | None = None,
    plane: str | None = None,
    brush: bool = False,
    pick: str | None = None,
    grid: dict[str, Any] | None = None,
) -> Figure:
    """Traces are painted in order, except that those that follow τ go on top.

    `equal` gives both axes one scale. `tau` ("x" or "y") makes a drag along that axis move τ. `plane`
    names the action that hears clicks and strokes anywhere (`brush` outlines their reach), and `pick`
    the one that hears a click on a mark with an id or on one of the `grid`'s `cells`.
    """
    data = [trace for trace in traces if trace is not None]
    axes = {"x": dict(x or axis()), "y": dict(y or axis())}
    for key, found in axes.items():
        log = found["type"] == "log"
        if "range" not in found:
            found["range"] = _fitted_range(data, key, log)
        ends = [10**end if log else end for end in found["range"]]
        data = [trace if key in trace else trace | {key: ends} for trace in data]
    if equal:
        axes["x"]["constrain"] = "domain"
        axes["y"] |= {"scaleanchor": "x", "constrain": "domain"}
    meta = {"tau": tau, "plane": plane, "brush": brush, "pick": pick, "cells": grid}
    return {"data": data, "layout": {"xaxis": axes["x"], "yaxis": axes["y"], "meta": meta}}


def figure_3d(traces: Iterable[Trace], titles: Sequence[str], **scene: Any) -> Figure:
    """Plotly's own 3-D traces (scatter3d, surface, mesh3d), which Plotly itself draws and rotates."""
    axes = {f"{key}axis": {"title": {"text": title}} for key, title in zip("xyz", titles, strict=True)}
    merged = scene | {key: found | scene.get(key, {}) for key, found in axes.items()}
    return {"data": list(traces), "layout": {"scene": {"aspectmode": "cube"} | merged, "uirevision": "kept"}}


def _fitted_range(traces: list[Trace], key: str, log: bool) -> list[float]:
    seen = [np.empty(0)]
    for trace in traces:
        values = trace.get(key, [])
        if not isinstance(values, np.ndarray):
            values = [value for value in values if not isinstance(value, dict)]
        values = np.asarray(values, dtype=float)
        if trace["type"] == "bar" and (trace["orientation"] == "h") == (key == "x"):
            base = np.asarray(trace.get("base", 0.0))
            values = np.append(values + base, base)
        elif trace["type"] == "bar":
            values = np.append(values - trace["width"] / 2, values + trace["width"] / 2)
        seen.append(values)
    values = np.concatenate(seen)
    values = values[np.isfinite(values)]
    values = np.log10(values[values > 0]) if log else values
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    pad = 0.05 * (high - low) or 0.5 * max(abs(low), 1.0)
    return [low - pad, high + pad]
