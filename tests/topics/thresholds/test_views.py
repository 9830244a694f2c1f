import numpy as np
import pytest
from sklearn import metrics

from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.userdata import File
from kviz.metrics.delong import compare_auc
from kviz.metrics.ranking import Ranking
from kviz.stage.still import still
from kviz.stage.wire import pack
from tests.helpers import Tab

approx = pytest.approx
FIVE = {"scores.source": "five"}
STATES = [
    ("build", {}),
    ("pairs", {"pairs.item": 1, "pairs.draws": 30}),
    ("choose", {}),
    *(("changes", {"change.transform": name}) for name in ("shift", "cube", "squash", "negate", "round")),
    *(("changes", {"change.idea": idea}) for idea in ("imbalance", "sample", "paired")),
]


def tab_of(name, raw=(), typed=None):
    if typed is None:
        return Tab(f"thresholds.{name}", raw)
    return Tab(f"thresholds.{name}", {**dict(raw), "scores.source": "typed"}, {"thresholds.typed": typed})


def drag(tab, item, *heights):
    for phase, y in zip(["start", *["move"] * (len(heights) - 2), "end"], heights, strict=True):
        tab.act("place", phase=phase, ids=[item], y=y)
    return tab


def as_table(**columns):
    return "\n".join(
        [",".join(columns), *(",".join(map(str, row)) for row in zip(*columns.values(), strict=True))]
    )


def test_each_step_of_the_list_is_told_as_up_right_or_diagonal():
    ties = as_table(label=[1, 1, 0, 0, 1, 0], score=[3, 2, 2, 2, 1, 0])
    told = {tau: tab_of("build", {"tau": tau}, ties).words() for tau in (4, 3, 2, 0)}
    assert "above every score" in told[4]
    assert "up by 1/3" in told[3]
    assert "diagonally, up by 1/3 and right by 2/3" in told[2]
    assert "right by 1/3" in told[0]


def test_a_drag_is_one_edit_and_dragging_back_is_none():
    tab = drag(tab_of("build", FIVE), 0, 2.5, 4.5, 0.5, 1.5)
    assert (tab.metrics()["auc"], tab.data["thresholds.edits"][0]["steps"]) == (1, [["move", 0, 1]])
    assert "thresholds.edits" not in drag(tab_of("build", FIVE), 0, 2.5, 0.5, 2.5).data


def test_a_long_list_holds_still_while_an_item_is_dragged_across_tau():
    tab = tab_of("build", {"scores.source": "bells"})
    before = tab.scene().row(0)
    tab.act("place", phase="start", ids=[0], y=12.5).act("place", phase="move", ids=[0], y=3.5)
    after = tab.scene().row(0)
    assert (after["top"], after["tp"]) == (before["top"], before["tp"] + 1)


def test_edits_stay_with_their_own_list():
    tab = tab_of("build", FIVE).act("order", value="reversed")
    assert tab.metrics()["auc"] == 0
    assert "Edited" in tab.words("scores")
    tab.raw["scores.source"] = "ties"
    assert tab.metrics()["auc"] == 15 / 24


def test_the_last_item_of_a_class_cannot_be_flipped():
    tab = tab_of("build", FIVE).act("flip", ids=[0])
    with pytest.raises(KvizError, match="only positive"):
        tab.act("flip", ids=[1])


def test_the_list_shows_the_items_around_tau_however_long_it_is():
    tab = tab_of("build", {"scores.source": "bells", "bells.n": 5000, "tau": 1})
    scene = tab.scene()
    traces = still(scene.panel("list").figure, scene.row(1))["data"]
    scores = next(trace for trace in traces if trace.get("textposition") == "middle left")
    in_view = [float(text) for text, y in zip(scores["text"], scores["y"], strict=True) if 0 < y < 16]
    assert in_view == approx([1] * 16, abs=0.01)
    assert in_view[7] >= 1 >= in_view[8]


def test_the_costliest_items_are_marked_at_their_points_on_the_surface():
    tab = tab_of("pairs")
    experiment = run(tab.settings, {})
    f, y = experiment.rankings["test"].scores, experiment.points.test.y
    lost = ((f[:, None] - f) * y[:, None] < 0) & (y[:, None] != y)
    first = next(t for t in tab.scene().panel("surface").figure["data"] if t.get("text") == ["1"])
    assert tab.metrics()["lost_1"] == lost.sum(axis=1).max()
    assert [*first["x"], *first["y"]] == list(experiment.points.test.X[lost.sum(axis=1).argmax()])


def test_a_shift_moves_accuracy_and_leaves_auc():
    found = tab_of("changes", {"change.shift": 5}).metrics()
    assert (found["auc_after"], found["accuracy"]) == (found["auc_before"], 0.5)
    assert found["accuracy_before"] > 0.9


def test_squashing_that_rounds_scores_together_is_blamed_on_the_computer():
    tab = tab_of("changes", {"change.transform": "squash", "tau": 55}, as_table(label=[1, 0], score=[60, 50]))
    assert tab.metrics()["auc_after"] == 0.5
    assert "computer's own rounding" in tab.words()


def test_the_paired_test_uses_the_rows_that_have_both_scores():
    y, a, b = [1, 1, 1, 0, 0, 0, 1], [0.9, 0.4, 0.7, 0.5, 0.1, 0.3, 0.8], [0.2, 0.6, 0.95, 0.5, 0.4, 0.9, ""]
    tab = tab_of(
        "changes", {"change.idea": "sample", "typed.score": "a", "tau": 0.5}, as_table(label=y, a=a, b=b)
    )
    assert tab.metrics()["z"] == approx(compare_auc(Ranking(y[:6], a[:6]), Ranking(y[:6], b[:6])).z)
    assert "the same 6 of the 7 rows" in tab.words()


def test_the_example_with_ties_parts_ap_from_the_trapezoid():
    found = tab_of("changes", {"change.idea": "sample", "scores.source": "ties"}).metrics()
    assert found["trapezoid"] > found["ap"] + 0.1


@pytest.mark.parametrize(
    ("apart", "split", "words"),
    [(False, "test", "same test points"), (True, "train", "on the training points")],
)
def test_best_f_is_chosen_on_the_points_that_the_sentence_names(apart, split, words):
    tab = tab_of("choose", {"choose.apart": apart})
    ranking, tab.raw["tau"] = run(tab.settings, {}).rankings[split], tab.metrics()["tau_f_measure"]
    precision, recall, _ = metrics.precision_recall_curve(ranking.positive, ranking.scores)
    best = np.max(2 * precision * recall / (precision + recall))
    assert metrics.f1_score(ranking.positive, ranking.scores >= tab.raw["tau"]) == approx(best)
    assert words in tab.words()


def test_a_precision_out_of_reach_offers_no_tau():
    found = tab_of("choose", typed=as_table(label=[0, 1, 0], score=[0.9, 0.5, 0.1])).metrics()
    assert "tau_recall" in found
    assert "tau_precision" not in found


def test_a_typed_table_asks_which_class_is_positive_and_never_flips():
    tab = tab_of(
        "build", typed=as_table(label=["ill", "ill", "well", "well", "well"], score=[0.9, 0.4, 0.6, 0.3, 0.1])
    )
    assert "positive?" in tab.words("question")
    tab.act("rescore", value=["typed.positive", "well"])
    assert (tab.metrics()["auc"], tab.metrics()["ap"]) == approx((1 / 6, 8 / 15))
    assert "well" in tab.scene().panel("scores").title


def test_an_unusable_upload_is_refused():
    with pytest.raises(KvizError, match=r"not loaded.*one class"):
        tab_of("build").act("scores", file=File("same.csv", b"label,score\n0,0.1\n0,0.2\n0,0.7"))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "scores",
    [
        ["inf", "inf", 1, "-inf"],
        ["inf", "-inf", "-inf", "inf"],
        [0.3] * 4,
        [1e300, -1e300, 0.5, 1e-300],
        [0.9, 0.1],
    ],
    ids=str,
)
@pytest.mark.parametrize("detail", [True, False])
def test_every_tab_draws_awkward_scores(scores, detail):
    y = [1, 0, 1, 0][: len(scores)]
    auc = Ranking(y, np.array(scores, dtype=float)).auc
    for name, raw in STATES:
        tab = tab_of(
            name,
            {"typed.score": "score", "typed.label": "label", "detail": detail, **raw},
            as_table(label=y, score=scores),
        )
        scene, found = tab.scene(), tab.metrics()
        assert found.get("auc_before", found.get("auc", auc)) == auc
        assert np.isfinite(scene.sweep.range).all()
        assert {len(column) for column in scene.sweep.columns.values()} == {len(scene.sweep.thresholds) + 1}
        assert tab.words()
        assert pack([scene, tab.view.controls(tab.settings, tab.data)])


def test_an_edit_to_a_typed_list_does_not_fall_on_new_scores_in_the_same_order():
    tab = Tab(
        "thresholds.build",
        {"scores.source": "typed"},
        {"thresholds.typed": "label,score\n1,9\n1,7\n0,5\n0,1"},
    )
    assert tab.act("order", value="reversed").metrics()["auc"] == 0
    tab.data["thresholds.typed"] = "label,score\n1,40\n1,30\n0,20\n0,10"
    assert tab.metrics()["auc"] == 1
