"""The Data page's score table: anyone's labels and scores get the curves, with no fitting."""

import math

import numpy as np

from kviz.data.labels import choose_classes
from kviz.data.scores import ScoreColumn
from kviz.data.table import Table
from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.evidence import auc_of
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.direction import direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.shared_panels.detection_limits import warning_beyond_limits
from kviz.shared_panels.score_table import (
    CHOOSE,
    SOURCE_NAME,
    TABLE,
    axis_notes,
    chosen_scores,
    on_chosen_axis,
    prediction_behind,
    score_table,
    table_sweep,
    turn_button,
)
from kviz.shared_panels.table_preview import Fates, notes_panel, problem_scene, short, table_panel
from kviz.stage.controls import button, threshold
from kviz.stage.nodes import divider, span, strong, switch, value
from kviz.stage.protocol import Node, PanelLayout, Patch, Scene, Sweep
from kviz.stage.screen import under_more
from kviz.stage.sweep import following_direction

ONWARD = Patch({SOURCE_NAME: TABLE}, own=True, goto="thresholds.build")


def build(settings: Settings, data: Data) -> Scene:
    table = None
    try:
        table = score_table(settings, data)
        column, ranking = chosen_scores(settings, data)
    except KvizError as error:
        return problem_scene(error, table, settings, prefix="scores.", action=CHOOSE)
    ids = np.arange(len(column.y))
    sweep = _with_place_column(on_chosen_axis(table_sweep(column, ranking), ranking, settings))
    roles = [("score", column.score_name), ("label", column.label_name)]
    panels = [
        table_panel(table, settings, roles, _fates(table, column)),
        notes_panel([*column.notes, *axis_notes(ranking, settings)]),
        measures.roc_panel(ranking, ""),
        measures.pr_panel(ranking, ""),
        measures.pairs_panel(ranking, ids, ""),
        measures.counts_panel(""),
        measures.scores_panel(ranking, ids, sweep, ""),
    ]
    onward = button("Open on the Thresholds page", ONWARD, id="to_thresholds", primary=True)
    scene = Scene(
        panels=panels,
        areas=("table roc pr", "table pairs counts", "notes pairs counts", "scores scores scores"),
        columns="1.7fr 1fr 1.04fr",
        rows="1fr 0.45fr 0.65fr 7.4em",
        main_layout=PanelLayout(
            areas=("table roc", "notes roc", "scores scores"),
            columns="1.6fr 1fr",
            rows="minmax(40%,1fr) auto 7.4em",
        ),
        sweep=sweep,
        status=_status(column, ranking, sweep),
        controls=[divider(), under_more(threshold()), onward],
    )
    return warning_beyond_limits(following_direction(scene), column)


def _with_place_column(sweep: Sweep) -> Sweep:
    """Where τ is: 0 among the scores, 1 if nothing is predicted positive, and 2 if everything is."""
    return sweep.with_columns({"place": np.r_[1, np.zeros(len(sweep.thresholds) - 1), 2]})


def _fates(table: Table, column: ScoreColumn) -> Fates:
    label, score = table.column(column.label_name), column.source
    faults = choose_classes(table, label, column.class_names[1], None).faults([score], math.inf)
    unexplained = np.ones(table.n_rows, dtype=bool)
    for rows in (column.rows, *faults.values()):
        unexplained[rows] = False
    if column.count_name:
        uncounted = unexplained & ~(table.column(column.count_name).numbers > 0)
        faults["with a count of 0"] = uncounted
        unexplained &= ~uncounted
    if prediction := prediction_behind(table, column):
        faults[f"with no value for {quoted(prediction.name)}"] = unexplained & prediction.missing
        faults[f"with {quoted(score.name)} out of range"] = unexplained & ~prediction.missing
    return Fates.of(table.n_rows, faults, ("used", column.rows))


def _verdict(ranking: Ranking) -> Node:
    if len(ranking.thresholds) == 1:
        return span("All scores are equal, so they say nothing about the class.", tone="warn")
    auc, higher = auc_of(ranking), direction_of(ranking).comparative
    if auc.high < 0.5:
        return span(span(f"AUC is below ½: negatives score {higher}. ", tone="warn"), turn_button(ranking))
    if auc.value < 0.5:
        return span(span("AUC is below ½. This could be chance. ", tone="warn"), turn_button(ranking))
    return span(
        f"The positive has the {higher} score in ",
        strong(value(ranking.auc, ".1%")),
        " of pairs, if a tie counts ½." if ranking.pairs.tied else " of pairs.",
        span(" This could be chance.", tone="warn") if auc.low <= 0.5 else None,
    )


def _status(column: ScoreColumn, ranking: Ranking, sweep: Sweep) -> list[Node]:
    negative, positive = map(quoted, column.class_names)
    classes = [
        f"The column {quoted(short(column.score_name))} has the scores of ",
        value(ranking.n_positive, "d", metric="positives"),
        " ",
        span(f"▲ {positive}", tone="positive"),
        " (positive) and ",
        value(ranking.n_negative, "d", metric="negatives"),
        " ",
        span(f"● {negative}", tone="negative"),
        ". ",
    ]
    reset = measures.reset_tau(sweep)
    cases = [
        _verdict(ranking),
        *(span(span(f"{words}. ", tone="warn"), reset) for words in measures.outside_words(sweep)),
    ]
    return [*classes, switch(sweep.at("place"), cases)]
