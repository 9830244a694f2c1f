import numpy as np
import pytest

from kviz.experiment.zero_crossings import zero_crossings


def test_the_zero_crossings_of_a_bowl_lie_all_round_its_circle():
    xs, ys = np.linspace(-2, 3, 80), np.linspace(-2, 2, 61)
    x, y = zero_crossings(xs, ys, (xs - 0.5) ** 2 + ys[:, None] ** 2 - 1).T
    assert np.hypot(x - 0.5, y) == pytest.approx(1, abs=1e-3)
    assert np.diff(np.sort(np.arctan2(y, x - 0.5))).max() < 0.15


def test_a_zero_on_the_grid_is_a_crossing_and_a_gap_is_not():
    z = np.array([[-1, 0, 1, np.nan, -1]])
    assert zero_crossings(np.arange(5.0), np.zeros(1), z).tolist() == [[1, 0]]
