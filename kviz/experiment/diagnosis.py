"""The one judge of a fit. docs/diagnosis.md gives the rule in words."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from kviz.experiment.entries import KernelEntry
from kviz.experiment.evidence import Estimate, accuracy_gain, accuracy_of, auc_gain, auc_of, gap, is_constant
from kviz.experiment.reference import Reference, reference_for
from kviz.experiment.settings import KERNEL
from kviz.experiment.sources import Points
from kviz.metrics.ranking import Ranking

NOTICEABLE = 0.02  # a smaller difference in AUC or in balanced accuracy is not worth a word
TOLERATED = 0.08  # a good fit cannot be further than this below the reference's AUC
TOLERATED_SEEN = 0.05  # nor be seen to be further than this below any model that the reference tried
GOOD_AUC = 0.85
USEFUL_AUC = 0.75  # a good fit is surely above this, and "no pattern" surely below
PATTERN_AUC = 0.6
FEW_POINTS = 15  # with fewer training points of a class, the reference is too weak to vouch for a fit
FEWEST_TEST_POINTS = 5  # of each class, for a standard error to mean anything
EXCELLENT_AUC = 0.9  # a fit that is surely above this is good even with few training points


class Verdict(Enum):
    GOOD = auto()
    FAIR = auto()  # as good as the reference, but both make many mistakes
    OVERFIT = auto()
    MAYBE_OVERFIT = auto()
    UNDERFIT = auto()
    BEATEN = auto()  # the reference is better, and neither of those is clearly the cause
    NO_PATTERN = auto()
    CONSTANT = auto()
    UNSURE = auto()
    UNTESTED = auto()


class Judgement(NamedTuple):
    verdict: Verdict
    auc: float  # the model's: on the test points, or on the training points if there are none
    reference_auc: float  # on the test points, or by leave-one-out cross-validation if there are none
    is_tested: bool

    @property
    def is_poor(self) -> bool:
        """Whether the model itself is at fault, so that moving τ is not the cure."""
        return self.verdict in (Verdict.OVERFIT, Verdict.UNDERFIT, Verdict.NO_PATTERN, Verdict.CONSTANT)


class _Shortfall(NamedTuple):
    """How much better the reference is on the test points."""

    auc: Estimate
    accuracy: Estimate

    @classmethod
    def of(cls, test: Ranking, *, reference: Ranking) -> "_Shortfall":
        return cls(auc=auc_gain(reference, over=test), accuracy=accuracy_gain(reference, over=test))

    @property
    def is_clear(self) -> bool:
        return self.auc.value > 0 and (is_clear(self.auc) or is_clear(self.accuracy))

    @property
    def is_likely(self) -> bool:
        return self.auc.value > NOTICEABLE and any(part.value > part.error for part in self)


def judge(points: Points, rankings: Mapping[str, Ranking], kernel: KernelEntry | None = None) -> Judgement:
    """Judge any model by its `rankings` of the points, by split. τ plays no part.

    With a `kernel` that has a flexibility, overfitting is judged against that kernel's simpler settings.
    """
    general = reference_for(points.train, points.test, KERNEL.default)
    own = reference_for(points.train, points.test, kernel.name) if kernel and kernel.flexibility else general
    best = min(general, own, key=lambda reference: reference.left_out_error)
    if "test" not in rankings:
        verdict = _untested_verdict(rankings["train"], best)
        return Judgement(verdict, auc=rankings["train"].auc, reference_auc=best.left_out.auc, is_tested=False)
    verdict = verdict_of(rankings, own=own, best=best)
    quoted = own if verdict in (Verdict.OVERFIT, Verdict.MAYBE_OVERFIT) else best
    return Judgement(
        verdict, auc=rankings["test"].auc, reference_auc=quoted.rankings["test"].auc, is_tested=True
    )


def _untested_verdict(train: Ranking, reference: Reference) -> Verdict:
    """Training points can show that a model is too simple, but never that it is good."""
    if is_constant(train):
        return Verdict.CONSTANT
    if is_clear(gap(auc_of(reference.left_out), auc_of(train))):
        return Verdict.UNDERFIT
    return Verdict.UNTESTED


def verdict_of(rankings: Mapping[str, Ranking], *, own: Reference, best: Reference) -> Verdict:
    train, test = rankings["train"], rankings["test"]
    if is_constant(train):
        return Verdict.CONSTANT
    if min(test.n_positive, test.n_negative) < FEWEST_TEST_POINTS:
        return Verdict.UNSURE
    auc, reference_auc = auc_of(test), auc_of(best.rankings["test"])
    if _is_near_chance(auc) and _is_near_chance(reference_auc):
        return Verdict.NO_PATTERN
    if overfitting := _overfitting(train, test, own):
        return overfitting
    shortfall = _Shortfall.of(test, reference=best.rankings["test"])
    if shortfall.is_clear:
        return Verdict.UNDERFIT if train.auc < best.rankings["train"].auc else Verdict.BEATEN
    if shortfall.auc.high > TOLERATED or max(own.highest_auc, best.highest_auc) - auc.value > TOLERATED_SEEN:
        return Verdict.UNSURE
    if min(train.n_positive, train.n_negative) < FEW_POINTS and auc.low < EXCELLENT_AUC:
        return Verdict.UNSURE
    if auc.value >= GOOD_AUC:
        return Verdict.GOOD if auc.low > USEFUL_AUC else Verdict.UNSURE
    return Verdict.FAIR if auc.low > PATTERN_AUC else Verdict.UNSURE


def _overfitting(train: Ranking, test: Ranking, simpler: Reference) -> Verdict | None:
    """The model fits the training points more closely than the reference, and the test points worse."""
    if not _fits_more_closely(train, than=simpler.rankings["train"]):
        return None
    shortfall = _Shortfall.of(test, reference=simpler.rankings["test"])
    if shortfall.is_clear:
        return Verdict.OVERFIT
    if not any(is_clear(gap(measure(train), measure(test))) for measure in (auc_of, accuracy_of)):
        return None
    if shortfall.is_likely and auc_of(simpler.rankings["test"]).low > PATTERN_AUC:
        return Verdict.OVERFIT
    return Verdict.MAYBE_OVERFIT if shortfall.auc.high > NOTICEABLE else None


def _fits_more_closely(train: Ranking, *, than: Ranking) -> bool:
    """A perfect fit counts even if the reference is perfect too: it cannot be too simple."""
    return train.auc > than.auc or train.auc == 1


def is_clear(difference: Estimate) -> bool:
    """Whether a difference is both large enough to matter and more than luck."""
    return difference.value > NOTICEABLE and difference.low > 0


def _is_near_chance(auc: Estimate) -> bool:
    return auc.value < PATTERN_AUC and auc.high < USEFUL_AUC
