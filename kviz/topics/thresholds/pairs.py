"""Pairs: the area under ROC is the pairs in order. Choose some, find the costliest items, or draw at random."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import SEED as SHARED_SEED
from kviz.experiment.userdata import Data
from kviz.metrics.direction import LOW
from kviz.shared_panels import measures
from kviz.shared_panels.plane import plane
from kviz.shared_panels.surface import surface_panel
from kviz.stage.controls import button, slider, threshold
from kviz.stage.frame import is_flat
from kviz.stage.nodes import divider, row, span, strong, table, text, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene, Trace
from kviz.stage.screen import simple_only, under_more
from kviz.stage.style import ACCENT
from kviz.stage.traces import markers, segments
from kviz.topics.thresholds import guides
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.chosen_items import auc_share, chosen_panel, item_name, pair_words
from kviz.topics.thresholds.maths.pairs import Draws, costliest, draw_pairs, pairs_lost
from kviz.topics.thresholds.maths.score_lists import twelve_scores
from kviz.topics.thresholds.pairs_figures import grid_figure, item_badges, receded, running_figure, threads
from kviz.topics.thresholds.phrases import unless_outside, with_outside_column
from kviz.topics.thresholds.scores import SOURCE, Scores, load_scores
from kviz.topics.thresholds.stored_edits import fingerprint
from kviz.topics.thresholds.tab_frame import scores_screen, scores_view

LISTED = 8  # how many of the costliest items
MAX_DRAWS = 2000
ITEM = Setting(
    "pairs.item",
    label="item",
    default=0,
    help="The chosen item, counting from 1; 0 for none.",
    low=0,
    high=1_000_000,
)
OTHER = replace(
    ITEM, name="pairs.other", label="other item", help="The other item of the chosen pair; 0 for none."
)
CHOSEN = (ITEM, OTHER)
CHOSEN_IN = Setting(
    "pairs.list", label="list", default="", help="Names the list in which the items were chosen."
)
DRAWS = Setting(
    "pairs.draws",
    label="pairs",
    default=0,
    help="How many random pairs have been drawn.",
    low=0,
    high=MAX_DRAWS,
)
SEED = Setting(
    "pairs.seed", label="seed", default=0, help="Picks the random pairs.", low=0, high=SHARED_SEED.high
)
NOTHING_CHOSEN = Patch({setting.name: None for setting in (*CHOSEN, CHOSEN_IN)})


def _chosen(scores: Scores, settings: Settings) -> list[int]:
    """The chosen items: none, one, or a positive and then a negative."""
    if settings[CHOSEN_IN] not in ("", fingerprint(scores.original)):
        return []
    positive = scores.ranking.positive
    items = [settings[setting] - 1 for setting in CHOSEN if 0 < settings[setting] <= len(positive)]
    is_pair = len(items) == 2 and positive[items[0]] != positive[items[1]]
    return sorted(items, key=lambda item: not positive[item]) if is_pair else items[:1]


def _pick(event: Event, settings: Settings, data: Data) -> Patch:
    """Choose the clicked item or cell. A second click on it clears the choice."""
    scores = load_scores(settings, data)
    items = [picked - scores.first_id for picked in event.ids]
    if set(items) == set(_chosen(scores, settings)):
        return NOTHING_CHOSEN
    numbers = [item + 1 for item in items] + [0]  # the 0 is for a lone item, which has no other
    chosen = {setting.name: number for setting, number in zip(CHOSEN, numbers, strict=False)}
    return Patch({**chosen, CHOSEN_IN.name: fingerprint(scores.original)})


def _costly_panel(scores: Scores, costly: Vector, chosen: list[int]) -> Panel:
    ranking = scores.ranking
    lost = pairs_lost(ranking)
    rows = [
        [
            span(span(f"{rank}  ", tone="muted"), item_name(scores, item)),
            value(lost[item], "d" if lost[item].is_integer() else ".1f", metric=f"lost_{rank}"),
            auc_share(lost[item] / ranking.pairs.total),
        ]
        for rank, item in enumerate(costly, start=1)
    ]
    marked = [place for place, item in enumerate(costly) if item in chosen]
    listing = table(
        ["item", "wrong pairs", "AUC lost"], rows, ids=scores.ids[costly].tolist(), pick="pick", marked=marked
    )
    body = [listing if rows else text("Every pair is in order.", tone="muted")]
    return Panel(name="costly", title="Items in the most wrong pairs", body=body, tag=scores.tag)


def _marked_surface(scores: Scores, settings: Settings, costly: Vector, chosen: list[int]) -> Panel | None:
    """The model's surface, with the costliest items numbered and a line for each wrong pair of the chosen one."""
    if scores.experiment is None or scores.is_edited or scores.direction == LOW:
        return None
    points = scores.experiment.points
    split = points.shown(settings)
    X = points.part(split).X
    panel = surface_panel(scores.experiment, split)
    if not is_flat(panel.figure):
        return panel
    # Rings for the mistakes at τ would hide the costliest items, and full-size marks would hide the threads.
    traces = [receded(trace) for trace in panel.figure["data"] if "when" not in trace["meta"]]
    if chosen:
        traces.append(threads(scores.ranking, X, chosen))
    traces += item_badges(X[costly], scores.ranking.positive[costly], scores.ids[costly])
    traces.append(markers(X[chosen, 0], X[chosen, 1], ACCENT, symbol="circle-open", size=24, width=3))
    return replace(panel, figure=plane(points, traces, axes=False, pick="pick"))


def _draws_panel(scores: Scores, draws: Draws) -> Panel:
    count = len(draws.share)
    headline: list[Node] = [span("none drawn yet", tone="muted")]
    if count:
        share = strong(value(draws.share[-1], metric="share"))
        headline = [value(draws.credit.sum(), ".6g"), " of ", value(count, "d"), " = ", share]
    return Panel(
        name="draws",
        title="Random pairs",
        figure=running_figure(scores.ranking.auc, draws, MAX_DRAWS),
        headline=headline,
        alt="The running share of random pairs that are in order, which approaches the AUC.",
    )


def _chosen_marks(scores: Scores, chosen: list[int], ends: tuple[float, float]) -> list[Trace]:
    x = np.clip(scores.ranking.scores[chosen], *ends)
    sides = np.where(scores.ranking.positive[chosen], 1, -1)
    return [segments(x, 0, x, sides, ACCENT, width=4, opacity=0.7)]


def _sentence(scores: Scores, draws: Draws) -> list[Node]:
    ranking, higher = scores.ranking, scores.direction.comparative
    if len(draws.share):
        last = draws.positives[-1], draws.negatives[-1]
        return [
            strong(f"AUC is the chance that a random positive has a {higher} score than a random negative. "),
            "A tie counts ½. " if ranking.pairs.tied else None,
            "The last pair, ",
            item_name(scores, last[0]),
            " and ",
            item_name(scores, last[1]),
            ", is ",
            *pair_words(scores, *last),
        ]
    pairs = ranking.pairs
    count = [value(pairs.in_order, "d")]
    if pairs.tied:
        count = ["(", *count, " + ½ × ", value(pairs.tied, "d"), " tied)"]
    return [
        strong(f"AUC is the share of pairs in which the positive has the {higher} score: "),
        *count,
        " of ",
        value(pairs.total, "d"),
        " pairs = ",
        value(ranking.auc),
        ".",
    ]


def _grid_panel(scores: Scores, chosen: list[int], draws: Draws) -> Panel:
    ranking = scores.ranking
    return replace(
        measures.pairs_panel(ranking, scores.ids, scores.tag),
        title="All pairs",
        figure=grid_figure(scores, chosen, draws),
        headline=["AUC ", strong(value(ranking.auc, metric="auc"))],
        body=[under_more(measures.pairs_sentence(ranking))],
    )


def _draw_controls(settings: Settings) -> list[Node]:
    more_draws = Patch({DRAWS.name: min(max(10, 3 * settings[DRAWS]), MAX_DRAWS)})
    again = Patch({DRAWS.name: 0, SEED.name: (settings[SEED] + 1) % int(SEED.high)})
    return [
        divider(),
        row(
            button("Draw random pairs", more_draws, id="draw_pairs", primary=True),
            button("Start again", again, id="restart_pairs"),
        ),
        slider(DRAWS, play=20),
    ]


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking = scores.ranking
    sweep = with_outside_column(scores.sweep())
    chosen = _chosen(scores, settings)
    costly = costliest(ranking, LISTED)
    # The simple screen has no random pairs in its grid, and does not wait for a surface.
    draws = draw_pairs(ranking, settings[DRAWS] if settings[DETAIL] else 0, settings[SEED])
    panels = [_grid_panel(scores, chosen, draws), measures.roc_panel(ranking, scores.tag)]
    if settings[DETAIL] and (surface := _marked_surface(scores, settings, costly, chosen)):
        panels.append(surface)
        areas = ["pairs surface costly", "pairs draws chosen"]
        columns, rows = "1.55fr 1.35fr 1fr", "1.9fr 1fr"
    else:
        areas = ["pairs chosen costly", "pairs draws draws"]
        columns, rows = "1.75fr 1fr 1.1fr", "1.15fr 1fr"
    panels += [
        _costly_panel(scores, costly, chosen),
        _draws_panel(scores, draws),
        chosen_panel(scores, chosen, clear=NOTHING_CHOSEN),
        band_panel(scores, sweep, extra=_chosen_marks(scores, chosen, sweep.range)),
    ]
    return Scene(
        panels=panels,
        areas=[*areas, "scores scores scores"],
        columns=columns,
        rows=f"{rows} {band_height(scores)}",
        main_layout=PanelLayout(
            areas=("pairs roc", "pairs chosen", "scores scores"),
            columns="1.5fr 1fr",
            rows=f"1fr 7.6em {band_height(scores)}",
        ),
        sweep=sweep,
        status=unless_outside(sweep, *_sentence(scores, draws)),
        controls=[simple_only(threshold()), under_more(*_draw_controls(settings))],
    )


VIEW = scores_view(
    name="thresholds.pairs",
    title="Pairs",
    screens=scores_screen(draw, guides.PAIRS),
    example={
        SOURCE.name: "twelve",
        ITEM.name: 4,
        OTHER.name: 7,
        CHOSEN_IN.name: fingerprint(twelve_scores()),
    },
    settings=(*CHOSEN, CHOSEN_IN, DRAWS, SEED),
    actions={"pick": _pick},
)
