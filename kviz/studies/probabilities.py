"""Four routes from an SVM to probabilities, and the likelihood that Platt's route climbs."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.kernels.base import Kernel
from kviz.metrics.calibration import Reliability, brier_score, cross_entropy, log_loss, reliability
from kviz.metrics.ranking import Ranking
from kviz.models.base import KernelMachine
from kviz.models.compress import compress
from kviz.models.gram import Bias, Expansion, Gram, Solver
from kviz.models.logistic import KernelLogistic, solve_logistic
from kviz.models.platt import Platt, cross_validated_scores, fit_platt, platt_targets
from kviz.models.stops import Stop
from kviz.models.svm import SVM

SIGMOID = Platt(a=1.0, b=0.0)  # θ(f) itself


class Quality(NamedTuple):
    log_loss: float
    brier: float
    auc: float
    reliability: Reliability


@dataclass(frozen=True)
class Route:
    """P(positive | x) = θ(A·f(x) + B), where `model` gives f and `link` gives A and B."""

    name: str
    model: KernelMachine
    link: Platt = SIGMOID

    def surface(self, xs: Vector, ys: Vector) -> Matrix:
        """Probabilities on a grid: len(ys) × len(xs)."""
        return self.link.probability(self.model.surface(xs, ys))

    def quality(self, X: Matrix, y: Vector) -> Quality:
        """The AUC ranks raw scores, because rounding ties probabilities near 0 and 1."""
        f = self.model.decision_function(X)
        p, auc = self.link.probability(f), Ranking(y, np.sign(self.link.a) * f).auc
        return Quality(log_loss(y, self.link.log_odds(f)), brier_score(y, p), auc, reliability(y, p))


class Path(NamedTuple):
    """Logistic regression at its start, and after each of Newton's steps."""

    loss: Vector  # Σ ln(1 + exp(−yₙf(xₙ)))
    squared_norm: Vector  # ‖w‖²
    objective: Vector  # loss + λ‖w‖²


class FourRoutes(NamedTuple):
    """θ(f), logistic regression from the SVM, Platt and KLR; and the second's path beside one from zero."""

    routes: tuple[Route, Route, Route, Route]
    warm: Path
    cold: Path


def four_routes(
    svm: SVM, X: Matrix, y: Vector, smooth: bool = True, cross_validate: bool = True, bias: bool = False
) -> FourRoutes:
    """`svm` is already fitted to X and y (±1). Both logistic models use λ = 1/(2C). `bias` is KLR's."""
    lam = 1 / (2 * svm.C)
    warm = TracedLogistic(svm.kernel, lam, start=svm).fit(X, y)
    cold = TracedLogistic(svm.kernel, lam).fit(X, y)
    routes = (
        Route("θ(f)", svm),
        Route("Logistic from the SVM", warm),
        Route("Platt", svm, fit_platt(platt_scores(svm, X, y, cross_validate), y, smooth)),
        Route("KLR", KernelLogistic(svm.kernel, lam, bias).fit(X, y)),
    )
    return FourRoutes(routes, warm.path_, cold.path_)


def platt_scores(svm: SVM, X: Matrix, y: Vector, cross_validate: bool) -> Vector:
    """The scores that A and B are fitted to: from five folds, or the fitted `svm`'s own."""
    return cross_validated_scores(svm, X, y) if cross_validate else svm.decision_function(X)


def platt_loss(scores: Vector, y: Vector, link: Platt, smooth: bool) -> float:
    """The mean negative log-likelihood of θ(A·f + B): what `fit_platt` minimises."""
    return float(cross_entropy(link.log_odds(scores), platt_targets(y > 0, smooth)))


def platt_landscape(scores: Vector, y: Vector, a_values: Vector, b_values: Vector, smooth: bool) -> Matrix:
    """`platt_loss` on a grid: len(b_values) × len(a_values)."""
    targets, slopes = platt_targets(y > 0, smooth), np.outer(a_values, scores)
    return np.array([cross_entropy(slopes + b, targets) for b in b_values])


def flips(scores: Vector, link: Platt) -> Vector:
    """True for each point that f ≥ 0 and θ(A·f + B) ≥ ½ put in different classes."""
    return (scores >= 0) != (link.log_odds(scores) >= 0)


class TracedLogistic(KernelMachine):
    """The SVM's problem, unpenalised bias and all, with the logistic loss in place of the hinge.

    Newton's method sets out from the fitted SVM `start`, or from zero, and leaves its `path_`.
    """

    def __init__(self, kernel: Kernel | None, lam: float, start: SVM | None = None) -> None:
        self.kernel = kernel
        self.lam = lam
        self.start = start

    def _bias(self) -> Bias:
        return Bias.FREE

    def _solve(self, gram: Gram, y: Vector) -> tuple[Expansion, Stop | None]:
        gram, svm = compress(gram, self.lam), self.start
        watched = _Watched(gram, gram.expansion(svm.dual_coef_, svm.intercept_) if svm else gram.zero())
        end, stop = solve_logistic(cast(Gram, watched), y, self.lam)
        visited = [(f, gram.scores(f)) for f in (*watched.visited, end)]
        loss = np.array([np.logaddexp(0, -y * scores).sum() for _, scores in visited])
        norm = np.array([gram.inner(f, f, scores) for f, scores in visited])
        objective = loss + self.lam * norm
        # The last steps only confirm the optimum.
        moved = np.diff(objective, prepend=np.inf) < -1e-13 * objective
        self.path_ = Path(loss[moved], norm[moved], objective[moved])
        return end, stop


class _Watched:
    """Stands in for a Gram matrix: it gives a solver its start, and notes where each step sets out from."""

    def __init__(self, gram: Gram, start: Expansion) -> None:
        self.gram, self.visited = gram, [start]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.gram, name)

    def zero(self) -> Expansion:
        return self.visited[0]

    def solver(self, diagonal: Vector) -> Solver:
        solve = self.gram.solver(diagonal)

        def step(r: Vector, f: Expansion) -> Expansion:
            self.visited.append(f)
            return solve(r, f)

        return step
