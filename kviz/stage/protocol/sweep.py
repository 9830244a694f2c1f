"""Everything that depends on τ, as a table that the browser looks up while τ is dragged."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from scipy.special import expit, logit

from kviz.arrays import Vector
from kviz.metrics.direction import HIGH, LOW, Direction
from kviz.metrics.ranking import Ranking
from kviz.stage.number_formats import ALL_DIGITS, to_digits
from kviz.stage.protocol.figures import Live

# Each column's value at one τ, with "tau", "tau_shown", and each of those two as it is rounded for print.
Row: TypeAlias = Mapping[str, float]
LEAST_TAU_DIGITS = 4
MOST_PROBABILITY_DIGITS = 12  # the digits after these depend on the machine's exp and log


@dataclass(frozen=True, kw_only=True)
class Gaps:
    """Where a sweep that was cut down for the browser lacks rows.

    Row k holds only for thresholds[k-1] ≥ τ > next_scores[k]. A τ in a gap below that must be sent to the server.
    """

    next_scores: Vector
    tau: float  # the one that it was cut down for, which is in no gap


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """Row 0 is for τ above every threshold; row k is for thresholds[k-1] ≥ τ > thresholds[k].

    With `sign` −1, low scores are positive: the thresholds rise, and each of these comparisons is reversed.
    """

    thresholds: Vector
    columns: Mapping[str, Vector]
    range: tuple[float, float]
    home: float = 0.0  # where τ goes when it is reset
    sigmoid: tuple[float, float] | None = None  # A and B, if τ is shown as the probability θ(A·τ + B)
    sign: int = 1
    log: bool = False  # whether τ's slider and the axes of scores are logarithmic
    gaps: Gaps | None = None

    @property
    def direction(self) -> Direction:
        return HIGH if self.sign == 1 else LOW

    @property
    def row_taus(self) -> Vector:
        """A threshold for each row. That of row 0 is infinite."""
        return np.r_[self.sign * np.inf, self.thresholds]

    def with_columns(self, columns: Mapping[str, Vector]) -> "Sweep":
        """A copy with more columns."""
        return replace(self, columns={**self.columns, **columns})

    def at(self, column: str) -> Live:
        """Stands for the value of one of this sweep's columns, at the current τ."""
        if column not in self.columns:
            raise KeyError(f"The sweep has no column called {column!r}.")
        return {"$": column}

    def row(self, tau: float) -> int:
        return int(np.searchsorted(-self.sign * self.thresholds, -self.sign * tau, side="right"))

    def values(self, tau: float) -> Row:
        row = self.row(tau)
        shown, rounded = tau, self._rounded(tau, shown=tau, read=float, most_digits=ALL_DIGITS)
        shown_rounded = rounded
        if self.sigmoid and self.sigmoid[0]:
            a, b = self.sigmoid
            shown = float(expit(a * tau + b))
            shown_rounded = self._rounded(
                tau, shown=shown, read=lambda p: (logit(p) - b) / a, most_digits=MOST_PROBABILITY_DIGITS
            )
        taus = {"tau": tau, "tau_shown": shown, "tau_rounded": rounded, "tau_shown_rounded": shown_rounded}
        return {name: column[row] for name, column in self.columns.items()} | taus

    def _rounded(
        self, tau: float, *, shown: float, read: Callable[[float], float], most_digits: int
    ) -> float:
        """`shown` in the fewest digits that `read` takes back to τ's row, or NaN if there are none.

        Rounding does not put τ on a score.
        """
        row = self.row(tau)
        last_score = self.thresholds[row - 1] if row else math.nan
        for digits in range(LEAST_TAU_DIGITS, most_digits + 1):
            rounded = to_digits(shown, digits)
            typed = read(rounded)
            if typed == tau or (typed != last_score and self.row(typed) == row):
                return rounded
        return math.nan

    def column_of(self, ranking: Ranking, measure: str) -> Vector:
        """Another ranking's measure at each row. Its scores must be among the sweep's thresholds."""
        return ranking.table[measure][np.r_[0, ranking.rows(self.thresholds)]]
