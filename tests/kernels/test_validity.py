import numpy as np
import pytest

from kviz.data.generators import make_dataset
from kviz.errors import KvizError
from kviz.kernels.formula import Formula
from kviz.kernels.validity import check_kernel

X = make_dataset("moons").X
MANY = make_dataset("moons", n=5000).X


@pytest.mark.parametrize("text", ["exp(-d)", "dot", "(dot + 1)^9", "exp(-d^2 / 1e4)", "dot * exp(-d)", "0"])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
def test_true_kernels_pass_though_their_gram_matrices_are_singular(text, scale):
    assert check_kernel(Formula(text), np.vstack([X, X[:5]]) * scale) == ()


@pytest.mark.parametrize("text", ["tanh(dot - 1)", "d < 1", "d", "-1", "exp(-d^2.01)"])
def test_an_impostor_is_told_its_least_eigenvalue(text):
    least = np.linalg.eigvalsh(Formula(text)(X, X))[0]
    with pytest.raises(KvizError, match=f"negative eigenvalue {least:.3g}"):
        check_kernel(Formula(text), X)


@pytest.mark.parametrize("text", ["d < 0.004", "1 - 2 * (d > 4)"])
def test_among_many_points_faults_are_found_both_near_and_far(text):
    with pytest.raises(KvizError, match="not a kernel"):
        check_kernel(Formula(text), MANY)


def test_a_check_in_groups_says_so_and_computes_a_tenth_of_the_matrix():
    entries = []

    def kernel(A, B):
        entries.append(len(A) * len(B))
        return A @ B.T

    (note,) = check_kernel(kernel, MANY)
    assert "not on all 5,000" in note
    assert sum(entries) < 5000**2 / 10


def test_values_too_large_to_add_up_are_refused():
    with pytest.raises(KvizError, match="too large"):
        check_kernel(Formula("1e308"), X)


@pytest.mark.parametrize(
    "text", ["exp(5*dot) - 2", "(dot+1)^15 - 2", "exp(30*dot) - 2", "exp(9*dot) * (d < 1)"]
)
def test_huge_values_do_not_hide_a_negative_eigenvalue(text):
    with pytest.raises(KvizError, match="not a kernel"):
        check_kernel(Formula(text), X)


@pytest.mark.parametrize("text", ["exp(5*dot)", "exp(30*dot)", "exp(dot) - 1", "(dot+1)^15 - 1", "dot^15"])
def test_true_kernels_of_very_unequal_sizes_pass_even_near_the_origin(text):
    assert check_kernel(Formula(text), np.vstack([X, [[0, 0]], 1e-6 * X[:5]])) == ()
