"""A pinned model, whose boundary and curves stay as ghosts while the settings move."""

from dataclasses import replace

from kviz.experiment import settings as shared
from kviz.experiment.fit import Experiment, run
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.confusion import MEASURES, MeasureName
from kviz.metrics.delong import compare_auc
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import experiment_controls, measures
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.ranking_figures import pr_line, roc_line
from kviz.shared_panels.surface import surface_panel
from kviz.stage.controls import button, threshold
from kviz.stage.frame import is_flat
from kviz.stage.nodes import row, span, strong, table, text, value
from kviz.stage.protocol import Event, Figure, Live, Node, Panel, Patch, Scene, Sweep, Trace
from kviz.stage.style import GOOD
from kviz.stage.sweep import at, sweep_of
from kviz.stage.traces import contour, markers
from kviz.stage.view import View
from kviz.topics.compare.common import compare_controls

ON = Setting("pin.on", label="pinned", default=False, help="Whether a model is pinned.")
# Each setting of the model, with the twin that holds its pinned value.
TWINS = [
    (setting, replace(setting, name=f"pin.{setting.name}"))
    for setting in shared.MODEL_SETTINGS
    if setting not in (shared.SPLIT, shared.PROBABILITY)
]
MEASURES_AT_TAU: tuple[MeasureName, ...] = ("accuracy", "precision", "recall", "f_measure")
GHOST = GOOD
FEW_TEST_POINTS = 10  # of a class. DeLong's normal approximation is poor with fewer


def pinned_settings(settings: Settings) -> Settings:
    """The pinned model on the current data, so that both models meet the same points."""
    return settings.changed({setting.name: settings[twin] for setting, twin in TWINS})


def pin(event: Event, settings: Settings, data: Data) -> Patch:
    kept = {twin.name: settings[setting] for setting, twin in TWINS}
    return Patch({ON.name: True, **kept})


def swap(event: Event, settings: Settings, data: Data) -> Patch:
    restored = {setting.name: settings[twin] for setting, twin in TWINS}
    return Patch({**pin(event, settings, data).settings, **restored})


def controls(settings: Settings, data: Data) -> list[Node]:
    off = not settings[ON]
    buttons = row(
        button("Pin", "pin", primary=True, help="Keep this model as a ghost."),
        button("Swap", "swap", disabled=off, help="Pin this model, and go back to the pinned one."),
        button("Unpin", Patch({ON.name: False}), disabled=off),
    )
    return [buttons, *compare_controls(settings, data), experiment_controls.split_choice(), threshold()]


def _measure_at(ranking: Ranking, name: MeasureName, tau: float) -> float:
    """NaN stands for undefined."""
    return float(ranking.table[name][ranking.rows(tau)])


def _ghost_dot(ranking: Ranking, tau: float, *, x: MeasureName, y: MeasureName) -> Trace:
    return markers(
        [_measure_at(ranking, x, tau)], [_measure_at(ranking, y, tau)], GHOST, symbol="diamond", size=13
    )


def _with_boundary(surface: Panel, pinned: Experiment, tau: float) -> Panel:
    """The pinned boundary goes over the points, which would hide it where it matters."""
    assert is_flat(surface.figure)
    boundary = contour(*pinned.grid, level=tau, colour=GHOST, width=3.5, dash="dash", name="pinned")
    figure = Figure(data=[*surface.figure["data"], boundary], layout=surface.figure["layout"])
    return replace(surface, figure=figure)


def _table_row(
    name: str, label: str, now: float | Live, *, pinned: float, change: float | Live
) -> list[Node]:
    return [
        label,
        value(pinned, metric=f"pinned_{name}"),
        value(now, metric=name),
        strong(value(change, "+.3f", metric=f"change_{name}")),
    ]


def _current_rows(now: Ranking) -> list[list[Node]]:
    """The table's rows while nothing is pinned."""
    return [
        ["AUC", "", value(now.auc, metric="auc"), ""],
        ["AP", "", value(now.average_precision, metric="ap"), ""],
        *([MEASURES[name].label, "", value(at(name), metric=name), ""] for name in MEASURES_AT_TAU),
    ]


def _compared_rows(now: Ranking, pinned: Ranking, pinned_tau: float) -> tuple[list[list[Node]], Sweep]:
    """Each measure, pinned and now, and the sweep that holds the changes which follow τ."""
    ap, pinned_ap = now.average_precision, pinned.average_precision
    rows = [
        _table_row("auc", "AUC", now.auc, pinned=pinned.auc, change=now.auc - pinned.auc),
        _table_row("ap", "AP", ap, pinned=pinned_ap, change=ap - pinned_ap),
    ]
    sweep = sweep_of(now)
    for name in MEASURES_AT_TAU:
        old = _measure_at(pinned, name, pinned_tau)
        column = f"change_{name}"
        sweep = sweep.with_columns({column: sweep.columns[name] - old})
        rows.append(_table_row(name, MEASURES[name].label, at(name), pinned=old, change=sweep.at(column)))
    return rows, sweep


def _changes_panel(description: str, rows: list[list[Node]], tag: str) -> Panel:
    body = [
        text(span("◆ Pinned: ", tone="good"), description),
        table(["", span("◆ pinned", tone="good"), "● now", "change"], rows),
    ]
    return Panel(name="changes", title="What changed", body=body, tag=tag)


def _describe(pinned: Settings) -> str:
    scaling = ", standardised" if pinned[shared.STANDARDIZE] else ""
    return f"{experiment_controls.describe(pinned)}{scaling}, τ = {pinned[shared.TAU]:.3g}"


def _verdict(now: Experiment, before: Experiment, split: str) -> list[Node]:
    if stopped := first_not_converged({"the current model": now.model, "the pinned model": before.model}):
        return stopped
    new, old = now.rankings[split], before.rankings[split]
    tag = measures.SPLIT_TAG[split]
    if round(new.auc, 4) == round(old.auc, 4):
        return [
            f"Both models have {tag} AUC {new.auc:.3f}. When you change a setting, the pinned model stays."
        ]
    parts = [
        strong(f"The {tag} AUC {'rose' if new.auc > old.auc else 'fell'}"),
        f" from {old.auc:.4f} to {new.auc:.4f}. ",
    ]
    if split == "train":
        return [*parts, "A high training AUC can come from overfitting, so look at the test points too."]
    if min(new.n_positive, new.n_negative) < FEW_TEST_POINTS:
        return [*parts, "One class has too few test points to tell whether this change is due to chance."]
    p = compare_auc(new, old).p_value
    meaning = "is unlikely to be" if p < 0.05 else "may be"
    return [
        *parts,
        f"This change {meaning} due to chance (paired DeLong test, p = ",
        value(p, ".2g", metric="p_value"),
        ").",
    ]


def build(settings: Settings, data: Data) -> Scene:
    now = run(settings, data)
    split = now.points.shown(settings)
    ranking = now.rankings[split]
    tag = measures.SPLIT_TAG[split]
    surface = surface_panel(now, split)
    if settings[ON]:
        pinned = pinned_settings(settings)
        before = run(pinned, data)
        old = before.rankings[split]
        tau = pinned[shared.TAU]
        surface = _with_boundary(surface, before, tau)
        roc = [roc_line(old, GHOST, width=2.2, dash="dash"), _ghost_dot(old, tau, x="fpr", y="recall")]
        pr = [pr_line(old, GHOST, width=2.2, dash="dash"), _ghost_dot(old, tau, x="recall", y="precision")]
        rows, sweep = _compared_rows(ranking, old, tau)
        changes = _changes_panel(_describe(pinned), rows, tag)
        status = _verdict(now, before, split)
    else:
        roc, pr = [], []
        sweep = sweep_of(ranking)
        changes = _changes_panel("nothing yet", _current_rows(ranking), tag)
        status = [
            "Press ",
            strong("Pin"),
            " to keep this model as a ghost, then move any setting to see what changes.",
        ]
    panels = [surface, measures.roc_panel(ranking, tag, roc), measures.pr_panel(ranking, tag, pr), changes]
    return Scene(
        panels=panels,
        areas=("surface roc pr", "surface changes changes"),
        columns="2.4fr 1fr 1fr",
        rows="1.1fr 1fr",
        sweep=sweep,
        status=status,
    )


VIEW = View(
    name="compare.pin",
    title="Pin",
    build=build,
    controls=controls,
    settings=(ON, *(twin for _, twin in TWINS)),
    actions={"pin": pin, "swap": swap},
    shows_own_experiment=True,
)
