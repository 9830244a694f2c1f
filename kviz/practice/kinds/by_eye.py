"""Problems about pictures, which are solved by eye."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from kviz.experiment.catalogue import DEGREE, SIGMA
from kviz.experiment.fit import run
from kviz.experiment.penalty import LAM
from kviz.experiment.setting_types import Setting, SettingValue
from kviz.experiment.settings import resolve_strictly
from kviz.metrics.ranking import Ranking
from kviz.practice.inputs import Givens
from kviz.practice.kind import Kind
from kviz.practice.problem import Picture, Problem, Slip, written
from kviz.shared_panels.ranking_figures import AREA, ROC_TITLES, UNIT, roc_line
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Panel
from kviz.topics.compare import row
from kviz.topics.compare.figures import small_surface
from kviz.topics.thresholds.scores import SOURCE, TYPED_SLOT

LETTERS = "ABC"
ORDERS = [", ".join(letters) for letters in permutations(LETTERS)]
POINTS: dict[str, SettingValue] = {"data": "moons", "n": 60, "noise": 0.3, "bias": True}
EACH_CLASS = 4  # items in a list of scores
LEAST_APART = 3  # cells of the grid, between any two ROC curves


class Series(NamedTuple):
    """Three models that differ in one setting."""

    setting: Setting[float]
    values: tuple[float, float, float]  # from the smallest to the largest
    others: dict[str, SettingValue]
    samples: Sequence[int]  # the seeds of points on which the three boundaries differ clearly
    model: str
    rule: str


SERIES = {
    series.setting.name: series
    for series in (
        Series(
            SIGMA,
            (0.02, 1, 50),
            {"kernel": "gaussian", "lam": 0.1},
            (1, 2, 8, 14, 20, 21, 23, 25, 29, 30),
            r"the Gaussian kernel $\exp(-\|x - x'\|^2 / \sigma)$",
            "With a small σ, each point affects only the places near it, so the boundary can bend around single "
            "points. A larger σ gives a smoother boundary.",
        ),
        Series(
            DEGREE,
            (1, 3, 9),
            {"kernel": "polynomial", "lam": 0.001},
            (0, 1, 2, 3, 4, 5, 7, 8, 9, 10),
            r"the polynomial kernel $(\langle x, x' \rangle + 1)^M$",
            "M = 1 gives a straight line. A larger M adds higher powers of the inputs, so the boundary can bend "
            "more often.",
        ),
        Series(
            LAM,
            (1e-6, 0.01, 100),
            {"kernel": "gaussian", "sigma": 2},
            (5, 16, 17, 18, 28, 30, 45, 49, 54, 74),
            r"a Gaussian kernel and the penalty $\lambda \|w\|^2$",
            "With a small λ, large weights cost little, so the boundary bends to follow single points. A larger λ "
            "keeps the weights small, and gives a smoother boundary.",
        ),
    )
}


def draw_order(random: np.random.RandomState) -> Givens:
    varied = ("sigma", "degree", "lam")[random.randint(3)]
    samples = SERIES[varied].samples
    return {
        "varied": varied,
        "sample": samples[random.randint(len(samples))],
        "letters": ORDERS[random.randint(len(ORDERS))],
    }


def _boundary(letter: str, title: str, settings: dict[str, SettingValue]) -> Panel:
    experiment = run(resolve_strictly(settings), {})
    scores = experiment.rankings["train"].scores
    chart = small_surface(experiment.points, experiment.surface, scores, size=7, most_lines=row.CARD_LINES)
    alt = f"The training points, and the boundary of model {letter}."
    return Panel(name=f"model_{letter.lower()}", title=title, figure=chart, alt=alt)


def order(varied: str, sample: int, letters: str) -> Problem:
    """`letters` names the models from the smallest value to the largest."""
    series = SERIES[varied]
    symbol, settings = series.setting.label, {**POINTS, **series.others, "seed": sample}
    values = dict(zip(letters.split(", "), series.values, strict=True))
    named = {letter: f"{symbol} = {written(number, 6)}" for letter, number in values.items()}
    smoothest, middle, wiggliest = list(values)[:: 1 if series.setting is DEGREE else -1]

    def figures(is_solved: bool) -> list[Panel]:
        titles = {letter: f"{letter}: {named[letter]}" if is_solved else letter for letter in LETTERS}
        return [_boundary(one, titles[one], settings | {varied: values[one]}) for one in LETTERS]

    ends = {row.RANGES[varied].start.name: series.values[0], row.RANGES[varied].end.name: series.values[-1]}
    return Problem(
        text=f"Three models of kernel ridge were fitted to the same points, with {series.model}. "
        f"They differ only in {symbol}.",
        question=f"Put them in order, from the smallest {symbol} to the largest.",
        choices=ORDERS,
        answer=ORDERS.index(letters),
        tolerance=0,
        slips=[
            Slip(
                ORDERS.index(", ".join(reversed(values))),
                f"Think again about whether a larger {symbol} makes a boundary smoother or more wiggly.",
            )
        ],
        solution=f"{series.rule}\n\n{smoothest} has the smoothest boundary, and it has {named[smoothest]}. "
        f"{wiggliest} follows the points most closely, and it has {named[wiggliest]}. "
        f"{middle} is between them, with {named[middle]}.",
        figures=figures,
        picture=Picture(
            view="compare.row",
            settings={**settings, **ends, row.ALONG.name: varied, varied: series.values[1]},
            panels=["model0", "model4"],
        ),
    )


def draw_match(random: np.random.RandomState) -> Givens:
    """The three curves are drawn alike, so only the scores tell which one is right."""
    while True:
        labels = [random.permutation([1, 0] * EACH_CLASS) for _ in LETTERS]
        heights = [np.cumsum(one)[one == 0] for one in labels]  # of each curve, over each negative
        if all(np.abs(a - b).sum() >= LEAST_APART for a, b in combinations(heights, 2)):
            break
    tenths = np.sort(random.permutation(9)[: 2 * EACH_CLASS] + 1)[::-1]
    return {"scores": (tenths / 10).tolist(), "labels": np.ravel(labels).tolist(), "right": random.randint(3)}


def _steps(labels: Sequence[int]) -> str:
    return ", ".join("up" if label else "right" for label in labels)


def _marks(labels: Sequence[int]) -> str:
    return " ".join("▲" if label else "●" for label in labels)


def _curve(letter: str, title: str, labels: list[int], scores: list[float]) -> Panel:
    ticks = {step / EACH_CLASS: written(step / EACH_CLASS) for step in range(EACH_CLASS + 1)}
    x, y = (axis(name, UNIT, ticks=ticks) for name in ROC_TITLES)
    chart = figure([roc_line(Ranking(labels, scores), under=AREA, width=3)], x, y, equal=True)
    alt = f"From (0, 0), the ROC curve {letter} goes {_steps(labels)}."
    return Panel(name=f"curve_{letter.lower()}", title=title, figure=chart, alt=alt)


def match(scores: list[float], labels: list[int], right: int) -> Problem:
    """`scores` start with the highest. `labels` has their classes for curve A, then for B, then for C."""
    lists = np.reshape(labels, (len(LETTERS), -1)).tolist()
    items = list(zip(lists[right], map(written, scores), strict=True))
    positives, negatives = (", ".join(score for label, score in items if label == one) for one in (1, 0))

    def figures(is_solved: bool) -> list[Panel]:
        return [
            _curve(letter, f"{letter}: {_marks(own)}" if is_solved else letter, own, scores)
            for letter, own in zip(LETTERS, lists, strict=True)
        ]

    why = "Sort all the scores, with the highest first. Each item then gives the curve one step."
    return Problem(
        text=f"The positives ▲ have the scores {positives}. The negatives ● have the scores {negatives}. "
        "An item is predicted positive if its score is at least τ.",
        question="Which is their ROC curve?",
        choices=list(LETTERS),
        answer=right,
        tolerance=0,
        slips=[Slip(wrong, why) for wrong in range(len(LETTERS)) if wrong != right],
        solution=f"From the highest score to the lowest, the items are {_marks(lists[right])}. The curve starts "
        "at (0, 0). As τ falls, each positive moves it one step up, and each negative moves it one step to the "
        f"right.\n\nSo the curve goes {_steps(lists[right])}.",
        figures=figures,
        picture=Picture(
            view="thresholds.build",
            settings={SOURCE.name: "typed", "tau": 0},
            data={TYPED_SLOT: "\n".join(["label, score", *(f"{label}, {score}" for label, score in items)])},
            panels=["list", "roc"],
        ),
    )


KINDS = [
    Kind(
        name="order",
        title="Put three boundaries in order",
        topic="eye",
        screens=["playground", "compare.row", "overfitting.fit"],
        draw=draw_order,
        solve=order,
    ),
    Kind(
        name="match",
        title="Match scores to their ROC curve",
        topic="eye",
        screens=["thresholds.build"],
        draw=draw_match,
        solve=match,
    ),
]
