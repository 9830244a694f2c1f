import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kviz.data.dataset import Dataset
from kviz.data.generators import make_dataset
from kviz.errors import KvizError
from kviz.experiment.settings import resolve
from kviz.shared_panels.experiment_controls import use_points
from kviz.stage.node_text import plain
from kviz.stage.protocol import Event
from kviz.stage.wire import pack
from kviz.topics.features import choose, cross, dual, lift
from kviz.topics.features.maths.planted import Planted, fit_planted
from tests.helpers import Tab, metrics


def build(tab, raw, data=()):
    return Tab(tab.VIEW.name, raw, data).scene()


@pytest.mark.parametrize(
    ("tab", "title", "metric", "low", "high", "words"),
    [
        (choose, "circles", "test_accuracy", 0.97, 1, "‖x‖² is not linear in x"),
        (choose, "squares", "test_accuracy", 0.4, 0.62, "Underfitting"),
        (choose, "product", "test_accuracy", 0.95, 1, "Almost solved"),
        (choose, "moons", "test_accuracy", 0.91, 1, "Close to the best"),
        (choose, "undefined", "test_accuracy", 0.8, 0.9, "undefined where x₁ ≤ 0"),
        (lift, "cone", "test_accuracy", 0.97, 1, "A flat plane separates"),
        (lift, "saddle", "test_accuracy", 0.95, 1, "A flat plane separates"),
        (cross, "xor", "machine_test_accuracy", 0.95, 1, "one cross term"),
        (cross, "bare", "machine_test_accuracy", 0.5, 0.5, "never negative"),
        (cross, "circles", "full_test_accuracy", 0.95, 1, "The squares help"),
        (cross, "few_points", "machine_error", 0.09, 0.15, "comes close to the true W"),
        (cross, "low_rank", "machine_error", 0.4, 1.5, "below the true rank"),
        (dual, "wide", "test_error", 0.6, 1, "Only the dual"),
        (dual, "good_width", "test_error", 0.19, 0.3, "Only the dual"),
        (dual, "narrow", "test_error", 0.6, 1, "Only the dual"),
        (dual, "many_features", "features", 4, 4, "The primal is the smaller"),
    ],
)
def test_each_demonstration_shows_what_it_says(tab, title, metric, low, high, words):
    scene = Tab(tab.VIEW.name).demonstrate(title).scene()
    assert low <= metrics(scene)[metric] <= high
    assert words in plain(scene.status)


@pytest.mark.parametrize(
    ("tab", "raw", "start", "absent"),
    [
        (lift, {"data": "noise", "positive_share": 0.1}, "No pattern to learn", "separates"),
        (lift, {"data": "circles", "noise": 0.25}, "Close to the best possible", "other features"),
        (lift, {"data": "circles", "noise": 0.1, "phi.bias": 0}, "Poor threshold", "separates"),
        (lift, {"data": "circles", "noise": 0}, "A flat plane separates all", "almost"),
        (lift, {"data": "moons"}, "Underfitting", "separates"),
        (choose, {"data": "blobs", "noise": 0.05}, "Solved: training accuracy 1.000, test 1.000", "Try"),
        (choose, {"data": "blobs", "noise": 0.4}, "Close to the best possible", "Try"),
        (choose, {"data": "xor", "noise": 0}, "Underfitting", "olved"),
        (choose, {"data": "moons", "noise": 0.1}, "Underfitting", "olved"),
        (choose, {"data": "iris", "sample.positive": "setosa"}, "Training accuracy is", "olved"),
        (cross, {"data": "noise", "n": 15}, "No pattern to learn", "squares"),
        (cross, {"data": "circles", "noise": 0.1, "positive_share": 0.04}, "The squares help", "not clearly"),
    ],
)
def test_the_sentence_allows_for_overlap_and_for_the_share_of_positives(tab, raw, start, absent):
    said = plain(build(tab, raw).status)
    assert said.startswith(start)
    assert absent not in said


def test_the_distance_to_the_true_w_is_the_error_on_a_large_noise_free_sample():
    problem = Planted(inputs=6, noise=1)
    model = fit_planted(problem, 60, 2, 1.0).model
    X, _ = problem.sample(50_000, test=True)
    error = np.sqrt(np.mean((model.scores(X) - problem.truth().scores(X)) ** 2))
    assert problem.distance_to(model) == pytest.approx(error, rel=0.03)


def test_an_undefined_feature_names_its_points():
    rows = np.flatnonzero(make_dataset().X[:, 1] <= 0)
    scene = build(choose, {"phi.logx2": 1})
    assert f"log x₂ is undefined where x₂ ≤ 0: at {len(rows)} of 200 training points" in plain(scene.status)
    assert scene.panel("surface").headline[0]["children"][0]["ids"] == rows.tolist()
    with pytest.raises(KvizError, match=f"{len(rows)} of 200"):
        build(lift, {"lift.z": "logx2"})


def test_a_test_point_without_a_score_counts_as_a_mistake():
    y = np.array([-1, 1])
    patch = use_points(Dataset(np.array([[1.0, 0], [4, 0]]), y), Dataset(np.array([[-1.0, 0], [4, 0]]), y))
    scene = build(choose, {**patch.settings, "phi.logx1": 1}, patch.data)
    assert metrics(scene)["test_accuracy"] == 0.5
    assert "at 1 of the test points" in plain(scene.status)


def places(trace):
    return np.column_stack([trace[key] for key in "xyz"]).astype(float)


def test_the_points_start_flat_and_the_boundary_ends_in_the_plane():
    circles = Tab("features.lift").demonstrate("cone").raw
    flat = build(lift, circles | {"lift.rise": 0}).panel("space").figure["data"]
    assert np.ptp(np.concatenate([trace["z"] for trace in flat[1:]])) == 0
    _, boundary, positives, negatives, face, _ = map(
        places, build(lift, circles).panel("space").figure["data"]
    )
    centre = face.mean(axis=0)
    normal = np.linalg.svd(face - centre)[2][-1]
    assert np.abs((boundary - centre) @ normal).max() < 1e-3
    sides = [np.sign((marks - centre) @ normal).mean() for marks in (positives, negatives)]
    assert abs(sides[0] - sides[1]) > 1.9


def test_the_edge_on_camera_stands_in_the_plane():
    figure = build(lift, {"lift.edge": 1}).panel("space").figure
    face, eye = places(figure["data"][-2]), figure["layout"]["scene"]["camera"]["eye"]
    assert np.linalg.svd(face - 0.5 - list(eye.values()))[1][-1] < 1e-5


def test_rounding_is_admitted_at_a_high_degree():
    assert "rounding" in plain(build(dual, {"kernel": "polynomial", "degree": 15}).status)


def test_a_dragged_point_stays_when_n_grows():
    values = resolve({"curve.n": 50}, dual.VIEW.settings)[0]
    data = dual.MOVES.drag(Event(x=1, y=2, ids=[3]), values, {}).data
    x, y = dual.training_points(values, data)
    assert (len(x), x[3], y[3]) == (50, 1, 2)


@pytest.mark.parametrize("stored", ["text", [[1, 2]], [[0, 1, None]], {"a": 1}, [[0, 0, 0]] * 201])
def test_damaged_points_get_a_message(stored):
    with pytest.raises(KvizError, match="stored points"):
        build(dual, {}, {dual.MOVES.slot: stored})


def ends(setting):
    if setting.options or isinstance(setting.default, bool):
        return st.sampled_from(list(setting.options or (False, True)))
    return st.sampled_from([setting.low, setting.default] + [setting.high] * (setting.name != "fm.inputs"))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tab", [choose, lift, cross, dual])
@settings(max_examples=15)
@given(drawn=st.data())
def test_any_settings_on_points_of_any_size_give_a_scene_or_a_message(tab, drawn):
    own = drawn.draw(st.fixed_dictionaries({setting.name: ends(setting) for setting in tab.VIEW.settings}))
    shared = {
        "lam": [1e-9, 1e6],
        "standardize": [0, 1],
        "kernel": ["linear", "polynomial", "gaussian", "formula"],
        "degree": [1, 15],
        "offset": [0, 10],
        "sigma": [1e-4, 100],
    }
    chosen = {name: drawn.draw(st.sampled_from(options)) for name, options in shared.items()}
    points = make_dataset(n=drawn.draw(st.sampled_from([2, 30])))
    scale = drawn.draw(st.sampled_from([0, 1e-9, 1, 100, 1e12]))
    patch = use_points(Dataset(np.abs(points.X) * scale, points.y))
    try:
        scene = build(tab, {**patch.settings, **own, **chosen}, patch.data)
    except KvizError as error:
        scene = error
    assert "undefined where" in str(scene) if isinstance(scene, KvizError) else pack({"scene": scene})
