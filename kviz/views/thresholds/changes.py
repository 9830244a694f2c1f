"""What changes AUC: new scores do if they change the order, imbalance does not, and another sample would."""

from kviz.settings import Setting, Settings
from kviz.userdata import Data
from kviz.views.controls import choice
from kviz.views.thresholds import common, rescoring
from kviz.views.thresholds.certainty import certainty_scene
from kviz.views.thresholds.scores import Scores
from kviz.views.view import Scene, View

SCENES = {"order": rescoring.order_scene, "imbalance": rescoring.imbalance_scene, "sample": certainty_scene}
IDEA = Setting(
    "change.idea", "idea", "order", "What to vary: the scores, the share of positives, or the sample.",
    options={"order": "Only order", "imbalance": "Imbalance", "sample": "How sure?"},
)  # fmt: skip


def draw(scores: Scores, settings: Settings, data: Data) -> Scene:
    return SCENES[settings[IDEA.name]](scores, settings, data)


_PARTS = common.tab(
    draw, (IDEA, *rescoring.SETTINGS), {"share": rescoring.drag_share}, choice(IDEA, label="", dropdown=False)
)
VIEW = View("thresholds.changes", "What changes AUC", **_PARTS)
