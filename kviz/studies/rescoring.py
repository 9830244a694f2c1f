"""What changes AUC: new scores for the same items, or new weights for the same scores."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking


class Transform(NamedTuple):
    """`apply` takes the scores and an amount, which only shifting and rounding use."""

    formula: str
    apply: Callable[[Vector, float], Vector]


TRANSFORMS = {
    "none": Transform("f", lambda f, _: f),
    "shift": Transform("f + {amount:g}", lambda f, amount: f + amount),
    "cube": Transform("f³", lambda f, _: f**3),
    "squash": Transform("1 / (1 + exp(−f))", lambda f, _: expit(f)),
    "negate": Transform("−f", lambda f, _: -f),
    "round": Transform("f to the nearest {amount:g}", lambda f, amount: np.round(f / amount) * amount),
}


def transformed(ranking: Ranking, name: str, amount: float = 1.0) -> Ranking:
    """The same items with transformed scores. Rounding can merge scores that the formula keeps apart."""
    with np.errstate(over="ignore"):
        return Ranking(ranking.positive, TRANSFORMS[name].apply(ranking.scores, amount), ranking.weights)


def reweighted(ranking: Ranking, positive_share: float) -> Ranking:
    """The same scores and the same total, weighted so that positives make up `positive_share` of it."""
    total = ranking.n_positive + ranking.n_negative
    weights = np.where(
        ranking.positive,
        positive_share * total / ranking.n_positive,
        (1 - positive_share) * total / ranking.n_negative,
    )
    return Ranking(ranking.positive, ranking.scores, weights)


def trapezoid_area(ranking: Ranking) -> float:
    """The area under straight lines between the PR vertices, from the customary (recall 0, precision 1).

    No classifier achieves those lines, so this is only a contrast to average precision.
    """
    return float(np.trapezoid(np.nan_to_num(ranking.table["precision"], nan=1.0), ranking.table["recall"]))
