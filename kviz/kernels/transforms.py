"""Explicit features: functions of x₁ and x₂ that a linear model can use in place of a kernel."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError

# Fitting squares each feature, and the squares must stay finite.
LARGEST = 1e100


class Transform(NamedTuple):
    """One feature. `fault` completes "it is undefined where …"."""

    label: str
    function: Callable[[Vector, Vector], Vector]
    fault: str = "it is too large to compute"


TRANSFORMS = {
    "x1": Transform("x₁", lambda x1, x2: x1),
    "x2": Transform("x₂", lambda x1, x2: x2),
    "x1sq": Transform("x₁²", lambda x1, x2: x1**2),
    "x2sq": Transform("x₂²", lambda x1, x2: x2**2),
    "x1x2": Transform("x₁x₂", lambda x1, x2: x1 * x2),
    "root2x1x2": Transform("√2·x₁x₂", lambda x1, x2: np.sqrt(2) * x1 * x2),
    "normsq": Transform("‖x‖²", lambda x1, x2: x1**2 + x2**2),
    "logx1": Transform("log x₁", lambda x1, x2: np.log(x1), "x₁ ≤ 0"),
    "logx2": Transform("log x₂", lambda x1, x2: np.log(x2), "x₂ ≤ 0"),
    "expx1": Transform("exp x₁", lambda x1, x2: np.exp(x1)),
    "expx2": Transform("exp x₂", lambda x1, x2: np.exp(x2)),
    "invx1": Transform("1/x₁", lambda x1, x2: 1 / x1, "x₁ = 0"),
    "invx2": Transform("1/x₂", lambda x1, x2: 1 / x2, "x₂ = 0"),
    "sinx1": Transform("sin x₁", lambda x1, x2: np.sin(x1)),
    "sinx2": Transform("sin x₂", lambda x1, x2: np.sin(x2)),
}


def transform(names: Sequence[str], X: Matrix) -> Matrix:
    """φ(x) for each row of `X` (N × 2): one column for each name, with NaN where it is undefined."""
    x1, x2 = np.asarray(X, dtype=float).T
    features = np.empty((len(names), len(x1)))
    for row, name in enumerate(names):
        if name not in TRANSFORMS:
            raise KvizError(f"There is no feature called {name!r}. Choose among: {', '.join(TRANSFORMS)}.")
        with np.errstate(all="ignore"):
            features[row] = TRANSFORMS[name].function(x1, x2)
    features[~(np.abs(features) <= LARGEST)] = np.nan
    return features.T
