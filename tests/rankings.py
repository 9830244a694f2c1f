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


@st.composite
def labelled_scores(draw, *, infinite=False, weighted=False, each=1):
    """At least `each` items of either class, with many ties. Weights may be 0, or absent."""
    y = draw(st.permutations([0, 1] * each + draw(st.lists(st.integers(0, 1), max_size=14))))
    score = st.integers(-3, 3).map(float) | st.floats(-100, 100)
    if infinite:
        score |= st.sampled_from([-np.inf, np.inf])
    scores = draw(st.lists(score, min_size=len(y), max_size=len(y)))
    weights = None
    if weighted and draw(st.booleans()):
        weights = draw(st.lists(st.just(0.0) | st.floats(0.01, 50), min_size=len(y), max_size=len(y)))
        for label in (0, 1):
            weights[y.index(label)] += 0.5
    return Case(y, scores, weights)
