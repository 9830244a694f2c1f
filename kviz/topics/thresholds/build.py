"""Build: walk τ down the sorted list, and watch each item add its step to the curves."""

import math
from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.experiment.screen_settings import START
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.settings import TAU
from kviz.experiment.userdata import Data
from kviz.metrics.confusion import CELLS, MEASURES, MeasureName
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.controls import button, choice, threshold
from kviz.stage.nodes import fraction, grid, heading, menu, row, span, strong, switch, text, tile, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene, Sweep
from kviz.stage.protocol.nodes import ColourTone
from kviz.stage.screen import Stages, simple_only, under_more
from kviz.stage.sweep import at
from kviz.topics.thresholds import build_figures, guides, precision_recall
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.maths.score_lists import ORDERS, edited
from kviz.topics.thresholds.phrases import interval_words
from kviz.topics.thresholds.scores import SOURCE, Scores, load_scores, unedited
from kviz.topics.thresholds.stored_edits import edits_of, store_edits
from kviz.topics.thresholds.tab_frame import confusion_panel, scores_screen, scores_view

IDEA = Setting(
    "build.idea",
    label="idea",
    default="curves",
    help="What to build from the sorted scores.",
    options={"curves": "Curves", "sets": "Precision and recall", "f": "F1"},
)
EXAMPLES: dict[str, dict[str, SettingValue]] = {
    "curves": {SOURCE.name: "five"},
    "sets": {SOURCE.name: "twelve", TAU.name: 0.4},
    "f": {SOURCE.name: "twelve", TAU.name: 0.85},
}
AREAS = ("list roc pr pairs", "list counts fractions fractions", "scores scores scores scores")
MAX_SHORT_LIST = 6
MAX_WRITTEN_PAIRS = 99  # up to here, AUC is also written as a fraction
FRACTIONS: tuple[MeasureName, ...] = ("precision", "recall", "fpr", "f_measure", "accuracy")
CONVENTIONS = menu(
    "Conventions",
    text("An item is predicted positive when its score is at least τ (at most τ, if low is positive)."),
    text("Precision is undefined while nothing is predicted positive."),
    text("F1 is the harmonic mean of precision and recall. Some course notes drop the 2."),
    text("Accuracy is one minus the mean 0/1 loss."),
    text("A tied pair counts ½ towards AUC. Some course notes count it as 0."),
    id="conventions",
)


def _list_columns(ranking: Ranking, held_top: int | None) -> dict[str, Vector]:
    """How many items are above τ, how far the list has scrolled, and so where τ cuts the part in view."""
    predicted = ranking.tp + ranking.fp
    tops = build_figures.list_tops(ranking) if held_top is None else np.full(len(predicted), held_top)
    return {"top": tops, "cut": predicted - tops, "predicted": predicted}


def _list_panel(scores: Scores, sweep: Sweep, tau: float) -> Panel:
    top = int(sweep.values(tau)["top"])
    headline = [
        value(sweep.at("predicted"), "d", metric="predicted"),
        f" of {len(scores.ranking.order):,} {scores.direction.symbol} τ",
    ]
    return Panel(
        name="list",
        title="Sorted scores",
        figure=build_figures.list_figure(scores, sweep, top=top),
        body=[text("Drag ▲ or ●. ± changes the label.", tone="hint")],
        headline=headline,
        tag=scores.tag,
        alt="The items, sorted by score, with a line at τ. Drag an item's mark to move it; ± flips its label.",
    )


def _written_sum(cells: tuple[str, ...]) -> str:
    """Cells of the confusion matrix, as in "2TP+FP+FN"."""
    names = [("2" if cells.count(cell) == 2 else "") + cell.upper() for cell in dict.fromkeys(cells)]
    return "all" if cells == CELLS else "+".join(names)


def _fraction_columns(ranking: Ranking) -> dict[str, Vector]:
    """The numerator and the denominator of each measure."""
    columns: dict[str, Vector] = {}
    for name in FRACTIONS:
        columns[f"{name}_above"], columns[f"{name}_below"] = MEASURES[name].terms(ranking.table)
    return columns


def _terms(name: MeasureName, sweep: Sweep) -> list[Node]:
    """A measure's numerator and denominator at τ."""
    return [value(sweep.at(column), "d", metric=column) for column in (f"{name}_above", f"{name}_below")]


def _fraction_tile(name: MeasureName, sweep: Sweep) -> Node:
    measure = MEASURES[name]
    return tile(
        span(text(strong(measure.label)), fraction(_written_sum(measure.above), _written_sum(measure.below))),
        text(fraction(*_terms(name, sweep))),
        text("= ", strong(value(at(name), metric=name))),
        tone="accent",
        lights=measures.MEASURES[name][1],
    )


def _in_numbers(name: MeasureName, sweep: Sweep) -> Node:
    """As in "recall = 1/2 = 0.500"."""
    above, below = _terms(name, sweep)
    return text(f"{MEASURES[name].label} = ", above, "/", below, " = ", strong(value(at(name), metric=name)))


def _fractions_panel(sweep: Sweep, tag: str) -> Panel:
    tiles = [_fraction_tile(name, sweep) for name in FRACTIONS]
    return Panel(
        name="fractions",
        title="Measures",
        body=[grid("1fr 1fr 1.25fr 1.1fr 1fr", *tiles)],
        headline=[span("Point at one to see its cells. ", tone="muted"), CONVENTIONS],
        tag=tag,
    )


def _step_columns(ranking: Ranking) -> dict[str, Vector]:
    """For each row, the items that passed τ to reach it."""
    ups = np.diff(ranking.tp, prepend=0)
    rights = np.diff(ranking.fp, prepend=0)
    return {
        "step": build_figures.step_kinds(ranking),
        "ups": ups,
        "rights": rights,
        "several": (ups + rights > 1).astype("u1"),
        "at_end": (np.arange(len(ups)) == len(ups) - 1).astype("u1"),
    }


def _last_step(ranking: Ranking, sweep: Sweep) -> list[Node]:
    """What the latest score to pass τ did to the curves."""
    ups = value(sweep.at("ups"), "d")
    rights = value(sweep.at("rights"), "d")

    def passed(kind: ColourTone, mark: str, count: Node) -> Node:
        many = span(count, f" tied {kind}s {mark}", tone=kind)
        return strong(switch(sweep.at("several"), [span(f"a {kind} {mark}", tone=kind), many]))

    up = [strong("up"), " by ", ups, f"/{ranking.n_positive:,}"]
    right = [strong("right"), " by ", rights, f"/{ranking.n_negative:,}"]
    tie = [ups, " ▲ and ", rights, " ● with equal scores"]
    before_all, after_all = measures.outside_words(sweep)
    start = (
        f", so the ROC curve is at (0, 0). Press {'‹' if sweep.sign == 1 else '›'} to pass the first item. "
    )
    lead, went = "τ has just passed ", ", so the ROC curve went "
    cases = [
        span(span(before_all, tone="warn"), start, measures.reset_tau(sweep)),
        span(lead, passed("positive", "▲", ups), went, *up, ". A positive never lowers precision."),
        span(lead, passed("negative", "●", rights), went, *right, ". Recall did not change."),
        span(lead, span(*tie, tone="warn"), went, strong("diagonally"), ", ", *up, " and ", *right, "."),
    ]
    end = span(" ", span(f"{after_all}. ", tone="warn"), measures.reset_tau(sweep))
    return [switch(sweep.at("step"), cases), switch(sweep.at("at_end"), ["", end])]


def _curve_panels(ranking: Ranking, sweep: Sweep, tag: str) -> list[Panel]:
    """The ROC and PR curves. Those of a short list grow as τ passes its items."""
    grows, pairs = len(ranking.thresholds) <= build_figures.MAX_STEPS, ranking.pairs
    auc = strong(value(ranking.auc, metric="auc"))
    written = ["AUC ", f"{pairs.in_order + pairs.tied / 2:g}/{pairs.total} = ", auc]
    recall, fpr, precision = (_in_numbers(name, sweep) for name in ("recall", "fpr", "precision"))
    roc = measures.roc_panel(
        ranking,
        tag,
        figure=build_figures.growing_roc(ranking) if grows else None,
        headline=written if pairs.total <= MAX_WRITTEN_PAIRS else (),
        body=[simple_only(recall, fpr), under_more(text(*interval_words(ranking)))],
    )
    share = text(f"{ranking.n_positive:,} of {len(ranking.order):,} items are positive")
    body = [simple_only(precision, recall), under_more(share)]
    pr = replace(measures.pr_panel(ranking, tag), body=body)
    return [roc, replace(pr, figure=build_figures.growing_pr(ranking)) if grows else pr]


def _order_controls() -> list[Node]:
    buttons = (button(order.capitalize(), "order", order) for order in ORDERS)
    return [heading("Change the order"), row(*buttons)]


def _main_layout(scores: Scores) -> PanelLayout:
    """A short list keeps the height of its rows, and is not stretched to that of the curves."""
    is_short = len(scores.ranking.order) <= MAX_SHORT_LIST
    return PanelLayout(
        areas=("list roc pr", f"{'.' if is_short else 'list'} roc pr", "scores scores scores"),
        columns="minmax(15em,0.68fr) 1fr 1fr",
        rows=f"{'auto' if is_short else '1fr'} 1fr {band_height(scores)}",
    )


def _curves_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag = scores.ranking, scores.tag
    held_top = edits_of(scores.as_list, data).held_top
    columns = _list_columns(ranking, held_top) | _fraction_columns(ranking) | _step_columns(ranking)
    sweep = scores.sweep().with_columns(columns)
    roc, pr = _curve_panels(ranking, sweep, tag)
    panels = [
        roc,  # a phone has room for only the first panel above τ's slider
        _list_panel(scores, sweep, settings[TAU]),
        pr,
        measures.pairs_panel(ranking, scores.ids, tag),
        confusion_panel(scores),
        _fractions_panel(sweep, tag),
        band_panel(scores, sweep),
    ]
    return Scene(
        panels=panels,
        areas=AREAS,
        columns="0.95fr 1.04fr 0.96fr 1.05fr",
        rows=f"1.55fr 1fr {band_height(scores)}",
        main_layout=_main_layout(scores),
        sweep=sweep,
        status=_last_step(ranking, sweep),
        controls=[simple_only(threshold()), *_order_controls()],
    )


def _move(event: Event, settings: Settings, data: Data) -> Patch:
    """One drag is one step, which each movement replaces."""
    scores = unedited(settings, data)
    original = scores.original
    item = event.ids[0] - scores.first_id
    steps, top = edits_of(scores.as_list, data)
    is_new_drag = event.phase == "start" or top is None
    earlier = steps if is_new_drag else steps[:-1]
    before = edited(original, earlier) if earlier else original
    if top is None:
        top = int(build_figures.list_tops(before)[before.rows(settings[TAU])])
    place = min(max(top + math.floor(event.y), 0), len(before.order) - 1)
    moved = [*earlier, ["move", item, place]]
    if event.phase != "end":
        return store_edits(scores.as_list, data, moved, top=top)
    is_back = before.order[place] == item
    return store_edits(scores.as_list, data, earlier if is_back else moved)


def _flip(event: Event, settings: Settings, data: Data) -> Patch:
    scores = load_scores(settings, data)
    item = event.ids[0] - scores.first_id
    positive = scores.ranking.positive
    if (positive == positive[item]).sum() == 1:
        kind = "positive" if positive[item] else "negative"
        raise KvizError(
            f"That is the only {kind}, and AUC needs both classes. Change the label of another item first."
        )
    steps = edits_of(scores.as_list, data).steps
    flip = ["flip", item]
    if steps and steps[-1] == flip:  # a second flip undoes the first
        return store_edits(scores.as_list, data, steps[:-1])
    return store_edits(scores.as_list, data, [*steps, flip])


def _reorder(event: Event, settings: Settings, data: Data) -> Patch:
    original = unedited(settings, data).as_list
    steps = edits_of(original, data).steps
    step = ["random", len(steps)] if event.value == "random" else [event.value]
    return store_edits(original, data, [*steps, step])


def _open_idea(event: Event, settings: Settings, data: Data) -> Patch:
    """Open the chosen screen's example, unless the scores on screen are the user's own choice."""
    sources = [example[SOURCE.name] for example in EXAMPLES.values()]
    if settings[START] == "mine" or settings[SOURCE] not in sources or load_scores(settings, data).is_edited:
        return Patch()
    return Patch(EXAMPLES[settings[IDEA]])


VIEW = scores_view(
    name="thresholds.build",
    title="Build",
    screens=Stages(
        IDEA,
        {
            "curves": scores_screen(_curves_scene, guides.BUILD),
            "sets": scores_screen(precision_recall.sets_scene, guides.SETS),
            "f": scores_screen(precision_recall.f_scene, guides.F_MEASURE),
        },
        examples=EXAMPLES,
    ),
    example={SOURCE.name: "five"},
    settings=(IDEA,),
    actions={"place": _move, "flip": _flip, "order": _reorder, "idea": _open_idea},
    beside=choice(IDEA, label="", action="idea", dropdown=False),
)
