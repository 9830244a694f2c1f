import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import pairwise

from kviz.errors import KvizError
from kviz.kernels.base import Kernel
from kviz.kernels.vector import Gaussian, Linear, Polynomial

random = np.random.RandomState(0)
A, B = random.randn(7, 3), random.randn(5, 3)
XS, YS = np.linspace(-2, 2, 6), np.linspace(-1, 3, 4)
GRID = np.array([[x, y] for y in YS for x in XS])
polynomials = st.builds(Polynomial, st.integers(1, 7), st.sampled_from([0, 0.3, 1, 10]))


def test_kernels_equal_scikit_learns():
    assert_allclose(Linear()(A, B), pairwise.linear_kernel(A, B))
    assert_allclose(Polynomial(3, 2.0)(A, B), pairwise.polynomial_kernel(A, B, degree=3, gamma=1, coef0=2))
    assert_allclose(Gaussian(4.0)(A, B), pairwise.rbf_kernel(A, B, gamma=1 / 4))


def test_sigma_is_a_squared_length():
    assert Gaussian(sigma=2)([[0, 0]], [[1, 1]]) == pytest.approx(0.367879, abs=1e-6)


def test_distances_survive_a_distant_origin():
    assert_allclose(Gaussian()(A + 1e8, B + 1e8), Gaussian()(A, B), atol=1e-7)


def test_formulas_show_the_current_numbers():
    assert Gaussian(0.25).formula() == "K = exp(−‖x − x′‖² / 0.25)"
    assert Polynomial(12, 0.5).formula() == "K = (⟨x, x′⟩ + 0.5)¹²"


@given(polynomials)
def test_a_polynomial_kernel_is_the_inner_product_of_its_features(kernel):
    features, expected = kernel.features(A), kernel(A, B)
    assert features.shape[1] == kernel.feature_count(3)
    assert_allclose(features @ kernel.features(B).T, expected, atol=1e-12 * np.abs(expected).max())


@given(polynomials | st.just(Linear()))
def test_a_feature_surface_is_the_score_at_each_grid_point(kernel):
    weights = np.cos(np.arange(kernel.feature_count(2)))
    assert_allclose(
        kernel.feature_surface(weights, XS, YS).ravel(), kernel.features(GRID) @ weights, atol=1e-8
    )


@pytest.mark.parametrize("sigma", [1e-4, 0.5, 100])
def test_the_factorised_gaussian_surface_equals_the_plain_one(sigma):
    arguments = A[:, :2], A[:, 2], XS, YS
    assert_allclose(
        Gaussian(sigma).surface(*arguments), Kernel.surface(Gaussian(sigma), *arguments), atol=1e-12
    )


@pytest.mark.parametrize(
    "kernel",
    [Gaussian(0), Gaussian(np.nan), Gaussian("1"), Polynomial(0), Polynomial(2.5), Polynomial(2, -1)],
)
def test_a_bad_parameter_is_named(kernel):
    with pytest.raises(KvizError, match="must be"):
        kernel(A, B)


@pytest.mark.parametrize("other", [B[:, :2], B[0], [["a", "b", "c"]]])
def test_points_of_the_wrong_shape_are_refused(other):
    with pytest.raises(KvizError, match="a row for each point"):
        Linear()(A, other)
