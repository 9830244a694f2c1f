import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from kviz.data.generators import make_dataset
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.models.platt import Platt
from kviz.models.svm import SVM
from kviz.topics.probabilities.maths.probabilities import assess, four_routes, quality

TRAIN, TEST = make_dataset("moons"), make_dataset("moons", n=2000, seed=1)


def routes(kernel, C, data=TRAIN):
    return four_routes(SVM(kernel, C).fit(data.X, data.y), data.X, data.y)


@pytest.mark.parametrize(("kernel", "n"), [(Gaussian(0.5), 100), (Gaussian(2), 400), (Polynomial(3), 100)])
def test_a_warm_start_ends_where_a_cold_start_ends(kernel, n):
    data = make_dataset("moons", n)
    found = routes(kernel, 1, data)
    svm_scores = found.routes[0].model.decision_function(data.X)
    assert found.warm.loss[0] == pytest.approx(np.logaddexp(0, -data.y * svm_scores).sum())
    assert found.cold.objective[0] == pytest.approx(n * np.log(2))
    assert [part[-1] for part in found.warm] == pytest.approx([part[-1] for part in found.cold])
    assert all((np.diff(path.objective) < 0).all() for path in (found.warm, found.cold))


def test_the_second_route_is_logistic_regression_with_the_svms_c():
    reference = LogisticRegression(C=3, solver="newton-cholesky", tol=1e-10).fit(TRAIN.X, TRAIN.y)
    model = routes(Linear(), 3).routes[1].model
    assert model.decision_function(TEST.X) == pytest.approx(reference.decision_function(TEST.X), abs=1e-6)


def test_each_routes_surface_and_measures_are_of_its_own_probabilities():
    found = routes(Gaussian(0.5), 0.1).routes
    x = TEST.X[0]
    for (model, link), (log_odds, measured) in zip(
        found, assess(found, TEST.X, TEST.y, x[:1], x[1:]), strict=True
    ):
        p = expit(link.a * model.decision_function(TEST.X) + link.b)
        expected = [
            score(TEST.y, p) for score in (metrics.log_loss, metrics.brier_score_loss, metrics.roc_auc_score)
        ]
        assert measured[:3] == pytest.approx(expected)
        assert expit(log_odds.item()) == pytest.approx(p[0])


@pytest.mark.parametrize("a", [1e-9, 1, 1e9])
def test_the_auc_depends_only_on_the_sign_of_a(a):
    f = -TEST.X[:, 1]
    auc = metrics.roc_auc_score(TEST.y, f)
    found = [quality(TEST.y, f, Platt(sign * a, 40)).auc for sign in (1, 0, -1)]
    assert found == pytest.approx([auc, 0.5, 1 - auc])
