"""Each model reaches the optimum that an independent solver finds."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn import kernel_ridge
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.models.logistic import KernelLogistic
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM
from tests.helpers import need_module

KERNELS = [
    Linear(),
    Polynomial(2, 0),
    Polynomial(3, 1),
    Polynomial(5, 1),
    Gaussian(0.01),
    Gaussian(1),
    Gaussian(100),
]
each_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)
each_lam_and_bias = pytest.mark.parametrize(("lam", "bias"), [(1e-3, False), (1e-3, True), (10, True)])
each_bias = pytest.mark.parametrize("bias", [False, True])


def moons(n, seed=0):
    X, y = make_moons(n, noise=0.25, random_state=seed)
    return X, 2.0 * y - 1


X, y = moons(80)
TEST, _ = moons(50, seed=1)


def root(gram):
    values, vectors = np.linalg.eigh(gram)
    kept = values > 1e-15 * values.max()
    return vectors[:, kept] * np.sqrt(values[kept])


def logistic_scores(gram, y, lam):
    Z = root(gram)
    reference = LogisticRegression(C=1 / (2 * lam), fit_intercept=False, solver="newton-cholesky", tol=1e-13)
    return reference.fit(Z, y).decision_function(Z)


def svm_optimum(gram, y, C):
    n, solver = len(y), need_module("piqp").DenseSolver()
    Q = np.asfortranarray(gram * np.outer(y, y))
    solver.setup(Q, -np.ones(n), np.asfortranarray(y[None]), np.zeros(1), x_l=np.zeros(n), x_u=np.full(n, C))
    solver.solve()
    alpha = solver.result.x
    return alpha.sum() - alpha @ Q @ alpha / 2


def svm_objective(model, X, y):
    gram, coef = model.kernel(X, X), model.dual_coef_
    return coef @ gram @ coef / 2 + model.C * np.maximum(1 - y * model.decision_function(X), 0).sum()


@each_kernel
@each_lam_and_bias
def test_ridge_equals_scikit_learns(kernel, lam, bias):
    model = KernelRidge(kernel, lam, bias).fit(X, y)
    reference = kernel_ridge.KernelRidge(alpha=lam, kernel="precomputed").fit(kernel(X, X) + bias, y)
    assert model.converged_
    assert_allclose(model.decision_function(TEST), reference.predict(kernel(TEST, X) + bias), atol=1e-6)
    assert_allclose(model.dual_coef_, reference.dual_coef_, atol=1e-6 / lam)


@pytest.mark.slow
@each_kernel
@each_lam_and_bias
def test_klr_is_logistic_regression_on_a_factor_of_k(kernel, lam, bias):
    model = KernelLogistic(kernel, lam, bias).fit(X, y)
    assert model.converged_
    assert_allclose(model.decision_function(X), logistic_scores(kernel(X, X) + bias, y, lam), 1e-6, 1e-6)


@each_kernel
@pytest.mark.parametrize("C", [1e-3, 1, 500])
def test_the_svm_reaches_the_optimum_of_its_quadratic_programme(kernel, C):
    model = SVM(kernel, C).fit(X, y)
    optimum = svm_optimum(kernel(X, X), y, C)
    assert model.converged_
    assert [svm_objective(model, X, y), model.primal_, model.dual_] == approx([optimum] * 3, rel=1e-5)


@each_kernel
@pytest.mark.parametrize("C", [1e-3, 1, 500, 1e6])
def test_alpha_is_exactly_0_outside_the_margin_and_exactly_c_inside(kernel, C):
    model = SVM(kernel, C).fit(X, y)
    margins = y * model.decision_function(X)
    assert np.all(model.alpha_[margins > 1 + 1e-4] == 0)
    assert np.all(model.alpha_[margins < 1 - 1e-4] == C)
    assert model.alpha_.max() <= C
    assert_allclose(model.dual_coef_, y * model.alpha_)
    assert model.alpha_ @ y == approx(0, abs=1e-8 * model.alpha_.sum())
    assert list(model.support_) == list(np.flatnonzero(model.alpha_))


def test_the_svm_has_libsvms_scores_and_support_vectors():
    model, reference = SVM(Gaussian(0.5)).fit(X, y), SVC(gamma=2, tol=1e-9).fit(X, y)
    assert_allclose(model.decision_function(TEST), reference.decision_function(TEST), atol=1e-5)
    assert set(model.support_) == set(reference.support_)


def test_the_svm_solves_a_problem_on_which_libsvm_stalls():
    X, y = moons(200)
    model = SVM(Polynomial(10), C=1000).fit(X, y)
    assert model.converged_
    assert model.primal_ == approx(svm_optimum(model.kernel(X, X), y, 1000), rel=1e-4)


@each_kernel
@pytest.mark.parametrize("make", [SVM, KernelRidge, KernelLogistic, lambda k: KernelLogistic(k, bias=True)])
def test_the_score_is_a_sum_over_the_training_points(kernel, make):
    model = make(kernel).fit(X, y)
    expected = kernel(TEST, X) @ model.dual_coef_ + model.intercept_
    assert_allclose(model.decision_function(TEST), expected, atol=1e-7)


def test_ridge_keeps_its_precision_at_degree_15():
    """The reference is Gauss–Jordan elimination in exact fractions."""
    points, labels = np.round(X[:12] * 8) / 4, y[:12]
    exact = np.vectorize(Fraction)
    gram = exact(points @ points.T + 1) ** 15
    system = np.column_stack([gram + exact(np.eye(12) / 1024), exact(labels)])
    for n in range(12):
        pivot = system[n] / system[n, n]
        system = system - np.outer(system[:, n], pivot)
        system[n] = pivot
    near = points + 0.125
    expected = (exact(near @ points.T + 1) ** 15 @ system[:, -1]).astype(float)
    model = KernelRidge(Polynomial(15), lam=1 / 1024).fit(points, labels)
    assert_allclose(model.decision_function(near), expected, rtol=1e-6)


@pytest.mark.parametrize("sigma", [1e-3, 0.2, 3], ids=["banded", "whole", "low rank"])
class TestManyPoints:
    X, y = moons(500)

    @each_bias
    @pytest.mark.parametrize(("lam", "tolerance"), [(1e-9, 1e-2), (1e-3, 1e-6), (10, 1e-8)])
    def test_ridge(self, sigma, bias, lam, tolerance):
        kernel = Gaussian(sigma)
        alpha = np.linalg.solve(kernel(self.X, self.X) + bias + lam * np.eye(500), self.y)
        scores = KernelRidge(kernel, lam, bias).fit(self.X, self.y).decision_function(TEST)
        assert_allclose(scores, (kernel(TEST, self.X) + bias) @ alpha, atol=tolerance)

    def test_klr(self, sigma):
        model = KernelLogistic(Gaussian(sigma), 1e-3, bias=True).fit(self.X, self.y)
        expected = logistic_scores(model.kernel(self.X, self.X) + 1, self.y, 1e-3)
        assert_allclose(model.decision_function(self.X), expected, atol=1e-6)

    @pytest.mark.slow
    @pytest.mark.parametrize("C", [1, 1e4])
    def test_svm(self, sigma, C):
        model = SVM(Gaussian(sigma), C).fit(self.X, self.y)
        assert model.converged_
        optimum = svm_optimum(model.kernel(self.X, self.X), self.y, C)
        assert svm_objective(model, self.X, self.y) == approx(optimum, rel=1e-4)
