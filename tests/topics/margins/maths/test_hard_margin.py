import copy

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linprog

from kviz.data.generators import blobs, make_dataset
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.topics.margins.maths.hard_margin import BeyondPrecision, HardMarginSVM, NotSeparable
from tests.helpers import need_module


def primal_qp(Z, y):
    """min ½‖w‖² with y(Zw + b) ≥ 1, handed as written to a general solver. Returns ½‖w‖² and the scores."""
    rows = np.column_stack([Z, np.ones(len(y))])
    piqp = need_module("piqp")
    solver = piqp.DenseSolver()
    P = np.asfortranarray(np.diag([1.0] * Z.shape[1] + [0.0]))
    solver.setup(P, np.zeros(len(P)), G=np.asfortranarray(-y[:, None] * rows), h_u=-np.ones(len(y)))
    assert solver.solve() == piqp.PIQP_SOLVED
    return solver.result.x @ P @ solver.result.x / 2, rows @ solver.result.x


def separable(Z, y):
    rows = -y[:, None] * np.column_stack([Z, np.ones(len(y))])
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(y)), bounds=(None, None)).success


SEPARABLE = [
    (Linear(), blobs(7, n=80)),
    (Polynomial(2), make_dataset("circles", 80, noise=0.05)),
    (Polynomial(5), make_dataset("moons", 80, noise=0.1)),
    (Gaussian(0.3), make_dataset("moons", 60)),
    (Gaussian(0.02), make_dataset("noise", 40)),
]


@pytest.mark.parametrize(("kernel", "data"), SEPARABLE)
def test_the_hard_margin_is_the_optimum_of_the_primal_qp(kernel, data):
    values, vectors = np.linalg.eigh(kernel(data.X, data.X))
    kept = values > 1e-12 * values.max()
    objective, scores = primal_qp(vectors[:, kept] * np.sqrt(values[kept]), data.y)
    model = HardMarginSVM(kernel).fit(data.X, data.y)
    assert model.primal_ == pytest.approx(objective, rel=1e-5)
    assert model.decision_function(data.X) == pytest.approx(scores, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(("kernel", "data"), SEPARABLE)
def test_the_hard_margin_meets_the_kkt_conditions(kernel, data):
    model = HardMarginSVM(kernel).fit(data.X, data.y)
    margins = data.y * (kernel(data.X, data.X) @ (model.alpha_ * data.y) + model.intercept_)
    assert margins.min() > 1 - 1e-7
    assert model.alpha_.min() >= 0
    assert model.alpha_ @ data.y == pytest.approx(0, abs=1e-8)
    assert margins[model.alpha_ > 0] == pytest.approx(1)
    assert model.dual_ == pytest.approx(model.primal_)


@given(
    st.lists(
        st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.sampled_from([-1, 1])), min_size=2, max_size=9
    ),
    st.sampled_from([Linear(), Polynomial(2), Polynomial(2, offset=0), Polynomial(3)]),
)
def test_separability_agrees_with_a_linear_program_on_collinear_and_repeated_points(rows, kernel):
    X, y = np.array(rows, dtype=float)[:, :2], np.array(rows)[:, 2]
    assume(len(set(y)) == 2)
    Z = kernel.features(X)
    if separable(Z, y):
        assert HardMarginSVM(kernel).fit(X, y).primal_ == pytest.approx(primal_qp(Z, y)[0], rel=1e-4)
    else:
        with pytest.raises(NotSeparable) as caught:
            HardMarginSVM(kernel).fit(X, y)
        assert not separable(Z[caught.value.rows], y[caught.value.rows])


def test_four_points_are_enough_to_show_that_no_line_separates_the_moons():
    data = make_dataset("moons")
    with pytest.raises(NotSeparable) as caught:
        HardMarginSVM(Linear()).fit(data.X, data.y)
    rows = copy.copy(caught.value).rows  # as it comes back from a worker
    assert len(rows) <= 4
    assert not separable(data.X[rows], data.y[rows])


def test_a_wide_gaussian_separates_noise_only_beyond_precision():
    data = make_dataset("noise")
    with pytest.raises(BeyondPrecision, match="separates any distinct points"):
        HardMarginSVM(Gaussian(100)).fit(data.X, data.y)


def test_no_kernel_separates_a_point_from_itself():
    with pytest.raises(NotSeparable, match="coincide") as caught:
        HardMarginSVM(Gaussian(1)).fit([[0, 0], [1, 0], [0, 0]], [1, 1, -1])
    assert list(caught.value.rows) == [0, 2]


def test_separable_data_in_awkward_units_are_not_called_inseparable():
    data = make_dataset("circles", 80, noise=0.05)
    with pytest.raises(BeyondPrecision, match=r"are separable.*Standardise"):
        HardMarginSVM(Polynomial(4)).fit(data.X + 1e8, data.y)
