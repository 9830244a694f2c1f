"""Each tab's opening example shows its claim, and its simple screen works with any scores."""

import numpy as np
import pytest

from kviz.stage.node_text import elements
from kviz.topics.thresholds.maths.rescoring import resamples
from kviz.topics.thresholds.maths.score_lists import Bell, two_bells
from kviz.topics.thresholds.scores import SOURCES
from tests.helpers import Tab, find_button, first_view
from tests.topics.test_first_views import count_controls, outside_menus

IDEAS = [{"change.idea": idea} for idea in ("order", "imbalance", "sample", "paired")]
SCREENS = [
    *(("build", {"build.idea": idea}) for idea in ("curves", "sets", "f")),
    ("pairs", {}),
    ("choose", {}),
    ("diagnostic", {}),
    *(("changes", idea) for idea in IDEAS),
]


def test_build_opens_on_a_step_of_the_five_points():
    tab = first_view("thresholds.build")
    found = tab.metrics()
    assert (found["precision"], found["recall"], found["fpr"], found["auc"]) == (2 / 3, 1, 1 / 3, 5 / 6)
    assert "a positive ▲, so the ROC curve went up by 1/2" in tab.words()


def test_the_two_sets_open_with_a_part_of_each_outside_the_other():
    found = first_view("thresholds.build", **{"build.idea": "sets"}).act("idea").metrics()
    assert (found["tp"], found["precision"], found["recall"]) == (3, 3 / 4, 3 / 5)


def test_f1_opens_far_below_the_ordinary_mean_and_names_the_lower_part():
    tab = first_view("thresholds.build", **{"build.idea": "f"}).act("idea")
    assert (tab.metrics()["f_measure"], tab.metrics()["mean"]) == (1 / 3, 0.6)
    for tau in np.arange(-0.85, 0.9, 0.1):
        tab.raw["tau"] = tau
        found, words = tab.metrics(), tab.words()
        lower = min(("precision", "recall"), key=found.get)
        assert found["f_measure"] <= 2 * found[lower]
        assert ("are close" if found["mean"] - found["f_measure"] < 0.05 else f"lower {lower}") in words


def test_another_idea_keeps_the_scores_that_the_user_chose():
    tab = first_view("thresholds.build", **{"build.idea": "f", "scores.source": "bells"}).act("idea")
    assert tab.raw["scores.source"] == "bells"


def test_rare_positives_are_drawn_to_scale():
    figure = first_view("thresholds.changes", **IDEAS[1]).scene().panel("scores").figure
    curves = [trace for trace in figure["data"] if "fill" in trace and "when" not in trace["meta"]]
    assert [np.trapezoid(curve["y"], curve["x"]) for curve in curves] == pytest.approx([0.05, 0.95])


def test_pairs_opens_on_cells_that_can_be_counted():
    tab = first_view("thresholds.pairs")
    assert "28 of 35 pairs = 0.800" in tab.words()
    assert "This pair is in order" in tab.words("chosen")
    tab.raw["scores.source"] = "ties"
    assert "(11 + ½ × 8 tied) of 24 pairs = 0.625" in tab.words()


def test_a_shift_changes_accuracy_and_not_auc():
    found = first_view("thresholds.changes").metrics()
    assert 0.7 < found["auc_before"] == found["auc_after"] < 0.9
    assert found["accuracy"] < found["accuracy_before"] - 0.05


def test_rare_positives_lower_ap_and_not_auc():
    found = first_view("thresholds.changes", **IDEAS[1]).metrics()
    assert found["auc_after"] == pytest.approx(found["auc_before"])
    assert found["ap_after"] < found["ap_before"] - 0.3
    assert found["baseline_after"] > found["accuracy"]


def test_four_times_as_many_items_halve_the_interval():
    small, large = (
        first_view("thresholds.changes", **IDEAS[2], **{"bells.n": n}).metrics() for n in (20, 80)
    )
    wide, narrow = (found["auc_high"] - found["auc_low"] for found in (small, large))
    assert wide > 0.2
    assert narrow == pytest.approx(wide / 2, rel=0.1)


def test_resamples_vary_as_much_as_the_interval_says():
    ranking = two_bells(Bell(0.75, 1), Bell(-0.75, 1), 50)
    low, high = ranking.auc_interval()
    spread = np.std([other.auc for other in resamples(ranking, 400)])
    assert 2 * 1.96 * spread == pytest.approx(high - low, rel=0.15)


def test_choose_opens_on_the_least_cost_and_each_rule_has_its_own_tau():
    tab = first_view("thresholds.choose")
    taus = [tau for name, tau in tab.metrics().items() if name.startswith("tau_")]
    assert len(set(taus)) == 4
    assert "This is the τ for least cost. It was chosen" in tab.words()


def test_each_idea_has_its_own_question():
    tabs = [first_view("thresholds.changes", **idea) for idea in IDEAS]
    guides = [tab.view.guide_for(tab.settings) for tab in tabs]
    assert len({guide.question for guide in guides}) == len(IDEAS)
    assert all(len(f"{guide.question} {guide.first_step}") <= 130 for guide in guides)


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(("name", "raw"), SCREENS)
def test_a_simple_screen_stays_simple_and_offers_an_upload(name, raw, source):
    tab = first_view(f"thresholds.{name}", **raw, **{"scores.source": source})
    scene, main = tab.scene(), tab.view.controls(tab.settings.changed({"detail": False}), {})
    controls = outside_menus([*main, *scene.controls, *tab.view.tools(tab.settings, {})])
    assert len([panel for panel in scene.panels if panel.name != "scores"]) <= 3
    assert count_controls(controls) <= (6 if source == "typed" else 5)
    assert "upload" in {node["kind"] for node in elements(main)}
    assert tab.words()


@pytest.mark.parametrize("words", ["Bells", "Five points"])
def test_a_lesson_file_finds_the_buttons_of_the_examples(words):
    tab = Tab("thresholds.build")
    assert find_button(tab.view.controls(tab.settings, {}), words)
