"""What a view is: settings and data in, a scene out; an event in, a patch out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import AnySetting, Changes, Settings, SettingValue
from kviz.experiment.uploads import Upload
from kviz.experiment.userdata import Data
from kviz.stage.guide import Guide
from kviz.stage.protocol import Event, Node, Patch, Scene
from kviz.stage.protocol.work import ScoreLists
from kviz.stage.screen import Screen, Stages, shown_nodes, shown_scene

Action: TypeAlias = Callable[[Event, Settings, Data], Patch]


@dataclass(frozen=True, kw_only=True)
class View:
    """A tab: its screens, and the settings, data and actions that they share."""

    name: str  # "page.tab", as in links, lessons and saved work
    title: str
    screens: Screen | Stages
    settings: Sequence[AnySetting] = ()
    actions: Mapping[str, Action] = field(default_factory=dict)
    slots: Sequence[str] = ()  # the data slots of its own that a link carries
    shows_slot: Callable[[str, Settings], bool] = lambda slot, settings: True  # a link carries no other
    uploads: Sequence[Upload] = ()  # the places for files of its own
    shows_own_experiment: bool = False  # if not, it has an example too, and opens on that
    example: Mapping[str, SettingValue] = field(default_factory=dict)  # what it opens on
    fixed: Mapping[str, SettingValue] = field(default_factory=dict)  # whatever a link says
    score_lists: ScoreLists | None = None  # if it can show scores that are not the model's
    reading: Callable[[Settings, Data], Changes] | None = None  # the columns that it uses of its own tables
    # Cuts its own tables down to what it plots, for a step or a recording.
    plotted_tables: Callable[[Settings, Data], tuple[Settings, Data]] | None = None
    uses_points: Callable[[Settings], bool] = lambda settings: True  # whether it shows the experiment's data
    reading_line: Callable[[Settings, Data], Sequence[Node]] | None = None  # in place of that data's line
    place: str = ""  # a view that is made for one lesson step names it, so that Back can return there
    tools: Callable[[Settings, Data], Sequence[Node]] | None = None  # beside the tabs
    demonstrations: Sequence[Node] = ()  # their buttons, which Explain offers
    shows_work: bool = True  # a page of lists or a lesson does not, so its link opens no workspace
    link_keys: Callable[[Settings], Sequence[str]] | None = None  # the settings that a link names, if not all

    def screen(self, settings: Settings) -> Screen:
        if isinstance(self.screens, Screen):
            return self.screens
        return self.screens.screens[settings[self.screens.setting]]

    def build(self, settings: Settings, data: Data) -> Scene:
        return shown_scene(self.screen(settings).build(settings, data), in_full=settings[DETAIL])

    def controls(self, settings: Settings, data: Data) -> list[Node]:
        return shown_nodes(self.screen(settings).controls(settings, data), in_full=settings[DETAIL])

    def shown_tools(self, settings: Settings, data: Data) -> list[Node]:
        return shown_nodes(self.tools(settings, data) if self.tools else (), in_full=settings[DETAIL])

    def guide_for(self, settings: Settings) -> Guide | None:
        guide = self.screen(settings).guide
        return guide(settings) if callable(guide) else guide
