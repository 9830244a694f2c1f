"""Judge a solution of the SVM by its duality gap, and make a nearly optimal one exact."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Vector
from kviz.models.solvers.gram import Expansion, Gram

EXACT = 1e-9  # a relative gap that is not worth improving
CLOSE_ENOUGH = 1e-4  # the largest that counts as converged
SETTLING_ROUNDS = 20
SETTLING_BUDGET = 3e10  # floating-point operations


@dataclass(frozen=True)
class Candidate:
    """A function whose αₙ = yₙ·coef[n] are in [0, C]. The optimum lies between `dual` and `primal`."""

    f: Expansion
    margins: Vector
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        gap = abs(self.primal - self.dual) / self.primal if self.primal > 0 else np.inf
        return gap if np.isfinite(gap) else np.inf


def judge(gram: Gram, y: Vector, C: float, f: Expansion) -> Candidate:
    """The primal ½‖w‖² + C·Σξ, and the dual Σα − ½αᵀQα less what any error in yᵀα = 0 adds to it."""
    scores = gram.scores(f)
    primal = gram.inner(f, f, scores) / 2 + C * np.maximum(1 - y * scores, 0).sum()
    summed = gram.expansion(f.coef, f.bias)
    dual = y @ f.coef - gram.inner(summed, summed, scores) / 2 - abs(f.bias * f.coef.sum())
    return Candidate(f, y * scores, float(primal) if primal >= 0 else np.inf, float(np.fmax(dual, 0)))


def settle(gram: Gram, y: Vector, C: float, f: Expansion, free: Vector, damping: Vector) -> Candidate:
    """Put the `free` points exactly on the margin, and every other α exactly at 0 or C.

    That is one linear system. Where its solution leaves [0, C], go only as far as the first α to reach a
    bound, and hold that one there. Where it does not, free the points on the wrong side of the margin for
    their α. `damping` steadies the system where it is singular.
    """
    alpha = y * f.coef
    alpha = np.where(free, alpha, C * (alpha > C / 2))
    tried = [now := judge(gram, y, C, gram.with_coef(f, y * alpha))]
    while free.any() and len(tried) <= min(SETTLING_ROUNDS, SETTLING_BUDGET / (free.sum() ** 3 / 3)):
        # Aim just outside the margin, or C times the rounding in the scores would swamp a small objective.
        step = gram.solver(np.where(free, damping, np.inf))(y * (1 + 1e-12 - now.margins), now.f)
        change = y * step.coef
        bound = C * (change > 0)
        room = np.where(change != 0, (bound - alpha) / change, np.inf)
        length = min(1.0, room.min())
        blocked = room <= length
        alpha = np.where(blocked, bound, np.clip(alpha + length * change, 0, C))
        tried.append(now := judge(gram, y, C, gram.with_coef(now.f.plus(step, length), y * alpha)))
        if now.gap < EXACT:
            break
        misplaced = np.where(alpha == 0, now.margins < 1 - 1e-9, now.margins > 1 + 1e-9)
        free = free & ~blocked if blocked.any() else free | misplaced
    least = now.margins.min()
    if 1 - 1e-6 < least < 1 and alpha.max() < C / 2:  # separated, but for rounding: stretch f a little
        tried.append(judge(gram, y, C, gram.zero().plus(now.f, (1 + 1e-12) / least)))
    lowest = min(candidate.primal for candidate in tried)
    return min((c for c in tried if c.primal <= lowest * (1 + 100 * EXACT)), key=lambda c: c.gap)
