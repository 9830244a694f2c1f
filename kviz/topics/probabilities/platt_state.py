"""The state of Platt by hand: its settings, the scores and fits behind it, and what each drag does."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from kviz.arrays import Vector
from kviz.experiment import jobs
from kviz.experiment.cache import cached
from kviz.experiment.cost import fit_seconds, is_heavy
from kviz.experiment.fit import Experiment
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.models.platt import Platt, can_cross_validate, cross_validated_scores
from kviz.stage.protocol import Event, Patch
from kviz.stage.sweep import round_up
from kviz.stage.view import Action
from kviz.topics.probabilities.common import run_svm
from kviz.topics.probabilities.figures import Span, pivot_of, score_span
from kviz.topics.probabilities.maths.likelihood import PlattFit, fit_both_ways

LIMIT = 1e12
FLAT = 10  # beyond these log-odds the sigmoid shows nothing, so the axis of scores ends
A = Setting(
    "platt.a",
    label="A",
    title="steepness A",
    default=1.0,
    help="How steep the curve θ(A·f + B) is.",
    ends=("falls", "rises steeply"),
    low=-LIMIT,
    high=LIMIT,
)
B = Setting(
    "platt.b",
    label="B",
    title="shift B",
    default=0.0,
    help="It moves the curve θ(A·f + B) sideways.",
    ends=("lower probability", "higher probability"),
    low=-LIMIT,
    high=LIMIT,
)
FIT = Setting(
    "platt.fit", label="fitted", default=False, help="Use the most likely A and B in place of yours."
)
SMOOTH = Setting(
    "platt.smooth",
    label="smoothed targets",
    default=True,
    help="Fit the curve to (N₊ + 1)/(N₊ + 2) and 1/(N₋ + 2), in place of 1 and 0.",
)
FOLDS = Setting(
    "platt.cv",
    label="cross-validated scores",
    default=True,
    help="Score each point with an SVM that was trained without it.",
)
SETTINGS = (A, B, FIT, SMOOTH, FOLDS)

_fit_both_ways = cached(fit_both_ways)


class Way(NamedTuple):
    """One of the four ways to fit A and B."""

    folds: bool
    smooth: bool


@dataclass(frozen=True)
class PlattState:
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
        right = round_up(max(1.4 * a.max(), 2))
        top = round_up(max(1.4 * np.abs(b).max(), 3))
        return (-round_up(max(-1.4 * a.min(), right / 10)), right), (-top, top)


def platt_state(settings: Settings, data: Data) -> PlattState:
    experiment = run_svm(settings, data)
    points = experiment.points
    X, y = points.inputs(points.train.X), points.train.y
    has_folds = can_cross_validate(y, points.train.groups)
    scores = {False: experiment.rankings["train"].scores}  # by whether they are cross-validated
    if has_folds:
        heavy = is_heavy(fit_seconds(experiment.model, len(y), folds=True))
        scores[True] = jobs.result(
            cross_validated_scores, experiment.model, X, y, points.train.groups, heavy=heavy
        )
    fits = {}
    for folds, f in scores.items():
        plain_fit, smooth_fit = _fit_both_ways(f, y)
        fits[Way(folds=folds, smooth=False)] = plain_fit
        fits[Way(folds=folds, smooth=True)] = smooth_fit
    way = Way(folds=has_folds and settings[FOLDS], smooth=settings[SMOOTH])
    smoothed = fits[Way(folds=has_folds, smooth=True)].link
    flat_from = (FLAT + abs(smoothed.b)) / abs(smoothed.a) if smoothed.a else np.inf
    return PlattState(
        experiment=experiment,
        way=way,
        scores=scores[way.folds],
        fits=fits,
        link=fits[way].link if settings[FIT] else Platt(settings[A], settings[B]),
        f_span=score_span(np.concatenate([*scores.values()]), flat_from),
    )


def by_hand(a: float, b: float) -> Patch:
    a, b = (float(f"{np.clip(number, -LIMIT, LIMIT):.6g}") for number in (a, b))
    return Patch({A.name: a, B.name: b, FIT.name: False})


def _pointer_log_odds(event: Event) -> float:
    return float(logit(np.clip(event.y, 0.02, 0.98)))


def _shift(event: Event, settings: Settings, data: Data) -> Patch:
    """Keep A, and choose B so that the sigmoid passes through the pointer."""
    a = platt_state(settings, data).link.a
    return by_hand(a, _pointer_log_odds(event) - a * event.x)


def _steepen(event: Event, settings: Settings, data: Data) -> Patch:
    """Turn the sigmoid about its boundary until it passes through the pointer."""
    state = platt_state(settings, data)
    pivot = pivot_of(state.link, state.f_span)
    held = float(state.link.log_odds(pivot))
    a_span, _ = state.window
    steepest = 10 * a_span[1]
    if event.x == pivot:
        return Patch()
    a = float(np.clip((_pointer_log_odds(event) - held) / (event.x - pivot), -steepest, steepest))
    return by_hand(a, held - a * pivot)


def _place(event: Event, settings: Settings, data: Data) -> Patch:
    return by_hand(event.x, event.y)


ACTIONS: dict[str, Action] = {"shift": _shift, "steepen": _steepen, "place": _place}
