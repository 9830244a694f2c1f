"""Before and after: the same items with new scores, or with new weights."""

from dataclasses import replace

import numpy as np

from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.controls import choice, slider, threshold
from kviz.stage.nodes import heading, span, strong, switch, text, value
from kviz.stage.number_formats import form_that_adds_up, formatted
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene, Sweep
from kviz.stage.screen import simple_only, under_more
from kviz.stage.sweep import round_up, sweep_of
from kviz.topics.thresholds import comparison
from kviz.topics.thresholds.band import band_height, band_panel, band_remarks
from kviz.topics.thresholds.comparison import change_words, changes_panel, curve_panels, differ
from kviz.topics.thresholds.maths.rescoring import TRANSFORMS, reweighted, transformed
from kviz.topics.thresholds.measure_figures import against_share, score_map
from kviz.topics.thresholds.phrases import unless_outside
from kviz.topics.thresholds.scores import Scores
from kviz.topics.thresholds.tab_frame import confusion_panel

TRANSFORM = Setting(
    "change.transform",
    label="transform",
    default="shift",
    help="What is done to every score.",
    options={name: name for name in TRANSFORMS} | {"squash": "sigmoid"},
)
SHIFT = Setting(
    "change.shift",
    label="add",
    title="number to add",
    default=1.0,
    help="The number added to every score.",
    ends=("lower scores", "higher scores"),
    low=-1e12,
    high=1e12,
)
STEP = Setting(
    "change.step",
    label="step",
    title="round to multiples of",
    default=1.0,
    help="Scores are rounded to multiples of this.",
    ends=("fine", "coarse"),
    low=1e-12,
    high=1e12,
    log=True,
)
SHARE = Setting(
    "change.share",
    label="positives",
    title="share of positives",
    default=0.05,
    help="The share of positives, after reweighting.",
    ends=("rare", "common"),
    low=0.001,
    high=0.9,
    log=True,
)
SETTINGS = (TRANSFORM, SHIFT, STEP, SHARE)
CASES = 100_000
ORDER_AREAS = ("roc pr changes", "detail counts changes", "scores scores scores")
IMBALANCE_AREAS = ("roc pr pr changes", "detail detail counts changes", "scores scores scores scores")


def _order_sentence(name: str, before: Ranking, after: Ranking, sweep: Sweep) -> list[Node]:
    auc_change = change_words("AUC", before.auc, after.auc)
    new_ties = after.pairs.tied - before.pairs.tied
    if name == "negate":
        form = form_that_adds_up([before.auc, after.auc], digits=4)
        words = ["AUC becomes 1 − ", value(before.auc, form), " = ", value(after.auc, form), "."]
        return [strong("Negating reverses the order. "), *words]
    if new_ties:
        cause = "Rounding" if name == "round" else "The computer's own rounding"
        pairs = " more pair is tied" if new_ties == 1 else " more pairs are tied"
        words = [value(new_ties, "d", metric="new_ties"), pairs, ", and a tie counts ½. "]
        return [strong(f"{cause} makes some scores equal. "), *words, *auc_change, "."]
    return [
        strong("AUC depends only on the order. "),
        "No pair has changed its order, so ",
        *auc_change,
        ". Accuracy at this τ ",
        switch(sweep.at("accuracy_moved"), ["is also the same.", "does change."]),
    ]


def _axis_width(sweep: Sweep) -> float:
    return round_up(sweep.range[1] - sweep.range[0])


def _range_after(name: str, amount: float, old: Sweep, new: Sweep) -> tuple[float, float]:
    """The axis of the transformed scores. It holds still where it can, so that they are seen to move."""
    if name == "shift":
        reach = max(_axis_width(old) / 2, abs(amount))
        return old.range[0] - reach, old.range[1] + reach
    if name == "round" and amount <= _axis_width(old) / 4:
        return old.range
    return new.range


def _amount_slider(name: str, width: float) -> Node:
    if name == "shift":
        reach = max(width / 2, 1)
        return slider(SHIFT, low=-reach, high=reach)
    if name == "round":
        return slider(STEP, low=max(width / 1000, STEP.low), high=max(width, 1))
    return None


def order_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    name = settings[TRANSFORM]
    amount = settings[STEP] if name == "round" else settings[SHIFT]
    before = scores.ranking
    after = transformed(before, name, amount)
    is_simple = not settings[DETAIL]
    # The axis of the two normal curves is much wider than their scores.
    old = sweep_of(before) if is_simple and scores.bells else replace(scores, wants_log_axis=False).sweep()
    new = sweep_of(after, before, centred=False)
    sweep = replace(new, range=_range_after(name, amount, old, new), home=old.home)
    sweep = comparison.with_before_columns(sweep, before)
    formula = TRANSFORMS[name].formula.format(amount=amount).replace("+ -", "− ")
    note = "AUC and AP depend only on the order. The other measures also depend on which scores reach τ."
    axis_before = sweep.range if name == "shift" else old.range
    strip = measures.scores_panel(before, scores.ids, replace(sweep, range=axis_before), scores.tag)
    band = replace(band_panel(scores, sweep, changed=after), title="Scores after")
    panels = [
        *curve_panels(scores, after, sweep),
        changes_panel(
            scores, after, sweep, main_rows=("auc", "accuracy"), note=[under_more(text(note, tone="muted"))]
        ),
        Panel(
            name="detail",
            title=f"Score f becomes {formula}",
            figure=score_map(before, after, scores.ids, span_before=old.range, span_after=sweep.range),
            alt=f"Each item's score after {formula}, against its score before.",
        ),
        confusion_panel(scores, "Confusion matrix after"),
        replace(strip, name="before", title="Scores f before", headline=[]),
        replace(band, title=f"After: {formula}", headline=band_remarks(scores)) if is_simple else band,
    ]
    return Scene(
        panels=panels,
        areas=ORDER_AREAS,
        columns="1fr 1fr minmax(20em,1.05fr)",
        rows=f"1.3fr 1fr {band_height(scores)}",
        main_layout=PanelLayout(
            areas=("roc changes", "roc before", "roc scores"), columns="1fr 1.35fr", rows="auto 1fr 1fr"
        ),
        sweep=sweep,
        status=unless_outside(sweep, *_order_sentence(name, before, after, sweep)),
        controls=[
            heading("Change every score"),
            choice(TRANSFORM, label="", dropdown=False),
            _amount_slider(name, _axis_width(old)),
            simple_only(threshold()),
        ],
    )


def _rarity_panel(scores: Scores, share: float) -> Panel:
    return Panel(
        name="detail",
        title="Measures at each share of positives",
        figure=against_share(scores.ranking, shares=np.geomspace(SHARE.low, SHARE.high, 40), share=share),
        tag=scores.tag,
        alt="AUC, AP and the accuracy of always predicting negative, against the share of positives.",
    )


def _imbalance_sentence(before: Ranking, after: Ranking, sweep: Sweep) -> list[Node]:
    return [
        strong("The ROC curve does not change. "),
        *change_words("AP", before.average_precision, after.average_precision),
        ". Compared with this τ, always predicting “negative” has ",
        switch(sweep.at("beaten"), ["a lower", span("a higher", tone="bad"), span("the same", tone="warn")]),
        " accuracy.",
    ]


def imbalance_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    share = settings[SHARE]
    before = scores.ranking
    after = reweighted(before, share, CASES)
    accuracy = after.table["accuracy"]
    # Row 0 always predicts "negative". It does worse than τ (0), better (1), or the same (2).
    beaten = np.where(differ(accuracy, accuracy[0]), accuracy < accuracy[0], 2).astype("u1")
    sweep = replace(scores.sweep(), columns={**after.table, "beaten": beaten})
    sweep = comparison.with_before_columns(sweep, before)
    note = (
        "Only the weights of the classes change. Recall and the false positive rate each use one class only."
    )
    main_note = "AP is average precision. The last row is the accuracy of always predicting “negative”."
    notes = [simple_only(text(main_note, tone="muted")), under_more(text(note, tone="muted"))]
    main_rows = ("auc", "ap", "heading", "recall", "fpr", "precision", "accuracy", "baseline")
    panels = [
        *curve_panels(scores, after, sweep),
        changes_panel(scores, after, sweep, main_rows=main_rows, note=notes),
        _rarity_panel(scores, share),
        confusion_panel(scores, f"Out of {CASES:,} cases"),
        band_panel(scores, sweep, share=share),
    ]
    in_words = f"about 1 in {1 / share:,.0f}" if share < 0.2 else formatted(share, ".0%")
    was = f"Now {in_words}. Before: {formatted(before.table['precision'][-1], '.1%')}."
    return Scene(
        panels=panels,
        areas=IMBALANCE_AREAS,
        columns="1fr 0.3fr 0.68fr minmax(20em,1.05fr)",
        rows=f"1.3fr 1fr {band_height(scores)}",
        main_layout=PanelLayout(
            areas=("roc pr changes", "scores scores scores"),
            columns="1fr 1fr minmax(20em,1.05fr)",
            rows=f"1fr {band_height(scores, to_scale=True)}",
        ),
        sweep=sweep,
        status=unless_outside(sweep, *_imbalance_sentence(before, after, sweep)),
        controls=[under_more(heading("Make positives rare")), slider(SHARE, was), simple_only(threshold())],
    )


def drag_share(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({SHARE.name: float(f"{min(max(event.x, SHARE.low), SHARE.high):.2g}")})
