"""Scores that are equal in exact arithmetic, such as those of the support vectors on the margin."""

import numpy as np

from kviz.arrays import Vector

SOLVER_ERROR = 1e-6  # in an SVM's score, as a share of the scores' range or of the margin's
ROUNDING = 1e-10  # as a share of the score itself


def merge_ties(scores: Vector) -> Vector:
    """The scores, with each run that differs only by rounding set to its lowest member."""
    order = np.argsort(scores)
    rising = scores[order]
    tolerance = SOLVER_ERROR * min(np.ptp(rising), 2.0) + ROUNDING * np.abs(rising[1:])
    starts_run = np.r_[True, np.diff(rising) > tolerance]
    merged = np.empty(len(scores))
    merged[order] = rising[starts_run][np.cumsum(starts_run) - 1]
    return merged
