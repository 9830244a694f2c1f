"""Kernel logistic regression: minimise λ·βᵀKβ + Σ ln(1 + exp(−yₙ(Kβ)ₙ))."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from kviz.arrays import Matrix, Vector
from kviz.kernels.base import Kernel
from kviz.models.base import KernelMachine, positive
from kviz.models.solvers.compress import compress
from kviz.models.solvers.convergence import Stop, affordable_steps
from kviz.models.solvers.gram import Bias, Expansion, Gram

NEWTON_STEPS = 150
FEWER_STEPS, CHEAP_STEP = 100, 3e6  # a step that costs more operations than this is taken fewer times
LONGEST_STEP = 4.0


def solve_logistic(
    gram: Gram,
    y: Vector,
    lam: float,
    start: Expansion | None = None,
    visit: Callable[[Expansion], None] | None = None,
) -> tuple[Expansion, Stop | None]:
    """Newton's method for 2λβ = y·θ(−y·f), with θ the sigmoid. Each step is a weighted ridge fit.

    It begins at `start`, or at zero. `visit` is given the place that each step sets out from.
    """
    beta, previous, share = gram.zero() if start is None else start, np.inf, np.inf
    for _ in range(affordable_steps(gram, NEWTON_STEPS if gram.cost <= CHEAP_STEP else FEWER_STEPS)):
        if visit:
            visit(beta)
        scores = gram.scores(beta)
        objective = lam * gram.inner(beta, beta, scores) + np.logaddexp(0, -y * scores).sum()
        if not objective < previous:  # only rounding can stop it falling
            return beta, None if share < 1e-6 else Stop.PRECISION
        wrong = expit(-y * scores)  # the probability given to the wrong label
        curvature = np.maximum(wrong * expit(y * scores), 1e-100)
        step = gram.solver(2 * lam / curvature)((y * wrong - 2 * lam * beta.coef) / curvature, beta)
        change = gram.scores(step)
        along, bend = 2 * lam * gram.inner(beta, step, change), 2 * lam * gram.inner(step, step, change)
        share = abs(curvature @ change**2 + bend) / objective  # about twice the share that is left to gain
        if share < 1e-12:
            return beta.plus(step), None
        length = _best_length(y * scores, y * change, along, bend)
        beta, previous = beta.plus(step, length), objective
    return beta, None if share < 1e-6 else Stop.BUDGET


def _best_length(margins: Vector, change: Vector, along: float, bend: float) -> float:
    """Where the objective is least along a step. The penalty's slope there is along + length·bend."""

    def slope(length: float) -> float:
        return along + length * bend - change @ expit(-margins - length * change)

    start = slope(0)
    if not -np.inf < start < 0:
        return 0.0
    if abs(slope(1)) < -0.01 * start:
        return 1.0
    if not slope(LONGEST_STEP) > 0:
        return LONGEST_STEP
    return brentq(slope, 0, LONGEST_STEP, xtol=1e-30, rtol=1e-10, disp=False)


class KernelLogistic(KernelMachine):
    """Logistic regression in feature space. `bias=True` fits with K + 1. The default kernel is Gaussian."""

    def __init__(self, kernel: Kernel | None = None, lam: float = 0.1, bias: bool = False) -> None:
        self.kernel = kernel
        self.lam = lam
        self.bias = bias

    def predict_proba(self, X: Any) -> Matrix:
        """θ(−f) and θ(f): the probability of each of `classes_`."""
        scores = self.decision_function(X)
        return np.column_stack([expit(-scores), expit(scores)])

    def _bias(self) -> Bias:
        return Bias.PENALISED if self.bias else Bias.NONE

    def _solve(self, gram: Gram, y: Vector) -> tuple[Expansion, Stop | None]:
        lam = positive("λ", self.lam)
        return solve_logistic(compress(gram, lam), y, lam)
