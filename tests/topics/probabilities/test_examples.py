"""Each tab's opening example shows what the tab claims."""

import pytest

from kviz.topics.probabilities.routes import STAGES
from tests.helpers import Tab, first_view


def route(stage, **changes):
    return first_view("probabilities.routes", **{"routes.stage": stage}, **changes)


def test_the_first_route_is_too_close_to_a_half():
    tab = first_view("probabilities.routes")
    assert tab.words().startswith("No. The probabilities θ(f) are too close to ½.")
    assert tab.metrics()["observed"] > tab.metrics()["expected"] + 0.15


def test_each_stage_adds_one_route_and_more_shows_all():
    def count(tab):
        return sum(name.endswith("_log_loss") for name in tab.metrics())

    assert [count(route(stage)) for stage in STAGES] == [1, 2, 3, 4, 4]
    assert count(route("sigmoid", detail=True)) == 4


def test_the_later_routes_show_their_claims():
    two_starts = route("logistic")
    assert "same minimum" in two_starts.words()
    assert two_starts.metrics()["warm_objective"] == pytest.approx(two_starts.metrics()["cold_objective"])
    assert route("platt").words().startswith("Platt scaling helps. ")
    shown = route("klr").metrics()
    assert shown["platt_log_loss"] < shown["klr_log_loss"] < shown["sigmoid_log_loss"]
    assert f"{shown['klr_log_loss']:.3f}" in route("klr").words()


def test_the_first_route_is_not_judged_on_training_points():
    assert "cannot show" in route("sigmoid", split="train").words()


def test_platt_opens_far_from_the_fit_and_holds_it_back():
    tab = first_view("probabilities.platt")
    shown, fitted = tab.metrics(), first_view("probabilities.platt", **{"platt.fit": True}).metrics()
    assert "can still rise" in tab.words()
    assert {fitted["a"], fitted["b"]}.isdisjoint(shown.values())
    assert shown["best_log_loss"] == fitted["log_loss"]
    assert (fitted["best_a"], fitted["best_b"]) == (fitted["a"], fitted["b"])
    assert fitted["log_loss"] < 0.6 * shown["log_loss"]
    assert fitted["log_loss_sigmoid"] == shown["log_loss"]


@pytest.mark.parametrize("detail", [False, True])
def test_the_likelihood_map_shows_its_maximum_only_after_the_fit(detail):
    def traces(**changes):
        tab = first_view("probabilities.platt", detail=detail, **changes)
        return tab.scene().panel("likelihood").figure["data"]

    shading, line, dot = traces()
    own = first_view("probabilities.platt", detail=True).metrics()["log_likelihood"]
    assert (shading["zmax"], line["contours"]["start"]) == pytest.approx((own, own))
    assert (dot["x"][0], dot["y"][0]) == (1, 0)
    assert "star" in [trace.get("marker", {}).get("symbol") for trace in traces(**{"platt.fit": True})]


def test_the_svm_keeps_few_points_and_klr_keeps_all():
    tab = first_view("probabilities.sparse")
    assert tab.metrics()["alpha_nonzero"] <= 15
    assert tab.metrics()["beta_nonzero"] == 60
    assert "almost the same classes" in tab.words()


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "formula"])
def test_the_simple_screens_take_any_kernel(kernel):
    raw = {"n": 30, "kernel": kernel, "detail": False}
    tabs = [Tab("probabilities.routes", raw | {"routes.stage": stage}) for stage in STAGES]
    for tab in [*tabs, Tab("probabilities.platt", raw), Tab("probabilities.sparse", raw)]:
        assert "undefined" not in tab.words()


def test_a_hand_set_curve_with_a_lower_log_loss_than_the_fit_is_explained():
    tab = first_view("probabilities.platt", data="blobs", noise=0.05, n=12, split="train", **{"platt.a": 20})
    assert tab.metrics()["log_loss"] < tab.metrics()["best_log_loss"]
    assert "smoothed targets" in tab.words()
    assert "higher there" not in first_view("probabilities.platt").words()
