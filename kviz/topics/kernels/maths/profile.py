"""A kernel as a curve: K against the one number that it depends on, if there is such a number."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.kernels.base import Kernel

Measure = Literal["distance", "inner product"]
STEPS = 300
_ORIGIN, _UNIT = np.zeros((1, 2)), np.array([[1.0, 0.0]])


@dataclass(frozen=True)
class Profile:
    """`places` is the measure between x and each point. `curve` is None if K depends on more than that."""

    measure: Measure
    places: Vector
    span: tuple[float, float]
    curve: tuple[Vector, Vector] | None


def _kernel_at(kernel: Kernel, anchor: Matrix, places: Vector) -> Vector:
    """K between `anchor` and points on the first axis.

    A place there is both the point's distance from the origin and its inner product with (1, 0).
    """
    try:
        with np.errstate(all="ignore"):
            return kernel(places[:, None] * _UNIT, anchor)[:, 0]
    except KvizError:  # a typed formula may be undefined there
        return np.full(len(places), np.nan)


def profile_of(kernel: Kernel, X: Matrix, x: Vector) -> Profile:
    """K(x, xₙ) against distance, or else against the inner product. X is N × 2."""
    similarities = kernel(X, x[None])[:, 0]
    distances, products = np.linalg.norm(X - x, axis=1), X @ x
    # The spans do not depend on x while it stays among the points, so the axis stands still.
    widest = max(float(np.linalg.norm(np.ptp(X, axis=0))), distances.max()) or 1.0
    largest = max(float((X**2).sum(axis=1).max()), np.abs(products).max()) or 1.0
    candidates: list[tuple[Measure, Vector, Matrix, tuple[float, float]]] = [
        ("distance", distances, _ORIGIN, (0.0, widest)),
        ("inner product", products, _UNIT, (-largest, largest)),
    ]
    for measure, places, anchor, span in candidates:
        if np.allclose(_kernel_at(kernel, anchor, places), similarities, rtol=1e-6, atol=1e-12):
            steps = np.linspace(*span, STEPS)
            return Profile(measure, places, span, curve=(steps, _kernel_at(kernel, anchor, steps)))
    return Profile("distance", distances, (0.0, widest), curve=None)
