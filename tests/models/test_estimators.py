"""The models behave as scikit-learn classifiers, with any kernel."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from kviz.errors import KvizError
from kviz.kernels.base import Kernel
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.models.logistic import KernelLogistic
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM

each_model = pytest.mark.parametrize("Model", [KernelRidge, KernelLogistic, SVM])
X, y = make_moons(60, noise=0.2, random_state=0)


class GramOnly(Kernel):
    def __init__(self, inner):
        self.inner = inner

    def __call__(self, A, B):
        return self.inner(A, B)


class SharedLetters(Kernel):
    on_vectors = False

    def __call__(self, A, B):
        return np.array([[len(set(a) & set(b)) for b in B] for a in A])


@each_model
def test_scikit_learns_estimator_checks_pass(Model):
    results = check_estimator(Model(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@each_model
@pytest.mark.parametrize("kernel", [None, Gaussian()])
def test_sigma_can_be_searched_in_a_pipeline(Model, kernel):
    name = f"{Model.__name__.lower()}__kernel__sigma"
    search = GridSearchCV(make_pipeline(StandardScaler(), Model(kernel)), {name: [1e4, 1]}, cv=3)
    assert search.fit(X, y).best_params_ == {name: 1}


@each_model
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(2)], ids=repr)
@pytest.mark.parametrize("n", [60, 400])
def test_a_kernel_needs_nothing_but_its_gram_matrix(Model, kernel, n):
    X, y = make_moons(n, noise=0.2, random_state=0)
    xs, ys = np.linspace(-1, 2, 5), np.linspace(-1, 1, 3)
    plain, fast = Model(GramOnly(kernel)).fit(X, y), Model(kernel).fit(X, y)
    assert plain.converged_
    assert_allclose(plain.surface(xs, ys), fast.surface(xs, ys), atol=1e-5)
    assert fast.surface(xs, ys)[2, 1] == pytest.approx(fast.decision_function([[xs[1], ys[2]]])[0])


@each_model
def test_a_kernel_on_strings_classifies_strings(Model):
    words, labels = ["abc", "abd", "acd", "xyz", "wxy", "wyz"], ["early"] * 3 + ["late"] * 3
    assert list(Model(SharedLetters()).fit(words, labels).predict(["cab", "zyx"])) == ["early", "late"]
    assert cross_val_score(Model(SharedLetters()), words, labels, cv=3).mean() == 1


@each_model
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [60, 320])
def test_a_similarity_that_is_no_kernel_is_fitted_and_flagged(Model, n):
    X, y = make_moons(n, noise=0.2, random_state=0)
    kernel = GramOnly(lambda A, B: np.tanh(A @ B.T - 1))
    model = Model(kernel).fit(X, y)
    assert not model.converged_
    assert "negative eigenvalue" in model.stop_reason_
    assert np.isfinite(model.decision_function(X)).all()
    if Model is KernelRidge:
        assert_allclose((kernel(X, X) + 0.1 * np.eye(n)) @ model.dual_coef_, 2 * y - 1, atol=1e-6)


@pytest.mark.parametrize("kernel", [Gaussian(), Polynomial(10)], ids=repr)
def test_scoring_many_points_takes_little_memory(kernel):
    model, points = KernelRidge(kernel).fit(X, y), np.ones((200_000, 2))
    tracemalloc.start()
    scores = model.decision_function(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert_allclose(scores, model.decision_function(points[:1])[0])


def test_a_fitted_model_keeps_its_own_kernel_and_points():
    kernel, points = Gaussian(1), X.copy()
    model = KernelRidge(kernel).fit(points, y)
    before = model.decision_function(X)
    kernel.sigma, points[:] = 5, 0
    assert_allclose(model.decision_function(X), before)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: KernelRidge(lam=0).fit(X, y), "λ must be"),
        (lambda: KernelLogistic(lam=np.nan).fit(X, y), "λ must be"),
        (lambda: SVM(C=-1).fit(X, y), "C must be"),
        (lambda: SVM("rbf").fit(X, y), "kviz.Gaussian"),
        (lambda: SVM(Gaussian).fit(X, y), "kviz.Gaussian"),
        (lambda: SVM().fit(X, 0 * y), "one class"),
        (lambda: SVM().fit(X, np.arange(60) % 3), "3 classes"),
        (lambda: SVM().fit(X, y[1:]), "59 labels"),
        (lambda: SVM().fit(X * np.nan, y), "NaN"),
        (lambda: SVM().fit(X[:, :1], y).surface([0], [0]), "two features"),
        (lambda: SVM().fit(X, y).surface([[0]], [0]), "flat list"),
        (lambda: SVM(SharedLetters()).fit("ab", [0, 1]), "in a list"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(KvizError, match=message):
        attempt()
