"""What the three tabs share: the SVM's controls."""

from kviz import settings as shared
from kviz.data.generators import GENERATORS
from kviz.settings import Settings
from kviz.userdata import Data
from kviz.views import choosing
from kviz.views.controls import slider, toggle
from kviz.views.nodes import divider, row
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
