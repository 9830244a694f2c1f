"""What the page says is true, and what the user did stays with its own list."""

import numpy as np
import pytest
from scipy.special import expit

from kviz.experiment.userdata import File
from kviz.metrics.operating import tau_of
from kviz.metrics.ranking import Ranking
from kviz.stage.node_text import plain
from kviz.stage.sweep import sweep_of
from kviz.topics.data.scores import build as score_scene
from kviz.topics.thresholds.maths.rescoring import transformed
from kviz.topics.thresholds.phrases import shortened_pair
from tests.helpers import Tab
from tests.topics.thresholds.test_views import FIVE, as_table, tab_of

PAIRED = {"change.idea": "paired", "typed.label": "label", "typed.score": "a"}
COLUMNS = {"typed.label": "label", "typed.score": "score"}


def noisy(count, gap, seed=0):
    y = np.arange(count) % 2
    return y, np.random.RandomState(seed).randn(count) + gap * y


def rules_of(tab):
    scene = tab.scene()
    rows = scene.panel("rules").body[0]["rows"]
    return [[plain(cell, scene.row(tab.raw.get("tau", 0))) for cell in cells] for cells in rows]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["dense", "saturated"])
def test_a_rules_printed_tau_gives_its_printed_recall(kind):
    y, f = noisy(50_000 if kind == "dense" else 400, gap=1.5)
    f = f if kind == "dense" else expit(8 * f + 26)
    tab = tab_of("choose", COLUMNS, as_table(label=y, score=f))
    for recall in (0.31, 0.55, 0.8, 0.97):
        tab.raw["choose.recall"] = recall
        *rules, _ = rules_of(tab)
        for _, tau, _, printed, *_ in (rule for rule in rules if rule[1] != "none"):
            assert np.mean(f[y == 1] >= float(tau.replace("−", "-"))) == pytest.approx(
                float(printed), abs=5.1e-4
            )
    tab.raw["tau"] = tab.metrics()["tau_recall"]
    assert rules_of(tab)[-1][1:] == rules[3][1:]
    assert f"τ = {rules[3][1]}" in tab.words("scores")


@pytest.mark.parametrize("scores", [[1, 2, 3, 600], [0.1, 0.5, 0.7, 0.9], [-1, 0, 1, 2], [0.3] * 4])
def test_the_home_of_a_table_is_not_a_score(scores):
    assert sweep_of(Ranking([0, 1, 0, 1], scores), centred=False).home not in scores


def test_every_row_of_nearly_equal_scores_has_a_tau():
    ranking = Ranking([1, 0, 1], 1 - np.array([0, 1, 4]) * 2.0**-53)
    assert [ranking.rows(tau_of(ranking, row)) for row in range(4)] == [0, 1, 2, 3]


def test_small_costs_are_told_apart():
    tab = tab_of("choose", {**FIVE, "choose.fp": 0.001, "choose.fn": 0.003})
    assert {rule[-1] for rule in rules_of(tab)} == {"0.001", "0.003"}


def test_a_tie_between_thresholds_is_reported():
    tab = tab_of("choose", FIVE)
    tab.raw["tau"] = tab.metrics()["tau_accuracy"]
    assert "Another τ ties for best accuracy" in tab.words()
    tab = tab_of("choose", {**COLUMNS, "tau": 0.5}, as_table(label=[1, 1, 0, 0], score=[0.9, 0.8, 0.2, 0.1]))
    assert "best F" in tab.words()
    assert "ties" not in tab.words()


def test_a_best_tau_that_predicts_one_class_says_so():
    tab = tab_of("choose", COLUMNS, as_table(label=[0, 0, 1, 0], score=[0.9, 0.8, 0.2, 0.1]))
    tab.raw["tau"] = tab.metrics()["tau_accuracy"]
    assert "every item is negative" in tab.words()


def test_rounding_sends_halves_up():
    assert "AUC falls from 0.833 to 0.667" in tab_of("changes", {**FIVE, "change.transform": "round"}).words()
    assert list(transformed(Ranking([1, 0, 1], [0.15, 0.25, -0.25]), "round", 0.1).scores) == [0.2, 0.3, -0.2]


@pytest.mark.parametrize(
    ("scores", "words"),
    [([0.1, 0.2, -3], "AUC rises from 0.500 to 0.750"), ([0.1, 0.2, 0], "AUC stays at 0.500")],
)
def test_new_ties_do_not_always_lower_auc(scores, words):
    raw = {**COLUMNS, "change.transform": "round", "tau": 0.05}
    assert words in tab_of("changes", raw, as_table(label=[1, 0, 0], score=scores)).words()


def test_tau_is_not_called_above_every_score_while_shifted_scores_reach_it():
    assert "above every score" not in tab_of("changes", {**FIVE, "tau": 1.2}).words()
    assert "above every score" in tab_of("changes", {**FIVE, "tau": 2}).words()


@pytest.mark.parametrize(("share", "word"), [(0.05, "a higher"), (0.25, "the same"), (0.5, "a lower")])
def test_accuracy_is_compared_with_always_negative(share, word):
    tab = tab_of("changes", {**FIVE, "change.idea": "imbalance", "change.share": share})
    assert tab.words().endswith(f"“negative” has {word} accuracy.")


def test_imbalance_leaves_a_perfect_ap():
    tab = tab_of("build", FIVE).act("order", value="perfect")
    assert (
        "AP stays at 1.000"
        in Tab("thresholds.changes", {**FIVE, "change.idea": "imbalance"}, tab.data).words()
    )


def test_both_aucs_and_their_difference_come_from_the_same_rows():
    (y, a), (_, b) = noisy(60, gap=2), noisy(60, gap=1, seed=1)
    found = tab_of("changes", PAIRED, as_table(label=y, a=a, b=[*b[:40], *[""] * 20])).metrics()
    assert found["auc"] == Ranking(y[:40], a[:40]).auc
    assert found["difference"] == pytest.approx(found["auc"] - found["second_auc"])


@pytest.mark.parametrize(
    ("count", "gaps", "seed", "words"),
    [
        (400, (0, 2), 1, "clear difference. b has a higher AUC than a."),
        (400, (1, 1), 1, "no clear difference"),
        (400, (1, 1), 0, "This is a tie"),
        (18, (1, 9), 1, "weak evidence"),
    ],
)
def test_a_difference_is_as_sure_as_its_evidence(count, gaps, seed, words):
    (y, a), (_, b) = noisy(count, gaps[0]), noisy(count, gaps[1], seed)
    assert words in tab_of("changes", {**PAIRED, "tau": 1.5}, as_table(label=y, a=a, b=b)).words()


def test_an_interval_without_width_is_not_called_certain():
    y, a = noisy(40, gap=50)
    assert "cannot show how much" in tab_of("changes", PAIRED, as_table(label=y, a=a)).words()


@pytest.mark.parametrize("ending", ["", "_on_the_test_set"])
def test_long_names_stay_different(ending):
    old, new = shortened_pair(f"predicted_probability_old{ending}", f"predicted_probability_new{ending}")
    assert ("old" in old, "new" in new) == (True, True)


def test_a_column_is_not_compared_with_itself():
    tab = tab_of(
        "changes", {"change.idea": "sample", **COLUMNS, "scores.source": "typed", "scores.second": "score"}
    )
    assert tab.metrics()["difference"] != 0
    assert "compare with rival" in plain(tab.scene().controls)


def test_each_list_keeps_its_edits_and_is_restored_alone():
    tab = tab_of("build", FIVE).act("order", value="reversed")
    tab.raw["scores.source"] = "ties"
    assert tab.view.tools(tab.settings, tab.data)[-1] is None
    assert tab.act("order", value="perfect").metrics()["auc"] == 1
    restore = tab.view.tools(tab.settings, tab.data)[-1]
    tab.raw, tab.data = restore["patch"].applied_to(tab.raw, tab.data)
    assert tab.metrics()["auc"] == 15 / 24
    tab.raw.update(FIVE)
    assert tab.metrics()["auc"] == 0


def test_a_slot_with_a_single_entry_opens():
    (entry,) = tab_of("build", FIVE).act("order", value="reversed").data["thresholds.edits"]
    assert Tab("thresholds.build", FIVE, {"thresholds.edits": entry}).metrics()["auc"] == 0


def test_a_chosen_pair_stays_with_its_list():
    tab = tab_of("pairs", FIVE).act("pick", ids=[0, 3])
    assert "out of order" in tab.words("chosen")
    tab.raw["scores.source"] = "ties"
    assert "Click a cell" in tab.words("chosen")


def test_old_column_choices_do_not_block_a_new_typed_table():
    old = {"typed.score": "rival", "typed.label": "truth", "typed.positive": "ill"}
    assert tab_of("build", old, as_table(label=[1, 0, 1], score=[0.9, 0.2, 0.7])).metrics()["auc"] == 1


@pytest.mark.parametrize(
    ("sample", "words"),
    [
        (noisy(400, gap=-1), "negatives score higher. Make low values positive"),
        (([1, 0, 1, 0], [0.1, 0.2, 0.6, 0.7]), "This could be chance. Make low"),
        (([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1]), "87.5% of pairs, if a tie counts ½. This could be chance."),
    ],
)
def test_the_score_table_says_how_sure_it_is(sample, words):
    file = File("s.csv", as_table(label=sample[0], score=sample[1]).encode())
    raw = {"scores.file": "s.csv", "scores.label": "label", "scores.score": "score"}
    tab = Tab("data", raw, {"scores.file": file})
    scene = score_scene(tab.settings, tab.data)
    assert words in plain(scene.status, scene.row(0.5))
