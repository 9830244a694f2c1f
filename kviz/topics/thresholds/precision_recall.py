"""Precision and recall as two sets that overlap, and F1 as their harmonic mean."""

from dataclasses import replace

import numpy as np

from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import measures
from kviz.shared_panels.plane import OUTCOMES, thinned
from kviz.shared_panels.ranking_figures import MAX_STRIP_MARKS, UNIT_TICKS
from kviz.stage.controls import threshold
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import fraction, grid, span, strong, switch, text, tile, value
from kviz.stage.protocol import Figure, Live, Node, Panel, PanelLayout, Scene, Sweep, Trace
from kviz.stage.protocol.figures import Colour, TextPosition
from kviz.stage.screen import simple_only
from kviz.stage.style import ACCENT, BAD, CLASS_COLOUR, MUTED, POSITIVE, TEAL, translucent
from kviz.stage.sweep import at
from kviz.stage.traces import labels, line
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.measure_figures import class_markers, with_traces
from kviz.topics.thresholds.phrases import unless_outside, with_outside_column
from kviz.topics.thresholds.scores import Scores
from kviz.topics.thresholds.tab_frame import confusion_panel

MOST_IN_A_ROW = 30  # more items are scattered up and down
F_LEVELS = (0.2, 0.4, 0.6, 0.8)
NEAR = 0.05  # F1 is called close to the ordinary mean if it is less than this much below it


def _box(
    x: tuple[float | Live, float | Live], y: tuple[float | Live, float | Live], colour: Colour, *, fill: float
) -> Trace:
    (left, right), (bottom, top) = x, y
    inside = translucent(colour, fill)
    return line([left, right, right, left], [bottom, bottom, top, top], colour, inside=inside)


def _sets_figure(scores: Scores, sweep: Sweep) -> Figure:
    """Two boxes around a row of the items, which stand one unit apart in the order FN, TP, FP, TN."""
    ranking = scores.ranking
    count, n_positive = len(ranking.order), ranking.n_positive
    is_positive = ranking.positive[ranking.order]
    items = np.r_[ranking.order[is_positive][::-1], ranking.order[~is_positive]]
    position: TextPosition = "bottom center"
    if not 0.2 < n_positive / count < 0.8:
        position = "bottom right" if n_positive < count / 2 else "bottom left"
    traces = [
        _box((0, n_positive), (-0.45, 0.75), POSITIVE, fill=0.14),
        _box((at("fn"), sweep.at("predicted_end")), (-0.75, 0.45), ACCENT, fill=0.14),
        labels([0], [0.77], ["really positive"], POSITIVE, size=17, position="top right"),
        labels([n_positive], [-0.77], ["predicted positive"], ACCENT, size=17, position=position),
    ]
    kept = np.sort(thinned(count, MAX_STRIP_MARKS))
    for label in CLASS_COLOUR:
        places = kept[(kept < n_positive) == (label == 1)]
        heights = 0.7 * (places * 0.618034 % 1 - 0.5) if count > MOST_IN_A_ROW else np.zeros(len(places))
        traces.append(
            class_markers(
                places + 0.5,
                heights,
                label,
                size=float(np.interp(count, [12, MOST_IN_A_ROW, 400], [22, 12, 6])),
                ids=scores.ids[items[places]],
                values=ranking.scores[items[places]],
                hover="score",
                outcomes=OUTCOMES[label],
            )
        )
    return figure(
        traces, axis("", (-0.02 * count, 1.02 * count), visible=False), axis("", (-1.05, 1.05), visible=False)
    )


def _means_figure(sweep: Sweep) -> Figure:
    """Bars for precision, recall and their two means, each over the tile with its number."""
    heights = [
        (at("precision"), BAD),
        (at("recall"), TEAL),
        (sweep.at("mean"), MUTED),
        (at("f_measure"), ACCENT),
    ]
    traces = [
        _box((place + 0.2, place + 0.8), (0, height), colour, fill=0.55)
        for place, (height, colour) in enumerate(heights)
    ]
    return figure(traces, axis("", (0.1, len(heights)), ticks={}), axis("", (0, 1.04), ticks=UNIT_TICKS))


def _equal_f_lines() -> list[Trace]:
    """A line of equal F1 for each of F_LEVELS, for the PR plot."""
    traces = []
    for level in F_LEVELS:
        least = level / (2 - level)
        recall = np.geomspace(least, 1, 60)
        name = f"F1 = {', '.join(map(str, F_LEVELS))}" if level == F_LEVELS[0] else None
        traces.append(
            line(recall, level * recall / (2 * recall - level), MUTED, width=1.4, dash="dot", name=name)
        )
    return traces


def _scene(scores: Scores, sweep: Sweep, *, left: Panel, right: Panel, status: list[Node]) -> Scene:
    """Two panels side by side over the band, with the confusion matrix under the right one."""
    return Scene(
        panels=[left, right, band_panel(scores, sweep), confusion_panel(scores)],
        areas=(f"{left.name} {right.name}", f"{left.name} counts", "scores scores"),
        columns="1.5fr 1fr",
        rows=f"1fr 9.6em {band_height(scores)}",
        sweep=sweep,
        status=unless_outside(sweep, *status),
        controls=[simple_only(threshold())],
    )


def _fractions_panel(scores: Scores, sweep: Sweep) -> Panel:
    both, predicted = value(at("tp"), "d"), value(sweep.at("predicted"), "d", metric="predicted")
    precision = tile(
        span("precision = ", fraction("in both sets", "predicted positive")),
        text(fraction(both, predicted), " = ", strong(value(at("precision"), metric="precision"))),
        tone="accent",
        lights=("tp", "fp"),
    )
    really = value(scores.ranking.n_positive, "d")
    recall = tile(
        span("recall = ", fraction("in both sets", "really positive")),
        text(fraction(both, really), " = ", strong(value(at("recall"), metric="recall"))),
        tone="positive",
        lights=("tp", "fn"),
    )
    body = [grid(2, precision, recall)]
    return Panel(name="fractions", title="The overlap as a share of each set", body=body, tag=scores.tag)


def sets_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking = scores.ranking
    columns = {"predicted": ranking.tp + ranking.fp, "predicted_end": ranking.n_positive + ranking.fp}
    sweep = with_outside_column(scores.sweep()).with_columns(columns)
    sets = Panel(
        name="sets",
        title="Two sets",
        figure=_sets_figure(scores, sweep),
        headline=["In both sets: ", strong(value(at("tp"), "d", metric="tp"))],
        tag=scores.tag,
        alt="The items in a row, with one box around the positives and one around those predicted positive.",
    )
    status = [
        strong("Both count the overlap, but they divide it by different sets. "),
        "Precision divides by the ",
        value(sweep.at("predicted"), "d"),
        " predicted positive, and recall by the ",
        value(ranking.n_positive, "d"),
        " really positive.",
    ]
    layout = PanelLayout(
        areas=("sets fractions", "sets counts", "scores scores"),
        columns="1.5fr 1fr",
        rows=f"1fr 1fr {band_height(scores)}",
    )
    scene = _scene(scores, sweep, left=sets, right=_fractions_panel(scores, sweep), status=status)
    return replace(scene, main_layout=layout)


def f_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    table = scores.ranking.table
    mean = (table["precision"] + table["recall"]) / 2
    is_near = ~(mean - table["f_measure"] >= NEAR)
    low_part = np.select([is_near, table["recall"] < table["precision"]], [0, 1], default=2)
    sweep = with_outside_column(scores.sweep()).with_columns(
        {"mean": mean, "low_part": low_part.astype("u1")}
    )
    numbers = [
        tile("precision", value(at("precision"), metric="precision")),
        tile("recall", value(at("recall"), metric="recall")),
        tile("ordinary mean", value(sweep.at("mean"), metric="mean")),
        tile("F1 (harmonic mean)", value(at("f_measure"), metric="f_measure"), tone="accent"),
    ]
    means = Panel(
        name="means",
        title="Two means of precision and recall",
        figure=_means_figure(sweep),
        body=[grid(len(numbers), *numbers)],
        tag=scores.tag,
        alt="Bars for precision, recall, their ordinary mean and F1.",
    )
    curve = with_traces(measures.pr_panel(scores.ranking, scores.tag), below=_equal_f_lines())
    verdicts = [
        "Precision and recall are not far apart, so the two means are close. ",
        "The lower recall pulls F1 down. ",
        "The lower precision pulls F1 down. ",
    ]
    status = [
        strong(switch(sweep.at("low_part"), verdicts)),
        "F1 is ",
        value(at("f_measure")),
        ", and the ordinary mean is ",
        value(sweep.at("mean")),
        ".",
    ]
    layout = PanelLayout(
        areas=("means pr", "scores scores"), columns="1.5fr 1fr", rows=f"1fr {band_height(scores)}"
    )
    return replace(_scene(scores, sweep, left=means, right=curve, status=status), main_layout=layout)
