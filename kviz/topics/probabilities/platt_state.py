"""The state of Platt by hand: its settings, the scores and fits behind it, and what each drag does."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from kviz.arrays import Vector
from kviz.experiment import jobs
from kviz.experiment.cache import cached
from kviz.experiment.fit import Experiment, is_heavy, run
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.models.platt import Platt, can_cross_validate, cross_validated_scores
from kviz.stage.sweep import round_up
from kviz.stage.view import Action, Event, Patch
from kviz.topics.probabilities.figures import Span, pivot_of, score_span
from kviz.topics.probabilities.maths.likelihood import PlattFit, fit_both_ways

LIMIT = 1e12
FLAT = 10  # beyond these log-odds the sigmoid shows nothing, so the axis of scores ends
A = Setting("platt.a", "A", 1.0, "The steepness of the sigmoid θ(A·f + B).", -LIMIT, LIMIT)
B = Setting("platt.b", "B", 0.0, "The shift of the sigmoid θ(A·f + B).", -LIMIT, LIMIT)
FIT = Setting("platt.fit", "fitted", False, "Use the most likely A and B in place of yours.")
SMOOTH = Setting(
    "platt.smooth", "smoothed targets", True, "Aim at (N₊ + 1)/(N₊ + 2) and 1/(N₋ + 2), not 1 and 0."
)
FOLDS = Setting("platt.cv", "cross-validated scores", True, "Score each point with an SVM that never saw it.")
SETTINGS = (A, B, FIT, SMOOTH, FOLDS)

_fit_both_ways = cached(fit_both_ways)


class Way(NamedTuple):
    """One of the four ways to fit A and B."""

    folds: bool
    smooth: bool


@dataclass(frozen=True)
class Tuner:
    experiment: Experiment
    way: Way
    scores: Vector  # of the training points: those that A and B are fitted to
    fits: dict[Way, PlattFit]
    link: Platt  # the one on screen
    f_span: Span

    @property
    def best(self) -> PlattFit:
        return self.fits[self.way]

    @property
    def window(self) -> tuple[Span, Span]:
        """Ranges for A and B that hold θ(f) and every fit, so that the switches move no axis."""
        a, b = np.transpose([(fit.link.a, fit.link.b) for fit in self.fits.values()])
        right, top = round_up(max(1.4 * a.max(), 2)), round_up(max(1.4 * np.abs(b).max(), 3))
        return (-round_up(max(-1.4 * a.min(), right / 10)), right), (-top, top)


def tuner_of(settings: Settings, data: Data) -> Tuner:
    experiment = run({**settings, "model": "svm"}, data)
    points, y = experiment.points, experiment.points.train.y
    scores = {False: experiment.rankings["train"].scores}
    if can_cross_validate(y):
        X, heavy = points.inputs(points.train.X), is_heavy(points, settings)
        scores[True] = jobs.result(cross_validated_scores, experiment.model, X, y, heavy=heavy)
    fits = {
        Way(folds, smooth): fit
        for folds, f in scores.items()
        for smooth, fit in zip((False, True), _fit_both_ways(f, y), strict=True)
    }
    way = Way(settings[FOLDS.name] and True in scores, settings[SMOOTH.name])
    link = fits[way].link if settings[FIT.name] else Platt(settings[A.name], settings[B.name])
    smoothed = fits[Way(True in scores, True)].link
    flat_from = (FLAT + abs(smoothed.b)) / abs(smoothed.a) if smoothed.a else np.inf
    f_span = score_span(np.concatenate([*scores.values()]), flat_from)
    return Tuner(experiment, way, scores[way.folds], fits, link, f_span)


def by_hand(a: float, b: float, checkpoint: bool = True) -> Patch:
    a, b = (float(f"{np.clip(number, -LIMIT, LIMIT):.6g}") for number in (a, b))
    return Patch({A.name: a, B.name: b, FIT.name: False}, checkpoint=checkpoint)


def _pointer_log_odds(event: Event) -> float:
    return float(logit(np.clip(event.y, 0.02, 0.98)))


def _shift(event: Event, settings: Settings, data: Data) -> Patch:
    """Keep A, and choose B so that the sigmoid passes through the pointer."""
    a = tuner_of(settings, data).link.a
    return by_hand(a, _pointer_log_odds(event) - a * event.x, event.phase == "start")


def _steepen(event: Event, settings: Settings, data: Data) -> Patch:
    """Turn the sigmoid about its boundary until it passes through the pointer."""
    tuner = tuner_of(settings, data)
    pivot = pivot_of(tuner.link, tuner.f_span)
    held, steepest = float(tuner.link.log_odds(pivot)), 10 * tuner.window[0][1]
    if event.x == pivot:
        return Patch()
    a = float(np.clip((_pointer_log_odds(event) - held) / (event.x - pivot), -steepest, steepest))
    return by_hand(a, held - a * pivot, event.phase == "start")


def _place(event: Event, settings: Settings, data: Data) -> Patch:
    return by_hand(event.x, event.y, event.phase == "start")


ACTIONS: dict[str, Action] = {"shift": _shift, "steepen": _steepen, "place": _place}
