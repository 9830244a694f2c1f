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
    level = rounding_level(gram)
    try:  # Cholesky succeeds just when every eigenvalue is positive, and is far quicker than finding them.
        np.linalg.cholesky(gram + level * np.eye(len(gram)))
    except np.linalg.LinAlgError:
        least = np.linalg.eigvalsh(gram)[0]
        if least < -level:
            raise KvizError(
                f"This is not a kernel: its Gram matrix on {where} has the negative eigenvalue {least:.3g}, "
                "so it is not positive semidefinite. Try a sum or a product of kernels, "
                "such as exp(-d) + dot."
            ) from None


def _neighbourhoods(X: Matrix, rows: Vector) -> Iterator[Vector]:
    """Halve the points along their widest axis until each part is small."""
    if len(rows) <= GROUP:
        yield rows
        return
    widest = np.ptp(X[rows], axis=0).argmax()
    for half in np.array_split(rows[np.argsort(X[rows, widest])], 2):
        yield from _neighbourhoods(X, half)
