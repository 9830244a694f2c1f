"""The records of a user's work, and the rules by which web/work.js divides settings among their owners."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from kviz.experiment.setting_types import SettingValue
from kviz.experiment.userdata import Data


class Setup(TypedDict):
    """Data and a model: the user's experiment, or a tab's example. A missing setting has its default."""

    settings: Mapping[str, SettingValue]
    data: Data
    sources: dict[
        str, Mapping[str, SettingValue]
    ]  # what belongs to each source of points, such as its scaling
    lists: dict[str, Mapping[str, SettingValue]]  # what belongs to each list of scores, such as its τ


class Tab(TypedDict):
    shows: Literal["example", "mine"]
    settings: Mapping[str, SettingValue]  # the tab's own, which stay when its data changes
    example: NotRequired[Setup]  # once the user has changed it


class Work(Setup):
    """The user's experiment, and each tab that they have changed."""

    name: str  # empty until the user gives it one
    view: str  # the tab that was last in use
    tabs: dict[str, Tab]


class OldTab(TypedDict):
    """In format 2, a tab's differences from where it starts. None stands for the default, or for an empty slot."""

    start: Literal["example", "mine", "given"]
    screen: Mapping[str, SettingValue]
    settings: Mapping[str, SettingValue | None]
    data: Data


class OldWork(TypedDict):
    """Work in format 2, or in format 1, which has no tabs."""

    settings: Mapping[str, SettingValue]
    data: Data
    tabs: dict[str, OldTab]


class SavedWork(TypedDict):
    """What a file holds. web/migrations.js brings the older formats up to date."""

    version: int
    view: str
    work: Work | OldWork


class FromStep(TypedDict):
    """The step whose picture a workspace was opened on."""

    lesson: str
    number: int
    step_id: str
    for_editor: bool


class WayBack(TypedDict):
    name: str  # of the workspace that was open before, if it was stored
    step: FromStep | None


class ScoreLists(TypedDict):
    """How a view chooses among lists of scores."""

    setting: str
    names: Mapping[str, str]  # the list for each of the setting's values, apart from the model's
    users: Sequence[str]  # the values that stand for the user's own tables
    shared: Sequence[str]  # the view's settings that describe the lists, and so belong to the set-up


class ViewRules(TypedDict):
    title: str
    has_example: bool  # if not, it always shows the user's experiment
    shows_work: bool  # if not, its link opens no workspace
    example: Mapping[str, SettingValue]  # what it opens on
    tab_settings: Sequence[str]
    score_lists: ScoreLists | None


class Rules(TypedDict):
    views: dict[str, ViewRules]
    first_view: str  # its example is the user's experiment, until they change that
    default_source: str
    source_titles: Mapping[str, str]
    source_settings: Sequence[str]  # each source of points has its own values of these
    list_settings: Sequence[str]  # and each list of scores of these
    kernel_keys: Sequence[tuple[str, str, int]]  # a keyboard key, the setting that it moves, and the steps
