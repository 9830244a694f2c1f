import numpy as np
import pytest
from pytest import approx
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kviz
from kviz import make_dataset
from kviz.experiment.cache import MISSING, Store
from kviz.experiment.fit import run
from kviz.experiment.sources import load
from kviz.experiment.userdata import File
from tests.helpers import settings_of


def table(X, y):
    return File(
        "t.csv", ("a,b,y\n" + "".join(f"{a},{b},{c}\n" for (a, b), c in zip(X, y, strict=True))).encode()
    )


def test_a_links_points_are_make_datasets():
    points = load(settings_of(data="xor", n=50, noise=0.1, seed=4), {})
    assert np.array_equal(points.train.X, kviz.make_dataset("xor", 50, 0.1, seed=4).X)
    assert np.array_equal(points.test.X, kviz.make_dataset("xor", 400, 0.1, seed=1_000_004).X)


def test_scaling_is_learnt_from_training_points_and_the_surface_is_in_the_files_units():
    data = kviz.make_dataset()
    experiment = run(settings_of(data="file"), {"file": table(data.X * [10, 1e4] + 50, data.y)})
    train, test = experiment.points.train, experiment.points.test
    reference = make_pipeline(StandardScaler(), KernelRidge(alpha=0.1, kernel="rbf", gamma=2)).fit(
        train.X, train.y
    )
    assert experiment.rankings["test"].scores == approx(reference.predict(test.X), abs=1e-8)
    xs, ys, z = experiment.grid
    assert z[60, 90] == approx(reference.predict([[xs[90], ys[60]]])[0], abs=1e-8)
    assert not experiment.points.equal_axes


def test_tau_and_the_split_refit_nothing():
    assert run(settings_of(tau=0.7, split="train"), {}).model is run(settings_of(), {}).model


def test_the_plane_stays_put_when_the_model_changes():
    assert run(settings_of(model="svm", sigma=9), {}).points.box == run(settings_of(), {}).points.box


def test_a_large_file_is_sampled_with_a_word():
    data = kviz.make_dataset(n=8000, positive_share=0.2)
    train = load(settings_of(data="file"), {"file": table(data.X, data.y)}).train
    assert (len(train.y), (train.y == 1).sum()) == (5000, 1000)
    assert any("5,000" in note for note in train.notes)


def test_two_files_of_one_name_do_not_share_a_cache_entry():
    first, second = (kviz.make_dataset(seed=seed) for seed in (1, 2))
    loaded = [
        load(settings_of(data="file", test_share=0), {"file": table(d.X, d.y)}) for d in (first, second)
    ]
    assert approx(first.X) == loaded[0].train.X
    assert approx(second.X) == loaded[1].train.X


def test_a_link_says_which_file_it_wants():
    with pytest.raises(kviz.KvizError, match=r"needs the file “marks\.csv”"):
        load(settings_of(data="file", file="marks.csv"), {"file": File("other.csv", b"1,2,1\n2,1,0")})


def test_the_cache_forgets_what_was_used_longest_ago():
    store = Store(limit=30_000)
    for key in "abc":
        store.put(key, np.zeros(1000))
    store.get("a")
    store.put("d", np.zeros(1000))
    assert [store.get(key) is MISSING for key in "abcd"] == [False, True, False, False]
    assert store.used <= store.limit


def test_tiny_values_are_standardised_like_any_others():
    def auc(scale):
        data = make_dataset(n=60)
        rows = [f"{a * scale!r},{b * scale!r},{y}" for (a, b), y in zip(data.X.tolist(), data.y, strict=True)]
        file = File("points.csv", "\n".join(rows).encode())
        return run(settings_of(data="file"), {"file": file}).rankings["test"].auc

    assert auc(1e-200) == auc(1.0) > 0.8
