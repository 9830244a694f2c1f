"""The regression stage of Choose features, and the arrows stage of Primal and dual."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from kviz.topics.features.maths.curve_features import FEATURES, sample
from kviz.topics.features.weighted_sum import DRAG, INPUTS, TARGETS
from tests.helpers import first_view
from tests.topics.test_first_views import MOST_CONTROLS, MOST_PANELS, count_controls

NEEDED = {
    "slowing": ["log"],
    "growing": ["exp"],
    "falling": ["inverse"],
    "valley": ["square", "inverse"],
    "wave": ["sin"],
}


def regression(curve, features, **changes):
    ticks = {f"regression.{name}": name in features for name in FEATURES}
    stage = {"phi.stage": "regression", "regression.curve": curve}
    return first_view("features.choose", **stage, **ticks, **changes)


@pytest.mark.parametrize(
    ("view", "stage", "start"),
    [
        ("features.choose", {"phi.stage": "regression"}, "Not a close fit"),
        ("features.dual", {"dual.stage": "arrows"}, "w is a weighted sum"),
    ],
)
def test_a_stage_answers_its_own_question_within_the_budget(view, stage, start):
    tab = first_view(view, **stage)
    guide = tab.view.guide_for(tab.settings)
    assert guide.question != tab.view.guide_for(first_view(view).settings).question
    assert len(f"{guide.question} {guide.first_step}") <= 130
    assert len(tab.scene().panels) <= MOST_PANELS
    assert count_controls(tab.view.controls(tab.settings.changed({"detail": False}), {})) <= MOST_CONTROLS
    assert tab.words().startswith(start)


def test_the_fit_is_linear_regression_on_the_transforms():
    x, y = sample("valley", 25, noise=0.1, seed=0)
    features = np.column_stack([x, x**2, np.log(x), np.exp(x), 1 / x, np.sin(x)])
    reference = LinearRegression(tol=1e-12).fit(features, y)
    tab = regression("valley", FEATURES)
    error = np.sqrt(np.mean((reference.predict(features) - y) ** 2))
    assert tab.metrics()["train_error"] == pytest.approx(error)
    assert rf"{abs(reference.coef_[2]):.3g}·\log x" in tab.words("formula")


@pytest.mark.parametrize(("curve", "needed"), NEEDED.items())
def test_each_curve_is_fitted_by_its_own_features_and_not_by_a_straight_line(curve, needed):
    tab = regression(curve, needed)
    assert tab.words().startswith("A good fit")
    assert tab.metrics()["test_error"] == pytest.approx(0.1, rel=0.3)
    assert regression(curve, ["x"]).words().startswith("Not a close fit")


@pytest.mark.parametrize("feature", FEATURES)
def test_no_single_feature_fits_the_valley(feature):
    assert regression("valley", [feature]).words().startswith("Not a close fit")


@pytest.mark.parametrize("features", [["log"], ["square", "inverse"]])
def test_against_the_features_the_fit_is_straight(features):
    fit = regression("valley", features).scene().panel("straight").figure["data"][0]
    assert abs(np.corrcoef(fit["x"], fit["y"])[0, 1]) == pytest.approx(1)


def test_without_features_the_fit_is_the_mean():
    tab = regression("wave", [])
    assert tab.words().startswith("No features")
    assert tab.metrics()["train_error"] == pytest.approx(sample("wave", 25, noise=0.1, seed=0)[1].std())


@pytest.mark.parametrize("lam", [0.1, 2, 100])
@pytest.mark.parametrize("place", [(-0.4, 1.2), (1.5, -1.0), (0.0, 0.0)])
def test_the_arrows_join_head_to_tail_and_end_at_the_ridge_weights(lam, place):
    tab = first_view("features.dual", **{"dual.stage": "arrows", "sum.lam": lam})
    tab.act(DRAG, ids=[0], x=place[0], y=place[1])
    X = np.vstack([place, INPUTS[1:]])
    w = Ridge(alpha=lam, fit_intercept=False).fit(X, TARGETS).coef_
    alpha = (TARGETS - X @ w) / lam
    lines = [trace for trace in tab.scene().panel("arrows").figure["data"] if "lines" in trace["mode"]]
    primal, *arrows = (np.column_stack([trace["x"], trace["y"]]) for trace in lines)
    starts, ends = np.swapaxes(arrows, 0, 1)
    assert starts == pytest.approx(np.vstack([(0, 0), ends[:-1]]))
    assert ends - starts == pytest.approx(alpha[:, None] * X)
    found = tab.metrics()
    for shown in (ends[-1], primal[1], [found["sum1"], found["sum2"]], [found["w1"], found["w2"]]):
        assert shown == pytest.approx(w)


def test_the_arrows_stage_copes_with_every_point_at_the_origin():
    tab = first_view("features.dual", **{"dual.stage": "arrows"})
    for n in range(len(INPUTS)):
        tab.act(DRAG, ids=[n], x=0.0, y=0.0)
    assert tab.words().endswith("w = (0.000, 0.000).")
