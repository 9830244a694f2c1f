"""Choosing τ. Each rule gives a row of a ranking; among equally good rows, the one with the highest τ."""

import numpy as np

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.metrics.ranking import Ranking


def best_f_measure(ranking: Ranking) -> int:
    return _best(ranking, ranking.table["f_measure"])


def best_accuracy(ranking: Ranking) -> int:
    return least_cost(ranking, 1, 1)


def best_youden(ranking: Ranking) -> int:
    """The largest J = recall − false positive rate: the ROC vertex farthest above the diagonal."""
    return _best(ranking, ranking.tp * ranking.n_negative - ranking.fp * ranking.n_positive)


def least_cost(ranking: Ranking, cost_fp: float, cost_fn: float) -> int:
    """The least cost_fp · FP + cost_fn · FN."""
    return _best(ranking, -(cost_fp * ranking.fp + cost_fn * ranking.table["fn"]))


def with_recall(ranking: Ranking, required: float) -> int:
    """The best precision among the rows with at least this recall."""
    table = ranking.table
    return _best(ranking, np.where(table["recall"] >= required, table["precision"], np.nan))


def with_precision(ranking: Ranking, required: float) -> int:
    """The best recall among the rows with at least this precision."""
    table = ranking.table
    enough = table["precision"] >= required
    if not enough.any():
        highest = np.floor(np.nanmax(table["precision"]) * 1000) / 1000
        raise KvizError(f"No τ reaches precision {required:g}. Ask for {highest:g} or less.")
    return _best(ranking, np.where(enough, table["recall"], np.nan))


def equal_cost_slope(ranking: Ranking, cost_fp: float, cost_fn: float) -> float:
    """The slope of the lines in the ROC plot along which the cost stays the same."""
    return cost_fp * ranking.n_negative / (cost_fn * ranking.n_positive)


def _best(ranking: Ranking, merit: Vector) -> int:
    # No τ lies above an infinite score, so row 0 is then out of reach.
    first = int(ranking.thresholds[0] == np.inf)
    merit = merit[first:]
    top = np.nanmax(merit)
    # Counts compare exactly. Costs such as 3 × 0.1 and 0.3 are equal only to rounding.
    slack = 0 if merit.dtype.kind == "i" else 1e-14 * abs(top)
    return first + int(np.argmax(merit >= top - slack))
