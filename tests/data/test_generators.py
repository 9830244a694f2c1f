import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from kviz.data.generators import GENERATORS, blobs, make_dataset
from kviz.errors import KvizError

names = st.sampled_from(list(GENERATORS))
shares = st.floats(0, 1)
seeds = st.integers(0, 2**32 - 1)

# The first and last of 200 points with seed 7. Links that people have published depend on these.
PINNED = {
    "moons": [1.831768, 0.0556, 0.663575, 0.49784],
    "circles": [0.32259, -0.443142, 0.143372, 0.857803],
    "xor": [0.754309, 0.112844, -0.726568, 0.826145],
    "blobs": [0.216032, -0.308597, -0.511332, -0.102283],
    "spirals": [-3.032917, 0.286799, 0.346208, 1.197949],
    "checkerboard": [2.580863, -1.176435, -1.907041, -0.209641],
    "noise": [0.754309, -0.668174, -0.726568, -0.852833],
}


@pytest.mark.parametrize("name", GENERATORS)
def test_a_seed_gives_the_same_points_for_ever(name):
    data = make_dataset(name, seed=7)
    assert data.X[[0, -1]].ravel() == approx(PINNED[name], abs=1e-6)
    assert data.y[:4].tolist() == [1, -1, 1, -1]


@given(names, st.integers(1, 200), st.integers(1, 200), shares, seeds)
def test_a_larger_n_keeps_the_earlier_points(name, n, more, share, seed):
    few, many = (make_dataset(name, size, 0.3, share, seed) for size in (n, n + more))
    assert many.X[:n] == approx(few.X, abs=1e-12)
    assert np.array_equal(many.y[:n], few.y)


@given(names, seeds)
def test_twice_the_noise_moves_each_point_twice_as_far(name, seed):
    still, some, more = (make_dataset(name, 30, noise, seed=seed).X for noise in (0, 0.1, 0.2))
    assert more - still == approx(2 * (some - still))


@given(names, st.integers(1, 500), shares)
def test_the_number_of_positives_is_the_nearest_to_the_share(name, n, share):
    assert abs(np.sum(make_dataset(name, n, positive_share=share).y == 1) - n * share) <= 0.5 + 1e-9


def test_shapes_without_noise():
    moons, circles, xor, board = (
        make_dataset(n, noise=0) for n in ("moons", "circles", "xor", "checkerboard")
    )
    assert np.hypot(*(moons.X - np.outer(moons.y > 0, [1, 0.5])).T) == approx(1)
    assert np.hypot(*circles.X.T) == approx(np.where(circles.y > 0, 0.5, 1))
    assert np.array_equal(np.sign(xor.X.prod(axis=1)), xor.y)
    assert np.abs(xor.X).max() <= 1
    assert np.array_equal(np.floor(board.X / 1.5).sum(axis=1) % 2 == 0, board.y > 0)


def test_blobs_are_unit_gaussians_a_distance_apart():
    data = blobs(4, n=20_000)
    assert data.X[data.y > 0].mean(axis=0) == approx([2, 0], abs=0.04)
    assert data.X[data.y < 0].std(axis=0) == approx([1, 1], abs=0.04)
    assert approx(blobs(3).X / 4) == make_dataset("blobs").X


@pytest.mark.parametrize(
    "bad", [{"name": "mons"}, {"n": 0}, {"n": 2.5}, {"noise": -1}, {"positive_share": 2}, {"seed": -1}]
)
def test_a_bad_argument_is_quoted_in_the_message(bad):
    with pytest.raises(KvizError, match=str(*bad.values())):
        make_dataset(**bad)
