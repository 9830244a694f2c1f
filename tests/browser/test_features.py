import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

from kviz.data.generators import make_dataset
from kviz.topics.features.maths.planted import Planted
from kviz.topics.features.maths.primal_dual import sample_curve

pytestmark = pytest.mark.thorough


def typeset_in(app, panel):
    return [
        one.get_attribute("aria-label")
        for one in app.page.locator(f'[data-panel="{panel}"] [data-math]').all()
    ]


def test_feature_buttons_solve_the_example_and_my_data_starts_with_the_inputs(app):
    app.open("/features?view=choose").press("My data")
    assert typeset_in(app, "formula") == ["f(x)", "x_1", "x_2"]
    assert app.press("Example").metric("mistakes") > 10
    assert app.press("x₁²", "x₂²", "x₁").metric("mistakes") == 0
    assert typeset_in(app, "formula") == ["f(x)", "x_2", "x_1^2", "x_2^2"]
    assert app.overflowing() == []


def test_play_lifts_the_example_again_from_the_start(app):
    app.open("/features?view=lift")
    app.page.click('[data-play="lift.rise"]')
    status = app.page.locator("[data-status]")
    status.filter(has_text="Each point moves").wait_for()
    status.filter(has_text="A flat plane separates all").wait_for()


def test_ticking_a_product_solves_xor(app):
    app.open("/features?view=choose&data=xor&noise=0")
    assert app.metric("test_accuracy") < 0.65
    app.set("phi.x1x2", True)
    train, test = make_dataset("xor", noise=0), make_dataset("xor", 400, noise=0, seed=1_000_000)
    features, test_features = (np.column_stack([part.X, part.X.prod(axis=1)]) for part in (train, test))
    reference = LogisticRegression(C=5, tol=1e-10).fit(features, train.y)
    assert app.metric("test_accuracy") == pytest.approx(reference.score(test_features, test.y))
    assert f"{reference.coef_[0, 2]:.3g}·" in app.text("formula")
    assert typeset_in(app, "formula")[-1] == "x_1x_2"
    app.hover("surface", *test.X[0])
    assert app.lit("features") == 4
    assert app.slide("lam", 0.5, 0.8) > 0
    app.set("phi.logx1", True)
    assert f"{(train.X[:, 0] <= 0).sum()} of 200 training points" in app.status()
    assert app.overflowing() == []


def test_the_lift_rises_and_keeps_the_angle_that_it_was_turned_to(app):
    app.open("/features?view=lift&detail=1").press("Load circles")
    assert app.metric("test_accuracy") > 0.97
    space = app.page.wait_for_selector('[data-panel="space"] .figure[data-plotted]')

    def eye():
        return space.evaluate("plot => plot._fullLayout.scene._scene.getCamera().eye")

    def wait_for_heights(test):
        spread = "Math.max(...plot.data[3].z) - Math.min(...plot.data[3].z)"
        app.page.wait_for_function(f"plot => {spread} {test}", arg=space)

    before, box = eye(), space.bounding_box()
    app.page.mouse.move(box["x"] + 200, box["y"] + 200)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 320, box["y"] + 220, steps=3)
    app.page.mouse.up()
    turned = app.wait() and eye()
    assert turned != pytest.approx(before, abs=0.1)
    assert app.slide("lift.rise", 1, 0, steps=2) > 0
    wait_for_heights("=== 0")
    app.page.click('[data-play="lift.rise"]')
    wait_for_heights("> 0.8")
    assert eye() != pytest.approx(before, abs=0.1)
    assert app.overflowing() == []


def test_cross_terms_on_the_plane_and_on_a_planted_problem(app):
    app.open("/features?view=cross&data=xor&noise=0&fm.form=bare")
    train = make_dataset("xor", noise=0)
    quadratic = KernelRidge(alpha=1, kernel="poly", degree=2, gamma=1, coef0=0)
    alpha = quadratic.fit(train.X, train.y).dual_coef_
    assert app.metric("full_w12") == pytest.approx(alpha @ train.X.prod(axis=1))
    assert app.metric("machine_test_accuracy") == 0.5
    assert app.set("fm.form", "usual").metric("machine_test_accuracy") > 0.95
    assert app.overflowing() == []

    app.set("fm.problem", "planted").set("fm.rank", 1)
    too_low = app.metric("machine_error")
    assert app.slide("fm.rank", 0, 0.4, steps=2) > 0
    assert (app.metric("machine_parameters"), app.metric("full_parameters")) == (20 * 3, 20 * 21 / 2)
    assert app.metric("machine_error") < too_low / 2
    X, y = Planted().sample(500, test=True)
    error = np.sqrt(np.mean((quadratic.fit(*Planted().sample(150)).predict(X) - y) ** 2))
    assert app.metric("full_error") == pytest.approx(error)
    assert app.overflowing() == []


def test_dragging_a_point_refits_the_curve_both_ways(app):
    app.open("/features?view=dual&kernel=polynomial&degree=5&curve.n=8")
    x, y = sample_curve(8, 0.2, seed=0)
    before = app.metric("train_error")
    assert app.drag("curve", (x[0], y[0]), (1.0, -1.5)) > 0
    x[0], y[0] = 1.0, -1.5
    fitted = KernelRidge(alpha=0.1, kernel="poly", degree=5, gamma=1).fit(x[:, None], y).predict(x[:, None])
    assert app.metric("train_error") == pytest.approx(np.sqrt(np.mean((fitted - y) ** 2)), abs=0.02)
    assert app.metric("difference") < 1e-7
    assert app.press("Undo").metric("train_error") == before
    assert "The primal is the smaller" in app.status()
    app.set("curve.n", 4)
    assert "The dual is the smaller" in app.status()
    assert app.overflowing() == []


def test_the_regression_stage_fits_a_curve_with_the_pressed_features(app):
    app.open("/features?view=choose").set("phi.stage", "regression")
    assert "Not a close fit" in app.status()
    assert "A good fit" in app.press("log x").status()
    assert "Not a close fit" in app.set("regression.curve", "growing").status()
    assert "A good fit" in app.press("eˣ").status()
    assert app.overflowing() == []


def test_the_arrows_still_end_at_w_after_a_point_is_dragged(app):
    app.open("/features?view=dual").set("dual.stage", "arrows")
    before = app.metric("w1")
    assert app.drag("inputs", (-0.4, 1.2), (1.0, -1.0)) > 0
    assert app.metric("sum1") == pytest.approx(app.metric("w1"))
    assert app.metric("w1") != pytest.approx(before)
    assert app.press("Put points back").metric("w1") == before
    assert app.overflowing() == []
