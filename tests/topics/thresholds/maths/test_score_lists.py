import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from kviz.errors import KvizError
from kviz.topics.thresholds.maths.score_lists import Bell, edited, five_points, tied_scores, two_bells
from tests.rankings import labelled_scores


def test_two_bells_have_the_auc_that_theory_gives():
    ranking = two_bells(Bell(1, 2), Bell(-1, 0.5), 2000)
    assert ranking.auc == pytest.approx(norm.cdf(2 / np.hypot(2, 0.5)), abs=1e-3)
    assert Bell(1, 2).density(0.3) == pytest.approx(norm.pdf(0.3, 1, 2))


@given(labelled_scores(infinite=True))
def test_perfect_and_reversed_orders_reach_the_ends_even_through_ties(case):
    assert edited(case.ranking, [["perfect"]]).auc == 1
    assert edited(case.ranking, [["reversed"]]).auc == 0


def test_random_orders_keep_the_scores_and_average_one_half():
    shuffled = [edited(five_points(), [["random", seed]]) for seed in range(400)]
    assert {tuple(ranking.thresholds) for ranking in shuffled} == {tuple(five_points().thresholds)}
    assert np.mean([ranking.auc for ranking in shuffled]) == pytest.approx(0.5, abs=0.04)


@given(labelled_scores(infinite=True), st.data())
def test_a_moved_item_lands_at_its_place_and_no_other_score_changes(case, data):
    item, place = (data.draw(st.integers(0, len(case.y) - 1)) for _ in range(2))
    after = edited(case.ranking, [["move", item, place]])
    assert after.scores[after.order[place]] == after.scores[item]
    assert list(np.delete(after.scores, item)) == list(np.delete(case.scores, item))


def test_an_item_joins_a_tie_inside_it_and_leaves_it_at_the_edge():
    before = tied_scores()
    assert edited(before, [["move", 0, 3]]).scores[0] == 0.4
    assert 0.4 < edited(before, [["move", 4, 1]]).scores[4] < 0.9


@pytest.mark.parametrize(
    "step", [["move", 5, 0], ["flip", -1], ["flip", "0"], ["random", -1], [], 3, "perfect"]
)
def test_a_damaged_step_is_refused(step):
    with pytest.raises(KvizError, match="damaged"):
        edited(five_points(), [step])
