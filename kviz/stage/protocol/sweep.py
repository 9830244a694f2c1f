"""Everything that depends on τ, as a table that the browser looks up while τ is dragged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking
from kviz.stage.protocol.figures import Live

Row: TypeAlias = Mapping[str, float]  # each column's value at one τ, with "tau" and "tau_shown"


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """Row 0 is for τ above every threshold; row k is for thresholds[k-1] ≥ τ > thresholds[k]."""

    thresholds: Vector
    columns: Mapping[str, Vector]
    range: tuple[float, float]
    home: float = 0.0  # where τ goes when it is reset
    sigmoid: tuple[float, float] | None = None  # A and B, if τ is shown as the probability θ(A·τ + B)

    def with_columns(self, columns: Mapping[str, Vector]) -> "Sweep":
        """A copy with more columns."""
        return replace(self, columns={**self.columns, **columns})

    def at(self, column: str) -> Live:
        """Stands for the value of one of this sweep's columns, at the current τ."""
        if column not in self.columns:
            raise KeyError(f"The sweep has no column called {column!r}.")
        return {"$": column}

    def row(self, tau: float) -> int:
        return int(np.searchsorted(-self.thresholds, -tau, side="right"))

    def values(self, tau: float) -> Row:
        row = self.row(tau)
        shown = tau
        if self.sigmoid:
            a, b = self.sigmoid
            shown = (1 + np.tanh((a * tau + b) / 2)) / 2
        return {name: column[row] for name, column in self.columns.items()} | {"tau": tau, "tau_shown": shown}

    def column_of(self, ranking: Ranking, measure: str) -> Vector:
        """Another ranking's measure at each row. Its scores must be among the sweep's thresholds."""
        return ranking.table[measure][np.r_[0, ranking.rows(self.thresholds)]]
