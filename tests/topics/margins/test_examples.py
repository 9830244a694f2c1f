"""Each tab's opening example shows what its status line says."""

import numpy as np
import pytest
from sklearn.svm import SVC

from kviz.experiment.sources import load
from kviz.topics.margins.maths.losses import LOSSES
from tests.helpers import Tab, first_view, metrics

STAGES = ["zero_one", "hinge", "cross_entropy", "squared"]


def legend(tab, panel):
    return [trace["name"] for trace in tab.scene().panel(panel).figure["data"] if trace.get("name")]


def test_the_opening_margin_is_wide_and_narrows_to_a_hard_margin_that_can_be_seen():
    tab = first_view("margins.soft")
    points, soft = load(tab.settings, {}), tab.metrics()
    reference = SVC(kernel="linear", C=3, tol=1e-8).fit(points.train.X, points.train.y)
    assert soft["width"] == pytest.approx(2 / np.linalg.norm(reference.coef_), rel=1e-3)
    assert soft["support_vectors"] == len(reference.support_) < 10
    assert "If you raise C" in tab.words()
    hard = metrics(tab.scene({"margin.c": 100}))
    assert "This is the hard margin" in tab.words()
    assert soft["total_slack"] > hard["total_slack"] == 0
    assert soft["width"] / 2 > hard["width"] > np.ptp(points.box[0]) / 10


@pytest.mark.parametrize("data", ["blobs", "moons", "xor"])
@pytest.mark.parametrize("C", [0.01, 0.3, 1, 100])
def test_the_width_label_has_room_in_the_plane(data, C):
    tab = first_view("margins.soft", data=data, **{"margin.c": C})
    (label,) = [trace for trace in tab.scene().panel("surface").figure["data"] if "text" in trace]
    (left, right), (bottom, top) = load(tab.settings, {}).box
    (x,), (y,) = label["x"], label["y"]
    room = right - x if label["textposition"].endswith("right") else x - left
    assert room > (right - left) / 4
    assert left <= x <= right
    assert bottom < y < top


def test_the_four_ways_open_apart_on_a_falling_curve():
    shown, ways = first_view("margins.ways").metrics(), ("limit", "penalty", "soft", "hard")
    assert np.diff([shown[f"{way}_norm"] for way in ways]).min() > shown["hard_norm"] / 20
    assert np.diff([shown[f"{way}_hinge"] for way in ways]).max() < 0


@pytest.mark.parametrize("stage", range(4))
def test_each_stage_adds_one_loss_and_its_model(stage):
    tab = first_view("margins.losses", **{"loss.stage": STAGES[stage]})
    assert [name.split(",")[0] for name in legend(tab, "losses")] == list(LOSSES)[: stage + 1]
    assert set(legend(tab, "surface")) - {"false positive", "false negative"} == set(
        ["SVM", "logistic", "ridge"][: max(stage, 1)]
    )
    assert list(LOSSES)[stage] in tab.words()


def test_the_losses_open_on_mistakes_and_an_old_link_shows_all_four():
    assert "error rate, 0.100" in first_view("margins.losses").words()
    assert len(legend(Tab("margins.losses"), "losses")) == 4


def test_the_losses_have_the_shapes_that_the_stages_describe():
    margins = np.linspace(-3, 4, 71)
    slope = {name: np.diff(loss(margins)) for name, loss in LOSSES.items()}
    assert np.count_nonzero(slope["0/1"]) == 1
    assert np.array_equal(slope["hinge"] < -1e-9, margins[:-1] < 0.99)
    assert np.array_equal(slope["squared"] > 0, margins[:-1] > 0.99)
    assert LOSSES["cross-entropy"](margins).min() > 0
    assert LOSSES["cross-entropy"](margins) == pytest.approx(LOSSES["hinge"](margins), abs=0.5)


def test_far_points_move_only_ridge_in_the_example():
    assert "Only ridge moves" in first_view("margins.losses", **{"loss.far": True}).words()


def test_the_perceptron_opens_with_mistakes_and_soon_has_none():
    tab = first_view("margins.steps")
    assert tab.metrics()["error"] > 0
    assert "stops by itself after 10 corrections" in tab.words()
    assert metrics(tab.scene({"steps.at": 10}))["error"] == 0


def test_the_opening_w_has_the_best_score_and_twice_the_best_penalty():
    tab = first_view("margins.representer")
    opening, best = tab.metrics(), tab.act("optimum").metrics()
    assert opening["score"] == pytest.approx(best["score"])
    assert opening["penalty"] > 2 * best["penalty"]


@pytest.mark.parametrize("name", ["soft", "ways", "losses", "steps"])
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "gaussian"])
def test_the_simple_screen_takes_any_kernel(name, kernel):
    tab = Tab(f"margins.{name}", {"n": 40, "kernel": kernel, "detail": False})
    assert len(tab.scene().panels) <= 3
    assert tab.words()
