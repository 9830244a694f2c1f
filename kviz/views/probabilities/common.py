"""What the three tabs share: the SVM's controls."""

from collections.abc import Iterable

from kviz import settings as shared
from kviz.data.generators import GENERATORS
from kviz.models.base import KernelMachine
from kviz.settings import Settings
from kviz.userdata import Data
from kviz.views import choosing
from kviz.views.controls import slider, toggle
from kviz.views.nodes import divider, row, span, value
from kviz.views.view import Node

NO_FOLDS = "A class has only one point, so Platt uses the SVM's own scores, not cross-validated ones."


def machine_controls(settings: Settings, data: Data, klr: bool) -> list[Node]:
    """The data, the kernel and λ. `klr` adds the bias, which the SVM always has."""
    return [
        *choosing.data_controls(settings, data),
        slider(shared.POSITIVE_SHARE) if settings["data"] in GENERATORS else None,
        divider(),
        *choosing.kernel_controls(settings),
        choosing.lam_slider(settings, svm=True),
        row(toggle(shared.BIAS, "KLR has a bias") if klr else None, toggle(shared.STANDARDIZE)),
        choosing.split_choice(),
    ]


def loss_value(number: float, metric: str | None = None) -> Node:
    """Three decimals, unless a wild sigmoid has made the number too long for its place."""
    return value(number, ".3f" if abs(number) < 100 else ".2g", metric)


def not_converged(models: Iterable[tuple[str, KernelMachine]]) -> list[Node]:
    """A status for the first of the named models that stopped short, or nothing."""
    for name, model in models:
        if not model.converged_:
            return [span(f"{name} did not converge: ", tone="bad"), model.stop_reason_]
    return []
