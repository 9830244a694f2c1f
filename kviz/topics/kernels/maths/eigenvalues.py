"""The eigenvalues of a Gram matrix, and the few points that disprove a would-be kernel."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.kernels.validity import (
    check_finite,
    is_positive_semidefinite,
    negative_eigenvalue,
    point_sizes,
    rounding_level,
    unit_diagonal,
)

FEW = 12


@dataclass(frozen=True)
class Disproof:
    """Points and weights c for which Σᵢ Σⱼ cᵢ cⱼ K(xᵢ, xⱼ) is negative.

    For a kernel that sum is ‖Σᵢ cᵢ φ(xᵢ)‖², and no squared length is negative.
    """

    points: Vector
    weights: Vector
    total: float


def eigenvalues(gram: Matrix) -> Vector:
    """Largest first. Those within rounding of zero are zero, but the least is negative if any truly is."""
    check_finite(gram)
    values = np.linalg.eigvalsh(gram)[::-1]
    values = np.where(np.abs(values) > rounding_level(gram), values, 0.0)
    if values[-1] == 0 and not is_positive_semidefinite(gram):
        values[-1] = negative_eigenvalue(gram)
    return values


def directions_needed(values: Vector, share: float = 0.99) -> int:
    """How many of the largest eigenvalues make up `share` of the sum of the positive ones."""
    held = np.cumsum(values[values > 0])
    return int(np.searchsorted(held, share * held[-1])) + 1 if len(held) else 0


def disprove(gram: Matrix) -> Disproof:
    """A disproof, of few points if it can be. `gram` must have a negative eigenvalue."""
    scaled, sizes = gram, np.ones(len(gram))
    if np.linalg.eigvalsh(gram)[0] >= -rounding_level(gram):  # the rounding in large values hides it
        scaled, sizes = unit_diagonal(gram), point_sizes(gram)
    points = _few_points(scaled)
    between = np.ix_(points, points)
    small = gram[between]
    direction = np.linalg.eigh(scaled[between])[1][:, 0] / sizes[points]
    exact = direction / direction[np.abs(direction).argmax()]
    # The shortest weights that keep most of the effect.
    rounded = (exact.round(decimals) for decimals in range(1, 17))
    weights = next((c for c in rounded if c @ small @ c <= exact @ small @ exact / 2), exact)
    used = weights != 0
    return Disproof(points[used], weights[used], float(weights @ small @ weights))


def _few_points(gram: Matrix) -> Vector:
    """Follow a Cholesky factorisation until one or two more points would break it. Failing that, take all."""
    level = rounding_level(gram)
    rest = gram.copy()
    chosen: list[int] = []
    while len(chosen) <= FEW - 2:
        diagonal = rest.diagonal()
        if diagonal.min() < -level:
            return np.sort([*chosen, diagonal.argmin()])
        # The lesser eigenvalue of every 2 × 2 submatrix.
        lesser = (diagonal[:, None] + diagonal) / 2 - np.hypot((diagonal[:, None] - diagonal) / 2, rest)
        lesser[chosen, :] = lesser[:, chosen] = 0
        if lesser.min() < -level:
            return np.unique([*chosen, *np.unravel_index(lesser.argmin(), lesser.shape)])
        pivot = int(np.where(diagonal > level, (rest**2).sum(axis=1), 0).argmax())
        if diagonal[pivot] <= level:
            break
        chosen.append(pivot)
        rest = rest - np.outer(rest[pivot], rest[pivot] / diagonal[pivot])
    return np.arange(len(gram))
