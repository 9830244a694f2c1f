"""Cross-validation over a grid of kernels and values of λ. It is given the training points and no others."""

from collections.abc import Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.kernels.base import Kernel
from kviz.kernels.vector import Gaussian
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM

FOLDS = 5
MEASURES = ("auc", "accuracy")


class Fold(NamedTuple):
    X: Matrix
    y: Vector
    held_X: Matrix
    held_y: Vector


@dataclass
class TuningMap:
    """Each measure, as an array of folds × λs × kernels. Cells that are still to come hold NaN."""

    training: dict[str, Matrix]
    validation: dict[str, Matrix]
    stopped: Matrix  # λs × kernels: whether the solver stopped short in any fold

    @classmethod
    def blank(cls, *shape: int) -> "TuningMap":
        training, validation = ({name: np.full(shape, np.nan) for name in MEASURES} for _ in range(2))
        return cls(training, validation, np.zeros(shape[1:], dtype=bool))

    def best(self, measure: str) -> tuple[int, int]:
        """The (λ, kernel) indices with the best validation mean so far.

        A tie goes to the cell that is better by the other measure, and then to the larger λ.
        """
        means = {name: np.nan_to_num(table.mean(axis=0).round(12)) for name, table in self.validation.items()}
        last = np.lexsort([table.ravel() for table in (*means.values(), means[measure])])[-1]
        row, column = np.unravel_index(last, self.stopped.shape)
        return int(row), int(column)


def fold_count(y: Vector) -> int:
    """Five, or fewer where that would leave a fold without one of the classes."""
    rarest = int(min(np.sum(y > 0), np.sum(y < 0)))
    if rarest < 2:
        raise KvizError("Cross-validation needs at least 2 training points of each class. Add more points.")
    return min(FOLDS, rarest)


def make_folds(X: Matrix, y: Vector, standardize: bool) -> list[Fold]:
    """Stratified folds. Each one is scaled by its own training part."""
    folds = []
    for kept, held in StratifiedKFold(fold_count(y), shuffle=True, random_state=0).split(X, y):
        inputs = StandardScaler().fit(X[kept]).transform(X) if standardize else X
        folds.append(Fold(inputs[kept], y[kept], inputs[held], y[held]))
    return folds


def tuning_map(
    X: Matrix, y: Vector, model: Any, kernels: Sequence[Kernel], lams: Vector, standardize: bool
) -> Iterator[tuple[float, TuningMap]]:
    """Try `model` with every kernel and every λ (rising), yielding (share done, the map so far). y is ±1."""
    folds = make_folds(X, y, standardize)
    found = TuningMap.blank(len(folds), len(lams), len(kernels))
    for column, kernel in enumerate(kernels):
        # A polynomial's eigenvalues span too many orders of magnitude for the short cut.
        at_once = isinstance(model, KernelRidge) and isinstance(kernel, Gaussian)
        size = len(lams) if at_once else 4
        for start in range(0, len(lams), size):
            rows = slice(start, start + size)
            for number, fold in enumerate(folds):
                own, held, stopped = (_ridge_path if at_once else _refits)(model, kernel, lams[rows], fold)
                found.stopped[rows, column] |= stopped
                for table, scores, labels in (
                    (found.training, own, fold.y),
                    (found.validation, held, fold.held_y),
                ):
                    table["auc"][number, rows, column] = _auc(scores, labels)
                    table["accuracy"][number, rows, column] = np.mean((scores >= 0) == (labels > 0), axis=1)
            yield (column + min(1, rows.stop / len(lams))) / len(kernels), deepcopy(found)


def _ridge_path(
    model: KernelRidge, kernel: Kernel, lams: Vector, fold: Fold
) -> tuple[Matrix, Matrix, Vector]:
    """With K = QΛQᵀ, α = Q(Λ + λI)⁻¹Qᵀy: one eigendecomposition serves every λ."""
    gram = kernel(fold.X, fold.X) + model.bias
    values, Q = np.linalg.eigh(gram)
    alphas = (fold.y @ Q / (values + lams[:, None])) @ Q.T
    return alphas @ gram, alphas @ (kernel(fold.X, fold.held_X) + model.bias), np.zeros(len(lams), dtype=bool)


def _refits(model: Any, kernel: Kernel, lams: Vector, fold: Fold) -> tuple[Matrix, Matrix, Vector]:
    """For each λ: the scores of the fold's own points, those of its held points, and whether it stopped."""
    model, both, scores, stopped = copy(model), np.vstack([fold.X, fold.held_X]), [], []
    for lam in lams:
        penalty = {"C": 1 / (2 * lam)} if isinstance(model, SVM) else {"lam": lam}
        scores.append(model.set_params(kernel=kernel, **penalty).fit(fold.X, fold.y).decision_function(both))
        stopped.append(not model.converged_)
    own, held = np.hsplit(np.array(scores), [len(fold.y)])
    return own, held, np.array(stopped)


def _auc(scores: Matrix, y: Vector) -> Vector:
    """Each row's AUC. A positive's rank, less its rank among positives, counts the negatives below it."""
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    rank_sums = rankdata(scores, axis=1)[:, y > 0].sum(axis=1)
    return (rank_sums - positives * (positives + 1) / 2) / (positives * negatives)
