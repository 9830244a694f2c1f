"""Axes around traces: a whole Plotly figure as a plain dict."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeGuard, Unpack

import numpy as np

from kviz.arrays import Vector
from kviz.stage.protocol.figures import Axis, Cells, Figure, Figure3D, Gestures, Numbers, Trace, Trace3D

AxisName = Literal["x", "y"]


def typeset(numbers: str) -> str:
    """Formatted numbers, with true minus signs in place of hyphens."""
    return numbers.replace("-", "−")


def axis(
    title: str = "",
    span: Numbers | None = None,
    *,
    log: bool = False,
    ticks: Mapping[Any, str] | None = None,
    grid: bool = True,
    visible: bool = True,
) -> Axis:
    """`span` is (start, end) in data units, and may run backwards. Without it the axis fits the traces."""
    made = Axis(title={"text": title}, type="log" if log else "linear", showgrid=grid, visible=visible)
    if span is not None:
        made["range"] = [float(np.log10(end) if log else end) for end in span]
    if ticks is not None:
        made["tickvals"], made["ticktext"] = list(ticks), list(ticks.values())
    return made


def cells(
    x_ids: Vector,
    y_ids: Vector,
    x_span: Sequence[float],
    y_span: Sequence[float],
    scores: tuple[Vector, Vector] | None = None,
) -> Cells:
    """An even grid whose columns and rows stand for items: a cell under the pointer lights both of its ids.

    With `scores` (the columns' negatives, then the rows' positives) the tooltip compares the two.
    """
    return Cells(x=x_ids, y=y_ids, x_span=list(x_span), y_span=list(y_span), scores=scores)


def figure(
    traces: Iterable[Trace | None],
    x: Axis | None = None,
    y: Axis | None = None,
    *,
    equal: bool = False,
    **gestures: Unpack[Gestures],
) -> Figure:
    """Traces are painted in order, except that those that follow τ go on top.

    `equal` gives both axes one scale.
    """
    data = [trace.copy() for trace in traces if trace is not None]
    axes: dict[AxisName, Axis] = {"x": (x or axis()).copy(), "y": (y or axis()).copy()}
    for name, made in axes.items():
        log = made["type"] == "log"
        if "range" not in made:
            made["range"] = _fitted_range(data, name, log)
        for trace in data:
            trace.setdefault(name, [10**end if log else end for end in made["range"]])
    if equal:
        axes["x"]["constrain"] = axes["y"]["constrain"] = "domain"
        axes["y"]["scaleanchor"] = "x"
    return Figure(data=data, layout={"xaxis": axes["x"], "yaxis": axes["y"], "meta": gestures})


def figure_3d(traces: Iterable[Trace3D], titles: Sequence[str], **scene: Any) -> Figure3D:
    """Plotly's own 3-D traces (scatter3d, surface, mesh3d), which Plotly itself draws and rotates."""
    axes = {f"{key}axis": {"title": {"text": title}} for key, title in zip("xyz", titles, strict=True)}
    merged = scene | {key: found | scene.get(key, {}) for key, found in axes.items()}
    return Figure3D(
        data=list(traces), layout={"scene": {"aspectmode": "cube"} | merged, "uirevision": "kept"}
    )


def is_3d(made: Figure | Figure3D | None) -> TypeGuard[Figure3D]:
    return made is not None and "scene" in made["layout"]


def is_flat(made: Figure | Figure3D | None) -> TypeGuard[Figure]:
    return made is not None and "xaxis" in made["layout"]


def _fitted_range(traces: list[Trace], name: AxisName, log: bool) -> list[float]:
    values = np.concatenate([np.empty(0), *(_extent(trace, name) for trace in traces)])
    values = values[np.isfinite(values)]
    values = np.log10(values[values > 0]) if log else values
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    pad = 0.05 * (high - low) or 0.5 * max(abs(low), 1.0)
    return [low - pad, high + pad]


def _extent(trace: Trace, name: AxisName) -> Vector:
    """The places along one axis that a trace covers, apart from those that follow τ."""
    given = trace.get(name)
    if isinstance(given, np.ndarray):
        values = given.astype(float)
    else:
        values = np.array([value for value in given or () if not isinstance(value, dict)], dtype=float)
    if trace["type"] != "bar":
        return values
    if (trace["orientation"] == "h") == (name == "x"):
        base = np.asarray(trace.get("base", 0.0))
        return np.append(values + base, base)
    return np.append(values - trace["width"] / 2, values + trace["width"] / 2)
