"""What the Margins tabs share: their points and kernel, and the setting C."""

from dataclasses import dataclass, replace
from typing import Any

from kviz.arrays import Matrix, Vector
from kviz.data.dataset import Dataset
from kviz.data.generators import blobs
from kviz.data.split import sample_rows
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.fit import grid_size, make_kernel, two_class_points
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET, Points
from kviz.experiment.userdata import Data
from kviz.kernels.base import Kernel
from kviz.kernels.validity import check_kernel
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.cautions import notes_menu
from kviz.stage.controls import toggle
from kviz.stage.nodes import divider, row, span
from kviz.stage.view import Node

MOST_POINTS = 400  # these tabs fit many times a second
COST = Setting("margin.c", "C", 1.0, "The price of slack. A larger C regularises less.", 1e-4, 1e4, log=True)


@dataclass(frozen=True)
class Task:
    """The experiment's kernel and points, with at most MOST_POINTS for training."""

    points: Points
    kernel: Kernel
    ids: Vector  # each training point's id in the whole experiment
    available: int

    @property
    def X(self) -> Matrix:
        return self.points.inputs(self.points.train.X)

    @property
    def y(self) -> Vector:
        return self.points.train.y

    def grid(self, model: Any, coarseness: int = 1) -> tuple[Vector, Vector, Matrix]:
        """xs, ys and the model's scores over them."""
        size = grid_size(self.points, self.kernel) // coarseness
        return *self.points.grid(size), self.points.surface(model, size)

    def notes(self) -> list[Node]:
        """For a headline: whether the points were sampled or scaled, and what their reader assumed."""
        sampled = f" sample of {len(self.y)} of {self.available:,} " if len(self.y) < self.available else ""
        return [
            span(sampled, tone="warn"),
            span(" standardised " * self.points.standardize, tone="muted"),
            notes_menu(self.points.train.notes),
        ]


_check_kernel = cached(check_kernel)


def task_of(settings: Settings, data: Data) -> Task:
    points = two_class_points(settings, data)
    ids = sample_rows(points.train.y, MOST_POINTS, 0)
    task = Task(
        replace(points, train=points.train.take(ids)), make_kernel(settings), ids, len(points.train.y)
    )
    if not task.kernel.always_valid:
        _check_kernel(task.kernel, task.X)
    return task


def task_controls(settings: Settings, data: Data, bias: bool = False) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        *experiment_controls.kernel_controls(settings),
        row(toggle(shared.BIAS) if bias else None, toggle(shared.STANDARDIZE)),
        divider(),
    ]


def unit_blobs(distance: float, n: int, seed: int, test: bool = True) -> tuple[Dataset, Dataset | None]:
    """Training and test points from two unit Gaussians."""
    held_out = blobs(distance, TEST_POINTS, seed=seed + TEST_SEED_OFFSET) if test else None
    return blobs(distance, n, seed=seed), held_out
