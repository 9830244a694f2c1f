"""Problems about the four counts at a threshold, and their measures."""

import numpy as np

from kviz.errors import KvizError
from kviz.metrics.ranking import Ranking
from kviz.practice.inputs import Givens, Input
from kviz.practice.kind import Kind
from kviz.practice.problem import Picture, Problem, Slip, written

SCORE_INPUTS = (
    Input("positives", "scores of the positives", count=(1, 12)),
    Input("negatives", "scores of the negatives", count=(1, 12)),
)


def draw_scores(random: np.random.RandomState) -> Givens:
    tenths = random.permutation(9)[:8] + 1
    count = random.randint(3, 6)
    return {
        "positives": sorted((tenths[:count] / 10).tolist(), reverse=True),
        "negatives": sorted((tenths[count:] / 10).tolist(), reverse=True),
        "tau": (random.randint(2, 8) * 10 + 5) / 100,
    }


def precision(positives: list[float], negatives: list[float], tau: float) -> Problem:
    counts = Ranking([1] * len(positives) + [0] * len(negatives), positives + negatives).at(tau)
    if counts.tp + counts.fp == 0:
        raise KvizError("No score reaches τ, so precision is undefined.")
    rows = [f"1, {score}" for score in positives] + [f"0, {score}" for score in negatives]
    return Problem(
        text=f"The positives have the scores {', '.join(map(written, positives))}. "
        f"The negatives have {', '.join(map(written, negatives))}. "
        f"An item is predicted positive if its score is at least τ = {written(tau)}.",
        question="What is the precision?",
        answer=counts.precision,
        slips=[
            Slip(
                counts.recall,
                "That is the recall. Precision divides by the items that are predicted positive.",
            )
        ],
        solution=rf"$$\frac{{TP}}{{TP + FP}} = \frac{{{counts.tp}}}{{{counts.tp} + {counts.fp}}}$$",
        picture=Picture(
            view="thresholds.build",
            settings={"scores.source": "typed", "tau": tau},
            data={"thresholds.typed": "\n".join(["label, score", *rows])},
            panels=["list"],
        ),
    )


KINDS = [
    Kind(
        name="precision",
        title="Precision",
        topic="thresholds",
        screens=["thresholds.build"],
        draw=draw_scores,
        solve=precision,
        inputs=(*SCORE_INPUTS, Input("tau", "threshold τ")),
    ),
]
