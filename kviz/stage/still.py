"""A figure at one τ, for Plotly itself to draw: in notebooks, in exported images, and in 3-D."""

import html
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from kviz.stage.protocol import Figure, Figure3D, Trace, Trace3D
from kviz.stage.protocol.sweep import Row
from kviz.stage.style import GRID, INK, PAPER

PlotlyFigure: TypeAlias = dict[str, Any]
_TEXT_KEYS = {"text", "name", "hovertext", "ticktext"}
_TRIANGLE_SCALE = 1.35  # the stage paints triangles this much larger, so that they weigh as much as circles
_POWERS_OF_TEN = {"exponentformat": "power"}  # or Plotly writes 10⁻⁸ as "10n"


def literal(text: str) -> str:
    """Plotly reads HTML tags and $…$ in text. This makes it show them as typed."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def _for_plotly(value: Any, row: Row | None, is_text: bool = False) -> Any:
    """A copy with its text escaped, with no `meta`, and with the numbers of `row` filled in."""
    if isinstance(value, dict):
        if "$" in value:
            return value if row is None else float(row[value["$"]])
        return {
            key: _for_plotly(item, row, key in _TEXT_KEYS) for key, item in value.items() if key != "meta"
        }
    if isinstance(value, list | tuple) or (is_text and isinstance(value, np.ndarray)):
        return [_for_plotly(item, row, is_text) for item in value]
    return literal(value) if is_text and isinstance(value, str) else value


def _colours_around(middle: float, heatmap: dict[str, Any]) -> dict[str, Any]:
    """The heatmap's range and scale with the middle colour at `middle`, as `colourRange` in raster.js has them."""
    z, zmin, zmax = heatmap["z"], heatmap["zmin"], heatmap["zmax"]
    half = (zmax - zmin) / 2
    rooms = middle - float(np.nanmin(z, initial=zmin)), float(np.nanmax(z, initial=zmax)) - middle
    below, above = (room if 0 < room < half else half for room in rooms)
    low, high = min(zmin, middle - below), max(zmax, middle + above)
    places, colours = zip(*heatmap["colorscale"], strict=True)
    values = np.interp(places, [0, 0.5, 1], [middle - below, middle, middle + above])
    stops = zip(np.clip((values - low) / (high - low), 0, 1).tolist(), colours, strict=True)
    return {"zmin": low, "zmax": high, "colorscale": [(0, colours[0]), *stops, (1, colours[-1])]}


def where_shown(trace: Trace | Trace3D, x: Any, y: Any, row: Row) -> tuple[Any, Any]:
    """The trace's coordinates at the row's τ: NaN for marks that are absent, and moved if it scrolls."""
    meta = trace.get("meta", {})
    if when := meta.get("when"):
        scores, above = when
        x = np.where((np.asarray(scores) >= row["tau"]) == above, x, np.nan)
    if scroll := meta.get("scroll"):
        y = np.asarray(y) - row[scroll["$"]]
    return x, y


def _still_trace(trace: Trace | Trace3D, row: Row | None) -> dict[str, Any]:
    made = {"showlegend": "name" in trace} | _for_plotly(trace, row)
    if made.get("mode") == "markers" and str(made.get("marker", {}).get("symbol")).startswith("triangle"):
        made["marker"]["size"] = np.multiply(made["marker"]["size"], _TRIANGLE_SCALE).tolist()
    if "colorbar" in made:
        made["colorbar"] |= _POWERS_OF_TEN
    meta = trace.get("meta", {})
    if row and meta:
        made["x"], made["y"] = where_shown(trace, made["x"], made["y"], row)
    if row and (mark := meta.get("mark")) is not None:
        made |= _colours_around(_for_plotly(mark, row), made)
    return made


def _log_ticks(axis: dict[str, Any]) -> dict[str, Any]:
    """A long log axis labels only powers of ten, and a short one 2 and 5 times them too.

    Left alone, Plotly labels 0.2 with a bare "2". Within one decade, its own labels are complete.
    """
    decades = np.ptp(axis["range"]) if axis["type"] == "log" else 0
    if decades >= 2.5:
        return {"minorloglabels": "none"}
    return {"dtick": "D2", "minorloglabels": "complete"} if decades >= 1 else {}


def still(
    figure: Figure | Figure3D, row: Row | None, title: str = "", notes: Sequence[str] = ()
) -> PlotlyFigure:
    """`row` is `Sweep.values(τ)`. With None, what follows τ is left for the stage to look up.

    `notes` go under the title.
    """
    layout = _for_plotly(figure["layout"], row)
    for key in {"xaxis", "yaxis"} & layout.keys():
        layout[key] |= (
            _POWERS_OF_TEN
            | _log_ticks(layout[key])
            | {
                "gridcolor": GRID,
                "linecolor": GRID,
                "mirror": True,
                "zeroline": False,
                "automargin": True,
            }
        )
    for key in {"xaxis", "yaxis", "zaxis"} & layout.get("scene", {}).keys():
        layout["scene"][key] |= _POWERS_OF_TEN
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


def live_3d(figure: Figure3D) -> Figure3D:
    """A 3-D figure for the stage, where Plotly draws it and would read tags in its text."""
    made = still(figure, None)
    return Figure3D(data=made["data"], layout=made["layout"])
