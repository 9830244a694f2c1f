"""The Playground's sentence about the fit, which follows τ."""

import numpy as np

from kviz.experiment.evidence import is_constant
from kviz.experiment.findings import accuracy_findings
from kviz.experiment.fit import Experiment
from kviz.experiment.setting_types import Settings
from kviz.experiment.threshold_advice import Placement, best_tau, placements
from kviz.experiment.verdict import Judgement, Verdict
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import fit_sentences
from kviz.shared_panels.cautions import doubtful_platt, not_converged
from kviz.shared_panels.fit_sentences import about_fit
from kviz.shared_panels.measures import reset_tau
from kviz.stage.controls import button
from kviz.stage.nodes import span, strong, switch, value
from kviz.stage.protocol import Node, Patch, Sweep


def status(experiment: Experiment, split: str, sweep: Sweep, settings: Settings) -> tuple[list[Node], Sweep]:
    """The sentence, and a copy of the sweep with the columns by which the sentence follows τ.

    The sweep needs the column "train_accuracy", and "test_accuracy" if there are test points.
    """
    if doubt := not_converged(experiment.model.stop_reason_) or doubtful_platt(experiment.sigmoid):
        return [about_fit(*doubt)], sweep
    advice, shown = fit_sentences.kernel_advice(settings), experiment.rankings[split]
    if is_constant(experiment.rankings["train"]):
        return [fit_sentences.constant_sentence(experiment.points, advice)], sweep
    if (judgement := experiment.judgement) is None:
        sentence, sweep = _measured(experiment, sweep)
        return _following_tau(sentence, shown, sweep, offers_tau=True)

    subject = "accuracy at f = 0" if sweep.sigmoid else "accuracy at τ = 0"
    judged = fit_sentences.judged_sentence(judgement, advice, subject=subject)
    if judgement.is_poor or not judgement.has_pattern:
        return _following_tau(judged, shown, sweep, offers_tau=False)
    # Praise is for τ = 0, so it is shown only while τ makes the same predictions.
    is_at_zero = np.arange(len(sweep.thresholds) + 1) == sweep.row(0.0)
    sweep = sweep.with_columns({"is_at_zero": is_at_zero.astype(int)})
    moved = _at_another_tau(judgement, sweep)
    if judgement.verdict is Verdict.GOOD:
        elsewhere, sweep = _following_tau(moved, shown, sweep, offers_tau=True)
        return [switch(sweep.at("is_at_zero"), [span(*elsewhere), _praise(judgement, subject)])], sweep
    return _following_tau(switch(sweep.at("is_at_zero"), [moved, judged]), shown, sweep, offers_tau=True)


def _praise(judgement: Judgement, subject: str) -> Node:
    """Only the results on new points decide this verdict, so the training accuracy is left to its panel."""
    heading, tone = fit_sentences.HEADINGS[Verdict.GOOD]
    return about_fit(
        span(f"{heading}: ", tone=tone),
        *(f"{subject} is ", strong(value(1 - judgement.model.new)), " on unlimited new points. "),
        *("The best possible rule gets ", strong(value(1 - judgement.best.new)), "."),
        verdict=Verdict.GOOD,
    )


def _at_another_tau(judgement: Judgement, sweep: Sweep) -> Node:
    return about_fit(
        *("At this τ, training accuracy is ", strong(value(sweep.at("train_accuracy")))),
        *(" and test accuracy is ", strong(value(sweep.at("test_accuracy"))), ". "),
        *("The best possible rule gets ", strong(value(1 - judgement.best.new)), " on unlimited new points."),
    )


def _measured(experiment: Experiment, sweep: Sweep) -> tuple[Node, Sweep]:
    """The facts about points whose best possible rule is unknown."""
    points = experiment.points
    if points.test is None:
        facts = fit_sentences.untested_sentence(value(sweep.at("train_accuracy")))
    else:
        findings = accuracy_findings(
            points.train,
            points.test,
            train_accuracy=sweep.columns["train_accuracy"],
            test_accuracy=sweep.columns["test_accuracy"],
        )
        sweep = sweep.with_columns(fit_sentences.findings_columns(findings))
        facts = fit_sentences.findings_sentence(findings, points, sweep=sweep)
    onward = fit_sentences.validation_curve_button()
    return about_fit(*facts, fit_sentences.scale_hint(points), " ", onward), sweep


def _following_tau(
    sentence: Node, shown: Ranking, sweep: Sweep, *, offers_tau: bool
) -> tuple[list[Node], Sweep]:
    """A sentence about τ takes the place of the one about the fit wherever τ is the greater problem."""
    best = best_tau(shown) if offers_tau else None
    sweep = sweep.with_columns({"placement": placements(shown, sweep.columns, best)})
    poor = sentence
    if best:
        poor = about_fit(
            span("Poor threshold: ", tone="warn"),
            f"AUC is {shown.auc:.2f}, and another τ reaches accuracy {best.accuracy:.2f} on these points. ",
            button("Move τ there", Patch({"tau": best.tau}), id="best_tau"),
        )

    def outside(side: str, outcome: str) -> Node:
        if not shown.thresholds[-1] < sweep.home <= shown.thresholds[0]:
            return poor
        words = [span(f"τ is {side} every score", tone="warn"), f", so {outcome} is predicted positive. "]
        return about_fit(*words, reset_tau(sweep))

    sentences = {
        Placement.FINE: sentence,
        Placement.POOR: poor,
        Placement.ABOVE_ALL: outside("above", "no point"),
        Placement.BELOW_ALL: outside("at or below", "every point"),
    }
    return [switch(sweep.at("placement"), [sentences[placement] for placement in Placement])], sweep
