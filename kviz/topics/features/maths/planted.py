"""A regression problem with a known answer: y = xᵀWx + noise, where W has low rank."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.topics.features.maths.cross_terms import Quadratic, fit_factorized, fit_full

TEST_POINTS = 500
TOLERANCE = 1e-5  # loose, because a dozen fits must follow a slider


class Planted(NamedTuple):
    """x is standard normal in D = `inputs` dimensions, and W is scaled so that xᵀWx has variance 1."""

    inputs: int = 20
    rank: int = 2
    noise: float = 0.1
    seed: int = 0

    def truth(self) -> Quadratic:
        return _truth(self.inputs, self.rank, self.seed)

    def distance_to(self, model: Quadratic) -> float:
        """The RMSE of a bare model on noise-free targets. For symmetric Δ, E(xᵀΔx)² = 2‖Δ‖² + (Trace Δ)²."""
        difference = model.W - self.truth().W
        return float(np.sqrt(2 * np.sum(difference**2) + np.trace(difference) ** 2))

    def sample(self, n: int, test: bool = False) -> tuple[Matrix, Vector]:
        """X and y. A larger n keeps the earlier points."""
        normal = _normal(n, self.inputs + 1, self.seed, test)
        X = np.ascontiguousarray(normal[:, 1:])
        return X, self.truth().scores(X) + self.noise * normal[:, 0]


class PlantedFit(NamedTuple):
    """A fitted model, and its root mean squared errors."""

    model: Quadratic
    training_error: float
    test_error: float


@lru_cache(maxsize=512)
def fit_planted(problem: Planted, n: int, rank: int | None, lam: float) -> PlantedFit:
    """Fit n points with a factorization machine of this rank, or with a full W if the rank is None."""
    X, y = problem.sample(n)
    model = fit_full(X, y, lam) if rank is None else fit_factorized(X, y, rank, lam, tolerance=TOLERANCE)
    return PlantedFit(model, _error(model, X, y), _error(model, *problem.sample(TEST_POINTS, test=True)))


def _error(model: Quadratic, X: Matrix, y: Vector) -> float:
    return float(np.sqrt(np.mean((model.scores(X) - y) ** 2)))


@lru_cache(maxsize=8)
def _truth(inputs: int, rank: int, seed: int) -> Quadratic:
    U = np.random.RandomState([seed, 0]).standard_normal((inputs, rank))
    W = U @ U.T
    return Quadratic(W / (np.sqrt(2) * np.linalg.norm(W)), np.zeros(inputs), 0.0, U.size)


@lru_cache(maxsize=16)
def _normal(rows: int, columns: int, seed: int, test: bool) -> Matrix:
    return np.random.RandomState([seed, 1 + test]).standard_normal((rows, columns))
