"""A figure at one τ, for Plotly itself to draw: in notebooks, in exported images, and in 3-D."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from kviz.stage.frame import Figure
from kviz.stage.style import GRID, INK, PAPER
from kviz.stage.traces import Trace

_TEXT_KEYS = {"text", "name", "hovertext", "ticktext"}
FOLLOWING: dict[str, Any] = {}  # as a `row`, it leaves what follows τ for the stage to look up


def literal(text: str) -> str:
    """Plotly reads HTML tags and $…$ in text. This makes it show them as typed."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def _settled(value: Any, row: dict[str, Any], is_text: bool = False) -> Any:
    if isinstance(value, dict):
        if "$" in value:
            return value if row is FOLLOWING else float(row[value["$"]])
        return {key: _settled(item, row, key in _TEXT_KEYS) for key, item in value.items() if key != "meta"}
    if isinstance(value, list | tuple) or (is_text and isinstance(value, np.ndarray)):
        return [_settled(item, row, is_text) for item in value]
    return literal(value) if is_text and isinstance(value, str) else value


def _still_trace(trace: Trace, row: dict[str, Any]) -> Trace:
    settled = {"showlegend": "name" in trace} | _settled(trace, row)
    if trace.get("mode") == "markers" and str(trace.get("marker", {}).get("symbol")).startswith("triangle"):
        settled["marker"]["size"] = np.multiply(
            trace["marker"]["size"], 1.35
        ).tolist()  # as the stage paints them
    if when := trace.get("meta", {}).get("when"):
        scores, above = when
        settled["x"] = np.where((np.asarray(scores) >= row["tau"]) == above, settled["x"], np.nan)
    if scroll := trace.get("meta", {}).get("scroll"):
        settled["y"] = np.asarray(settled["y"]) - row[scroll["$"]]
    return settled


def still(figure: Figure, row: dict[str, Any], title: str = "", notes: Sequence[str] = ()) -> Figure:
    """`row` is `Sweep.values(τ)`, or empty for a figure that does not follow τ. `notes` go under the title."""
    layout = _settled(figure["layout"], row)
    for key in {"xaxis", "yaxis"} & layout.keys():
        layout[key] |= {
            "gridcolor": GRID,
            "linecolor": GRID,
            "mirror": True,
            "zeroline": False,
            "automargin": True,
        }
    layout |= {
        "font": {"color": INK, "size": 15},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "barmode": "overlay",
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "margin": {"t": 90 + 22 * len(notes), "b": 60},
        "title": {
            "text": literal(title),
            "subtitle": {"text": "<br>".join(map(literal, notes))},
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 28},
        },
    }
    return {"data": [_still_trace(trace, row) for trace in figure["data"]], "layout": layout}
