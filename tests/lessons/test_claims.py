"""The claims of the built-in lessons that no number on a view can check. Steps name these under `tests`."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel

from kviz.data.generators import make_dataset
from kviz.experiment.fit import run
from kviz.kernels.formula import Formula
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.lessons.attempt import Attempt
from kviz.lessons.library import built_in
from kviz.metrics.ranking import Ranking
from kviz.models.logistic import KernelLogistic
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM
from kviz.topics.margins.maths.losses import hinge, scaled_cross_entropy, squared, zero_one
from kviz.topics.margins.maths.steps import perceptron
from kviz.topics.probabilities.maths.probabilities import four_routes
from kviz.topics.thresholds.maths.rescoring import trapezoid_area
from kviz.topics.thresholds.maths.score_lists import five_points

MOONS = make_dataset("moons")


def experiment_of(lesson, number, **changes):
    return run(Attempt.fresh(built_in()[lesson].steps[number - 1], changes).settings, {})


def test_the_five_points_and_a_tie():
    five = five_points()
    assert five.positive[five.order].tolist() == [True, False, True, False, False]
    assert five.table["accuracy"].max() == pytest.approx(4 / 5)
    assert Ranking([1, 0], [3, 3]).auc == 0.5


def test_straight_lines_overstate_the_area_of_a_constant_score():
    lazy = Ranking([1] * 2 + [0] * 8, [0.3] * 10)
    assert (lazy.average_precision, trapezoid_area(lazy)) == pytest.approx((0.2, 0.6))


def test_a_plane_meets_the_bowl_in_a_ring():
    def lifted(X):
        return np.column_stack([X, (X**2).sum(axis=1)])

    rings = make_dataset("circles", noise=0.1)
    model = KernelLogistic(Linear(), bias=True).fit(lifted(rings.X), rings.y)
    w, angles = lifted(rings.X).T @ model.dual_coef_, np.linspace(0, 6, 9)
    centre = -w[:2] / (2 * w[2])
    radius = np.sqrt(centre @ centre - model.intercept_ / w[2])
    ring = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    assert model.decision_function(lifted(ring)) == pytest.approx(0, abs=1e-5)


def test_the_polynomial_kernel_is_the_inner_product_of_its_features():
    for kernel, degrees in ((Polynomial(3, 1.0), {0, 1, 2, 3}), (Polynomial(3, 0.0), {3})):
        features = kernel.features(MOONS.X[:9])
        assert kernel(MOONS.X[:9], MOONS.X[:9]) == pytest.approx(features @ features.T)
        at_two, at_one = kernel.features(np.array([[2.0, 2.0], [1.0, 1.0]]))
        assert set(np.log2(at_two[at_one > 0] / at_one[at_one > 0]).round()) == degrees


def test_the_box_passes_on_some_points_and_fails_on_others():
    far, near = np.array([[0.0, 0], [2, 0], [4, 0]]), np.array([[0.0, 0], [0.6, 0], [1.2, 0]])
    box = Formula("d < 1")
    assert np.linalg.eigvalsh(box(far, far)).min() > 0 > np.linalg.eigvalsh(box(near, near)).min()


def test_an_odd_degree_with_no_offset_gives_an_odd_score():
    xor = make_dataset("xor", noise=0)
    model = KernelRidge(Polynomial(3, 0.0)).fit(xor.X, xor.y)
    assert model.decision_function(-xor.X) == pytest.approx(-model.decision_function(xor.X))
    assert np.array_equal(np.sign(xor.X.prod(axis=1)), xor.y)


def test_a_larger_sigma_widens_the_bump_and_keeps_its_height():
    X = experiment_of("sigma", 1).points.train.X
    narrow, wide = (Gaussian(sigma=sigma)(X, X) for sigma in (0.1, 1))
    assert np.diag(narrow) == pytest.approx(1)
    assert np.diag(wide) == pytest.approx(1)
    assert (wide > narrow)[~np.eye(len(X), dtype=bool)].all()


def test_gamma_is_one_over_sigma():
    gram = Gaussian(sigma=0.1)(MOONS.X[:30], MOONS.X[:30])
    assert gram == pytest.approx(rbf_kernel(MOONS.X[:30], gamma=10))
    assert np.diag(gram) == pytest.approx(1)


def test_a_huge_penalty_shrinks_the_scores_and_levels_the_coefficients():
    before, after = experiment_of("sigma", 5), experiment_of("sigma", 5, lam=1e4)
    assert np.abs(after.rankings["test"].scores).max() < np.abs(before.rankings["test"].scores).max() / 100
    assert after.model.dual_coef_ == pytest.approx(after.points.train.y / 1e4, rel=0.01)


def test_the_svm_minimises_hinge_plus_lambda_at_one_over_two_c():
    gram, y, lam = Gaussian()(MOONS.X, MOONS.X), MOONS.y, 0.25

    def objective(C):
        model = SVM(Gaussian(), C=C).fit(MOONS.X, y)
        coef = model.dual_coef_
        return hinge(y * model.decision_function(MOONS.X)).sum() + lam * coef @ gram @ coef

    assert min([0.25, 1, 1 / (2 * lam), 4, 8], key=objective) == 1 / (2 * lam)


def test_support_vectors_are_the_points_on_or_short_of_the_margin():
    blobs = make_dataset("blobs", n=40, noise=0.2)
    model = SVM(Linear(), C=0.3).fit(blobs.X, blobs.y)
    margins, supports = blobs.y * model.decision_function(blobs.X), model.alpha_ > 0
    assert margins[supports].max() < 1.001
    assert margins[~supports].min() > 0.999


def test_the_hinge_bound_is_tight_at_zero_and_from_one_on():
    m = np.arange(-40, 41) / 8
    assert np.array_equal(hinge(m) == zero_one(m), (m >= 1) | (m == 0))
    assert (hinge(m) >= zero_one(m)).all()
    assert hinge(np.array([0.5, -3, 2])).tolist() == [0.5, 4, 0]
    assert (scaled_cross_entropy(m) >= zero_one(m) - 1e-12).all()
    assert (scaled_cross_entropy(m) > 0).all()


def test_a_far_point_has_the_squared_loss_of_a_wrong_one():
    step, far_and_wrong = built_in()["losses"].steps[5], np.array([4.0, -2.0])
    assert squared(far_and_wrong).tolist() == [float(*step.number)] * 2
    assert hinge(far_and_wrong)[0] == 0


def test_the_perceptron_s_error_keeps_rising_on_rings():
    rings = make_dataset("circles", noise=0.05)
    errors = perceptron(Linear()(rings.X, rings.X) + 1, rings.y, 2000).errors
    assert len(errors) == 2001
    assert np.count_nonzero(np.diff(errors[-200:]) > 0) > 40


def test_the_bare_sigmoid_is_too_close_to_a_half():
    ranking = experiment_of("probabilities", 1, model="svm").rankings["test"]
    near = np.abs(expit(ranking.scores) - 0.75) < 0.04
    assert near.sum() > 30
    assert ranking.positive[near].mean() > 0.95


def test_platt_s_model_is_a_kernel_sum():
    found = experiment_of("probabilities", 3, model="platt")
    svm, link, train, X = found.model, found.sigmoid, found.points.train, found.points.test.X
    coefficients = (link.a * svm.alpha_ * train.y)[svm.support_]
    total = svm.kernel(X, train.X[svm.support_]) @ coefficients + link.a * svm.intercept_ + link.b
    assert expit(total) == pytest.approx(link.probability(svm.decision_function(X)))
    assert len(svm.support_) < len(train.y)


def test_logistic_regression_from_the_svm_uses_every_point():
    svm = experiment_of("probabilities", 5, model="svm").model
    _, logistic, _, klr = four_routes(svm, MOONS.X, MOONS.y).routes
    assert np.count_nonzero(logistic.model.dual_coef_) == len(MOONS.y) > len(svm.support_)
    assert np.mean(logistic.model.predict(MOONS.X) == klr.model.predict(MOONS.X)) > 0.98


def test_klr_is_linear_in_n_kernel_features():
    found = experiment_of("representer", 3, model="klr", n=50)
    X = found.points.test.X
    features = found.model.kernel(X, found.points.train.X)
    assert features.shape[1] == 50
    assert features @ found.model.dual_coef_ == pytest.approx(found.model.decision_function(X), abs=1e-6)
