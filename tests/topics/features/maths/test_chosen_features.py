import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Ridge

from kviz.data.generators import make_dataset
from kviz.kernels.transforms import TRANSFORMS, transform
from kviz.topics.features.maths.chosen_features import fit_features, plane_in_box

NAMES = ("x1", "x2sq", "x1x2", "expx1", "sinx2")
MOONS = make_dataset("moons")


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(
    ("loss", "reference"),
    [("ridge", Ridge(alpha=0.1)), ("logistic", LogisticRegression(C=5, solver="newton-cholesky", tol=1e-10))],
)
def test_the_weights_equal_scikit_learns(loss, reference, bias):
    reference.set_params(fit_intercept=bias).fit(transform(NAMES, MOONS.X), MOONS.y)
    model = fit_features(NAMES, MOONS.X, MOONS.y, loss, lam=0.1, bias=bias)
    assert [*model.w, model.b] == pytest.approx(np.append(reference.coef_, reference.intercept_), abs=1e-6)


@pytest.mark.parametrize(
    ("data", "noise", "names", "low", "high"),
    [
        ("circles", 0.1, ["normsq"], 0.97, 1),
        ("xor", 0, ["x1sq", "x2sq"], 0.4, 0.62),
        ("xor", 0, ["x1x2"], 0.95, 1),
    ],
)
def test_the_right_features_solve_the_problem(data, noise, names, low, high):
    train, test = make_dataset(data, noise=noise), make_dataset(data, 2000, noise, seed=1)
    model = fit_features(names, train.X, train.y, "logistic")
    assert low <= np.mean(np.sign(model.scores(test.X)) == test.y) <= high


def test_an_undefined_feature_is_left_out_with_its_points():
    model = fit_features(["x1", "logx2"], MOONS.X, MOONS.y)
    assert model.names == ("x1",)
    assert np.array_equal(model.undefined["logx2"], np.flatnonzero(MOONS.X[:, 1] <= 0))


def test_with_no_features_the_bias_is_the_log_odds_of_the_classes():
    data = make_dataset(positive_share=0.2)
    assert fit_features([], data.X, data.y, "logistic").b == pytest.approx(np.log(0.2 / 0.8))


def test_the_surface_holds_the_scores():
    model = fit_features(NAMES, MOONS.X, MOONS.y)
    surface = model.surface(np.array([0.0, 1, 2]), np.array([3.0, 4]))
    assert surface[1, 2] == pytest.approx(model.scores(np.array([[2, 4]]))[0])


@given(st.sets(st.sampled_from(list(TRANSFORMS))), st.integers(-8, 8), st.sampled_from(["ridge", "logistic"]))
def test_any_features_at_any_scale_give_finite_scores(names, power, loss):
    X = np.abs(MOONS.X[:30]) * 10.0**power
    assert np.isfinite(fit_features(sorted(names), X, MOONS.y[:30], loss).scores(X)).all()


def test_a_plane_through_a_cubes_centre_cuts_a_regular_hexagon():
    polygon = plane_in_box(np.ones(3), -1.5, np.zeros(3), np.ones(3))
    assert polygon.sum(axis=1) == pytest.approx([1.5] * 6)
    assert np.linalg.norm(polygon - np.roll(polygon, 1, axis=0), axis=1) == pytest.approx([0.5**0.5] * 6)
    assert len(plane_in_box(np.ones(3), -4, np.zeros(3), np.ones(3))) == 0
