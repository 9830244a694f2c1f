"""What the four tabs share: their frame, the band of scores, and the words for a τ that is out of range."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures, score_table
from kviz.shared_panels.cautions import notes_menu
from kviz.shared_panels.experiment_controls import question
from kviz.stage.controls import button
from kviz.stage.nodes import span, strong, switch, value
from kviz.stage.sweep import TAU, Sweep, at
from kviz.stage.traces import Trace
from kviz.stage.view import Action, Node, Panel, Patch, Scene
from kviz.topics.thresholds import source_controls
from kviz.topics.thresholds.normal_curves import bells_figure
from kviz.topics.thresholds.scores import EDITS_SLOT, SETTINGS, SLOTS, SOURCE, Scores, load_scores

RESTORE = Patch(data={EDITS_SLOT: None}, checkpoint=True)


def tab(
    draw: Callable[[Scores, Settings, Data], Scene],
    settings: Sequence[Setting] = (),
    actions: Mapping[str, Action] | None = None,
    beside: Node = None,
) -> dict[str, Any]:
    """The arguments of a View that draws the page's scores. `beside` is a control to stand by the tabs."""

    def build(settings: Settings, data: Data) -> Scene:
        try:
            scores = load_scores(settings, data)
        except ChoiceNeeded as error:
            if settings[SOURCE.name] == "model":
                raise
            return _question(error, settings[SOURCE.name])
        return draw(scores, settings, data)

    def tools(settings: Settings, data: Data) -> list[Node]:
        restore = button("Restore the list", RESTORE, help="Drop every edit")
        return [beside, restore if data.get(EDITS_SLOT) else None]

    return {
        "build": build,
        "controls": source_controls.controls,
        "settings": (*SETTINGS, *settings),
        "actions": {**source_controls.ACTIONS, **(actions or {})},
        "slots": SLOTS,
        "tools": tools,
    }


def _question(error: ChoiceNeeded, source: str) -> Scene:
    prefix, action = ("typed.", "rescore") if source == "typed" else ("scores.", score_table.CHOOSE)
    return Scene([Panel("question", "A question", body=question(error, prefix, action))], ["question"])


def band(scores: Scores, sweep: Sweep, ranking: Ranking | None = None, extra: Iterable[Trace] = ()) -> Panel:
    """The scores along one axis: those of `ranking`, if a tab has changed them. It says what was assumed."""
    panel = measures.scores_panel(ranking or scores.ranking, scores.ids, sweep, scores.tag)
    if scores.bells and not scores.is_edited and ranking is None:
        panel.figure = bells_figure(scores.bells, sweep.range, "bell")
        panel.headline = ["Drag ◆ for separation and ■ for spread. Predicted positive from τ = "]
        panel.headline += [strong(value(TAU, ".3g", "tau"))]
        panel.alt = "Two bell curves of scores, with handles for their separation and spread, and for τ."
    if panel.figure:
        panel.figure["data"] += extra
    if scores.column:
        panel.title = f"{short(scores.column.score_name)}, with ▲ = {short(scores.column.class_names[1])}"
    converged = scores.experiment is None or scores.experiment.model.converged_
    warnings = ["Edited by you. "] * scores.is_edited + ["Not converged. "] * (not converged)
    return replace(
        panel, headline=[span(*warnings, tone="bad"), *panel.headline, " ", notes_menu(scores.notes)]
    )


def short(name: str) -> str:
    return name if len(name) <= 16 else name[:15] + "…"


def band_height(scores: Scores) -> str:
    return "9.5em" if scores.bells else "7.4em"


def interval_words(ranking: Ranking, metric: str = "auc") -> list[Node]:
    try:
        low, high = ranking.auc_interval()
    except KvizError:
        return [span("An interval needs two of each class.", tone="muted")]
    return ["95% interval ", value(low, metric=f"{metric}_low"), " to ", value(high, metric=f"{metric}_high")]


def unless_outside(scores: Scores, sweep: Sweep, *sentence: Node) -> list[Node]:
    """The sentence, except while τ is outside the scores. Adds the column "outside" to the sweep."""
    thresholds = scores.ranking.thresholds
    taus = np.r_[np.inf, sweep.thresholds]
    sweep.columns["outside"] = np.select([taus <= thresholds[-1], taus > thresholds[0]], [2, 1]).astype("u1")
    sweep.columns["outside"][0] = 1
    reset = measures.reset_tau(sweep)
    cases = [
        span(*sentence),
        span(span("τ is above every score", tone="warn"), ", so nothing is predicted positive. ", reset),
        span(span("τ is at or below every score", tone="warn"), ", so all are predicted positive. ", reset),
    ]
    return [switch(at("outside"), cases)]
