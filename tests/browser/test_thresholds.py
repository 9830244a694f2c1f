import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics

from kviz.metrics.delong import compare_auc
from kviz.metrics.ranking import Ranking

pytestmark = pytest.mark.thorough

approx = pytest.approx
QUANTILES = norm.ppf((np.arange(200) + 0.5) / 200)
BELL_LABELS = np.repeat([1, 0], 200)


def bell_scores(gap=1.5, spread=1):
    return np.r_[gap / 2 + spread * QUANTILES, QUANTILES - gap / 2]


def fraction(app, name):
    return app.metric(f"{name}_above"), app.metric(f"{name}_below")


def test_the_five_point_example_is_built_step_by_step_and_reordered(app):
    app.open("/thresholds").press("More")
    assert [fraction(app, name) for name in ("precision", "recall", "fpr")] == [(2, 3), (2, 2), (1, 3)]
    assert app.metric("auc") == 5 / 6
    assert "5/6" in app.text("roc")
    assert app.overflowing() == []

    app.page.hover('[data-metric="precision"]')
    assert app.wait().page.locator(".tile[data-lit] .label").all_inner_texts() == [
        "true positive",
        "false positive",
    ]
    app.press("Lower τ")
    assert fraction(app, "fpr") == (2, 3)
    assert "right by 1/3" in app.status()

    assert app.drag("list", (0.17, 2.5), (0.17, 1.5)) > 0  # x⁽¹⁾ over x⁽⁴⁾
    assert app.metric("auc") == 1
    app.click("list", 0.92, 4.5)  # the lowest becomes a positive
    assert app.metric("auc") == 4 / 6
    assert app.reload().metric("auc") == 4 / 6
    assert app.press("Reversed").metric("auc") == 0
    assert app.press("Undo").metric("auc") == 4 / 6
    assert app.press("Restore the list").metric("auc") == 5 / 6


def test_cells_items_and_random_draws_are_all_pairs(app):
    app.open("/thresholds?view=pairs&scores.source=five").click("pairs", 1 / 6, 0.75)
    assert (app.metric("chosen_positive"), app.metric("chosen_negative")) == (0.1, 0.5)
    assert "out of order" in app.text("chosen")
    app.page.locator('[data-panel="costly"] tr', has_text="x⁽⁴⁾").click()
    assert (app.wait().metric("chosen_in_order"), app.metric("chosen_out_of_order")) == (1, 1)

    assert "of 10 =" in app.press("Draw random pairs").text("draws")
    assert app.slide("pairs.draws", 0.1, 1) > 0
    assert app.metric("share") == approx(5 / 6, abs=0.03)

    app.set("scores.source", "model").page.hover('[data-panel="costly"] tbody tr')
    assert app.wait().lit("surface") > 0
    assert app.overflowing() == []


def test_bells_are_dragged_transformed_reweighted_and_thresholded(app):
    app.open("/thresholds?view=choose&scores.source=bells")
    assert app.drag("scores", (0.75, 0.4), (1.25, 0.4)) > 0
    assert app.drag("scores", (2.25, 0.24), (2.75, 0.24)) > 0
    gap, spread = app.setting("bells.gap"), app.setting("bells.positive")
    assert (gap, spread) == approx((2.5, 1.5), abs=0.05)
    scores = bell_scores(gap, spread)
    auc = metrics.roc_auc_score(BELL_LABELS, scores)
    assert app.metric("auc") == approx(auc)

    costs = [((scores >= tau)[200:]).sum() + 5 * ((scores < tau)[:200]).sum() for tau in scores]
    assert app.press("Least cost").metric("cost") == min(costs)
    assert "measured on the same items" in app.status()
    assert app.overflowing() == []

    app.open(f"/thresholds?view=changes&scores.source=bells&bells.gap={gap}&bells.positive={spread}")
    assert app.slide("change.shift", 0.6, 0.8) > 0
    assert app.metric("auc") == approx(auc)
    assert app.metric("accuracy") == metrics.accuracy_score(
        BELL_LABELS, scores + app.setting("change.shift") >= 0
    )
    assert app.set("change.transform", "negate").metric("auc") == approx(1 - auc)

    assert app.set("change.idea", "imbalance").slide("change.share", 0.5, 0) > 0
    weights = np.where(BELL_LABELS, 1, 999)
    assert (app.metric("auc"), app.metric("baseline_after")) == approx((auc, 0.999))
    assert app.metric("ap") == approx(
        metrics.average_precision_score(BELL_LABELS, scores, sample_weight=weights)
    )
    assert app.overflowing() == []


def test_an_uploaded_table_gets_exact_counts_intervals_and_the_paired_test(app):
    random = np.random.RandomState(0)
    y = random.rand(3000) < 0.3
    a, b = ((random.randn(3000) + lift * y).round(3) for lift in (1, 1.2))
    rows = [f"{'Poor' if poor else 'Good'},{x},{z}" for poor, x, z in zip(y, a, b, strict=True)]
    app.open("/thresholds").press("Use your own scores")
    app.upload("trial.csv", "\n".join(["outcome,<b>a</b>,b", *rows]).encode(), "scores")
    app.press("Poor", "<b>a</b>").open_reading("score")
    assert app.set("scores.score", "b").metric("auc") == approx(metrics.roc_auc_score(y, b))
    app.set("scores.score", "<b>a</b>").press("More")
    assert app.metric("auc") == approx(metrics.roc_auc_score(y, a))
    assert (app.metric("auc_low"), app.metric("auc_high")) == approx(Ranking(y, a).auc_interval())

    assert app.drag("scores", (0, 0), (1.5, 0)) == 0  # τ asks nothing of the server until it is let go
    counts = metrics.confusion_matrix(y, a >= app.setting("tau")).ravel()
    assert [app.metric(cell) for cell in ("tn", "fp", "fn", "tp")] == list(counts)
    for typed in (0.1235, -0.3335):  # the browser has only some rows of so long a table
        assert app.set("tau", typed).metric("tau") == typed
        assert (app.metric("tp"), app.metric("fp")) == ((a >= typed)[y].sum(), (a >= typed)[~y].sum())

    app.tab("What changes AUC").press("My data").set("change.idea", "paired")
    assert app.metric("p_value") == approx(compare_auc(Ranking(y, a), Ranking(y, b)).p_value)
    assert "<b>a</b>" in app.status()
    assert app.overflowing() == []

    app.set("scores.source", "typed").write("thresholds.typed", "label score\n1 inf\n0 inf\n1 1\n0 -inf")
    assert app.metric("auc") == 0.625


def test_people_change_groups_while_tau_is_dragged_with_no_request(app):
    app.open("/thresholds?view=diagnostic")
    app.page.mouse.move(*app.pixel("scores", 0, 0.02))
    app.page.mouse.down()
    app.wait().sent.clear()
    app.page.mouse.move(*app.pixel("scores", -1, 0.02), steps=10)
    app.page.wait_for_function("document.querySelector('[data-metric=fp]').dataset.value > 200")
    assert app.sent == []
    app.page.mouse.up()
    assert sum(app.wait().metric(cell) for cell in ("tp", "fn", "fp", "tn")) == 1000
    assert app.overflowing() == []


def test_a_table_whose_low_values_are_positive_is_turned_round_in_its_own_units(app):
    table = b"label,ferritin\n1,3\n1,8\n1,15\n0,15\n1,40\n0,33\n0,90\n0,400\n0,2100\n"
    app.open("/thresholds?view=build").press("More").upload("iron.csv", table, "scores")
    assert app.press("Make low values positive").metric("auc") == 17.5 / 20
    assert (app.set("tau", 15).metric("tp"), app.metric("fp")) == (3, 1)
    assert 33 < app.press("Raise τ").setting("tau") < 40

    app.set("scores.log", True).click("scores", 5, 0)
    assert app.setting("tau") == approx(5, rel=0.05)
    assert (app.reload().metric("tp"), app.metric("fp")) == (1, 0)
    assert app.tab("Diagnostic test").press("My data", "1").set("tau", 15).metric("specificity") == 4 / 5


def test_on_a_phone_the_roc_curve_is_seen_above_the_slider_for_tau(app):
    app.sized(390, 740).open("/thresholds")
    curve = app.page.locator('[data-panel="roc"] .figure').bounding_box()
    assert curve["y"] + curve["height"] <= app.page.locator(".kviz .rail").bounding_box()["y"]


def test_a_short_list_is_not_stretched_on_a_large_screen(app):
    app.sized(1920, 1080).open("/thresholds")
    listed, curve = (app.page.locator(f'[data-panel="{name}"]').bounding_box() for name in ("list", "roc"))
    assert listed["height"] < 0.6 * curve["height"]
    assert app.drag("list", (0.17, 2.5), (0.17, 1.5)) > 0
    assert app.metric("auc") == 1
