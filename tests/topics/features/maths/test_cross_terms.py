import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.kernel_ridge import KernelRidge

from kviz.data.generators import make_dataset
from kviz.topics.features.maths.cross_terms import factorization_loss, fit_factorized, fit_full
from kviz.topics.features.maths.planted import Planted, fit_planted


def problem(n, inputs):
    random = np.random.RandomState(0)
    return random.randn(n, inputs), random.randn(n)


@pytest.mark.parametrize("usual", [False, True])
@pytest.mark.parametrize("n", [8, 60])
def test_a_full_w_is_ridge_with_a_quadratic_kernel(n, usual):
    X, y = problem(n, 5)
    reference = KernelRidge(alpha=0.3, kernel="poly", degree=2, gamma=1, coef0=int(usual)).fit(X, y)
    model = fit_full(X, y, 0.3, usual)
    assert model.scores(X + 1) == pytest.approx(reference.predict(X + 1))
    assert model.parameters == (21 if usual else 15)


@pytest.mark.parametrize("usual", [False, True])
@pytest.mark.parametrize("rank", [1, 3])
def test_the_gradient_is_the_slope_of_the_loss(rank, usual):
    arguments = (*problem(20, 4), 0.3, usual)
    at = np.random.RandomState(1).randn(4 * rank + 5 * usual)
    slope = approx_fprime(at, lambda p: factorization_loss(p, *arguments)[0], 1e-7)
    assert factorization_loss(at, *arguments)[1] == pytest.approx(slope, rel=1e-4, abs=1e-3)


def test_the_usual_loss_is_that_of_a_sum_over_pairs_of_different_inputs():
    X, y = problem(6, 3)
    at = np.random.RandomState(1).randn(10)
    U, w, b = at[:6].reshape(3, 2), at[6:9], at[9]
    f = b + X @ w + sum(U[i] @ U[j] * X[:, i] * X[:, j] for i in range(3) for j in range(3) if i != j)
    assert factorization_loss(at, X, y, 0.5, True)[0] == pytest.approx(((f - y) ** 2).sum() + 0.5 * at @ at)


@pytest.mark.parametrize(("inputs", "rank", "n"), [(5, 1, 50), (20, 2, 200), (50, 3, 600)])
def test_the_machine_recovers_a_planted_w(inputs, rank, n):
    planted = Planted(inputs, rank, noise=0)
    model, W = fit_factorized(*planted.sample(n), rank, lam=1e-3), planted.truth().W
    assert np.linalg.matrix_rank(W) == rank
    assert np.linalg.norm(model.W - W) < 1e-2 * np.linalg.norm(W)
    assert model.parameters == inputs * rank


def test_the_usual_form_recovers_its_bias_linear_terms_and_cross_terms():
    X, _ = problem(300, 8)
    W = Planted(8, 2).truth().W * (1 - np.eye(8))
    model = fit_factorized(X, 2 - X[:, 0] + ((X @ W) * X).sum(axis=1), 2, lam=1e-3, usual=True)
    assert np.abs(model.W - W).max() < 5e-3
    assert [model.b, *model.w] == pytest.approx([2, -1] + [0] * 7, abs=5e-3)


def test_the_right_rank_beats_too_low_a_rank_and_a_full_w():
    low, right, full = (fit_planted(Planted(40, 2), 400, rank, 1.0).test_error for rank in (1, 2, None))
    assert right < 0.15
    assert min(low, full) > 3 * right


def test_the_bare_machine_is_never_negative_but_the_usual_one_solves_xor():
    data = make_dataset("xor", noise=0)
    bare, usual = (fit_factorized(data.X, data.y, 1, 0.1, usual).scores(data.X) for usual in (False, True))
    assert bare.min() >= 0
    assert np.mean(np.sign(usual) == data.y) > 0.9


def test_the_surface_holds_the_scores():
    model = fit_full(*problem(20, 2), 0.1, usual=True)
    surface = model.surface(np.array([0.0, 1, 2]), np.array([3.0, 4]))
    assert surface[1, 2] == pytest.approx(model.scores(np.array([[2, 4]]))[0])


def test_inputs_of_very_different_sizes_do_not_stall_the_machine():
    random = np.random.RandomState(0)
    X = random.uniform([20, 2e4], [60, 1e5], (200, 2))
    y = np.sign(X.prod(axis=1) - 2.4e6)
    terms = np.column_stack([np.ones(200), X, X.prod(axis=1)])
    terms /= terms.max(axis=0)
    best = terms @ np.linalg.lstsq(terms, y)[0]
    assert fit_factorized(X, y, 2, lam=1e-6, usual=True).scores(X) == pytest.approx(best, abs=1e-3)
