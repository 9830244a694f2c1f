"""Demonstrations: ready set-ups beside the tabs, each with a line on what to watch."""

from collections.abc import Callable
from typing import NamedTuple

from kviz.data.dataset import Dataset
from kviz.experiment.screen_settings import START
from kviz.experiment.setting_types import Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.shared_panels.experiment_controls import use_points
from kviz.stage.controls import button
from kviz.stage.nodes import menu, span, strong
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import Action

MAX_BUTTONS = 2  # more would not fit beside the tabs, and go into a menu
_ACTION = "demonstrate"


class Demonstration(NamedTuple):
    """It opens in a copy, so it leaves the user's own experiment alone."""

    title: str
    watch: str
    settings: dict[str, SettingValue]  # those that differ from the defaults
    points: Callable[[], tuple[Dataset, Dataset | None]] | None = None  # special training and test points


class Demonstrations:
    """A view takes `tools` and `actions`."""

    def __init__(self, *listed: Demonstration) -> None:
        self.by_title = {demonstration.title: demonstration for demonstration in listed}
        self.actions: dict[str, Action] = {_ACTION: self._load}

    def tools(self, settings: Settings, data: Data) -> list[Node]:
        listed = self.by_title.values()
        if len(listed) <= MAX_BUTTONS:
            label = span("Demonstrations:" if len(listed) > 1 else "Demonstration:", tone="muted")
            return [label, *(button(d.title, _ACTION, d.title, help=d.watch) for d in listed)]
        items = [
            button(span(strong(d.title), span(f" {d.watch}", tone="muted")), _ACTION, d.title) for d in listed
        ]
        return [menu("Demonstrations", *items)]

    def _load(self, event: Event, settings: Settings, data: Data) -> Patch:
        chosen = self.by_title[event.value]
        special = use_points(*chosen.points()) if chosen.points else Patch()
        changes = {**special.settings, **chosen.settings, START.name: "given"}
        return Patch(changes, data=special.data, replace=True, message=chosen.watch)
