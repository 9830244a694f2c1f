import numpy as np
import pytest
from scipy.optimize import minimize

from kviz.data.generators import blobs, make_dataset
from kviz.kernels.vector import Gaussian, Linear
from kviz.models.svm import SVM
from kviz.topics.margins.maths.c_path import CPath
from kviz.topics.margins.maths.hard_margin import NotSeparable

DATA = blobs(5, n=24)


@pytest.fixture(scope="module")
def path():
    return CPath(Linear(), DATA.X, DATA.y)


def directly(lam=0.0, limit=1e6):
    """Minimise Σξ + λ‖w‖² with ‖w‖² ≤ limit over v = (w, b, ξ). Returns ‖w‖² and Σξ."""
    v = minimize(
        lambda v: v[3:].sum() + lam * v[:2] @ v[:2],
        np.r_[0, 0, 0, np.ones(len(DATA.y))],
        bounds=[(None, None)] * 3 + [(0, None)] * len(DATA.y),
        constraints=[
            {"type": "ineq", "fun": lambda v: DATA.y * (DATA.X @ v[:2] + v[2]) - 1 + v[3:]},
            {"type": "ineq", "fun": lambda v: limit - v[:2] @ v[:2]},
        ],
        options={"ftol": 1e-10, "maxiter": 500},
    ).x
    return v[:2] @ v[:2], v[3:].sum()


def test_the_path_trades_hinge_loss_for_norm_and_ends_at_the_hard_margin(path):
    norms, hinges = path.curve()
    assert (np.diff(norms) > -1e-5).all()
    assert (np.diff(hinges) < 1e-3).all()
    assert (norms[0], hinges[0]) == pytest.approx(directly(limit=1e-14), abs=1e-3)
    assert (norms[-1], hinges[-1]) == (path.end.squared_norm, 0)


def test_beyond_the_largest_alpha_the_soft_margin_is_the_hard_one(path):
    assert SVM(Linear(), 1.5 * path.final_C).fit(DATA.X, DATA.y).primal_ == pytest.approx(
        path.end.model.primal_, 1e-3
    )
    assert path.at(0.7 * path.final_C).total_slack > 0


@pytest.mark.parametrize("share", [1e-5, 0.05, 0.5, 0.95])
def test_a_norm_limit_picks_the_constrained_optimum(path, share):
    limit = share * path.end.squared_norm
    fit = path.limited(limit)
    assert (fit.squared_norm, fit.total_slack) == pytest.approx(directly(limit=limit), rel=1e-2)


def test_a_generous_limit_gives_the_hard_margin(path):
    assert path.limited(2 * path.end.squared_norm) is path.end


@pytest.mark.parametrize("lam", [3, 30])
def test_a_penalty_picks_the_penalised_optimum(path, lam):
    fit = path.penalised(lam)
    assert (fit.squared_norm, fit.total_slack) == pytest.approx(directly(lam=lam), rel=1e-2)


def test_on_inseparable_data_the_path_has_no_end():
    data = make_dataset("moons", 60)
    path = CPath(Linear(), data.X, data.y)
    assert isinstance(path.obstacle, NotSeparable)
    assert path.end is None
    assert path.limited(1e9).total_slack == pytest.approx(path.curve()[1].min(), rel=1e-3)


def test_a_limit_is_met_even_where_the_hard_margin_is_very_far_off():
    data = make_dataset("moons")
    path = CPath(Gaussian(0.5), data.X, data.y)
    assert path.final_C > 1e6
    assert path.limited(path.end.squared_norm / 10).squared_norm == pytest.approx(
        path.end.squared_norm / 10, 0.01
    )
