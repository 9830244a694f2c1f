"""Pairs: the area under ROC is the pairs in order. Choose some, find the costliest items, or draw at random."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.settings import SEED as SHARED_SEED
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import measures
from kviz.shared_panels.plane import plane, thinned
from kviz.shared_panels.surface import surface_panel
from kviz.stage.controls import button, slider
from kviz.stage.nodes import divider, grid, row, span, strong, table, text, tile, value
from kviz.stage.style import ACCENT, BAD
from kviz.stage.traces import Trace, markers, segments
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.thresholds import common
from kviz.topics.thresholds.maths.pairs import Draws, costliest, draw_pairs, pairs_lost, partners
from kviz.topics.thresholds.pairs_figures import grid_figure, item_badges, running_figure
from kviz.topics.thresholds.scores import Scores, load_scores

LISTED, MAX_DRAWS, MAX_THREADS = 8, 2000, 200
CHOSEN = (
    Setting("pairs.item", "item", 0, "The chosen item, counting from 1; 0 for none.", 0, 1_000_000),
    Setting("pairs.other", "other item", 0, "The other item of the chosen pair; 0 for none.", 0, 1_000_000),
)
DRAWS = Setting("pairs.draws", "drawn", 0, "How many random pairs have been drawn.", 0, MAX_DRAWS)
SEED = Setting("pairs.seed", "seed", 0, "Picks the random pairs.", 0, SHARED_SEED.high)
NOTHING_CHOSEN = Patch({setting.name: None for setting in CHOSEN})


def _chosen(scores: Scores, settings: Settings) -> list[int]:
    """Nothing, one item, or a positive and then a negative."""
    positive = scores.ranking.positive
    items = [settings[s.name] - 1 for s in CHOSEN if 0 < settings[s.name] <= len(positive)]
    is_pair = len(items) == 2 and positive[items[0]] != positive[items[1]]
    return sorted(items, key=lambda item: not positive[item]) if is_pair else items[:1]


def _pick(event: Event, settings: Settings, data: Data) -> Patch:
    """A second click on the same item or cell lets go of it."""
    scores = load_scores(settings, data)
    items = [picked - scores.first_id for picked in event.ids]
    if set(items) == set(_chosen(scores, settings)):
        return NOTHING_CHOSEN
    return Patch({s.name: item + 1 for s, item in zip(CHOSEN, [*items, -1], strict=False)})


def _item(scores: Scores, item: int) -> Node:
    mark, tone = ("▲", "positive") if scores.ranking.positive[item] else ("●", "negative")
    return span(f"{mark} {scores.name(item)}", tone=tone, lights=[scores.first_id + int(item)])


def _pair_words(scores: Scores, positive: int, negative: int) -> list[Node]:
    high, low = scores.ranking.scores[[positive, negative]]
    verdict, tone = (
        ("in order", "good") if high > low else ("out of order", "bad") if high < low else ("tied", "warn")
    )
    credit = {"good": "1", "bad": "0", "warn": "½"}[tone]
    return [strong(span(verdict, tone=tone)), f", so it counts {credit}."]


def _auc_share(share: float) -> Node:
    """Two digits, without an exponent."""
    return value(share, f".{1 - int(np.floor(np.log10(share)))}f" if share else "d")


def _chosen_panel(scores: Scores, chosen: list[int]) -> Panel:
    ranking = scores.ranking
    if not chosen:
        hint = (
            "Click a cell to see its two items. Click an item, in the table or a plot, to see all its pairs."
        )
        return Panel("chosen", "Chosen", body=[text(hint, tone="muted")])
    if len(chosen) == 2:
        tiles = [
            tile(_item(scores, item), value(ranking.scores[item], ".4g", f"chosen_{kind}"), tone=kind)
            for item, kind in zip(chosen, ("positive", "negative"), strict=True)
        ]
        body = [grid(2, *tiles), text("This pair is ", *_pair_words(scores, *chosen))]
    else:
        kinds = (("in order", "good"), ("tied", "warn"), ("out of order", "bad"))
        tiles = [
            tile(kind, value(len(items), "d", "chosen_" + kind.replace(" ", "_")), tone=tone)
            for (kind, tone), items in zip(kinds, partners(ranking, chosen[0]), strict=True)
        ]
        lost = pairs_lost(ranking)[chosen[0]] / ranking.pairs.total
        words = [" scores ", value(ranking.scores[chosen[0]], ".4g"), ". Its pairs cost ", _auc_share(lost)]
        body = [grid("1fr 1fr 1.25fr", *tiles), text(_item(scores, chosen[0]), *words, " of AUC.")]
    return Panel("chosen", "Chosen", body=body, headline=[button("Clear", NOTHING_CHOSEN)])


def _costly_panel(scores: Scores, costly: Vector, chosen: list[int]) -> Panel:
    ranking, lost = scores.ranking, pairs_lost(scores.ranking)
    rows = [
        [
            span(span(f"{rank}  ", tone="muted"), _item(scores, item)),
            value(lost[item], "d" if lost[item].is_integer() else ".1f", f"lost_{rank}"),
            _auc_share(lost[item] / ranking.pairs.total),
        ]
        for rank, item in enumerate(costly, start=1)
    ]
    marked = [place for place, item in enumerate(costly) if item in chosen]
    listing = table(
        ["item", "pairs lost", "AUC lost"], rows, ids=scores.ids[costly].tolist(), pick="pick", marked=marked
    )
    body = [listing if rows else text("None: every pair is in order.", tone="muted")]
    return Panel("costly", "Costliest items", body=body, tag=scores.tag)


def _surface(scores: Scores, settings: Settings, costly: Vector, chosen: list[int]) -> Panel | None:
    """The costliest items by number, and threads from the chosen one to those that it is out of order with."""
    if scores.experiment is None or scores.is_edited:
        return None
    split = scores.experiment.points.shown(settings)
    X, extra = scores.experiment.points.part(split).X, list[Trace]()
    if chosen:
        ends = np.array(chosen[1:]) if len(chosen) == 2 else partners(scores.ranking, chosen[0])[2]
        named = "chosen pair" if len(chosen) == 2 else "out of order"
        named += f" ({MAX_THREADS} drawn)" if len(ends) > MAX_THREADS else ""
        ends = ends[thinned(len(ends), MAX_THREADS)]
        style = (ACCENT, 3) if len(chosen) == 2 else (BAD, 1)
        extra = [segments(*X[chosen[0]], *X[ends].T, *style, opacity=0.8, name=named)]
    panel = surface_panel(scores.experiment, split)
    if panel.figure:
        # Rings for the mistakes at τ would hide the costliest items, and full-size marks would hide the threads.
        kept = [_receded(trace) for trace in panel.figure["data"] if "when" not in trace["meta"]]
        badges = item_badges(X[costly], scores.ranking.positive[costly], scores.ids[costly])
        rings = markers(X[chosen, 0], X[chosen, 1], ACCENT, "circle-open", 24, width=3)
        panel.figure = plane(
            scores.experiment.points, [*kept, *extra, *badges, rings], axes=False, pick="pick"
        )
    return panel


def _receded(trace: Trace) -> Trace:
    if "marker" not in trace:
        return trace
    return trace | {"marker": trace["marker"] | {"size": 0.65 * trace["marker"]["size"]}, "opacity": 0.75}


def _draws_panel(scores: Scores, draws: Draws) -> Panel:
    count = len(draws.share)
    headline: list[Node] = [span("none drawn yet", tone="muted")]
    if count:
        headline = [
            f"{draws.credit.sum():,g} of {count:,} = ",
            strong(value(draws.share[-1], metric="share")),
        ]
    alt = "The running share of random pairs that are in order, closing in on the AUC."
    return Panel(
        "draws",
        "Random pairs",
        running_figure(scores.ranking.auc, draws, MAX_DRAWS),
        headline=headline,
        alt=alt,
    )


def _chosen_marks(scores: Scores, chosen: list[int], ends: tuple[float, float]) -> list[Trace]:
    x = np.clip(scores.ranking.scores[chosen], *ends)
    sides = np.where(scores.ranking.positive[chosen], 1, -1)
    return [segments(x, 0, x, sides, ACCENT, 4, opacity=0.7)]


def _sentence(scores: Scores, draws: Draws) -> list[Node]:
    ranking = scores.ranking
    if len(draws.share):
        last = draws.positives[-1], draws.negatives[-1]
        return [
            strong("AUC is the chance that a random positive outscores a random negative. "),
            "The last pair, ",
            _item(scores, last[0]),
            " and ",
            _item(scores, last[1]),
            ", is ",
            *_pair_words(scores, *last),
        ]
    ties = ", and the curve cuts each block of ties in half" if ranking.pairs.tied else ""
    return [
        strong("The area is the pairs: "),
        f"each cell is 1/{ranking.pairs.total:,} of the square. Those in order lie under the ROC curve{ties}.",
    ]


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, sweep, chosen = scores.ranking, scores.sweep(), _chosen(scores, settings)
    costly, draws = costliest(ranking, LISTED), draw_pairs(ranking, settings[DRAWS.name], settings[SEED.name])
    grid_panel = measures.pairs_panel(ranking, scores.ids, scores.tag)
    grid_panel.figure = grid_figure(ranking, scores.ids, scores.name, chosen, draws, "pick")
    grid_panel.title = "Pairs under ROC"
    grid_panel.headline = ["AUC ", strong(value(ranking.auc, metric="auc"))]
    surface = _surface(scores, settings, costly, chosen)
    panels = [
        grid_panel,
        *([surface] if surface else []),
        _costly_panel(scores, costly, chosen),
        _draws_panel(scores, draws),
        _chosen_panel(scores, chosen),
        common.band(scores, sweep, extra=_chosen_marks(scores, chosen, sweep.range)),
    ]
    areas = (
        ["pairs surface costly", "pairs draws chosen"]
        if surface
        else ["pairs chosen costly", "pairs draws draws"]
    )
    more_draws = Patch({DRAWS.name: min(max(10, 3 * settings[DRAWS.name]), MAX_DRAWS)})
    again = Patch({DRAWS.name: 0, SEED.name: (settings[SEED.name] + 1) % int(SEED.high)})
    controls = [
        divider(),
        row(button("Draw random pairs", more_draws, primary=True), button("Start again", again)),
        slider(DRAWS, play=20),
    ]
    heights = f"{'1.9fr' if surface else '1.15fr'} 1fr {common.band_height(scores)}"
    columns = "1.55fr 1.35fr 1fr" if surface else "1.75fr 1fr 1.1fr"
    status = common.unless_outside(scores, sweep, *_sentence(scores, draws))
    return Scene(panels, [*areas, "scores scores scores"], columns, heights, sweep, status, controls)


VIEW = View("thresholds.pairs", "Pairs", **common.tab(draw, (*CHOSEN, DRAWS, SEED), {"pick": _pick}))
