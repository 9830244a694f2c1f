"""Another sample: an interval for AUC, a paired test between two scorings, and AP against the trapezoid area."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.data.scores import ScoreColumn, score_names
from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import KERNEL, kernel_entry
from kviz.experiment.userdata import Data
from kviz.kernels.vector import Linear
from kviz.metrics.delong import Comparison, compare_auc
from kviz.metrics.direction import directed, direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures, score_table
from kviz.shared_panels.ranking_figures import roc_line
from kviz.stage.controls import button, choice, slider
from kviz.stage.nodes import grid, span, strong, text, tile, value
from kviz.stage.protocol import Node, Panel, Scene
from kviz.stage.style import ACCENT, GOLD, MUTED, TEAL
from kviz.stage.traces import line, markers
from kviz.topics.thresholds import source_controls
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.maths.rescoring import resamples, trapezoid_area
from kviz.topics.thresholds.measure_figures import intervals_figure, with_traces
from kviz.topics.thresholds.phrases import interval_words, shortened_pair, unless_outside, with_outside_column
from kviz.topics.thresholds.scores import COUNT, SECOND, SOURCE, Scores, as_upload

AREAS = ("roc pr", "interval areas", "scores scores")
RESAMPLES = 20
MAX_RESAMPLED = 2000  # a longer list's resamples would hide behind its own curve
FEW = 10  # with fewer of a class, a normal approximation is rough
CLEAR, WEAK = 0.01, 0.05  # the p-values below which a difference is clear, and has weak evidence


class Rivals(NamedTuple):
    """Two scorings of the same items."""

    names: tuple[str, str]
    first: Ranking
    second: Ranking
    test: Comparison
    shared: Vector | None = None  # the items that have both scores, if some have only one


def _second_column(column: ScoreColumn, settings: Settings, data: Data) -> tuple[list[str], str]:
    """The other columns of scores, and the chosen one, or else the next after the first."""
    whole = score_table.score_table(*as_upload(settings, data))
    names = [name for name in score_names(whole) if name != column.label_name]
    place = names.index(column.score_name) if column.score_name in names else len(names)
    others = names[place + 1 :] + names[:place]
    if not others:
        return [], ""
    return sorted(others, key=names.index), settings[SECOND] if settings[SECOND] in others else others[0]


def _against_another_kernel(ranking: Ranking, settings: Settings, data: Data) -> Rivals:
    """The rival is the same model with the linear kernel, and the linear kernel's rival is the Gaussian."""
    kernel = kernel_entry(settings)
    rival_settings = settings.changed(
        {KERNEL.name: "gaussian" if kernel.kernel_class is Linear else "linear"}
    )
    rival_kernel = kernel_entry(rival_settings)
    rival = run(rival_settings, data)
    if not rival.model.converged_:
        raise KvizError(f"There is no paired test: the {rival_kernel.full_title} did not converge.")
    second = directed(rival.rankings[rival.points.shown(settings)], direction_of(ranking))
    names = kernel.full_title, rival_kernel.full_title
    return Rivals(names=names, first=ranking, second=second, test=compare_auc(ranking, second))


def _against_another_column(
    first: Ranking, column: ScoreColumn, name: str, settings: Settings, data: Data
) -> Rivals:
    """The rival is the table's column `name`, on the rows that have both scores."""
    table_settings, table_data = as_upload(settings, data)
    choices = {
        score_table.SCORE.name: name,
        score_table.LABEL.name: column.label_name,
        score_table.POSITIVE.name: column.class_names[1],
    }
    rival, second = score_table.chosen_scores(table_settings.changed(choices), table_data)
    ours = None
    if not np.array_equal(column.rows, rival.rows):
        _, ours, theirs = np.intersect1d(column.rows, rival.rows, assume_unique=True, return_indices=True)
        direction = direction_of(first)
        first = direction.ranking(column.y[ours], column.scores[ours])
        second = direction.ranking(rival.y[theirs], rival.scores[theirs])
    names = shortened_pair(column.score_name, name)
    return Rivals(names=names, first=first, second=second, test=compare_auc(first, second), shared=ours)


def _on_shared_rows(scores: Scores, rivals: Rivals) -> Scores:
    """The items that have both scores, so that every number on the screen comes from the same rows."""
    if rivals.shared is None:
        return scores
    note = "Only the rows that have both scores are used here."
    return replace(
        scores,
        original=rivals.first,
        ranking=rivals.first,
        names=np.asarray(scores.names)[rivals.shared],
        notes=[*scores.notes, note],
    )


def _rivals(scores: Scores, settings: Settings, data: Data) -> Rivals:
    if scores.is_edited:
        raise KvizError("Restore the list to see the paired test.")
    if scores.experiment:
        return _against_another_kernel(scores.ranking, settings, data)
    if scores.column:
        _, name = _second_column(scores.column, settings, data)
        if name:
            return _against_another_column(scores.ranking, scores.column, name, settings, data)
    raise KvizError("The paired test needs two scores for each item.")


def _test_words(rivals: Rivals) -> list[Node]:
    test = rivals.test
    kept = len(rivals.first.order)
    return [
        text(f"{rivals.names[1]}: ", *interval_words(rivals.second, "second_auc")),
        text(
            "Difference ",
            strong(value(test.difference, metric="difference")),
            " (",
            value(test.interval.low),
            " to ",
            value(test.interval.high),
            "), z = ",
            value(test.z, ".2f", metric="z"),
            ", p = ",
            strong(value(test.p_value, ".2g", metric="p_value")),
            None if rivals.shared is None else span(", on ", value(kept, "d"), " shared rows"),
        ),
    ]


def _about_one(ranking: Ranking) -> list[Node]:
    low, high = ranking.auc_interval()
    if low == high:
        reason = (
            "Every pair counts the same, so the interval has no width. Another sample could still differ."
        )
        return [strong("These items cannot show how much AUC varies. "), reason]
    interval = ["The 95% interval is from ", value(low), " to ", value(high), "."]
    return [strong("Another sample could give another AUC. "), *interval]


def _about_two(rivals: Rivals, *, are_few: bool) -> list[Node]:
    test = rivals.test
    if abs(test.difference) < 1e-12:
        return [strong("This is a tie. "), f"{' and '.join(rivals.names)} have the same AUC on these items."]
    higher, lower = rivals.names if test.difference > 0 else reversed(rivals.names)
    fact = f"{higher} has a higher AUC than {lower}"
    if test.p_value >= WEAK:
        return [strong("There is no clear difference. "), f"{fact}, but this could be chance."]
    if test.p_value >= CLEAR or are_few:
        return [strong("There is weak evidence of a difference. "), f"{fact}."]
    return [strong("There is a clear difference. "), f"{fact}."]


def _sentence(scores: Scores, rivals: Rivals | None) -> list[Node]:
    ranking = scores.ranking
    fewest = min(ranking.n_positive, ranking.n_negative)
    if fewest < 2:
        return ["An interval needs at least two items of each class."]
    caution = None
    if scores.tag == "training":
        caution = " These are training points, so AUC may be lower on new points."
    elif fewest < FEW:
        caution = f" One class has only {fewest} items, so this is not reliable."
    verdict = _about_two(rivals, are_few=fewest < FEW) if rivals else _about_one(ranking)
    return [*verdict, span(caution, tone="warn")]


def _interval_panel(scores: Scores, rivals: Rivals | None, body: list[Node]) -> Panel:
    ranking = scores.ranking
    if min(ranking.n_positive, ranking.n_negative) < 2:
        return Panel(
            name="interval",
            title="95% interval of AUC",
            body=[text(*interval_words(ranking))],
            tag=scores.tag,
        )
    shown = list(zip(rivals.names, (rivals.first, rivals.second), strict=True)) if rivals else [("", ranking)]
    alt = "Each AUC with DeLong's 95% interval."
    figure = intervals_figure(shown, (ACCENT, TEAL))
    return Panel(
        name="interval",
        title="95% interval of AUC",
        figure=figure,
        body=body,
        headline=interval_words(ranking)[1:],
        tag=scores.tag,
        alt=alt,
    )


def _areas_panel(ranking: Ranking, tag: str) -> Panel:
    tiles = grid(
        2,
        tile("average precision: steps", value(ranking.average_precision), tone="accent"),
        tile("trapezoid: straight lines", value(trapezoid_area(ranking), metric="trapezoid"), tone="warn"),
    )
    why = text("No τ gives a point on the straight lines, so AP uses steps.", tone="muted")
    case = button("Show a case where they differ", source_controls.use_example("ties"))
    return Panel(
        name="areas", title="Two ways to measure the area under PR", body=[tiles, why, case], tag=tag
    )


def _second_choice(scores: Scores, settings: Settings, data: Data) -> Node:
    if scores.column:
        names, name = _second_column(scores.column, settings, data)
        return (
            choice(SECOND, {option: option for option in names}, shown=name, dropdown=True) if names else None
        )
    return button("Compare two score columns", "rescore", [SOURCE.name, "typed"])


def _roc_panel(ranking: Ranking, tag: str, rivals: Rivals | None) -> Panel:
    if rivals is None:
        return measures.roc_panel(ranking, tag)
    first, second = rivals.names
    curves = [
        line([], [], name=first),  # only for the legend
        roc_line(rivals.second, TEAL, width=2.5, dash="dash", name=second),
    ]
    panel = measures.roc_panel(ranking, tag, curves)
    second_auc = strong(value(rivals.second.auc, metric="second_auc"))
    return replace(panel, headline=[*panel.headline, " against ", second_auc])


def _pr_panel(ranking: Ranking, tag: str) -> Panel:
    precision = np.nan_to_num(ranking.table["precision"], nan=1.0)
    curves = [
        line([], [], name="steps"),  # only for the legend
        line(ranking.table["recall"], precision, GOLD, width=2, dash="dash", name="trapezoid"),
    ]
    return measures.pr_panel(ranking, tag, curves)


def _simple_scene(scores: Scores) -> Scene:
    """One list and its interval, with resamples that show how much its curve and its AUC vary."""
    ranking = scores.ranking
    sweep = with_outside_column(scores.sweep())
    roc, interval = measures.roc_panel(ranking, scores.tag), _interval_panel(scores, None, [])
    if len(ranking.order) <= MAX_RESAMPLED:
        others, name = resamples(ranking, RESAMPLES), f"{RESAMPLES} resamples of these items"
        curves = [roc_line(other, MUTED, width=1.2, opacity=0.4) for other in others]
        roc = with_traces(roc, below=[line([], [], MUTED, width=1.2, name=name), *curves])
        heights = np.linspace(0.25, 0.5, RESAMPLES)
        dots = markers([other.auc for other in others], heights, MUTED, size=7, name=f"AUC of {name}")
        interval = with_traces(interval, below=[dots])
    return Scene(
        panels=[roc, interval, band_panel(scores, sweep)],
        areas=("roc interval", "scores scores"),
        columns="1fr 1fr",
        rows=f"1fr {band_height(scores)}",
        sweep=sweep,
        status=unless_outside(sweep, *_sentence(scores, None)),
        controls=[slider(COUNT)] if scores.bells else [],
    )


def certainty_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    if not settings[DETAIL]:
        return _simple_scene(scores)
    try:
        rivals = _rivals(scores, settings, data)
        words = _test_words(rivals)
        scores = _on_shared_rows(scores, rivals)
    except KvizError as error:
        rivals = None
        words = [text(str(error), tone="muted")]
    ranking, tag = scores.ranking, scores.tag
    sweep = with_outside_column(scores.sweep())
    panels = [
        _roc_panel(ranking, tag, rivals),
        _pr_panel(ranking, tag),
        _interval_panel(scores, rivals, words),
        _areas_panel(ranking, tag),
        band_panel(scores, sweep),
    ]
    return Scene(
        panels=panels,
        areas=AREAS,
        columns="1fr 1fr",
        rows=f"1.6fr 1fr {band_height(scores)}",
        sweep=sweep,
        status=unless_outside(sweep, *_sentence(scores, rivals)),
        controls=[_second_choice(scores, settings, data)],
    )
