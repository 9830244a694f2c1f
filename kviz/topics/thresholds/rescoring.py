"""Before and after: the same items with new scores, or with new weights."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.confusion import MEASURES
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.shared_panels.ranking_figures import pr_line, roc_line
from kviz.stage.controls import choice, slider
from kviz.stage.nodes import heading, span, strong, switch, table, text, value
from kviz.stage.style import INK, MUTED
from kviz.stage.sweep import Sweep, at, round_up, sweep_of
from kviz.stage.traces import markers
from kviz.stage.view import Event, Node, Panel, Patch, Scene
from kviz.topics.thresholds import common
from kviz.topics.thresholds.maths.rescoring import TRANSFORMS, average_precisions, reweighted, transformed
from kviz.topics.thresholds.measure_figures import against_share, score_map
from kviz.topics.thresholds.scores import Scores

TRANSFORM = Setting(
    "change.transform",
    "transform",
    "shift",
    "What is done to every score.",
    options={name: name for name in TRANSFORMS},
)
SHIFT = Setting("change.shift", "add", 1.0, "The number added to every score.", -1e12, 1e12)
STEP = Setting("change.step", "step", 1.0, "Scores are rounded to multiples of this.", 1e-12, 1e12, log=True)
SHARE = Setting(
    "change.share", "positives", 0.05, "The share of positives, after reweighting.", 0.001, 0.9, log=True
)
SETTINGS = (TRANSFORM, SHIFT, STEP, SHARE)
CASES = 100_000
AT_TAU = ("recall", "fpr", "precision", "f_measure", "accuracy")
AREAS = ("roc pr changes", "detail counts changes", "scores scores scores")
_VERDICTS = [span("same", tone="good"), span("moved", tone="bad")]


def _differ(before: Vector | float, after: Vector | float) -> Vector:
    return (~np.isclose(before, after, rtol=1e-9, atol=1e-12, equal_nan=True)).astype("u1")


def _changes_panel(before: Ranking, after: Ranking, sweep: Sweep, tag: str, *below: Node) -> Panel:
    def fixed(label: str, old: float, new: float, metric: str, form: str = ".3f") -> list[Node]:
        cells = value(old, form, f"{metric}_before"), strong(value(new, form, f"{metric}_after"))
        return [label, *cells, _VERDICTS[int(_differ(old, new))]]

    tied_before, tied_after = (ranking.pairs.tied / ranking.pairs.total for ranking in (before, after))
    rows = [
        fixed("AUC", before.auc, after.auc, "auc"),
        fixed("AP", before.average_precision, after.average_precision, "ap"),
        fixed("tied pairs", tied_before, tied_after, "tied", ".1%"),
        [span("at the same τ", tone="muted"), "", "", ""],
    ]
    old_rows = np.r_[0, before.rows(sweep.thresholds)]
    for name in AT_TAU:
        old, moved = f"{name}_before", f"{name}_moved"
        sweep.columns[old] = before.table[name][old_rows]
        sweep.columns[moved] = _differ(sweep.columns[old], sweep.columns[name])
        cells = value(at(old), metric=old), strong(value(at(name), metric=name)), switch(at(moved), _VERDICTS)
        rows.append([span(MEASURES[name].label, lights=measures.MEASURES[name][1]), *cells])
    rows.append(
        fixed("always “negative”", before.table["accuracy"][0], after.table["accuracy"][0], "baseline")
    )
    return Panel("changes", "What moved", body=[table(["", "before", "after", ""], rows), *below], tag=tag)


def _scene(
    scores: Scores, after: Ranking, sweep: Sweep, panels: list[Panel], note: str, sentence: list[Node]
) -> Scene:
    before, tag = scores.ranking, scores.tag
    roc, pr = measures.roc_panel(after, tag), measures.pr_panel(after, tag)
    for panel, curve, x, y in ((roc, roc_line, "fpr", "recall"), (pr, pr_line, "recall", "precision")):
        if panel.figure:
            old_dot = markers([at(f"{x}_before")], [at(f"{y}_before")], INK, "circle-open", 19, width=1.5)
            panel.figure["data"][:0] = [curve(before, MUTED, 8, opacity=0.35, name="before")]
            panel.figure["data"] += [old_dot | {"name": "τ before", "showlegend": True}]
    changes = _changes_panel(before, after, sweep, tag, text(note, tone="muted"))
    rows = f"1.3fr 1fr {common.band_height(scores)}"
    status = common.unless_outside(scores, sweep, *sentence)
    return Scene([roc, pr, changes, *panels], AREAS, "1fr 1fr 1.05fr", rows, sweep, status)


def _order_sentence(name: str, before: Ranking, after: Ranking) -> list[Node]:
    auc, new_ties = value(after.auc), after.pairs.tied - before.pairs.tied
    if name == "negate":
        words = ["AUC becomes 1 − ", value(before.auc), " = ", auc, "."]
        return [strong("Negating reverses the order: "), *words]
    if new_ties:
        cause = "Rounding" if name == "round" else "The computer's own rounding"
        words = [value(new_ties, "d", "new_ties"), " more pairs tie and count ½, so AUC goes from "]
        return [strong(f"{cause} loses some order: "), *words, value(before.auc), " to ", auc, "."]
    kept = ["every pair is as it was, so AUC stays at ", auc, ". Accuracy at this τ "]
    moved = span("goes from ", value(at("accuracy_before")), " to ", value(at("accuracy")), ".")
    return [strong("AUC is only order: "), *kept, switch(at("accuracy_moved"), ["stays too. Move τ.", moved])]


def order_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    before, name, old = scores.ranking, settings[TRANSFORM.name], scores.sweep()
    amount = settings[(STEP if name == "round" else SHIFT).name]
    after, width = transformed(before, name, amount), round_up(old.range[1] - old.range[0])
    sweep = sweep_of(after, before, centred=False)
    if name == "shift":  # a fixed axis, along which the scores are seen to slide
        reach = max(width / 2, abs(amount))
        sweep.range = old.range[0] - reach, old.range[1] + reach
    elif name == "round" and amount <= width / 4:
        sweep.range = old.range
    sweep.home = old.home
    formula = TRANSFORMS[name].formula.format(amount=amount).replace("+ -", "− ")
    alt = f"Each item's score after {formula}, against its score before."
    panels = [
        Panel(
            "detail",
            f"f → {formula}",
            score_map(before, after, scores.ids, (old.range, sweep.range)),
            alt=alt,
        ),
        Panel("counts", "After, at τ", body=[measures.confusion_matrix()], tag=scores.tag),
        replace(common.band(scores, sweep, after), title="Scores after"),
    ]
    note = "AUC and AP see only the order. The rest also see where the scores stand against τ."
    scene = _scene(scores, after, sweep, panels, note, _order_sentence(name, before, after))
    sliders = {
        "shift": slider(SHIFT, low=-max(width / 2, 1), high=max(width / 2, 1)),
        "round": slider(STEP, low=max(width / 1000, STEP.low), high=max(width, 1)),
    }
    return replace(
        scene,
        controls=[
            heading("Change every score"),
            choice(TRANSFORM, label="", dropdown=False),
            sliders.get(name),
        ],
    )


def imbalance_scene(scores: Scores, settings: Settings, data: Data) -> Scene:
    before, share = scores.ranking, settings[SHARE.name]
    after = reweighted(before, share, CASES)
    sweep = replace(scores.sweep(), columns=dict(after.table))
    shares = np.geomspace(SHARE.low, SHARE.high, 40)
    figure = against_share(before.auc, shares, average_precisions(before, shares), share, "share")
    alt = "As positives grow rare, AUC stays level, AP falls, and always saying negative nears accuracy 1."
    panels = [
        Panel("detail", "Rarer positives", figure, tag=scores.tag, alt=alt),
        Panel("counts", f"In {CASES:,} cases", body=[measures.confusion_matrix()], tag=scores.tag),
        common.band(scores, sweep),
    ]
    sweep.columns["beaten"] = (after.table["accuracy"] < after.table["accuracy"][0]).astype("u1")
    sentence = [
        strong("ROC stands still, "),
        "but AP goes from ",
        value(before.average_precision),
        " to ",
        value(after.average_precision),
        ". Accuracy is ",
        value(at("accuracy")),
        ", ",
        switch(at("beaten"), ["against", span("below", tone="bad")]),
        " the ",
        value(1 - share),
        " of always saying “negative”.",
    ]
    note = "The scores are fixed and only reweighted. Recall and the false positive rate each stay within one class."
    scene = _scene(scores, after, sweep, panels, note, sentence)
    areas = ("roc pr pr changes", "detail detail counts changes", "scores scores scores scores")
    in_words = f"1 in {1 / share:,.0f}" if share < 0.2 else f"{share:.0%}"
    was = f"{in_words}; it was {before.table['precision'][-1]:.1%}"
    return replace(
        scene,
        areas=areas,
        columns="1fr 0.3fr 0.68fr 1.05fr",
        controls=[heading("Reweight the classes"), slider(SHARE, was)],
    )


def drag_share(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({SHARE.name: float(f"{min(max(event.x, SHARE.low), SHARE.high):.2g}")})
