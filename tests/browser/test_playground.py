from urllib.parse import parse_qs, urlsplit

import numpy as np
from pytest import approx
from sklearn import metrics
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from kviz import make_dataset
from tests.browser.driver import FULL

TRAIN, TEST = make_dataset(), make_dataset(n=400, seed=1_000_000)


def query(app):
    return {key: value for key, (value,) in parse_qs(urlsplit(app.page.url).query).items()}


def ridge(sigma=0.5):
    return KernelRidge(alpha=0.1, kernel="rbf", gamma=1 / sigma).fit(TRAIN.X, TRAIN.y)


def assert_screen_is_scikit_learns(app):
    model, tau = ridge(float(query(app)["sigma"])), float(query(app)["tau"])
    scores = model.predict(TEST.X)
    predicted = np.where(scores >= tau, 1, -1)
    expected = dict(
        zip(("tn", "fp", "fn", "tp"), metrics.confusion_matrix(TEST.y, predicted).ravel(), strict=True)
    )
    expected |= {
        "auc": metrics.roc_auc_score(TEST.y, scores),
        "ap": metrics.average_precision_score(TEST.y, scores),
        "precision": metrics.precision_score(TEST.y, predicted),
        "recall": metrics.recall_score(TEST.y, predicted),
        "f_measure": metrics.f1_score(TEST.y, predicted),
        "accuracy": metrics.accuracy_score(TEST.y, predicted),
        "train_accuracy": metrics.accuracy_score(TRAIN.y > 0, model.predict(TRAIN.X) >= tau),
    }
    assert {name: app.metric(name) for name in expected} == approx(expected, abs=1e-9)


def test_dragging_sigma_and_tau_gives_scikit_learns_numbers(app):
    app.open(FULL)
    assert app.overflowing() == []
    assert app.slide("sigma", 0.6, 0.4) >= 3
    assert float(query(app)["sigma"]) < 0.1
    assert_screen_is_scikit_learns(app)
    drags = [
        lambda: app.slide("tau", 0.5, 0.62),
        lambda: app.drag("scores", (0.3, 0), (-0.4, 0)),
        lambda: app.drag("roc", (0.1, 0.9), (0, 0.5)),
        lambda: app.drag("pr", (0.5, 1), (1, 0.7)),
    ]
    seen = set()
    for drag in drags:
        drag()
        assert_screen_is_scikit_learns(app)
        seen.add(app.metric("tp"))
    assert len(seen) == len(drags)
    assert app.metric("precision") == approx(0.7, abs=0.03)


def test_tau_stays_in_the_browser_until_it_is_released(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    app.open(FULL)
    app.page.on("request", sent.append)
    sent.clear()
    app.page.mouse.move(*app.track("tau", 0.5))
    app.page.mouse.down()
    before = app.metric("tp")
    app.page.mouse.move(*app.track("tau", 0.8), steps=10)
    assert app.wait().metric("tp") < before
    assert sent == []
    app.page.mouse.up()

    app.wait().page.click("[data-play=tau]")
    app.page.wait_for_function(
        "n => document.querySelector('[data-metric=tp]').dataset.value > n", arg=before
    )
    app.page.click("[data-play=tau]")
    assert_screen_is_scikit_learns(app.wait())


def test_with_reduced_motion_playing_holds_each_picture(app):
    app.preferring(reduced_motion="reduce").open(FULL)
    counts = app.page.evaluate("""async () => {
        const seen = new Set();
        document.querySelector("[data-play=tau]").click();
        while (seen.size < 3) {
            await new Promise(requestAnimationFrame);
            seen.add(document.querySelector("[data-metric=tp]").dataset.value);
        }
        return [...seen].map(Number);
    }""")
    assert abs(counts[2] - counts[1]) > 30


def test_the_line_that_is_painted_is_f_equals_tau(app):
    app.open("/?kernel=linear&bias=1&tau=0.5")
    (w1, w2), b = np.split(
        np.linalg.solve((Z := np.c_[TRAIN.X, np.ones(200)]).T @ Z + 0.1 * np.eye(3), Z.T @ TRAIN.y), [2]
    )

    def is_inked(level):
        place = app.pixel("surface", -1.2, float((level - b[0] + 1.2 * w1) / w2))
        return app.page.evaluate(
            """([x, y]) => {
                const canvas = document.querySelector("[data-panel=surface] canvas");
                const box = canvas.getBoundingClientRect();
                const { data } = canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1);
                return data.slice(0, 3).every(part => part < 110);
            }""",
            place,
        )

    assert [is_inked(level) for level in (0.3, 0.5, 0.7)] == [False, True, False]


def test_hovering_gives_the_score_and_marks_a_pairs_two_points(app):
    app.open(FULL).hover("surface", -1.0, -1.0)
    shown = float(app.page.inner_text(".tip").split()[-1].replace("−", "-"))
    assert shown == approx(ridge().predict([[-1.0, -1.0]])[0], abs=0.03)
    app.hover("pairs", 0.5, 0.5)
    assert (app.lit("surface"), app.lit("scores")) == (2, 2)
    assert app.page.inner_text(".tip").endswith(": in order")


def test_a_link_sets_the_experiment_and_a_bad_value_falls_back(app):
    app.open(
        "/?data=xor&n=80&noise=0.1&seed=5&model=svm&kernel=polynomial&degree=2&lam=0.5&split=train&offset=-1"
    )
    data = make_dataset("xor", 80, 0.1, seed=5)
    svc = SVC(C=1, kernel="poly", degree=2, coef0=1, gamma=1, tol=1e-9).fit(data.X, data.y)
    assert app.metric("auc") == approx(metrics.roc_auc_score(data.y, svc.decision_function(data.X)))
    assert (app.metric("support_vectors"), app.metric("C")) == (len(svc.support_), 1)
    assert "offset must be a number from 0 to 10" in app.messages()
    assert query(app)["offset"] == "1"
    assert app.overflowing() == []


def test_typing_keys_reload_and_reset(app):
    app.open(FULL).set("sigma", 0.123)
    entries = app.page.evaluate("history.length")
    assert app.page.input_value("[data-typed=sigma]") == "0.123"
    app.set("sigma", 5000)
    assert "σ must be a number from" in app.messages()
    app.page.press("input[data-setting=lam]", "ArrowRight")
    app.wait().page.press("input[data-setting=n]", "ArrowLeft")
    assert app.wait().page.evaluate("history.length") == entries
    assert [app.reload().setting(name) for name in ("sigma", "lam", "n")] == [0.123, 0.13, 160]
    assert [app.press("Reset").setting(name) for name in ("sigma", "lam", "n")] == [3, 0.01, 80]


def test_the_last_of_two_quick_clicks_wins(app):
    app.open(FULL)
    app.page.evaluate("""async () => {
        document.querySelector("[data-option=polynomial]").click();
        await new Promise((resolve) => setTimeout(resolve, 2));
        document.querySelector("[data-option=linear]").click();
    }""")
    assert query(app.wait())["kernel"] == "linear"
    assert app.page.get_attribute(".rail [data-math]", "aria-label") == r"K(x, x') = \langle x, x' \rangle"


def test_a_tau_that_outlives_its_model_is_named_and_reset_by_one_click(app):
    app.open("/?model=klr&tau=2").set("model", "ridge")
    assert "τ is above every score" in app.status()
    assert app.metric("precision") is None
    assert "NaN" not in app.text()
    assert app.press("Reset τ").setting("tau") == 0


def test_a_large_fit_shows_progress_and_the_last_setting_wins(app):
    app.open(FULL)
    for name, typed in (("n", "5000"), ("sigma", "0.05")):
        app.page.fill(f"[data-typed={name}]", typed)
        app.page.press(f"[data-typed={name}]", "Enter")
    app.page.wait_for_selector(".waiting progress")
    app.set("n", 200).set("sigma", 0.7)
    assert_screen_is_scikit_learns(app)
