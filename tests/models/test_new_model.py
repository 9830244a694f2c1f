"""A new model needs only a constructor and `solve`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV

from kviz.errors import KvizError
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.models.base import KernelMachine

X, y = make_moons(60, noise=0.2, random_state=0)


class NearestMean(KernelMachine):
    def __init__(self, kernel=None, lam=0.1, bias=False):
        self.kernel = kernel
        self.lam = lam
        self.bias = bias

    def solve(self, K, y):
        coef = np.where(y > 0, 1 / np.sum(y > 0), -1 / np.sum(y < 0))
        b = -np.abs(coef) @ K @ coef / 2 if self.bias else 0.0
        return coef, b


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian()], ids=repr)
@pytest.mark.parametrize("n", [60, 400])
@pytest.mark.parametrize("bias", [False, True])
def test_it_scores_with_its_own_coefficients_and_bias(kernel, n, bias):
    X, y = make_moons(n, noise=0.2, random_state=0)
    model = NearestMean(kernel, bias=bias).fit(X, y)
    plus, minus = X[y == 1], X[y == 0]
    expected = kernel(X, plus).mean(axis=1) - kernel(X, minus).mean(axis=1)
    if bias:
        expected += (kernel(minus, minus).mean() - kernel(plus, plus).mean()) / 2
    assert model.converged_
    assert_allclose(model.decision_function(X), expected, atol=1e-10)
    assert model.surface(X[:1, 0], X[:1, 1]).item() == pytest.approx(expected[0])


def test_it_can_be_searched():
    search = GridSearchCV(NearestMean(), {"kernel__sigma": [1e4, 0.1]}, cv=3)
    assert search.fit(X, y).best_params_ == {"kernel__sigma": 0.1}


@pytest.mark.parametrize("solve", [lambda K, y: y, lambda K, y: (y[1:], 0.0), lambda K, y: None])
def test_an_answer_of_the_wrong_shape_is_explained(solve):
    model = NearestMean()
    model.solve = solve
    with pytest.raises(KvizError, match="must return 60 coefficients"):
        model.fit(X, y)


@pytest.mark.parametrize("solve", [lambda K, y: (y / 0, 0.0), lambda K, y: (np.linalg.solve(0 * K, y), 0.0)])
def test_a_numerical_failure_is_marked_as_not_converged(solve):
    model = NearestMean()
    model.solve = solve
    assert "lost precision" in model.fit(X, y).stop_reason_
    assert np.isfinite(model.decision_function(X)).all()
