import numpy as np
import pytest

from kviz.data.generators import make_dataset
from kviz.models.platt import Platt, fit_platt
from kviz.topics.probabilities.maths.likelihood import (
    fit_both_ways,
    flips,
    log_likelihood,
    log_likelihood_grid,
    observed_shares,
)


@pytest.mark.parametrize("smooth", [True, False])
def test_the_fit_is_the_highest_point_of_the_landscape(smooth):
    data = make_dataset("moons")
    f, y = -data.X[:, 1], data.y
    platt, optimal = fit_both_ways(f, y)[smooth]
    steps = np.linspace(-0.5, 0.5, 11)
    heights = log_likelihood_grid(f, y, platt.a + steps[2:], platt.b + steps, smooth)
    assert optimal
    assert np.unravel_index(heights.argmax(), heights.shape) == (5, 3)
    assert heights.max() == pytest.approx(log_likelihood(f, y, platt, smooth))


@pytest.mark.parametrize("sign", [1, -1])
def test_separable_scores_get_a_stand_in_that_a_steeper_sigmoid_beats(sign):
    f, y = sign * np.array([1.0, 2, 4, 9]), np.array([-1, -1, 1, 1])
    (link, optimal), smoothed = fit_both_ways(f, y)
    assert not optimal
    assert smoothed == (fit_platt(f, y), True)
    assert link.boundary == pytest.approx(sign * 3)
    assert log_likelihood(f, y, Platt(2 * link.a, 2 * link.b), False) > log_likelihood(f, y, link, False)


def test_the_points_between_the_two_boundaries_flip():
    assert flips(np.array([-3, -2, -1, 0, 1]), Platt(2, 4)).tolist() == [False, True, True, False, False]


def test_shares_are_counted_among_neighbours_along_the_scores():
    y = np.array([1, 1, 1, 1, -1, -1, -1, 1, -1, -1])
    middles, shares = observed_shares(np.arange(10.0)[::-1], y)
    assert (middles.tolist(), shares.tolist()) == ([2, 7], [0.2, 0.8])
