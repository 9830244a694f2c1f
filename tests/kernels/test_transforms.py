import math

import numpy as np
import pytest

from kviz.errors import KvizError
from kviz.kernels.transforms import TRANSFORMS, transform
from kviz.kernels.vector import Polynomial


def test_each_feature_is_what_its_label_says():
    expected = {
        "x₁": 2,
        "x₂": 3,
        "x₁²": 4,
        "x₂²": 9,
        "x₁x₂": 6,
        "√2·x₁x₂": 72**0.5,
        "‖x‖²": 13,
        "log x₁": math.log(2),
        "log x₂": math.log(3),
        "exp x₁": math.e**2,
        "exp x₂": math.e**3,
        "1/x₁": 1 / 2,
        "1/x₂": 1 / 3,
        "sin x₁": math.sin(2),
        "sin x₂": math.sin(3),
    }
    values = transform(list(TRANSFORMS), np.array([[2, 3]]))[0]
    assert values == pytest.approx([expected[feature.label] for feature in TRANSFORMS.values()])


def test_the_lift_is_the_feature_map_of_the_squared_inner_product():
    X = np.random.RandomState(0).randn(20, 2)
    lifted = transform(["x1sq", "x2sq", "root2x1x2"], X)
    assert lifted @ lifted.T == pytest.approx(Polynomial(degree=2, offset=0)(X, X))


@pytest.mark.filterwarnings("error")
def test_a_feature_is_nan_exactly_where_it_is_undefined():
    X = np.array([[-1, 1], [0, 1], [1, 1], [1000, 1]])
    missing = np.isnan(transform(["logx1", "invx1", "expx1", "logx2"], X))
    assert [np.flatnonzero(column).tolist() for column in missing.T] == [[0, 1], [1], [3], []]


def test_an_unknown_feature_gets_a_message():
    with pytest.raises(KvizError, match="no feature called"):
        transform(["tan"], np.ones((1, 2)))
