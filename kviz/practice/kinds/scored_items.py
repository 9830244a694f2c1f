"""What the problems about a short list of scores share: drawing it, putting it into words, and its picture."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kviz.data.wording import listed
from kviz.experiment.setting_types import SettingValue
from kviz.metrics.ranking import Ranking
from kviz.practice.inputs import Input
from kviz.practice.problem import Picture, is_rounded, written
from kviz.shared_panels.score_table import COUNT, LABEL, SCORE
from kviz.topics.thresholds.scores import SOURCE, TYPED_COLUMNS, TYPED_SLOT

SCORE_INPUTS = (
    Input("positives", "scores of the positives", count=(1, 12)),
    Input("negatives", "scores of the negatives", count=(1, 12)),
)
TAU_INPUT = Input("tau", "threshold τ")
RULE = "An item is predicted positive if its score is at least τ."
TENTHS = [step / 10 for step in range(1, 10)]
TWENTIETHS = [step / 20 for step in range(1, 20)]


def ranking_of(positives: list[float], negatives: list[float]) -> Ranking:
    return Ranking([1] * len(positives) + [0] * len(negatives), positives + negatives)


def draw_scores(
    random: np.random.RandomState, pool: Sequence[float], *, positives: int, negatives: int
) -> dict[str, list[float]]:
    """So many scores of each class from the pool. They rank the items better than chance, but not perfectly."""
    while True:
        drawn = random.permutation(pool).tolist()
        scores = {
            "positives": sorted(drawn[:positives], reverse=True),
            "negatives": sorted(drawn[positives : positives + negatives], reverse=True),
        }
        if 0.5 < ranking_of(**scores).auc < 1:
            return scores


def draw_scores_and_tau(random: np.random.RandomState, items: int) -> dict[str, Any]:
    """No score is on τ, and none of the four counts is 0."""
    while True:
        tau, positives = random.randint(3, 8) / 10, random.randint(3, items - 2)
        pool = [score for score in TWENTIETHS if score != tau]
        scores = draw_scores(random, pool, positives=positives, negatives=items - positives)
        if all(min(of_class) < tau < max(of_class) for of_class in scores.values()):
            return {**scores, "tau": tau}


def in_full(given: float) -> str:
    """A given number, with the digits that were typed."""
    return written(given, 10)


def equals(number: float, decimals: int = 4) -> str:
    """The end of a line of arithmetic, as "= 0.75" or "≈ 0.6667"."""
    return f"{'≈' if is_rounded(number, decimals) else '='} {written(number, decimals)}"


def in_words(scores: Sequence[float]) -> str:
    return listed([in_full(score) for score in scores])


def scores_text(positives: list[float], negatives: list[float]) -> str:
    return " ".join(
        f"The {name}s have the scores {in_words(scores)}."
        if len(scores) > 1
        else f"The only {name} has the score {in_words(scores)}."
        for name, scores in (("positive", positives), ("negative", negatives))
    )


def table_picture(
    rows: Sequence[str], view: str, settings: Mapping[str, SettingValue], panels: Sequence[str]
) -> Picture:
    """A tab with a typed table, whose first row names the label, the score and perhaps the count."""
    columns = zip((LABEL, SCORE, COUNT), rows[0].split(", "), strict=False)
    reading = {TYPED_COLUMNS[setting.name].name: column for setting, column in columns}
    return Picture(
        view=view,
        settings={SOURCE.name: "typed", **reading, **settings},
        data={TYPED_SLOT: "\n".join(rows)},
        panels=panels,
    )


def scores_picture(
    ranking: Ranking, view: str, settings: Mapping[str, SettingValue], panels: Sequence[str]
) -> Picture:
    rows = [f"{int(ranking.positive[item])}, {ranking.scores[item]}" for item in ranking.order]
    return table_picture(["label, score", *rows], view, settings, panels)
