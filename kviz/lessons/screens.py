"""Every screen by its name, and the link that leads to it. A tab with stages has a screen for each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from urllib.parse import urlencode

from kviz.experiment.screen_settings import DETAIL, START
from kviz.experiment.setting_types import SettingValue
from kviz.experiment.settings import resolve
from kviz.stage.guide import Guide
from kviz.stage.nodes import anchor
from kviz.stage.protocol import Node, Patch
from kviz.stage.screen import Stages
from kviz.stage.view import View
from kviz.topics.registry import VIEWS


@dataclass(frozen=True)
class ListedScreen:
    view: View
    stage: str = ""

    @property
    def name(self) -> str:
        """As in "thresholds.pairs" and "margins.losses.hinge"."""
        return f"{self.view.name}.{self.stage}" if self.stage else self.view.name

    @property
    def page(self) -> str:
        return self.view.name.partition(".")[0]

    @property
    def title(self) -> str:
        stages = self.view.screens
        if isinstance(stages, Stages) and stages.setting.options:
            return f"{self.view.title}: {stages.setting.options[self.stage]}"
        return self.view.title

    @property
    def _choice(self) -> dict[str, SettingValue]:
        stages = self.view.screens
        return {stages.setting.name: self.stage} if isinstance(stages, Stages) else {}

    @property
    def _example(self) -> Mapping[str, SettingValue]:
        stages = self.view.screens
        return stages.examples.get(self.stage, {}) if isinstance(stages, Stages) else {}

    @property
    def _opening(self) -> dict[str, SettingValue]:
        return {**self.view.example, **self._example, **self._choice, DETAIL.name: False}

    @cached_property
    def guide(self) -> Guide:
        guide = self.view.guide_for(resolve(self._opening, self.view.settings)[0])
        assert guide
        return guide

    @property
    def address(self) -> str:
        """From any other page. A link with settings means the defaults for the rest, so it gives the example's."""
        tab = self.view.name.partition(".")[2]
        query = ({"view": tab} if tab else {}) | (self._opening if self.stage else {})
        values = {name: int(value) if isinstance(value, bool) else value for name, value in query.items()}
        path = "./" if self.page == "playground" else self.page
        return f"{path}?{urlencode(values)}" if values else path

    def link(self, *parts: Node, is_found: bool | None = None) -> Node:
        """A click opens the tab as the user left it, at this stage. A stage with an example of its own shows that."""
        patch = Patch(self._choice, goto=self.view.name)
        if self.view.shows_own_experiment:
            patch = replace(patch, suggested=self._example)
        elif self._example:
            patch = replace(patch, settings={START.name: "example", **self._example, **self._choice})
        return anchor(*parts, href=self.address, patch=patch, is_found=is_found)


@cache
def screens() -> dict[str, ListedScreen]:
    listed = [
        ListedScreen(view, stage)
        for view in VIEWS.values()
        for stage in (view.screens.screens if isinstance(view.screens, Stages) else [""])
    ]
    return {screen.name: screen for screen in listed}
