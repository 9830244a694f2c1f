"""How sure? An interval for AUC, a paired test between two scorings, and AP against the trapezoid area."""

from typing import NamedTuple

import numpy as np

from kviz.data.scores import ScoreColumn, score_names
from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.settings import KERNELS, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.delong import Comparison, compare_auc
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures, score_table
from kviz.shared_panels.ranking_figures import roc_line
from kviz.stage.controls import button, choice
from kviz.stage.nodes import grid, span, strong, text, tile, value
from kviz.stage.style import ACCENT, GOLD, TEAL
from kviz.stage.traces import line
from kviz.stage.view import Node, Panel, Scene
from kviz.topics.thresholds import common, source_controls
from kviz.topics.thresholds.maths.rescoring import trapezoid_area
from kviz.topics.thresholds.measure_figures import intervals_figure
from kviz.topics.thresholds.scores import SECOND, SOURCE, Scores, as_upload

AREAS = ("roc pr", "interval areas", "scores scores")
FEW = 10  # with fewer of a class, a normal approximation is rough
_NEEDS_TWO = "The paired test needs two scorings of the same items."


class Rivals(NamedTuple):
    """Two scorings of the same items."""

    names: tuple[str, str]
    first: Ranking
    second: Ranking
    test: Comparison


def _second_column(column: ScoreColumn, settings: Settings, data: Data) -> tuple[list[str], str]:
    """The columns on offer, and the chosen one, or else the next after the first."""
    whole = score_table.score_table(*as_upload(settings, data))
    names = [name for name in score_names(whole) if name != column.label_name]
    place = names.index(column.score_name) if column.score_name in names else len(names)
    others = names[place + 1 :] + names[:place]
    return (names, settings[SECOND.name] or others[0]) if others else ([], "")


def _rivals(scores: Scores, settings: Settings, data: Data) -> Rivals:
    """A table's second column, on the rows that have both scores, or the same model with another kernel."""
    first = scores.ranking
    if scores.is_edited:
        raise KvizError("Restore the list to see the paired test.")
    if scores.experiment:
        kernels = settings["kernel"], "gaussian" if settings["kernel"] == "linear" else "linear"
        other = run({**settings, "kernel": kernels[1]}, data)
        if not other.model.converged_:
            raise KvizError(f"There is no paired test: the {KERNELS[kernels[1]]} kernel did not converge.")
        second = other.rankings[other.points.shown(settings)]
        names = [KERNELS[kernel] + " kernel" if kernel != "formula" else "your kernel" for kernel in kernels]
    elif (column := scores.column) and (name := _second_column(column, settings, data)[1]):
        upload, held = as_upload(settings, data)
        chosen = {score_table.SCORE: name, score_table.LABEL: column.label_name}
        chosen[score_table.POSITIVE] = column.class_names[1]
        theirs, second = score_table.chosen_scores({**upload, **{s.name: v for s, v in chosen.items()}}, held)
        if not np.array_equal(column.rows, theirs.rows):
            _, a, b = np.intersect1d(column.rows, theirs.rows, assume_unique=True, return_indices=True)
            first, second = Ranking(column.y[a], column.scores[a]), Ranking(theirs.y[b], theirs.scores[b])
        names = [common.short(column.score_name), common.short(name)]
    else:
        raise KvizError(_NEEDS_TWO)
    return Rivals((names[0], names[1]), first, second, compare_auc(first, second))


def _test_words(rivals: Rivals, count: int) -> list[Node]:
    test, kept = rivals.test, len(rivals.first.order)
    return [
        text(f"{rivals.names[1]}: ", *common.interval_words(rivals.second, "second_auc")),
        text(
            "Difference ",
            strong(value(test.difference, metric="difference")),
            " (",
            value(test.interval.low),
            " to ",
            value(test.interval.high),
            "), z = ",
            value(test.z, ".2f", "z"),
            ", p = ",
            strong(value(test.p_value, ".2g", "p_value")),
            f", on {kept:,} shared rows" if kept < count else None,
        ),
    ]


def _sentence(scores: Scores, rivals: Rivals | None) -> list[Node]:
    ranking, fewest = scores.ranking, min(scores.ranking.n_positive, scores.ranking.n_negative)
    if fewest < 2:
        return ["One item has no variance, so an interval needs at least two of each class."]
    low, high = ranking.auc_interval()
    if rivals is None:
        words = [
            "Another sample would give another AUC: ",
            f"these items put it from {low:.3f} to {high:.3f}.",
        ]
    elif rivals.test.p_value < 0.05:
        better, worse = rivals.names[:: 1 if rivals.test.z > 0 else -1]
        words = ["A clear difference: ", f"{better} ranks these items better than {worse}."]
    else:
        words = [
            "No clear difference: ",
            f"chance could explain the gap between {' and '.join(rivals.names)}.",
        ]
    caution = " With so few items or mistakes, this is rough." if fewest < FEW or low == high else None
    caution = " But training points flatter a model." if scores.tag == "training" else caution
    return [strong(words[0]), words[1], span(caution, tone="warn")]


def _interval_panel(scores: Scores, rivals: Rivals | None, body: list[Node]) -> Panel:
    ranking = scores.ranking
    if min(ranking.n_positive, ranking.n_negative) < 2:
        return Panel("interval", "DeLong", body=[text(*common.interval_words(ranking))], tag=scores.tag)
    shown = list(zip(rivals.names, (rivals.first, rivals.second), strict=True)) if rivals else [("", ranking)]
    alt = "Each AUC with DeLong's 95% interval."
    figure = intervals_figure(shown, (ACCENT, TEAL))
    return Panel("interval", "DeLong", figure, body, common.interval_words(ranking), scores.tag, alt)


def _areas_panel(ranking: Ranking, tag: str) -> Panel:
    tiles = grid(
        2,
        tile("average precision: steps", value(ranking.average_precision), tone="accent"),
        tile("trapezoid: straight lines", value(trapezoid_area(ranking), metric="trapezoid"), tone="warn"),
    )
    why = text("No τ reaches the straight lines between the vertices, so AP uses steps.", tone="muted")
    case = button("Show a case where they differ", source_controls.use_example("ties"))
    return Panel("areas", "Two areas under PR", body=[tiles, why, case], tag=tag)


def _second_choice(scores: Scores, settings: Settings, data: Data) -> Node:
    if scores.column:
        names, name = _second_column(scores.column, settings, data)
        return choice(SECOND, {n: n for n in names}, shown=name, dropdown=True) if names else None
    return button("Compare two score columns", "rescore", [SOURCE.name, "typed"])


def certainty_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag, sweep = scores.ranking, scores.tag, scores.sweep()
    roc = measures.roc_panel(ranking, tag)
    try:
        rivals = _rivals(scores, settings, data)
        words = _test_words(rivals, len(ranking.order))
    except KvizError as error:
        rivals, words = None, [text(str(error), tone="muted")]
    if rivals:
        first, second = rivals.names
        curves = [line([], [], name=first), roc_line(rivals.second, TEAL, 2.5, "dash", name=second)]
        roc = measures.roc_panel(ranking, tag, curves)
        roc.headline = [*roc.headline, " against ", strong(value(rivals.second.auc, metric="second_auc"))]
    precision = np.nan_to_num(ranking.table["precision"], nan=1.0)
    straight = line(ranking.table["recall"], precision, GOLD, 2, "dash", name="trapezoid")
    panels = [
        roc,
        measures.pr_panel(ranking, tag, [line([], [], name="steps"), straight]),
        _interval_panel(scores, rivals, words),
        _areas_panel(ranking, tag),
        common.band(scores, sweep),
    ]
    status = common.unless_outside(scores, sweep, *_sentence(scores, rivals))
    rows = f"1.6fr 1fr {common.band_height(scores)}"
    return Scene(panels, AREAS, "1fr 1fr", rows, sweep, status, [_second_choice(scores, settings, data)])
