"""Made-up data in the plane.

Point n depends only on the seed, n and the share of positives, so a larger N keeps the earlier points.
Links rely on these streams: `RandomState` is frozen, and the shapes must not change either.
"""

from collections.abc import Callable
from numbers import Integral, Real

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.errors import KvizError

MAX_POINTS = 10_000_000

# A shape takes the labels and N × 3 uniform numbers, and gives the points before any noise.
Shape = Callable[[Vector, Matrix], Matrix]


def _polar(radius: Vector | float, angle: Vector) -> Matrix:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _moons(y: Vector, uniform: Matrix) -> Matrix:
    arc = _polar(1.0, np.pi * uniform[:, 0])
    return np.where(y[:, None] > 0, np.array([1.0, 0.5]) - arc, arc)


def _circles(y: Vector, uniform: Matrix) -> Matrix:
    return _polar(np.where(y > 0, 0.5, 1.0), 2 * np.pi * uniform[:, 0])


def _board(y: Vector, uniform: Matrix, cells: int) -> Matrix:
    """Uniform on the squares of each point's own colour, on a board that covers [−1, 1]²."""
    across = cells * uniform[:, 0]
    row = 2 * np.floor(cells // 2 * uniform[:, 1]) + (np.floor(across) + (y < 0)) % 2
    return np.column_stack([across, row + uniform[:, 2]]) * 2 / cells - 1


def _xor(y: Vector, uniform: Matrix) -> Matrix:
    return _board(y, uniform, cells=2)


def _checkerboard(y: Vector, uniform: Matrix) -> Matrix:
    return 3 * _board(y, uniform, cells=4)


def _blobs(y: Vector, uniform: Matrix) -> Matrix:
    """Two centres that are three standard deviations apart at noise 0.25."""
    return np.column_stack([0.375 * y, np.zeros(len(y))])


def _spirals(y: Vector, uniform: Matrix) -> Matrix:
    """Two arms, one unit apart. The square root spreads the points evenly along them."""
    radius = np.sqrt(0.1 + 8.9 * uniform[:, 0])
    return _polar(y * radius, np.pi * radius)


def _noise(y: Vector, uniform: Matrix) -> Matrix:
    return 2 * uniform[:, :2] - 1


GENERATORS: dict[str, Shape] = {
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "blobs": _blobs,
    "spirals": _spirals,
    "checkerboard": _checkerboard,
    "noise": _noise,
}


def make_dataset(
    name: str = "moons", n: int = 200, noise: float = 0.25, positive_share: float = 0.5, seed: int = 0
) -> Dataset:
    """`n` points of a named shape, each moved by Gaussian noise with standard deviation `noise`."""
    if name not in GENERATORS:
        raise KvizError(f"There is no data set called {name!r}. Choose one of: {', '.join(GENERATORS)}.")
    if not (isinstance(noise, Real) and 0 <= noise < np.inf):
        raise KvizError(f"The noise must be a number, 0 or more, not {noise!r}.")
    y, uniform, normal = _draw(n, positive_share, seed)
    return Dataset(GENERATORS[name](y, uniform) + noise * normal, y, name=name)


def blobs(distance: float, n: int = 200, seed: int = 0) -> Dataset:
    """Two unit Gaussians, `distance` apart along x₁, with the positive one on the right."""
    y, _, normal = _draw(n, 0.5, seed)
    return Dataset(normal + np.outer(y, [distance / 2, 0]), y, name="blobs")


def _draw(n: int, positive_share: float, seed: int) -> tuple[Vector, Matrix, Matrix]:
    """Labels, uniform numbers and normal numbers. Each has its own stream, filled point by point."""
    if not (isinstance(n, Integral) and 1 <= n <= MAX_POINTS):
        raise KvizError(f"The number of points must be a whole number from 1 to {MAX_POINTS:,}, not {n!r}.")
    if not (isinstance(positive_share, Real) and 0 <= positive_share <= 1):
        raise KvizError(f"The share of positives must be from 0 to 1, not {positive_share!r}.")
    if not (isinstance(seed, Integral) and 0 <= seed < 2**32):
        raise KvizError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
    positives_so_far = np.floor(np.arange(n + 1) * float(positive_share) + 0.5)
    y = np.where(np.diff(positives_so_far) > 0, 1, -1)
    uniform = np.random.RandomState([seed, 0]).random_sample((n, 3))
    normal = np.random.RandomState([seed, 1]).standard_normal((n, 2))
    return y, uniform, normal
