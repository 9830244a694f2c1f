import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge

from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.topics.features.maths.primal_dual import sample_curve, solve_dual, solve_primal

kernels = st.just(Linear()) | st.builds(Polynomial, st.integers(1, 5), st.sampled_from([0, 0.5, 1, 3]))


@given(kernels, st.integers(1, 30), st.integers(1, 4), st.sampled_from([0.01, 1, 100]))
def test_primal_equals_dual(kernel, n, inputs, lam):
    random = np.random.RandomState(n)
    X, y, new = random.uniform(-1, 1, (n, inputs)), random.randn(n), random.uniform(-1, 1, (10, inputs))
    primal, dual = solve_primal(kernel, X, y, lam), solve_dual(kernel, X, y, lam)
    assert primal.predict(new) == pytest.approx(dual.predict(new), abs=1e-7)
    assert primal.solution == pytest.approx(kernel.features(X).T @ dual.solution, abs=1e-7)
    assert (len(primal.matrix), len(dual.matrix)) == (kernel.feature_count(inputs), n)


def test_the_dual_equals_scikit_learns():
    x, y = sample_curve(30, 0.2, seed=0)
    reference = KernelRidge(alpha=0.1, kernel="rbf", gamma=2).fit(x[:, None], y)
    assert solve_dual(Gaussian(0.5), x[:, None], y, 0.1).solution == pytest.approx(reference.dual_coef_)


def test_a_middling_sigma_beats_a_wide_and_a_narrow_one():
    (x, y), (test_x, test_y) = sample_curve(30, 0.2, seed=0), sample_curve(400, 0.2, seed=1)
    fits = (solve_dual(Gaussian(sigma), x[:, None], y, 0.1) for sigma in (100, 1, 0.001))
    wide, good, narrow = (fit.error(test_x[:, None], test_y) for fit in fits)
    assert good < 0.3
    assert min(wide, narrow) > 0.55


def test_two_points_in_one_place_get_their_mean_when_lambda_is_lost_in_rounding():
    X = np.array([[3.0], [3.0]])
    assert solve_dual(Polynomial(15), X, np.array([0.0, 1.0]), 1e-9).predict(X) == pytest.approx([0.5, 0.5])
