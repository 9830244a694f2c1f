"""What the Compare page's tabs have in common."""

from kviz import settings as shared
from kviz.experiment import Experiment
from kviz.figures.compare import small_surface
from kviz.settings import Settings
from kviz.userdata import Data
from kviz.views import choosing
from kviz.views.nodes import divider
from kviz.views.surface import data_notes
from kviz.views.view import Node, Panel

# The setting that makes each kernel more or less flexible.
KERNEL_SETTING = {"gaussian": shared.SIGMA, "polynomial": shared.DEGREE}


def experiment_controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *choosing.data_controls(settings, data),
        divider(),
        *choosing.model_controls(settings),
        divider(),
    ]


def current_panel(experiment: Experiment) -> Panel:
    points = experiment.points
    figure = small_surface(points, experiment.surface, experiment.rankings["train"].scores, size=7)
    headline = [None if experiment.model.converged_ else "not converged ", *data_notes(points, "train")]
    alt = "The current model's shaded scores and its boundary f = 0, over the training points."
    return Panel("surface", "Current model, f = 0", figure, headline=headline, tag="training", alt=alt)
