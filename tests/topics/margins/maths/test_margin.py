import numpy as np
import pytest

from kviz.data.generators import make_dataset
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.topics.margins.maths.margin import fit_margin, nearest_on_level


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(0.5)])
def test_the_three_kinds_of_point_meet_the_kkt_conditions(kernel, C):
    data = make_dataset("moons", 120, positive_share=0.4)
    fit = fit_margin(kernel, data.X, data.y, C)
    alpha, gram = fit.model.alpha_, kernel(data.X, data.X)
    margins = data.y * (gram @ (alpha * data.y) + fit.model.intercept_)
    assert 0 <= alpha.min() <= alpha.max() <= C
    assert alpha @ data.y == pytest.approx(0, abs=1e-6 * C)
    assert (margins[~fit.free & ~fit.bounded] > 1 - 2e-3).all()
    assert margins[fit.free] == pytest.approx(1, abs=2e-3)
    assert (margins[fit.bounded] < 1 + 2e-3).all()
    assert fit.slacks == pytest.approx(np.maximum(1 - margins, 0), abs=2e-3)
    assert fit.squared_norm == pytest.approx((alpha * data.y) @ gram @ (alpha * data.y), rel=1e-4)
    assert fit.squared_norm / 2 + C * fit.total_slack == pytest.approx(fit.model.dual_, rel=1e-3)


def test_the_hard_margin_of_two_points_is_as_wide_as_they_are_apart():
    fit = fit_margin(Linear(), np.array([[0.0, 0], [3, 4]]), np.array([-1, 1]), np.inf)
    assert fit.width == pytest.approx(5)
    assert fit.free.all()
    assert fit.total_slack == 0


def test_a_flat_score_has_no_width():
    X, y = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([1, 1, -1, -1])
    assert fit_margin(Linear(), X, y, 1.0).width is None


def test_the_nearest_place_on_a_circle_is_along_the_radius():
    xs, ys = np.linspace(-2, 2, 201), np.linspace(-3, 3, 151)
    grid, points = xs**2 + ys[:, None] ** 2, np.array([[0.3, 0.4], [-1.5, 0]])
    assert nearest_on_level(points, xs, ys, grid, 1) == pytest.approx(
        np.array([[0.6, 0.8], [-1, 0]]), abs=0.02
    )
    assert np.isnan(nearest_on_level(points, xs, ys, grid, -1)).all()
