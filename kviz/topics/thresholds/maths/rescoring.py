"""What changes AUC: new scores for the same items, new weights for the same scores, or another sample."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from kviz.arrays import Vector
from kviz.metrics.direction import direction_of
from kviz.metrics.ranking import Ranking

GOLDEN_RATIO = (1 + 5**0.5) / 2


class Transform(NamedTuple):
    """`apply` takes the scores and an amount, which only shifting and rounding use."""

    formula: str
    apply: Callable[[Vector, float], Vector]


def _rounded(scores: Vector, step: float) -> Vector:
    """Round to multiples of `step`. Halves go up, even where floats fall just short, as in 0.15 / 0.1."""
    multiples = np.floor(scores / step + (0.5 + 1e-12))
    # 3 / 10 is the 0.3 that a user types for τ, and 3 × 0.1 is not.
    return multiples / (1 / step) if step < 1 else multiples * step


TRANSFORMS = {
    "shift": Transform("f + {amount:g}", lambda f, amount: f + amount),
    "cube": Transform("f³", lambda f, _: f**3),
    "squash": Transform("1 / (1 + exp(−f))", lambda f, _: expit(f)),
    "negate": Transform("−f", lambda f, _: -f),
    "round": Transform("f to the nearest {amount:g}", _rounded),
}


def transformed(ranking: Ranking, name: str, amount: float = 1.0) -> Ranking:
    """The same items with transformed scores. Rounding can merge scores that the formula keeps apart."""
    with np.errstate(over="ignore"):
        scores = TRANSFORMS[name].apply(ranking.scores, amount)
    return direction_of(ranking).ranking(ranking.positive, scores, ranking.weights)


def with_noise(ranking: Ranking) -> Ranking:
    """A second scoring of the same items: each score plus normal noise, which is as wide as the scores are.

    The noise is evenly spread and not random, so that a longer list gives nearly the same AUC.
    """
    shares = (np.arange(1, len(ranking.scores) + 1) * GOLDEN_RATIO) % 1
    noisy = ranking.scores + ranking.scores.std() * ndtri(shares)
    return direction_of(ranking).ranking(ranking.positive, noisy)


def reweighted(ranking: Ranking, positive_share: float, total: float = 1.0) -> Ranking:
    """The same scores, with weights that add up to `total`, of which the positives have `positive_share`."""
    weights = np.where(
        ranking.positive,
        positive_share * total / ranking.n_positive,
        (1 - positive_share) * total / ranking.n_negative,
    )
    return direction_of(ranking).ranking(ranking.positive, ranking.scores, weights)


def average_precisions(ranking: Ranking, shares: Vector) -> Vector:
    """The average precision of `reweighted` at each share of positives, with no further sort."""
    steps = np.diff(ranking.table["recall"], prepend=0)
    rows = np.flatnonzero(steps)
    recall, fpr = ranking.table["recall"][rows], ranking.table["fpr"][rows]

    def precision(share: float) -> Vector:
        return share * recall / (share * recall + (1 - share) * fpr)

    return np.array([steps[rows] @ precision(share) for share in shares])


def resamples(ranking: Ranking, count: int) -> list[Ranking]:
    """Bootstrap samples: each class is drawn again, with replacement, and keeps its size."""
    random = np.random.RandomState(0)
    classes = np.flatnonzero(ranking.positive), np.flatnonzero(~ranking.positive)
    draws = (np.concatenate([random.choice(items, len(items)) for items in classes]) for _ in range(count))
    return [direction_of(ranking).ranking(ranking.positive[items], ranking.scores[items]) for items in draws]


def trapezoid_area(ranking: Ranking) -> float:
    """The area under straight lines between the PR vertices, from the customary (recall 0, precision 1).

    No classifier achieves those lines, so this is only a contrast to average precision.
    """
    return float(np.trapezoid(np.nan_to_num(ranking.table["precision"], nan=1.0), ranking.table["recall"]))
