"""`scipy.linalg.solve(A, r, assume_a="pos")`, without the copies and checks that slow a small system."""

import numpy as np
from scipy.linalg import lapack

from kviz.arrays import Matrix, Vector


def solve_positive_definite(A: Matrix, r: Vector) -> Vector:
    """A⁻¹r, by Cholesky's method. A is symmetric, and is overwritten."""
    _, solution, failed = lapack.dposv(A.T, r, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return solution
