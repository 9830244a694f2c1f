"""The browser's whole state, and the rules by which web/session.js divides it among the tabs."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

from kviz.experiment.setting_types import SettingValue
from kviz.experiment.userdata import Data

Start: TypeAlias = Literal["example", "mine", "given"]


class TabCopy(TypedDict):
    """A tab's differences from where it starts. None stands for the default, or for an empty slot."""

    start: Start
    screen: Mapping[str, SettingValue]  # `hide`, `large` and `detail`
    settings: Mapping[str, SettingValue | None]
    data: Data


class Work(TypedDict):
    """The user's own experiment, and the copy that each tab shows."""

    settings: Mapping[str, SettingValue]
    data: Data
    tabs: dict[str, TabCopy]


class ScoreLists(TypedDict):
    """The setting that chooses a view's list of scores. Each list has its own τ."""

    setting: str
    names: Mapping[str, str]  # the list for each of the setting's values, apart from the model's


class ViewRules(TypedDict):
    own: bool  # it shows the user's own experiment, and not a copy
    example: Mapping[str, SettingValue]
    settings: Sequence[str]  # what a link to it resets, if it is `own`
    slots: Sequence[str]
    score_lists: ScoreLists | None


class Rules(TypedDict):
    views: dict[str, ViewRules]
    first_experiment: Mapping[str, SettingValue]  # the user's own, until it is changed
    source_slots: dict[str, Sequence[str]]  # the slots that each value of `data` uses
