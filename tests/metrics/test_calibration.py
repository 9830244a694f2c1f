import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from kviz.metrics.calibration import brier_score, log_loss, reliability


def calibrated(n, seed):
    random = np.random.RandomState(seed)
    log_odds = 2 * random.randn(n)
    return np.where(random.rand(n) < expit(log_odds), 1, -1), log_odds


@pytest.mark.parametrize(("n", "seed"), [(18, 0), (50, 1), (500, 2)])
def test_measures_equal_scikit_learns(n, seed):
    y, log_odds = calibrated(n, seed)
    p = expit(log_odds)
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    assert log_loss(y, log_odds) == pytest.approx(metrics.log_loss(y, p))
    assert brier_score(y, p) == pytest.approx(metrics.brier_score_loss(y, p))
    assert reliability(y, p).observed == pytest.approx(observed)
    assert reliability(y, p).predicted == pytest.approx(predicted)


def test_a_confident_mistake_costs_its_log_odds_and_is_not_clipped():
    assert log_loss(np.array([-1, 1]), np.array([1000.0, 1000.0])) == 500


def test_true_probabilities_lie_on_the_diagonal():
    y, log_odds = calibrated(50_000, 0)
    bins = reliability(y, expit(log_odds))
    assert bins.observed == pytest.approx(bins.predicted, abs=0.025)


def test_probabilities_of_exactly_0_and_1_are_counted():
    bins = reliability(np.array([0, 1, 1]), np.array([0.0, 1.0, 1.0]))
    assert bins.sizes.tolist() == [1, 2]


def test_each_bin_has_wilsons_interval():
    bins = reliability(np.array([1, 1, 0, 0, 0, 0, 0]), np.full(7, 0.33))
    assert (*bins.low, *bins.high) == pytest.approx(tuple(binomtest(2, 7).proportion_ci(method="wilson")))
