"""Sums, drawn term by term."""

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.stage.frame import figure_3d
from kviz.stage.protocol import Figure3D, Trace, Trace3D
from kviz.stage.protocol.figures import Ids, Texts
from kviz.stage.style import CLASS_COLOUR, FAINT, GRID, INK, MUTED, NEGATIVE_SHADE, POSITIVE_SHADE
from kviz.stage.sweep import AT_TAU
from kviz.stage.traces import bars, line, single_precision

SOLID_GRID = 40
_SOLID_SYMBOL = {1: "diamond", -1: "circle"}  # Plotly has no triangle in 3-D.


def waterfall(
    terms: Vector,
    *,
    start: float,
    colour: Texts,
    ids: Ids,
    hover: Texts | None = None,
    name: str | None = None,
) -> list[Trace]:
    """Term k is a bar at k = 1, 2, …, which begins where the one before it ended."""
    places = np.arange(len(terms) + 1)
    sums = np.cumsum(np.append(start, terms))
    steps = line(places, sums, FAINT, width=1.5, shape="hv")  # still there where bars are too small to see
    return [
        steps,
        bars(places[1:], terms, colour, width=0.85, base=sums[:-1], ids=ids, hover=hover, name=name),
    ]


def _ground(xs: Vector, ys: Vector, z: Matrix, limit: float) -> Trace3D:
    kept = np.linspace(0, len(xs) - 1, SOLID_GRID).round().astype(int)
    return {
        "type": "surface",
        "x": xs[kept],
        "y": ys[kept],
        "z": single_precision(z[np.ix_(kept, kept)].clip(-limit, limit)),
        "colorscale": [[0, NEGATIVE_SHADE], [0.5, GRID], [1, POSITIVE_SHADE]],
        "cmin": -limit / 2,
        "cmax": limit / 2,
        "showscale": False,
        "showlegend": False,
        "hoverinfo": "skip",
        "contours": {key: {"highlight": False} for key in "xyz"},
    }


def _level_plane(xs: Vector, ys: Vector) -> Trace3D:
    """Two triangles at the height τ."""
    return {
        "type": "mesh3d",
        "x": xs[[0, -1, -1, 0]],
        "y": ys[[0, 0, -1, -1]],
        "z": [AT_TAU] * 4,
        "i": [0, 0],
        "j": [1, 2],
        "k": [2, 3],
        "color": MUTED,
        "opacity": 0.3,
        "hoverinfo": "skip",
    }


def _class_dots(X: Matrix, heights: Vector, label: int) -> Trace3D:
    return {
        "type": "scatter3d",
        "mode": "markers",
        "x": X[:, 0],
        "y": X[:, 1],
        "z": heights,
        "marker": {"color": CLASS_COLOUR[label], "symbol": _SOLID_SYMBOL[label], "size": 2.5},
        "hoverinfo": "skip",
    }


def _pin(probe: Vector, heights: Vector) -> Trace3D:
    """An upright line at the probe, between two heights."""
    return {
        "type": "scatter3d",
        "mode": "lines+markers",
        "x": [probe[0]] * 2,
        "y": [probe[1]] * 2,
        "z": heights,
        "marker": {"color": INK, "size": [8, 4], "opacity": 1},
        "line": {"color": INK, "width": 4},
        "hoverinfo": "skip",
    }


def landscape(
    grid: tuple[Vector, Vector, Matrix],
    *,
    limit: float,
    points: Dataset,
    scores: Vector,
    probe: Vector,
    probe_score: float,
) -> Figure3D:
    """Scores as heights up to ± `limit`, the points standing on them, and a level plane that follows τ."""
    xs, ys, z = grid
    heights = np.clip(scores, -limit, limit)
    dots = [_class_dots(points.X[points.y == label], heights[points.y == label], label) for label in (1, -1)]
    pin = _pin(probe, np.clip([probe_score, limit], -limit, limit))
    return figure_3d(
        [_ground(xs, ys, z, limit), _level_plane(xs, ys), *dots, pin],
        titles=(*points.feature_names, "f"),
        xaxis={"range": [xs[0], xs[-1]], "nticks": 5},
        yaxis={"range": [ys[0], ys[-1]], "nticks": 5},
        zaxis={"range": [-1.02 * limit, 1.02 * limit], "nticks": 5},
        aspectmode="manual",
        aspectratio={"x": 1.3, "y": 1.2, "z": 0.7},
        camera={"eye": {"x": -0.8, "y": -1.75, "z": 1.0}, "center": {"x": 0, "y": 0, "z": -0.3}},
    )
