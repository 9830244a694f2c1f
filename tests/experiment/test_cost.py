"""Work goes to a worker by the number and the kind of its fits."""

import pytest

from kviz.experiment import jobs
from kviz.experiment.cache import Results
from kviz.topics.registry import view_names
from tests.helpers import first_view


@pytest.fixture
def sent(monkeypatch):
    """The names of the functions that a view hands to a worker, which never finishes."""
    names = []

    def runner(key, function, args, paused):
        names.append(function.__name__)
        return jobs.Progress(0.0, None, False)

    monkeypatch.setattr(jobs, "RESULTS", Results())
    token = jobs.RUNNER.set(runner)
    yield names
    jobs.RUNNER.reset(token)


@pytest.mark.slow
@pytest.mark.parametrize("view", sorted(set(view_names()) - {"compare.map", "overfitting.size"}))
def test_an_example_needs_no_worker(view, sent):
    first_view(view).scene()
    assert sent == []


def test_more_data_leaves_only_its_search_to_a_worker(sent):
    first_view("overfitting.size").scene()
    assert sent == ["learning_curves"]


@pytest.mark.parametrize(
    ("view", "changes"),
    [
        ("compare.row", {"n": 500, "model": "platt", "lam": 0.1}),
        ("compare.row", {"n": 200, "model": "platt", "row.along": "lam", "detail": True}),
        ("playground", {"n": 500, "model": "platt", "lam": 1e-6}),
        ("playground", {"n": 500, "model": "platt", "kernel": "polynomial", "degree": 15}),
        ("playground", {"n": 300, "kernel": "formula"}),
        ("playground", {"n": 501}),
        ("probabilities.routes", {"n": 400, "lam": 1e-6}),
    ],
)
def test_many_fits_or_hard_ones_go_to_a_worker(view, changes, sent):
    with pytest.raises(jobs.Pending):
        first_view(view, **changes).scene()
    assert sent
