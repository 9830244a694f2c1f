"""The sentences about a fit: a verdict for generated points, and measured facts for any others."""

from typing import NamedTuple

import numpy as np

from kviz.experiment.findings import Findings
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import Points
from kviz.experiment.verdict import Judgement, Verdict
from kviz.stage.controls import button
from kviz.stage.nodes import span, strong, switch, value
from kviz.stage.protocol import Node, Patch, Sweep
from kviz.stage.protocol.nodes import SpanTone

USUAL_SPANS = (0.1, 50.0)  # inputs whose range is outside these do not suit the sliders
HEADINGS: dict[Verdict, tuple[str, SpanTone]] = {
    Verdict.GOOD: ("Close to the best possible", "good"),
    Verdict.OVERFIT: ("Overfitting", "bad"),
    Verdict.UNDERFIT: ("Underfitting", "warn"),
}


class Measure(NamedTuple):
    name: str
    form: str


ACCURACY, ERROR, AUC = Measure("accuracy", ".3f"), Measure("error", ".1%"), Measure("AUC", ".3f")


class Advice(NamedTuple):
    """What a tab lets the student change. Each field completes the sentence "Try …"."""

    simpler: str
    more_flexible: str


def kernel_advice(settings: Settings) -> Advice:
    if flexibility := kernel_entry(settings).flexibility:
        return Advice(simpler=flexibility.simpler, more_flexible=flexibility.more_flexible)
    return Advice(simpler="a larger λ", more_flexible="a smaller λ or another kernel")


def about_fit(*parts: Node, verdict: Verdict = Verdict.NONE) -> Node:
    """Mark a sentence as being about a fit."""
    return span(*parts, verdict=verdict.value)


def judged_sentence(
    judgement: Judgement,
    advice: Advice | None,
    *,
    measure: Measure = ACCURACY,
    subject: str = "accuracy",
    new_points: str = "unlimited new points",
) -> Node:
    """The verdict, and the four numbers that decide it. `subject` names the first two, and may say more."""

    def number(error: float) -> Node:
        return strong(value(error if measure is ERROR else 1 - error, measure.form))

    verdict, model, best = judgement.verdict, judgement.model, judgement.best
    heading: tuple[str, SpanTone] | None = HEADINGS.get(verdict)
    ending: list[Node] = []
    if verdict is Verdict.NONE and not judgement.has_pattern:
        heading = ("No pattern to learn", "warn")
        ending = [" Guessing gets ", number(judgement.guessing), "."]
    elif advice and judgement.is_poor:
        ending = [f" Try {advice.simpler if verdict is Verdict.OVERFIT else advice.more_flexible}."]
    opening: list[Node] = [subject[0].upper() + subject[1:]]
    if heading:
        opening = [span(f"{heading[0]}: ", tone=heading[1]), subject]
    return about_fit(
        *opening,
        *(" is ", number(model.train), " on the training points and ", number(model.new)),
        f" on {new_points}. ",
        *("The best possible rule gets ", number(best.train), " and ", number(best.new), "."),
        *ending,
        verdict=verdict,
    )


def findings_columns(findings: Findings) -> dict[str, np.ndarray]:
    """The columns that a sweep needs, so that `findings_sentence` can follow τ."""
    return {
        "train_accuracy": findings.train,
        "test_accuracy": findings.test,
        "test_low": findings.low,
        "test_high": findings.high,
        "has_gap": findings.has_gap.astype(int),
        "is_like_guessing": findings.is_like_guessing.astype(int),
    }


def findings_sentence(
    findings: Findings, points: Points, *, measure: Measure = ACCURACY, sweep: Sweep | None = None
) -> list[Node]:
    """The training and test results, with their uncertainty. It never praises.

    If the points have no test points, the test result is that of cross-validation.
    """
    columns = findings_columns(findings)

    def number(column: str) -> Node:
        return value(sweep.at(column) if sweep else float(columns[column][0]), measure.form)

    def only_if(column: str, *parts: Node) -> Node:
        if sweep:
            return switch(sweep.at(column), [span(), span(*parts)])
        return span(*parts) if columns[column][0] else None

    tested = "cross-validation" if points.test is None else "test"
    copies = ", allowing for identical rows" if points.part("test").n_copies else ""
    return [
        *(f"Training {measure.name} is ", strong(number("train_accuracy"))),
        *(f", and {tested} {measure.name} is ", strong(number("test_accuracy"))),
        *(" (95% interval ", number("test_low"), " to ", number("test_high"), f"{copies})."),
        only_if("has_gap", " ", span("The gap is more than luck.", tone="warn")),
        only_if(
            "is_like_guessing",
            " ",
            span("The model is not clearly better than guessing", tone="warn"),
            *(", which gets ", value(findings.guessing, measure.form), "."),
        ),
    ]


def untested_sentence(train_accuracy: Node) -> list[Node]:
    return [
        *("Training accuracy is ", strong(train_accuracy), ". "),
        "There are no test points, so this does not show how well the model classifies new points.",
    ]


def constant_sentence(points: Points, advice: Advice) -> Node:
    return about_fit(
        span("Every point has the same score: ", tone="warn"),
        "no threshold can separate the classes.",
        scale_hint(points) or f" Try {advice.more_flexible}.",
    )


def scale_hint(points: Points) -> str | None:
    """A sentence for inputs that are far larger or smaller than the sliders expect."""
    widest = np.ptp(points.train.X, axis=0).max()
    if points.standardize or widest == 0 or USUAL_SPANS[0] <= widest <= USUAL_SPANS[1]:
        return None
    return f" The inputs are very {'small' if widest < USUAL_SPANS[0] else 'large'}. Try standardising them."


def validation_curve_button() -> Node:
    return button(
        "Validation curve",
        Patch(own=True, goto="overfitting.fit"),
        id="to_validation",
        help="See whether a simpler or a more flexible model does better on these points.",
    )
