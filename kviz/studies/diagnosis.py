"""What, if anything, is wrong with a fit, at each threshold."""

from enum import IntEnum

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking

NOTICEABLE = 0.08  # a gap in accuracy that is worth a word
GOOD_AUC = 0.9
WELL_FITTED = 0.8  # the share of the way from always guessing the larger class to no mistakes


class Verdict(IntEnum):
    GOOD = 0
    UNDERFIT = 1
    OVERFIT = 2
    POOR_THRESHOLD = 3
    TAU_ABOVE = 4
    TAU_BELOW = 5
    NO_SIGNAL = 6


def best_accuracy(ranking: Ranking) -> float:
    return float(ranking.table["accuracy"].max())


def fit_verdict(train: Ranking, test: Ranking | None) -> Verdict:
    """The fit itself, judged at each split's best threshold so that τ plays no part."""
    fitted = best_accuracy(train)
    if test is not None:
        # Twice the standard error of the gap keeps a small sample from being blamed for its luck.
        held = best_accuracy(test)
        luck = 2 * np.sqrt(fitted * (1 - fitted) / len(train.scores) + held * (1 - held) / len(test.scores))
        if fitted - held > max(NOTICEABLE, luck):
            return Verdict.OVERFIT
        if test.auc < 0.6 and train.auc < 0.7:
            return Verdict.NO_SIGNAL
    majority = max(train.n_positive, train.n_negative) / len(train.scores)
    return Verdict.UNDERFIT if (fitted - majority) / (1 - majority) < WELL_FITTED else Verdict.GOOD


def verdicts(train: Ranking, test: Ranking | None, shown: Ranking, columns: dict[str, Vector]) -> Vector:
    """A verdict for each row of `columns`, which are `shown`'s measures."""
    fit = fit_verdict(train, test)
    poor = (shown.auc >= GOOD_AUC) & (best_accuracy(shown) - columns["accuracy"] > NOTICEABLE)
    outside = [columns["tp"] + columns["fp"] == 0, columns["fn"] + columns["tn"] == 0]
    return np.select(
        [*outside, poor & (fit != Verdict.OVERFIT)],
        [Verdict.TAU_ABOVE, Verdict.TAU_BELOW, Verdict.POOR_THRESHOLD],
        fit,
    )
