import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from kviz.data.generators import make_dataset
from kviz.kernels.vector import Linear, Polynomial
from kviz.topics.margins.maths.steps import logistic_sgd, perceptron, pocket

CIRCLES = make_dataset("circles", noise=0.05)
MOONS = make_dataset("moons", 60)


def primal_perceptron(Z, y, limit):
    w, counts = np.zeros(Z.shape[1]), np.zeros(len(y))
    while (y * (Z @ w) <= 0).any():
        for n in range(len(y)):
            if counts.sum() == limit:
                return w, counts
            if y[n] * Z[n] @ w <= 0:
                w += y[n] * Z[n]
                counts[n] += 1
    return w, counts


@pytest.mark.parametrize("data", [CIRCLES, MOONS])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), Polynomial(4)])
def test_the_kernel_perceptron_counts_the_corrections_of_its_primal_form(kernel, data):
    Z = kernel.features(data.X)
    w, counts = primal_perceptron(Z, data.y, 300)
    run = perceptron(kernel(data.X, data.X), data.y, 300)
    assert list(run.coefficients(len(run)) * data.y) == list(counts)
    assert run.errors[-1] == np.mean(data.y * (Z @ w) <= 0)


def test_the_perceptron_stops_by_itself_only_where_it_separates():
    line = perceptron(Linear()(CIRCLES.X, CIRCLES.X), CIRCLES.y, 500)
    conic = perceptron(Polynomial(2)(CIRCLES.X, CIRCLES.X), CIRCLES.y, 500)
    assert len(line) == 500
    assert line.errors.min() > 0
    assert len(conic) < 100
    assert conic.errors[-1] == 0


def test_pocket_holds_the_first_best_weights_so_far():
    run = pocket(MOONS.X @ MOONS.X.T + 1, MOONS.y, 200)
    assert list(run.held) == [run.errors[: step + 1].argmin() for step in range(201)]
    assert run.errors[run.held[-1]] < run.errors[1:].mean()


def test_the_summed_steps_are_sgd_on_w():
    Z, y, lam = Polynomial(2).features(MOONS.X), MOONS.y, 0.5
    run = logistic_sgd(Z @ Z.T, y, 150, lam, rate=2)
    w, first, mu = np.zeros(6), 2 / (Z**2).sum(axis=1).max(), 2 * lam / len(y)
    for step, n in enumerate(run.used):
        eta = first / (1 + first * mu * step)
        w = (w + eta * expit(-y[n] * Z[n] @ w) * y[n] * Z[n]) / (1 + eta * mu)
    assert run.coefficients(150) @ Z == pytest.approx(w)
    assert run.errors[-1] == np.mean(y * (Z @ w) <= 0)


def test_sgd_approaches_regularised_logistic_regression():
    run = logistic_sgd(MOONS.X @ MOONS.X.T, MOONS.y, 6000, lam=1, rate=2)
    exact = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(MOONS.X, MOONS.y)
    assert run.coefficients(6000) @ MOONS.X == pytest.approx(exact.coef_[0], abs=0.02)
