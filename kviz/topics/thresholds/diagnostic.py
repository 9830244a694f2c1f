"""Diagnostic test: sensitivity, specificity and predictive values, for 1,000 people at a prevalence."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.shared_panels.ranking_figures import roc_figure
from kviz.shared_panels.reading_line.parts import PositiveClass
from kviz.stage.controls import button, slider, threshold
from kviz.stage.nodes import grid, span, strong, switch, text, tile, value
from kviz.stage.number_formats import formatted
from kviz.stage.protocol import Node, Panel, PanelLayout, Patch, Scene, Sweep
from kviz.stage.protocol.nodes import ColourTone
from kviz.stage.screen import simple_only, under_more
from kviz.topics.thresholds import guides
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.diagnostic_figures import odds_columns, odds_figure, people_figure
from kviz.topics.thresholds.ill_class import ILL, with_ill_class
from kviz.topics.thresholds.maths.diagnostic_measures import (
    PEOPLE,
    cautious_ppv,
    diagnostic_intervals,
    diagnostic_measures,
    people_counts,
)
from kviz.topics.thresholds.phrases import unless_outside, with_outside_column
from kviz.topics.thresholds.plotted_tables import plotted_tables
from kviz.topics.thresholds.scores import COUNT, GAP, SOURCE, Scores, table_reading
from kviz.topics.thresholds.tab_frame import scores_screen, scores_view, source_line

PREVALENCE = Setting(
    "prevalence",
    label="prevalence",
    default=0.1,
    help="The share of people who are ill, among those who take the test.",
    ends=("rare illness", "common illness"),
    low=1e-6,
    high=0.999,
    log=True,
)
CLASS_NAMES = {1: "ill", -1: "healthy"}
GROUPS: dict[str, tuple[str, ColourTone]] = {
    "tp": ("▲ ill, test positive", "positive"),
    "fn": ("△ ill, test negative", "positive"),
    "fp": ("● healthy, test positive", "negative"),
    "tn": ("○ healthy, test negative", "negative"),
}
# Each measure's name, its meaning, and the groups that it uses.
MEASURES = {
    "sensitivity": ("sensitivity", "of ill people test positive", ("tp", "fn")),
    "specificity": ("specificity", "of healthy people test negative", ("fp", "tn")),
    "ppv": ("PPV", "of positive results are true", ("tp", "fp")),
    "npv": ("NPV", "of negative results are true", ("fn", "tn")),
}
RATIOS = {"lr_positive": "LR+", "lr_negative": "LR−"}
MEASURE_COLUMNS = "5.6em 5em 1fr"
VERDICTS = (
    "Most positive results are false. ",
    "Half of the positive results are false. ",
    "Most positive results are true. ",
)
FALSE, HALF, TRUE, UNSURE = range(4)  # the values of the column "verdict"


def _people_panel(scores: Scores, sweep: Sweep, counts: dict[str, Vector]) -> Panel:
    tiles = [
        tile(label, value(sweep.at(f"people_{cell}"), "d", metric=cell), tone=tone, id=cell, lights=[cell])
        for cell, (label, tone) in GROUPS.items()
    ]
    return Panel(
        name="people",
        title=f"{PEOPLE:,} people take the test",
        figure=people_figure(scores.ranking, counts),
        body=[grid(len(tiles), *tiles)],
        headline=[span("Filled marks test positive.", tone="muted")],
        tag=scores.tag,
        alt="One mark for each person: a triangle if ill, a circle if healthy, and filled if the test is positive.",
    )


def _interval_columns(ranking: Ranking) -> dict[str, Vector]:
    """The ends of each 95% interval, in single precision to keep a long list small."""
    return {
        f"{name}_{end}": column.astype(np.float32)
        for name, interval in diagnostic_intervals(ranking).items()
        for end, column in zip(("low", "high"), interval, strict=True)
    }


def _interval(sweep: Sweep, name: str, form: str) -> Node:
    """A measure's 95% interval in words, or nothing if the sweep has none."""
    if f"{name}_low" not in sweep.columns:
        return None
    low, high = (value(sweep.at(column), form, metric=column) for column in (f"{name}_low", f"{name}_high"))
    return span("95% interval ", low, " to ", high, tone="muted")


def _ratios(sweep: Sweep) -> list[Node]:
    """The likelihood ratios: on one line, or each on its own line with its interval."""
    numbers = {name: strong(value(sweep.at(name), ".3g", metric=name)) for name in RATIOS}
    if "lr_positive_low" not in sweep.columns:
        return [text("Likelihood ratios: LR+ = ", numbers["lr_positive"], ", LR− = ", numbers["lr_negative"])]
    none = span("no interval", tone="muted")  # everybody has the same result
    cells: list[Node] = []
    for name, label in RATIOS.items():
        interval = switch(sweep.at("outside"), [_interval(sweep, name, ".3g"), none, none])
        cells += [span(label), numbers[name], text(interval)]
    return [grid(MEASURE_COLUMNS, *cells)]


def _measures_panel(sweep: Sweep, tag: str) -> Panel:
    cells: list[Node] = []
    for name, (label, meaning, groups) in MEASURES.items():
        number = strong(value(sweep.at(name), ".1%", metric=name))
        cells += [span(label, lights=groups), number, text(span(meaning, lights=groups))]
        if interval := _interval(sweep, name, ".1%"):
            cells += [span(), span(), text(interval)]
    return Panel(name="measures", title="Measures of the test", body=[grid(MEASURE_COLUMNS, *cells)], tag=tag)


def _odds_panel(sweep: Sweep, prevalence: float, tag: str) -> Panel:
    return Panel(
        name="odds",
        title="Probability of illness after the test",
        figure=odds_figure(sweep, prevalence),
        body=_ratios(sweep),
        tag=tag,
        alt="Two arrows from the prevalence to the probability of illness after a positive and a negative result.",
    )


def _verdicts(ranking: Ranking, ppv: Vector, prevalence: float) -> Vector:
    is_half = np.isclose(ppv, 0.5, rtol=1e-12, atol=0)
    is_unsure = (ppv > 0.5) & (cautious_ppv(ranking, prevalence) < 0.5)
    return np.select([is_half, is_unsure, ppv > 0.5], [HALF, UNSURE, TRUE], FALSE).astype("u1")


def _sentence(sweep: Sweep) -> list[Node]:
    counted = span(
        ": about ", value(sweep.at("people_tp"), "d"), " of ", value(sweep.at("people_positive"), "d"), "."
    )
    share_ill = span(
        "Of the people who test positive, ",
        value(sweep.at("ppv"), ".1%"),
        " are ill",
        switch(sweep.at("has_people"), [".", counted]),
    )
    unsure = span(
        span("The real PPV may be below 50%. ", tone="warn"),
        "This list has too few healthy people to measure such a small false positive rate.",
    )
    cases = [*(span(strong(verdict), share_ill) for verdict in VERDICTS), unsure]
    return unless_outside(sweep, switch(sweep.at("verdict"), cases))


def _own_share_button(ranking: Ranking) -> Node:
    share = ranking.n_positive / len(ranking.order)
    patch = Patch({PREVALENCE.name: min(max(share, PREVALENCE.low), PREVALENCE.high)})
    label = f"Use this list's {formatted(share, '.1%')}"
    return button(label, patch, id="list_prevalence", help="The share of positives in the list")


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag, prevalence = scores.ranking, scores.tag, settings[PREVALENCE]
    found, counts = diagnostic_measures(ranking, prevalence), people_counts(ranking, prevalence)
    people = {f"people_{cell}": column for cell, column in counts.items()}
    positives = counts["tp"] + counts["fp"]
    columns = found | people | odds_columns(found)
    columns |= {"people_positive": positives, "has_people": (positives > 0).astype("u1")}
    columns["verdict"] = _verdicts(ranking, found["ppv"], prevalence)
    if scores.column:
        columns |= _interval_columns(ranking)
    sweep = with_outside_column(scores.sweep()).with_columns(columns)
    in_words = f"{formatted(PEOPLE * prevalence)} in {PEOPLE:,} people are ill."
    prevalence_slider = slider(PREVALENCE, in_words, low=0.001, high=0.9, percent=True)
    panels = [
        _people_panel(scores, sweep, counts),
        _measures_panel(sweep, tag),
        _odds_panel(sweep, prevalence, tag),
        band_panel(scores, sweep, share=prevalence, names=CLASS_NAMES),
        measures.roc_panel(
            ranking, tag, figure=roc_figure(ranking, titles=("1 − specificity", "sensitivity"))
        ),
    ]
    rows = f"{'12em' if scores.column else '9em'} 1fr {band_height(scores)}"
    return Scene(
        panels=panels,
        areas=("people measures measures", "people odds roc", "scores scores scores"),
        columns="1.6fr 1.1fr 0.8fr",
        rows=rows,
        main_layout=PanelLayout(
            areas=("people measures", "people odds", "scores scores"),
            columns="1.75fr minmax(23em,1fr)",
            rows=rows,
        ),
        sweep=sweep,
        status=_sentence(sweep),
        controls=[prevalence_slider, simple_only(threshold()), under_more(_own_share_button(ranking))],
    )


def _line_naming_the_ill(settings: Settings, data: Data) -> list[Node]:
    try:
        settings = with_ill_class(settings, data)
    except KvizError:
        return source_line(settings, data, PositiveClass(ILL, is_known=False))
    return source_line(settings, data, PositiveClass(ILL))


_VIEW = scores_view(
    name="thresholds.diagnostic",
    title="Diagnostic test",
    screens=scores_screen(draw, guides.DIAGNOSTIC, positives_are_ill=True),
    # The test is 95% sensitive and 95% specific. A rare illness needs enough scores to fill the curves' tails.
    example={SOURCE.name: "bells", GAP.name: 3.29, COUNT.name: 2000, PREVALENCE.name: 0.02},
    settings=(PREVALENCE,),
)
VIEW = replace(
    _VIEW,
    reading=lambda settings, data: table_reading(with_ill_class(settings, data), data),
    plotted_tables=lambda settings, data: plotted_tables(with_ill_class(settings, data), data),
    reading_line=_line_naming_the_ill,
)
