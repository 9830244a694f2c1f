"""What the three kernel machines share: labels, input checks, scores and surfaces."""

from copy import copy
from math import inf
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.linalg import lapack
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.kernels.base import Kernel, blocks, take
from kviz.kernels.vector import FiniteKernel, Gaussian
from kviz.models.solvers.convergence import Stop, explain
from kviz.models.solvers.gram import Bias, Expansion, FactoredGram, Gram, WholeGram

LARGEST_SCORE = 1e300
LARGEST_ERROR = 0.1  # a bound on the rounding in a score; the rounding itself is usually far smaller


class KernelMachine(ClassifierMixin, BaseEstimator):
    """A binary classifier with scores f(x) = Σₙ dual_coef_[n]·K(xₙ, x) + intercept_.

    After `fit`, `converged_` says whether the optimum was reached. If not, `stop_reason_` says why.
    """

    kernel: Kernel | None

    def _bias(self) -> Bias:
        raise NotImplementedError

    def _solve(self, gram: Gram, y: Vector) -> tuple[Expansion, Stop | None]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to N points. Of the two labels in y, the greater is the positive class."""
        self.kernel_ = _usable(self.kernel)
        self.X_fit_, signs = self._training_data(X, y)
        with np.errstate(all="ignore"):
            gram, flaw = _gram(self.kernel_, self.X_fit_, self._bias())
            f, stop = self._solve(gram, signs)
            if isinstance(gram, WholeGram) and gram.rounding() * np.abs(f.coef).sum() > LARGEST_ERROR:
                stop = stop or Stop.PRECISION
        if not (np.isfinite(f.coef).all() and np.isfinite(f.weights).all()):
            f, stop = gram.zero(), Stop.PRECISION
        stop = flaw or stop
        self.dual_coef_, self.intercept_ = f.coef, f.bias
        if flaw is Stop.OVERFLOW:
            self.dual_coef_ = np.zeros(len(signs))
        self._weights = f.weights[:-1] if isinstance(gram, FactoredGram) and not flaw else None
        self.converged_ = stop is None
        self.stop_reason_ = stop and explain(stop, self.kernel_, self.X_fit_)
        return self

    def decision_function(self, X: Any) -> Vector:
        """The score f(x) of each point."""
        check_is_fitted(self)
        X = self._inputs(X, reset=False)
        with np.errstate(all="ignore"):
            if self._weights is None:
                scores = self.kernel_.weighted_sum(*self._terms(), X)
            else:
                parts = blocks(len(X), len(self._weights))
                scores = np.concatenate([self.kernel_.features(X[rows]) @ self._weights for rows in parts])
        return _finite(scores + self.intercept_)

    def predict(self, X: Any) -> Vector:
        """The positive class where f(x) ≥ 0."""
        positive = self.decision_function(X) >= 0
        return self.classes_[positive.astype(int)]

    def surface(self, xs: Any, ys: Any) -> Matrix:
        """Scores on a grid in the plane: len(ys) × len(xs)."""
        check_is_fitted(self)
        if not self.kernel_.on_vectors or self.n_features_in_ != 2:
            raise KvizError("A surface needs a model that was fitted on exactly two features.")
        xs, ys = np.asarray(xs, dtype=float), np.asarray(ys, dtype=float)
        if not all(axis.ndim == 1 and np.isfinite(axis).all() for axis in (xs, ys)):
            raise KvizError("xs and ys must each be a flat list of finite numbers, as from numpy.linspace.")
        with np.errstate(all="ignore"):
            if self._weights is None:
                scores = self.kernel_.surface(*self._terms(), xs, ys)
            else:
                scores = self.kernel_.feature_surface(self._weights, xs, ys)
        return _finite(scores + self.intercept_)

    def set_params(self, **params: Any) -> Self:
        if params.get("kernel", self.kernel) is None and any(name.startswith("kernel__") for name in params):
            params["kernel"] = Gaussian()
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "dual_coef_")

    def _terms(self) -> tuple[Any, Vector]:
        used = np.flatnonzero(self.dual_coef_)
        return take(self.X_fit_, used), self.dual_coef_[used]

    def _inputs(self, X: Any, reset: bool) -> Any:
        if not self.kernel_.on_vectors:
            if isinstance(X, str):
                raise KvizError("X must be a list of items. Put a single string in a list.")
            return list(X)
        # scikit-learn's checks take as long as a small fit, so arrays that need none go round them.
        plain = type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size and np.isfinite(X).all()
        if plain and not hasattr(self, "feature_names_in_"):
            if reset:
                self.n_features_in_ = X.shape[1]
                return X.copy()
            if X.shape[1] == self.n_features_in_:
                return X
        try:
            return validate_data(self, X, reset=reset, dtype=float, copy=reset)
        except ValueError as error:
            raise KvizError(str(error)) from error

    def _training_data(self, X: Any, y: Any) -> tuple[Any, Vector]:
        X = self._inputs(X, reset=True)
        if y is None:
            raise KvizError("Fitting requires y to be passed, but the target y is None. Give the labels.")
        if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu"):
            try:
                y = column_or_1d(y, warn=True)
                with np.errstate(invalid="ignore"):
                    check_classification_targets(y)
            except ValueError as error:
                raise KvizError(str(error)) from error
        if len(y) != len(X):
            raise KvizError(f"There are {len(X)} points but {len(y)} labels. Give one label for each point.")
        self.classes_ = np.unique(y)
        if len(self.classes_) < 2:
            raise KvizError("The training points are all of one class. Add points of the other class.")
        if len(self.classes_) > 2:
            raise KvizError(
                f"Only binary classification is supported. Choose two of the {len(self.classes_)} classes."
            )
        return X, np.where(y == self.classes_[1], 1.0, -1.0)


def positive(name: str, value: Any) -> float:
    """`value`, if it is a finite number above 0."""
    if not (isinstance(value, Real) and 0 < float(value) < inf):
        raise KvizError(f"{name} must be a finite number above 0, not {value!r}.")
    return float(value)


def _usable(kernel: Any) -> Any:
    """A private copy, so that changing the kernel later leaves the fitted model alone."""
    if kernel is None:
        return Gaussian()
    if not isinstance(kernel, Kernel):
        raise KvizError(f"kernel must be a kviz kernel, such as kviz.Gaussian(sigma=0.5), not {kernel!r}.")
    kernel.check()
    return copy(kernel)


def _gram(kernel: Kernel, X: Any, bias: Bias) -> tuple[Gram, Stop | None]:
    """The Gram matrix, and what is wrong with it. One that overflows is replaced by zeros."""
    overflowed = FactoredGram(np.zeros((len(X), 0)), bias), Stop.OVERFLOW
    # At a high degree the sum over K cancels to mere rounding, while the features keep their precision.
    if isinstance(kernel, FiniteKernel) and kernel.feature_count(X.shape[1]) <= max(150, len(X) / 2):
        Z = kernel.features(X)
        return (FactoredGram(Z, bias), None) if np.abs(Z).max() < 1e140 else overflowed
    gram = WholeGram(kernel, X, bias)
    if isinstance(kernel, Gaussian):
        return gram, None
    largest = np.maximum(gram.matrix.max(), -gram.matrix.min())
    if not largest < 1e280:
        return overflowed
    if kernel.always_valid:
        return gram, None
    _, failed = lapack.dpotrf(gram.shifted(1e-9 * largest + 1e-50), lower=True, clean=False, overwrite_a=True)
    gram.indefinite = bool(failed)
    return gram, Stop.NOT_A_KERNEL if failed else None


def _finite(scores: Vector) -> Vector:
    """Far from the training points a polynomial can overflow. Such a score keeps its sign, if it has one."""
    if np.isfinite(scores).all():
        return scores
    return np.nan_to_num(scores, posinf=LARGEST_SCORE, neginf=-LARGEST_SCORE)
