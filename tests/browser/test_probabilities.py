import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from kviz.data.generators import make_dataset

pytestmark = pytest.mark.thorough

TRAIN, TEST = make_dataset("moons"), make_dataset("moons", n=400, seed=1_000_000)


def svm(C):
    return SVC(C=C, gamma=2, tol=1e-7).fit(TRAIN.X, TRAIN.y)


def klr_scores(C, X):
    """Ordinary logistic regression on features Z with ZZᵀ = K."""
    values, vectors = np.linalg.eigh(rbf_kernel(TRAIN.X, gamma=2))
    to_features = vectors[:, values > 1e-9] / np.sqrt(values[values > 1e-9])
    model = LogisticRegression(C=C, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    model.fit(rbf_kernel(TRAIN.X, gamma=2) @ to_features, TRAIN.y)
    return model.decision_function(rbf_kernel(X, TRAIN.X, gamma=2) @ to_features)


def test_the_routes_are_revealed_one_at_a_time(app):
    app.open("/probabilities")
    assert "too close to ½" in app.status()
    for stage, words in (
        ("2. SVM", "same minimum"),
        ("3. Platt", "helps"),
        ("4. Kernel", "KLR's test log loss"),
    ):
        assert words in app.press(stage).status()
        assert app.overflowing() == []


def test_the_four_routes_follow_lambda(app):
    app.open("/probabilities").press("Explain", "Demonstrations", "θ(f) against Platt")
    assert app.metric("platt_log_loss") < 0.55 * app.metric("sigmoid_log_loss")
    assert app.overflowing() == []

    assert app.slide("lam", 0.65, 0.5) > 0
    C = 1 / (2 * app.setting("lam"))
    assert C > 1
    for route, f in (("sigmoid", svm(C).decision_function(TEST.X)), ("klr", klr_scores(C, TEST.X))):
        assert app.metric(f"{route}_log_loss") == pytest.approx(metrics.log_loss(TEST.y, expit(f)), abs=1e-3)
        assert app.metric(f"{route}_brier") == pytest.approx(
            metrics.brier_score_loss(TEST.y, expit(f)), abs=1e-3
        )
    assert app.metric("platt_auc") == app.metric("sigmoid_auc")
    assert app.metric("warm_objective") == pytest.approx(app.metric("cold_objective"))


def test_platt_by_hand_gives_its_answer_only_when_asked(app):
    opening = app.open("/probabilities?view=platt").text()
    answer = f"{app.press('Let it fit').metric('best_a'):.3g}"
    assert answer in app.status()
    assert answer not in opening


def test_platt_is_dragged_by_hand_and_then_fitted(app):
    app.open("/probabilities?view=platt&detail=1").set("platt.smooth", False).set("platt.cv", False)
    own, f = (svm(5).decision_function(part.X) for part in (TRAIN, TEST))

    assert app.drag("sigmoid", (1.4, expit(1.4)), (0.7, expit(1.4))) > 0
    assert app.drag("sigmoid", (0, 0.5), (-0.8, 0.5)) > 0
    a, b = app.metric("a"), app.metric("b")
    assert (a, b) == pytest.approx((2, 1.6), abs=0.15)
    assert app.metric("log_likelihood") == pytest.approx(
        -metrics.log_loss(TRAIN.y, expit(a * own + b)), abs=1e-3
    )
    assert app.metric("flips") == pytest.approx(np.sum((f < 0) & (a * f + b >= 0)), abs=1)

    assert app.drag("likelihood", (a, b), (3, -1)) > 0
    assert (app.setting("platt.a"), app.setting("platt.b")) == pytest.approx((3, -1), abs=0.1)
    assert app.slide("platt.b", 0.35, 0.7) > 0
    assert app.overflowing() == []

    app.press("Let it fit")
    reference = LogisticRegression(C=1e12, tol=1e-10).fit(own[:, None], TRAIN.y)
    assert (app.metric("a"), app.metric("b")) == pytest.approx(
        (*reference.coef_[0], *reference.intercept_), abs=0.01
    )

    app.press("Explain", "Demonstrations", "Why Platt cross-validates")
    assert "No finite optimum" in app.status()
    losses = [app.metric("log_loss")]
    losses += [app.set(switch, True).metric("log_loss") for switch in ("platt.smooth", "platt.cv")]
    assert losses[0] > losses[1] > losses[2]
    assert app.overflowing() == []


def test_klrs_score_follows_a_dragged_point_and_bars_light_their_points(app):
    app.open("/probabilities?view=sparse").press("Explain", "Demonstrations", "KLR as a linear model")
    assert (app.metric("alpha_nonzero"), app.metric("beta_nonzero")) == (len(svm(1).support_), 200)
    agreement = np.mean(svm(1).predict(TEST.X) == np.sign(klr_scores(1, TEST.X)))
    assert app.metric("agreement") == pytest.approx(agreement)

    assert app.drag("klr", (2, 2), (-0.7, 0.7)) > 0
    assert app.metric("probe_score") == pytest.approx(klr_scores(1, [[-0.7, 0.7]])[0], abs=0.05)

    app.hover("alpha", 5, 0.5)
    assert [app.lit(panel) for panel in ("svm", "klr")] == [1, 1]
    assert app.overflowing() == []


def test_the_playground_shows_platt_and_klr_as_probabilities_and_ranks_raw_scores(app):
    app.open("/probabilities?view=platt&platt.fit=1&lam=5")
    links = {"platt": (app.metric("a"), app.metric("b")), "klr": (1, 0)}
    scores = {"platt": svm(0.1).decision_function(TEST.X), "klr": klr_scores(0.1, TEST.X)}
    app.open("/?lam=5")
    assert "as probability" not in app.text()
    for model, (a, b) in links.items():
        app.set("model", model).set("probability", True).set("tau", 0.6)
        assert app.metric("tau") == pytest.approx(0.6)
        assert app.setting("tau") == pytest.approx((logit(0.6) - b) / a)
        predicted = expit(a * scores[model] + b) >= 0.6
        assert app.metric("tp") + app.metric("fp") == pytest.approx(predicted.sum(), abs=1)
        assert app.metric("auc") == pytest.approx(metrics.roc_auc_score(TEST.y, scores[model]), abs=1e-4)

        name, shown = app.hover("surface", 1, -1.3).page.inner_text(".kviz .tip").split()
        f = svm(0.1).decision_function([[1, -1.3]]) if model == "platt" else klr_scores(0.1, [[1, -1.3]])
        assert (name, float(shown)) == ("probability", pytest.approx(expit(a * f[0] + b), abs=0.02))
