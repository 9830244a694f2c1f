"""How sure is an AUC? DeLong's variance and paired test, in linear time once the scores are sorted."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from kviz.arrays import Vector
from kviz.errors import KvizError

if TYPE_CHECKING:
    from kviz.metrics.ranking import Ranking


class Interval(NamedTuple):
    low: float
    high: float


class Comparison(NamedTuple):
    """The first AUC minus the second, with its 95% interval and the two-sided test that it is zero."""

    difference: float
    interval: Interval
    z: float
    p_value: float


def auc_interval(ranking: Ranking, level: float = 0.95) -> Interval:
    """AUC ± z · its standard error, cut off at 0 and 1."""
    reach = _reach(_standard_error(ranking, ranking.pairs_won), level)
    return Interval(max(ranking.auc - reach, 0.0), min(ranking.auc + reach, 1.0))


def compare_auc(ranking_a: Ranking, ranking_b: Ranking) -> Comparison:
    """DeLong's paired test for two scorings of the same cases. z > 0 when the first has the larger AUC."""
    if not np.array_equal(ranking_a.positive, ranking_b.positive):
        raise KvizError(
            "The paired test needs two scores for the same cases, but the labels differ. "
            "Give both rankings the same rows, in the same order."
        )
    _check_countable(ranking_b)
    difference = ranking_a.auc - ranking_b.auc
    error = _standard_error(ranking_a, ranking_a.pairs_won - ranking_b.pairs_won)
    # With no variance at all, the difference is either nothing or certain.
    z = difference / error if error else float(np.copysign(np.inf, difference)) if difference else 0.0
    reach = _reach(error, 0.95)
    interval = Interval(max(difference - reach, -1.0), min(difference + reach, 1.0))
    return Comparison(difference, interval, z, float(2 * ndtr(-abs(z))))


def _standard_error(ranking: Ranking, won: Vector) -> float:
    """AUC is the mean share of pairs won, over either class. Each class adds the variance of its mean."""
    _check_countable(ranking)
    p, n = ranking.n_positive, ranking.n_negative
    variance = won[ranking.positive].var(ddof=1) / n**2 / p + won[~ranking.positive].var(ddof=1) / p**2 / n
    return float(np.sqrt(variance))


def _reach(standard_error: float, level: float) -> float:
    if not 0 < level < 1:
        raise KvizError(f"The confidence level is {level}. Give one between 0 and 1, such as 0.95.")
    return float(ndtri((1 + level) / 2)) * standard_error


def _check_countable(ranking: Ranking) -> None:
    if ranking.weights is not None:
        raise KvizError("DeLong's method counts cases and cannot use weights. Rank the scores without them.")
    if min(ranking.n_positive, ranking.n_negative) < 2:
        raise KvizError("One case has no variance: DeLong's method needs at least two of each class.")
