"""Everything that depends on τ, as a table that the browser looks up while τ is dragged."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking

Live = dict[str, str]


def at(column: str) -> Live:
    """Stands for that column's value in the current row. Use it for a coordinate, a level or a number."""
    return {"$": column}


TAU = at("tau")  # τ itself
TAU_SHOWN = at("tau_shown")  # τ as the screen gives it: a probability if the sweep has a sigmoid


@dataclass
class Sweep:
    """Row 0 is for τ above every threshold; row k is for thresholds[k-1] ≥ τ > thresholds[k]."""

    thresholds: Vector
    columns: dict[str, Vector]
    range: tuple[float, float]
    home: float = 0.0  # where τ goes when it is reset
    sigmoid: tuple[float, float] | None = None

    def row(self, tau: float) -> int:
        return int(np.searchsorted(-self.thresholds, -tau, side="right"))

    def values(self, tau: float) -> dict[str, Any]:
        row = self.row(tau)
        shown = tau
        if self.sigmoid:
            shown = (1 + np.tanh((self.sigmoid[0] * tau + self.sigmoid[1]) / 2)) / 2
        return {name: column[row] for name, column in self.columns.items()} | {"tau": tau, "tau_shown": shown}

    def column_of(self, ranking: Ranking, measure: str) -> Vector:
        """Another ranking's measure at each row. Its scores must be among the sweep's thresholds."""
        return ranking.table[measure][np.r_[0, ranking.rows(self.thresholds)]]


def round_up(size: float) -> float:
    """The next of 1, 1.5, 2, 3, 5, 7, 10, 15, …, so that a scale holds still under small changes."""
    if not 1e-300 < size < 1e300:
        return 1.0
    unit = 10.0 ** np.floor(np.log10(size))
    return float(f"{unit * next(s for s in (1, 1.5, 2, 3, 5, 7, 10, 15) if s * unit >= size):.2g}")


def sweep_of(shown: Ranking, *others: Ranking, centred: bool = True) -> Sweep:
    """The columns of `shown.table`, with a row for each distinct score of any of the rankings.

    A model's scores are `centred` on zero. Anyone else's scores get a range that just holds them.
    """
    thresholds = shown.thresholds
    if others:
        thresholds = np.unique(np.concatenate([r.thresholds for r in (shown, *others)]))[::-1]
    finite = shown.thresholds[np.isfinite(shown.thresholds)]
    low, high = (float(finite[-1]), float(finite[0])) if len(finite) else (0.0, 0.0)
    if centred:
        limit = round_up(1.02 * max(-low, high))
        sweep = Sweep(thresholds, {}, (-limit, limit))
    else:
        pad = 0.06 * (high - low) or 0.5
        median = float(np.clip(shown.scores[shown.order[len(shown.order) // 2 - 1]], low, high))
        home = 0.0 if low < 0 < high else 0.5 if 0 <= low < 0.5 < high <= 1 else median
        sweep = Sweep(thresholds, {}, (low - pad, high + pad), home)
    rows = np.r_[0, shown.rows(thresholds)] if others else slice(None)
    sweep.columns = {name: column[rows] for name, column in shown.table.items()}
    return sweep
