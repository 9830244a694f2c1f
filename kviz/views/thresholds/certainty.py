"""How sure? An interval for AUC, a paired test between two scorings, and AP against the trapezoid area."""

from typing import NamedTuple

import numpy as np

from kviz.data.scores import ScoreColumn, choose_scores, score_names
from kviz.errors import KvizError
from kviz.experiment import run
from kviz.figures.measures import intervals_figure
from kviz.figures.ranking import roc_line
from kviz.figures.style import ACCENT, GOLD, TEAL
from kviz.figures.traces import line
from kviz.metrics.delong import compare_auc
from kviz.metrics.ranking import Ranking
from kviz.settings import KERNELS, Settings
from kviz.studies.rescoring import trapezoid_area
from kviz.userdata import Data
from kviz.views import measures
from kviz.views.controls import button
from kviz.views.nodes import grid, span, strong, text, tile, value
from kviz.views.thresholds import common, rail
from kviz.views.thresholds.scores import COLUMNS, SOURCE, Scores, table
from kviz.views.view import Node, Panel, Patch, Scene

AREAS = ("roc pr", "interval areas", "scores scores")
FEW = 10  # with fewer of a class, a normal approximation is rough


class Rivals(NamedTuple):
    """Two scorings of the same cases, by name."""

    rankings: dict[str, Ranking]
    control: Node = None


def _other_column(column: ScoreColumn, settings: Settings, data: Data) -> Rivals | None:
    """The chosen second column, or else the next one, on the rows that have both scores."""
    whole, setting = table(settings, data), COLUMNS[settings[SOURCE.name]].second
    names = [name for name in score_names(whole) if name not in (column.score_name, column.label_name)]
    if not names:
        return None
    later = [name for name in names if whole.names.index(name) > whole.names.index(column.score_name)]
    name = settings[setting.name] if settings[setting.name] in names else (later or names)[0]
    control = rail.names_choice(setting, names, name, None)
    try:
        other = choose_scores(whole, name, column.label_name, column.class_names[1])
        _, ours, theirs = np.intersect1d(column.rows, other.rows, assume_unique=True, return_indices=True)
        y = column.y[ours]
        return Rivals(
            {column.score_name: Ranking(y, column.scores[ours]), name: Ranking(y, other.scores[theirs])},
            control,
        )
    except KvizError:
        return Rivals({}, control)


def _rivals(scores: Scores, settings: Settings, data: Data) -> Rivals | None:
    """A table's second column, or the same model with another kernel."""
    if scores.is_edited:
        return None
    if scores.column:
        return _other_column(scores.column, settings, data)
    if scores.experiment is None:
        return None
    kernel = "gaussian" if settings["kernel"] == "linear" else "linear"
    other = run({**settings, "kernel": kernel}, data)
    if not other.model.converged_:
        return None
    ranking = other.rankings[other.points.shown(settings)]
    return Rivals(
        {f"{KERNELS[settings['kernel']]} kernel": scores.ranking, f"{KERNELS[kernel]} kernel": ranking}
    )


def _has_variance(ranking: Ranking) -> bool:
    return min(ranking.n_positive, ranking.n_negative) >= 2


def _paired(rankings: dict[str, Ranking], count: int) -> tuple[list[Node], list[Node]]:
    """The paired test in numbers, and in a sentence."""
    (first, a), (second, b) = rankings.items()
    test = compare_auc(a, b)
    p = value(test.p_value, ".2g", "p_value")
    numbers = [
        "Difference ", strong(value(test.difference, metric="difference")), " (",
        value(test.interval.low), " to ", value(test.interval.high), "), z = ", value(test.z, ".2f", "z"), ", p = ", strong(p),
        f", on the {len(a.order):,} rows with both scores" if len(a.order) < count else None,
    ]  # fmt: skip
    if test.p_value >= 0.05:
        return numbers, [
            strong("No clear difference: "),
            f"chance could explain the gap between {first} and {second} (p = ",
            p,
            ").",
        ]
    better, worse = (first, second) if test.z > 0 else (second, first)
    return numbers, [
        strong("A clear difference: "),
        f"{better} ranks these cases better than {worse} (paired p = ",
        p,
        ").",
    ]


def _interval_panel(scores: Scores, paired: dict[str, Ranking]) -> tuple[Panel, list[Node]]:
    ranking = scores.ranking
    if not _has_variance(ranking):
        words = ["One case has no variance, so an interval needs at least two of each class."]
        return Panel("interval", "How sure?", body=[text(*words)], tag=scores.tag), words
    low, high = ranking.auc_interval()
    body: list[Node] = ["The paired test needs two scorings of the same cases."]
    sentence = [
        strong("Another sample would give another AUC: "),
        "these cases put it between ",
        value(low),
        " and ",
        value(high),
        ".",
    ]
    if paired:
        body, sentence = _paired(paired, len(ranking.order))
    if scores.tag == "training":
        sentence.append(
            span(" Training points flatter both.", tone="warn")
            if paired
            else span(" Training points flatter it.", tone="warn")
        )
    elif min(ranking.n_positive, ranking.n_negative) < FEW or low == high:
        sentence.append(span(" With so few cases or mistakes, this is rough.", tone="warn"))
    figure = intervals_figure(paired or {"these scores": ranking}, (ACCENT, TEAL))
    alt = f"DeLong's 95% interval for the AUC, from {low:.3f} to {high:.3f}."
    return Panel(
        "interval", "DeLong", figure, [text(*body)], common.interval_words(ranking), scores.tag, alt
    ), sentence


def _areas_panel(ranking: Ranking, tag: str) -> Panel:
    area = trapezoid_area(ranking)
    tiles = grid(
        2,
        tile("average precision: steps", value(ranking.average_precision), tone="accent"),
        tile("trapezoid: straight lines", value(area, metric="trapezoid"), tone="warn"),
    )
    why = "No threshold reaches the straight lines between PR's vertices, so kviz reports the steps."
    case = button("Show a case where they differ", rail.use_example("ties"))
    return Panel("areas", "Two areas under PR", body=[tiles, text(why, tone="muted"), case], tag=tag)


def certainty_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag, sweep = scores.ranking, scores.tag, scores.sweep()
    rivals = _rivals(scores, settings, data)
    paired = rivals.rankings if rivals and all(map(_has_variance, rivals.rankings.values())) else {}
    roc = measures.roc_panel(ranking, tag)
    if paired:
        (first, _), (second, other) = paired.items()
        extra = [line([], [], ACCENT, name=first), roc_line(other, TEAL, 2.5, "dash", name=second)]
        roc = measures.roc_panel(ranking, tag, extra)
        roc.headline = [*roc.headline, " against ", span(strong(value(other.auc, metric="second_auc")))]
    precision = np.nan_to_num(ranking.table["precision"], nan=1.0)
    straight = line(ranking.table["recall"], precision, GOLD, 2, "dash", name="trapezoid")
    pr = measures.pr_panel(ranking, tag, [line([], [], ACCENT, name="steps"), straight])
    interval, sentence = _interval_panel(scores, paired)
    if paired:
        interval.body = [text(f"{second}: ", *common.interval_words(other, "second_auc")), *interval.body]
    panels = [roc, pr, interval, _areas_panel(ranking, tag), common.band(scores, sweep)]
    two_columns = button("Type two score columns", Patch({SOURCE.name: "typed", "tau": 0.5}))
    control = rivals.control if rivals else None if settings[SOURCE.name] == "typed" else two_columns
    rows = f"1.4fr 1fr {common.band_height(scores)}"
    return Scene(
        panels, AREAS, "1fr 1fr", rows, sweep, common.unless_outside(scores, sweep, *sentence), [control]
    )
