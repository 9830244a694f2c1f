"""Each column of the paired test has its own direction, and the second is never picked unseen."""

import pytest
from sklearn.metrics import roc_auc_score

from kviz.shell.links import link
from kviz.stage.node_text import elements, plain
from tests.helpers import first_view
from tests.topics.thresholds.test_sentences import PAIRED, noisy
from tests.topics.thresholds.test_views import as_table, tab_of

(Y, HIGH), (_, LOW), (_, WEAK) = noisy(200, 1.6), noisy(200, -1.6, seed=1), noisy(200, 0.6, seed=2)


def paired(raw=(), **columns):
    return tab_of("changes", PAIRED | {"tau": 0.1} | dict(raw), as_table(label=Y, **columns))


def make_positive(tab, end):
    (button,) = (e for e in elements(tab.scene().controls) if e["kind"] == "button" and plain(e) == end)
    tab.raw, tab.data = button["patch"].applied_to(tab.raw, tab.data)


def test_markers_that_point_opposite_ways_are_each_read_their_own_way():
    tab = paired(a=HIGH, b=LOW)
    assert tab.metrics()["auc"] == pytest.approx(roc_auc_score(Y, HIGH))
    assert tab.metrics()["second_auc"] == pytest.approx(roc_auc_score(Y, -LOW))
    assert "no clear difference" in tab.words()
    assert "Positive means high a and low b." in tab.words()
    fixed = link(tab.view, tab.settings, tab.data)["fixed"]
    assert (fixed["scores.second"], fixed["scores.second_direction"]) == ("b", "low")


def test_turning_the_first_column_leaves_the_second():
    tab = paired({"scores.direction": "low"}, a=LOW, b=HIGH)
    assert "Positive means low a and high b." in tab.words()


def test_a_column_that_is_the_wrong_way_round_gets_no_verdict():
    second = paired(a=HIGH, b=LOW)
    make_positive(second, "high")
    assert second.metrics()["second_auc"] == pytest.approx(roc_auc_score(Y, LOW))
    for name, tab in (("a", paired({"scores.direction": "high"}, a=LOW, b=HIGH)), ("b", second)):
        assert f"{name} may be the wrong way round" in tab.words()
        assert "difference" not in tab.words()


def test_among_several_columns_the_user_chooses_the_second():
    tab = paired(a=HIGH, b=LOW, c=WEAK)
    assert "choose a second column" in tab.words()
    assert "p_value" not in tab.metrics()
    tab.raw["scores.second"] = "c"
    assert "a has a higher AUC than c" in tab.words()


def test_a_chosen_direction_stays_with_its_column():
    tab = paired({"scores.second": "b"}, a=HIGH, b=LOW, c=WEAK)
    make_positive(tab, "low")
    tab.raw["scores.second"] = "c"
    assert "high a and high c" in tab.act("second", setting="scores.second", value="c").words()

    swapped = paired(a=HIGH, b=LOW)
    make_positive(swapped, "low")
    swapped.raw |= {"typed.score": "b", "scores.direction": "low"}
    assert "low b and high a" in swapped.words()


def test_columns_that_share_only_one_class_are_not_compared():
    table = as_table(label=[1, 0, 1, 0, 0], a=[0.9, 0.2, 0.7, 0.3, ""], b=[0.8, "", 0.6, "", 0.1])
    assert "no paired test" in str(tab_of("changes", PAIRED, table).scene().panel("interval").body)


def example(n):
    return first_view("thresholds.changes", **{"change.idea": "paired", "bells.n": n})


def test_the_example_shows_a_difference_that_becomes_clear_with_more_items():
    few, many = example(20), example(200)
    assert few.words().startswith("There is no clear difference. Model A has a higher AUC than Model B")
    assert many.words().startswith("There is a clear difference.")
    assert few.metrics()["second_auc"] == pytest.approx(many.metrics()["second_auc"], abs=0.04)
    assert "with noise added" in few.words("interval")


def test_the_intervals_can_overlap_when_the_difference_is_clear():
    found = example(80).metrics()
    assert found["p_value"] < 0.01
    assert found["second_auc_high"] > found["auc_low"]


def test_the_simple_screen_compares_two_columns_and_a_link_names_the_second():
    tab = paired({"detail": False}, a=HIGH, b=WEAK)
    assert tab.metrics()["second_auc"] == pytest.approx(roc_auc_score(Y, WEAK))
    assert link(tab.view, tab.settings, tab.data)["fixed"]["scores.second"] == "b"


def test_a_table_with_one_column_gets_no_invented_rival():
    tab = paired(a=HIGH)
    assert "second_auc" not in tab.metrics()
    assert "needs two scores" in tab.words("interval")


def test_links_and_steps_from_before_the_stage_still_show_the_test():
    earlier = paired({"change.idea": "sample"}, a=HIGH, b=WEAK)
    assert earlier.metrics()["p_value"] == paired(a=HIGH, b=WEAK).metrics()["p_value"]
