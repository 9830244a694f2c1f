import numpy as np
import pytest
from pytest import approx
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import make_scorer, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from kviz.data.generators import make_dataset

pytestmark = pytest.mark.thorough

TRAIN, TEST = make_dataset("moons"), make_dataset("moons", n=400, seed=1_000_000)


def ridge(sigma, lam=0.1):
    return KernelRidge(alpha=lam, kernel="rbf", gamma=1 / sigma)


def ridge_scores(sigma):
    return ridge(sigma).fit(TRAIN.X, TRAIN.y).predict(TEST.X)


def test_a_pin_stays_while_settings_move_and_a_click_adopts_one_of_the_row(app):
    app.open("/compare?view=pin&detail=1").press("Pin")
    assert app.slide("sigma", 0.6, 0.3) > 0
    app.set("tau", 0.25)
    old, new = ridge_scores(0.5), ridge_scores(app.setting("sigma"))
    assert app.metric("change_auc") == approx(roc_auc_score(TEST.y, new) - roc_auc_score(TEST.y, old))
    change = np.mean(new[TEST.y > 0] >= 0.25) - np.mean(old[TEST.y > 0] >= 0)
    assert app.metric("change_recall") == approx(change)
    assert app.overflowing() == []

    app.tab("A row of settings").set("row.sigma_from", 0.01).press("More").click("model3", 0.5, 0.5)
    assert app.setting("sigma") == 10
    assert app.metric("test_auc_3") == approx(roc_auc_score(TEST.y, ridge_scores(10)))
    assert app.overflowing() == []
    assert app.tab("Pin").reload().metric("pinned_auc") == approx(roc_auc_score(TEST.y, old))


def test_dragging_on_the_map_moves_the_model_and_a_slow_map_can_be_cancelled(app):
    app.open("/compare?view=map&detail=1")
    assert app.drag("map", (0.01, 100), (1, 0.001)) > 0
    assert (app.setting("sigma"), app.setting("lam")) == (1, 0.001)
    folds, auc = StratifiedKFold(5, shuffle=True, random_state=0), make_scorer(roc_auc_score)
    expected = cross_val_score(ridge(1, 0.001), TRAIN.X, TRAIN.y, cv=folds, scoring=auc).mean()
    assert app.metric("current") == approx(expected)
    assert app.overflowing() == []

    app.page.click('[data-setting="model"] [data-option="svm"]')
    app.page.wait_for_selector("[data-status]:has-text('Best so far')")
    app.press("Cancel")
    assert "Cancelled" in app.status()
    assert app.metric("best") > 0.5


def test_the_tree_follows_its_depth(app):
    app.open("/compare?view=others&detail=1").set("tree.depth", 2)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(TRAIN.X, TRAIN.y)
    assert app.metric("tree_test_auc") == approx(roc_auc_score(TEST.y, tree.predict_proba(TEST.X)[:, 1]))
    assert app.overflowing() == []


def test_other_models_are_shown_one_at_a_time(app):
    app.open("/compare?view=others").press("neural network")
    assert "neural network is smooth" in app.status()
    assert app.set("net.units", 3).metric("network_test_auc") > 0.5
    assert app.overflowing() == []


def test_a_pin_ties_on_breast_cancer_and_the_best_cell_brings_its_own_tau(app):
    app.open("/compare").press("Pin", "More").set("data", "cancer")
    assert app.status().startswith("It is a tie.")

    app.open("/compare?view=map&tau=0.2&detail=1")
    app.page.wait_for_selector("[data-status]:has-text('Best:')")
    app.press("Use the best")
    assert (app.metric("current"), app.setting("tau")) == (app.metric("best"), 0)


@pytest.mark.parametrize("tab", ["pin", "row", "map", "others"])
def test_a_file_is_uploaded_without_leaving_the_tab(app, tab):
    rows = [f"{x},{y},{label}" for (x, y), label in zip(TRAIN.X[:40], TRAIN.y, strict=False)]
    app.open(f"/compare?view={tab}").press("Use your own data")
    app.upload("mine.csv", "\n".join(["width,height,label", *rows]).encode())
    assert "mine.csv" in app.reading()[0]
    assert app.page.get_attribute("[data-stage]", "data-stage") == f"compare.{tab}"
    assert app.problem() == ""
