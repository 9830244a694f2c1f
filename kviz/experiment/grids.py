"""The values of a setting that a search, a curve or a row of models tries."""

from math import ceil, isfinite, log10

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.entries import Flexibility
from kviz.experiment.setting_types import Setting

LAMS = np.array([float(f"1e{power}") for power in range(-9, 7)])
STEPS_IN_A_DECADE = 3
LINEAR_COLUMNS = 15
FEWEST_COLUMNS, MOST_COLUMNS = 5, 25


def spaced_values(setting: Setting[float], low: float, high: float, count: int) -> list[float]:
    """At most `count` round values from `low` to `high`, evenly spaced on the setting's own scale."""
    steps = np.geomspace(low, high, count) if setting.log else np.linspace(low, high, count)
    return list(dict.fromkeys(round_value(setting, step) for step in steps))


def round_value(setting: Setting[float], number: float) -> float:
    """A value that the setting's slider could take."""
    if isinstance(setting.default, int):
        return round(number)
    digits = 2 if setting.log else 4
    return min(max(float(f"{number:.{digits}g}"), setting.low), setting.high)


def search_values(flexibility: Flexibility) -> Vector:
    """The columns of a grid search. They cover the setting's whole range, or its usual one if it has no ends."""
    setting = flexibility.setting
    low, high = (
        (setting.low, setting.high) if isfinite(setting.high - setting.low) else flexibility.usual_range
    )
    if setting.log:
        count = round(STEPS_IN_A_DECADE * log10(high / low)) + 1
        return np.array(spaced_values(setting, low, high, min(max(count, FEWEST_COLUMNS), MOST_COLUMNS)))
    if isinstance(setting.default, int):
        return np.arange(int(low), int(high) + 1, ceil((high - low + 1) / LINEAR_COLUMNS))
    return np.array(spaced_values(setting, low, high, LINEAR_COLUMNS))


def nearest(values: Vector, number: float, *, log: bool) -> int:
    """The index of the value that is closest to `number`."""
    gaps = np.log(values / max(number, 1e-300)) if log else values - number
    return int(np.argmin(np.abs(gaps)))
