import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from kviz.data.generators import blobs, make_dataset
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.models.platt import Platt, fit_platt
from kviz.models.svm import SVM
from kviz.studies.probabilities import Route, flips, four_routes, platt_landscape, platt_loss, platt_scores

TRAIN, TEST = make_dataset("moons"), make_dataset("moons", n=2000, seed=1)


def routes(kernel, C, data=TRAIN, **options):
    return four_routes(SVM(kernel, C).fit(data.X, data.y), data.X, data.y, **options)


@pytest.mark.parametrize(("kernel", "n"), [(Gaussian(0.5), 100), (Gaussian(2), 400), (Polynomial(3), 100)])
def test_a_warm_start_ends_where_a_cold_start_ends(kernel, n):
    data = make_dataset("moons", n)
    found = routes(kernel, 1, data, cross_validate=False)
    svm_scores = found.routes[0].model.decision_function(data.X)
    assert found.warm.loss[0] == pytest.approx(np.logaddexp(0, -data.y * svm_scores).sum())
    assert found.cold.objective[0] == pytest.approx(n * np.log(2))
    assert [part[-1] for part in found.warm] == pytest.approx([part[-1] for part in found.cold])
    assert all((np.diff(path.objective) < 0).all() for path in (found.warm, found.cold))


def test_the_second_route_is_logistic_regression_with_the_svms_c():
    reference = LogisticRegression(C=3, solver="newton-cholesky", tol=1e-10).fit(TRAIN.X, TRAIN.y)
    model = routes(Linear(), 3).routes[1].model
    assert model.decision_function(TEST.X) == pytest.approx(reference.decision_function(TEST.X), abs=1e-6)


def test_platt_improves_on_the_bare_sigmoid_and_keeps_its_auc():
    bare, _, platt, _ = (route.quality(TEST.X, TEST.y) for route in routes(Gaussian(0.5), 0.1).routes)
    assert platt.log_loss < 0.7 * bare.log_loss
    assert platt.brier < bare.brier
    assert platt.auc == bare.auc


def test_smoothing_and_cross_validation_rescue_an_overfitted_svm():
    svm = SVM(Gaussian(0.02), 100).fit(TRAIN.X, TRAIN.y)
    links = (fit_platt(platt_scores(svm, TRAIN.X, TRAIN.y, folds), TRAIN.y) for folds in (False, True))
    in_sample, validated = (Route("", svm, link).quality(TEST.X, TEST.y).log_loss for link in links)
    assert validated < in_sample


def test_b_moves_the_boundary_on_imbalanced_data():
    data = blobs(2, positive_share=0.2)
    f = SVM(Linear(), 0.01).fit(data.X, data.y).decision_function(data.X)
    platt = fit_platt(f, data.y)
    assert platt.b > 1
    assert flips(f, platt).mean() > 0.05
    assert np.array_equal(flips(f, platt), (platt.boundary <= f) & (f < 0))


def test_a_negative_a_reverses_the_auc():
    svm = SVM(Linear()).fit(TRAIN.X, TRAIN.y)
    kept, reversed_ = (Route("", svm, Platt(a, 0)).quality(TEST.X, TEST.y).auc for a in (1, -1))
    assert reversed_ == pytest.approx(1 - kept)


@pytest.mark.parametrize("smooth", [True, False])
def test_the_fit_is_the_lowest_point_of_the_landscape(smooth):
    f, y = -TRAIN.X[:, 1], TRAIN.y
    platt = fit_platt(f, y, smooth)
    steps = np.linspace(-0.5, 0.5, 11)
    landscape = platt_landscape(f, y, platt.a + steps[2:], platt.b + steps, smooth)
    assert np.unravel_index(landscape.argmin(), landscape.shape) == (5, 3)
    assert landscape.min() == pytest.approx(platt_loss(f, y, platt, smooth))
