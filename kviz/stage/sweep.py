"""Makes the sweep of a ranking, and the stand-ins for numbers that follow τ."""

from typing import Literal

import numpy as np

from kviz.metrics.confusion import CellName, MeasureName
from kviz.metrics.operating import tau_of
from kviz.metrics.ranking import Ranking
from kviz.stage.protocol import Live, Sweep


def at(column: CellName | MeasureName | Literal["tau", "tau_shown"]) -> Live:
    """Stands for a count or a measure at the current τ. Use it for a coordinate, a level or a number.

    For a column that a view has added, use `sweep.at`.
    """
    return {"$": column}


AT_TAU = at("tau")  # τ itself
TAU_SHOWN = at("tau_shown")  # τ as the screen gives it: a probability if the sweep has a sigmoid
# `value` prints either of them as the slider's box does, whatever its form.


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
        span, home = (-limit, limit), 0.0
    else:
        pad = 0.06 * (high - low) or 0.5
        span, home = (low - pad, high + pad), _off_the_scores(shown, _usual_threshold(shown, low, high))
    rows = np.r_[0, shown.rows(thresholds)] if others else slice(None)
    columns = {name: column[rows] for name, column in shown.table.items()}
    return Sweep(thresholds=thresholds, columns=columns, range=span, home=home)


def _usual_threshold(ranking: Ranking, low: float, high: float) -> float:
    """0 for signed scores, ½ for probabilities, and otherwise the median score."""
    if low < 0 < high:
        return 0.0
    if 0 <= low < 0.5 < high <= 1:
        return 0.5
    return float(np.clip(ranking.scores[ranking.order[len(ranking.order) // 2 - 1]], low, high))


def _off_the_scores(ranking: Ranking, tau: float) -> float:
    """τ itself, or if it equals a score, a τ between two scores that gives the same counts."""
    return tau_of(ranking, int(ranking.rows(tau))) if tau in ranking.thresholds else tau
