"""Choose τ: the measures against τ, and rules that pick it in one click."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL, PRESENT
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics import operating
from kviz.metrics.confusion import CellName
from kviz.metrics.direction import directed
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.controls import button, slider, threshold, toggle
from kviz.stage.nodes import heading, span, strong, switch, table, value
from kviz.stage.number_formats import IN_FULL
from kviz.stage.protocol import Node, Panel, PanelLayout, Patch, Scene, Sweep, Trace
from kviz.stage.screen import simple_only, under_more
from kviz.stage.style import GOLD
from kviz.stage.sweep import TAU_SHOWN
from kviz.stage.traces import markers
from kviz.topics.thresholds import guides
from kviz.topics.thresholds.band import band_height, band_panel
from kviz.topics.thresholds.measure_figures import against_tau, equal_cost_line
from kviz.topics.thresholds.phrases import unless_outside, with_outside_column
from kviz.topics.thresholds.scores import SOURCE, Scores
from kviz.topics.thresholds.tab_frame import confusion_panel, scores_screen, scores_view


def _requirement(measure: str, meaning: str = "") -> Setting[float]:
    help = f"The {measure} that τ must reach{meaning}."
    return Setting(f"choose.{measure}", label=measure, default=0.9, help=help, low=0.01, high=1, step=0.01)


def _cost(cell: CellName, default: float) -> Setting[float]:
    return Setting(
        f"choose.{cell}",
        label=f"{cell.upper()} cost",
        title=f"{measures.CELL_NAMES[cell]} cost",
        default=default,
        help=f"The cost of one {measures.CELL_NAMES[cell]}.",
        ends=("cheap", "costly"),
        low=1e-3,
        high=1e6,
        log=True,
    )


RECALL = _requirement("recall")
PRECISION = _requirement("precision")
SPECIFICITY = _requirement("specificity", ": the share of negatives that are predicted negative")
COST_FP = _cost("fp", default=1.0)
COST_FN = _cost("fn", default=5.0)
APART = Setting(
    "choose.apart",
    label="choose on the other points",
    default=False,
    help="Choose τ on the split that is not shown, so that the results on the shown split are fair.",
)
HEADINGS = {
    "precision": "precision",
    "recall": "recall",
    "specificity": "spec.",
    "f_measure": "F1",
    "accuracy": "accuracy",
    "youden": "J",
    "cost": "cost",
}
MAIN_MEASURES = ("precision", "recall", "accuracy", "cost")
Rule = tuple[str, Callable[[Ranking], int]]  # its name, and how it picks a row


class Outcome(NamedTuple):
    """The τ that a rule picks, or why it has none."""

    measure: str  # the one that the rule is about
    name: str
    tau: float | None
    problem: str = ""
    is_tied: bool = False  # whether another row is as good by this rule


def _measured(settings: Settings) -> tuple[str, ...]:
    """The measures that have a rule and a column in the table."""
    return tuple(HEADINGS) if settings[DETAIL] else MAIN_MEASURES


def _rules(settings: Settings) -> dict[str, Rule]:
    """Each rule, by the measure that it is about."""

    def requiring(setting: Setting[float], rule: Callable[[Ranking, float], int]) -> Rule:
        required = settings[setting]
        return f"{setting.label.capitalize()} ≥ {required:g}", lambda ranking: rule(ranking, required)

    fp, fn = settings[COST_FP], settings[COST_FN]
    return {
        "f_measure": ("Best F1", operating.row_of_best_f_measure),
        "accuracy": ("Best accuracy", operating.row_of_best_accuracy),
        "youden": ("Best Youden's J", operating.row_of_best_youden),
        "recall": requiring(RECALL, operating.row_with_recall),
        "precision": requiring(PRECISION, operating.row_with_precision),
        "specificity": requiring(SPECIFICITY, operating.row_with_specificity),
        "cost": ("Least cost", partial(operating.row_of_least_cost, cost_fp=fp, cost_fn=fn)),
    }


def _measures(ranking: Ranking, settings: Settings) -> dict[str, Vector]:
    """The ranking's table, with specificity, Youden's J and the cost."""
    columns = ranking.table
    return columns | {
        "specificity": columns["tn"] / ranking.n_negative,
        "youden": columns["recall"] - columns["fpr"],
        "cost": settings[COST_FP] * columns["fp"] + settings[COST_FN] * columns["fn"],
    }


def _is_tied(ranking: Ranking, row: int, *, measure: str, settings: Settings) -> bool:
    """Whether another row is as good by this measure. A rule that only sets a requirement has no ties."""
    if measure in ("recall", "precision", "specificity"):
        return False
    column = _measures(ranking, settings)[measure]
    return bool(np.isclose(column, column[row], rtol=1e-14, atol=1e-15).sum() > 1)


def _outcomes(ranking: Ranking, settings: Settings) -> list[Outcome]:
    outcomes = []
    for measure, (name, rule) in _rules(settings).items():
        if measure not in _measured(settings):
            continue
        try:
            row = rule(ranking)
        except KvizError as error:
            outcomes.append(Outcome(measure, name, tau=None, problem=str(error)))
        else:
            is_tied = _is_tied(ranking, row, measure=measure, settings=settings)
            outcomes.append(Outcome(measure, name, tau=operating.tau_of(ranking, row), is_tied=is_tied))
    return outcomes


def _other_split(scores: Scores, settings: Settings) -> tuple[str, Ranking | None]:
    """The tag and the ranking of the model's split that is not shown, if there is one."""
    if scores.experiment and not scores.is_edited:
        for split, ranking in scores.experiment.rankings.items():
            if split != scores.experiment.points.shown(settings):
                return measures.SPLIT_TAG[split], directed(ranking, scores.direction)
    return "", None


def _rules_by_row(outcomes: list[Outcome], sweep: Sweep) -> dict[int, list[Outcome]]:
    """The rules that land in each row of the sweep."""
    landed: dict[int, list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.tau is not None:
            landed.setdefault(sweep.row(outcome.tau), []).append(outcome)
    return landed


def _rule_column(sweep: Sweep, landed: dict[int, list[Outcome]]) -> Vector:
    """A column that numbers the rows of `landed` from 1, and is 0 elsewhere."""
    rule = np.zeros(len(sweep.thresholds) + 1, "u1")
    rule[list(landed)] = np.arange(1, len(landed) + 1)
    return rule


def _number_form(measure: str, settings: Settings) -> str:
    if measure != "cost":
        return ".3f"
    return "d" if all(float(settings[cost]).is_integer() for cost in (COST_FP, COST_FN)) else ".9g"


def _rule_row(outcome: Outcome, sweep: Sweep, settings: Settings) -> list[Node]:
    if outcome.tau is None:
        out_of_reach = button(
            outcome.name, Patch(), id=f"tau.{outcome.measure}", help=outcome.problem, disabled=True
        )
        return [out_of_reach, span("none", tone="warn"), *("" for _ in _measured(settings))]
    found = sweep.values(outcome.tau)
    cells = [
        button(outcome.name, Patch({"tau": outcome.tau}), id=f"tau.{outcome.measure}"),
        value(found["tau_rounded"], IN_FULL, metric=f"tau_{outcome.measure}"),
    ]
    for measure in _measured(settings):
        number = value(found[measure], _number_form(measure, settings))
        cells.append(span(number, tone="strong" if measure == outcome.measure else "muted"))
    return cells


def _rules_table(outcomes: list[Outcome], sweep: Sweep, settings: Settings) -> Node:
    rows = [_rule_row(outcome, sweep, settings) for outcome in outcomes]
    names = _measured(settings)
    now = [strong(value(sweep.at(name), _number_form(name, settings), metric=name)) for name in names]
    rows.append([strong("now"), strong(value(TAU_SHOWN)), *now])
    return table(["rule", "τ", *(HEADINGS[name] for name in names)], rows, marked=[len(rows) - 1])


def _least_cost_marks(ranking: Ranking, settings: Settings) -> list[Trace]:
    """A star where the cost is least on the ROC curve, and the line of equal cost that touches it there."""
    costs = settings[COST_FP], settings[COST_FN]
    cheapest = operating.row_of_least_cost(ranking, *costs)
    x, y = ranking.table["fpr"][cheapest], ranking.table["recall"][cheapest]
    return [
        equal_cost_line(ranking, cheapest, operating.equal_cost_slope(ranking, *costs)),
        markers([x], [y], GOLD, symbol="star", size=17, name="least cost"),
    ]


def _about_rules(outcomes: list[Outcome]) -> list[Node]:
    names = [outcome.name[0].lower() + outcome.name[1:] for outcome in outcomes]
    listed = " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more rules"
    tied = [name for name, outcome in zip(names, outcomes, strict=True) if outcome.is_tied]
    tie = f"Another τ ties for {tied[0]}. " if tied else None
    return ["This is the τ for ", strong(listed), ". ", tie]


def _sentence(
    scores: Scores, sweep: Sweep, landed: dict[int, list[Outcome]], apart: str | None
) -> list[Node]:
    """Which rule τ stands on, and whether the points that chose it also judge it."""
    these = f"{scores.tag} points" if scores.tag else "items"
    if apart:
        judged = [
            span(f"It was chosen on the {apart} points", tone="good"),
            f" and is measured on the {these}.",
        ]
    else:
        judged = [
            span(f"It was chosen and measured on the same {these}", tone="warn"),
            ", so it may do worse on new data.",
        ]
    by_eye = (
        f"Press a rule to move τ. A τ that you choose by looking at these {these} may do worse on new data."
    )
    one_class = {0: "negative", len(sweep.thresholds): "positive"}
    cases = [span(*unless_outside(sweep, by_eye))]
    for row, outcomes in landed.items():
        if row in one_class:
            remark = [span(f"It predicts that every item is {one_class[row]}.", tone="warn")]
            cases.append(span(*_about_rules(outcomes), *remark))
        else:
            cases.append(span(*_about_rules(outcomes), *judged))
    return [switch(sweep.at("rule"), cases)]


def _controls(other_tag: str) -> list[Node]:
    fp_cost, fn_cost = (slider(cost, low=0.1, high=100) for cost in (COST_FP, COST_FN))
    return [
        simple_only(threshold(), fn_cost),
        under_more(heading("Requirements and costs"), *map(slider, (RECALL, PRECISION, SPECIFICITY))),
        fp_cost,
        under_more(fn_cost, toggle(APART, f"choose on the {other_tag} points") if other_tag else None),
    ]


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    ranking, tag = scores.ranking, scores.tag
    other_tag, other = _other_split(scores, settings)
    if other is not None and settings[APART]:
        apart, outcomes = other_tag, _outcomes(other, settings)
    else:
        apart, outcomes = None, _outcomes(ranking, settings)
    sweep = with_outside_column(scores.sweep())
    landed = _rules_by_row(outcomes, sweep)
    sweep = sweep.with_columns(_measures(ranking, settings) | {"rule": _rule_column(sweep, landed)})
    panels = [
        Panel(
            name="measures",
            title="Measures at each τ",
            figure=against_tau(ranking, sweep, _measured(settings)),
            tag=tag,
            alt="Precision, recall and other measures against τ. Drag across it to move τ.",
        ),
        measures.roc_panel(ranking, tag, _least_cost_marks(ranking, settings)),
        Panel(
            name="rules",
            title="Rules that choose τ",
            body=[_rules_table(outcomes, sweep, settings)],
            headline=[f"chosen on the {apart} points" if apart else ""],
            tag=tag,
        ),
        confusion_panel(scores),
    ]
    areas, rows = ["measures rules roc", "measures rules counts"], "1fr 9.6em"
    main_areas, main_rows = ["measures rules", "measures counts"], "auto 1fr"
    if not settings[PRESENT]:  # large type leaves no room for the band
        panels.append(band_panel(scores, sweep))
        areas, rows = [*areas, "scores scores scores"], f"{rows} {band_height(scores)}"
        main_areas, main_rows = [*main_areas, "scores scores"], f"{main_rows} {band_height(scores)}"
    return Scene(
        panels=panels,
        areas=areas,
        columns="0.9fr minmax(29em,2.1fr) 1fr",
        rows=rows,
        main_layout=PanelLayout(areas=main_areas, columns="1fr 1fr", rows=main_rows),
        sweep=sweep,
        status=[
            simple_only(strong("The best τ depends on your aim. ")),
            *_sentence(scores, sweep, landed, apart),
        ],
        controls=_controls(other_tag),
    )


VIEW = scores_view(
    name="thresholds.choose",
    title="Choose τ",
    screens=scores_screen(draw, guides.CHOOSE),
    example={SOURCE.name: "bells", COST_FN.name: 4.0, "tau": -0.92},  # the τ of least cost
    settings=(RECALL, PRECISION, SPECIFICITY, COST_FP, COST_FN, APART),
)
