from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import roc_auc_score

from kviz.data.dataset import Dataset
from kviz.data.generators import make_dataset
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.fit import run
from kviz.experiment.userdata import File
from kviz.shared_panels.experiment_controls import use_points
from kviz.stage.node_text import plain
from tests.helpers import Tab, first_view

SMALL = {"n": 40, "forest.trees": 3, "boost.rounds": 3, "net.units": 2}
TRAIN, TEST = make_dataset("moons", n=40), make_dataset("moons", n=400, seed=1_000_000)


def tab_of(name, data=(), /, **raw):
    return Tab(f"compare.{name}", SMALL | raw, data)


def ridge_scores(sigma):
    return KernelRidge(alpha=0.1, kernel="rbf", gamma=1 / sigma).fit(TRAIN.X, TRAIN.y).predict(TEST.X)


def test_a_pinned_model_keeps_its_settings_and_its_threshold():
    tab = tab_of("pin", sigma=2, tau=0.3)
    tab.act("pin")
    tab.raw |= {"sigma": 0.1, "tau": -0.2}
    old, new, shown = ridge_scores(2), ridge_scores(0.1), tab.metrics()
    assert shown["change_auc"] == approx(roc_auc_score(TEST.y, new) - roc_auc_score(TEST.y, old))
    assert shown["pinned_recall"] == approx(np.mean(old[TEST.y > 0] >= 0.3))
    assert shown["change_recall"] == approx(np.mean(new[TEST.y > 0] >= -0.2) - shown["pinned_recall"])
    tab.act("swap")
    assert tab.settings.has({"sigma": 2, "pin.sigma": 0.1})
    assert tab.metrics()["change_recall"] == approx(-shown["change_recall"])


def test_equal_settings_tie_on_data_that_is_standardised_when_it_is_chosen():
    tab = tab_of("pin").act("pin")
    tab.raw |= {"data": "cancer", "standardize": True}
    assert tab.words().startswith("It is a tie.")
    assert tab.act("swap").settings.has({"standardize": True, "pin.standardize": True})


def test_the_example_pin_is_scaled_like_the_current_model():
    assert "standardised" in first_view("compare.pin", data="cancer", standardize=True).words("changes")


def test_standardising_itself_can_be_compared_and_is_named():
    tab = tab_of("pin", data="cancer", standardize=True).act("pin")
    tab.raw["standardize"] = False
    assert tab.metrics()["change_auc"] != 0
    assert "Only the pinned model is standardised." in tab.words()


def test_the_best_cell_does_not_keep_another_models_tau():
    assert tab_of("map", tau=0.2).act("use_best").settings.has({"tau": 0})


def test_the_best_cell_gets_another_tau_where_zero_misses_its_scores():
    X = np.column_stack([np.linspace(5, 9, 20), np.zeros(20)])  # without a bias, every score has one sign
    patch = use_points(Dataset(X, np.repeat([-1, 1], 10)))
    tab = tab_of("map", patch.data, **patch.settings, kernel="linear", bias=False).act("use_best")
    training = run(tab.settings, tab.data).rankings["train"]
    assert (training.at(0).accuracy, training.at(tab.raw["tau"]).accuracy) == (0.5, 1)


def test_each_model_of_the_row_has_scikit_learns_test_auc():
    shown = tab_of("row", **{"row.sigma_from": 0.1, "row.sigma_to": 10}).metrics()
    expected = [roc_auc_score(TEST.y, ridge_scores(sigma)) for sigma in (0.1, 0.32, 1, 3.2, 10)]
    assert [shown[f"test_auc_{place}"] for place in range(5)] == approx(expected)


def test_adopting_a_degree_brings_the_polynomial_kernel():
    tab = tab_of("row", **{"row.along": "degree", "row.degree_from": 3, "row.degree_to": 2})
    tab.act("adopt0", phase="start")
    assert tab.settings.has({"kernel": "polynomial", "degree": 2})
    assert "In use" in plain(tab.scene().panel("model0").body)


def test_a_click_on_the_map_moves_to_the_nearest_cell():
    tab = tab_of("map")
    tab.act("move", x=0.9, y=0.02)
    assert tab.settings.has({"sigma": 1, "lam": 0.01})
    tab.act("use_best")
    assert tab.metrics()["current"] == tab.metrics()["best"]


def test_the_map_never_sees_the_test_points():
    patches = [
        use_points(TRAIN, test, standardize=True) for test in (TEST, replace(TEST, X=TEST.X * 2, y=-TEST.y))
    ]
    maps = [tab_of("map", p.data, **p.settings).scene().panel("map").figure["data"][0]["z"] for p in patches]
    np.testing.assert_array_equal(*maps)


def test_cancelling_keeps_the_finished_cells_and_asks_for_no_more():
    asked = []

    def first_step_only(key, function, args, paused):
        asked.extend([] if paused else [key])
        return jobs.Progress(*next(function(*args)), False)

    tab, token = tab_of("map", seed=77), jobs.RUNNER.set(first_step_only)
    try:
        tab.scene()
        tab.act("move", x=10, y=10)
        tab.scene()
        tab.raw |= tab.scene().controls[0]["children"][1]["patch"].settings
        scene = tab.scene()
        assert scene.controls[0]["children"][0]["disabled"]
        with pytest.raises(KvizError, match="not finished"):
            tab.act("use_best")
    finally:
        jobs.RUNNER.reset(token)
    assert asked == [asked[0]] * 3
    assert "Cancelled: 5% done" in plain(scene.status)
    assert np.isfinite(scene.panel("map").figure["data"][0]["z"]).sum() == 16
    assert plain(tab.scene({"seed": 78}).status).startswith("Best: ")


SEPARABLE = {"data": "iris", "sample.positive": "setosa", "sample.negative": "versicolor"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "raw", "words"),
    [
        ("others", SEPARABLE, "It is a tie: every model has test AUC 1.000"),
        ("row", SEPARABLE, "It is a tie: every model has test AUC 1.000"),
        ("map", SEPARABLE, "It ties with"),
        ("others", {"data": "noise"}, "may be due to chance"),
        ("row", {"data": "noise"}, "may be due to chance"),
        ("map", {"data": "noise"}, "not clearly better than guessing"),
        ("map", {"data": "noise", "positive_share": 0.1, "map.measure": "accuracy"}, "not clearly better"),
        ("map", {"noise": 0.35, "n": 80}, "within one standard error"),
        ("row", {"row.sigma_from": 1, "row.sigma_to": 1}, "only one model"),
        ("pin", {"pin.on": True, "sigma": 0.500001}, "Both models have"),
        ("pin", {"pin.on": True, "sigma": 1e-4}, "unlikely to be due to chance"),
        ("pin", {"pin.on": True, "sigma": 1e-4, "positive_share": 0.02}, "too few test points"),
    ],
)
def test_a_tie_or_weak_evidence_is_said(name, raw, words):
    assert words in tab_of(name, **raw).words()


def test_a_clear_lead_is_not_doubted():
    said = tab_of(
        "row", n=200, data="circles", noise=0.1, **{"row.along": "degree", "row.degree_to": 2}
    ).words()
    assert "for M = 2" in said
    assert "chance" not in said


def test_the_other_models_meet_the_same_split_as_the_kernel_models():
    tab = tab_of("others")
    assert tab.metrics()["ridge_test_auc"] == approx(roc_auc_score(TEST.y, ridge_scores(0.5)))
    assert sum(trace["showlegend"] for trace in tab.scene().panel("roc").figure["data"]) == 7


@pytest.mark.parametrize("name", ["pin", "row", "map", "others"])
@pytest.mark.parametrize("kernel", ["linear", "formula"])
def test_four_drawn_points_and_no_test_set_are_enough(name, kernel):
    patch = use_points(Dataset(np.array([[0, 0], [0, 1], [3, 0], [3, 1.0]]), np.array([-1, -1, 1, 1])))
    scene = tab_of(name, patch.data, **patch.settings, kernel=kernel, **{"pin.on": True}).scene()
    assert "AUC" in plain(scene.status)
    assert "nan" not in plain(scene.status)


def test_the_map_says_when_a_class_is_too_small_to_fold():
    patch = use_points(Dataset(np.array([[0, 0], [0, 1], [3, 0.0]]), np.array([-1, -1, 1])))
    with pytest.raises(KvizError, match="at least 2"):
        tab_of("map", patch.data, **patch.settings).scene()


def test_copies_of_noise_do_not_make_a_pinned_model_clearly_different():
    noise = make_dataset("noise", n=100)
    rows = [f"{a},{b},{y}" for (a, b), y in zip(noise.X, noise.y, strict=True)]
    raw = {"data": "file", "pin.on": True, "pin.standardize": True, "pin.sigma": 100, "sigma": 0.05}
    tab = Tab("compare.pin", raw, {"file": File("noise.csv", "\n".join(9 * rows).encode())})
    assert "This may be due to chance" in tab.words()


def test_the_pinned_model_does_not_follow_the_standardise_switch():
    raw = {"data": "cancer", "pin.on": True, "pin.data": "moons"}
    assert "It is a tie" in Tab("compare.pin", raw).words()
    assert "It is a tie" not in Tab("compare.pin", raw | {"standardize": False}).words()
