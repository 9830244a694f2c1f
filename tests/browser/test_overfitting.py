import json

import pytest
from pytest import approx

pytestmark = pytest.mark.thorough


def test_dragging_the_curves_leads_from_overfitting_to_a_good_fit(app):
    app.open("/overfitting")
    assert app.status().startswith("Overfitting")
    assert app.page.locator("[data-verdict]").get_attribute("data-verdict") == "overfit"
    overfitted = app.metric("test_error")
    assert app.drag("curves", (0.1, 0.1), (1, 0.1)) > 0
    assert app.setting("sigma") == approx(1, rel=0.11)
    assert app.status().startswith("Close to the best possible")
    assert app.metric("bayes_error") < app.metric("test_error") < overfitted
    assert app.press("M").setting("degree") == 3
    assert app.overflowing() == []


def test_another_sample_adds_a_boundary_and_more_data_closes_the_gap(app):
    app.open("/overfitting?view=samples").press("Go back to one sample", "Draw another sample")
    assert "2 samples" in app.text("boundaries")
    parts = sum(app.metric(name) for name in ("bayes_error", "bias", "variance"))
    assert app.metric("test_error") == approx(parts)

    app.tab("More data").click("curves", 480, 0.1)
    assert app.setting("n") > 400
    assert app.metric("test_error") - app.metric("train_error") < 0.05
    assert app.overflowing() == []


def test_a_slow_curve_is_completed_by_a_worker(app):
    app.open("/overfitting?view=fit&n=150&model=svm")
    app.page.wait_for_selector("[data-metric=best_setting]")
    assert app.overflowing() == []


def test_the_training_and_test_pictures_fill_their_cards(app):
    app.sized(1366, 640).open("/overfitting")
    for name in ("train", "test"):
        card = app.page.locator(f'[data-panel="{name}"]')
        frame = json.loads(card.locator(".figure").get_attribute("data-frame"))
        assert frame["right"] - frame["left"] > 0.9 * card.bounding_box()["width"]
