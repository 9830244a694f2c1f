import numpy as np
import pytest
from pytest import approx
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.svm import SVC

from kviz.data.dataset import Dataset
from kviz.data.generators import make_dataset
from kviz.data.split import sample
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.shared_panels.experiment_controls import use_points
from kviz.topics.overfitting import common
from kviz.topics.overfitting.figures import boundary_pieces
from kviz.topics.overfitting.maths.bias_variance import error_parts
from kviz.topics.overfitting.maths.populations import SAMPLE_SEED_STEP
from tests.helpers import Tab, first_view, verdicts

FIT, SAMPLES, SIZE = TABS = ("overfitting.fit", "overfitting.samples", "overfitting.size")


def ridge(sigma, lam=0.1):
    return KernelRidge(alpha=lam, kernel="rbf", gamma=1 / sigma)


def error(scores, y):
    return np.mean((scores >= 0) != (y > 0))


def drawn(view, points, **raw):
    return Tab(view, *use_points(points).applied_to(raw, {}))


def bands(tab):
    """The ends of the widest band of each name."""
    traces = tab.scene().panel("curves").figure["data"]
    fills = [trace for trace in traces if trace.get("fill")]
    return {
        label["text"]: next(fill["x"][:2] for fill in fills if fill["x"][0] <= label["x"][0] <= fill["x"][1])
        for label in traces
        if label["mode"] == "text"
    }


def jobs_of(tab):
    """The names of the functions that go to a worker, and the scene while no long job has reported."""
    names = []

    def runner(key, function, args, paused):
        names.append(function.__name__)
        return jobs.Progress(0.0, None, False)

    token = jobs.RUNNER.set(runner)
    try:
        return names, tab.scene()
    except jobs.Pending:
        return names, None
    finally:
        jobs.RUNNER.reset(token)


def test_the_errors_and_aucs_are_those_of_scikit_learn():
    train, test = make_dataset(n=60, noise=0.3, seed=1), make_dataset(n=4000, noise=0.3, seed=1_000_001)
    model = ridge(0.1).fit(train.X, train.y)
    found, aucs = first_view(FIT).metrics(), first_view(FIT, **{"overfitting.measure": "auc"}).metrics()
    assert found["train_error"] == approx(error(model.predict(train.X), train.y))
    assert found["test_error"] == approx(error(model.predict(test.X), test.y))
    assert aucs["test_auc"] == approx(roc_auc_score(test.y, model.predict(test.X)))
    assert aucs["test_auc"] < aucs["bayes_auc"] < 1


def test_the_example_overfits_and_each_band_agrees_with_the_sentence():
    tab = first_view(FIT)
    assert tab.words().startswith("Overfitting: the error is 0.0% on the training points")
    found = bands(tab)
    assert found["overfitting"][1] < found["best range"][0] < tab.metrics()["best_setting"]
    assert tab.metrics()["best_setting"] < found["best range"][1] < found["underfitting"][0]
    assert "The curve has no" not in tab.words()
    for name, verdict in {"overfitting": "overfit", "best range": "good", "underfitting": "underfit"}.items():
        seen = [
            verdicts(first_view(FIT, sigma=sigma).scene())[0] for sigma in np.geomspace(*found[name], 7)[1:-1]
        ]
        assert verdict in seen
        assert set(seen) <= {verdict, "none"}


@pytest.mark.slow
def test_a_memorising_svm_is_not_called_too_simple():
    assert verdicts(first_view(FIT, model="svm", kernel="polynomial", degree=6).scene()) == ["overfit"]
    iris = first_view(FIT, data="iris", model="svm", sigma=0.01)
    assert verdicts(iris.scene()) == ["none"]
    assert bands(iris).keys() == {"overfitting", "best range"}
    assert "The gap is more than luck. The curve has no underfitting zone: no larger σ is" in iris.words()


def test_cross_validated_auc_is_the_mean_over_the_folds():
    points = make_dataset("blobs", n=56, noise=0.3)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(
        SVC(C=0.05, gamma=2, tol=1e-9), points.X, points.y, cv=folds, scoring="roc_auc"
    )
    tab = drawn(FIT, points, model="svm", lam=10, **{"overfitting.measure": "auc"})
    assert tab.metrics()["test_auc"] == approx(expected.mean())


def test_more_data_on_a_drawing_quotes_its_own_picture_and_says_where_n_stops():
    points = make_dataset(n=100, noise=0.4)
    tab = drawn(SIZE, points, n=500)
    shown = sample(points, 80, seed=0)
    assert tab.words().startswith("N stops at 80")
    assert tab.metrics()["train_error"] == approx(
        error(ridge(0.5).fit(shown.X, shown.y).predict(shown.X), shown.y)
    )
    assert "N stops" not in drawn(SIZE, points, n=80).words()


def test_a_drag_moves_the_setting_and_leaves_the_curves_as_they_are():
    tab = first_view(FIT)
    before = bands(tab)
    assert tab.act("slide", x=1.234).raw["sigma"] == 1.2
    assert bands(tab) == before
    assert tab.act("slide", x=1e5).raw["sigma"] == 100
    assert first_view(FIT, kernel="polynomial").act("slide", x=4.4).raw["degree"] == 4
    assert first_view(FIT, kernel="linear").act("slide", x=0.5).raw["lam"] == 0.5
    assert first_view(SIZE).act("resize", x=123.4).raw["n"] == 123


def test_the_sentence_says_when_the_whole_curve_or_the_threshold_is_poor():
    line = first_view(FIT, kernel="linear", data="circles").words()
    assert line.startswith("Underfitting")
    assert line.endswith("The curve has no zones: no λ is clearly better than guessing.")
    moons = first_view(FIT, kernel="linear", noise=0.1, bias=True).words()
    assert "The curve has no overfitting zone: no smaller λ is clearly worse than the best." in moons
    assert moons.endswith("No λ on the curve comes close to the best possible.")
    assert verdicts(first_view(FIT, data="checkerboard").scene()) == ["none"]  # it lies in the best range
    rare = first_view(FIT, n=100, positive_share=0.2, sigma=1, lam=30, model="svm")
    assert rare.metrics()["test_error"] == approx(0.2)
    assert "A threshold other than τ = 0 makes fewer mistakes." in rare.words()


@pytest.mark.slow
def test_a_drawing_is_cross_validated_and_has_no_best_boundary():
    points = make_dataset(n=50, noise=0.3)
    tab = drawn(FIT, points)
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(points.X, points.y)
    scores = cross_val_predict(ridge(0.5), points.X, points.y, cv=list(folds))
    assert tab.metrics()["test_error"] == approx(error(scores, points.y))
    assert (
        "not clearly better than guessing"
        in drawn(FIT, make_dataset("circles", 80, 0.1), kernel="linear").words()
    )
    for view, panel in zip(TABS, ("curves", "parts", "curves"), strict=True):
        tab = drawn(view, points)
        assert "best possible boundary is unknown" in tab.words(panel)
        assert {"train_error", "test_error"} <= tab.metrics().keys()
        assert "bayes_error" not in tab.metrics()


@pytest.mark.slow
@pytest.mark.parametrize("view", TABS)
def test_very_few_points_work_or_say_what_is_missing(view):
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    assert drawn(view, Dataset(X, np.array([1, 1, -1, -1]))).words()
    assert first_view(view, n=30, positive_share=0.03, noise=0, data="noise").words()
    with pytest.raises(KvizError, match="at least 2"):
        drawn(view, Dataset(X, np.array([1, -1, -1, -1]))).scene()


@pytest.mark.slow
@pytest.mark.parametrize("view", [FIT, SAMPLES])
@pytest.mark.parametrize("model", ["svm", "klr"])
@pytest.mark.parametrize("varied", [{"kernel": "polynomial"}, {"overfitting.vary": "lam"}])
def test_every_model_works_with_every_setting(view, model, varied):
    found = first_view(view, model=model, n=30, **varied).metrics()
    assert found["bayes_error"] < found["test_error"] < 0.4


def test_the_parts_add_up_to_the_error_that_is_counted_on_new_points():
    found, test = first_view(SAMPLES).metrics(), make_dataset(n=20_000, noise=0.3, seed=7)
    samples = [make_dataset(n=40, noise=0.3, seed=number * SAMPLE_SEED_STEP) for number in range(20)]
    counted = np.mean([error(ridge(0.2).fit(s.X, s.y).predict(test.X), test.y) for s in samples])
    assert found["bayes_error"] + found["bias"] + found["variance"] == approx(found["test_error"], abs=1e-9)
    assert found["test_error"] == approx(counted, abs=0.005)
    resampled = first_view(SAMPLES, data="iris").metrics()
    assert resampled["bias"] + resampled["variance"] == approx(resampled["test_error"])


def test_the_parts_by_hand():
    # The vote is right at the first place and wrong at the second.
    parts = error_parts(np.array([0.75, 0.25]), positive=np.array([0.4, 0.3]), negative=np.array([0.1, 0.2]))
    assert parts == approx((0.45, 0.3, 0.1 * 0.75, 0.3 * 0.25))


def test_flexible_models_scatter_and_simple_ones_are_wrong_together():
    flexible, simple = first_view(SAMPLES), first_view(SAMPLES, sigma=100)
    assert flexible.words().startswith("Variance is larger than model bias")
    assert flexible.metrics()["variance"] > 2 * simple.metrics()["variance"]
    assert simple.words().startswith("Model bias is larger than variance")
    assert simple.metrics()["bias"] > 0.05
    assert (
        first_view(SAMPLES, data="blobs", kernel="linear")
        .words()
        .startswith("Model bias and variance are both")
    )


def test_samples_are_added_one_at_a_time():
    tab = first_view(SAMPLES, **{"overfitting.samples": 1})
    assert tab.words().startswith("One sample")
    assert tab.act("another").scene().panel("boundaries").title == "The boundaries of 2 samples"


def test_the_pieces_of_a_boundary_join_into_its_line():
    xs = np.linspace(-2, 2, 50)
    pieces = boundary_pieces(xs, xs, np.array([xs**2 + xs[:, None] ** 2 - 1]))
    assert np.hypot(*pieces.reshape(-1, 2).T) == approx(1, abs=0.002)
    assert np.hypot(*(pieces[:, :2] - pieces[:, 2:]).T).sum() == approx(2 * np.pi, rel=0.002)


def test_with_more_data_the_gap_closes_and_the_best_width_shrinks():
    tab = first_view(SIZE)
    found = tab.metrics()
    assert found["gap_at_fewest"] > 0.2 > 0.03 > abs(found["gap_at_most"])
    best = tab.scene().panel("best").figure["data"][-1]["y"]
    assert np.all(np.diff(best) <= 0)
    assert found["best_at_fewest"] > 10 * found["best_at_most"]
    train, test = make_dataset(n=20, noise=0.45, seed=2), make_dataset(n=50_000, noise=0.45, seed=7)
    counted = error(ridge(1, 0.01).fit(train.X, train.y).predict(test.X), test.y)
    assert found["test_error"] == approx(counted, abs=0.006)


def test_the_settings_that_have_no_control_are_named():
    assert "Not varied: Gaussian kernel, λ = 0.1, noise 0.3." in str(
        common.not_varied(first_view(FIT).settings)
    )
    varying_lam = first_view(SIZE, kernel="polynomial", degree=4, **{"overfitting.vary": "lam"})
    assert "polynomial kernel, M = 4, c = 1, noise 0.45." in str(common.not_varied(varying_lam.settings))


def test_the_examples_need_no_worker_and_slower_curves_fill_in():
    assert [jobs_of(first_view(view))[0] for view in TABS] == [[], [], []]
    assert jobs_of(first_view(SAMPLES, n=300))[0] == ["ensemble"]
    for tab in (first_view(FIT, n=300), first_view(SIZE, model="svm")):
        names, scene = jobs_of(tab)
        assert set(names) <= {"validation_curve", "learning_curves"}
        assert "Working: 0% done" in str(scene.panel("curves").headline)
