"""The panels of a ranking, which the Playground shares with other pages. All of them follow τ."""

from collections.abc import Iterable, Mapping, Sequence

from kviz.arrays import Vector
from kviz.metrics import confusion
from kviz.metrics.confusion import CellName, MeasureName
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.ranking_figures import (
    MAX_STRIP_MARKS,
    pairs_figure,
    pr_figure,
    roc_figure,
    strip_figure,
)
from kviz.stage.controls import button
from kviz.stage.nodes import grid, present, row, span, strong, text, tile, value
from kviz.stage.number_formats import formatted
from kviz.stage.protocol import Figure, Node, Panel, Patch, Sweep, Trace
from kviz.stage.sweep import TAU_SHOWN, at

MAIN_MEASURES: tuple[MeasureName, ...] = ("precision", "recall", "f_measure", "accuracy")
SPLIT_TAG = {"train": "training", "test": "test"}
# Each measure's name on screen, and the cells of the confusion matrix that it uses.
MEASURES = {name: (m.label, tuple(dict.fromkeys(m.below))) for name, m in confusion.MEASURES.items()}
CELL_NAMES = {"tp": "true positive", "fn": "false negative", "fp": "false positive", "tn": "true negative"}
MISTAKE_KEYS = {"fn": "◇", "fp": "○"}  # the marks that figures put around these points


def auc_headline(ranking: Ranking) -> list[Node]:
    return ["AUC\u00a0", strong(value(ranking.auc, metric="auc"))]


def roc_panel(
    ranking: Ranking,
    tag: str,
    extra: Iterable[Trace] = (),
    *,
    figure: Figure | None = None,
    headline: Sequence[Node] = (),
    body: Sequence[Node] = (),
) -> Panel:
    """The ROC curve with any `extra` traces, under its AUC. A `figure` or a `headline` replaces the usual one."""
    area = formatted(ranking.auc, ".3f")
    alt = f"ROC curve, true positive rate against false positive rate, with area {area}. Drag along it to move τ."
    return Panel(
        name="roc",
        title="ROC curve",
        figure=figure or roc_figure(ranking, extra),
        headline=headline or auc_headline(ranking),
        body=body,
        tag=tag,
        alt=alt,
    )


def pr_panel(ranking: Ranking, tag: str, extra: Iterable[Trace] = ()) -> Panel:
    area = ranking.average_precision
    return Panel(
        name="pr",
        title="Precision–recall",
        figure=pr_figure(ranking, extra),
        headline=["AP\u00a0", strong(value(area, metric="ap"))],
        tag=tag,
        alt=f"Precision against recall, with average precision {formatted(area, '.3f')}. Drag along it to move τ.",
    )


def pairs_sentence(ranking: Ranking) -> Node:
    pairs = ranking.pairs
    tied = [" + ½ × ", value(pairs.tied, "d", metric="pairs_tied"), " tied"] if pairs.tied else []
    return text(
        strong(value(pairs.in_order, "d", metric="pairs_in_order")),
        *tied,
        " of ",
        value(ranking.n_positive, "d"),
        " × ",
        value(ranking.n_negative, "d"),
        " pairs in order =\u00a0AUC\u00a0",
        strong(value(ranking.auc)),
    )


def pairs_panel(ranking: Ranking, ids: Vector, tag: str) -> Panel:
    alt = "One cell for each pair of a positive and a negative. Those in order lie under the ROC curve."
    figure = pairs_figure(ranking, ids)
    return Panel(name="pairs", title="Pairs", figure=figure, body=[pairs_sentence(ranking)], tag=tag, alt=alt)


def scores_panel(
    ranking: Ranking,
    ids: Vector,
    sweep: Sweep,
    tag: str,
    ticks: Mapping[float, str] | None = None,
    *,
    hollow: bool = False,
) -> Panel:
    """`hollow` suits test points that are hollow on a surface beside the strip."""
    headline: list[Node] = [
        f"{MAX_STRIP_MARKS:,} of {len(ids):,} points are drawn. " if len(ids) > MAX_STRIP_MARKS else None,
        span("△ positive" if hollow else "▲ positive", tone="positive"),
        "   ",
        span("○ negative" if hollow else "● negative", tone="negative"),
        f"   Predicted positive if {'probability' if ticks else 'score'} {sweep.direction.symbol} τ = ",
        strong(value(TAU_SHOWN, metric="tau")),
    ]
    return Panel(
        name="scores",
        title="Probabilities" if ticks else "Scores",
        figure=strip_figure(ranking, ids, sweep, ticks=ticks, hollow=hollow),
        headline=headline,
        tag=tag,
        alt="Each point's score along one axis, with τ as a handle to drag.",
    )


def reset_tau(sweep: Sweep) -> Node:
    return button("Reset τ", Patch({"tau": sweep.home}), id="reset_tau")


def outside_words(sweep: Sweep) -> tuple[str, str]:
    """Where τ is while nothing is predicted positive, and while everything is."""
    direction = sweep.direction
    return f"τ is {direction.beyond} every score", f"τ is at or {direction.opposite.beyond} every score"


def loss_value(number: float, metric: str | None = None) -> Node:
    """Three decimals, unless they would make the number too long for its place."""
    return value(number, ".3f" if abs(number) < 100 else ".3g", metric=metric)


def confusion_matrix() -> Node:
    """Pointing at a cell lights its points."""

    def cell(name: CellName) -> Node:
        key = MISTAKE_KEYS.get(name)
        return tile(
            CELL_NAMES[name],
            span(f"{key} ", tone="bad") if key else None,
            span(f"{name.upper()} ", tone="bad" if key else "good"),
            value(at(name), "d", metric=name),
            tone="bad" if key else "good",
            id=name,
            lights=[name],
        )

    return grid(
        "auto 1fr 1fr",
        span(),
        span("predicted +", tone="muted"),
        span("predicted −", tone="muted"),
        span("▲ +", tone="positive"),
        cell("tp"),
        cell("fn"),
        span("● −", tone="negative"),
        cell("fp"),
        cell("tn"),
    )


def measure_tile(name: MeasureName) -> Node:
    label, cells = MEASURES[name]
    return tile(label, value(at(name), metric=name), lights=cells)


def counts_panel(tag: str, *below: Node, accuracies: Sequence[Node] = ()) -> Panel:
    """The confusion matrix and its measures, then `below`. `accuracies` take the place of its own accuracy."""
    tiles = [measure_tile(name) for name in MAIN_MEASURES if name != "accuracy" or not accuracies]
    body = [confusion_matrix(), grid(len(tiles), *tiles), row(*accuracies) if accuracies else None, *below]
    return Panel(name="counts", title="Confusion matrix", body=present(body), tag=tag)
