"""What the Overfitting tabs share: the setting that they vary, and their points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.generators import GENERATORS
from kviz.data.split import sample
from kviz.experiment import settings as shared
from kviz.experiment.bayes import cells_of, log_odds
from kviz.experiment.catalogue import KERNELS
from kviz.experiment.drawing import Box
from kviz.experiment.entries import Flexibility
from kviz.experiment.fit import make_model
from kviz.experiment.folds import fold_count
from kviz.experiment.grids import round_value, spaced_values
from kviz.experiment.jobs import Progress
from kviz.experiment.penalty import LAM
from kviz.experiment.setting_types import AnySetting, Changes, Setting, Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import Points, box_around
from kviz.experiment.userdata import Data
from kviz.models.base import KernelMachine
from kviz.shared_panels import experiment_controls
from kviz.stage.controls import button, slider
from kviz.stage.nodes import divider, grid, joined, span, text
from kviz.stage.protocol import Node, Patch
from kviz.stage.screen import simple_only, under_more
from kviz.topics.overfitting.maths.populations import Generated, Population, Resampled

VARY = Setting(
    "overfitting.vary",
    label="vary",
    default="kernel",
    help="The setting that makes the model simpler or more flexible.",
    options={"kernel": "the kernel's setting", "lam": "λ"},
)
PENALTY = Flexibility(setting=LAM, rises_with_setting=False, usual_range=(1e-6, 1000.0))
MAX_RESAMPLED_POINTS = 1000
BEST_BOUNDARY_GRID = 90
UNKNOWN_BEST = "The best possible boundary is unknown for these data."


class Varied(NamedTuple):
    """The setting that a tab varies, and the range that it shows."""

    flexibility: Flexibility
    low: float
    high: float

    @classmethod
    def of(cls, settings: Settings) -> "Varied":
        """The usual range, widened to an end of the setting's own range if the current value lies that way."""
        own = kernel_entry(settings).flexibility
        flexibility = own if own and settings[VARY] == "kernel" else PENALTY
        setting, (low, high) = flexibility.setting, flexibility.usual_range
        current = settings[setting]
        if current < low:
            low = setting.low if np.isfinite(setting.low) else current
        if current > high:
            high = setting.high if np.isfinite(setting.high) else current
        return cls(flexibility, low, high)

    @property
    def setting(self) -> Setting[float]:
        return self.flexibility.setting

    @property
    def name(self) -> str:
        return self.setting.title or self.setting.label

    def values(self, count: int) -> Vector:
        return np.array(spaced_values(self.setting, self.low, self.high, count))

    def simplest_first(self, count: int) -> Vector:
        return self.values(count)[:: 1 if self.flexibility.rises_with_setting else -1]

    def models(self, values: Vector, settings: Settings) -> list[KernelMachine]:
        return [make_model(settings.changed({self.setting.name: number})) for number in values.tolist()]

    def moved_to(self, number: float) -> Patch:
        return Patch({self.setting.name: round_value(self.setting, min(max(number, self.low), self.high))})


def _vary_buttons(settings: Settings) -> Node:
    """A button each for σ, M and λ. Choosing a kernel's setting also chooses that kernel."""
    current = Varied.of(settings).setting
    choices: list[tuple[Setting[float], Changes]] = [
        (kernel.flexibility.setting, {VARY.name: "kernel", shared.KERNEL.name: kernel.name})
        for kernel in sorted(KERNELS.values(), key=lambda kernel: kernel.name != shared.KERNEL.default)
        if kernel.flexibility
    ]
    choices.append((LAM, {VARY.name: "lam"}))
    buttons = [
        button(
            setting.label,
            Patch(changes),
            id=f"vary.{setting.name}",
            pressed=setting is current,
            help=setting.help,
        )
        for setting, changes in choices
    ]
    return grid("auto 1fr", text(VARY.label), joined(*buttons))


def not_varied(settings: Settings) -> Node:
    """The settings that shape the picture, but that the simple screen has no control for."""
    kernel, varied = kernel_entry(settings), Varied.of(settings).setting
    parts = [f"{kernel.title} kernel"]
    others: list[AnySetting] = [*kernel.settings, LAM]
    for setting in others:
        if setting is not varied and not isinstance(settings[setting], str):
            parts.append(f"{setting.label} = {settings[setting]:g}")
    if settings[shared.DATA] in GENERATORS:
        parts.append(f"noise {settings[shared.NOISE]:g}")
    return text(f"Not varied: {', '.join(parts)}.", tone="muted")


def vary_controls(settings: Settings) -> list[Node]:
    """The choice of the varied setting. The full screen has that setting's slider among the model's."""
    varied = Varied.of(settings)
    low, high = varied.flexibility.usual_range
    return [
        _vary_buttons(settings),
        simple_only(slider(varied.setting, low=low, high=high), not_varied(settings)),
    ]


def data_and_model_controls(
    settings: Settings, data: Data, *, for_generator: Sequence[Node] = ()
) -> list[Node]:
    is_generated = settings[shared.DATA] in GENERATORS
    return [
        experiment_controls.source_choice(settings, data),
        under_more(
            *experiment_controls.source_options(settings, data),
            *([slider(shared.POSITIVE_SHARE), *for_generator] if is_generated else []),
            slider(shared.SEED, high=99),
            divider(),
        ),
        experiment_controls.model_choice(),
        under_more(
            experiment_controls.kernel_choice(settings),
            *experiment_controls.model_options(settings, formula=False),
        ),
        divider(),
    ]


def population_of(points: Points, settings: Settings) -> Population:
    """The source of new samples: the generator, or the training points of a table."""
    seed = settings[shared.SEED]
    if points.distribution:
        return Generated(points.distribution, seed=seed, standardize=points.standardize)
    used = sample(points.train, MAX_RESAMPLED_POINTS, seed=0)
    fold_count(used)  # refuses a class of one point
    if points.test is not None:
        used = used.noting(f"The {len(points.test.y):,} test points are not used on this page.")
    return Resampled(used, seed=seed, standardize=points.standardize)


def tight_box(*parts: Dataset) -> Box:
    """A box that just holds the points. A picture stretches it to fill its card."""
    return box_around(np.vstack([part.X for part in parts]), equal_axes=False)


def bayes_error(population: Population) -> float | None:
    return cells_of(population.distribution).bayes_error if isinstance(population, Generated) else None


def best_surface(population: Population, plane: Points) -> tuple[Vector, Vector, Matrix] | None:
    if not isinstance(population, Generated):
        return None
    xs, ys = plane.grid(BEST_BOUNDARY_GRID)
    return xs, ys, log_odds(population.distribution, xs, ys)


def working(*jobs: Progress) -> Node:
    """For a headline: how far the jobs have got, or nothing once they are done."""
    if all(job.done for job in jobs):
        return None
    return span(f"Working: {np.mean([job.fraction for job in jobs]):.0%} done. ", tone="warn")
