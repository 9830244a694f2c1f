"""Words that several tabs use: short names, an interval for AUC, and a τ that is out of range."""

import numpy as np

from kviz.errors import KvizError
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.nodes import span, switch, value
from kviz.stage.protocol import Node, Sweep

AMONG_SCORES, NONE_POSITIVE, ALL_POSITIVE = range(3)  # where τ is: the values of the column "outside"


def shortened(name: str) -> str:
    return name if len(name) <= 16 else f"{name[:8]}…{name[-7:]}"


def shortened_pair(first: str, second: str) -> tuple[str, str]:
    """Short forms of two different names, which still differ."""
    if shortened(first) != shortened(second):
        return shortened(first), shortened(second)
    differs = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    start = max(next(differs, min(len(first), len(second))) - 4, 0)
    return f"…{first[start : start + 14]}…", f"…{second[start : start + 14]}…"


def interval_words(ranking: Ranking, metric: str = "auc") -> list[Node]:
    try:
        low, high = ranking.auc_interval()
    except KvizError:
        return [span("An interval needs two of each class.", tone="muted")]
    return ["95% interval ", value(low, metric=f"{metric}_low"), " to ", value(high, metric=f"{metric}_high")]


def with_outside_column(sweep: Sweep) -> Sweep:
    """The sweep, with a column that says whether τ is outside all of its scores."""
    places = np.r_[NONE_POSITIVE, np.full(len(sweep.thresholds) - 1, AMONG_SCORES), ALL_POSITIVE]
    return sweep.with_columns({"outside": places.astype("u1")})


def unless_outside(sweep: Sweep, *sentence: Node) -> list[Node]:
    """The sentence, except while τ is outside the scores. The sweep comes from `with_outside_column`."""
    reset = measures.reset_tau(sweep)
    before_all, after_all = measures.outside_words(sweep)
    cases = [
        span(*sentence),
        span(span(before_all, tone="warn"), ", so nothing is predicted positive. ", reset),
        span(span(after_all, tone="warn"), ", so every item is predicted positive. ", reset),
    ]
    return [switch(sweep.at("outside"), cases)]
