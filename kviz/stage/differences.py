"""Writes arrays in a form that compresses well. web/differences.js reads it.

Neighbouring counts, and neighbouring values of a surface, are alike. Their differences are small, so all but
the lowest byte of each is nearly always zero.
"""

import numpy as np

from kviz.arrays import Matrix

LEVELS = 512  # for each unit of a rounded surface, or for its whole range if that is smaller


def difference_bytes(whole_numbers: np.ndarray) -> bytes:
    """The differences along one axis or two: first all their lowest bytes, then all their second bytes, and so on.

    They wrap around at 32 bits. The sign is the lowest bit, and high bytes that are all zero are left out.
    """
    differences = whole_numbers.astype(np.int32)
    differences[1:] -= differences[:-1].copy()
    if differences.ndim == 2:
        differences[:, 1:] -= differences[:, :-1].copy()
    folded = ((differences << 1) ^ (differences >> 31)).astype("<u4").ravel()
    width = (int(folded.max()).bit_length() + 7) // 8
    return folded.view(np.uint8).reshape(-1, 4).T[:width].tobytes()


def rounded_surface(z: Matrix) -> tuple[Matrix, float] | None:
    """Whole numbers k and a step, with z ≈ sinh(k · step). None if they cannot describe this surface.

    sinh keeps the detail near 0 beside a polynomial's huge corners. No value loses its sign, because far from
    the points a narrow Gaussian's boundary depends on the signs of tiny values.
    """
    stretched = np.arcsinh(z)
    if not np.isfinite(stretched).all():
        return None
    step = min(1.0, float(np.ptp(stretched))) / LEVELS
    if np.abs(stretched).max() >= step * 2**23:
        return None
    levels = np.rint(stretched / np.float64(step))
    return np.where(levels == 0, np.sign(z), levels), step
