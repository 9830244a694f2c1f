from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kviz.data.generators import make_dataset
from kviz.data.split import sample, split


@given(st.integers(50, 300), st.floats(0.2, 0.8), st.floats(0.1, 0.9), st.integers(0, 99))
def test_a_split_shares_out_each_class_and_loses_no_point(n, positive_share, test_share, seed):
    data = make_dataset(n=n, positive_share=positive_share)
    train, test = split(data, test_share, seed)
    assert sorted([*train.X[:, 0], *test.X[:, 0]]) == sorted(data.X[:, 0])
    for label in (-1, 1):
        assert abs(np.sum(test.y == label) - test_share * np.sum(data.y == label)) <= 0.5


def test_the_seed_decides_the_split():
    first, again, other = (split(make_dataset(), 0.3, seed)[1].X for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_there_is_no_test_set_with_few_points_or_no_share():
    assert split(make_dataset(n=8), 0.3, 0)[1] is None
    assert split(make_dataset(positive_share=0), 0.3, 0)[1] is None
    assert split(make_dataset(), 0, 0)[1] is None


def test_a_ready_test_set_wins():
    ready = make_dataset(n=10, seed=1)
    train, test = split(replace(make_dataset(), test=ready), 0.3, 0)
    assert test is ready
    assert len(train.y) == 200


def test_a_sample_keeps_the_shares_and_says_so():
    taken = sample(make_dataset(n=1000, positive_share=0.2), 100, 0)
    assert (len(taken.y), np.sum(taken.y == 1)) == (100, 20)
    assert "100 of the 1,000" in taken.notes[-1]
    assert not sample(make_dataset(), 200, 0).notes


def test_a_sample_keeps_a_point_of_a_rare_class():
    assert np.sum(sample(make_dataset(n=1000, positive_share=0.001), 50, 0).y == 1) == 1
