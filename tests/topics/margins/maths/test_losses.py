import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss, mean_squared_error, zero_one_loss

from kviz.data.generators import blobs
from kviz.topics.margins.maths.losses import LOSSES, far_positives, hinge, scaled_cross_entropy, zero_one

MARGINS = np.r_[-1e4, np.arange(-40, 41) / 8, 1e4]


def test_mean_losses_match_scikit_learn():
    random = np.random.RandomState(0)
    y, f = random.choice([-1, 1], 50), 2 * random.randn(50)
    assert [loss(y * f).mean() for loss in LOSSES.values()] == pytest.approx(
        [
            zero_one_loss(y, np.sign(f)),
            hinge_loss(y, f),
            log_loss(y, 1 / (1 + np.exp(-f))) / np.log(2),
            mean_squared_error(y, f),
        ]
    )


def test_every_loss_bounds_the_zero_one_loss_and_touches_it_at_zero():
    for loss in LOSSES.values():
        assert (loss(MARGINS) >= zero_one(MARGINS)).all()
        assert loss(np.zeros(1)) == pytest.approx(1)
    assert np.isfinite(scaled_cross_entropy(MARGINS)).all()


def test_hinge_is_tight_from_one_on_and_at_zero():
    assert list(hinge(MARGINS) == zero_one(MARGINS)) == list((MARGINS >= 1) | (MARGINS == 0))


def test_far_points_lie_beyond_the_positives_in_any_units():
    data, units = blobs(4, n=2000), np.array([-1000, 0.01])
    far = far_positives(data.X, data.y, 20)
    assert far.mean(axis=0) == pytest.approx([20, 0], abs=0.7)
    assert far_positives(data.X * units, data.y, 20).mean(axis=0) == pytest.approx(
        far.mean(axis=0) * units, 0.01
    )
