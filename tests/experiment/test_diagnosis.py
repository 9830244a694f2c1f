import numpy as np

from kviz import Ranking
from kviz.experiment.diagnosis import Verdict, fit_verdict


def ranking_with_accuracy(accuracy, count):
    y = np.arange(count) % 2
    scores = np.where(np.arange(count) < round(accuracy * count), y, 1 - y)
    return Ranking(y, scores)


def test_a_gap_is_overfitting_only_when_it_is_more_than_the_luck_of_the_samples():
    def verdict(count):
        return fit_verdict(
            ranking_with_accuracy(0.9, count), ranking_with_accuracy(0.8, count), reachable=0.8
        )

    assert verdict(2000) == Verdict.OVERFIT
    assert verdict(20) != Verdict.OVERFIT
