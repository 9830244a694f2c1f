"""Learners that use one training point at a time: the perceptron, pocket, and logistic regression by SGD.

Each step adds a multiple of one φ(xₙ) to w, so w = Σ βₙφ(xₙ) throughout and only the Gram matrix is needed.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from kviz.arrays import Matrix, Vector
from kviz.kernels.base import Kernel
from kviz.kernels.validity import check_finite
from kviz.kernels.vector import FiniteKernel


@dataclass(frozen=True)
class Run:
    """The record of T steps. `errors`, `divisors` and `held` describe the state after 0, 1 … T of them."""

    n: int
    used: Vector  # the point that each step used
    amounts: Vector  # what each step added to that point's coefficient
    errors: Vector  # the share of training points with y·f ≤ 0
    divisors: Vector  # the penalty's shrinkage so far, common to all coefficients
    held: Vector  # the step whose weights the learner would hand in

    def __len__(self) -> int:
        return len(self.used)

    def coefficients(self, step: int) -> Vector:
        """β after `step` steps, so that f(x) = Σ βₙK(xₙ, x)."""
        return np.bincount(self.used[:step], self.amounts[:step], self.n) / self.divisors[step]


@dataclass(frozen=True)
class KernelSum:
    """f(x) = Σ βₙK(xₙ, x) in the plane, with K + 1 in place of K if there is a `bias`."""

    kernel: Kernel
    X: Matrix
    beta: Vector
    bias: bool

    def surface(self, xs: Vector, ys: Vector) -> Matrix:
        X, beta = self.X[self.beta != 0], self.beta[self.beta != 0]
        if not len(beta):
            return np.zeros((len(ys), len(xs)))
        if isinstance(self.kernel, FiniteKernel):
            scores = self.kernel.feature_surface(beta @ self.kernel.features(X), xs, ys)
        else:
            scores = self.kernel.surface(X, beta, xs, ys)
        return scores + beta.sum() if self.bias else scores


def gram_of(kernel: Kernel, X: Matrix, bias: bool) -> Matrix:
    """The Gram matrix, with K + 1 in place of K if there is a `bias`."""
    with np.errstate(all="ignore"):
        gram = kernel(X, X) + (1 if bias else 0)
    check_finite(gram)
    return gram


def perceptron(gram: Matrix, y: Vector, limit: int) -> Run:
    """Cycle through the points and correct each mistake, until none is left or `limit` are corrected."""
    margins = np.zeros(len(y))
    wrong = margins <= 0
    used: list[int] = []
    mistakes = [len(y)]
    n = -1
    while mistakes[-1] and len(used) < limit:
        ahead = wrong[n + 1 :]
        n = n + 1 + int(ahead.argmax()) if ahead.any() else int(wrong.argmax())
        margins += y * y[n] * gram[n]  # w ← w + yₙφ(xₙ)
        wrong = margins <= 0
        used.append(n)
        mistakes.append(int(np.count_nonzero(wrong)))
    points = np.array(used, dtype=int)
    states = len(mistakes)
    return Run(
        n=len(y),
        used=points,
        amounts=y[points],
        errors=np.array(mistakes) / len(y),
        divisors=np.ones(states),
        held=np.arange(states),
    )


def pocket(gram: Matrix, y: Vector, limit: int) -> Run:
    """Run the perceptron, and hold on to the first weights with the fewest mistakes so far."""
    run = perceptron(gram, y, limit)
    record = np.r_[True, np.diff(np.minimum.accumulate(run.errors)) < 0]
    return replace(run, held=np.maximum.accumulate(np.where(record, run.held, 0)))


def logistic_sgd(gram: Matrix, y: Vector, limit: int, lam: float, rate: float, seed: int = 0) -> Run:
    """Take `limit` stochastic gradient steps on λ‖w‖² + Σ ln(1 + exp(−yₙf(xₙ))), reshuffling every pass.

    The first step size is η = rate / max K(x, x), so that `rate` means the same for every kernel. Step t
    has size η / (1 + ημt) with μ = 2λ/N, and then shrinks w. Together these make w the plain sum of the
    steps η·θ(−yₙf(xₙ))·yₙφ(xₙ), divided by 1 + ημt.
    """
    size = len(y)
    random = np.random.RandomState(seed)
    used = np.concatenate([random.permutation(size) for _ in range(limit // size + 1)])[:limit]
    eta = rate / (gram.diagonal().max() or 1.0)
    divisors = 1 + eta * 2 * lam / size * np.arange(limit + 1)
    summed_scores = np.zeros(size)
    amounts = np.empty(limit)
    errors = np.ones(limit + 1)
    for step, n in enumerate(used):
        amounts[step] = eta * y[n] * expit(-y[n] * summed_scores[n] / divisors[step])
        summed_scores += amounts[step] * gram[n]
        errors[step + 1] = np.count_nonzero(y * summed_scores <= 0) / size
    return Run(
        n=size, used=used, amounts=amounts, errors=errors, divisors=divisors, held=np.arange(limit + 1)
    )
