"""A pinned model, whose boundary and curves stay as ghosts while the settings move."""

from contextlib import suppress
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment import settings as shared
from kviz.experiment.fit import Experiment, run
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.delong import compare_auc
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import experiment_controls, measures
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.ranking_figures import pr_line, roc_line
from kviz.shared_panels.surface import surface_panel
from kviz.stage.controls import button, threshold
from kviz.stage.nodes import row, span, strong, table, text, value
from kviz.stage.style import GOOD
from kviz.stage.sweep import Sweep, at, sweep_of
from kviz.stage.traces import Trace, contour, markers
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.compare.common import compare_controls

ON = Setting("pin.on", "pinned", False, "Whether a model is pinned.")
PINNED = {
    setting.name: replace(setting, name=f"pin.{setting.name}")
    for setting in shared.MODEL_SETTINGS
    if setting not in (shared.SPLIT, shared.PROBABILITY)
}
AT_TAU = ("accuracy", "precision", "recall", "f_measure")
GHOST = GOOD


def pinned_settings(settings: Settings) -> Settings:
    """The pinned model on the current data, so that both models meet the same points."""
    return {**settings, **{name: settings[setting.name] for name, setting in PINNED.items()}}


def pin(event: Event, settings: Settings, data: Data) -> Patch:
    kept = {setting.name: settings[name] for name, setting in PINNED.items()}
    return Patch({ON.name: True, **kept}, checkpoint=True)


def swap(event: Event, settings: Settings, data: Data) -> Patch:
    restored = {name: settings[setting.name] for name, setting in PINNED.items()}
    return Patch({**pin(event, settings, data).settings, **restored}, checkpoint=True)


def controls(settings: Settings, data: Data) -> list[Node]:
    off = not settings[ON.name]
    buttons = row(
        button("Pin", "pin", primary=True, help="Keep this model as a ghost."),
        button("Swap", "swap", disabled=off, help="Pin this model, and go back to the pinned one."),
        button("Unpin", Patch({ON.name: False}), disabled=off),
    )
    return [buttons, *compare_controls(settings, data), experiment_controls.split_choice(), threshold()]


def _ghost_curves(ranking: Ranking, tau: float) -> tuple[list[Trace], list[Trace]]:
    at_tau = {name: [column[ranking.rows([tau])[0]]] for name, column in ranking.table.items()}
    return (
        [
            roc_line(ranking, GHOST, 2.2, "dash"),
            markers(at_tau["fpr"], at_tau["recall"], GHOST, "diamond", 13),
        ],
        [
            pr_line(ranking, GHOST, 2.2, "dash"),
            markers(at_tau["recall"], at_tau["precision"], GHOST, "diamond", 13),
        ],
    )


def _changes(now: Ranking, before: Ranking | None, tau: float, sweep: Sweep) -> Node:
    """Each measure, pinned and now. The changes that follow τ are added to the sweep."""
    rows = []
    for name, label in (
        ("auc", "AUC"),
        ("ap", "AP"),
        *((name, measures.MEASURES[name][0]) for name in AT_TAU),
    ):
        attribute = "average_precision" if name == "ap" else name
        cells = [label, "", value(at(name) if name in AT_TAU else getattr(now, attribute), metric=name), ""]
        if before:
            if name in AT_TAU:
                old = before.table[name][before.rows([tau])[0]]
                sweep.columns[f"change_{name}"] = sweep.columns[name] - old
                change = at(f"change_{name}")
            else:
                old = getattr(before, attribute)
                change = getattr(now, attribute) - old
            cells[1] = value(old, metric=f"pinned_{name}")
            cells[3] = strong(value(change, "+.3f", f"change_{name}"))
        rows.append(cells)
    return table(["", span("◆ pinned", tone="good"), "● now", "change"], rows)


def _verdict(now: Experiment, before: Experiment, split: str) -> list[Node]:
    if stopped := first_not_converged({"the current model": now.model, "the pinned model": before.model}):
        return stopped
    new, old = now.rankings[split], before.rankings[split]
    tag = measures.SPLIT_TAG[split]
    if new.auc == old.auc:
        return [f"Both models have {tag} AUC {new.auc:.3f}. Move a setting: the dashed ghost stays."]
    parts = [
        strong(f"The {tag} AUC {'rose' if new.auc > old.auc else 'fell'}"),
        f" from {old.auc:.4f} to {new.auc:.4f}. ",
    ]
    if split == "train":
        return [*parts, "Training points flatter a flexible model: look at test points too."]
    with suppress(KvizError):  # the test needs two points of each class
        p = compare_auc(new, old).p_value
        meaning = "That is more than the luck of" if p < 0.05 else "That could be the luck of"
        parts += [f"{meaning} these test points (paired DeLong test, p = ", value(p, ".2g", "p_value"), ")."]
    return parts


def build(settings: Settings, data: Data) -> Scene:
    now = run(settings, data)
    split = now.points.shown(settings)
    ranking, tag, tau = now.rankings[split], measures.SPLIT_TAG[split], settings["pin.tau"]
    sweep, old = sweep_of(ranking), None
    boundary, roc, pr = list[Trace](), list[Trace](), list[Trace]()
    pinned = "nothing yet"
    status = [
        "Press ",
        strong("Pin"),
        " to keep this model as a ghost, then move any setting to see what changes.",
    ]
    if settings[ON.name]:
        kept = pinned_settings(settings)
        before = run(kept, data)
        old, status = before.rankings[split], _verdict(now, before, split)
        boundary = [contour(*before.grid, tau, GHOST, 3.5, "dash", name="pinned")]
        roc, pr = _ghost_curves(old, tau)
        pinned = (
            f"{experiment_controls.describe(kept)}{', standardised' * kept['standardize']}, τ = {tau:.3g}"
        )
    body = [text(span("◆ Pinned: ", tone="good"), pinned), _changes(ranking, old, tau, sweep)]
    surface = surface_panel(now, split)
    assert surface.figure
    surface.figure["data"] += boundary  # over the points, which would hide it where it matters
    panels = [
        surface,
        measures.roc_panel(ranking, tag, roc),
        measures.pr_panel(ranking, tag, pr),
        Panel("changes", "What changed", body=body, tag=tag),
    ]
    return Scene(
        panels, ("surface roc pr", "surface changes changes"), "2.4fr 1fr 1fr", "1.1fr 1fr", sweep, status
    )


VIEW = View("compare.pin", "Pin", build, controls, (ON, *PINNED.values()), {"pin": pin, "swap": swap})
