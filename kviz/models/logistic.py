"""Kernel logistic regression: minimise λ·βᵀKβ + Σ ln(1 + exp(−yₙ(Kβ)ₙ))."""

from typing import Any

import numpy as np
from scipy.special import expit

from kviz.arrays import Matrix, Vector
from kviz.kernels.base import Kernel
from kviz.models.base import KernelMachine, positive
from kviz.models.compress import compress
from kviz.models.gram import Bias, Expansion, Gram
from kviz.models.stops import Stop, affordable_steps

NEWTON_STEPS = 100


def solve_logistic(
    gram: Gram, y: Vector, lam: float, start: Expansion | None = None
) -> tuple[Expansion, Stop | None]:
    """Newton's method for 2λβ = y·θ(−y·f), with θ the sigmoid. Each step is a weighted ridge fit."""
    beta = start or gram.zero()
    for _ in range(affordable_steps(gram, NEWTON_STEPS)):
        scores = gram.scores(beta)
        wrong = expit(-y * scores)  # the probability given to the wrong label
        curvature = np.maximum(wrong * expit(y * scores), 1e-100)
        gradient = 2 * lam * beta.coef - y * wrong
        step = gram.solver(2 * lam / curvature)(-gradient / curvature, beta)
        change = gram.scores(step)
        promised = float(curvature @ change**2) + 2 * lam * gram.squared_norm(step, change)

        def objective(length: float) -> float:
            moved = scores + length * change
            return lam * gram.squared_norm(beta.plus(step, length), moved) + np.logaddexp(0, -y * moved).sum()

        now = objective(0)
        if promised < 1e-11 * now:
            return beta.plus(step), None
        length = 1.0
        while not objective(length) < now:
            length /= 2
            if length < 1e-9:
                return beta, None if promised < 1e-6 * now else Stop.PRECISION
        beta = beta.plus(step, length)
    return beta, Stop.BUDGET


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
