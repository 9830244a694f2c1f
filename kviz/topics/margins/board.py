"""The points of By hand, in three systems of coordinates: the data's, the model's and the plot's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.experiment.cache import cached
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import KERNEL
from kviz.experiment.sources import PLANE_ASPECT
from kviz.experiment.userdata import Data
from kviz.kernels.vector import Linear
from kviz.stage.protocol import Trace
from kviz.stage.traces import LineOptions, segments
from kviz.topics.margins.common import Problem, problem_of
from kviz.topics.margins.maths.lines import Line
from kviz.topics.margins.maths.margin import Margin, fit_margin


@dataclass(frozen=True)
class Board:
    """Plot coordinates are 0 in the middle of the plot, and 1 at its top, whatever the data's units are."""

    problem: Problem

    @cached_property
    def middle(self) -> Vector:
        return np.mean(self.problem.points.box, axis=1)

    @cached_property
    def unit(self) -> Vector:
        width, height = np.ptp(self.problem.points.box, axis=1)
        return np.array([height if self.problem.points.equal_axes else width / PLANE_ASPECT, height]) / 2

    @cached_property
    def corner(self) -> Vector:
        """The top right corner, in plot coordinates."""
        return np.ptp(self.problem.points.box, axis=1) / 2 / self.unit

    @cached_property
    def places(self) -> Matrix:
        """The training points, in plot coordinates."""
        return self.to_plot(self.problem.points.train.X)

    def to_plot(self, X: Matrix) -> Matrix:
        return (X - self.middle) / self.unit

    def to_data(self, places: Matrix) -> Matrix:
        return self.middle + places * self.unit

    def for_model(self, line: Line) -> Line:
        """A line in plot coordinates, as the w and b of the model's inputs."""
        centre, scale = self.problem.points.scaling
        return line.rescaled(self.to_plot(centre), scale / self.unit)

    def for_plot(self, line: Line) -> Line:
        """The reverse of `for_model`."""
        points = self.problem.points
        return line.rescaled(points.inputs(self.middle), self.unit / points.scaling[1])

    def chord(self, line: Line, level: float = 0) -> Matrix:
        """The two places where f = level meets the frame, in plot coordinates. NaN if it misses the plot."""
        corners = self.corner * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
        excess = line.scores(corners) - level
        sides = np.flatnonzero(np.diff(excess > 0))
        if len(sides) != 2:
            return np.full((2, 2), np.nan)
        shares = excess[sides] / (excess[sides] - excess[sides + 1])
        return corners[sides] + shares[:, None] * (corners[sides + 1] - corners[sides])

    def joins(self, starts: Matrix, ends: Matrix, colour: str, **options: Unpack[LineOptions]) -> Trace:
        """Straight lines between places in plot coordinates."""
        (x0, y0), (x1, y1) = self.to_data(starts).T, self.to_data(ends).T
        return segments(x0, y0, x1, y1, colour, **options)

    def across(
        self,
        lines: Sequence[Line],
        colour: str,
        levels: Sequence[float] = (0,),
        **options: Unpack[LineOptions],
    ) -> Trace:
        """f = level from frame to frame, for lines in plot coordinates."""
        chords = np.reshape([self.chord(line, level) for line in lines for level in levels], (-1, 2, 2))
        return self.joins(chords[:, 0], chords[:, 1], colour, **options)


def board_of(settings: Settings, data: Data) -> Board:
    """The experiment's points, with the linear kernel in place of its own."""
    return Board(problem_of(settings.changed({KERNEL.name: "linear"}), data))


@cached
def solve(X: Matrix, y: Vector, C: float) -> tuple[Line, Margin]:
    """The line of the linear SVM, and its fit."""
    fit = fit_margin(Linear(), X, y, C)
    centre, span = X.mean(axis=0), np.ptp(X, axis=0)
    step = np.where(span > 0, span, 1.0)
    # Σαₙyₙxₙ loses digits to cancellation when the inputs are large, so w is read from the scores.
    score, *stepped = fit.model.decision_function(np.vstack([centre, centre + np.diag(step)]))
    w = (np.array(stepped) - score) / step
    return Line(w, float(score - w @ centre)), fit
