"""Problems about the four counts at a threshold, and their measures."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from kviz.errors import KvizError
from kviz.metrics.confusion import CELLS, MEASURES, CellName, Measure, MeasureName
from kviz.metrics.ranking import Ranking
from kviz.practice.inputs import Givens, Input
from kviz.practice.kind import Kind
from kviz.practice.kinds.scored_items import (
    RULE,
    SCORE_INPUTS,
    TAU_INPUT,
    draw_scores_and_tau,
    equals,
    in_full,
    in_words,
    ranking_of,
    scores_picture,
    scores_text,
    table_picture,
)
from kviz.practice.problem import Picture, Problem, Slip, is_rounded, written
from kviz.shared_panels.measures import CELL_NAMES
from kviz.topics.thresholds.build import IDEA
from kviz.topics.thresholds.diagnostic import PREVALENCE
from kviz.topics.thresholds.maths.diagnostic_measures import PEOPLE, diagnostic_measures

_MEANINGS: dict[CellName, str] = {
    "tp": "positives with a score of at least τ",
    "fp": "negatives with a score of at least τ",
    "fn": "positives with a score below τ",
    "tn": "negatives with a score below τ",
}
_NOT_ACCURACY = "That is the accuracy, which is the share of all items that are predicted correctly."
_RARE = 6  # the decimals of a number of people, which a rare illness makes small


def _text(positives: list[float], negatives: list[float], tau: float) -> str:
    return f"{scores_text(positives, negatives)} {RULE} The threshold is τ = {in_full(tau)}."


def _counting(ranking: Ranking, tau: float, cells: Sequence[CellName]) -> str:
    """A list with a line for each cell: which scores are in it, and how many."""
    lines = []
    for cell in cells:
        is_in = (ranking.positive == (cell in ("tp", "fn"))) & ((ranking.scores >= tau) == (cell[1] == "p"))
        members = in_words(ranking.scores[is_in].tolist()) or "there are none"
        count = getattr(ranking.at(tau), cell)
        lines.append(
            f"- {cell.upper()} counts the {_MEANINGS[cell]}: {members}. So {cell.upper()} = {count}."
        )
    return "\n".join(lines)


def _fraction(measure: Measure, terms: Mapping[CellName, object]) -> str:
    """The measure in LaTeX, with these names or numbers for its cells."""

    def added(cells: Sequence[CellName]) -> str:
        times = Counter(cells)
        return " + ".join(
            rf"{n} \times {terms[cell]}" if n > 1 else str(terms[cell]) for cell, n in times.items()
        )

    return rf"\text{{{measure.label}}} = \frac{{{added(measure.above)}}}{{{added(measure.below)}}}"


def _working(ranking: Ranking, tau: float, name: MeasureName) -> str:
    """A measure's definition, the counts that it needs, and its arithmetic."""
    measure, counts = MEASURES[name], vars(ranking.at(tau))
    definition = _fraction(measure, {cell: rf"\mathrm{{{cell.upper()}}}" for cell in CELLS})
    arithmetic = _fraction(measure, {cell: counts[cell] for cell in CELLS})
    counting = _counting(ranking, tau, [cell for cell in CELLS if cell in measure.below])
    return f"$${definition}$$\n\n{counting}\n\n$${arithmetic} {equals(counts[name])}$$"


def _or_nan(measure: float | None) -> float:
    return math.nan if measure is None else measure


def draw_count(random: np.random.RandomState) -> Givens:
    return {**draw_scores_and_tau(random, items=random.randint(10, 12)), "cell": CELLS[random.randint(4)]}


def count(positives: list[float], negatives: list[float], tau: float, cell: CellName) -> Problem:
    ranking = ranking_of(positives, negatives)
    counts = vars(ranking.at(tau))
    hint = "“Positive” or “negative” in the name is the prediction, and “true” or “false” says whether it is right."
    return Problem(
        text=_text(positives, negatives, tau),
        question=f"How many {CELL_NAMES[cell]}s ({cell.upper()}) are there?",
        answer=counts[cell],
        tolerance=0,
        slips=[
            Slip(counts[other], f"That is {other.upper()}, the number of {_MEANINGS[other]}. {hint}")
            for other in CELLS
            if other != cell
        ],
        solution=_counting(ranking, tau, [cell]),
        picture=scores_picture(
            ranking, "thresholds.build", {IDEA.name: "sets", "tau": tau}, ["scores", "counts"]
        ),
    )


def precision(positives: list[float], negatives: list[float], tau: float) -> Problem:
    ranking = ranking_of(positives, negatives)
    counts = ranking.at(tau)
    if counts.precision is None:
        raise KvizError("No score reaches τ, so nothing is predicted positive and precision is undefined.")
    divides = "Precision divides TP by the number of items that are predicted positive."
    return Problem(
        text=_text(positives, negatives, tau),
        question="What is the precision?",
        answer=counts.precision,
        slips=[
            Slip(counts.recall, f"That is the recall. {divides}"),
            Slip(counts.accuracy, f"{_NOT_ACCURACY} {divides}"),
        ],
        solution=_working(ranking, tau, "precision"),
        picture=_sets_picture(ranking, tau),
    )


def recall(positives: list[float], negatives: list[float], tau: float) -> Problem:
    ranking = ranking_of(positives, negatives)
    counts = ranking.at(tau)
    divides = "Recall divides TP by the number of items that are really positive."
    return Problem(
        text=_text(positives, negatives, tau),
        question="What is the recall?",
        answer=counts.recall,
        slips=[
            Slip(_or_nan(counts.precision), f"That is the precision. {divides}"),
            Slip(counts.accuracy, f"{_NOT_ACCURACY} {divides}"),
        ],
        solution=_working(ranking, tau, "recall"),
        picture=_sets_picture(ranking, tau),
    )


def _sets_picture(ranking: Ranking, tau: float) -> Picture:
    return scores_picture(ranking, "thresholds.build", {IDEA.name: "sets", "tau": tau}, ["sets", "fractions"])


def f1(positives: list[float], negatives: list[float], tau: float) -> Problem:
    ranking = ranking_of(positives, negatives)
    counts = ranking.at(tau)
    harmonic = "The harmonic mean of P and R is 2PR / (P + R)."
    return Problem(
        text=_text(positives, negatives, tau),
        question="What is F1, the harmonic mean of precision and recall?",
        answer=counts.f_measure,
        tolerance=0.01,  # precision and recall may be rounded first
        slips=[
            Slip(
                (_or_nan(counts.precision) + counts.recall) / 2,
                f"That is the ordinary mean of precision P and recall R. {harmonic}",
            ),
            Slip(counts.f_measure / 2, f"That is PR / (P + R), for precision P and recall R. {harmonic}"),
        ],
        solution="The harmonic mean of precision and recall can be found directly from three counts.\n\n"
        + _working(ranking, tau, "f_measure"),
        picture=scores_picture(ranking, "thresholds.build", {IDEA.name: "f", "tau": tau}, ["means"]),
    )


def draw_ppv(random: np.random.RandomState) -> Givens:
    """Percentages that divide 1,000 people into four groups of whole people."""
    while True:
        sensitivity, specificity = random.choice([70, 75, 80, 85, 90, 95], 2).tolist()
        prevalence = int(random.choice([1, 2, 4, 5, 10, 20]))
        if prevalence * sensitivity % 10 == 0 and (100 - prevalence) * specificity % 10 == 0:
            percentages = {"sensitivity": sensitivity, "specificity": specificity, "prevalence": prevalence}
            return {name: percentage / 100 for name, percentage in percentages.items()}


def _results_table(sensitivity: float, specificity: float) -> list[str]:
    """The results of at least 1,000 ill and 1,000 healthy people, in a test with these rates."""
    rows = ["ill, score, count"]
    for is_ill, rate in ((1, sensitivity), (0, specificity)):
        share = Fraction(rate).limit_denominator(100_000)
        people = share.denominator * math.ceil(PEOPLE / share.denominator)
        rows += [f"{is_ill}, {is_ill}, {share * people}", f"{is_ill}, {1 - is_ill}, {(1 - share) * people}"]
    return rows


def ppv(sensitivity: float, specificity: float, prevalence: float) -> Problem:
    shares = [sensitivity, 1 - sensitivity, 1 - specificity, specificity]
    test = Ranking([1, 1, 0, 0], [1, 0, 1, 0], weights=shares)
    answer, if_half_are_ill = (
        float(diagnostic_measures(test, share)["ppv"][1]) for share in (prevalence, 0.5)
    )
    ill, healthy = PEOPLE * prevalence, PEOPLE * (1 - prevalence)
    tp, fp = ill * sensitivity, healthy * (1 - specificity)
    true, positive = written(tp, _RARE), written(tp + fp, _RARE)
    sign = "≈" if is_rounded(tp, _RARE) or is_rounded(fp, _RARE) else "="
    divides = "PPV is the share of ill people among those who test positive."
    return Problem(
        text=f"A test for an illness has a sensitivity of {written(100 * sensitivity, 8)}% and a specificity of "
        f"{written(100 * specificity, 8)}%. The prevalence of the illness is {written(100 * prevalence, 8)}%.",
        question="What is the positive predictive value (PPV): the probability that a person who tests positive "
        "is ill?",
        answer=answer,
        slips=[
            Slip(
                sensitivity, f"That is the sensitivity, the share of ill people who test positive. {divides}"
            ),
            Slip(
                if_half_are_ill, "That would be the PPV if half of all people were ill. Use the prevalence."
            ),
            Slip(tp / PEOPLE, f"That is the share of all people who are ill and test positive. {divides}"),
        ],
        solution=f"Of {PEOPLE:,} people, we expect {in_full(ill)} to be ill and {in_full(healthy)} to be healthy.\n\n"
        f"- TP counts the ill people who test positive: {in_full(ill)} × {in_full(sensitivity)} {equals(tp, _RARE)}.\n"
        "- FP counts the healthy people who test positive: "
        f"{in_full(healthy)} × (1 − {in_full(specificity)}) {equals(fp, _RARE)}.\n\n"
        r"$$\text{PPV} = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}} "
        rf"{sign} \frac{{{true}}}{{{positive}}} {equals(answer)}$$",
        picture=table_picture(
            _results_table(sensitivity, specificity),
            "thresholds.diagnostic",
            {PREVALENCE.name: prevalence, "tau": 0.5},
            ["people"],  # the other panels give intervals, which these made-up people do not justify
        ),
    )


_kind_at_tau = partial(
    Kind,
    topic="thresholds",
    screens=["thresholds.build"],
    draw=partial(draw_scores_and_tau, items=9),
    inputs=(*SCORE_INPUTS, TAU_INPUT),
)
KINDS = [
    _kind_at_tau(
        name="counts",
        title="The four counts",
        draw=draw_count,
        solve=count,
        inputs=(
            *SCORE_INPUTS,
            TAU_INPUT,
            Input("cell", "count", options={cell: cell.upper() for cell in CELLS}),
        ),
    ),
    _kind_at_tau(name="precision", title="Precision", solve=precision),
    _kind_at_tau(name="recall", title="Recall", solve=recall),
    _kind_at_tau(name="f1", title="F1", solve=f1),
    Kind(
        name="ppv",
        title="PPV at a prevalence",
        topic="thresholds",
        screens=["thresholds.diagnostic"],
        draw=draw_ppv,
        solve=ppv,
        inputs=(
            Input("sensitivity", "sensitivity", low=0.01, high=1),
            Input("specificity", "specificity", low=0.01, high=1),
            Input("prevalence", "prevalence", low=PREVALENCE.low, high=PREVALENCE.high),
        ),
    ),
]
