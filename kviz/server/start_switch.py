"""The switch between a tab's example and the user's own data."""

from kviz.experiment.screen_settings import START
from kviz.experiment.setting_types import Settings
from kviz.stage.controls import button
from kviz.stage.nodes import row
from kviz.stage.protocol import Node, Patch
from kviz.stage.view import View

_HELP = {
    "example": "Show this tab's example. Press again to drop the changes that you made to it.",
    "mine": "Show the data and the model of the Playground. Press again to drop the changes that you made here.",
}


def start_switch(view: View, settings: Settings) -> Node:
    start = settings[START]
    if view.name == "lessons" or (view.shows_own_experiment and start == "mine"):
        return None
    if view.shows_own_experiment:
        return button("‹ Back to my experiment", Patch({START.name: "mine"}), primary=True)
    return row(
        *(
            button(
                label,
                Patch({START.name: name}, replace=name == start),
                pressed=name == start,
                help=_HELP[name],
            )
            for name, label in (("example", "Example"), ("mine", "My data"))
        )
    )
