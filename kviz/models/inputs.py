"""Checks on what a model is given. Each failure names its cause and its cure."""

from copy import copy
from math import inf
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.kernels.base import Kernel
from kviz.kernels.vector import Gaussian


def checked_points(model: Any, X: Any, *, fitting: bool) -> Any:
    """X as the kernel takes it. When `fitting` it is a copy, and the model notes its number of columns."""
    if not model.kernel_.on_vectors:
        if isinstance(X, str):
            raise KvizError("X must be a list of items. Put a single string in a list.")
        return list(X)
    # scikit-learn's checks take as long as a small fit, so arrays that need none go round them.
    plain = type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size and np.isfinite(X).all()
    if plain and not hasattr(model, "feature_names_in_"):
        if fitting:
            model.n_features_in_ = X.shape[1]
            return X.copy()
        if X.shape[1] == model.n_features_in_:
            return X
    try:
        return validate_data(model, X, reset=fitting, dtype=float, copy=fitting)
    except ValueError as error:
        raise KvizError(str(error)) from error


def classes_and_signs(y: Any, n_points: int) -> tuple[Vector, Vector]:
    """The two classes in order, and y as −1 for the first and +1 for the second."""
    if y is None:
        raise KvizError("Fitting requires y to be passed, but the target y is None. Give the labels.")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu"):
        try:
            y = column_or_1d(y, warn=True)
            with np.errstate(invalid="ignore"):
                check_classification_targets(y)
        except ValueError as error:
            raise KvizError(str(error)) from error
    if len(y) != n_points:
        raise KvizError(f"There are {n_points} points but {len(y)} labels. Give one label for each point.")
    classes = np.unique(y)
    if len(classes) < 2:
        raise KvizError("The training points are all of one class. Add points of the other class.")
    if len(classes) > 2:
        raise KvizError(f"Only binary classification is supported. Choose two of the {len(classes)} classes.")
    return classes, np.where(y == classes[1], 1.0, -1.0)


def positive_number(name: str, value: Any) -> float:
    """`value`, if it is a finite number above 0."""
    if not (isinstance(value, Real) and 0 < float(value) < inf):
        raise KvizError(f"{name} must be a finite number above 0, not {value!r}.")
    return float(value)


def checked_kernel(kernel: Any) -> Any:
    """A private copy, so that changing the kernel later leaves the fitted model alone."""
    if kernel is None:
        return Gaussian()
    if not isinstance(kernel, Kernel):
        raise KvizError(f"kernel must be a kviz kernel, such as kviz.Gaussian(sigma=0.5), not {kernel!r}.")
    kernel.check()
    return copy(kernel)
