import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from kviz.errors import KvizError
from kviz.metrics.ranking import Ranking
from kviz.models.platt import cross_validated_scores, fit_platt, platt_targets

SCORES = np.array([-2, -1.5, -1, -0.5, 0.2, 0.5, 1, 2])
LABELS = np.array([0, 0, 0, 0, 0, 1, 0, 1])


@pytest.mark.parametrize("y", [LABELS, 2 * LABELS - 1, LABELS == 1, list(LABELS)])
@pytest.mark.parametrize(("smooth", "a", "b"), [(True, 0.772997, -0.999734), (False, 2.142529, -1.953925)])
def test_platt_moves_the_boundary(y, smooth, a, b):
    platt = fit_platt(SCORES, y, smooth)
    assert (platt.a, platt.b) == pytest.approx((a, b), abs=1e-6)
    assert platt.probability(platt.boundary) == pytest.approx(0.5)
    assert platt.warning is None


def test_smoothing_gives_separable_scores_a_finite_fit():
    platt = fit_platt([-1, -1, 1, 1], [0, 0, 1, 1])
    assert (platt.a, platt.b) == pytest.approx((np.log(3), 0), abs=1e-10)


@pytest.mark.parametrize("scores", [[-1, -1, 1, 1], [1, 1, -1, -1], [-1, 0, 0, 1]])
def test_plain_targets_on_separable_scores_have_no_optimum(scores):
    with pytest.raises(KvizError, match="no finite optimum"):
        fit_platt(scores, [0, 0, 1, 1], smooth=False)


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e9, 1e300])
@pytest.mark.parametrize("shift", [0, 1e6])
def test_probabilities_do_not_depend_on_the_scale_of_the_scores(scale, shift, smooth):
    moved = (SCORES + shift) * scale
    expected = fit_platt(SCORES, LABELS, smooth).probability(SCORES)
    assert fit_platt(moved, LABELS, smooth).probability(moved) == pytest.approx(expected, abs=1e-8)


def test_a_far_correct_score_does_not_disturb_the_plain_fit():
    platt = fit_platt([*SCORES, 1e12], [*LABELS, 1], smooth=False)
    assert (platt.a, platt.b) == pytest.approx((2.142529, -1.953925), abs=1e-6)


def test_reversed_scores_are_flagged():
    assert "negative" in fit_platt(-SCORES, LABELS).warning


@pytest.mark.parametrize("scores", [[0.3, 0.3, 0.3, 0.3], [0, 0, 0, 0], [0.1, 0.7, 0.1, 0.7]])
@pytest.mark.parametrize("smooth", [True, False])
def test_scores_without_information_are_flagged(scores, smooth):
    platt = fit_platt(scores, [0, 0, 1, 1], smooth)
    assert (platt.a, platt.b, platt.boundary) == (0, pytest.approx(0), None)
    assert "same probability" in platt.warning


@given(st.lists(st.tuples(st.floats(-1e6, 1e6).map(lambda f: round(f, 6)), st.booleans()), max_size=30))
def test_the_likelihood_is_level_at_the_fit(points):
    f, positive = map(np.array, zip(*points, (-1.0, False), (1.0, True), strict=True))
    residual = fit_platt(f, positive).probability(f) - platt_targets(positive, smooth=True)
    assert (residual.sum(), residual @ f / np.abs(f).max()) == pytest.approx((0, 0), abs=1e-8)


def test_the_plain_fit_is_logistic_regression_and_keeps_the_auc():
    random = np.random.RandomState(0)
    y = random.rand(300) < 0.2
    f = random.randn(300) + 2 * y
    reference = LogisticRegression(C=np.inf, tol=1e-10).fit(f[:, None], y)
    platt = fit_platt(f, y, smooth=False)
    assert (platt.a, platt.b) == pytest.approx((reference.coef_.item(), reference.intercept_.item()), 1e-6)
    assert Ranking(y, platt.log_odds(f)).auc == Ranking(y, f).auc


@pytest.mark.parametrize(
    ("scores", "y"),
    [
        ([1, np.inf], [0, 1]),
        ([1, np.nan], [0, 1]),
        ([1, 2], [1, 1]),
        ([1], [0, 1]),
        ([], []),
        ([0, 5e-324], [0, 1]),
    ],
)
def test_bad_input_gets_a_message(scores, y):
    with pytest.raises(KvizError):
        fit_platt(scores, y)


class Nearest(KNeighborsClassifier):
    def decision_function(self, X):
        assert len(self.classes_) == 2
        return self.kneighbors(X)[0][:, 0]


@pytest.mark.parametrize("y", [[1, 1, -1, -1], [1, 1] + [-1] * 20, [1, -1] * 10])
def test_no_point_is_scored_by_a_model_that_saw_it(y):
    X = np.arange(len(y), dtype=float)[:, None]
    assert cross_validated_scores(Nearest(1), X, y).min() >= 1


def test_the_seed_fixes_the_folds():
    X, y = np.random.RandomState(0).randn(40, 2), [1, -1] * 20
    first, again, other = (cross_validated_scores(Nearest(1), X, y, seed=seed) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_class_of_one_cannot_be_cross_validated():
    with pytest.raises(KvizError, match="2 points of each class"):
        cross_validated_scores(Nearest(1), np.eye(3), [1, -1, -1])


@pytest.mark.parametrize(("label", "absent"), [(1, "negative"), (-1, "positive")])
def test_one_class_is_refused_in_platts_own_terms(label, absent):
    with pytest.raises(KvizError, match=f"Platt's fit.*Add {absent}") as refusal:
        fit_platt([0.1, 0.9], [label, label])
    assert "AUC" not in str(refusal.value)
