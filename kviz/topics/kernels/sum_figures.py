"""Sums, drawn term by term."""

from typing import Any

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.stage.frame import Figure, figure_3d
from kviz.stage.style import CLASS_COLOUR, FAINT, GRID, INK, MUTED, NEGATIVE_SHADE, POSITIVE_SHADE
from kviz.stage.sweep import TAU
from kviz.stage.traces import Trace, bars, line, single

SOLID_GRID = 40
_SOLID_SYMBOL = {1: "diamond", -1: "circle"}  # Plotly has no triangle in 3-D.


def waterfall(terms: Vector, start: float, colour: Any, **options: Any) -> list[Trace]:
    """Term k is a bar at k = 1, 2, …, which begins where the one before it ended."""
    places, sums = np.arange(len(terms) + 1), np.cumsum(np.append(start, terms))
    steps = line(places, sums, FAINT, 1.5, shape="hv")  # still there where bars are too small to see
    return [steps, bars(places[1:], terms, colour, 0.85, base=sums[:-1], **options)]


def landscape(
    grid: tuple[Vector, Vector, Matrix],
    limit: float,
    X: Matrix,
    y: Vector,
    scores: Vector,
    probe: tuple[float, float, float],
    names: tuple[str, ...],
) -> Figure:
    """Scores as heights up to ± `limit`, the points standing on them, and a level plane that follows τ."""
    xs, ys, z = grid
    kept = np.linspace(0, len(xs) - 1, SOLID_GRID).round().astype(int)
    quiet = {"hoverinfo": "skip"}
    ground = {
        "type": "surface",
        "x": xs[kept],
        "y": ys[kept],
        "z": single(z[np.ix_(kept, kept)].clip(-limit, limit)),
        "colorscale": [[0, NEGATIVE_SHADE], [0.5, GRID], [1, POSITIVE_SHADE]],
        "cmin": -limit / 2,
        "cmax": limit / 2,
        "showscale": False,
        "showlegend": False,
        **quiet,
        "contours": {key: {"highlight": False} for key in "xyz"},
    }
    level = {
        "type": "mesh3d",
        "x": xs[[0, -1, -1, 0]],
        "y": ys[[0, 0, -1, -1]],
        "z": [TAU] * 4,
        "i": [0, 0],
        "j": [1, 2],
        "k": [2, 3],
        "color": MUTED,
        "opacity": 0.3,
        **quiet,
    }

    def dots(x: Any, y: Any, heights: Any, **marker: Any) -> Trace:
        z = np.clip(heights, -limit, limit)
        return {"type": "scatter3d", "mode": "markers", "x": x, "y": y, "z": z, "marker": marker, **quiet}

    marks = [
        dots(
            X[y == label, 0],
            X[y == label, 1],
            scores[y == label],
            color=CLASS_COLOUR[label],
            symbol=symbol,
            size=2.5,
        )
        for label, symbol in _SOLID_SYMBOL.items()
    ]
    pin = dots([probe[0]] * 2, [probe[1]] * 2, [probe[2], limit], color=INK, size=[8, 4], opacity=1)
    pin |= {"mode": "lines+markers", "line": {"color": INK, "width": 4}}
    return figure_3d(
        [ground, level, *marks, pin],
        (*names, "f"),
        xaxis={"range": [xs[0], xs[-1]], "nticks": 5},
        yaxis={"range": [ys[0], ys[-1]], "nticks": 5},
        zaxis={"range": [-1.02 * limit, 1.02 * limit], "nticks": 5},
        aspectmode="manual",
        aspectratio={"x": 1.3, "y": 1.2, "z": 0.7},
        camera={"eye": {"x": -0.75, "y": -1.55, "z": 1.05}, "center": {"x": 0, "y": 0, "z": -0.22}},
    )
