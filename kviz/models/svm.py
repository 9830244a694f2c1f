"""The soft-margin SVM: minimise ½‖w‖² + C·Σ max(1 − yₙf(xₙ), 0)."""

from dataclasses import replace
from operator import attrgetter
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from kviz.arrays import Vector
from kviz.kernels.base import Kernel
from kviz.kernels.vector import Gaussian
from kviz.models.base import KernelMachine, positive
from kviz.models.solvers.compress import compress
from kviz.models.solvers.convergence import Stop, affordable_steps
from kviz.models.solvers.duality import CLOSE_ENOUGH, EXACT, Candidate, judge, settle
from kviz.models.solvers.gram import SMALL, Bias, Expansion, FactoredGram, Gram, WholeGram
from kviz.models.solvers.interior_point import interior_point

LIBSVM_STEPS_PER_POINT = 25
USUAL_STEPS = 25  # the interior-point method is not started unless it can afford this many
NEAR = 1e-3  # at a wider gap it is too early to tell which points lie on the margin


def solve_svm(gram: Gram, y: Vector, C: float) -> tuple[Candidate, Stop | None]:
    """Try LIBSVM for a while, then the interior-point method. Only the duality gap decides who is right."""
    if not isinstance(gram, WholeGram):
        return _by_interior_point(gram, gram, y, C, 0.0, [])
    rounding = 50 * gram.rounding()
    exact = gram.banded_if_cheaper()
    if exact is not gram and exact.cost < 50 * len(y) ** 2:  # a narrow band is quicker than LIBSVM
        return _by_interior_point(exact, exact, y, C, rounding, [])
    quick = _by_libsvm(exact, y, C, rounding)
    if gram.indefinite or quick.gap < (100 * EXACT if len(y) <= SMALL else CLOSE_ENOUGH):
        return quick, None
    compressed = compress(gram, 1 / (2 * C))
    if isinstance(compressed, FactoredGram) and affordable_steps(compressed, USUAL_STEPS) < USUAL_STEPS:
        return quick, Stop.BUDGET
    return _by_interior_point(exact, compressed, y, C, rounding, [quick])


def _by_interior_point(
    exact: Gram, compressed: Gram, y: Vector, C: float, rounding: float, rivals: list[Candidate]
) -> tuple[Candidate, Stop | None]:
    """Solve with the compressed matrix, then settle and judge with the exact one."""
    last, stop = interior_point(compressed, y, C, rounding)
    unsettled = judge(exact, y, C, exact.with_coef(last.candidate.f, last.candidate.f.coef))
    if last.candidate.gap < NEAR or stop is Stop.PRECISION:
        rivals = [*rivals, settle(exact, y, C, unsettled.f, last.free, last.damping)]
    dual = max(candidate.dual for candidate in [*rivals, unsettled])
    rivals = [replace(candidate, dual=dual) for candidate in rivals]
    if converged := [candidate for candidate in rivals if candidate.gap < CLOSE_ENOUGH]:
        return min(converged, key=attrgetter("primal")), None
    return min([*rivals, replace(unsettled, dual=dual)], key=attrgetter("primal")), stop


class _QuietSVC(SVC):
    def _warn_from_fit_status(self) -> None:
        """Running out of steps is expected. Catching the warning would not be safe between threads."""


def _by_libsvm(gram: WholeGram, y: Vector, C: float, rounding: float) -> Candidate:
    svc = _QuietSVC(C=C, kernel="precomputed", tol=1e-4, max_iter=LIBSVM_STEPS_PER_POINT * max(len(y), 200))
    if type(gram.kernel) is Gaussian and len(y) > SMALL:  # LIBSVM computes only the columns that it needs
        svc.kernel, svc.gamma, inputs = "rbf", 1 / gram.kernel.sigma, gram.X
    else:
        inputs = gram.matrix
    try:
        with config_context(assume_finite=True, skip_parameter_validation=True):
            svc.fit(inputs, y.astype(int))
    except ValueError:  # its single-precision cache overflowed
        return judge(gram, y, C, gram.zero())
    coef = np.bincount(svc.support_, svc.dual_coef_[0], len(y))
    f = gram.expansion(coef, svc.intercept_[0])
    if svc.fit_status_ and (unfinished := judge(gram, y, C, f)).gap > NEAR:
        return unfinished
    return settle(gram, y, C, f, (coef != 0) & (np.abs(coef) < C), np.full(len(y), 100 * rounding))


class SVM(KernelMachine):
    """The soft-margin SVM, with an unpenalised bias. The default kernel is Gaussian.

    After `fit`: `alpha_` holds the N dual variables, exactly 0 or C where they are at a bound; `support_`
    lists the points with α > 0; and the optimum lies between the objectives `dual_` and `primal_`.
    """

    def __init__(self, kernel: Kernel | None = None, C: float = 1.0) -> None:
        self.kernel = kernel
        self.C = C

    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        self.alpha_, self.support_ = np.abs(self.dual_coef_), np.flatnonzero(self.dual_coef_)
        return self

    def _bias(self) -> Bias:
        return Bias.FREE

    def _solve(self, gram: Gram, y: Vector) -> tuple[Expansion, Stop | None]:
        best, stop = solve_svm(gram, y, positive("C", self.C))
        self.primal_, self.dual_ = best.primal, best.dual
        return best.f, stop
