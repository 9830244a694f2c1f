"""Losses as functions of the margin m = y·f."""

from collections.abc import Callable

import numpy as np

from kviz.arrays import Vector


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
