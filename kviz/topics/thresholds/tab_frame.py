"""Builds the screens and the tabs of this page, which all load their scores in the same way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment.jobs import Pending
from kviz.experiment.setting_types import AnySetting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.shared_panels import score_table
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.detection_limits import warning_beyond_limits
from kviz.shared_panels.measures import confusion_matrix
from kviz.shared_panels.reading_line.parts import POSITIVE, PositiveClass
from kviz.shared_panels.reading_line.points import points_line
from kviz.shared_panels.reading_line.scores import SecondScore, scores_line
from kviz.shared_panels.upload_controls import question
from kviz.stage.controls import button
from kviz.stage.guide import Guide
from kviz.stage.nodes import span
from kviz.stage.protocol import Node, Panel, Scene
from kviz.stage.screen import Screen, Stages
from kviz.stage.sweep import following_direction
from kviz.stage.view import Action, View
from kviz.topics.thresholds import guides, source_controls
from kviz.topics.thresholds.ill_class import with_ill_class
from kviz.topics.thresholds.plotted_tables import plotted_tables
from kviz.topics.thresholds.scores import (
    SETTINGS,
    SLOTS,
    SOURCE,
    SOURCES,
    TABLES,
    TYPED_SLOT,
    Scores,
    as_upload,
    load_scores,
    table_reading,
    unedited,
)
from kviz.topics.thresholds.stored_edits import EDITS_SLOT, entry_of, store_edits


def scores_screen(
    draw: Callable[[Scores, Settings, Data], Scene], guide: Guide, *, positives_are_ill: bool = False
) -> Screen:
    """A screen that draws the page's scores.

    Where the `positives_are_ill`, nothing is drawn until the user or the file has said which class that is.
    """

    def build(settings: Settings, data: Data) -> Scene:
        try:
            if positives_are_ill:
                settings = with_ill_class(settings, data)
            scores = load_scores(settings, data)
        except ChoiceNeeded as error:
            return _question_scene(error, settings[SOURCE])
        scene = following_direction(draw(scores, settings, data))
        stopped = not_converged(scores.experiment.model.stop_reason_) if scores.experiment else []
        status = stopped or [*_offer_to_turn(scores), *scene.status]
        return _with_limits(replace(scene, status=status), scores)

    def directed_guide(settings: Settings) -> Guide:
        return guide if settings[score_table.DIRECTION] == "high" else guides.for_low_values(guide)

    return Screen(build=build, controls=source_controls.controls, guide=directed_guide)


def scores_view(
    *,
    name: str,
    title: str,
    screens: Screen | Stages,
    example: Mapping[str, SettingValue],
    settings: Sequence[AnySetting] = (),
    actions: Mapping[str, Action] | None = None,
    beside: Node = None,
) -> View:
    """A tab whose screens come from `scores_screen`. `beside` is a control to stand by the tabs."""
    return View(
        name=name,
        title=title,
        screens=screens,
        example=example,
        settings=(*SETTINGS, *settings),
        actions={**source_controls.ACTIONS, **(actions or {})},
        slots=SLOTS,
        shows_slot=lambda slot, settings: slot != TYPED_SLOT or settings[SOURCE] == "typed",
        uploads=(replace(score_table.UPLOAD, applies=lambda settings: settings[SOURCE] == "table"),),
        score_lists={
            "setting": SOURCE.name,
            "names": {name: name for name in SOURCES if name != "model"},
            "users": TABLES,
            "shared": [setting.name for setting in SETTINGS],
        },
        reading=table_reading,
        plotted_tables=plotted_tables,
        reading_line=source_line,
        tools=lambda settings, data: [beside, _restore_button(settings, data)],
    )


def confusion_panel(scores: Scores, title: str = "Confusion matrix") -> Panel:
    return Panel(name="counts", title=title, body=[confusion_matrix()], tag=scores.tag)


def source_line(
    settings: Settings, data: Data, positive: PositiveClass = POSITIVE, second: SecondScore | None = None
) -> list[Node]:
    """The line that says how the page's table was read, or the table of its model's points."""
    source = settings[SOURCE]
    if source in TABLES:
        choices = source_controls.table_choices(settings, data)
        return scores_line(
            *as_upload(settings, data), choices, positive, is_on_data_page=source == "table", second=second
        )
    return points_line(settings, data, positive) if source == "model" else []


def _with_limits(scene: Scene, scores: Scores) -> Scene:
    """Add the warning about detection limits, unless the scene has transformed the scores to other units."""
    if scores.column is None or scores.column.limits == (None, None) or scene.sweep is None:
        return scene
    has_own_units = np.isin(scene.sweep.thresholds, scores.ranking.thresholds).all()
    return warning_beyond_limits(scene, scores.column) if has_own_units else scene


def _offer_to_turn(scores: Scores) -> list[Node]:
    """A warning and a button that reverses the direction, for a table whose AUC is below ½."""
    if scores.column is None or scores.is_edited or scores.ranking.auc >= 0.5:
        return []
    return [span("AUC is below ½. ", tone="warn"), score_table.turn_button(scores.ranking), " "]


def _restore_button(settings: Settings, data: Data) -> Node:
    """A button that removes the edits to the list on screen, if it has any."""
    if not data.get(EDITS_SLOT):
        return None
    try:
        original = unedited(settings, data).as_list
    except (KvizError, Pending):
        return None
    if entry_of(original, data) is None:
        return None
    restore = store_edits(original, data, [])
    return button("Restore the list", restore, id="restore_list", help="Remove every edit to this list")


def _question_scene(error: ChoiceNeeded, source: str) -> Scene:
    if source == "typed":
        body = question(error, prefix="typed.", action="rescore")
    elif source == "table":
        body = question(error, prefix="scores.", action=score_table.CHOOSE)
    else:
        body = question(error)
    return Scene(panels=[Panel(name="question", title="Please choose", body=body)], areas=["question"])
