"""The Gram matrix of the training points, sorted so that each class is a block."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.split import sample_rows
from kviz.experiment.cache import cached
from kviz.experiment.sources import Points
from kviz.kernels.base import Kernel
from kviz.topics.kernels.maths.eigenvalues import eigenvalues

MAX_GRAM = 300


@dataclass(frozen=True)
class SortedGram:
    """Training points with the positives first, each class from left to right, and K between them."""

    shown: Dataset
    ids: Vector
    inputs: Matrix
    matrix: Matrix
    eigenvalues: Vector
    typical: Vector  # for a colour scale: the quantiles of K, and a usual K(x, x) with some weight


def sorted_gram(points: Points, kernel: Kernel) -> SortedGram:
    return _sorted_gram(points.train, points.inputs(points.train.X), kernel)


@cached
def _sorted_gram(train: Dataset, inputs: Matrix, kernel: Kernel) -> SortedGram:
    kept = sample_rows(train.y, MAX_GRAM, seed=0)
    ids = kept[np.lexsort((train.X[kept, 0], -train.y[kept]))]
    with np.errstate(all="ignore"):
        matrix = kernel(inputs[ids], inputs[ids])
    values = eigenvalues(matrix)
    typical = np.append([np.median(matrix.diagonal())] * 10, np.quantile(matrix, np.linspace(0, 1, 200)))
    return SortedGram(
        shown=train.take(ids), ids=ids, inputs=inputs[ids], matrix=matrix, eigenvalues=values, typical=typical
    )
