"""Ridge regression of a curve, solved for the D weights w and for the N coefficients α."""

from collections.abc import Callable
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.kernels.base import Kernel
from kviz.kernels.vector import FiniteKernel, Linear

REACH = 3.0  # x runs from −REACH to REACH
COST_FEATURES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
COST_RUNS = 5


def true_curve(x: Vector) -> Vector:
    return np.sin(2 * x)


def sample_curve(n: int, noise: float, seed: int) -> tuple[Vector, Vector]:
    """x and y for n noisy points of the curve. A larger n keeps the earlier points."""
    x = np.random.RandomState([seed, 0]).uniform(-REACH, REACH, n)
    return x, true_curve(x) + noise * np.random.RandomState([seed, 1]).standard_normal(n)


class Solution(NamedTuple):
    """The system's matrix, its solution, and the prediction for any inputs."""

    matrix: Matrix
    solution: Vector
    predict: Callable[[Matrix], Vector]

    def error(self, X: Matrix, y: Vector) -> float:
        """The root mean squared error."""
        return float(np.sqrt(np.mean((self.predict(X) - y) ** 2)))


def solve_primal(kernel: FiniteKernel, X: Matrix, y: Vector, lam: float) -> Solution:
    """w = (ΦᵀΦ + λI)⁻¹Φᵀy, a D × D system, and f(x) = ⟨w, φ(x)⟩."""
    features = kernel.features(X)
    matrix = features.T @ features + lam * np.eye(features.shape[1])
    w = _solve(matrix, features.T @ y)
    return Solution(matrix, w, lambda points: kernel.features(points) @ w)


def solve_dual(kernel: Kernel, X: Matrix, y: Vector, lam: float) -> Solution:
    """α = (K + λI)⁻¹y, an N × N system, and f(x) = Σₙ αₙK(xₙ, x)."""
    matrix = kernel(X, X) + lam * np.eye(len(X))
    alpha = _solve(matrix, y)
    return Solution(matrix, alpha, lambda points: kernel(points, X) @ alpha)


class Costs(NamedTuple):
    """Seconds to build and solve each system, for each number of features D."""

    features: Vector
    primal: Vector
    dual: Vector


@lru_cache(maxsize=128)
def measure_costs(n: int) -> Costs:
    """Time both ways on this machine, on n random points. The best of a few runs discards interruptions."""
    random = np.random.RandomState(0)
    pool = random.standard_normal((n, max(COST_FEATURES)))
    y = random.standard_normal(n)
    best = np.full((2, len(COST_FEATURES)), np.inf)
    for run in range(COST_RUNS):
        for way, solve in enumerate((solve_primal, solve_dual)):
            for column, features in enumerate(COST_FEATURES):
                if run < 2 or best[way, column] < 0.002:  # a slow solve needs fewer runs
                    X = pool[:, :features].copy()
                    start = perf_counter()
                    solve(Linear(), X, y, 1.0)
                    best[way, column] = min(best[way, column], perf_counter() - start)
    return Costs(np.array(COST_FEATURES), *best)


def _solve(matrix: Matrix, right: Vector) -> Vector:
    if not np.isfinite(matrix).all():
        raise KvizError("The kernel is not finite on these points. Choose another kernel.")
    try:
        return np.linalg.solve(matrix, right)
    except np.linalg.LinAlgError:
        # λ was lost in rounding beside huge entries. The shortest solution is the limit as λ falls to 0.
        return np.linalg.lstsq(matrix, right)[0]
