import numpy as np
import pytest

from kviz.kernels.vector import Gaussian, Polynomial
from kviz.models.solvers.compress import compress, pivoted_cholesky
from kviz.models.solvers.gram import BandedGram, Bias, FactoredGram, WholeGram

X = np.random.RandomState(0).uniform(-1.5, 1.5, (500, 2))


@pytest.mark.parametrize("sigma", [0.3, 1, 100])
@pytest.mark.parametrize("tolerance", [1e-6, 1e-10, 1e-14])
def test_the_factor_reproduces_k_within_its_tolerance(sigma, tolerance):
    Z = pivoted_cholesky(Gaussian(sigma), X, tolerance, max_rank=500)
    assert np.abs(Z @ Z.T - Gaussian(sigma)(X, X)).max() < 2 * tolerance


def test_the_rank_of_a_polynomial_kernel_is_its_number_of_monomials():
    assert pivoted_cholesky(Polynomial(3), X, 1e-10, max_rank=50).shape == (500, 10)
    assert pivoted_cholesky(Polynomial(3), X, 1e-10, max_rank=9) is None


@pytest.mark.parametrize(("sigma", "form"), [(1e-3, BandedGram), (0.2, WholeGram), (10, FactoredGram)])
@pytest.mark.parametrize("bias", list(Bias))
def test_every_form_solves_the_same_system(sigma, form, bias):
    gram = compress(WholeGram(Gaussian(sigma), X, bias), lam=0.1)
    diagonal, r = np.linspace(0.1, 5, 500), np.cos(np.arange(500))
    step = gram.solver(diagonal)(r, gram.zero())
    assert type(gram) is form
    assert Gaussian(sigma)(X, X) @ step.coef + step.bias + diagonal * step.coef == pytest.approx(r, abs=1e-7)
    zero = {Bias.NONE: step.bias, Bias.PENALISED: step.coef.sum() - step.bias, Bias.FREE: step.coef.sum()}
    assert zero[bias] == pytest.approx(0, abs=1e-9)
