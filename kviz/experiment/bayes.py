"""The best possible classifier for generated data: it predicts the class that is more likely at x.

A class's density is its shape, convolved with the Gaussian noise. The shape is put in fine bins, and the noise
acts on each axis apart, so the convolution is two matrix products.
"""

from collections.abc import Callable
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.special import ndtr, ndtri
from scipy.stats import qmc

from kviz.arrays import Matrix, Vector
from kviz.data.generators import GENERATORS
from kviz.experiment.cache import cached
from kviz.metrics.ranking import Ranking

SHAPE_POINTS = 2**17
SHAPE_BINS = 512
CELLS = 160  # about so many along each axis of the grid over which errors are summed
NOISE_REACH = 4.0  # in standard deviations
COUNTED_POINTS = 2**11  # of each class, where the cells cannot give a model's error
LEAST_DRAWN_NOISE = 0.05  # with less, the densities between the classes underflow


class Distribution(NamedTuple):
    generator: str
    noise: float
    positive_share: float


class Cells(NamedTuple):
    """The probability that a new point is of a class and falls in a cell: len(centres) × len(centres)."""

    centres: Vector  # the same on both axes
    positive: Matrix
    negative: Matrix

    @property
    def bayes_error(self) -> float:
        """The lowest possible error: the probability of the less likely class, summed over the cells."""
        return float(np.minimum(self.positive, self.negative).sum())

    @property
    def width(self) -> float:
        return float(self.centres[1] - self.centres[0])

    def error_of(self, says_positive: Matrix) -> float:
        """The error on new points of a classifier that gives these predictions in the cells."""
        return float(np.where(says_positive, self.negative, self.positive).sum())


class _Shape(NamedTuple):
    """One class before any noise: weights[j, i] of it lies at (xs[i], ys[j])."""

    xs: Vector
    ys: Vector
    weights: Matrix


class _Shapes(NamedTuple):
    positive: _Shape
    negative: _Shape
    low: float  # both lie in the square [low, high]²
    high: float


@cache
def _shapes(generator: str) -> _Shapes:
    uniform = qmc.Sobol(3, scramble=False).random(SHAPE_POINTS) + 0.5 / SHAPE_POINTS
    positive, negative = (GENERATORS[generator](np.full(SHAPE_POINTS, y), uniform) for y in (1, -1))
    low = round(float(min(positive.min(), negative.min())), 3)
    high = round(float(max(positive.max(), negative.max())), 3)
    return _Shapes(_binned(positive, low, high), _binned(negative, low, high), low, high)


def _binned(X: Matrix, low: float, high: float) -> _Shape:
    """The points as a histogram. Each column and row stands at the mean of its points, and none is empty."""
    bins = np.clip(((X - low) / (high - low) * SHAPE_BINS).astype(int), 0, SHAPE_BINS - 1)
    cells = bins[:, 1] * SHAPE_BINS + bins[:, 0]
    counts = np.bincount(cells, minlength=SHAPE_BINS**2).reshape(SHAPE_BINS, SHAPE_BINS)
    in_columns, in_rows = counts.sum(axis=0), counts.sum(axis=1)
    columns, rows = np.flatnonzero(in_columns), np.flatnonzero(in_rows)
    return _Shape(
        xs=np.bincount(bins[:, 0], X[:, 0])[columns] / in_columns[columns],
        ys=np.bincount(bins[:, 1], X[:, 1])[rows] / in_rows[rows],
        weights=counts[np.ix_(rows, columns)] / len(X),
    )


def _cell_edges(low: float, high: float, noise: float) -> Vector:
    """The cells' edges along one axis. They include the shape's quarters, where a board's squares meet."""
    span, reach = high - low, NOISE_REACH * noise
    inside = 4 * ceil(CELLS * span / (span + 2 * reach) / 4)
    outside = ceil(reach / span * inside) + 1
    return low + span / inside * np.arange(-outside, inside + outside + 1)


@cached
def cells_of(distribution: Distribution) -> Cells:
    shapes, share = _shapes(distribution.generator), distribution.positive_share
    edges = _cell_edges(shapes.low, shapes.high, distribution.noise)
    noise = max(distribution.noise, 1e-12)

    def spread(places: Vector) -> Matrix:
        return np.diff(ndtr((edges[:, None] - places) / noise), axis=0)

    def probabilities(shape: _Shape) -> Matrix:
        found = spread(shape.ys) @ shape.weights @ spread(shape.xs).T
        return found / found.sum()

    return Cells(
        centres=(edges[:-1] + edges[1:]) / 2,
        positive=share * probabilities(shapes.positive),
        negative=(1 - share) * probabilities(shapes.negative),
    )


def best_predictions(distribution: Distribution, X: Matrix) -> Vector:
    """Whether the best classifier predicts positive at each place."""
    cells = cells_of(distribution)
    places = np.rint((X - cells.centres[0]) / cells.width).astype(int)
    columns, rows = np.clip(places, 0, len(cells.centres) - 1).T
    return _best_in_cells(distribution)[rows, columns]


@cached
def _best_in_cells(distribution: Distribution) -> Matrix:
    """The best prediction in each cell. A cell in which neither class occurs copies the nearest other one."""
    cells = cells_of(distribution)
    is_empty = cells.positive + cells.negative == 0
    rows, columns = distance_transform_edt(is_empty, return_distances=False, return_indices=True)
    return (cells.positive >= cells.negative)[rows, columns]


def true_error(
    distribution: Distribution,
    *,
    scores: Callable[[Matrix], Vector],
    surface: Callable[[Vector, Vector], Matrix] | None,
) -> float:
    """A model's error at τ = 0 on unlimited new points. Both functions take places in the data's own units.

    It is summed over the cells. With less noise than a cell is wide, a boundary can pass between a cell's
    centre and its points. Then, and without a `surface`, it is counted on evenly spread points.
    """
    cells, share = cells_of(distribution), distribution.positive_share
    if surface and distribution.noise >= cells.width:
        return cells.error_of(surface(cells.centres, cells.centres) >= 0)
    positives, negatives = _evenly_spread(distribution.generator, distribution.noise)
    counted = share * np.mean(scores(positives) < 0) + (1 - share) * np.mean(scores(negatives) >= 0)
    return max(float(counted), cells.bayes_error)


@cached
def _evenly_spread(generator: str, noise: float) -> tuple[Matrix, Matrix]:
    """Positive points and negative points from a Sobol sequence, which vary less than random ones."""
    uniform = qmc.Sobol(5, scramble=False).random(COUNTED_POINTS) + 0.5 / COUNTED_POINTS
    moves = noise * ndtri(uniform[:, 3:])
    positives, negatives = (
        GENERATORS[generator](np.full(COUNTED_POINTS, y), uniform[:, :3]) for y in (1, -1)
    )
    return positives + moves, negatives + moves


@cached
def bayes_auc(distribution: Distribution) -> float:
    """The highest possible AUC: that of the score P(positive | x)."""
    cells = cells_of(distribution)
    used = cells.positive + cells.negative > 0
    positive, negative = cells.positive[used], cells.negative[used]
    scores = np.tile(positive / (positive + negative), 2)
    return Ranking(np.repeat([1, -1], len(positive)), scores, np.append(positive, negative)).auc


@cached
def log_odds(distribution: Distribution, xs: Vector, ys: Vector) -> Matrix:
    """log P(positive | x) − log P(negative | x), as len(ys) × len(xs). The best boundary is where it is 0.

    Without noise, many boundaries are perfect. This then gives the one for a little noise.
    """
    shapes, share = _shapes(distribution.generator), distribution.positive_share
    noise = max(distribution.noise, LEAST_DRAWN_NOISE)

    def spread(grid: Vector, places: Vector) -> Matrix:
        return np.exp(np.maximum(-0.5 * ((grid[:, None] - places) / noise) ** 2, -340))

    def log_density(shape: _Shape) -> Matrix:
        return np.log(spread(ys, shape.ys) @ shape.weights @ spread(xs, shape.xs).T)

    return log_density(shapes.positive) - log_density(shapes.negative) + np.log(share / (1 - share))
