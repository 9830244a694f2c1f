"""A 3-D figure of the points as they move from the plane to a space of three features.

Both ends of the journey are scaled into the unit cube, so the axes hold still while the points move.
"""

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.experiment.sources import Points
from kviz.experiment.zero_crossings import zero_crossings
from kviz.kernels.transforms import TRANSFORMS, transform
from kviz.stage.frame import figure_3d, typeset
from kviz.stage.protocol import Figure3D, Trace3D
from kviz.stage.style import ACCENT, CLASS_COLOUR, FAINT, GRID, INK
from kviz.topics.features.maths.chosen_features import FeatureModel, plane_in_box

MAX_LIFTED = 600
FEW_POINTS = 150  # up to this many get larger marks
SHEET_LINES, SHEET_STEPS = 15, 48
CAMERA = {"eye": {"x": 1.86, "y": -1.55, "z": 0.45}, "center": {"x": 0, "y": 0, "z": -0.08}}
CUBE_AXIS = {
    "range": [0, 1],
    "zeroline": False,
    "showspikes": False,
    "gridcolor": GRID,
    "showline": True,
    "linecolor": FAINT,
}
PLANE_RISE = 0.7  # the plane fades in above this


def lift_figure(
    points: Points,
    shown: Dataset,
    model: FeatureModel,
    grid: tuple[Vector, Vector, Matrix],
    rise: float,
    edge_on: bool,
) -> Figure3D:
    """`shown` at `rise` of the way from (x₁, x₂, 0) to φ(x), with a grid and the boundary lifted beside it."""
    features = transform(model.names, points.inputs(np.vstack([shown.X, points.train.X])))
    low, size = _extent(np.nanmin(features, axis=0), np.nanmax(features, axis=0))
    floor = float(np.clip(-low[2] / size[2], 0.01, 0.99))
    flat_low, flat_size = np.array(points.box)[:, 0], np.ptp(points.box, axis=1)

    def lifted(X: Matrix) -> Trace3D:
        flat = np.column_stack([(X - flat_low) / flat_size, np.full(len(X), floor)])
        places = (1 - rise) * flat + rise * (transform(model.names, points.inputs(X)) - low) / size
        places[(np.abs(places - 0.5) > 0.5001).any(axis=1)] = np.nan
        return {"type": "scatter3d", "hoverinfo": "skip", **_coordinates(places)}

    normal = model.w * size
    polygon = plane_in_box(normal, model.b + model.w @ low, np.zeros(3), np.ones(3))
    traces = [
        lifted(_sheet(points)) | {"mode": "lines", "line": {"color": FAINT, "width": 1.5}},
        lifted(zero_crossings(*grid))
        | {"mode": "markers", "marker": {"color": INK, "size": 1.5, "symbol": "square"}},
    ]
    for label, glyph in ((1, "▲"), (-1, "●")):
        font = {"color": CLASS_COLOUR[label], "size": 19 if len(shown.y) <= FEW_POINTS else 15}
        mark = {"mode": "text", "text": glyph, "textposition": "middle center", "textfont": font}
        traces.append(lifted(shown.X[shown.y == label]) | mark)
    if len(polygon) and rise > PLANE_RISE:
        traces += _plane(polygon, (rise - PLANE_RISE) / (1 - PLANE_RISE))

    # On the way, an axis is neither an input nor a feature, so it has no title and no ticks.
    titles = ["", "", ""]
    ticks = [_ticks(0, 0)] * 3
    if rise == 1:
        titles = [TRANSFORMS[name].label for name in model.names]
        ticks = list(map(_ticks, low, size))
    elif rise == 0:
        titles[:2] = shown.feature_names
        ticks[:2] = map(_ticks, flat_low, flat_size)
    axes = {f"{key}axis": CUBE_AXIS | found for key, found in zip("xyz", ticks, strict=True)}
    camera = _edge_on_camera(normal, polygon.mean(axis=0) - 0.5) if edge_on and len(polygon) else CAMERA
    return figure_3d(traces, titles, camera=camera, hovermode=False, **axes)


def _extent(low: Vector, high: Vector) -> tuple[Vector, Vector]:
    """The start and length of each axis, with a margin."""
    size = np.where(high > low, high - low, np.maximum(np.abs(low), 1.0))
    return low - 0.04 * size, 1.08 * size


def _coordinates(places: Matrix) -> dict[str, Vector]:
    return dict(zip("xyz", places.T.astype(np.float32), strict=True))


def _sheet(points: Points) -> Matrix:
    """Lines across the plane in both directions, with NaN between them."""
    xs, ys = points.grid(SHEET_LINES)
    along = [np.append(t, np.nan) for t in points.grid(SHEET_STEPS)]
    lines = (np.broadcast_arrays(xs[:, None], along[1]), np.broadcast_arrays(along[0], ys[:, None]))
    return np.vstack([np.column_stack([x.ravel(), y.ravel()]) for x, y in lines])


def _plane(polygon: Matrix, strength: float) -> list[Trace3D]:
    fan = np.arange(1, len(polygon) - 1)
    face = {
        "type": "mesh3d",
        "i": np.zeros_like(fan),
        "j": fan,
        "k": fan + 1,
        "color": ACCENT,
        "opacity": 0.22 * strength,
    }
    rim = {"type": "scatter3d", "mode": "lines", "line": {"color": ACCENT, "width": 4 * strength}}
    return [
        face | {"hoverinfo": "skip", "lighting": {"ambient": 1, "diffuse": 0}} | _coordinates(polygon),
        rim | {"hoverinfo": "skip"} | _coordinates(np.vstack([polygon, polygon[:1]])),
    ]


def _ticks(low: float, size: float) -> dict[str, object]:
    """Round values of a feature, at their places in the cube."""
    unit = 10 ** np.floor(np.log10((size or 1) / 5))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= size / 6)
    values = step * np.arange(np.ceil(low / step), (low + size) / step)[:6] + 0.0 if size else np.empty(0)
    texts = [typeset(f"{value:.4g}") for value in values]
    return {"tickmode": "array", "tickvals": ((values - low) / (size or 1)).tolist(), "ticktext": texts}


def _edge_on_camera(normal: Vector, centre: Vector) -> dict[str, object]:
    """A level camera that looks along the plane f = 0, so that the plane looks like a line."""
    along = np.array([normal[1], -normal[0], 0.0]) if normal[:2].any() else np.array([1.0, -1.0, 0.0])
    along *= np.copysign(2.4, along[0] - along[1]) / np.hypot(*along[:2])
    places = {"eye": centre + along, "center": centre}
    return {name: dict(zip("xyz", place.tolist(), strict=True)) for name, place in places.items()}
