"""What the catalogue says about a kernel, and about a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kviz.experiment.setting_types import AnySetting, Setting, Settings
from kviz.kernels.base import Kernel
from kviz.models.base import KernelMachine


class KeyPair(NamedTuple):
    """The keyboard keys that lower and raise a setting, by the browser's names for them."""

    lower: str
    higher: str
    label: str  # in the list of keys


UP_AND_DOWN = KeyPair("ArrowDown", "ArrowUp", label="↓ ↑")
BRACKETS = KeyPair("[", "]", label="[ ]")


@dataclass(frozen=True, kw_only=True)
class Flexibility:
    """The setting that makes a kernel's boundaries simpler or more flexible."""

    setting: Setting[float]
    rises_with_setting: bool  # True for M: a higher degree is more flexible. False for σ
    usual_range: tuple[float, float]  # wide enough to show both underfitting and overfitting
    meaning: str = ""  # what the setting is, in a few words for a newcomer
    keys: KeyPair = UP_AND_DOWN  # kernels may share keys, which move the slider that is on screen

    @property
    def more_flexible(self) -> str:
        """The changes that make the model more flexible, in words."""
        label = self.setting.label
        return f"a higher {label} or a smaller λ" if self.rises_with_setting else f"a smaller {label} or λ"

    @property
    def simpler(self) -> str:
        label = self.setting.label
        return f"a larger λ or a lower {label}" if self.rises_with_setting else f"a larger λ or {label}"


@dataclass(frozen=True, kw_only=True)
class KernelEntry:
    name: str  # the value of the key `kernel` in links
    title: str
    kernel_class: type[Kernel]
    latex: str = ""  # its definition, in symbols and without the present numbers
    settings: Sequence[AnySetting] = ()  # the arguments of the class, in order
    flexibility: Flexibility | None = None
    # The body of `def kernel(A, B)` in an exported script, which may use `np` and scikit-learn's `metrics`.
    code: Callable[[Settings], str]
    gamma_of: Setting[float] | None = None  # the setting whose reciprocal is scikit-learn's gamma
    is_typed: bool = False  # the user writes it, and it is offered only once they have

    @property
    def full_title(self) -> str:
        return "your kernel" if self.is_typed else f"{self.title} kernel"

    @property
    def dragged(self) -> str:
        """The symbol of the slider that a hint tells the user to drag, or "" if the kernel has none."""
        return self.flexibility.setting.label if self.flexibility else ""

    def make(self, settings: Settings) -> Kernel:
        constructor: Callable[..., Kernel] = self.kernel_class
        return constructor(*(settings[setting] for setting in self.settings))


@dataclass(frozen=True, kw_only=True)
class ModelEntry:
    name: str  # the value of the key `model` in links
    title: str
    make: Callable[[Kernel, Settings], KernelMachine]
    # Lines of an exported script. They find K, K_shown and y, and must set `scores` for the rows of K_shown.
    code: Callable[[Settings], str]
    has_own_bias: bool = False  # if not, the switch `bias` fits it with K + 1
    uses_cost: bool = False  # its penalty is usually written as C = 1/(2λ)
    scores_are_log_odds: bool = False  # θ(f) is its probability
    uses_platt: bool = False  # a sigmoid that is fitted to its scores gives its probability

    @property
    def gives_probabilities(self) -> bool:
        return self.scores_are_log_odds or self.uses_platt
