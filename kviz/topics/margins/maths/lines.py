"""Linear classifiers in the plane: the objective of any line, and the lines that separate two classes."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.topics.margins.maths.losses import hinge

_DIRECTIONS = 3600
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # the fractional parts of its multiples fill (0, 1) evenly


@dataclass(frozen=True, eq=False)
class Line:
    """The score f(x) = wᵀx + b. Its sign is the predicted class."""

    w: Vector
    b: float

    def scores(self, X: Matrix) -> Vector:
        return X @ self.w + self.b

    def slacks(self, X: Matrix, y: Vector) -> Vector:
        """The smallest ξₙ ≥ 0 with yₙf(xₙ) ≥ 1 − ξₙ."""
        return hinge(y * self.scores(X))

    def terms(self, X: Matrix, y: Vector, C: float) -> tuple[float, float]:
        """½‖w‖² and C·Σξ. Their sum is the objective of the soft-margin SVM."""
        return float(self.w @ self.w / 2), float(C * self.slacks(X, y).sum())

    def empty_width(self, X: Matrix, y: Vector) -> float:
        """The widest margin around this line that has every point outside it, on the correct side."""
        return float(2 * np.min(y * self.scores(X)) / np.linalg.norm(self.w))

    def rescaled(self, origin: Vector, unit: Vector) -> "Line":
        """The same scores, for the coordinates u of x = origin + unit·u."""
        return Line(self.w * unit, float(self.w @ origin + self.b))


def direction(radians: float | Vector) -> Vector:
    """Unit vectors, one for each angle."""
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)


def line_with_margin(through: Vector, normal: Vector, width: float) -> Line:
    """The line through a point whose edges f = ±1 are `width` apart, so that ‖w‖ = 2/width."""
    w = 2 / width * normal
    return Line(w, float(-w @ through))


def separating_lines(X: Matrix, y: Vector, known: Line, count: int) -> list[Line]:
    """Lines that separate the classes, evenly spread over direction and position. `known` is one that does."""
    angles = np.arctan2(known.w[1], known.w[0]) + np.linspace(-np.pi, np.pi, _DIRECTIONS, endpoint=False)
    normals = direction(angles)
    low, high = (X[y < 0] @ normals.T).max(axis=0), (X[y > 0] @ normals.T).min(axis=0)
    room = np.cumsum(np.maximum(high - low, 0))
    chosen = np.searchsorted(room, (np.arange(count) + 0.5) / count * room[-1])
    shares = (np.arange(1, count + 1) * _GOLDEN_RATIO) % 1
    positions = low[chosen] + shares * (high - low)[chosen]
    return [Line(normal, -position) for normal, position in zip(normals[chosen], positions, strict=True)]
