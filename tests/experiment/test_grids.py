import numpy as np
import pytest

from kviz.experiment.catalogue import KERNELS
from kviz.experiment.entries import Flexibility
from kviz.experiment.grids import search_values
from kviz.experiment.setting_types import Setting


def test_the_search_covers_the_whole_range_of_sigma_and_of_the_degree():
    sigmas = search_values(KERNELS["gaussian"].flexibility)
    assert sigmas.tolist() == [float(f"{sigma:.2g}") for sigma in np.logspace(-4, 2, 19)]
    assert search_values(KERNELS["polynomial"].flexibility).tolist() == list(range(1, 16))


@pytest.mark.parametrize(
    "scale",
    [
        {"default": 1.0, "low": 0.0123, "high": 45.6, "log": True},
        {"default": 1.0, "low": 1, "high": 2, "log": True},
        {"default": 1.0, "low": 0, "high": 3},
        {"default": 1, "low": 1, "high": 200},
        {"default": 1.0},
    ],
)
def test_any_setting_gets_a_few_rising_values_that_it_accepts(scale):
    setting = Setting("width", label="w", **scale)
    values = search_values(Flexibility(setting=setting, rises_with_setting=False, usual_range=(1, 2)))
    assert 5 <= len(values) <= 25
    assert (np.diff(values) > 0).all()
    assert [setting.parse(value) for value in values.tolist()] == values.tolist()
