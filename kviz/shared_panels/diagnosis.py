"""The one sentence that diagnoses a fit."""

import numpy as np

from kviz.experiment.diagnosis import (
    GOOD_AUC,
    Verdict,
    fit_verdict,
    highest_accuracy,
    neighbour_accuracy,
    verdicts,
)
from kviz.experiment.fit import Experiment
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import kernel_entry
from kviz.shared_panels.cautions import doubtful_platt, not_converged
from kviz.shared_panels.measures import SPLIT_TAG, reset_tau
from kviz.stage.controls import button
from kviz.stage.nodes import span, switch, value
from kviz.stage.protocol import Node, Patch, Sweep


def diagnosis(
    experiment: Experiment, split: str, sweep: Sweep, settings: Settings
) -> tuple[list[Node], Sweep]:
    """The sentence, and a copy of the sweep with the column "verdict", which the sentence follows."""
    if doubt := not_converged(experiment.model.stop_reason_) or doubtful_platt(experiment.sigmoid):
        return doubt, sweep
    rankings, training = experiment.rankings, experiment.points.train
    test, shown = rankings.get("test"), rankings[split]
    reachable = neighbour_accuracy(training.X, training.y)
    fit = fit_verdict(rankings["train"], test, reachable)
    sweep = sweep.with_columns({"verdict": verdicts(fit, shown, sweep.columns)})

    accuracies = ["training accuracy ", value(sweep.at("train_accuracy"), ".2f")]
    accuracies += (
        [", test ", value(sweep.at("test_accuracy"), ".2f")] if test else [" (there are no test points)"]
    )
    auc, flexibility = value(shown.auc, ".2f"), kernel_entry(settings).flexibility
    more_flexible = flexibility.more_flexible if flexibility else "another kernel"
    simpler = flexibility.simpler if flexibility else "a larger λ"
    best_tau = float(shown.thresholds[np.argmax(shown.table["accuracy"][1:])])
    best = button("Move τ there", Patch({"tau": best_tau}))
    could_reach = [f", and another τ reaches accuracy {highest_accuracy(shown):.2f} on these points. ", best]

    good_order = span("Good order, poor threshold: ", tone="warn")

    def outside(side: str, outcome: str) -> list[Node]:
        words = [span(f"τ is {side} every score", tone="warn"), f", so {outcome} is predicted positive. "]
        if shown.thresholds[-1] < sweep.home <= shown.thresholds[0]:
            return [*words, reset_tau(sweep)]
        if shown.auc >= GOOD_AUC:
            words = [good_order, f"τ is {side} every score, but "]
        return [*words, "AUC is ", auc, *could_reach]

    sentences = {
        Verdict.GOOD: [
            span("A good fit: " if test else "It fits: ", tone="good"),
            *accuracies,
            f"; {SPLIT_TAG[split]} AUC ",
            auc,
            ".",
        ],
        Verdict.UNDERFIT: [
            span("Underfitting: ", tone="warn"),
            *accuracies,
            f", where a vote of neighbours reaches {reachable:.2f}. Try {more_flexible}.",
        ],
        Verdict.OVERFIT: [
            span("Overfitting: ", tone="bad"),
            *accuracies,
            f". Try {simpler}.",
        ],
        Verdict.POOR_THRESHOLD: [good_order, "AUC is ", auc, *could_reach],
        Verdict.TAU_ABOVE: outside("above", "nothing"),
        Verdict.TAU_BELOW: outside("at or below", "everything"),
        Verdict.NO_SIGNAL: [
            span("No pattern found: ", tone="warn"),
            *accuracies,
            ". The test points' order is near chance.",
        ],
        Verdict.OVERLAP: [
            span("A fair fit, as the classes overlap: ", tone="good"),
            *accuracies,
            f". A vote of neighbours reaches {reachable:.2f}.",
        ],
    }
    return [switch(sweep.at("verdict"), [span(*sentences[verdict]) for verdict in Verdict])], sweep
