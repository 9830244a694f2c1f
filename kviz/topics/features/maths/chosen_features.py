"""A linear model on features that the user chose: f(x) = ⟨w, φ(x)⟩ + b."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.kernels.transforms import TRANSFORMS, transform
from kviz.models.solvers.gram import Bias, FactoredGram
from kviz.models.solvers.logistic import solve_logistic
from kviz.models.solvers.ridge import solve_ridge

SOLVERS = {"ridge": solve_ridge, "logistic": solve_logistic}


@dataclass(frozen=True, eq=False)
class FeatureModel:
    """`names` are the features in use, with a weight each. Scores are NaN where one of them is undefined.

    `undefined` holds the features that were left out, each with the training rows that ruled it out.
    """

    names: tuple[str, ...]
    w: Vector
    b: float
    undefined: dict[str, Vector]
    converged: bool

    @property
    def labels(self) -> list[str]:
        return [TRANSFORMS[name].label for name in self.names]

    def scores(self, X: Matrix) -> Vector:
        return transform(self.names, X) @ self.w + self.b

    def surface(self, xs: Vector, ys: Vector) -> Matrix:
        """Scores on a grid in the plane: len(ys) × len(xs)."""
        grid = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return self.scores(grid).reshape(len(ys), len(xs))


def fit_features(
    names: Sequence[str], X: Matrix, y: Vector, loss: str = "ridge", lam: float = 0.1, bias: bool = True
) -> FeatureModel:
    """Ridge or logistic regression on φ(X), with an unpenalised bias or none. `y` is ±1."""
    features = transform(names, X)
    missing = np.isnan(features)
    undefined = {
        name: np.flatnonzero(rows) for name, rows in zip(names, missing.T, strict=True) if rows.any()
    }
    gram = FactoredGram(features[:, ~missing.any(axis=0)], Bias.FREE if bias else Bias.NONE)
    with np.errstate(all="ignore"):
        f, stop = SOLVERS[loss](gram, y.astype(float), lam)
    weights = f.weights if np.isfinite(f.weights).all() else np.zeros_like(f.weights)
    used = tuple(name for name in names if name not in undefined)
    return FeatureModel(
        names=used, w=weights[:-1], b=float(weights[-1]), undefined=undefined, converged=stop is None
    )


def plane_in_box(w: Vector, b: float, low: Vector, high: Vector) -> Matrix:
    """The corners, in order, of the polygon in which the plane ⟨w, z⟩ + b = 0 cuts a 3-D box.

    There are none when the plane misses the box.
    """
    corners = np.array(list(product(*zip(low, high, strict=True))), dtype=float)
    f = corners @ w + b
    edges = [(i, j) for i, j in combinations(range(8), 2) if (i ^ j).bit_count() == 1]
    cut = [(i, j) for i, j in edges if (f[i] >= 0) != (f[j] >= 0)]
    if not cut:
        return np.empty((0, 3))
    points = np.array([corners[i] + (corners[j] - corners[i]) * f[i] / (f[i] - f[j]) for i, j in cut])
    across, up = np.delete(points - points.mean(axis=0), np.argmax(np.abs(w * (high - low))), axis=1).T
    return points[np.argsort(np.arctan2(up, across))]
