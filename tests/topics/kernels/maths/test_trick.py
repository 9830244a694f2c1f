import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.topics.kernels.maths.trick import expand

PAIRS = arrays(float, (2, 2), elements=st.floats(-2, 2))


@given(PAIRS, st.integers(1, 8), st.sampled_from([0, 0.5, 1, 3]))
def test_the_products_of_features_add_up_to_the_kernel(pair, degree, offset):
    dot = pair[0] @ pair[1]
    assert expand(Linear(), pair, 0).products.sum() == pytest.approx(dot)
    total = expand(Polynomial(degree, offset), pair, 0).products.sum()
    assert total == pytest.approx((dot + offset) ** degree, abs=1e-6)


def test_the_lectures_three_features():
    terms = expand(Polynomial(2, 0), np.array([[3.0, 5.0], [1.0, 1.0]]), 0)
    assert terms.features[0] == pytest.approx([9, np.sqrt(2) * 15, 25])


@pytest.mark.parametrize("sigma", [0.5, 2, 50])
def test_the_gaussians_expansion_closes_in(sigma):
    pair = np.array([[1.0, 0.5], [0.4, 0.9]])
    errors = np.exp(-0.52 / sigma) - np.array(
        [expand(Gaussian(sigma), pair, m).products.sum() for m in range(26)]
    )
    assert errors[0] > 0.01
    assert (np.diff(errors) <= 1e-15).all()
    assert errors[-1] == pytest.approx(0, abs=1e-12)
