"""AUC as pairs: which items cost it most, and how random pairs estimate it."""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking


class Draws(NamedTuple):
    """Random pairs. `credit` is 1 in order, ½ tied and 0 out of order; `share` is its running mean."""

    positives: Vector
    negatives: Vector
    credit: Vector
    share: Vector


def pairs_lost(ranking: Ranking) -> Vector:
    """For each item, its pairs out of order, a tie counting ½.

    Moving the item to its class's end of the list raises the AUC by this many pairs.
    """
    return np.where(ranking.positive, ranking.n_negative, ranking.n_positive) - ranking.pairs_won


def partners(ranking: Ranking, item: int) -> tuple[Vector, Vector, Vector]:
    """The items of the other class with which this one is in order, tied, and out of order."""
    others = np.flatnonzero(ranking.positive != ranking.positive[item])
    own, theirs = ranking.item_rows[item], ranking.item_rows[others]
    first, second = (own, theirs) if ranking.positive[item] else (theirs, own)
    return others[first < second], others[first == second], others[first > second]


def costliest(ranking: Ranking, count: int) -> Vector:
    """The indices of up to `count` items that lose any pairs, the worst first."""
    lost = pairs_lost(ranking)
    least_listed = np.partition(lost, -count)[-count] if count < len(lost) else 0
    items = np.flatnonzero((lost >= least_listed) & (lost > 0))
    return items[np.argsort(-lost[items], kind="stable")][:count]


def draw_pairs(ranking: Ranking, count: int, seed: int) -> Draws:
    """Draw pairs with replacement. A larger `count` keeps the earlier draws."""
    chance = np.random.RandomState(seed).random_sample((count, 2))
    positives = _picked(np.flatnonzero(ranking.positive), chance[:, 0])
    negatives = _picked(np.flatnonzero(~ranking.positive), chance[:, 1])
    first, second = ranking.item_rows[positives], ranking.item_rows[negatives]
    credit = np.select([first < second, first == second], [1.0, 0.5], default=0.0)
    share = np.cumsum(credit) / np.arange(1, count + 1)
    return Draws(positives=positives, negatives=negatives, credit=credit, share=share)


def _picked(items: Vector, chance: Vector) -> Vector:
    """One of the items for each number from 0 up to 1."""
    return items[(chance * len(items)).astype(int)]
