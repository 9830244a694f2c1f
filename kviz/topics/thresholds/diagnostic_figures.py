"""A thousand people by illness and test result, and how a result moves the probability of illness."""

from collections.abc import Mapping

import numpy as np
from scipy.special import logit

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.plane import OUTCOMES
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Sweep, Trace
from kviz.stage.protocol.figures import Symbol
from kviz.stage.style import ACCENT, CLASS_COLOUR, TEAL, translucent
from kviz.stage.traces import line, markers, rule
from kviz.topics.thresholds.maths.diagnostic_measures import PEOPLE, people_scores
from kviz.topics.thresholds.measure_figures import class_markers

ROWS = 25
MARK_SIZE = 7.5
OPEN_SYMBOL: dict[int, Symbol] = {1: "triangle-up-open", -1: "circle-open"}
PROBABILITIES = {1e-3: "0.1%", 0.01: "1%", 0.1: "10%", 0.5: "50%", 0.9: "90%", 0.99: "99%"}
LOG_ODDS = (-9.0, 6.0)


def people_figure(ranking: Ranking, counts: Mapping[str, Vector]) -> Figure:
    """A mark for each person, in the order FN, TP, FP, TN, so that the ill and the positive each stand together."""
    ill = people_scores(ranking, counts["tp"])[::-1]
    healthy = people_scores(ranking, counts["fp"])
    traces = [*_class_marks(1, ill, first=0), *_class_marks(-1, healthy, first=len(ill))]
    x = axis("", (-0.6, PEOPLE / ROWS - 0.4), visible=False)
    return figure(traces, x, axis("", (ROWS - 0.4, -0.6), visible=False))


def _class_marks(label: int, scores: Vector, *, first: int) -> list[Trace]:
    """Hollow marks that are painted once, and the filled marks that cover them as τ moves."""
    x, y = np.divmod(first + np.arange(len(scores)), ROWS)
    colour, (positive, negative) = CLASS_COLOUR[label], OUTCOMES[label]
    return [
        markers(
            x,
            y,
            colour if label == 1 else translucent(colour, 0.45),
            symbol=OPEN_SYMBOL[label],
            size=MARK_SIZE - 1.5,
            width=1.2,
            values=scores,
            outcomes=(None, negative),
        ),
        class_markers(
            x,
            y,
            label,
            size=MARK_SIZE + 1,
            width=0,
            values=scores,
            when=(scores, True),
            outcomes=(positive, None),
        ),
    ]


def odds_columns(measures: Mapping[str, Vector]) -> dict[str, Vector]:
    """Where each result leads on the axis of log odds. What lies beyond the axis stands at its end."""
    after = {"after_positive": measures["ppv"], "after_negative": 1 - measures["npv"]}
    return {name: np.clip(logit(ill), *LOG_ODDS).astype(np.float32) for name, ill in after.items()}


def odds_figure(sweep: Sweep, prevalence: float) -> Figure:
    """An arrow for each result on an axis of log odds. Its length is the logarithm of the likelihood ratio."""
    before = float(np.clip(logit(prevalence), *LOG_ODDS))
    traces = [rule(x=before, dash="dash", name="prevalence")]
    for y, column, colour in ((1, "after_positive", ACCENT), (0, "after_negative", TEAL)):
        traces.append(line([before, sweep.at(column)], [y, y], colour, width=3, arrow=True))
    ticks = {float(logit(probability)): words for probability, words in PROBABILITIES.items()}
    results = {1: "test +", 0: "test −"}
    return figure(traces, axis("", LOG_ODDS, ticks=ticks), axis("", (-0.6, 1.6), ticks=results, grid=False))
