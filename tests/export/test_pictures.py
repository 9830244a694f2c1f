from kviz.experiment.fit import run
from kviz.export.pictures import standalone
from tests.helpers import scene_of, settings_of


def test_a_saved_panel_keeps_its_numbers():
    scene, ranking = scene_of(), run(settings_of(), {}).rankings["test"]
    roc, counts = (standalone(scene.panel(name), scene.row(0.3)) for name in ("roc", "counts"))
    assert roc["layout"]["title"]["text"] == "ROC (test)"
    assert roc["layout"]["title"]["subtitle"]["text"] == f"AUC {ranking.auc:.3f}"
    assert {f"TP {ranking.at(0.3).tp}", f"recall {ranking.at(0.3).recall:.3f}"} <= set(
        counts["data"][0]["text"]
    )
