"""Random labelled scores, and the slow, obvious way to measure them."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from kviz.metrics.ranking import Ranking


class Case(NamedTuple):
    y: list
    scores: list
    weights: list | None

    @property
    def ranking(self):
        return Ranking(self.y, self.scores, self.weights)

    def members(self, label):
        """(score, weight) for each item of a class."""
        weights = self.weights or [1] * len(self.y)
        return [(s, w) for y, s, w in zip(self.y, self.scores, weights, strict=True) if y == label]

    def counts(self, tau):
        """TP, FP, FN and TN."""
        cells = ((1, True), (0, True), (1, False), (0, False))
        return [sum(w for s, w in self.members(y) if (s >= tau) == said) for y, said in cells]

    def exact_counts(self):
        """The counts as fractions, at every τ that matters, falling."""
        taus = sorted({*self.scores, np.inf}, reverse=True)
        return [[Fraction(count) for count in self.counts(tau)] for tau in taus]


# Whole numbers tie often. The rest hold neighbours that only just differ, and both zeros.
SCORES = [0.0, 1.0, -1.0, 2.0] * 4 + [
    -0.0,
    5e-324,
    0.3,
    0.1 + 0.2,
    1e9,
    *np.random.RandomState(0).randn(12).tolist(),
]
WEIGHTS = [1.0, 0.0, 0.0, 0.01, 0.3, 2.0, 7.7, 50.0]


@st.composite
def labelled_scores(draw, *, infinite=False, weighted=False, each=1):
    """At least `each` items of either class, with many ties. Weights may be 0, or absent."""
    pool = st.sampled_from(SCORES + [-np.inf, np.inf] * 3 * infinite)
    scores = draw(st.lists(pool, min_size=2 * each, max_size=16))
    random = np.random.RandomState(draw(st.integers(0, 999)))
    y = random.permutation([0, 1] * each + random.randint(2, size=len(scores) - 2 * each).tolist()).tolist()
    weights = None
    if weighted and draw(st.booleans()):
        weights = random.choice(WEIGHTS, len(y)).tolist()
        for label in (0, 1):
            weights[y.index(label)] += 0.5
    return Case(y, scores, weights)
