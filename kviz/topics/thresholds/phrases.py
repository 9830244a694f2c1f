"""Words that several tabs use: short names, an interval for AUC, and a τ that is out of range."""

import numpy as np

from kviz.errors import KvizError
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.nodes import span, switch, value
from kviz.stage.protocol import Node, Sweep

AMONG_SCORES, ABOVE_SCORES, BELOW_SCORES = range(3)  # where τ is: the values of the column "outside"


def shortened(name: str) -> str:
    return name if len(name) <= 16 else name[:15] + "…"


def interval_words(ranking: Ranking, metric: str = "auc") -> list[Node]:
    try:
        low, high = ranking.auc_interval()
    except KvizError:
        return [span("An interval needs two of each class.", tone="muted")]
    return ["95% interval ", value(low, metric=f"{metric}_low"), " to ", value(high, metric=f"{metric}_high")]


def with_outside_column(sweep: Sweep, ranking: Ranking) -> Sweep:
    """The sweep, with a column that says whether τ is outside the ranking's scores."""
    highest, lowest = ranking.thresholds[0], ranking.thresholds[-1]
    places = np.full(len(sweep.thresholds), AMONG_SCORES)
    places[sweep.thresholds > highest] = ABOVE_SCORES
    places[sweep.thresholds <= lowest] = BELOW_SCORES
    return sweep.with_columns({"outside": np.r_[ABOVE_SCORES, places].astype("u1")})


def unless_outside(sweep: Sweep, *sentence: Node) -> list[Node]:
    """The sentence, except while τ is outside the scores. The sweep comes from `with_outside_column`."""
    reset = measures.reset_tau(sweep)
    cases = [
        span(*sentence),
        span(span("τ is above every score", tone="warn"), ", so nothing is predicted positive. ", reset),
        span(span("τ is at or below every score", tone="warn"), ", so all are predicted positive. ", reset),
    ]
    return [switch(sweep.at("outside"), cases)]
