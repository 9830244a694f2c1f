"""What changes AUC: new scores do if they change the order, imbalance does not, and another sample would."""

from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import choice
from kviz.stage.view import Scene, View
from kviz.topics.thresholds import common, rescoring
from kviz.topics.thresholds.certainty import certainty_scene
from kviz.topics.thresholds.scores import Scores

SCENES = {"order": rescoring.order_scene, "imbalance": rescoring.imbalance_scene, "sample": certainty_scene}
IDEA = Setting(
    "change.idea",
    "idea",
    "order",
    "What to vary: the scores, the share of positives, or the sample.",
    options={"order": "Only order", "imbalance": "Imbalance", "sample": "How sure?"},
)


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    return SCENES[settings[IDEA.name]](scores, settings, data)


_PARTS = common.tab(
    draw, (IDEA, *rescoring.SETTINGS), {"share": rescoring.drag_share}, choice(IDEA, label="", dropdown=False)
)
VIEW = View("thresholds.changes", "What changes AUC", **_PARTS)
