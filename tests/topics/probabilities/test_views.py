import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from kviz.data.dataset import Dataset
from kviz.data.generators import make_dataset
from kviz.shared_panels.experiment_controls import use_points
from kviz.stage.node_text import elements, plain
from kviz.stage.protocol import Event
from kviz.topics.registry import get_view
from tests.helpers import Tab, metrics, scene_of, settings_of

ROUTES, PLATT, SPARSE = TABS = [f"probabilities.{tab}" for tab in ("routes", "platt", "sparse")]
TRAIN, TEST = make_dataset("moons"), make_dataset("moons", n=400, seed=1_000_000)


def pressed(label, nodes):
    """The settings that the button with this label brings."""
    return next(
        node["patch"].settings for node in elements(nodes) if "patch" in node and plain(node) == label
    )


def demonstration(view, title):
    return Tab(view).demonstrate(title).raw


def test_platt_halves_the_log_loss_of_the_bare_sigmoid_at_a_small_c():
    scene = scene_of(ROUTES, **demonstration(ROUTES, "sigmoid"))
    found = metrics(scene)
    f = SVC(C=0.1, gamma=2, tol=1e-6).fit(TRAIN.X, TRAIN.y).decision_function(TEST.X)
    assert found["sigmoid_log_loss"] == pytest.approx(log_loss(TEST.y, expit(f)), abs=1e-3)
    assert (found["sigmoid_log_loss"], found["platt_log_loss"]) == pytest.approx((0.40, 0.20), abs=0.04)
    assert found["platt_auc"] == found["sigmoid_auc"]
    assert found["warm_objective"] == pytest.approx(found["cold_objective"])
    alone = demonstration(ROUTES, "sigmoid") | {"routes.stage": "platt", "detail": False}
    assert "too close to ½" in plain(scene_of(ROUTES, **alone).status)


def test_b_moves_the_boundary_and_keeps_the_auc():
    found = metrics(scene_of(PLATT, **demonstration(PLATT, "b_moves")))
    assert (found["a"], found["b"], found["flip_share"]) == pytest.approx((6.9, 4.7, 0.18), rel=0.25)
    assert found["platt_boundary"] == pytest.approx(-found["b"] / found["a"])
    assert found["flips"] == found["platt_positives"] - found["svm_positives"]
    assert found["platt_auc"] == found["svm_auc"]


def test_smoothing_and_then_folds_rescue_an_overfitted_svm():
    raw = demonstration(PLATT, "folds")
    switches = ({}, {"platt.smooth": True}, {"platt.smooth": True, "platt.cv": True})
    scenes = [scene_of(PLATT, **raw | switched) for switched in switches]
    in_sample, smoothed, folded = (metrics(scene)["log_loss"] for scene in scenes)
    assert in_sample > 1.5 > 2 * smoothed > 2 * folded
    assert "No finite optimum" in plain(scenes[0].status)
    table = metrics(scenes[0])
    assert (table["log_loss_own_smooth"], table["log_loss_cv_smooth"]) == (smoothed, folded)


def test_the_svm_and_klr_agree_with_59_coefficients_against_200():
    found = metrics(scene_of(SPARSE, **demonstration(SPARSE, "linear")))
    assert found["agreement"] == pytest.approx(0.99, abs=0.01)
    assert found["alpha_nonzero"] == len(SVC(C=1, gamma=2, tol=1e-6).fit(TRAIN.X, TRAIN.y).support_)
    assert (found["alpha_nonzero"], found["beta_nonzero"]) == (pytest.approx(59, abs=5), 200)


def test_every_page_fits_the_same_platt():
    fitted = metrics(scene_of(PLATT, **{"platt.fit": True}))
    routes = metrics(scene_of(ROUTES))
    playground = scene_of(model="platt", probability=True).sweep.sigmoid
    assert (fitted["a"], fitted["b"]) == (routes["a"], routes["b"]) == playground


def test_going_on_by_hand_starts_from_the_fit():
    fitted = scene_of(PLATT, **{"platt.fit": True})
    by_hand = scene_of(PLATT, **pressed("Go on by hand", fitted.controls))
    answer = {name: metrics(fitted)[name] for name in ("best_a", "best_b")}
    assert metrics(by_hand) | answer == pytest.approx(metrics(fitted), rel=1e-4)


@pytest.mark.parametrize(("action", "kept"), [("shift", "a"), ("steepen", "platt_boundary")])
def test_a_handle_takes_the_sigmoid_through_the_pointer(action, kept):
    start = {"platt.a": 2, "platt.b": 1}
    patch = get_view(PLATT).actions[action](Event(x=0.7, y=0.8), settings_of(PLATT, **start), {})
    before, after = (metrics(scene_of(PLATT, **raw)) for raw in (start, patch.settings))
    assert expit(after["a"] * 0.7 + after["b"]) == pytest.approx(0.8, abs=1e-5)
    assert after[kept] == pytest.approx(before[kept], abs=1e-5)


@pytest.mark.parametrize("a", [0, -1])
def test_an_a_that_is_not_positive_is_flagged(a):
    scene = scene_of(PLATT, **{"platt.a": a})
    assert "The order is lost" in plain(scene.status)
    assert metrics(scene)["platt_auc"] == pytest.approx(1 - metrics(scene)["svm_auc"] if a else 0.5)


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_klrs_terms_add_up_to_its_score(kernel, bias):
    found = metrics(scene_of(SPARSE, kernel=kernel, bias=bias, standardize=True, positive_share=0.3))
    total = found["positive_terms"] + found["negative_terms"] + found.get("klr_bias", 0)
    assert total == pytest.approx(found["probe_score"])


@pytest.mark.slow
@pytest.mark.parametrize("view", TABS)
@pytest.mark.parametrize(
    "raw",
    [
        {"kernel": "polynomial", "degree": 15, "offset": 10, "lam": 1e-9, "n": 60},
        {"sigma": 1e-4, "lam": 1e6, "n": 60},
        {"kernel": "formula", "formula": "0", "n": 30},
        {"n": 20, "positive_share": 0.05},
    ],
)
def test_extreme_settings_give_finite_numbers_on_finite_axes(view, raw):
    scene = scene_of(view, **raw)
    assert np.isfinite([number for number in metrics(scene).values() if number is not None]).all()
    ranges = [
        panel.figure["layout"][key]["range"]
        for panel in scene.panels
        if panel.figure
        for key in ("xaxis", "yaxis")
    ]
    assert (np.diff(ranges) > 0).all()


@pytest.mark.parametrize("view", [ROUTES, PLATT])
def test_two_points_cannot_be_cross_validated_and_it_says_so(view):
    patch = use_points(Dataset(np.array([[0.0, 0], [1, 1]]), np.array([-1, 1])))
    scene = scene_of(view, patch.data, **patch.settings)
    assert "own scores" in plain(scene.controls)
    assert {panel.tag for panel in scene.panels} == {"training"}
