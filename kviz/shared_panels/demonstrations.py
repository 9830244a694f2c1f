"""Demonstrations: ready set-ups in a menu, each with a line on what to watch."""

from collections.abc import Callable
from typing import NamedTuple

from kviz.data.dataset import Dataset
from kviz.experiment.screen_settings import DETAIL, HINT
from kviz.experiment.setting_types import Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.shared_panels.experiment_controls import use_points
from kviz.stage.controls import button
from kviz.stage.nodes import span, strong
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import Action

_ACTION = "demonstrate"


class Demonstration(NamedTuple):
    """It opens as the tab's example or in a new workspace, so it leaves the user's experiment alone."""

    id: str  # its button is "demonstrate.<id>"
    title: str
    watch: str
    settings: dict[str, SettingValue]  # those that differ from the defaults; "detail" is on unless they say
    points: Callable[[], tuple[Dataset, Dataset | None]] | None = None  # special training and test points


class Demonstrations:
    """A view takes `buttons` and `actions`."""

    def __init__(self, *listed: Demonstration) -> None:
        self.by_id = {demonstration.id: demonstration for demonstration in listed}
        self.actions: dict[str, Action] = {_ACTION: self._load}
        self.buttons: list[Node] = [
            button(span(strong(one.title), span(f" {one.watch}", tone="muted")), _ACTION, one.id)
            for one in listed
        ]

    def _load(self, event: Event, settings: Settings, data: Data) -> Patch:
        chosen = self.by_id[event.value]
        special = use_points(*chosen.points()) if chosen.points else Patch()
        changes = {**special.settings, DETAIL.name: True, **chosen.settings, HINT.name: chosen.watch}
        return Patch(changes, data=special.data, replace=True, keeps_earlier=True)
