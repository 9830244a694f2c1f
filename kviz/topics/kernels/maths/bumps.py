"""A score taken apart: f(x) = Σₙ αₙ·K(xₙ, x) + b."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Vector
from kviz.kernels.validity import check_finite
from kviz.models.base import KernelMachine


@dataclass(frozen=True)
class Shares:
    """What each training point adds to the score at one place."""

    alpha: Vector
    similarity: Vector
    bias: float

    @property
    def values(self) -> Vector:
        """αₙ·K(xₙ, x) for each n."""
        return self.alpha * self.similarity

    @property
    def total(self) -> float:
        return float(self.values.sum() + self.bias)

    @property
    def largest_first(self) -> Vector:
        """The training points, by the size of their share."""
        return np.argsort(-np.abs(self.values), kind="stable")


def shares_at(model: KernelMachine, x: Vector) -> Shares:
    """Take a fitted model's score at the point `x` apart."""
    with np.errstate(all="ignore"):
        similarity = model.kernel_(model.X_fit_, x[None])[:, 0]
    check_finite(similarity)
    return Shares(model.dual_coef_, similarity, model.intercept_)
