"""Problems about all the thresholds of a list: choosing one, the ROC curve, and AUC."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from kviz.data.wording import counted
from kviz.errors import KvizError
from kviz.metrics.operating import row_of_least_cost, tau_of
from kviz.practice.inputs import Givens, Input
from kviz.practice.kind import Kind
from kviz.practice.kinds.scored_items import (
    RULE,
    SCORE_INPUTS,
    TAU_INPUT,
    TENTHS,
    TWENTIETHS,
    draw_scores,
    draw_scores_and_tau,
    equals,
    in_full,
    in_words,
    ranking_of,
    scores_picture,
    scores_text,
)
from kviz.practice.problem import Problem, Slip
from kviz.topics.thresholds.choose import COST_FN, COST_FP
from kviz.topics.thresholds.maths.pairs import partners

_RATES = {"recall": "true positive rate", "fpr": "false positive rate"}


def draw_required_recall(random: np.random.RandomState) -> Givens:
    scores = draw_scores(random, TWENTIETHS, positives=random.randint(4, 8), negatives=4)
    return {**scores, "required": int(random.choice([50, 60, 70, 75, 80])) / 100}


def tau_for_recall(positives: list[float], negatives: list[float], required: float) -> Problem:
    ranking = ranking_of(positives, negatives)
    recalls = ranking.table["recall"]
    row = int(np.argmax(recalls >= required))
    tau, found, fewer = float(ranking.thresholds[row - 1]), ranking.tp[row], ranking.tp[row - 1]
    return Problem(
        text=f"{scores_text(positives, negatives)} {RULE}",
        question=f"What is the highest τ that gives a recall of at least {in_full(required)}?",
        answer=tau,
        tolerance=0,
        slips=[
            Slip(
                min((score for score in positives if score > tau), default=math.nan),
                "At that τ, the recall is too low. Count the positives that reach it, and divide by all positives.",
            ),
            Slip(
                max((score for score in positives if score < tau), default=math.nan),
                "At that τ, the recall is high enough, but a higher τ is also enough. A score equal to τ counts.",
            ),
            Slip(
                float(ranking.scores[ranking.order[found - 1]]),
                "Enough items reach that τ, but some of them are negatives. Recall counts only the positives.",
            ),
        ],
        solution="Recall changes only at the score of a positive, so go down the positives from the highest score. "
        f"At τ = {in_full(tau)}, the recall reaches {in_full(required)} for the first time:\n\n"
        rf"$$\text{{recall}} = \frac{{{found}}}{{{len(positives)}}} {equals(recalls[row])}$$"
        f"\n\nWith any higher τ, the recall is at most {fewer}/{len(positives)} {equals(recalls[row - 1])}, "
        "which is too low.",
        picture=scores_picture(ranking, "thresholds.build", {"tau": tau}, ["scores", "roc"]),
    )


def draw_costs(random: np.random.RandomState) -> Givens:
    """Four thresholds with two scores or more on each side. No other threshold costs less than their best."""
    while True:
        positives = random.randint(4, 6)
        scores = draw_scores(random, TENTHS, positives=positives, negatives=len(TENTHS) - positives)
        cost_fp, cost_fn = random.permutation([1, 2, 3, 5])[:2].tolist()
        rows = (2 + random.permutation(6)[:4]).tolist()
        ranking = ranking_of(**scores)
        if row_of_least_cost(ranking, cost_fp, cost_fn) in rows:
            taus = sorted(round(tau_of(ranking, row), 2) for row in rows)
            return {**scores, "taus": taus, "cost_fp": cost_fp, "cost_fn": cost_fn}


def _cheapest(costs: dict[float, float]) -> list[float]:
    """The thresholds of least cost. Costs such as 3 × 0.1 and 0.3 are equal only to rounding."""
    return [tau for tau, cost in costs.items() if math.isclose(cost, min(costs.values()), rel_tol=1e-14)]


def tau_of_least_cost(
    positives: list[float], negatives: list[float], taus: list[float], cost_fp: float, cost_fn: float
) -> Problem:
    ranking = ranking_of(positives, negatives)
    counts = {tau: ranking.at(tau) for tau in taus}
    costs = {tau: at.fp * cost_fp + at.fn * cost_fn for tau, at in counts.items()}
    swapped = _cheapest({tau: at.fp * cost_fn + at.fn * cost_fp for tau, at in counts.items()})
    best, *as_good = _cheapest(costs)
    if as_good:
        raise KvizError(
            f"The thresholds {in_words([best, *as_good])} share the least cost, {in_full(costs[best])}, "
            "so there is no single answer. Keep only one of them."
        )
    lines = [
        f"- At τ = {in_full(tau)}, FP = {at.fp} and FN = {at.fn}. The cost is "
        f"{at.fp} × {in_full(cost_fp)} + {at.fn} × {in_full(cost_fn)} {equals(costs[tau])}."
        for tau, at in counts.items()
    ]
    settings = {"tau": best, COST_FP.name: cost_fp, COST_FN.name: cost_fn}
    return Problem(
        text=f"{scores_text(positives, negatives)} {RULE} Each false positive costs {in_full(cost_fp)}, "
        f"and each false negative costs {in_full(cost_fn)}.",
        question=f"Which of the thresholds {in_words(taus)} has the least total cost?",
        answer=best,
        tolerance=0,
        slips=[
            Slip(
                swapped[0] if len(swapped) == 1 else math.nan,
                "That τ would be best if the two costs were swapped. A false positive is a negative with a score "
                "of at least τ, and a false negative is a positive with a score below τ.",
            ),
            Slip(costs[best], "That is the least cost itself. Give the τ that has this cost."),
        ],
        solution="FP counts the negatives with a score of at least τ, and FN the positives with a score below τ.\n\n"
        + "\n".join(lines)
        + f"\n\nThe cost is least at τ = {in_full(best)}.",
        picture=scores_picture(ranking, "thresholds.choose", settings, ["scores", "counts"]),
    )


def draw_vertex(random: np.random.RandomState) -> Givens:
    """The next vertex is not on the edge of the plot."""
    while True:
        givens = draw_scores_and_tau(random, items=9)
        if all(
            sum(score < givens["tau"] for score in givens[name]) > 1 for name in ("positives", "negatives")
        ):
            return {**givens, "rate": ("recall", "fpr")[random.randint(2)]}


def next_vertex(
    positives: list[float], negatives: list[float], tau: float, rate: Literal["recall", "fpr"]
) -> Problem:
    ranking = ranking_of(positives, negatives)
    row = int(ranking.rows(tau))
    if row == len(ranking.thresholds):
        raise KvizError("No score is below τ, so the ROC curve is at its end, (1, 1). Choose a higher τ.")
    score, tp, fp = float(ranking.thresholds[row]), ranking.tp.tolist(), ranking.fp.tolist()
    rates = {name: float(ranking.table[name][row + 1]) for name in _RATES}
    passed, size, other = (tp, len(positives), "fpr") if rate == "recall" else (fp, len(negatives), "recall")
    moves = [
        (counted(counts[row + 1] - counts[row], name), way)
        for counts, name, way in ((tp, "positive", "up"), (fp, "negative", "to the right"))
        if counts[row + 1] > counts[row]
    ]
    divides = (
        "The true positive rate is a share of the positives, and the false positive rate of the negatives."
    )
    return Problem(
        text=f"{scores_text(positives, negatives)} {RULE} The ROC curve has one vertex for each distinct score. "
        f"It has been drawn from (0, 0) as far as τ = {in_full(tau)}, and now τ falls further.",
        question=f"What is the {_RATES[rate]} at the next vertex?",
        answer=rates[rate],
        slips=[
            Slip(rates[other], f"That is the other coordinate, the {_RATES[other]}. {divides}"),
            Slip(
                (passed[row] + (passed[row + 1] == passed[row])) / size,
                "Check the last step. Find the highest score below τ. A positive there raises only the true "
                "positive rate, and a negative raises only the false positive rate.",
            ),
            Slip(passed[row + 1] / len(ranking.scores), f"That is a share of all the items. {divides}"),
        ],
        solution=f"At τ = {in_full(tau)}, TP = {tp[row]} and FP = {fp[row]}. The highest score below τ is "
        f"{in_full(score)}. It belongs to {' and '.join(items for items, _ in moves)}, so the curve goes "
        f"{' and '.join(way for _, way in moves)}. At the next vertex, TP = {tp[row + 1]} and FP = {fp[row + 1]}.\n\n"
        rf"$$\text{{{_RATES[rate]}}} = \frac{{\mathrm{{{'TP' if rate == 'recall' else 'FP'}}}}}"
        rf"{{\text{{{'positives' if rate == 'recall' else 'negatives'}}}}} "
        rf"= \frac{{{passed[row + 1]}}}{{{size}}} {equals(rates[rate])}$$",
        picture=scores_picture(ranking, "thresholds.build", {"tau": score}, ["scores", "roc"]),
    )


def draw_untied(random: np.random.RandomState) -> Givens:
    return draw_scores(random, TENTHS, positives=random.randint(3, 5), negatives=random.randint(3, 6))


def draw_tied(random: np.random.RandomState) -> Givens:
    """Each score may come twice. Unless some pair ties, the slips give the answer, and the kind draws again."""
    return draw_scores(random, TENTHS * 2, positives=random.randint(3, 5), negatives=random.randint(3, 6))


def auc(positives: list[float], negatives: list[float]) -> Problem:
    ranking = ranking_of(positives, negatives)
    in_order, tied, _, total = ranking.pairs
    lines = []
    for item, score in enumerate(positives):
        below, level, _ = partners(ranking, item)
        ties = f", and ties with {len(level)}" if len(level) else ""
        lines.append(f"- The positive at {in_full(score)} is above {counted(len(below), 'negative')}{ties}.")
    credit = rf"{in_order} + \frac{{1}}{{2}} \times {tied}" if tied else in_order
    return Problem(
        text=scores_text(positives, negatives),
        question="What is the AUC?" + (" A tie between a positive and a negative counts ½." if tied else ""),
        answer=ranking.auc,
        slips=[
            Slip(
                1 - ranking.auc,
                "That counts the pairs in which the negative has the higher score. AUC counts the opposite order.",
            ),
            Slip(
                ranking.auc * total / math.comb(len(ranking.scores), 2),
                "That divides by all pairs of items. Divide only by the pairs of one positive and one negative.",
            ),
        ],
        solution="AUC is the share of the pairs of a positive and a negative in which the positive has the higher "
        "score.\n\n" + "\n".join(lines) + "\n\n"
        rf"$$\text{{AUC}} = \frac{{{credit}}}{{{len(positives)} \times {len(negatives)}}} {equals(ranking.auc)}$$",
        picture=scores_picture(
            ranking, "thresholds.pairs", {"tau": float(np.median(ranking.thresholds))}, ["pairs"]
        ),
    )


def auc_with_ties(positives: list[float], negatives: list[float]) -> Problem:
    in_order, tied, _, total = ranking_of(positives, negatives).pairs
    problem = auc(positives, negatives)
    slips = [
        Slip((in_order + tied) / total, "That counts each tied pair as 1. A tied pair counts ½."),
        Slip(in_order / total, "That counts each tied pair as 0. A tied pair counts ½."),
    ]
    return replace(problem, slips=[*slips, problem.slips[0]])


KINDS = [
    Kind(
        name="tau-recall",
        title="The τ for a required recall",
        topic="thresholds",
        screens=["thresholds.choose"],
        draw=draw_required_recall,
        solve=tau_for_recall,
        inputs=(*SCORE_INPUTS, Input("required", "required recall", low=0.01, high=1)),
    ),
    Kind(
        name="tau-cost",
        title="The τ of least cost",
        topic="thresholds",
        screens=["thresholds.choose"],
        draw=draw_costs,
        solve=tau_of_least_cost,
        inputs=(
            *SCORE_INPUTS,
            Input("taus", "thresholds to compare", count=(2, 12)),
            Input("cost_fp", "cost of a false positive", low=COST_FP.low, high=COST_FP.high),
            Input("cost_fn", "cost of a false negative", low=COST_FN.low, high=COST_FN.high),
        ),
    ),
    Kind(
        name="roc-vertex",
        title="The next vertex of the ROC curve",
        topic="thresholds",
        screens=["thresholds.build"],
        draw=draw_vertex,
        solve=next_vertex,
        inputs=(*SCORE_INPUTS, TAU_INPUT, Input("rate", "coordinate", options=_RATES)),
    ),
    Kind(
        name="auc",
        title="AUC by pairs",
        topic="thresholds",
        screens=["thresholds.pairs"],
        draw=draw_untied,
        solve=auc,
        inputs=SCORE_INPUTS,
    ),
    Kind(
        name="auc-ties",
        title="AUC with ties",
        topic="thresholds",
        screens=["thresholds.pairs"],
        draw=draw_tied,
        solve=auc_with_ties,
        inputs=SCORE_INPUTS,
    ),
]
