"""Losses as functions of the margin m = y·f, and the easy points that tell them apart."""

from collections.abc import Callable

import numpy as np

from kviz.arrays import Matrix, Vector


def zero_one(margins: Vector) -> Vector:
    return (margins <= 0).astype(float)


def hinge(margins: Vector) -> Vector:
    return np.maximum(1 - margins, 0)


def scaled_cross_entropy(margins: Vector) -> Vector:
    """log₂(1 + e⁻ᵐ). Base 2 makes it 1 at m = 0, and so an upper bound on the 0/1 loss."""
    return np.logaddexp(0, -margins) / np.log(2)


def squared(margins: Vector) -> Vector:
    """(y − f)², which is (1 − m)² because y² = 1."""
    return (1 - margins) ** 2


LOSSES: dict[str, Callable[[Vector], Vector]] = {
    "0/1": zero_one,
    "hinge": hinge,
    "cross-entropy": scaled_cross_entropy,
    "squared": squared,
}


def far_positives(X: Matrix, y: Vector, distance: float) -> Matrix:
    """A tight cluster, a fifth as large as the data, far out on the positive side.

    It lies on the line through the classes' means, `distance` standard deviations from their midpoint.
    """
    negative, positive = X[y < 0].mean(axis=0), X[y > 0].mean(axis=0)
    spread = (X - np.where(y[:, None] > 0, positive, negative)).std(axis=0)
    spread = np.where(spread > 0, spread, np.abs(positive - negative).max() / 4 or 1.0)
    direction = (positive - negative) / spread if (positive != negative).any() else np.eye(len(spread))[0]
    scatter = np.random.RandomState(0).normal(0, 0.3, (max(len(y) // 5, 1), len(spread)))
    return (negative + positive) / 2 + spread * (distance * direction / np.linalg.norm(direction) + scatter)
