"""What a setting is. Controls, links and saved files all derive from this one description."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeAlias, TypeVar, cast

from kviz.errors import KvizError

SettingValue: TypeAlias = bool | int | float | str
# New values by the names of their settings. None stands for the default.
Changes: TypeAlias = dict[str, SettingValue | None]
# Values by the names of their settings, as a link, a file or the browser gives them: not yet checked.
RawSettings: TypeAlias = Mapping[str, Any]

T_co = TypeVar("T_co", bound=SettingValue, covariant=True)
T = TypeVar("T", bound=SettingValue)

_TRUE_WORDS = ("1", "true", "on", "yes")
_FALSE_WORDS = ("0", "false", "off", "no")


@dataclass(frozen=True)
class Setting(Generic[T_co]):
    """The type of `default` is the setting's type: bool, int, float, or str (free, or one of `options`)."""

    name: str  # its key in links and saved files
    _: KW_ONLY
    label: str  # its symbol, or a short name
    title: str = ""  # its name in full, where there is room: "width σ"
    default: T_co
    help: str = ""
    ends: tuple[str, str] | None = None  # what its slider's low end and high end mean, in a word or two
    low: float = -math.inf
    high: float = math.inf
    step: float | None = None
    log: bool = False
    options: Mapping[str, str] | None = None  # each value, and what the screen calls it
    max_length: int = 300
    in_links: bool = True  # False for one that says what the user is doing, and not what is shown

    def parse(self, raw: object) -> T_co:
        """The value that `raw`, from a link, a file or a control, stands for."""
        if isinstance(self.default, bool):
            return cast(T_co, self._parse_switch(str(raw)))
        if isinstance(self.default, str):
            return cast(T_co, self._parse_text(str(raw)))
        return cast(T_co, self._parse_number(str(raw)))

    def accepts(self, raw: object) -> bool:
        try:
            self.parse(raw)
        except KvizError:
            return False
        return True

    def is_on(self, raw: RawSettings) -> bool:
        """Whether settings that are not yet checked turn this switch on."""
        return str(raw.get(self.name)).lower() in _TRUE_WORDS

    def _parse_switch(self, text: str) -> bool:
        if text.lower() not in _TRUE_WORDS + _FALSE_WORDS:
            raise KvizError("must be 1 or 0")
        return text.lower() in _TRUE_WORDS

    def _parse_text(self, text: str) -> str:
        if self.options is not None and text not in self.options:
            raise KvizError(f"must be one of {', '.join(self.options)}")
        if len(text) > self.max_length:
            raise KvizError(f"must be at most {self.max_length} characters long")
        return text

    def _parse_number(self, text: str) -> int | float:
        whole = isinstance(self.default, int)
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or (whole and not number.is_integer()):
            bounds = f" from {self.low:.10g} to {self.high:.10g}" if math.isfinite(self.high) else ""
            raise KvizError(f"must be a {'whole ' if whole else ''}number{bounds}")
        return int(number) if whole else number


AnySetting: TypeAlias = Setting[SettingValue]


@dataclass(frozen=True)
class Settings:
    """A checked value for each of some settings. `settings[SIGMA]` has the type of that setting."""

    by_name: Mapping[str, SettingValue]

    def __getitem__(self, setting: Setting[T]) -> T:
        return cast(T, self.by_name[setting.name])

    def changed(self, changes: RawSettings) -> "Settings":
        """A copy with other values for the named settings."""
        if unknown := changes.keys() - self.by_name.keys():
            raise KeyError(f"There is no setting called {min(unknown)!r}.")
        return Settings({**self.by_name, **changes})

    def only(self, *settings: AnySetting) -> "Settings":
        """A copy with these settings alone, so that a cached result does not depend on the others."""
        return Settings({setting.name: self[setting] for setting in settings})

    def has(self, values: RawSettings) -> bool:
        """Whether each named setting has the given value."""
        return all(self.by_name[name] == value for name, value in values.items())
