"""The kernel's controls, for the tabs that fit no model."""

from kviz.experiment.catalogue import DEGREE, OFFSET, SIGMA
from kviz.experiment.setting_types import Settings
from kviz.shared_panels import experiment_controls
from kviz.stage.node_text import elements
from kviz.stage.protocol import Node

ENDS = {
    SIGMA.name: ("narrow", "wide"),
    DEGREE.name: ("few features", "many features"),
    OFFSET.name: ("power M only", "lower powers too"),
}


def kernel_controls(settings: Settings) -> list[Node]:
    """The usual controls. The sliders' ends describe the kernel, because these tabs show no boundary."""
    controls = experiment_controls.kernel_controls(settings)
    for node in elements(controls):
        if node["kind"] == "slider" and node["setting"] in ENDS:
            node["ends"] = ENDS[node["setting"]]
    return controls
