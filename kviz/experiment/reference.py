"""The reference that a fit is judged against: kernel ridge, tuned on the training points alone.

It depends on the data and on the choice of kernel, but on no slider of the model, so a drag reuses it.
"""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.split import sample
from kviz.experiment.cache import cached
from kviz.experiment.catalogue import KERNELS
from kviz.experiment.entries import Flexibility
from kviz.experiment.settings import resolve
from kviz.kernels.base import Kernel
from kviz.metrics.ranking import Ranking

LAMS = np.logspace(-3, 2, 6)
KERNEL_STEPS = 6  # so many values of the kernel's setting are tried
MAX_POINTS = 1500
MAX_CENTRES = 120
FARTHEST = 1e6  # in standard deviations. A test point beyond this would overflow a polynomial


class Reference(NamedTuple):
    rankings: dict[str, Ranking]  # by split
    left_out: Ranking  # of the training points, each scored by the model that was fitted without it
    left_out_error: float  # the mean squared error of those scores
    highest_auc: float  # that any step of the kernel's setting reaches: on the test points, if there are any


class _Candidate(NamedTuple):
    kernel: Kernel
    centres: Matrix
    coefficients: Vector  # one for each centre
    left_out_scores: Vector
    left_out_error: float

    def scores(self, X: Matrix) -> Vector:
        """Without the bias, which does not change their order."""
        return self.kernel.weighted_sum(self.centres, self.coefficients, X)


def reference_for(train: Dataset, test: Dataset | None, kernel_name: str) -> Reference:
    """The best ridge model along this kernel's flexibility and λ, by leave-one-out cross-validation."""
    splits = {name: (part.X, part.y) for name, part in (("train", train), ("test", test)) if part is not None}
    return _reference(splits, kernel_name)


@cached
def _reference(splits: dict[str, tuple[Matrix, Vector]], kernel_name: str) -> Reference:
    train_X, train_y = splits["train"]
    inputs = {name: _standardized(X, like=train_X) for name, (X, _) in splits.items()}
    used = sample(Dataset(inputs["train"], train_y), MAX_POINTS, seed=0)
    centres = sample(used, MAX_CENTRES, seed=0).X
    candidates = [_best_ridge(kernel, used, centres) for kernel in _kernels(kernel_name)]
    best = min(candidates, key=lambda candidate: candidate.left_out_error)
    rankings = {name: Ranking(y, best.scores(inputs[name])) for name, (_, y) in splits.items()}
    last = "test" if "test" in splits else "train"
    checked = sample(Dataset(inputs[last], splits[last][1]), MAX_POINTS, seed=0)
    return Reference(
        rankings=rankings,
        left_out=Ranking(used.y, best.left_out_scores),
        left_out_error=best.left_out_error,
        highest_auc=max(Ranking(checked.y, candidate.scores(checked.X)).auc for candidate in candidates),
    )


def _standardized(X: Matrix, *, like: Matrix) -> Matrix:
    """Dividing by the range comes first, since the variance of very small values underflows."""
    centre, span = like.mean(axis=0), np.ptp(like, axis=0)
    varies = span > 0
    span = np.where(varies, span, 1.0)
    deviation = span * np.where(varies, ((like - centre) / span).std(axis=0), 1.0)
    return np.clip(X - centre, -FARTHEST * deviation, FARTHEST * deviation) / deviation


def _kernels(kernel_name: str) -> list[Kernel]:
    """The kernel at each step of its flexibility. Its other settings have their defaults."""
    entry, defaults = KERNELS[kernel_name], resolve({})[0]
    if entry.flexibility is None:
        return [entry.make(defaults)]
    name = entry.flexibility.setting.name
    return [entry.make(defaults.changed({name: step})) for step in _steps(entry.flexibility)]


def _steps(flexibility: Flexibility) -> list[float]:
    low, high = flexibility.usual_range
    steps = (np.geomspace if low > 0 else np.linspace)(low, high, KERNEL_STEPS).tolist()
    return sorted({round(step) for step in steps}) if isinstance(flexibility.setting.default, int) else steps


def _best_ridge(kernel: Kernel, train: Dataset, centres: Matrix) -> _Candidate:
    """Ridge with a free bias, for f(x) = Σₘ coefficients[m]·K(centres[m], x) + b (the Nyström method).

    With hat matrix H, leaving point n out turns its residual into (yₙ − f(xₙ)) / (1 − Hₙₙ).
    """
    values, vectors = _eigenpairs(kernel(centres, centres))
    to_features = vectors / np.sqrt(values)
    features = kernel(train.X, centres) @ to_features
    features -= features.mean(axis=0)
    variances, axes = _eigenpairs(features.T @ features)
    rotated = features @ axes

    y = train.y - train.y.mean()
    shrinkage = 1 / (variances[:, None] + LAMS)  # axes × λs
    weights = shrinkage * (y @ rotated)[:, None]
    leverage = 1 / len(y) + rotated**2 @ shrinkage
    residuals = (y[:, None] - rotated @ weights) / np.maximum(1 - leverage, 1e-12)
    errors = np.mean(residuals**2, axis=0)
    best = int(np.argmin(errors))
    return _Candidate(
        kernel=kernel,
        centres=centres,
        coefficients=to_features @ (axes @ weights[:, best]),
        left_out_scores=y - residuals[:, best],
        left_out_error=float(errors[best]),
    )


def _eigenpairs(matrix: Matrix) -> tuple[Vector, Matrix]:
    """The eigenvalues that stand clear of rounding, and their vectors."""
    values, vectors = np.linalg.eigh(matrix)
    kept = values > 1e-11 * values.max(initial=0)
    return values[kept], vectors[:, kept]
