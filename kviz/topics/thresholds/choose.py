"""Choose τ: the measures against τ, and rules that pick it in one click."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kviz.errors import KvizError
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics import operating
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.controls import button, slider, toggle
from kviz.stage.nodes import heading, span, strong, switch, table, value
from kviz.stage.style import GOLD
from kviz.stage.sweep import TAU, Sweep, at
from kviz.stage.traces import markers
from kviz.stage.view import Node, Panel, Patch, Scene, View
from kviz.topics.thresholds import common
from kviz.topics.thresholds.measure_figures import against_tau, equal_cost_line
from kviz.topics.thresholds.scores import Scores

RECALL = Setting("choose.recall", "recall", 0.9, "The recall that τ must reach.", 0.01, 1, 0.01)
PRECISION = Setting("choose.precision", "precision", 0.9, "The precision that τ must reach.", 0.01, 1, 0.01)
COST_FP = Setting("choose.fp", "FP cost", 1.0, "The cost of one false positive.", 1e-3, 1e6, log=True)
COST_FN = Setting("choose.fn", "FN cost", 5.0, "The cost of one false negative.", 1e-3, 1e6, log=True)
APART = Setting(
    "choose.apart",
    "choose on the other points",
    False,
    "Choose τ on the split that is not shown, so that the shown one judges it fairly.",
)
AREAS = ("measures roc", "rules roc", "rules counts", "scores scores")
COLUMNS, ROWS = "2.1fr 1fr", "1fr 4.6em 10.2em"
JUDGED = ("precision", "recall", "f_measure", "accuracy", "youden", "cost")


def _rules(settings: Settings) -> dict[str, tuple[str, Callable[[Ranking], int]]]:
    """By the measure that each rule is about: its name, and how it picks a row."""
    recall, precision, fp, fn = (settings[s.name] for s in (RECALL, PRECISION, COST_FP, COST_FN))
    return {
        "f_measure": ("Best F", operating.best_f_measure),
        "accuracy": ("Best accuracy", operating.best_accuracy),
        "youden": ("Best Youden's J", operating.best_youden),
        "recall": (f"Recall ≥ {recall:g}", partial(operating.with_recall, required=recall)),
        "precision": (f"Precision ≥ {precision:g}", partial(operating.with_precision, required=precision)),
        "cost": ("Least cost", partial(operating.least_cost, cost_fp=fp, cost_fn=fn)),
    }


def _other_split(scores: Scores) -> tuple[str, Ranking] | None:
    if scores.experiment is None or scores.is_edited:
        return None
    others = [
        (measures.SPLIT_TAG[s], r) for s, r in scores.experiment.rankings.items() if r is not scores.ranking
    ]
    return others[0] if others else None


def _form(name: str, settings: Settings) -> str:
    if name != "cost":
        return ".3f"
    return "d" if all(float(settings[s.name]).is_integer() for s in (COST_FP, COST_FN)) else ".2f"


def _rule_rows(
    chooser: Ranking, sweep: Sweep, settings: Settings
) -> tuple[list[list[Node]], dict[int, list[str]]]:
    """The table's rows, and the names of the rules that land in each row of the sweep."""
    rows: list[list[Node]] = []
    landed: dict[int, list[str]] = {}
    for key, (name, rule) in _rules(settings).items():
        try:
            tau = operating.tau_of(chooser, rule(chooser))
        except KvizError as error:
            rows.append(
                [button(name, Patch(), help=str(error), disabled=True), span("none", tone="warn")]
                + [""] * len(JUDGED)
            )
            continue
        found = sweep.values(tau)
        landed.setdefault(sweep.row(tau), []).append(name[0].lower() + name[1:])
        cells = [
            span(value(found[m], _form(m, settings)), tone="strong" if m == key else "muted") for m in JUDGED
        ]
        rows.append([button(name, Patch({"tau": tau})), value(tau, ".4g", f"tau_{key}"), *cells])
    return rows, landed


def _sentence(scores: Scores, sweep: Sweep, landed: dict[int, list[str]], apart: str | None) -> list[Node]:
    """Which rule τ stands on, and whether the points that chose it also judge it."""
    these = f"{scores.tag} points" if scores.tag else "scores"
    if apart:
        judged = [span(f"chosen on the {apart} points", tone="good"), f" and judged on the {these}."]
    else:
        judged = [
            span(f"chosen on the same {these} that judge it", tone="warn"),
            ", so these figures flatter it.",
        ]
    sweep.columns["rule"] = np.zeros(len(sweep.thresholds) + 1, "u1")
    sweep.columns["rule"][list(landed)] = np.arange(1, len(landed) + 1)
    free = [
        f"Click a rule to move τ. Picking τ by eye here is also choosing it on the {these} that judge it."
    ]
    cases = [span(*common.unless_outside(scores, sweep, *free))]
    for names in landed.values():
        listed = " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more rules"
        cases.append(span("This is the τ for ", strong(listed), ": ", *judged))
    return [switch(at("rule"), cases)]


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag, sweep = scores.ranking, scores.tag, scores.sweep()
    costs, columns = (settings[COST_FP.name], settings[COST_FN.name]), sweep.columns
    columns["youden"] = columns["recall"] - columns["fpr"]
    columns["cost"] = costs[0] * columns["fp"] + costs[1] * columns["fn"]
    other = _other_split(scores)
    apart, chooser = other if other and settings[APART.name] else (None, ranking)
    rows, landed = _rule_rows(chooser, sweep, settings)

    cheapest, slope = operating.least_cost(ranking, *costs), operating.equal_cost_slope(ranking, *costs)
    touch = [columns["fpr"][cheapest]], [columns["recall"][cheapest]]
    extra = [equal_cost_line(ranking, cheapest, slope), markers(*touch, GOLD, "star", 17, name="least cost")]
    alt = "Precision, recall, F and accuracy against τ. Drag across it to move τ."
    header = ["go to", "τ", "precision", "recall", "F", "accuracy", "J", "cost"]
    now = [value(at(name), _form(name, settings), name) for name in JUDGED]
    rows.append([strong("now"), strong(value(TAU, ".4g")), *map(strong, now)])
    chosen_on = [f"chosen on the {apart} points" if apart else "chosen on these same points"]
    panels = [
        Panel("measures", "Measures against τ", against_tau(ranking, sweep.range), tag=tag, alt=alt),
        measures.roc_panel(ranking, tag, extra),
        Panel(
            "rules", "Rules", body=[table(header, rows, marked=[len(rows) - 1])], headline=chosen_on, tag=tag
        ),
        Panel("counts", "At τ", body=[measures.confusion_matrix()], tag=tag),
        common.band(scores, sweep),
    ]
    controls = [
        heading("Requirements and costs"),
        *map(slider, (RECALL, PRECISION)),
        *(slider(cost, low=0.1, high=100) for cost in (COST_FP, COST_FN)),
        toggle(APART, f"choose on the {other[0]} points") if other else None,
    ]
    status = _sentence(scores, sweep, landed, apart)
    if settings.get("present"):  # large type leaves no room for the band
        return Scene(panels[:-1], AREAS[:-1], COLUMNS, ROWS, sweep, status, controls)
    return Scene(panels, AREAS, COLUMNS, f"{ROWS} {common.band_height(scores)}", sweep, status, controls)


VIEW = View("thresholds.choose", "Choose τ", **common.tab(draw, (RECALL, PRECISION, COST_FP, COST_FN, APART)))
