"""What the Compare page's tabs have in common."""

from kviz.experiment.fit import Experiment
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.surface import data_notes
from kviz.stage.nodes import divider
from kviz.stage.protocol import Node, Panel
from kviz.topics.compare.figures import small_surface


def compare_controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        divider(),
        *experiment_controls.model_controls(settings),
        divider(),
    ]


def current_panel(experiment: Experiment) -> Panel:
    points = experiment.points
    figure = small_surface(points, experiment.surface, experiment.rankings["train"].scores, size=7)
    headline = [None if experiment.model.converged_ else "not converged ", *data_notes(points, "train")]
    alt = "The current model's shaded scores and its boundary f = 0, over the training points."
    return Panel(
        name="surface",
        title="Current model, f = 0",
        figure=figure,
        headline=headline,
        tag="training",
        alt=alt,
    )
