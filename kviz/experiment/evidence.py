"""Measures of a ranking with their standard errors, to tell a real difference from the luck of a sample.

Each measure counts the two classes equally, so chance is ½ whatever the share of positives.
"""

import math
from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.operating import row_of_best_youden
from kviz.metrics.ranking import Ranking

LUCK = 2.0  # so many standard errors may be luck
ROUNDING = 1e-9  # scores that differ by this share of their size are equal


class Estimate(NamedTuple):
    value: float
    error: float  # its standard error

    @property
    def low(self) -> float:
        return self.value - LUCK * self.error

    @property
    def high(self) -> float:
        return self.value + LUCK * self.error


def auc_of(ranking: Ranking) -> Estimate:
    return _auc(_pairs_share(ranking), ranking.positive)


def auc_gain(ranking: Ranking, *, over: Ranking) -> Estimate:
    """The difference in AUC between two models on the same points, with DeLong's paired error."""
    return _auc(_pairs_share(ranking) - _pairs_share(over), ranking.positive)


def accuracy_of(ranking: Ranking) -> Estimate:
    """The balanced accuracy at the best τ: the mean of the two classes' accuracies."""
    return _balanced_mean(_is_correct(ranking), ranking.positive)


def accuracy_gain(ranking: Ranking, *, over: Ranking) -> Estimate:
    """The difference in balanced accuracy between two models on the same points, each at its best τ."""
    return _balanced_mean(_is_correct(ranking) - _is_correct(over), ranking.positive)


def gap(first: Estimate, second: Estimate) -> Estimate:
    """The difference between estimates from separate samples."""
    return Estimate(first.value - second.value, float(np.hypot(first.error, second.error)))


def equal_but_for_rounding(high: Vector, low: Vector) -> Vector:
    return high - low <= ROUNDING * np.maximum(np.abs(high), np.abs(low))


def is_constant(ranking: Ranking) -> bool:
    return bool(equal_but_for_rounding(ranking.thresholds[0], ranking.thresholds[-1]))


def _pairs_share(ranking: Ranking) -> Vector:
    """For each point, the share of its pairs that are in order. The mean over either class is the AUC."""
    return ranking.pairs_won / np.where(ranking.positive, ranking.n_negative, ranking.n_positive)


def _is_correct(ranking: Ranking) -> Vector:
    return ((ranking.item_rows <= row_of_best_youden(ranking)) == ranking.positive).astype(float)


def _auc(shares: Vector, positive: Vector) -> Estimate:
    return Estimate(float(shares[positive].mean()), _error_of_class_means(shares, positive, unseen=0.5))


def _balanced_mean(credit: Vector, positive: Vector) -> Estimate:
    mean = (credit[positive].mean() + credit[~positive].mean()) / 2
    return Estimate(float(mean), _error_of_class_means(credit, positive, unseen=1.0) / 2)


def _error_of_class_means(values: Vector, positive: Vector, *, unseen: float) -> float:
    """The standard error of the sum of the two classes' means.

    A few points that all agree have no variance, yet prove little. So each class is given one more
    deviation, of size `unseen`.
    """
    classes = values[positive], values[~positive]
    deviations = (part - part.sum() / len(part) for part in classes)
    return math.sqrt(sum((one @ one + unseen**2) / len(one) ** 2 for one in deviations))
