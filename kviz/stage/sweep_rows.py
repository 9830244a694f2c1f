"""Cuts a long sweep down to the rows that a pointer can tell apart. The rows that stay are exact."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.stage.protocol import Scene, Sweep
from kviz.stage.protocol.sweep import Gaps

MOST_WHOLE_ROWS = 1000  # a sweep of no more rows is sent whole
STOPS = 400  # at most so many along τ's slider, and as many along the ROC curve
NEIGHBOURS = 12  # rows on each side of τ's own, for steps that pass one score at a time


def with_fewer_rows(scene: Scene, tau: float, *, is_settled: bool) -> Scene:
    """While something else is dragged, τ stands still, and needs only the rows around its own."""
    sweep = scene.sweep
    if sweep is None or (is_settled and len(sweep.thresholds) <= MOST_WHOLE_ROWS):
        return scene
    last, own = len(sweep.thresholds), sweep.row(tau)
    wanted = [np.array([0, last]), own + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)]
    if is_settled:
        wanted += [_along_slider(sweep), _along_curve(sweep)]
    rows = np.unique(np.clip(np.concatenate(wanted), 0, last))
    fewer = replace(
        sweep,
        thresholds=sweep.thresholds[rows[1:] - 1],
        columns={name: column[rows] for name, column in sweep.columns.items()},
        gaps=Gaps(next_scores=sweep.thresholds[rows[:-1]], tau=tau),
    )
    return replace(scene, sweep=fewer)


def _along_slider(sweep: Sweep) -> Vector:
    """The rows of evenly spaced values of τ, which are round numbers unless the slider is logarithmic."""
    low, high = sweep.range
    if sweep.log:
        taus = np.geomspace(low, high, STOPS)
    else:
        least = max(high / STOPS - low / STOPS, 1e-300)
        unit = 10.0 ** np.floor(np.log10(least))
        step = unit * next(factor for factor in (1, 2, 5, 10, 20) if factor * unit >= least)
        taus = (np.floor(low / step) + np.arange(STOPS + 2)) * step
    return np.searchsorted(-sweep.sign * sweep.thresholds, -sweep.sign * taus, side="right")


def _along_curve(sweep: Sweep) -> Vector:
    """Rows that are evenly spaced along the ROC curve, or among all rows if the sweep has no counts."""
    tp, fp = sweep.columns.get("tp"), sweep.columns.get("fp")
    has_counts = tp is not None and fp is not None
    length = tp / tp[-1] + fp / fp[-1] if has_counts else np.arange(len(sweep.thresholds) + 1)
    return np.searchsorted(length, np.linspace(0, length[-1], STOPS))
