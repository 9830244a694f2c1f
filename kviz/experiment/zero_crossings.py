"""Where a surface on a grid passes through zero."""

import numpy as np

from kviz.arrays import Matrix, Vector


def zero_crossings(xs: Vector, ys: Vector, z: Matrix) -> Matrix:
    """The places where a surface (len(ys) × len(xs)) changes sign between neighbours that are not NaN."""
    return np.vstack([_along_rows(xs, ys, z), _along_rows(ys, xs, z.T)[:, ::-1]])


def _along_rows(along: Vector, across: Vector, z: Matrix) -> Matrix:
    below, above = z < 0, z >= 0
    j, i = np.nonzero((below[:, :-1] & above[:, 1:]) | (above[:, :-1] & below[:, 1:]))
    share = z[j, i] / (z[j, i] - z[j, i + 1])
    return np.column_stack([along[i] + share * (along[i + 1] - along[i]), across[j]])
