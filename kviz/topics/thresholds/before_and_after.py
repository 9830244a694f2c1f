"""Before and after: the same items with new scores, or with new weights."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.confusion import MEASURES, MeasureName
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.shared_panels.ranking_figures import pr_line, roc_line
from kviz.stage.controls import choice, slider
from kviz.stage.nodes import heading, span, strong, switch, table, text, value
from kviz.stage.number_formats import form_that_separates, formatted
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene, Sweep, Trace
from kviz.stage.style import INK, MUTED
from kviz.stage.sweep import at, round_up, sweep_of
from kviz.stage.traces import markers
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.maths.rescoring import TRANSFORMS, average_precisions, reweighted, transformed
from kviz.topics.thresholds.measure_figures import against_share, score_map, with_traces
from kviz.topics.thresholds.phrases import unless_outside, with_outside_column
from kviz.topics.thresholds.scores import Scores

TRANSFORM = Setting(
    "change.transform",
    label="transform",
    default="shift",
    help="What is done to every score.",
    options={name: name for name in TRANSFORMS},
)
SHIFT = Setting(
    "change.shift", label="add", default=1.0, help="The number added to every score.", low=-1e12, high=1e12
)
STEP = Setting(
    "change.step",
    label="step",
    default=1.0,
    help="Scores are rounded to multiples of this.",
    low=1e-12,
    high=1e12,
    log=True,
)
SHARE = Setting(
    "change.share",
    label="positives",
    default=0.05,
    help="The share of positives, after reweighting.",
    low=0.001,
    high=0.9,
    log=True,
)
SETTINGS = (TRANSFORM, SHIFT, STEP, SHARE)
CASES = 100_000
COMPARED_AT_TAU: tuple[MeasureName, ...] = ("recall", "fpr", "precision", "f_measure", "accuracy")
ORDER_AREAS = ("roc pr changes", "detail counts changes", "scores scores scores")
IMBALANCE_AREAS = ("roc pr pr changes", "detail detail counts changes", "scores scores scores scores")
_VERDICTS = [span("same", tone="good"), span("moved", tone="bad")]


def _differ(before: Vector | float, after: Vector | float) -> Vector:
    return (~np.isclose(before, after, rtol=1e-9, atol=1e-12, equal_nan=True)).astype("u1")


def _with_before_columns(sweep: Sweep, before: Ranking) -> Sweep:
    """The sweep, with each measure as it was before and whether it moved, and with "outside"."""
    columns = {}
    for name in COMPARED_AT_TAU:
        old = sweep.column_of(before, name)
        columns[f"{name}_before"] = old
        columns[f"{name}_moved"] = _differ(old, sweep.columns[name])
    return with_outside_column(sweep.with_columns(columns))


def _changes_panel(scores: Scores, after: Ranking, sweep: Sweep, note: str) -> Panel:
    before = scores.ranking

    def compared(label: str, old: float, new: float, *, metric: str, form: str = ".3f") -> list[Node]:
        if _differ(old, new):
            form = form_that_separates(old, new, form)
        cells = (
            value(old, form, metric=f"{metric}_before"),
            strong(value(new, form, metric=f"{metric}_after")),
        )
        return [label, *cells, _VERDICTS[int(_differ(old, new))]]

    tied_before, tied_after = (ranking.pairs.tied / ranking.pairs.total for ranking in (before, after))
    rows = [
        compared("AUC", before.auc, after.auc, metric="auc"),
        compared("AP", before.average_precision, after.average_precision, metric="ap"),
        compared("tied pairs", tied_before, tied_after, metric="tied", form=".1%"),
        [span("at the same τ", tone="muted"), "", "", ""],
    ]
    for name in COMPARED_AT_TAU:
        rows.append(
            [
                span(MEASURES[name].label, lights=measures.MEASURES[name][1]),
                value(sweep.at(f"{name}_before"), metric=f"{name}_before"),
                strong(value(at(name), metric=name)),
                switch(sweep.at(f"{name}_moved"), _VERDICTS),
            ]
        )
    rows.append(
        compared(
            "always “negative”", before.table["accuracy"][0], after.table["accuracy"][0], metric="baseline"
        )
    )
    body = [table(["", "before", "after", ""], rows), text(note, tone="muted")]
    return Panel(name="changes", title="What moved", body=body, tag=scores.tag)


def _curve_panels(scores: Scores, after: Ranking, sweep: Sweep) -> list[Panel]:
    """ROC and PR, each over the faint curve that it was before."""

    def old_dot(x: MeasureName, y: MeasureName) -> Trace:
        xs, ys = [sweep.at(f"{x}_before")], [sweep.at(f"{y}_before")]
        return markers(xs, ys, INK, symbol="circle-open", size=19, width=1.5, name="τ before")

    roc = with_traces(
        measures.roc_panel(after, scores.tag),
        below=[roc_line(scores.ranking, MUTED, width=8, opacity=0.35, name="before")],
        above=[old_dot("fpr", "recall")],
    )
    pr = with_traces(
        measures.pr_panel(after, scores.tag),
        below=[pr_line(scores.ranking, MUTED, width=8, opacity=0.35, name="before")],
        above=[old_dot("recall", "precision")],
    )
    return [roc, pr]


def _change_words(name: str, old: float, new: float) -> list[Node]:
    """As in "AUC falls from 0.833 to 0.667"."""
    if not _differ(old, new):
        return [f"{name} stays at ", value(new)]
    form = form_that_separates(old, new)
    return [f"{name} {'rises' if new > old else 'falls'} from ", value(old, form), " to ", value(new, form)]


def _order_sentence(name: str, before: Ranking, after: Ranking, sweep: Sweep) -> list[Node]:
    auc_change = _change_words("AUC", before.auc, after.auc)
    new_ties = after.pairs.tied - before.pairs.tied
    if name == "negate":
        words = ["AUC becomes 1 − ", value(before.auc), " = ", value(after.auc), "."]
        return [strong("Negating reverses the order. "), *words]
    if new_ties:
        cause = "Rounding" if name == "round" else "The computer's own rounding"
        pairs = " more pair is tied" if new_ties == 1 else " more pairs are tied"
        words = [value(new_ties, "d", metric="new_ties"), pairs, ", and a tie counts ½. "]
        return [strong(f"{cause} makes some scores equal. "), *words, *auc_change, "."]
    moved = span("changes from ", value(sweep.at("accuracy_before")), " to ", value(at("accuracy")), ".")
    return [
        strong("AUC depends only on the order. "),
        "No pair has changed, so ",
        *auc_change,
        ". Accuracy at this τ ",
        switch(sweep.at("accuracy_moved"), ["is also the same.", moved]),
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
    old = scores.sweep()
    new = sweep_of(after, before, centred=False)
    sweep = replace(new, range=_range_after(name, amount, old, new), home=old.home)
    sweep = _with_before_columns(sweep, before)
    formula = TRANSFORMS[name].formula.format(amount=amount).replace("+ -", "− ")
    note = "AUC and AP depend only on the order. The other measures also depend on which scores reach τ."
    panels = [
        *_curve_panels(scores, after, sweep),
        _changes_panel(scores, after, sweep, note),
        Panel(
            name="detail",
            title=f"f → {formula}",
            figure=score_map(before, after, scores.ids, span_before=old.range, span_after=sweep.range),
            alt=f"Each item's score after {formula}, against its score before.",
        ),
        Panel(name="counts", title="After, at τ", body=[measures.confusion_matrix()], tag=scores.tag),
        replace(band_panel(scores, sweep, changed=after), title="Scores after"),
    ]
    return Scene(
        panels=panels,
        areas=ORDER_AREAS,
        columns="1fr 1fr 1.05fr",
        rows=f"1.3fr 1fr {band_height(scores)}",
        sweep=sweep,
        status=unless_outside(sweep, *_order_sentence(name, before, after, sweep)),
        controls=[
            heading("Change every score"),
            choice(TRANSFORM, label="", dropdown=False),
            _amount_slider(name, _axis_width(old)),
        ],
    )


def _rarity_panel(scores: Scores, share: float) -> Panel:
    shares = np.geomspace(SHARE.low, SHARE.high, 40)
    figure = against_share(
        auc=scores.ranking.auc,
        shares=shares,
        average_precisions=average_precisions(scores.ranking, shares),
        share=share,
        drag="share",
    )
    alt = "AUC, AP and the accuracy of always predicting negative, against the share of positives."
    return Panel(name="detail", title="Rarer positives", figure=figure, tag=scores.tag, alt=alt)


def _imbalance_sentence(before: Ranking, after: Ranking, sweep: Sweep, share: float) -> list[Node]:
    return [
        strong("The ROC curve does not change. "),
        *_change_words("AP", before.average_precision, after.average_precision),
        ". Accuracy is ",
        value(at("accuracy")),
        ". Always predicting “negative” gives ",
        value(1 - share),
        ", which is ",
        switch(sweep.at("beaten"), ["lower", span("higher", tone="bad"), span("the same", tone="warn")]),
        ".",
    ]


def imbalance_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    share = settings[SHARE]
    before = scores.ranking
    after = reweighted(before, share, CASES)
    accuracy = after.table["accuracy"]
    # Row 0 always predicts "negative". It does worse than τ (0), better (1), or the same (2).
    beaten = np.where(_differ(accuracy, accuracy[0]), accuracy < accuracy[0], 2).astype("u1")
    sweep = replace(scores.sweep(), columns={**after.table, "beaten": beaten})
    sweep = _with_before_columns(sweep, before)
    note = (
        "Only the weights of the classes change. Recall and the false positive rate each use one class only."
    )
    panels = [
        *_curve_panels(scores, after, sweep),
        _changes_panel(scores, after, sweep, note),
        _rarity_panel(scores, share),
        Panel(name="counts", title=f"In {CASES:,} cases", body=[measures.confusion_matrix()], tag=scores.tag),
        band_panel(scores, sweep),
    ]
    in_words = f"about 1 in {1 / share:,.0f}" if share < 0.2 else formatted(share, ".0%")
    was = f"{in_words}; it was {formatted(before.table['precision'][-1], '.1%')}"
    return Scene(
        panels=panels,
        areas=IMBALANCE_AREAS,
        columns="1fr 0.3fr 0.68fr 1.05fr",
        rows=f"1.3fr 1fr {band_height(scores)}",
        sweep=sweep,
        status=unless_outside(sweep, *_imbalance_sentence(before, after, sweep, share)),
        controls=[heading("Reweight the classes"), slider(SHARE, was)],
    )


def drag_share(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({SHARE.name: float(f"{min(max(event.x, SHARE.low), SHARE.high):.2g}")})
