"""Settings and data in; a fitted model, its surface and its rankings out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.settings import Settings
from kviz.experiment.sources import Points, load, missing_classes
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.kernels.formula import Formula
from kviz.kernels.validity import check_kernel
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.metrics.ranking import Ranking
from kviz.models.logistic import KernelLogistic
from kviz.models.platt import Platt, cross_validated_scores, fit_platt
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM

# Each kernel's class, and the settings that are its arguments.
KERNEL_TYPES: dict[str, tuple[type[Kernel], tuple[str, ...]]] = {
    "linear": (Linear, ()),
    "polynomial": (Polynomial, ("degree", "offset")),
    "gaussian": (Gaussian, ("sigma",)),
    "formula": (Formula, ("formula",)),
}
HEAVY_POINTS = 500  # above this many training points, a fit goes to a worker
HEAVY_TEST_POINTS = 5000


def cost_of(lam: float) -> float:
    """The SVM's C for a given λ."""
    return 1 / (2 * lam)


def make_kernel(settings: Settings) -> Kernel:
    kind, arguments = KERNEL_TYPES[settings["kernel"]]
    return kind(*(settings[name] for name in arguments))


def make_model(settings: Settings) -> KernelRidge | KernelLogistic | SVM:
    kernel = make_kernel(settings)
    if settings["model"] in ("svm", "platt"):
        return SVM(kernel, C=cost_of(settings["lam"]))
    kind = KernelRidge if settings["model"] == "ridge" else KernelLogistic
    return kind(kernel, lam=settings["lam"], bias=settings["bias"])


class Fit(NamedTuple):
    model: Any
    rankings: dict[str, Ranking]  # by split: "train", and "test" if there are test points
    surface: Matrix
    sigmoid: Platt | None


@dataclass(frozen=True)
class Experiment:
    points: Points
    model: Any
    rankings: dict[str, Ranking]
    surface: Matrix
    sigmoid: Platt | None  # for the models that give probabilities

    @cached_property
    def grid(self) -> tuple[Vector, Vector, Matrix]:
        """xs, ys and the scores over them."""
        return *self.points.grid(len(self.surface)), self.surface


def two_class_points(settings: Settings, data: Data) -> Points:
    points = load(settings, data)
    if problem := missing_classes(points.train):
        raise KvizError(problem)
    return points


def run(settings: Settings, data: Data) -> Experiment:
    """Fit the model that the settings describe. Results are cached, and τ plays no part."""
    return run_on(two_class_points(settings, data), settings)


def is_heavy(points: Points, settings: Settings) -> bool:
    """Whether fits to these points belong in a worker."""
    heavy = len(points.train.y) > HEAVY_POINTS or len(points.part("test").y) > HEAVY_TEST_POINTS
    return heavy or (settings["kernel"] == "formula" and len(points.train.y) > HEAVY_POINTS // 2)


def run_on(points: Points, settings: Settings) -> Experiment:
    heavy = is_heavy(points, settings)
    arguments = points.train, points.test, points.box, points.standardize
    fit = jobs.result(_fit, *arguments, make_model(settings), settings["model"] == "platt", heavy=heavy)
    return Experiment(points, *fit)


def _fit(train: Any, test: Any, box: Any, standardize: bool, model: Any, platt: bool) -> Fit:
    points = Points(train, test, box, standardize=standardize)
    X, y = points.inputs(train.X), train.y
    if isinstance(model.kernel, Formula):
        check_kernel(model.kernel, X)
    fitted = clone(model).fit(X, y)
    parts = {"train": train} if test is None else {"train": train, "test": test}
    rankings = {name: Ranking(p.y, fitted.decision_function(points.inputs(p.X))) for name, p in parts.items()}
    sigmoid = Platt(1.0, 0.0) if isinstance(model, KernelLogistic) else None
    if platt:
        sigmoid = fit_platt(cross_validated_scores(model, X, y), y)
    return Fit(fitted, rankings, points.surface(fitted, grid_size(points, model.kernel)), sigmoid)


def grid_size(points: Points, kernel: Kernel) -> int:
    """Finer for a narrow Gaussian, whose bumps would fall between the lines; coarser for a typed kernel."""
    if not isinstance(kernel, Gaussian):
        return 100 if isinstance(kernel, Formula) else 160
    widths = np.ptp(points.box, axis=1) / points.scaling[1] / np.sqrt(kernel.sigma)
    return int(np.clip(3 * widths.max(), 160, 400))
