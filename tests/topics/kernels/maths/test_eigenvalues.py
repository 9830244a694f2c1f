import numpy as np
import pytest

from kviz.data.generators import make_dataset
from kviz.kernels.formula import Formula
from kviz.topics.kernels.maths.eigenvalues import directions_needed, disprove, eigenvalues

X = make_dataset("moons").X


@pytest.mark.parametrize(("text", "features"), [("dot", 2), ("dot^2", 3), ("(dot + 1)^3", 10), ("0", 0)])
def test_a_gram_matrix_has_one_eigenvalue_for_each_feature(text, features):
    values = eigenvalues(Formula(text)(X, X))
    assert np.count_nonzero(values) == features
    assert values.min() == 0


def test_directions_needed_counts_the_eigenvalues_that_matter():
    assert directions_needed(np.array([90, 9.5, 0.5, 0])) == 2
    assert directions_needed(np.zeros(3)) == 0


@pytest.mark.parametrize(
    ("text", "most"),
    [("tanh(dot - 1)", 1), ("d", 2), ("d < 1", 3), ("exp(-d^3)", 12), ("max(1 - d, 0)", len(X))],
)
def test_a_disproof_is_short_and_has_a_negative_squared_length(text, most):
    kernel = Formula(text)
    found = disprove(kernel(X, X))
    points = X[found.points]
    assert len(points) <= most
    assert found.total < 0
    assert found.weights @ kernel(points, points) @ found.weights == pytest.approx(found.total)
