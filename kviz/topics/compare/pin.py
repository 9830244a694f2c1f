"""A pinned model, whose boundary and curves stay in the picture while the settings move."""

from collections.abc import Callable
from dataclasses import replace

from scipy.special import ndtr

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
from kviz.stage.nodes import divider, row, span, strong, table, text, value
from kviz.stage.number_formats import form_that_separates, formatted, tau_text
from kviz.stage.protocol import Event, Figure, Live, Node, Panel, PanelLayout, Patch, Scene, Sweep, Trace
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import GOOD
from kviz.stage.sweep import at, sweep_of
from kviz.stage.traces import contour, markers
from kviz.stage.view import View
from kviz.topics.compare.common import OWN_DATA
from kviz.topics.compare.guides import PIN_GUIDE

ON = Setting("pin.on", label="pinned", default=False, help="Whether a model is pinned.")
PINNED_ON = Setting(
    "pin.data",
    label="pinned on",
    default="",
    help="The data on which the model was pinned. On other data it gets that data's usual scaling.",
)
# Each setting of the model, with the twin that holds its pinned value.
TWINS = [
    (setting, replace(setting, name=f"pin.{setting.name}"))
    for setting in shared.MODEL_SETTINGS
    if setting not in (shared.SPLIT, shared.PROBABILITY)
]
MEASURES_AT_TAU: tuple[MeasureName, ...] = ("accuracy", "precision", "recall", "f_measure")
MAIN_ROWS = ("auc", "accuracy")
PINNED_COLOUR = GOOD
FEW_TEST_POINTS = 10  # of a class. DeLong's normal approximation is poor with fewer


def pinned_settings(settings: Settings) -> Settings:
    """The pinned model on the current data, so that both models meet the same points.

    Choosing data also sets the standardising, so the pinned choice holds only for the data it was made on.
    """
    kept = {setting.name: settings[twin] for setting, twin in TWINS}
    if settings[PINNED_ON] not in ("", settings[shared.DATA]):
        kept[shared.STANDARDIZE.name] = shared.standardized_by_default(settings[shared.DATA])
    return settings.changed(kept)


def pin(event: Event, settings: Settings, data: Data) -> Patch:
    kept = {twin.name: settings[setting] for setting, twin in TWINS}
    return Patch({ON.name: True, PINNED_ON.name: settings[shared.DATA], **kept})


def swap(event: Event, settings: Settings, data: Data) -> Patch:
    pinned = pinned_settings(settings)
    restored = {setting.name: pinned[setting] for setting, _ in TWINS}
    return Patch({**pin(event, settings, data).settings, **restored})


def _buttons(settings: Settings) -> Node:
    off = not settings[ON]
    return row(
        button("Pin", "pin", primary=True, help="Keep the current model for comparison."),
        button("Swap", "swap", disabled=off, help="Pin this model, and go back to the pinned one."),
        button("Unpin", Patch({ON.name: False}), id="unpin", disabled=off),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        _buttons(settings),
        under_more(experiment_controls.source_choice(settings, data)),
        OWN_DATA,
        under_more(*experiment_controls.source_options(settings, data)),
        divider(),
        *experiment_controls.marked_model_controls(settings),
        under_more(divider(), experiment_controls.split_choice(), threshold()),
    ]


def _measure_at(ranking: Ranking, name: MeasureName, tau: float) -> float:
    """A measure at τ, or NaN where it is undefined."""
    return float(ranking.table[name][ranking.rows(tau)])


def _pinned_curve(
    ranking: Ranking, draw: Callable[..., Trace], tau: float, *, x: MeasureName, y: MeasureName
) -> list[Trace]:
    """The pinned model's curve of `y` against `x`, with a dot at its own τ."""
    across, up = _measure_at(ranking, x, tau), _measure_at(ranking, y, tau)
    dot = markers([across], [up], PINNED_COLOUR, symbol="diamond", size=13)
    return [draw(ranking, PINNED_COLOUR, width=2.2, dash="dash"), dot]


def _with_boundary(surface: Panel, pinned: Experiment, tau: float) -> Panel:
    """The panel, with the pinned boundary drawn over the points so that they do not hide it."""
    assert is_flat(surface.figure)
    boundary = contour(*pinned.grid, level=tau, colour=PINNED_COLOUR, width=3.5, dash="dash", name="pinned")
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


def _current_rows(now: Ranking) -> dict[str, list[Node]]:
    """The table's rows while nothing is pinned, by the name of their measure."""
    return {
        "auc": ["AUC", "", value(now.auc, metric="auc"), ""],
        "ap": ["AP", "", value(now.average_precision, metric="ap"), ""],
        **{name: [MEASURES[name].label, "", value(at(name), metric=name), ""] for name in MEASURES_AT_TAU},
    }


def _compared_rows(now: Ranking, pinned: Ranking, pinned_tau: float) -> tuple[dict[str, list[Node]], Sweep]:
    """Each measure, pinned and now, and the sweep that holds the changes which follow τ."""
    ap, pinned_ap = now.average_precision, pinned.average_precision
    rows = {
        "auc": _table_row("auc", "AUC", now.auc, pinned=pinned.auc, change=now.auc - pinned.auc),
        "ap": _table_row("ap", "AP", ap, pinned=pinned_ap, change=ap - pinned_ap),
    }
    sweep = sweep_of(now)
    for name in MEASURES_AT_TAU:
        old = _measure_at(pinned, name, pinned_tau)
        column = f"change_{name}"
        sweep = sweep.with_columns({column: sweep.columns[name] - old})
        rows[name] = _table_row(name, MEASURES[name].label, at(name), pinned=old, change=sweep.at(column))
    return rows, sweep


def _changes_panel(description: str, rows: dict[str, list[Node]], tag: str) -> Panel:
    header = ["", span("◆ pinned", tone="good"), "● current", "change"]
    body = [
        text(span("◆ Pinned: ", tone="good"), description),
        simple_only(table(header, [rows[name] for name in MAIN_ROWS])),
        under_more(table(header, list(rows.values()))),
    ]
    return Panel(name="changes", title="What changed", body=body, tag=tag)


def _describe(pinned: Settings, ranking: Ranking) -> str:
    tau = tau_text(sweep_of(ranking).values(pinned[shared.TAU]))
    scaling = ", standardised" if pinned[shared.STANDARDIZE] else ""
    return f"{experiment_controls.describe(pinned)}{scaling}, τ = {tau}"


def _verdict(now: Experiment, before: Experiment, split: str) -> list[Node]:
    if stopped := first_not_converged({"the current model": now.model, "the pinned model": before.model}):
        return stopped
    new, old = now.rankings[split], before.rankings[split]
    tag = measures.SPLIT_TAG[split]
    if round(new.auc, 4) == round(old.auc, 4):
        return [
            strong("It is a tie. "),
            f"Both models have {tag} AUC {new.auc:.3f}. When you change a setting, the pinned model stays.",
        ]
    form = form_that_separates(new.auc, old.auc)
    lower, higher = (formatted(auc, form) for auc in sorted([new.auc, old.auc]))
    parts = [
        strong(f"The {'current' if new.auc > old.auc else 'pinned'} model has the higher {tag} AUC: "),
        f"{higher} against {lower}. ",
    ]
    if split == "train":
        return [*parts, "A high training AUC can come from overfitting, so look at the test points too."]
    if min(new.n_positive, new.n_negative) < FEW_TEST_POINTS:
        return [*parts, "One class has too few test points to tell whether this is due to chance."]
    p = float(2 * ndtr(-abs(compare_auc(new, old).z) / now.points.part(split).luck_factor))
    meaning = "is unlikely to be" if p < 0.05 else "may be"
    p_value = value(p, ".2g", metric="p_value")
    return [*parts, f"This {meaning} due to chance (DeLong test, p = ", p_value, ")."]


def _unequal_scaling(current: Settings, pinned: Settings) -> Node:
    """A warning if only one of the two models is standardised."""
    if current[shared.STANDARDIZE] == pinned[shared.STANDARDIZE]:
        return None
    which = "current" if current[shared.STANDARDIZE] else "pinned"
    return span(f" Only the {which} model is standardised.", tone="warn")


def build(settings: Settings, data: Data) -> Scene:
    now = run(settings, data)
    split = now.points.shown(settings)
    ranking = now.rankings[split]
    tag = measures.SPLIT_TAG[split]
    surface = surface_panel(now, split, both=split == "test")
    if settings[ON]:
        pinned = pinned_settings(settings)
        before = run(pinned, data)
        old = before.rankings[split]
        tau = pinned[shared.TAU]
        surface = _with_boundary(surface, before, tau)
        roc = _pinned_curve(old, roc_line, tau, x="fpr", y="recall")
        pr = _pinned_curve(old, pr_line, tau, x="recall", y="precision")
        rows, sweep = _compared_rows(ranking, old, tau)
        changes = _changes_panel(_describe(pinned, old), rows, tag)
        status = [*_verdict(now, before, split), _unequal_scaling(settings, pinned)]
    else:
        roc, pr = [], []
        sweep = sweep_of(ranking)
        changes = _changes_panel("nothing yet", _current_rows(ranking), tag)
        status = ["Press ", strong("Pin"), " to keep this model for comparison. Then change any setting."]
    panels = [surface, measures.roc_panel(ranking, tag, roc), measures.pr_panel(ranking, tag, pr), changes]
    return Scene(
        panels=panels,
        areas=("surface roc pr", "surface changes changes"),
        columns="2.4fr 1fr 1fr",
        rows="1fr 16.5em",
        main_layout=PanelLayout(
            areas=("surface roc", "surface changes"), columns="1.45fr 1fr", rows="1fr auto"
        ),
        sweep=sweep,
        status=status,
    )


VIEW = View(
    name="compare.pin",
    title="Pin",
    screens=Screen(build=build, controls=controls, guide=PIN_GUIDE),
    example={ON.name: True, PINNED_ON.name: "moons", "pin.sigma": 100.0, "pin.lam": 0.01},
    settings=(ON, PINNED_ON, *(twin for _, twin in TWINS)),
    actions={"pin": pin, "swap": swap},
    shows_own_experiment=True,
)
