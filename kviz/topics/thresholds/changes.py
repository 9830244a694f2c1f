"""What changes AUC: new scores do if they change the order, imbalance does not, and another sample would."""

from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import choice
from kviz.stage.protocol import Scene
from kviz.topics.thresholds import before_and_after, guides
from kviz.topics.thresholds.certainty import certainty_scene
from kviz.topics.thresholds.scores import COUNT, SOURCE, Scores
from kviz.topics.thresholds.tab_frame import scores_view

SCENES = {
    "order": before_and_after.order_scene,
    "imbalance": before_and_after.imbalance_scene,
    "sample": certainty_scene,
}
GUIDES = {"order": guides.ORDER, "imbalance": guides.IMBALANCE, "sample": guides.SAMPLE}
IDEA = Setting(
    "change.idea",
    label="idea",
    default="order",
    help="What to vary: the scores, the share of positives, or the sample.",
    options={"order": "Changed scores", "imbalance": "Rare positives", "sample": "Another sample"},
)


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    return SCENES[settings[IDEA]](scores, settings, data)


VIEW = scores_view(
    name="thresholds.changes",
    title="What changes AUC",
    draw=draw,
    guide=lambda settings: GUIDES[settings[IDEA]],
    example={SOURCE.name: "bells", COUNT.name: 20},
    settings=(IDEA, *before_and_after.SETTINGS),
    actions={"share": before_and_after.drag_share},
    beside=choice(IDEA, label="", dropdown=False),
)
