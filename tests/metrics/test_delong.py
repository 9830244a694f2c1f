import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import norm

from kviz.errors import KvizError
from kviz.metrics.delong import compare_auc
from kviz.metrics.ranking import Ranking
from tests.rankings import labelled_scores

approx = pytest.approx


def by_every_pair(y, *columns):
    """The AUCs and their covariance matrix, from the whole P × N table of each column of scores."""
    positive, scores = np.array(y) == 1, np.array(columns)
    high, low = scores[:, positive, None], scores[:, None, ~positive]
    credit = (high > low) + (high == low) / 2
    covariance = (
        np.cov(credit.mean(axis=2)) / positive.sum() + np.cov(credit.mean(axis=1)) / (~positive).sum()
    )
    return credit.mean(axis=(1, 2)), covariance


@given(labelled_scores(infinite=True, each=2), st.sampled_from([0.5, 0.95]))
def test_the_interval_is_that_of_the_quadratic_formula(case, level):
    (auc,), variance = by_every_pair(case.y, case.scores)
    reach = norm.ppf(0.5 + level / 2) * np.sqrt(variance)
    assert case.ranking.auc_interval(level) == approx(np.clip([auc - reach, auc + reach], 0, 1))


@given(labelled_scores(infinite=True, each=2), st.data())
def test_the_paired_test_is_that_of_the_quadratic_formula(case, data):
    other = data.draw(st.permutations(case.scores))
    aucs, covariance = by_every_pair(case.y, case.scores, other)
    variance = [1, -1] @ covariance @ [1, -1]
    assume(variance > 1e-12)
    z = (aucs[0] - aucs[1]) / np.sqrt(variance)
    result = compare_auc(case.ranking, Ranking(case.y, other))
    assert (result.z, result.p_value) == approx((z, 2 * norm.sf(abs(z))), abs=1e-9)
    assert (result.interval.low > 0 or result.interval.high < 0) == (result.p_value < 0.05)


def test_the_interval_covers_the_true_auc_about_95_times_in_100():
    random, y = np.random.RandomState(0), np.repeat([1, 0], 100)
    intervals = [Ranking(y, random.randn(200) + y).auc_interval() for _ in range(600)]
    assert np.mean([low <= norm.cdf(2**-0.5) <= high for low, high in intervals]) == approx(0.95, abs=0.025)


def test_without_variance_a_difference_is_nothing_or_certain():
    y, scores = [1, 1, 0, 0], np.array([4, 3, 2, 1])
    same = compare_auc(Ranking(y, scores), Ranking(y, scores**3))
    assert (same.z, same.p_value) == (0, 1)
    opposite = compare_auc(Ranking(y, -scores), Ranking(y, scores))
    assert (opposite.z, opposite.p_value) == (-np.inf, 0)


def test_what_delong_cannot_do_is_refused():
    scores = [4, 2, 3, 1]
    plain, weighted = Ranking([1, 1, 0, 0], scores), Ranking([1, 1, 0, 0], scores, [1, 2, 1, 1])
    for attempt, cause in [
        (lambda: compare_auc(plain, Ranking([1, 0, 1, 0], scores)), "same cases"),
        (lambda: compare_auc(plain, weighted), "weights"),
        (weighted.auc_interval, "weights"),
        (Ranking([1, 0, 0, 0], scores).auc_interval, "two of each class"),
        (lambda: plain.auc_interval(95), "between 0 and 1"),
    ]:
        with pytest.raises(KvizError, match=cause):
            attempt()
