import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from kviz.metrics.ranking import Ranking
from kviz.topics.thresholds.maths.rescoring import average_precisions, reweighted, transformed, trapezoid_area
from tests.rankings import labelled_scores

approx = pytest.approx
Y = np.repeat([1, 0], 100)
BELLS = Ranking(Y, np.random.RandomState(0).randn(200) + 1.5 * Y - 0.75)


@pytest.mark.parametrize("name", ["shift", "cube", "squash"])
def test_a_rising_function_of_the_scores_changes_no_curve(name):
    after = transformed(BELLS, name)
    assert not np.allclose(after.scores, BELLS.scores)
    assert (after.auc, after.average_precision) == (BELLS.auc, BELLS.average_precision)


def test_a_shift_ruins_accuracy_at_a_fixed_tau():
    assert transformed(BELLS, "shift", 5).at(0).accuracy == 0.5 < BELLS.at(0).accuracy


@given(labelled_scores(infinite=True))
def test_negating_gives_one_minus_the_auc(case):
    assert transformed(case.ranking, "negate").auc == approx(1 - case.ranking.auc)


def test_rounding_turns_pairs_into_ties_and_reverses_none():
    before, after = BELLS.pairs, transformed(BELLS, "round", 2).pairs
    assert after.tied > before.tied
    assert after.in_order < before.in_order
    assert after.out_of_order < before.out_of_order


def test_rounded_scores_equal_the_numbers_that_are_typed():
    assert list(transformed(Ranking([1, 0], [0.71, -0.32]), "round", 0.1).scores) == [0.7, -0.3]


@given(labelled_scores(infinite=True), st.floats(0.001, 0.999))
def test_imbalance_leaves_roc_alone_and_sets_the_baseline_of_pr(case, share):
    before, after = case.ranking.table, reweighted(case.ranking, share).table
    assert after["fpr"] == approx(before["fpr"])
    assert after["recall"] == approx(before["recall"])
    assert (after["precision"][-1], after["accuracy"][0]) == approx((share, 1 - share))


def test_reweighting_is_repeating_the_negatives():
    repeats = np.where(Y, 1, 9)
    repeated = metrics.average_precision_score(np.repeat(Y, repeats), np.repeat(BELLS.scores, repeats))
    assert reweighted(BELLS, 0.1).average_precision == approx(repeated)
    assert average_precisions(BELLS, [0.1, 0.5]) == approx([repeated, BELLS.average_precision])


@given(labelled_scores())
def test_the_trapezoid_area_is_what_scikit_learn_would_give(case):
    precision, recall, _ = metrics.precision_recall_curve(case.y, case.scores)
    assert trapezoid_area(case.ranking) == approx(metrics.auc(recall, precision))


def test_the_trapezoid_flatters_constant_scores():
    assert trapezoid_area(Ranking([1] * 2 + [0] * 8, [0.3] * 10)) == approx(0.6)
