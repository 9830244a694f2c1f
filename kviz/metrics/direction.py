"""Which end of the scores is positive. Scores and τ keep their own units either way."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking


class LowFirstRanking(Ranking):
    """An item is predicted positive when its score is ≤ τ, so `thresholds` rise."""

    def __init__(self, y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> None:
        super().__init__(y, -np.asarray(scores, dtype=float), weights)
        self.scores, self.thresholds = -self.scores, -self.thresholds

    def rows(self, taus: ArrayLike) -> Vector:
        """The row for each τ, which is the number of distinct scores ≤ τ."""
        return np.asarray(np.searchsorted(self.thresholds, taus, side="right"))


class Direction(NamedTuple):
    """An item is predicted positive when sign · score ≥ sign · τ. The words describe the positive end."""

    sign: int
    ranking: type[Ranking]
    symbol: str
    end: str
    comparative: str
    superlative: str
    beyond: str

    @property
    def opposite(self) -> "Direction":
        return LOW if self == HIGH else HIGH


HIGH = Direction(
    sign=1,
    ranking=Ranking,
    symbol="≥",
    end="high",
    comparative="higher",
    superlative="highest",
    beyond="above",
)
LOW = Direction(
    sign=-1,
    ranking=LowFirstRanking,
    symbol="≤",
    end="low",
    comparative="lower",
    superlative="lowest",
    beyond="below",
)
DIRECTIONS = {direction.end: direction for direction in (HIGH, LOW)}


def direction_of(ranking: Ranking) -> Direction:
    return LOW if isinstance(ranking, LowFirstRanking) else HIGH


def directed(ranking: Ranking, direction: Direction) -> Ranking:
    """The same items, with this end of their scores positive."""
    if direction == direction_of(ranking):
        return ranking
    return direction.ranking(ranking.positive, ranking.scores, ranking.weights)
