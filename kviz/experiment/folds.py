"""The folds of cross-validation."""

import numpy as np
from sklearn.model_selection import StratifiedKFold

from kviz.arrays import Vector
from kviz.errors import KvizError

FOLDS = 5


def fold_count(y: Vector) -> int:
    """Five, or fewer where that would leave a fold without one of the classes."""
    rarest = int(min(np.sum(y > 0), np.sum(y < 0)))
    if rarest < 2:
        raise KvizError("Cross-validation needs at least 2 training points of each class. Add more points.")
    return min(FOLDS, rarest)


def fold_rows(y: Vector) -> list[tuple[Vector, Vector]]:
    """For each stratified fold, the rows that are kept for training and the rows that are held out."""
    return list(StratifiedKFold(fold_count(y), shuffle=True, random_state=0).split(y, y))
