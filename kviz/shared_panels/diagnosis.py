"""The sentences that diagnose a fit, and its threshold."""

from typing import NamedTuple

import numpy as np

from kviz.experiment.diagnosis import Judgement, Verdict, judge
from kviz.experiment.fit import Experiment
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import Points
from kviz.experiment.threshold_advice import Placement, best_tau, placements
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.cautions import doubtful_platt, not_converged
from kviz.shared_panels.measures import reset_tau
from kviz.stage.controls import button
from kviz.stage.nodes import span, switch, value
from kviz.stage.protocol import Node, Patch, Sweep
from kviz.stage.protocol.nodes import SpanTone

GOOD_ORDER = 0.9  # in AUC
MANY_MISTAKES = 0.95  # an AUC below this needs an explanation, even in a good fit
USUAL_SPANS = (0.1, 50.0)  # inputs whose range is outside these do not suit the sliders

HEADINGS: dict[Verdict, tuple[str, SpanTone]] = {
    Verdict.GOOD: ("A good fit", "good"),
    Verdict.FAIR: ("A fair fit", "strong"),
    Verdict.OVERFIT: ("Overfitting", "bad"),
    Verdict.MAYBE_OVERFIT: ("Possible overfitting", "warn"),
    Verdict.UNDERFIT: ("Underfitting", "warn"),
    Verdict.BEATEN: ("A better fit is possible", "warn"),
    Verdict.NO_PATTERN: ("No pattern found", "warn"),
    Verdict.CONSTANT: ("Every point has the same score", "warn"),
    Verdict.UNSURE: ("Not enough evidence", "strong"),
    Verdict.UNTESTED: ("Not tested", "strong"),
}


class Advice(NamedTuple):
    """What a tab lets the student change. Each field completes the sentence "Try …"."""

    simpler: str
    more_flexible: str


def fit_sentence(judgement: Judgement, facts: list[Node], advice: Advice) -> list[Node]:
    """The verdict, then the tab's own `facts`, which end in a full stop, then the reason and the advice."""
    heading, tone = HEADINGS[judgement.verdict]
    return [span(f"{heading}: ", tone=tone), *facts, f" {_reason(judgement, advice)}"]


def _reason(judgement: Judgement, advice: Advice) -> str:
    auc, reference = f"{judgement.auc:.2f}", f"{judgement.reference_auc:.2f}"
    own = f"Test AUC is {auc}"
    compared = f"{own}, and a tuned model reaches {reference}."
    if not judgement.is_tested:
        compared = f"Training AUC is {auc}, and a tuned model reaches {reference} in cross-validation."
    as_good = f"{own}, and a tuned model is not clearly better."
    if judgement.auc < MANY_MISTAKES:
        as_good += " The classes may overlap."
    return {
        Verdict.GOOD: as_good,
        Verdict.FAIR: as_good,
        Verdict.OVERFIT: f"{own}, and a simpler model reaches {reference}. Try {advice.simpler}.",
        Verdict.MAYBE_OVERFIT: "More test points are needed to tell whether a simpler model is better.",
        Verdict.UNDERFIT: f"{compared} Try {advice.more_flexible}.",
        Verdict.BEATEN: compared,
        Verdict.NO_PATTERN: f"{compared} Guessing gives 0.50.",
        Verdict.CONSTANT: f"No threshold can separate the classes. Try {advice.more_flexible}.",
        Verdict.UNSURE: f"{compared} More points are needed to judge this fit.",
        Verdict.UNTESTED: "There are no test points, so overfitting cannot be detected.",
    }[judgement.verdict]


def kernel_advice(points: Points, settings: Settings) -> Advice:
    """What to change in a kernel model. Inputs of an unusual size come before any setting."""
    spans = np.ptp(points.train.X, axis=0)
    if not points.standardize and not USUAL_SPANS[0] <= spans.max() <= USUAL_SPANS[1]:
        return Advice(simpler="standardising the inputs", more_flexible="standardising the inputs")
    if flexibility := kernel_entry(settings).flexibility:
        return Advice(simpler=flexibility.simpler, more_flexible=flexibility.more_flexible)
    return Advice(simpler="a larger λ", more_flexible="another kernel")


def accuracy_facts(train: Node, test: Node) -> list[Node]:
    if test is None:
        return ["training accuracy is ", train, "."]
    return ["training accuracy is ", train, " and test accuracy is ", test, "."]


def diagnosis(
    experiment: Experiment, split: str, sweep: Sweep, settings: Settings
) -> tuple[list[Node], Sweep]:
    """The sentence, and a copy of the sweep with the column "verdict", by which the sentence follows τ.

    The sweep needs the column "train_accuracy", and "test_accuracy" if there are test points.
    """
    if doubt := not_converged(experiment.model.stop_reason_) or doubtful_platt(experiment.sigmoid):
        return doubt, sweep
    points, rankings = experiment.points, experiment.rankings
    judgement = judge(points, rankings, kernel_entry(settings))
    facts = accuracy_facts(
        train=value(sweep.at("train_accuracy"), ".2f"),
        test=value(sweep.at("test_accuracy"), ".2f") if "test" in rankings else None,
    )
    about_fit = fit_sentence(judgement, facts, kernel_advice(points, settings))
    if judgement.verdict is Verdict.CONSTANT:
        return about_fit, sweep
    return _following_tau(about_fit, judgement, rankings[split], sweep)


def _following_tau(
    about_fit: list[Node], judgement: Judgement, shown: Ranking, sweep: Sweep
) -> tuple[list[Node], Sweep]:
    """A sentence about τ takes the place of the one about the fit wherever τ is the greater problem."""
    best = None if judgement.is_poor else best_tau(shown)
    sweep = sweep.with_columns({"verdict": placements(shown, sweep.columns, best)})
    poor = about_fit
    if best:
        heading = "Good order, poor threshold: " if shown.auc >= GOOD_ORDER else "Poor threshold: "
        poor = [
            span(heading, tone="warn"),
            f"AUC is {shown.auc:.2f}, and another τ reaches accuracy {best.accuracy:.2f} on these points. ",
            button("Move τ there", Patch({"tau": best.tau})),
        ]

    def outside(side: str, outcome: str) -> list[Node]:
        words = [span(f"τ is {side} every score", tone="warn"), f", so {outcome} is predicted positive. "]
        if shown.thresholds[-1] < sweep.home <= shown.thresholds[0]:
            return [*words, reset_tau(sweep)]
        if judgement.is_poor:
            return about_fit
        return poor if best else [*words, "No τ is more accurate than guessing one class."]

    sentences = {
        Placement.FINE: about_fit,
        Placement.POOR: poor,
        Placement.ABOVE_ALL: outside("above", "no point"),
        Placement.BELOW_ALL: outside("at or below", "every point"),
    }
    return [switch(sweep.at("verdict"), [span(*sentences[placement]) for placement in Placement])], sweep
