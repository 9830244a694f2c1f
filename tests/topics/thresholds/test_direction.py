"""Low values as positive, the log axis, and the rule for specificity."""

import numpy as np
import pytest

from kviz.experiment.userdata import File
from kviz.metrics.direction import LOW
from kviz.metrics.operating import row_with_specificity, tau_of
from kviz.stage.node_text import elements
from kviz.stage.number_formats import tau_text
from kviz.stage.still import still
from kviz.stage.sweep import sweep_of
from tests.helpers import Tab

LABELS = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0])
FERRITIN = np.array([3, 8, 12, 15, 15, 40, 33, 90, 150, 400, 2100])
SCREENS = [
    *(("build", {"build.idea": idea}) for idea in ("curves", "sets", "f")),
    ("pairs", {"pairs.item": 6, "pairs.draws": 30}),
    ("pairs", {"pairs.item": 6, "pairs.other": 7}),
    ("changes", {"change.transform": "cube"}),
    *(("changes", {"change.idea": idea}) for idea in ("imbalance", "sample", "paired")),
    ("choose", {}),
    ("diagnostic", {}),
]


def table_of(scores):
    rows = (f"{label},{score}" for label, score in zip(LABELS, scores, strict=True))
    return "\n".join(["ill,score", *rows])


def tab_of(name, raw, scores=FERRITIN):
    return Tab(
        f"thresholds.{name}", {"scores.source": "typed", **raw}, {"thresholds.typed": table_of(scores)}
    )


def masks(tab):
    """Which marks and vertices show, in each trace that τ hides a part of."""
    scene = tab.scene()
    row = scene.row(tab.raw["tau"])
    return [
        np.isfinite(drawn["x"]).tolist()
        for panel in scene.panels
        if panel.figure
        for trace, drawn in zip(panel.figure["data"], still(panel.figure, row)["data"], strict=True)
        if "when" in trace["meta"]
    ]


@pytest.mark.slow
@pytest.mark.parametrize("tau", [1, 15, 20, 2100])
@pytest.mark.parametrize(("name", "raw"), SCREENS)
def test_low_values_give_what_the_negated_scores_give(name, raw, tau):
    low = tab_of(name, raw | {"scores.direction": "low", "tau": tau})
    negated = tab_of(name, raw | {"tau": -tau}, -FERRITIN)
    in_units = ("tau", "chosen_positive", "chosen_negative")
    expected = {key: -x if key.startswith(in_units) else x for key, x in negated.metrics().items()}
    assert low.metrics() == pytest.approx(expected, nan_ok=True)
    assert masks(low) == masks(negated)
    assert "score ≤ τ" in low.words("scores")


@pytest.mark.parametrize("view", ["thresholds.choose", "data"])
def test_one_click_turns_a_table_round_and_keeps_tau(view):
    tab = Tab(view, {"data.kind": "scores"} if view == "data" else {})
    tab.act("upload" if view == "data" else "scores", file=File("iron.csv", table_of(FERRITIN).encode()))
    if view == "data":
        del tab.raw["scores.source"]
    tab.raw["tau"] = 15
    before = tab.metrics()["auc"]
    offer = next(node for node in elements(tab.scene().status) if node.get("action"))
    tab.act(offer["action"], value=offer["value"])
    found = tab.metrics()
    assert found["auc"] == pytest.approx(1 - before)
    assert (found["tau"], found["tp"], found["fp"]) == (15, 4, 1)
    assert "Make" not in tab.words()


def test_a_printed_tau_typed_back_gives_the_same_counts():
    scores = np.r_[1 + 1e-9 * np.arange(9), -np.inf, np.inf]
    ranking = LOW.ranking(LABELS, scores)
    sweep = sweep_of(ranking, centred=False)
    for row in range(1, len(scores)):
        for tau in (tau_of(ranking, row), *scores[:9]):
            typed = float(tau_text(sweep.values(tau)).replace("−", "-"))
            assert sweep.row(typed) == np.count_nonzero(scores <= tau)
        assert sweep.row(tau_of(ranking, row)) == row


def test_edits_keep_low_values_first():
    tab = tab_of("build", {"scores.direction": "low"})
    assert tab.act("order", value="perfect").metrics()["auc"] == 1


@pytest.mark.parametrize("required", [0.1, 0.5, 5 / 6, 0.9, 1])
def test_the_specificity_rule_has_the_best_sensitivity_that_reaches_it(required):
    def shares(tau):
        return np.mean(FERRITIN[LABELS == 1] <= tau), np.mean(FERRITIN[LABELS == 0] > tau)

    ranking = LOW.ranking(LABELS, FERRITIN)
    best = max(shares(tau) for tau in (0, *FERRITIN) if shares(tau)[1] >= required)
    assert shares(tau_of(ranking, row_with_specificity(ranking, required))) == best


def test_a_log_axis_changes_no_number_and_refuses_negative_scores():
    plain, log = (tab_of("choose", {"tau": 20, "scores.log": on}) for on in (False, True))
    assert log.metrics() == plain.metrics()
    assert 0 < log.scene().sweep.range[0] < FERRITIN.min()
    assert log.scene().panel("scores").figure["layout"]["xaxis"]["type"] == "log"
    assert "stays linear" in tab_of("choose", {"scores.log": True}, FERRITIN - 10).words("scores")
    assert "Scores of 0" in tab_of("choose", {"scores.log": True}, FERRITIN - 3).words("scores")
