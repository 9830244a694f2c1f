"""What, if anything, is wrong with a fit, at each threshold."""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np
from scipy.spatial import KDTree

from kviz.arrays import Matrix, Vector
from kviz.experiment.cache import cached
from kviz.metrics.ranking import Ranking

NOTICEABLE = 0.08  # a gap in accuracy that is worth a word
GOOD_AUC = 0.9
ROOM_TO_IMPROVE = 0.035  # in training accuracy, up to what a vote of neighbours reaches
WELL_FITTED = 0.8  # the share of the way from always guessing the larger class to no mistakes


class Verdict(IntEnum):
    GOOD = 0
    UNDERFIT = 1
    OVERFIT = 2
    POOR_THRESHOLD = 3
    TAU_ABOVE = 4
    TAU_BELOW = 5
    NO_SIGNAL = 6
    OVERLAP = 7


def highest_accuracy(ranking: Ranking) -> float:
    return float(ranking.table["accuracy"].max())


@cached
def neighbour_accuracy(X: Matrix, y: Vector) -> float:
    """How well a vote of each point's neighbours predicts it: about what a flexible model could reach."""
    spread = X.std(axis=0)
    X = X / np.where(spread > 0, spread, 1)
    nearest = KDTree(X).query(X, k=min(16, len(y)))[1]
    votes = np.cumsum(np.where(nearest == np.arange(len(y))[:, None], 0, y[nearest]), axis=1)
    return max(float(np.mean(votes[:, min(k, len(y) - 1)] * y > 0)) for k in (5, 15))


def fit_verdict(train: Ranking, test: Ranking | None, reachable: float) -> Verdict:
    """The fit itself, judged at each split's best threshold so that τ plays no part."""
    fitted = highest_accuracy(train)
    if test is not None:
        # Twice the standard error of the gap keeps a small sample from being blamed for its luck.
        held = highest_accuracy(test)
        luck = 2 * np.sqrt(fitted * (1 - fitted) / len(train.scores) + held * (1 - held) / len(test.scores))
        if fitted - held > max(NOTICEABLE, luck):
            return Verdict.OVERFIT
    majority = max(train.n_positive, train.n_negative) / len(train.scores)
    if reachable > max(fitted + ROOM_TO_IMPROVE, 0.7):
        return Verdict.UNDERFIT
    if test is not None and test.auc < 0.6:
        return Verdict.NO_SIGNAL
    return Verdict.OVERLAP if (fitted - majority) / (1 - majority) < WELL_FITTED else Verdict.GOOD


def verdicts(fit: Verdict, shown: Ranking, columns: Mapping[str, Vector]) -> Vector:
    """A verdict for each row of `columns`, which are `shown`'s measures."""
    poor = (shown.auc >= GOOD_AUC) & (highest_accuracy(shown) - columns["accuracy"] > NOTICEABLE)
    outside = [columns["tp"] + columns["fp"] == 0, columns["fn"] + columns["tn"] == 0]
    return np.select(
        [*outside, poor & (fit != Verdict.OVERFIT)],
        [Verdict.TAU_ABOVE, Verdict.TAU_BELOW, Verdict.POOR_THRESHOLD],
        fit,
    )
