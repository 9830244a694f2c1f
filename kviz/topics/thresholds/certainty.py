"""How certain AUC is: its interval on Another sample, and the paired test on Two models."""

from dataclasses import replace

import numpy as np

from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.shared_panels.ranking_figures import roc_line
from kviz.stage.controls import button, slider
from kviz.stage.nodes import grid, span, strong, text, tile, value
from kviz.stage.protocol import Node, Panel, Scene, Trace
from kviz.stage.screen import simple_only
from kviz.stage.style import GOLD, MUTED, TEAL
from kviz.stage.traces import line, markers
from kviz.topics.thresholds import paired_test, source_controls
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.maths.rescoring import resamples, trapezoid_area
from kviz.topics.thresholds.measure_figures import intervals_figure, with_traces
from kviz.topics.thresholds.paired_test import RivalNeeded, Rivals
from kviz.topics.thresholds.phrases import interval_words, unless_outside, with_outside_column
from kviz.topics.thresholds.scores import COUNT, Scores

AREAS = ("roc pr", "interval areas", "scores scores")
MAIN_AREAS = ("roc interval", "scores scores")
RESAMPLES = 20
MAX_RESAMPLED = 2000  # a longer list's resamples would hide behind its own curve
FEW = 10  # with fewer of a class, a normal approximation is rough


def _on_shared_rows(scores: Scores, rivals: Rivals) -> Scores:
    """The items that have both scores, so that every number on the screen comes from the same rows."""
    if rivals.columns is None:
        return scores
    names = np.asarray(scores.names)[rivals.columns.shared]
    return replace(scores, original=rivals.first, ranking=rivals.first, names=names)


def _about_one(ranking: Ranking) -> list[Node]:
    low, high = ranking.auc_interval()
    if low == high:
        reason = (
            "Every pair counts the same, so the interval has no width. Another sample could still differ."
        )
        return [strong("These items cannot show how much AUC varies. "), reason]
    interval = ["The 95% interval is from ", value(low), " to ", value(high), "."]
    return [strong("Another sample could give another AUC. "), *interval]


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
    verdict = paired_test.verdict(rivals, are_few=fewest < FEW) if rivals else _about_one(ranking)
    return [*verdict, span(caution, tone="warn")]


def _interval_panel(scores: Scores, rivals: Rivals | None, body: list[Node]) -> Panel:
    ranking, words = scores.ranking, interval_words(scores.ranking)
    panel = Panel(name="interval", title="95% interval of AUC", tag=scores.tag)
    if min(ranking.n_positive, ranking.n_negative) < 2:
        return replace(panel, body=[text(*words)])
    shown = list(zip(rivals.names, (rivals.first, rivals.second), strict=True)) if rivals else [("", ranking)]
    alt = "Each AUC with DeLong's 95% interval."
    return replace(panel, figure=intervals_figure(shown), body=body, headline=words[1:], alt=alt)


def _areas_panel(ranking: Ranking, tag: str) -> Panel:
    tiles = grid(
        2,
        tile("average precision: steps", value(ranking.average_precision), tone="accent"),
        tile("trapezoid: straight lines", value(trapezoid_area(ranking), metric="trapezoid"), tone="warn"),
    )
    why = text("No τ gives a point on the straight lines, so AP uses steps.", tone="muted")
    case = button("Show a case where they differ", source_controls.use_example("ties"), id="example.ties")
    return Panel(
        name="areas", title="Two ways to measure the area under PR", body=[tiles, why, case], tag=tag
    )


def _rival_curves(rivals: Rivals) -> list[Trace]:
    first, second = rivals.names
    return [
        line([], [], name=first),  # only for the legend
        roc_line(rivals.second, TEAL, dash="dash", name=second),
    ]


def _pr_panel(ranking: Ranking, tag: str) -> Panel:
    precision = np.nan_to_num(ranking.table["precision"], nan=1.0)
    curves = [
        line([], [], name="steps"),  # only for the legend
        line(ranking.table["recall"], precision, GOLD, width=2, dash="dash", name="trapezoid"),
    ]
    return measures.pr_panel(ranking, tag, curves)


def _resampled_scene(scores: Scores) -> Scene:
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
        areas=MAIN_AREAS,
        columns="1fr 1fr",
        rows=f"1fr {band_height(scores)}",
        sweep=sweep,
        status=unless_outside(sweep, *_sentence(scores, None)),
        controls=[slider(COUNT)] if scores.bells else [],
    )


def _compared_scene(scores: Scores, settings: Settings, data: Data, *, invents_rival: bool) -> Scene:
    """The list against its rival, in every panel. If it has none, the panel of intervals says why."""
    question = None
    try:
        if invents_rival:
            rivals = paired_test.against_noisy_copy(scores.ranking)
        else:
            rivals = paired_test.rivals_of(scores, settings, data)
        words = paired_test.result_words(rivals)
        scores = _on_shared_rows(scores, rivals)
    except KvizError as error:
        rivals = None
        words = [text(str(error), tone="muted")]
        if isinstance(error, RivalNeeded):
            question = span(f" {error}", tone="warn")
    if rivals and invents_rival:
        words.append(text("Model B has the scores of Model A, with noise added.", tone="muted"))
    ranking, tag = scores.ranking, scores.tag
    sweep = with_outside_column(scores.sweep())
    headline = measures.auc_headline(ranking)
    if rivals:
        headline += [" against ", strong(value(rivals.second.auc, metric="second_auc"))]
    panels = [
        measures.roc_panel(ranking, tag, _rival_curves(rivals) if rivals else (), headline=headline),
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
        status=unless_outside(sweep, *_sentence(scores, rivals), question),
        controls=paired_test.rival_controls(scores, rivals, settings, data),
    )


def sample_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    """The simple screen draws resamples. The full screen has every panel, as its links and lesson steps expect."""
    if settings[DETAIL]:
        return _compared_scene(scores, settings, data, invents_rival=False)
    return _resampled_scene(scores)


def paired_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    scene = _compared_scene(scores, settings, data, invents_rival=scores.is_example)
    count = simple_only(slider(COUNT)) if scores.bells else None
    return replace(
        scene,
        panels=[scene.panel(name) for name in ("roc", "interval", "scores")],
        areas=MAIN_AREAS,
        rows=f"1fr {band_height(scores)}",
        controls=[count, *scene.controls],
    )
