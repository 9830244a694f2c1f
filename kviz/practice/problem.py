"""What a problem is. Its texts are Markdown with $…$, as in a lesson of format 2."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kviz.experiment.setting_types import SettingValue
from kviz.experiment.settings import TAU, resolve_strictly
from kviz.experiment.userdata import Data
from kviz.stage.frozen import frozen_panel
from kviz.stage.number_formats import formatted
from kviz.stage.protocol import Panel
from kviz.topics.registry import get_view

_ROUNDING = 1e-9  # so that 0.13 is within 0.005 of 0.125


class Slip(NamedTuple):
    """A usual mistake: the number that it gives, and what went wrong. The words never give the answer."""

    value: float
    why: str


@dataclass(frozen=True, kw_only=True)
class Picture:
    """Some panels of a tab, set up with a problem's own numbers."""

    view: str
    settings: Mapping[str, SettingValue]
    panels: Sequence[str]
    data: Data = field(default_factory=dict)

    def still_panels(self) -> list[Panel]:
        view = get_view(self.view)
        settings = resolve_strictly({"detail": False, **self.settings}, view.settings)
        scene = view.build(settings, self.data)
        return [frozen_panel(scene.panel(name), scene.row(settings[TAU])) for name in self.panels]


@dataclass(frozen=True, kw_only=True)
class Problem:
    """With `choices`, the answer and each slip's value are positions among them."""

    text: str  # the given numbers
    question: str
    answer: float
    tolerance: float = 0.005  # 0 if only the exact number is right
    slips: Sequence[Slip] = ()
    solution: str  # the arithmetic, with the problem's own numbers
    picture: Picture  # it stands beside the solution, and opens in its tab
    choices: Sequence[str] = ()
    # For a problem that is solved by eye: makes its panels, given whether the solution is shown.
    figures: Callable[[bool], list[Panel]] | None = None

    @property
    def precision(self) -> str:
        """The sentence that says which typed numbers are right."""
        if not self.tolerance:
            return "Give the exact number."
        return f"Your answer must be within {written(self.tolerance, 12)} of the exact value."

    def range_around(self, number: float) -> tuple[float, float]:
        reach = self.tolerance + _ROUNDING * max(abs(number), 1)
        return number - reach, number + reach

    def with_clear_slips(self) -> "Problem":
        """A copy without the slips that a typed number could not tell from the answer, or from an earlier slip."""
        clear: list[Slip] = []
        for slip in self.slips:
            low, high = self.range_around(slip.value)
            others = map(self.range_around, (self.answer, *(other.value for other in clear)))
            if all(other_high < low or high < other_low for other_low, other_high in others):
                clear.append(slip)
        return replace(self, slips=clear)


def written(number: float, decimals: int = 4) -> str:
    """A number as on paper: rounded, with no needless zeros. It suits both words and LaTeX."""
    words = formatted(number, f".{decimals}f")
    return words.rstrip("0").removesuffix(".") if "." in words and "e" not in words else words


def is_rounded(number: float, decimals: int = 4) -> bool:
    """Whether `written` gives another number, so that ≈ must stand in place of =."""
    return not math.isclose(number, float(written(number, decimals).replace("−", "-")), rel_tol=1e-13)
