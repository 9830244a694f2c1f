"""Uses the manual's kernel, model and tab. test_catalogue.py runs it in a copy of kviz that has them."""

import math

import pytest
from sklearn.metrics import recall_score

from kviz import KvizError
from kviz.experiment.fit import run
from kviz.export.code import script
from kviz.shell.setting_owners import rules
from kviz.shell.toolbar import KEYS
from kviz.stage.node_text import elements, plain, setting_of
from kviz.topics.registry import VIEWS
from tests import test_docs
from tests.helpers import ask, metrics, scene_of, settings_of
from tests.topics import test_first_views

NEW = {"kernel": "laplacian", "length": 0.7, "model": "mean", "n": 40}


def check_views():
    # The trick writes a kernel's features out, which only the kernel's own mathematics can do.
    with pytest.raises(KvizError, match="cannot write out the features of the Laplacian kernel"):
        scene_of("kernels.trick", **NEW)
    assert scene_of("kernels.trick", model="mean").panels
    for name in VIEWS.keys() - {"kernels.trick"}:
        scene = scene_of(name, **NEW)
        words = plain([scene.status, [[p.title, p.headline, p.body] for p in scene.panels]], scene.row(0))
        assert not any(untrue in words for untrue in ("typed", "no setting")), (name, words)
        reply = ask(name, NEW)
        assert {"kernel", "length", "model"} <= set(reply["link"]["keys"]), name
        assert "σ" not in reply["question"]["first_step"], name
    assert (
        scene_of("compare.map", **NEW).panel("map").figure["layout"]["xaxis"]["title"]["text"].endswith("ℓ")
    )
    assert (
        scene_of("compare.row", **NEW, **{"row.along": "length"}).panel("model0").title.endswith("ℓ = 0.03")
    )


def check_script():
    source, _ = script(settings_of(**NEW), {})
    printed = {}
    exec(source, {"print": lambda name, number: printed.update({name: number})})
    shown = metrics(scene_of(**NEW))
    assert shown["auc"] > 0.8
    assert math.isclose(printed["AUC"], shown["auc"])
    assert math.isclose(printed["accuracy"], shown["accuracy"])


def check_keys():
    assert ("ArrowUp", "length", 1) in rules()["kernel_keys"]
    assert ("↓ ↑", "Lower or raise the length ℓ") in KEYS


def check_tab():
    name = "thresholds.recall"
    for detail, panels in ((False, ["recall"]), (True, ["recall", "roc"])):
        scene, settings = scene_of(name, detail=detail), settings_of(name, detail=detail)
        controls = {setting_of(node) for node in elements(VIEWS[name].controls(settings, {}))}
        assert [panel.name for panel in scene.panels] == panels
        assert ("recall.goal" in controls, "sigma" in controls) == (True, detail)
    experiment = run(settings, {})
    predicted = experiment.model.predict(experiment.points.test.X)
    assert math.isclose(metrics(scene)["recall"], recall_score(experiment.points.test.y, predicted))
    test_first_views.test_a_tab_opens_within_its_budget_of_panels_and_controls(name)
    test_first_views.test_a_tab_asks_a_question_answers_it_and_leads_to_a_lesson(name)


if __name__ == "__main__":
    test_docs.test_every_link_key_is_documented()
    check_keys()
    check_tab()
    check_views()
    check_script()
    print("All views work.")
