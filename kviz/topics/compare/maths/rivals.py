"""Non-linear models without a kernel, from scikit-learn, and one trial that treats every model alike."""

import sys
import time
import warnings
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from kviz.arrays import Matrix, Vector
from kviz.experiment.sources import Points
from kviz.metrics.ranking import Ranking
from kviz.models.base import KernelMachine

GRID = 100
NETWORK_STEPS = 1000
# Processor time, so that a busy server does not count against a model. On Windows that clock is too coarse.
CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time


class Rival(BaseEstimator):
    """A scikit-learn classifier that answers like a kernel machine. Its inputs are always standardised."""

    def __init__(self, classifier: BaseEstimator) -> None:
        self.classifier = classifier

    def fit(self, X: Matrix, y: Vector) -> Self:
        self.scaler_ = StandardScaler().fit(X)
        self.fitted_ = clone(self.classifier)
        self.converged_ = True
        if isinstance(self.fitted_, MLPClassifier):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                self.fitted_.fit(self.scaler_.transform(X), y)
            self.converged_ = self.fitted_.n_iter_ < self.fitted_.max_iter
        else:
            self.fitted_.fit(self.scaler_.transform(X), y)
        return self

    def decision_function(self, X: Matrix) -> Vector:
        """Log odds where the model has them, as probabilities round to ties. Otherwise the vote, less ½."""
        model = self.fitted_
        X = np.clip(self.scaler_.transform(X), -1e30, 1e30)  # trees work in float32
        if isinstance(model, MLPClassifier):
            hidden, output = model.coefs_
            hidden_bias, output_bias = model.intercepts_
            return np.tanh(X @ hidden + hidden_bias) @ output[:, 0] + output_bias
        if hasattr(model, "decision_function"):
            return model.decision_function(X)
        return model.predict_proba(X)[:, 1] - 0.5

    def surface(self, xs: Vector, ys: Vector) -> Matrix:
        grid = np.stack(np.meshgrid(xs, ys), axis=-1)
        return self.decision_function(grid.reshape(-1, 2)).reshape(grid.shape[:2])


def tree(depth: int) -> Rival:
    return Rival(DecisionTreeClassifier(max_depth=depth, random_state=0))


def forest(trees: int) -> Rival:
    return Rival(RandomForestClassifier(trees, random_state=0))


def boosted(rounds: int, depth: int) -> Rival:
    return Rival(GradientBoostingClassifier(n_estimators=rounds, max_depth=depth, random_state=0))


def network(units: int, penalty: float) -> Rival:
    """One hidden layer of tanh units."""
    classifier = MLPClassifier(
        hidden_layer_sizes=(units,),
        activation="tanh",
        alpha=penalty,
        solver="lbfgs",
        max_iter=NETWORK_STEPS,
        random_state=0,
    )
    return Rival(classifier)


class Trial(NamedTuple):
    rankings: dict[str, Ranking]  # by split
    surface: Matrix
    seconds: float  # to fit
    converged: bool


def trial(model: KernelMachine | Rival, points: Points) -> Trial:
    """Fit and measure. A quick fit is timed three times, since the first includes warming up."""
    X = points.inputs(points.train.X)
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.02:
        fitted = clone(model)
        start = CLOCK()
        fitted.fit(X, points.train.y)
        times.append(CLOCK() - start)
    rankings = {
        name: Ranking(part.y, fitted.decision_function(points.inputs(part.X)))
        for name, part in (("train", points.train), ("test", points.test))
        if part is not None
    }
    return Trial(
        rankings=rankings,
        surface=points.surface(fitted, GRID),
        seconds=min(times),
        converged=fitted.converged_,
    )
