"""Least squares on chosen transforms of one input: f(x) = ⟨w, φ(x)⟩ + b."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kviz.arrays import Matrix, Vector

LOW, HIGH = 0.2, 4.0  # x stays above 0, where every transform is defined


class Function(NamedTuple):
    label: str
    of: Callable[[Vector], Vector]


FEATURES = {
    "x": Function("x", lambda x: x),
    "square": Function("x²", np.square),
    "log": Function("log x", np.log),
    "exp": Function("eˣ", np.exp),
    "inverse": Function("1/x", np.reciprocal),
    "sin": Function("sin x", np.sin),
}
CURVES = {
    "slowing": Function("slowing growth", lambda x: 2 + np.log(x)),
    "growing": Function("rapid growth", lambda x: 0.5 + 0.06 * np.exp(x)),
    "falling": Function("a fall", lambda x: 0.4 + 0.65 / x),
    "valley": Function("a valley", lambda x: 0.7 / x + 0.2 * x**2),
    "wave": Function("a wave", lambda x: 2 + 1.5 * np.sin(x)),
}


def sample(curve: str, n: int, noise: float, seed: int) -> tuple[Vector, Vector]:
    """Evenly spaced x, and the curve's y with Gaussian noise."""
    x = np.linspace(LOW, HIGH, n)
    return x, CURVES[curve].of(x) + noise * np.random.RandomState(seed).standard_normal(n)


def features_of(names: Sequence[str], x: Vector) -> Matrix:
    return np.reshape([FEATURES[name].of(x) for name in names], (len(names), len(x))).T


@dataclass(frozen=True, eq=False)
class CurveModel:
    names: Sequence[str]
    w: Vector
    b: float

    @property
    def labels(self) -> list[str]:
        return [FEATURES[name].label for name in self.names]

    def predict(self, x: Vector) -> Vector:
        return features_of(self.names, x) @ self.w + self.b

    def error(self, x: Vector, y: Vector) -> float:
        """The root mean squared error."""
        return float(np.sqrt(np.mean((self.predict(x) - y) ** 2)))


def fit_curve(names: Sequence[str], x: Vector, y: Vector) -> CurveModel:
    weights = np.linalg.lstsq(np.column_stack([features_of(names, x), np.ones(len(x))]), y)[0]
    return CurveModel(names=names, w=weights[:-1], b=float(weights[-1]))
