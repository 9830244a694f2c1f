import itertools
from collections import Counter

import numpy as np
import pytest

from kviz import Ranking, make_dataset
from kviz.data.dataset import Dataset
from kviz.data.generators import GENERATORS
from kviz.experiment import evidence, reference
from kviz.experiment.diagnosis import Verdict, judge
from kviz.experiment.fit import make_model
from kviz.experiment.settings import kernel_entry, resolve
from kviz.experiment.sources import points_of
from kviz.kernels.vector import Gaussian

LAMS = (1e-9, 0.01, 1, 1e6)
MODELS = [
    *({"sigma": sigma, "lam": lam} for sigma in (1e-4, 0.03, 0.3, 1, 3, 100) for lam in LAMS),
    *({"kernel": "polynomial", "degree": degree, "lam": lam} for degree in (1, 2, 3, 15) for lam in LAMS),
]
HARD_MOONS = {"name": "moons", "noise": 0.35}


def sample_points(*, n, n_test, seed, **shape):
    return points_of(
        make_dataset(n=n, seed=seed, **shape), make_dataset(n=n_test, seed=seed + 10**6, **shape)
    )


def fit_and_judge(points, raw):
    settings = resolve(raw)[0]
    model = make_model(settings).fit(points.train.X, points.train.y)
    parts = {"train": points.train, "test": points.test}
    rankings = {
        name: Ranking(part.y, model.decision_function(part.X)) for name, part in parts.items() if part
    }
    return model, rankings["train"], judge(points, rankings, kernel_entry(settings)).verdict


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize(
    ("n", "n_test", "noise", "share"),
    [(20, 400, 0.1, 0.5), (40, 30, 0.25, 0.75), (80, 80, 0.35, 0.5), (200, 400, 0.2, 0.1)],
)
def test_no_verdict_is_clearly_wrong_on_a_large_sample(name, n, n_test, noise, share):
    shape = {"name": name, "noise": noise, "positive_share": share}
    points, large = (
        sample_points(n=n, n_test=n_test, seed=n, **shape),
        make_dataset(n=2000, seed=999, **shape),
    )
    fits = [fit_and_judge(points, raw) for raw in MODELS]
    truth = np.array([Ranking(large.y, model.decision_function(large.X)).auc for model, _, _ in fits])
    training = np.array([train.auc for _, train, _ in fits])
    for raw, (model, train, verdict), auc in zip(MODELS, fits, truth, strict=True):
        is_true = {
            Verdict.GOOD: auc > max(0.75, truth.max() - 0.1),
            Verdict.FAIR: auc > truth.max() - 0.1,
            Verdict.OVERFIT: truth[training <= train.auc].max() > auc,
            Verdict.UNDERFIT: truth[training >= train.auc].max() > auc,
            Verdict.NO_PATTERN: auc < 0.7,
        }
        assert is_true.get(verdict, True) or not model.converged_, (raw, verdict)


@pytest.mark.parametrize(
    ("raw", "expected", "never"),
    [
        ({"sigma": 3}, Verdict.GOOD, Verdict.OVERFIT),
        ({"sigma": 0.03}, Verdict.OVERFIT, Verdict.GOOD),
        ({"kernel": "polynomial", "degree": 15}, Verdict.OVERFIT, Verdict.GOOD),
    ],
)
def test_small_hard_examples_get_the_textbook_verdict(raw, expected, never):
    found = Counter(
        fit_and_judge(sample_points(n=80, n_test=n_test, seed=seed, **HARD_MOONS), raw | {"lam": 0.01})[2]
        for n_test, seed in itertools.product((60, 100), range(10))
    )
    assert found[expected] >= 16
    assert found[never] == 0


def test_a_good_model_is_not_blamed_for_the_luck_of_a_few_test_points(monkeypatch):
    def times_blamed():
        samples = (sample_points(n=80, n_test=20, seed=seed, **HARD_MOONS) for seed in range(30))
        verdicts = (fit_and_judge(points, {"sigma": 3, "lam": 0.01})[2] for points in samples)
        return sum(verdict in (Verdict.OVERFIT, Verdict.UNDERFIT, Verdict.BEATEN) for verdict in verdicts)

    assert times_blamed() == 0
    monkeypatch.setattr(evidence, "LUCK", 0)
    assert times_blamed() >= 3


def test_a_few_test_points_that_are_all_right_prove_little():
    points = sample_points(name="blobs", noise=0.05, n=40, n_test=10, seed=0)
    assert fit_and_judge(points, {})[2] is Verdict.UNSURE


def test_without_test_points_only_underfitting_can_be_seen():
    points = points_of(make_dataset("circles", noise=0.1), None)
    assert fit_and_judge(points, {"kernel": "linear"})[2] is Verdict.UNDERFIT
    assert fit_and_judge(points, {"sigma": 1e-4})[2] is Verdict.UNTESTED


def test_dragging_a_setting_fits_no_new_reference(monkeypatch):
    points = sample_points(n=50, n_test=50, seed=0, **HARD_MOONS)
    fit_and_judge(points, {"kernel": "polynomial"})
    monkeypatch.delattr(reference, "_best_ridge")
    for raw in (
        {"sigma": 2},
        {"lam": 5},
        {"model": "svm"},
        {"kernel": "polynomial", "degree": 7, "offset": 2},
    ):
        fit_and_judge(points, raw)


def test_the_references_left_out_scores_are_those_of_real_refits(monkeypatch):
    monkeypatch.setattr(reference, "LAMS", np.array([0.1]))
    train, kernel = make_dataset(n=15), Gaussian(0.5)
    K, expected = kernel(train.X, train.X), []
    for n in range(15):
        rest = np.arange(15) != n
        system = np.block([[K[rest][:, rest] + 0.1 * np.eye(14), np.ones((14, 1))], [np.ones(14), 0]])
        expected.append(np.append(K[n, rest], 1) @ np.linalg.solve(system, np.append(train.y[rest], 0)))
    found = reference._best_ridge(kernel, train, train.X).left_out_scores
    assert found + train.y.mean() == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
@pytest.mark.parametrize("scale", [1e-200, 1e90])
def test_the_reference_does_not_depend_on_the_units(kernel, scale):
    train = make_dataset(n=40)
    usual, scaled = (reference.reference_for(Dataset(train.X * s, train.y), None, kernel) for s in (1, scale))
    assert scaled.left_out_error == pytest.approx(usual.left_out_error, rel=1e-3)
