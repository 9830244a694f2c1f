"""Build: walk τ down the sorted list, and watch each item add its step to the curves."""

import numpy as np

from kviz.experiment.settings import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.confusion import CELLS, MEASURES
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.controls import button, undo
from kviz.stage.nodes import fraction, grid, heading, more, row, span, strong, switch, text, tile, value
from kviz.stage.sweep import Sweep, at
from kviz.stage.view import Node, Panel, Scene, View
from kviz.topics.thresholds import build_figures, common, editing
from kviz.topics.thresholds.maths.score_lists import ORDERS
from kviz.topics.thresholds.scores import Scores

AREAS = ("list roc pr pairs", "list counts fractions fractions", "scores scores scores scores")
MAX_WRITTEN_PAIRS = 99  # up to here, AUC is also written as a fraction
CONVENTIONS = more(
    "Conventions",
    text("An item is predicted positive when its score is at least τ."),
    text("Precision is undefined while nothing is predicted positive."),
    text("F is the harmonic mean of precision and recall. Some course notes drop the 2."),
    text("Accuracy is one minus the mean 0/1 loss."),
    text("A tied pair counts ½ towards AUC. Some course notes count it as 0."),
)


def _list_panel(scores: Scores, sweep: Sweep, tau: float, held: int | None) -> Panel:
    ranking = scores.ranking
    predicted = ranking.tp + ranking.fp
    tops = build_figures.list_tops(ranking) if held is None else np.full(len(predicted), held)
    sweep.columns |= {"top": tops, "cut": predicted - tops, "predicted": predicted}
    figure = build_figures.list_figure(
        ranking, scores.ids, scores.name, tops[sweep.row(tau)], "place", "flip"
    )
    headline = [
        value(at("predicted"), "d", "predicted"),
        f" of {len(ranking.order):,}",
    ]
    alt = "The items by falling score, with a line at τ. Drag an item's mark to move it; ± flips its label."
    body = [text("Drag ▲ or ● to move it. ± flips it.", tone="muted")]
    return Panel("list", "Sorted", figure, body, headline, scores.tag, alt)


def _sum(cells: tuple[str, ...]) -> str:
    names = [("2" if cells.count(cell) == 2 else "") + cell.upper() for cell in dict.fromkeys(cells)]
    return "all" if cells == CELLS else "+".join(names)


def _fractions_panel(sweep: Sweep, tag: str) -> Panel:
    tiles = []
    for name in ("precision", "recall", "fpr", "f_measure", "accuracy"):
        measure, parts = MEASURES[name], (f"{name}_above", f"{name}_below")
        sweep.columns |= dict(zip(parts, measure.terms(sweep.columns), strict=True))
        tiles.append(
            tile(
                span(text(strong(measure.label)), fraction(_sum(measure.above), _sum(measure.below))),
                text(fraction(*(value(at(part), "d", part) for part in parts))),
                text("= ", strong(value(at(name), metric=name))),
                tone="accent",
                lights=measures.MEASURES[name][1],
            )
        )
    headline = [span("Point at one to light its cells. ", tone="muted"), CONVENTIONS]
    return Panel(
        "fractions", "Measures", body=[grid("1fr 1fr 1.25fr 1.1fr 1fr", *tiles)], headline=headline, tag=tag
    )


def _last_step(ranking: Ranking, sweep: Sweep) -> list[Node]:
    """What the latest score to pass τ did to the curves."""
    ups, rights = (np.diff(count, prepend=0) for count in (ranking.tp, ranking.fp))
    several = (ups + rights > 1).astype("u1")
    at_end = (np.arange(len(ups)) == len(ups) - 1).astype("u1")
    sweep.columns |= {"step": build_figures.step_kinds(ranking), "ups": ups, "rights": rights}
    sweep.columns |= {"several": several, "at_end": at_end}

    def passed(kind: str, mark: str, column: str) -> Node:
        many = span(value(at(column), "d"), f" tied {kind}s {mark}", tone=kind)
        return strong(switch(at("several"), [span(f"A {kind} {mark}", tone=kind), many]))

    up = [strong("up"), " by ", value(at("ups"), "d"), f"/{ranking.n_positive:,}"]
    right = [strong("right"), " by ", value(at("rights"), "d"), f"/{ranking.n_negative:,}"]
    tie = ["A tie of ", value(at("ups"), "d"), " ▲ and ", value(at("rights"), "d"), " ●"]
    start = ", so ROC stands at (0, 0). Press ‹ to let the first item in. "
    went = " just passed τ: ROC went "
    cases = [
        span(span("τ is above every score", tone="warn"), start, measures.reset_tau(sweep)),
        span(passed("positive", "▲", "ups"), went, *up, ". A positive never lowers precision."),
        span(passed("negative", "●", "rights"), went, *right, ". Recall stayed as it was."),
        span(span(*tie, tone="warn"), went, strong("diagonally"), ", ", *up, " and ", *right, "."),
    ]
    end = span(" ", span("τ is at or below every score. ", tone="warn"), measures.reset_tau(sweep))
    return [switch(at("step"), cases), switch(at("at_end"), ["", end])]


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag, sweep = scores.ranking, scores.tag, scores.sweep()
    roc, pr = measures.roc_panel(ranking, tag), measures.pr_panel(ranking, tag)
    if len(ranking.thresholds) <= build_figures.MAX_STEPS:
        roc.figure, pr.figure = build_figures.growing_roc(ranking), build_figures.growing_pr(ranking)
    roc.body = [text(*common.interval_words(ranking))]
    if (pairs := ranking.pairs).total <= MAX_WRITTEN_PAIRS:
        roc.headline = ["AUC ", f"{pairs.in_order + pairs.tied / 2:g}/{pairs.total} = ", *roc.headline[1:]]
    pr.body = [text(f"{ranking.n_positive:,} of {len(ranking.order):,} items are positive")]
    panels = [
        _list_panel(scores, sweep, settings["tau"], editing.held_top(scores.original, data)),
        roc,
        pr,
        measures.pairs_panel(ranking, scores.ids, tag),
        Panel("counts", "At τ", body=[measures.confusion_matrix()], tag=tag),
        _fractions_panel(sweep, tag),
        common.band(scores, sweep),
    ]
    reorder = [
        heading("Make the order"),
        row(*(button(order.capitalize(), "order", order) for order in ORDERS)),
        row(undo()),
    ]
    rows = f"1.55fr 1fr {common.band_height(scores)}"
    return Scene(
        panels, AREAS, "0.95fr 1.04fr 0.96fr 1.05fr", rows, sweep, _last_step(ranking, sweep), reorder
    )


VIEW = View("thresholds.build", "Build", **common.tab(draw, actions=editing.ACTIONS))
