"""What the Margins tabs share: their points and kernel, and the setting C."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.generators import blobs
from kviz.data.split import sample_rows
from kviz.errors import KvizError
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.fit import grid_size, make_kernel, two_class_points
from kviz.experiment.penalty import BIAS
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET, Points
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.kernels.validity import check_kernel
from kviz.models.base import KernelMachine
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.surface import plane_panel
from kviz.stage.controls import toggle
from kviz.stage.nodes import divider, row, span
from kviz.stage.protocol import Node, Panel, Trace
from kviz.topics.margins.maths.steps import KernelSum

MOST_POINTS = 400  # these tabs fit many times a second
SMALLEST_RANGE = 1e-100  # of an input. ‖w‖² grows as 1/range², and would come close to overflowing
COST = Setting(
    "margin.c",
    label="C",
    title="cost of slack C",
    default=1.0,
    help="The weight of the total slack in the objective. A larger C regularises less.",
    ends=("wide margin", "narrow margin"),
    low=1e-4,
    high=1e4,
    log=True,
)
# Twenty points that a line can separate. The test points only size the plane, so there are few.
FEW_BLOBS: dict[str, SettingValue] = {
    "data": "blobs",
    "n": 20,
    "n_test": 20,
    "noise": 0.22,
    "seed": 37,
    "kernel": "linear",
}


@dataclass(frozen=True)
class Problem:
    """The experiment's kernel and points, with at most MOST_POINTS for training."""

    points: Points
    kernel: Kernel
    ids: Vector  # each training point's id in the whole experiment
    available: int  # how many training points the whole experiment has

    @property
    def X(self) -> Matrix:
        return self.points.inputs(self.points.train.X)

    @property
    def y(self) -> Vector:
        return self.points.train.y

    def grid(self, model: KernelMachine | KernelSum, coarseness: int = 1) -> tuple[Vector, Vector, Matrix]:
        """xs, ys and the model's scores over them."""
        size = grid_size(self.points, self.kernel) // coarseness
        return *self.points.grid(size), self.points.surface(model, size)

    def notes(self) -> list[Node]:
        """For a headline: whether the points were sampled or scaled."""
        sampled = f" sample of {len(self.y)} of {self.available:,} " if len(self.y) < self.available else ""
        return [
            span(sampled, tone="warn"),
            span(" standardised " if self.points.standardize else "", tone="muted"),
        ]

    def panel(
        self, traces: Iterable[Trace | None], *, title: str, headline: Sequence[Node] = (), alt: str
    ) -> Panel:
        """The traces over the plane of the points. The headline starts with the notes."""
        return plane_panel(self.points, traces, title=title, headline=[*self.notes(), *headline], alt=alt)


_check_kernel = cached(check_kernel)


def problem_of(settings: Settings, data: Data) -> Problem:
    points = two_class_points(settings, data)
    ids = sample_rows(points.train.y, MOST_POINTS, 0)
    problem = Problem(
        points=replace(points, train=points.train.take(ids)),
        kernel=make_kernel(settings),
        ids=ids,
        available=len(points.train.y),
    )
    ranges = np.ptp(problem.X, axis=0)
    if np.any((ranges > 0) & (ranges < SMALLEST_RANGE)):
        raise KvizError(
            f"The values of one input differ by less than {SMALLEST_RANGE:g}, which is too little to compute "
            "a margin. Standardise the data, under More."
        )
    if not problem.kernel.always_valid:
        _check_kernel(problem.kernel, problem.X)
    return problem


def problem_controls(settings: Settings, data: Data, bias: bool = False) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        *experiment_controls.kernel_controls(settings),
        row(toggle(BIAS) if bias else None, toggle(shared.STANDARDIZE)),
        divider(),
    ]


def main_kernel_controls(settings: Settings) -> list[Node]:
    return [experiment_controls.kernel_choice(settings), experiment_controls.flexibility_control(settings)]


def unit_blobs(distance: float, n: int, seed: int, test: bool = True) -> tuple[Dataset, Dataset | None]:
    """Training and test points from two unit Gaussians."""
    held_out = blobs(distance, TEST_POINTS, seed=seed + TEST_SEED_OFFSET) if test else None
    return blobs(distance, n, seed=seed), held_out
