"""Kernel ridge regression on labels of ±1: minimise ‖y − Kα‖² + λ·αᵀKα."""

import numpy as np

from kviz.arrays import Vector
from kviz.kernels.base import Kernel
from kviz.models.base import KernelMachine, positive
from kviz.models.solvers.compress import compress
from kviz.models.solvers.convergence import Stop
from kviz.models.solvers.gram import Bias, Expansion, Gram

REFINEMENTS = 6


def solve_ridge(gram: Gram, y: Vector, lam: float) -> tuple[Expansion, Stop | None]:
    """Solve α = (K + λI)⁻¹ y.

    Solving again for what is left of y removes rounding errors, and shows how large they are.
    """
    solve = gram.solver(np.full(len(y), lam))
    alpha = solve(y, gram.zero())
    error = np.inf
    for _ in range(REFINEMENTS):
        correction = solve(y - gram.scores(alpha) - lam * alpha.coef, alpha)
        previous, error = error, np.abs(gram.scores(correction)).max()
        if not error < previous:
            break
        alpha = alpha.plus(correction)
        if error < 1e-9:
            break
    return alpha, None if error < 1e-4 else Stop.PRECISION


class KernelRidge(KernelMachine):
    """Ridge regression in feature space. `bias=True` fits with K + 1. The default kernel is Gaussian."""

    def __init__(self, kernel: Kernel | None = None, lam: float = 0.1, bias: bool = False) -> None:
        self.kernel = kernel
        self.lam = lam
        self.bias = bias

    def _bias(self) -> Bias:
        return Bias.PENALISED if self.bias else Bias.NONE

    def _solve(self, gram: Gram, y: Vector) -> tuple[Expansion, Stop | None]:
        lam = positive("λ", self.lam)
        return solve_ridge(compress(gram, lam), y, lam)
