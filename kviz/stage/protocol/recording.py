"""What a page with no server reads in place of replies. web/recorded.js chooses among them."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from kviz.experiment.setting_types import SettingValue
from kviz.stage.protocol.messages import Reply
from kviz.stage.protocol.work import Rules


class GridAxis(TypedDict):
    setting: str
    values: Sequence[SettingValue]
    start: SettingValue
    slot: NotRequired[str]  # the kept slot that holds its value, in place of a setting


class Place(TypedDict):
    """A step, or a whole page. It has one recorded answer for each point of its grid, with the last axis fastest."""

    axes: Sequence[GridAxis]
    first_answer: int  # the answers of all the places are numbered in one run


class Recording(TypedDict):
    places: Mapping[str, Place]  # by "lesson/step". The one that opens without a link has no name
    file_starts: Sequence[int]  # the number of the first answer in each file of answers
    presented: bool  # whether a single file opens in Present
    moved_slots: Mapping[str, str]  # the present slot for each one in which an earlier release kept progress
    rules: Rules
    palette: Mapping[str, tuple[str, str]]
    glossary: Mapping[str, str]


class Variant(TypedDict):
    """A reply, and the state that it is for. Its panels and tools are among the `parts` of a RecordedAnswer."""

    switches: Mapping[str, bool]  # `present`, `reveal`, and whether τ has been moved
    slots: Mapping[str, Any]
    reply: Reply
    panels: Sequence[int]
    tools: int


class RecordedAnswer(TypedDict):
    """All that is shown at one point of a grid. The last variant that fits the state is used."""

    settings: Mapping[str, SettingValue]
    parts: Sequence[Any]
    variants: Sequence[Variant]
