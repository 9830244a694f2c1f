import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from kviz.data.generators import blobs, make_dataset
from tests.helpers import first_view
from tests.topics.margins.test_hand import handle

pytestmark = pytest.mark.thorough

APART = blobs(5, 24)
FEW = make_dataset("blobs", n=20, noise=0.22, seed=37)
DOZEN = make_dataset("blobs", n=12, noise=0.25, seed=13)


def line_width(X, y, C):
    return 2 / np.linalg.norm(SVC(kernel="linear", C=C, tol=1e-8).fit(X, y).coef_)


def test_dragging_c_narrows_the_margin(app):
    app.open("/margins").press("Explain", "Demonstrations", "C sets the width")
    data, wide = blobs(6, seed=8), app.metric("width")
    assert wide == pytest.approx(line_width(data.X, data.y, 0.01), rel=1e-3)
    assert app.slide("margin.c", 0.25, 0.6) > 0
    assert app.metric("width") == pytest.approx(line_width(data.X, data.y, app.setting("margin.c")), rel=1e-3)
    assert app.metric("width") < wide / 2
    assert app.overflowing() == []


def test_explain_shows_the_primal_and_the_dual_at_full_size_on_a_small_laptop(app):
    app.sized(1366, 640).open("/margins").press("Explain")
    problems = app.page.locator('.popup [data-math][aria-label*="subject to"]')
    assert problems.count() == 2
    shares = problems.evaluate_all("""all => all.map(e =>
        e.getBoundingClientRect().width / parseFloat(e.style.width) / parseFloat(getComputedStyle(e).fontSize))""")
    assert shares == pytest.approx([1, 1], abs=0.01)
    assert app.page.locator(".popup").first.evaluate("e => e.scrollHeight <= e.clientHeight + 1")


def test_a_dragged_point_breaks_the_hard_margin_and_undo_mends_it(app):
    app.open("/margins").press("Explain", "Demonstrations", "Hard margin")
    width = app.metric("width")
    assert width == pytest.approx(line_width(APART.X, APART.y, 1e6), rel=1e-3)
    positives = APART.X[APART.y > 0]
    assert app.drag("surface", positives[positives[:, 0].argmin()], APART.X[APART.y < 0].mean(axis=0)) > 0
    assert "No hard margin exists" in app.text("objective")
    assert app.overflowing() == []
    assert app.press("Undo").metric("width") == pytest.approx(width)


def hand_objective(app, C):
    w, b = np.array([app.metric("w1"), app.metric("w2")]), app.metric("b")
    return w @ w / 2 + C * np.maximum(1 - DOZEN.y * (DOZEN.X @ w + b), 0).sum()


def test_a_line_is_dragged_close_to_the_solver_and_a_link_carries_it(app, other):
    tab = first_view("margins.hand")
    best = SVC(kernel="linear", C=10, tol=1e-8).fit(DOZEN.X, DOZEN.y)
    w, b = best.coef_[0], best.intercept_[0]
    on_line = -b * w / (w @ w)
    app.open("/margins?view=hand")
    assert app.metric("objective") > 5 * app.metric("best_objective")
    for action, target in (("shift", on_line), ("turn", on_line + w / 12), ("widen", on_line + w / (w @ w))):
        assert app.drag("surface", handle(tab, action), target) > 0
        tab.act(action, x=target[0], y=target[1])
        assert app.metric("objective") == pytest.approx(hand_objective(app, 10))
    assert 1 <= app.metric("objective") / app.metric("best_objective") < 1.05
    assert "Hide the solver" in app.press("Reveal").text()
    assert app.overflowing() == []
    app.page.wait_for_url("**hand.reveal=1**")
    linked = other.open("/margins?" + app.page.url.partition("?")[2])
    assert linked.metric("objective") == pytest.approx(app.metric("objective"))


def test_the_line_moves_by_keys(app):
    before = app.open("/margins?view=hand").metric("b")
    app.page.keyboard.press("Tab")
    app.page.locator("[data-panel=surface] .figure").focus()
    for key in ("Enter", "ArrowRight", "ArrowRight", "Enter"):
        app.page.keyboard.press(key)
    assert app.wait().metric("b") < before


def test_the_line_turns_by_touch(phone):
    app = phone.open("/margins?view=hand")
    app.page.locator("[data-panel=surface] .figure").evaluate("e => e.scrollIntoView({block: 'center'})")
    x, y = app.pixel("surface", *handle(first_view("margins.hand"), "turn"))
    assert app.swipe((x, y), (x + 30, y + 90)).metric("w2") < 0


def test_a_wider_margin_leaves_fewer_lines(app):
    before = app.open("/margins?view=hand").set("hand.stage", "lines").metric("lines_left")
    assert app.drag("count", (60, 50), (101, 50)) > 0
    assert before > app.metric("lines_left") == 1


def test_a_link_without_a_tab_opens_hard_and_soft(app):
    assert app.open("/margins?kernel=linear&margin.c=1").metric("support_vectors") > 0


def test_a_mark_slides_along_the_path_and_the_three_ways_can_agree(app):
    app.open("/margins?view=ways")
    assert app.drag("path", (app.metric("soft_norm"), app.metric("soft_hinge")), (13, 5)) > 0
    norm = (2 / line_width(FEW.X, FEW.y, app.setting("margin.c"))) ** 2
    assert norm == pytest.approx(13, abs=1)
    app.press("Match the limit and λ to C")
    assert [app.metric(f"{way}_norm") for way in ("limit", "penalty", "soft")] == pytest.approx(
        [norm] * 3, 2e-3
    )
    assert app.overflowing() == []


def test_the_losses_appear_one_at_a_time(app):
    assert "The 0/1 loss is flat" in app.open("/margins?view=losses").status()
    assert "minimises the hinge loss" in app.set("loss.stage", "hinge").status()
    assert "has not stopped" in app.press("Compare three").status()
    assert app.overflowing() == []
    app.press("‹ Back to the losses")
    assert "Only ridge moves" in app.set("loss.stage", "squared").press("Add far-away").status()
    assert app.overflowing() == []


def test_far_points_pull_only_ridge(app):
    app.open("/margins?view=losses").press(
        "Explain", "Demonstrations", "Only ridge moves", "Remove the far points"
    )
    data = blobs(4, seed=4)
    inputs = np.column_stack([data.X, np.ones(200)])
    scores = Ridge(0.5, fit_intercept=False).fit(inputs, data.y).predict(inputs)
    assert app.metric("ridge_squared") == pytest.approx(np.mean((data.y - scores) ** 2))
    assert app.hover("surface", *data.X[0]).lit("losses") == 4
    assert "Only ridge moves" in app.press("Add far-away positives").status()
    assert app.slide("loss.distance", 0.5, 1) > 0
    assert app.metric("ridge_accuracy") < app.metric("ridge_before") - 0.08
    assert app.metric("svm_accuracy") == app.metric("svm_before")
    assert app.overflowing() == []


def test_the_perceptron_steps_plays_and_stops(app):
    app.open("/margins?view=steps").press("Explain", "Demonstrations", "M = 2 stops", "Step on step")
    assert (app.metric("step"), app.metric("used")) == (2, 2)
    assert app.drag("errors", (2, 0.3), (19, 0.3)) > 0
    assert app.metric("step") == 19
    app.press("Play step")
    app.page.wait_for_selector('[data-metric="error"][data-value="0"]')
    assert app.metric("step") == app.metric("steps") == 22
    assert app.overflowing() == []


def test_dragging_w_perp_keeps_the_score_and_raises_the_penalty(app):
    app.open("/margins?view=representer").press("Go to the optimum")
    best = Ridge(0.5, fit_intercept=False).fit([[2, 1]], [1]).coef_
    assert app.drag("weights", best, best + np.array([0.2, -0.4])) > 0
    assert app.metric("score") == pytest.approx(best @ [2, 1])
    assert app.metric("penalty") == pytest.approx(0.5 * (best @ best + 0.2), abs=0.005)
    app.set("span.penalty", "lasso").press("Go to the optimum")
    assert app.metric("w2") == pytest.approx(0, abs=1e-4)
    assert app.overflowing() == []
