"""Lists of labelled scores to learn from, and the edits that a user can make to any list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.metrics.direction import direction_of
from kviz.metrics.operating import between
from kviz.metrics.ranking import Ranking

ORDERS = ("perfect", "random", "reversed")


class Bell(NamedTuple):
    mean: float
    spread: float

    def density(self, x: Vector | float) -> Vector:
        z = (np.asarray(x) - self.mean) / self.spread
        return np.exp(-0.5 * z**2) / (self.spread * np.sqrt(2 * np.pi))

    def quantiles(self, count: int) -> Vector:
        """Scores that follow the curve as closely as so many can, with no luck in them."""
        return self.mean + self.spread * ndtri((np.arange(count) + 0.5) / count)


def two_bells(positive: Bell, negative: Bell, count: int) -> Ranking:
    return Ranking(np.repeat([1, -1], count), np.r_[positive.quantiles(count), negative.quantiles(count)])


def five_points() -> Ranking:
    """From the top: x⁽²⁾ +, x⁽⁴⁾ −, x⁽¹⁾ +, x⁽⁵⁾ −, x⁽³⁾ −. τ = 0 is just under the third."""
    return Ranking([1, 1, -1, -1, -1], [0.1, 0.9, -0.8, 0.5, -0.4])


def twelve_scores() -> Ranking:
    """Five positives and seven negatives: 28 of their 35 pairs are in order."""
    labels = [1, 1, -1, 1, -1, 1, -1, -1, 1, -1, -1, -1]
    return Ranking(labels, [0.9, 0.8, 0.6, 0.5, 0.3, 0.1, -0.1, -0.2, -0.4, -0.5, -0.7, -0.9])


def tied_scores() -> Ranking:
    """One large tie, across which a straight line overstates the area under the PR curve."""
    return Ranking([1, 1, -1, -1, 1, -1, -1, -1, 1, -1], [0.9, *[0.4] * 6, -0.2, -0.5, -0.8])


def edited(ranking: Ranking, steps: Sequence[object]) -> Ranking:
    """Replay steps such as ["move", item, place], ["flip", item], ["perfect"] and ["random", seed]."""
    direction = direction_of(ranking)
    positive, scores = ranking.positive.copy(), direction.sign * ranking.scores
    for step in steps:
        match step:
            case ["move", int(item), int(place)] if 0 <= item < len(scores) and 0 <= place < len(scores):
                scores[item] = _score_at(scores, item, place)
            case ["flip", int(item)] if 0 <= item < len(scores):
                positive[item] = not positive[item]
            case ["random", int(seed)] if 0 <= seed < 2**32:
                scores = np.random.RandomState(seed).permutation(scores)
            case ["perfect"]:
                scores = _dealt(scores, first=positive)
            case ["reversed"]:
                scores = _dealt(scores, first=~positive)
            case _:
                raise KvizError("The stored edits to this list are damaged. Restore the list.")
    return direction.ranking(positive, direction.sign * scores + 0.0)  # adding 0 turns −0 into 0


def _score_at(scores: Vector, item: int, place: int) -> float:
    """The score that puts one item at this place, from the top, among the others. Inside a tie, it joins."""
    own = scores[item]
    own_place = np.count_nonzero(scores > own) + np.count_nonzero(scores[:item] == own)
    if place == own_place:
        return own
    others = np.r_[np.inf, np.delete(scores, item), -np.inf]
    above, below = -np.partition(-others, [place, place + 1])[place : place + 2]
    return between(below, above, others)


def _dealt(scores: Vector, first: Vector) -> Vector:
    """The same scores, with the highest going to the items marked `first`. A tie in the way is spread out."""
    falling = -np.sort(-scores)
    cut = np.count_nonzero(first)
    if 0 < cut < len(scores) and falling[cut - 1] == falling[cut]:
        finite = scores[np.isfinite(scores)]
        low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
        falling = np.linspace(high if high > low else low + max(abs(low), 1.0), low, len(scores))
    dealt = np.empty_like(scores)
    dealt[np.lexsort((-scores, ~first))] = falling
    return dealt
