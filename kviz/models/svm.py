"""The soft-margin SVM: minimise ½‖w‖² + C·Σ max(1 − yₙf(xₙ), 0)."""

import numpy as np
from sklearn.svm import SVC

from kviz.arrays import Vector
from kviz.kernels.base import Kernel
from kviz.models.base import KernelMachine, positive
from kviz.models.gram import Bias, Expansion, FactoredGram, Gram
from kviz.models.stops import Stop


class SVM(KernelMachine):
    """The soft-margin SVM, with an unpenalised bias. The default kernel is Gaussian."""

    def __init__(self, kernel: Kernel | None = None, C: float = 1.0) -> None:
        self.kernel = kernel
        self.C = C

    def _bias(self) -> Bias:
        return Bias.FREE

    def _solve(self, gram: Gram, y: Vector) -> tuple[Expansion, Stop | None]:
        C = positive("C", self.C)
        K = gram.Z[:, :-1] @ gram.Z[:, :-1].T if isinstance(gram, FactoredGram) else gram.matrix
        svc = SVC(C=C, kernel="precomputed", tol=1e-6, max_iter=100_000).fit(K, y)
        coef = np.zeros(len(y))
        coef[svc.support_] = svc.dual_coef_[0]
        f = gram.expansion(coef, svc.intercept_[0])
        scores = gram.scores(f)
        norm = gram.squared_norm(f, scores)
        self.alpha_, self.support_ = np.abs(coef), np.flatnonzero(coef)
        self.primal_ = norm / 2 + C * np.maximum(1 - y * scores, 0).sum()
        self.dual_ = self.alpha_.sum() - norm / 2
        return f, None if self.primal_ - self.dual_ < 1e-4 * self.primal_ else Stop.BUDGET
