"""The curves and measures of a list of scores, beside what they were before a change."""

from collections.abc import Sequence

import numpy as np

from kviz.arrays import Vector
from kviz.metrics.confusion import MEASURES, MeasureName
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.shared_panels.ranking_figures import pr_line, roc_line
from kviz.stage.nodes import span, strong, switch, table, value
from kviz.stage.number_formats import form_that_separates
from kviz.stage.protocol import Node, Panel, Sweep, Trace
from kviz.stage.screen import simple_only, under_more
from kviz.stage.style import INK, MUTED
from kviz.stage.sweep import at
from kviz.stage.traces import markers
from kviz.topics.thresholds.measure_figures import with_traces
from kviz.topics.thresholds.phrases import with_outside_column
from kviz.topics.thresholds.scores import Scores

COMPARED_AT_TAU: tuple[MeasureName, ...] = ("recall", "fpr", "precision", "f_measure", "accuracy")
_VERDICTS = [span("same", tone="good"), span("changed", tone="bad")]


def differ(before: Vector | float, after: Vector | float) -> Vector:
    return (~np.isclose(before, after, rtol=1e-9, atol=1e-12, equal_nan=True)).astype("u1")


def with_before_columns(sweep: Sweep, before: Ranking) -> Sweep:
    """The sweep, with each measure as it was before and whether it moved, and with "outside"."""
    columns = {}
    for name in COMPARED_AT_TAU:
        old = sweep.column_of(before, name)
        columns[f"{name}_before"] = old
        columns[f"{name}_moved"] = differ(old, sweep.columns[name])
    return with_outside_column(sweep.with_columns(columns))


def changes_panel(
    scores: Scores, after: Ranking, sweep: Sweep, *, main_rows: Sequence[str], note: Sequence[Node]
) -> Panel:
    """A table of every measure, over a note. The simple screen has only the `main_rows`, named by metric."""
    before = scores.ranking

    def compared(label: str, old: float, new: float, *, metric: str, form: str = ".3f") -> list[Node]:
        if differ(old, new):
            form = form_that_separates(old, new, form)
        cells = (
            value(old, form, metric=f"{metric}_before"),
            strong(value(new, form, metric=f"{metric}_after")),
        )
        return [label, *cells, _VERDICTS[int(differ(old, new))]]

    tied_before, tied_after = (ranking.pairs.tied / ranking.pairs.total for ranking in (before, after))
    rows = {
        "auc": compared("AUC", before.auc, after.auc, metric="auc"),
        "ap": compared("AP", before.average_precision, after.average_precision, metric="ap"),
        "tied": compared("tied pairs", tied_before, tied_after, metric="tied", form=".1%"),
        "heading": [span("at the same τ", tone="muted"), "", "", ""],
    }
    for name in COMPARED_AT_TAU:
        rows[name] = [
            span(MEASURES[name].label, lights=measures.MEASURES[name][1]),
            value(sweep.at(f"{name}_before"), metric=f"{name}_before"),
            strong(value(at(name), metric=name)),
            switch(sweep.at(f"{name}_moved"), _VERDICTS),
        ]
    baselines = before.table["accuracy"][0], after.table["accuracy"][0]
    rows["baseline"] = compared("always “negative”", *baselines, metric="baseline")
    header = ["", "before", "after", ""]
    body = [
        simple_only(table(header, [rows[name] for name in main_rows])),
        under_more(table(header, list(rows.values()))),
        *note,
    ]
    return Panel(name="changes", title="Before and after", body=body, tag=scores.tag)


def curve_panels(scores: Scores, after: Ranking, sweep: Sweep) -> list[Panel]:
    """ROC and PR, each over the faint curve that it was before."""

    def old_dot(x: MeasureName, y: MeasureName) -> Trace:
        xs, ys = [sweep.at(f"{x}_before")], [sweep.at(f"{y}_before")]
        return markers(xs, ys, INK, symbol="circle-open", size=19, width=1.5, name="τ before")

    roc = with_traces(
        measures.roc_panel(after, scores.tag),
        below=[roc_line(scores.ranking, MUTED, width=8, opacity=0.35, name="before")],
        above=[old_dot("fpr", "recall")],
    )
    pr = with_traces(
        measures.pr_panel(after, scores.tag),
        below=[pr_line(scores.ranking, MUTED, width=8, opacity=0.35, name="before")],
        above=[old_dot("recall", "precision")],
    )
    return [roc, pr]


def change_words(name: str, old: float, new: float) -> list[Node]:
    """As in "AUC falls from 0.833 to 0.667"."""
    if not differ(old, new):
        return [f"{name} stays at ", value(new)]
    form = form_that_separates(old, new)
    return [f"{name} {'rises' if new > old else 'falls'} from ", value(old, form), " to ", value(new, form)]
