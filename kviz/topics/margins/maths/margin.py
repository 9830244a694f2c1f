"""What a fitted SVM says about its training points: the margin, the slacks and the support vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from kviz.arrays import Matrix, Vector
from kviz.experiment.zero_crossings import zero_crossings
from kviz.kernels.base import Kernel
from kviz.models.svm import SVM
from kviz.topics.margins.maths.hard_margin import HardMarginSVM


@dataclass(frozen=True, eq=False)
class Margin:
    """An SVM and the labels (±1) that it was fitted to."""

    model: SVM
    y: Vector

    @property
    def C(self) -> float:
        return self.model.C

    @cached_property
    def margins(self) -> Vector:
        """yₙf(xₙ)."""
        return self.y * self.model.decision_function(self.model.X_fit_)

    @cached_property
    def slacks(self) -> Vector:
        """ξₙ. By the KKT conditions only a point with α = C has any: the rest is rounding."""
        return np.where(self.bounded | (not self.model.converged_), np.maximum(1 - self.margins, 0), 0.0)

    @property
    def total_slack(self) -> float:
        return float(self.slacks.sum())

    @property
    def squared_norm(self) -> float:
        """‖w‖² = Σ αₙyₙ⟨w, φ(xₙ)⟩."""
        return max(float(self.model.dual_coef_ @ (self.y * self.margins - self.model.intercept_)), 0.0)

    @property
    def width(self) -> float | None:
        """2/‖w‖, the distance in feature space from f = −1 to f = 1. None when w = 0."""
        flat = np.ptp(self.y * self.margins) < 1e-9 or not self.squared_norm
        return None if flat else 2 / self.squared_norm**0.5

    @property
    def tied_biases(self) -> tuple[float, float] | None:
        """The least and the greatest b that are optimal with this w. None if only one b is.

        Each point's hinge has a corner at b = yₙ − ⟨w, φ(xₙ)⟩. The slope of Σξ starts at −N₊ and rises by 1
        at each corner, so it is 0 between corner N₊ and the next.
        """
        corners = np.sort(self.y * (1 - self.margins) + self.model.intercept_)
        positives = int(np.sum(self.y > 0))
        low, high = corners[positives - 1 : positives + 1].tolist()
        return (low, high) if high - low > 1e-5 and not self.free.any() else None

    @property
    def bounded(self) -> Vector:
        """The points with α = C: on or inside the margin, or on the wrong side."""
        return self.model.alpha_ >= self.C * (1 - 1e-6)

    @property
    def free(self) -> Vector:
        """The points with 0 < α < C: exactly on the margin."""
        return (self.model.alpha_ > 0) & ~self.bounded


def fit_margin(kernel: Kernel, X: Matrix, y: Vector, C: float) -> Margin:
    """An infinite C is the hard margin, which raises NoHardMargin where there is none."""
    model = HardMarginSVM(kernel) if np.isinf(C) else SVM(kernel, C)
    return Margin(model.fit(X, y), y)


def nearest_on_level(points: Matrix, xs: Vector, ys: Vector, grid: Matrix, level: float) -> Matrix:
    """For each point, the nearest place where the surface `grid` equals `level`. NaN if there is none."""
    crossings = zero_crossings(xs, ys, grid - level)
    if not len(crossings):
        return np.full(points.shape, np.nan)
    return crossings[KDTree(crossings).query(points)[1]]
