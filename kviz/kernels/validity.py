"""Is a similarity a kernel? Only if every Gram matrix is positive semidefinite."""

from collections.abc import Callable, Iterator

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError

WHOLE = 1000  # Up to this many points are checked together.
GROUP = 400  # More are checked in groups of at most this size.


def rounding_level(gram: Matrix) -> float:
    """How far from zero rounding alone may put an eigenvalue of `gram`."""
    return 1e-12 * len(gram) * float(np.abs(gram).max(initial=0.0))


def point_sizes(gram: Matrix) -> Vector:
    """√|K(x, x)| for each point. One near 0 is raised a little, because it may be only rounding error."""
    diagonal = np.abs(gram.diagonal())
    usual = np.median(diagonal) or np.abs(gram).max() or 1.0
    return np.sqrt(np.maximum(diagonal, max(1e-3 * min(usual, 1.0), 1e-300)))


def unit_diagonal(gram: Matrix) -> Matrix:
    """K(x, x′) / √|K(x, x)·K(x′, x′)|. Its eigenvalues have the same signs as those of K.

    In K itself, the rounding in a few huge values can hide a negative eigenvalue among the small ones.
    """
    sizes = point_sizes(gram)
    with np.errstate(over="ignore"):
        return np.clip(gram / sizes / sizes[:, None], -1e100, 1e100)


def is_positive_semidefinite(gram: Matrix) -> bool:
    """Whether no eigenvalue is negative, apart from rounding."""
    scaled = unit_diagonal(gram)
    try:  # Cholesky succeeds just when every eigenvalue is positive, and is far quicker than finding them.
        np.linalg.cholesky(scaled + rounding_level(scaled) * np.eye(len(gram)))
    except np.linalg.LinAlgError:
        return not gram.any()
    return True


def negative_eigenvalue(gram: Matrix) -> float:
    """The least eigenvalue of a matrix that is not positive semidefinite.

    Where rounding hides it, bisection finds the least s for which K + sI is positive semidefinite.
    """
    least, level = float(np.linalg.eigvalsh(gram)[0]), rounding_level(gram)
    if least < -level:
        return least
    too_small, enough = 1e-300, max(2 * level, 1e-300)
    while enough > 1.0001 * too_small:
        shift = too_small**0.5 * enough**0.5
        if is_positive_semidefinite(gram + shift * np.eye(len(gram))):
            enough = shift
        else:
            too_small = shift
    return -enough


def check_kernel(kernel: Callable[[Matrix, Matrix], Matrix], X: Matrix) -> tuple[str, ...]:
    """Raise a KvizError if `kernel` is found not finite or not positive semidefinite on `X`.

    The whole check costs N³. Many points are therefore checked in groups: one negative eigenvalue
    in any group disproves the kernel. The notes that are returned say when that was done.
    """
    X = np.asarray(X, dtype=float)
    if len(X) <= WHOLE:
        _check_gram(kernel(X, X), "these points")
        return ()
    patches = list(_neighbourhoods(X, np.arange(len(X))))
    spread = np.concatenate(patches)[np.linspace(0, len(X) - 1, GROUP).astype(int)]
    for group in (spread, *patches):
        _check_gram(kernel(X[group], X[group]), f"{len(group)} of these points")
    return (f"The kernel was checked on groups of up to {GROUP} points, not on all {len(X):,} together.",)


def check_finite(gram: Matrix) -> None:
    """Raise a KvizError unless sums over `gram` can be computed."""
    if not np.abs(gram).max(initial=0.0) < 1e150:
        raise KvizError(
            "The kernel is not finite on these points, or too large to compute with. "
            "Standardise the data, or change the kernel."
        )


def _check_gram(gram: Matrix, where: str) -> None:
    check_finite(gram)
    if not is_positive_semidefinite(gram):
        raise KvizError(
            f"This is not a kernel: its Gram matrix on {where} has the negative eigenvalue "
            f"{negative_eigenvalue(gram):.3g}, so it is not positive semidefinite. "
            "Try a sum or a product of kernels, such as exp(-d) + dot."
        )


def _neighbourhoods(X: Matrix, rows: Vector) -> Iterator[Vector]:
    """Halve the points along their widest axis until each part is small."""
    if len(rows) <= GROUP:
        yield rows
        return
    widest = np.ptp(X[rows], axis=0).argmax()
    for half in np.array_split(rows[np.argsort(X[rows, widest])], 2):
        yield from _neighbourhoods(X, half)
