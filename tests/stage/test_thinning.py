"""What is sent of a long table is small, and still exact."""

import zlib

import numpy as np
import pytest
from scipy.spatial import KDTree

from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Panel, Scene
from kviz.stage.sweep import sweep_of
from kviz.stage.thinning import PIXELS, thinned_scene
from kviz.stage.traces import line
from kviz.stage.wire import split
from tests.helpers import scene_of, unpack

RANDOM = np.random.RandomState(0)
Y = RANDOM.rand(20_000) < 0.3
SCORES = RANDOM.randn(len(Y)) + Y


def table_scene(view, scores, **settings):
    table = "label,score\n" + "\n".join(
        f"{int(y)},{score!r}" for y, score in zip(Y, scores.tolist(), strict=True)
    )
    return scene_of(view, {"thresholds.typed": table}, **{"scores.source": "typed", **settings})


@pytest.mark.slow
@pytest.mark.parametrize("is_settled", [True, False])
@pytest.mark.parametrize(("direction", "sign"), [("high", 1), ("low", -1)])
def test_every_row_that_is_sent_is_exact_between_its_two_scores(direction, sign, is_settled):
    scores, tau = SCORES.round(4), 0.12345
    scene = table_scene("thresholds.choose", scores, **{"scores.direction": direction})
    sweep = thinned_scene(scene, tau, is_settled=is_settled).sweep
    assert len(sweep.thresholds) in (range(300, 850) if is_settled else range(50, 130))
    assert sign * tau > sign * sweep.gaps.next_scores[sweep.row(tau)]
    for row, (last, following) in enumerate(
        zip(sweep.thresholds, sweep.gaps.next_scores[1:], strict=False), 1
    ):
        for typed in (last, np.nextafter(following, last)):
            predicted = sign * scores >= sign * typed
            assert sweep.row(typed) == row
            assert (sweep.columns["tp"][row], sweep.columns["fp"][row]) == (
                predicted[Y].sum(),
                (predicted & ~Y).sum(),
            )


def test_a_short_list_is_sent_whole():
    scene = scene_of()
    thinned = thinned_scene(scene, 0.0, is_settled=True)
    np.testing.assert_equal(unpack(split(thinned).to_bytes()), unpack(split(scene).to_bytes()))


def test_a_drag_can_stop_all_along_the_slider_and_the_curve():
    scores = np.exp(2 * SCORES)  # most of them lie under a hundredth of the slider
    scene = Scene(panels=[], areas=[], sweep=sweep_of(Ranking(Y, scores), centred=False))
    sweep = thinned_scene(scene, 1.0, is_settled=True).sweep
    assert max(np.diff(sweep.columns[name]).max() for name in ("recall", "fpr")) < 0.01
    gap_widths = sweep.gaps.next_scores - sweep.thresholds
    assert gap_widths.max() < np.ptp(sweep.range) / 150


def test_a_thinned_curve_stays_within_a_pixel_and_keeps_the_tau_of_each_vertex():
    ranking = Ranking(Y, np.where(np.abs(SCORES) < 0.3, 0, SCORES))  # with one long tie
    scene = Scene(panels=[measures.roc_panel(ranking, ""), measures.pr_panel(ranking, "")], areas=[])
    for pair in zip(scene.panels, thinned_scene(scene, 0.0, is_settled=True).panels, strict=True):
        whole, thinned = (next(t for t in panel.figure["data"] if "taus" in t["meta"]) for panel in pair)
        places, kept = (np.column_stack([trace["x"], trace["y"]]) for trace in (whole, thinned))
        assert len(kept) < len(places) / 3
        assert KDTree(kept).query(places)[0].max() < 1.2 / PIXELS
        np.testing.assert_equal(places[np.isin(whole["meta"]["taus"], thinned["meta"]["taus"])], kept)


def test_a_line_keeps_its_breaks():
    x = np.linspace(0, 1, 5000)
    y = np.where(np.arange(5000) == 2501, np.nan, 0.0)
    scene = Scene(panels=[Panel(name="a", figure=figure([line(x, y)], axis("", (0, 1))))], areas=[])
    (trace,) = thinned_scene(scene, 0.0, is_settled=True).panels[0].figure["data"]
    (gap,) = np.flatnonzero(np.isnan(trace["y"]))
    assert trace["x"][[0, gap - 1, gap + 1, -1]].tolist() == x[[0, 2500, 2502, -1]].tolist()


def test_a_cell_under_the_pointer_is_a_real_pair_from_that_place():
    scene = Scene(panels=[measures.pairs_panel(Ranking(Y, SCORES), np.arange(len(Y)), "")], areas=[])
    cells = thinned_scene(scene, 0.0, is_settled=True).panels[0].figure["layout"]["meta"]["cells"]
    for ids, scores, members in zip((cells["x"], cells["y"]), cells["scores"], (~Y, Y), strict=True):
        assert members[ids].all()
        np.testing.assert_equal(SCORES[ids], scores)
        assert np.mean(SCORES[members] > scores[PIXELS // 4]) == pytest.approx(0.25, abs=1 / PIXELS)


@pytest.mark.slow
@pytest.mark.parametrize("tab", ["build", "pairs", "changes", "choose"])
def test_a_tab_with_a_long_table_is_a_small_answer(tab):
    scene = thinned_scene(table_scene(f"thresholds.{tab}", SCORES, detail=True), 0.0, is_settled=True)
    assert len(zlib.compress(split(scene).to_bytes(), 1)) < 300_000


def test_the_rows_around_the_next_change_of_the_counts_are_sent():
    scene = scene_of(n=200, n_test=2000, split="train")
    sweep = thinned_scene(scene, 0.0, is_settled=False).sweep
    predicted = sweep.columns["tp"] + sweep.columns["fp"]
    row = sweep.row(0.0)
    for count in (predicted[row] - 1, predicted[row]):
        before = np.flatnonzero(predicted == count)[-1]
        assert sweep.gaps.next_scores[before] == sweep.thresholds[before]
