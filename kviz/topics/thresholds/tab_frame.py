"""What makes a tab of this page: the scores are loaded, and their controls stand beside it."""

from dataclasses import replace
from kviz.topics.thresholds.scores import SOURCES, table_reading
from collections.abc import Callable, Mapping, Sequence

from kviz.errors import ChoiceNeeded
from kviz.experiment.setting_types import AnySetting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import score_table
from kviz.shared_panels.experiment_controls import question
from kviz.stage.controls import button
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.view import Action, View
from kviz.topics.thresholds import source_controls
from kviz.topics.thresholds.scores import EDITS_SLOT, SETTINGS, SLOTS, SOURCE, Scores, load_scores

RESTORE = Patch(data={EDITS_SLOT: None}, checkpoint=True)


def scores_view(
    *,
    name: str,
    title: str,
    draw: Callable[[Scores, Settings, Data], Scene],
    settings: Sequence[AnySetting] = (),
    actions: Mapping[str, Action] | None = None,
    beside: Node = None,
) -> View:
    """A view that draws the page's scores. `beside` is a control to stand by the tabs."""

    def build(settings: Settings, data: Data) -> Scene:
        try:
            scores = load_scores(settings, data)
        except ChoiceNeeded as error:
            if settings[SOURCE] == "model":
                raise
            return _question_scene(error, settings[SOURCE])
        return draw(scores, settings, data)

    def tools(settings: Settings, data: Data) -> list[Node]:
        restore = button("Restore the list", RESTORE, help="Drop every edit")
        return [beside, restore if data.get(EDITS_SLOT) else None]

    return View(
        name=name,
        title=title,
        build=build,
        controls=source_controls.controls,
        settings=(*SETTINGS, *settings),
        actions={**source_controls.ACTIONS, **(actions or {})},
        slots=SLOTS,
        uploads=(replace(score_table.UPLOAD, applies=lambda settings: settings[SOURCE] == "table"),),
        score_lists={"setting": SOURCE.name, "names": {name: name for name in SOURCES if name != "model"}},
        reading=table_reading,
        tools=tools,
    )


def _question_scene(error: ChoiceNeeded, source: str) -> Scene:
    if source == "typed":
        body = question(error, prefix="typed.", action="rescore")
    else:
        body = question(error, prefix="scores.", action=score_table.CHOOSE)
    return Scene(panels=[Panel(name="question", title="A question", body=body)], areas=["question"])
