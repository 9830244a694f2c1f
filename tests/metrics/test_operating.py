from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kviz.errors import KvizError
from kviz.metrics import operating
from kviz.metrics.ranking import Ranking
from tests.rankings import labelled_scores

cases = labelled_scores(infinite=True)
tenths = st.integers(1, 10).map(lambda k: Fraction(k, 10))


def exhaustive(case, merit, allowed=lambda *counts: True):
    """The counts at the highest τ of greatest merit, or None if no τ is allowed."""
    return max((c for c in case.exact_counts() if allowed(*c)), key=lambda c: merit(*c), default=None)


def found(case, rule, *arguments):
    ranking = case.ranking
    row = rule(ranking, *map(float, arguments))
    return [ranking.table[cell][row] for cell in ("tp", "fp", "fn", "tn")]


@pytest.mark.parametrize(
    ("rule", "merit"),
    [
        (operating.row_of_best_f_measure, lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn)),
        (operating.row_of_best_accuracy, lambda tp, fp, fn, tn: tp + tn),
        (operating.row_of_best_youden, lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn)),
    ],
    ids=["F", "accuracy", "J"],
)
@given(cases)
def test_the_best_tau_is_that_of_an_exhaustive_search(rule, merit, case):
    assert found(case, rule) == exhaustive(case, merit)


@given(cases, tenths, tenths)
def test_the_least_cost_is_that_of_an_exhaustive_search(case, a, b):
    assert found(case, operating.row_of_least_cost, a, b) == exhaustive(
        case, lambda tp, fp, fn, tn: -a * fp - b * fn
    )


@given(cases, tenths)
def test_a_required_recall_is_met_with_the_best_precision(case, least):
    best = exhaustive(case, lambda tp, fp, *_: tp / (tp + fp), lambda tp, fp, fn, tn: tp >= least * (tp + fn))
    assert found(case, operating.row_with_recall, least) == best


@given(cases, tenths)
def test_a_required_precision_is_met_with_the_best_recall_or_refused(case, least):
    best = exhaustive(case, lambda tp, *_: tp, lambda tp, fp, *_: tp and tp >= least * (tp + fp))
    if best:
        assert found(case, operating.row_with_precision, least) == best
    else:
        with pytest.raises(KvizError, match="No τ reaches precision"):
            found(case, operating.row_with_precision, least)


@given(labelled_scores(weighted=True), tenths, tenths)
def test_no_roc_vertex_lies_above_the_line_of_least_cost(case, a, b):
    ranking, costs = case.ranking, (float(a), float(b))
    height = ranking.table["recall"] - operating.equal_cost_slope(ranking, *costs) * ranking.table["fpr"]
    assert height[operating.row_of_least_cost(ranking, *costs)] == pytest.approx(height.max(), abs=1e-9)


@given(cases)
def test_the_tau_of_a_row_gives_that_row(case):
    ranking = case.ranking
    rows = list(range(np.inf in case.scores, len(ranking.tp)))
    assert list(ranking.rows([operating.tau_of(ranking, row) for row in rows])) == rows


def test_a_chosen_tau_is_a_round_number_inside_its_gap():
    assert operating.tau_of(Ranking([1, 0], [0.4371, 0.3712]), 1) == 0.4


def test_predicting_nothing_can_be_the_most_accurate():
    assert operating.row_of_best_accuracy(Ranking([0, 0, 1, 0], [4, 3, 2, 1])) == 0
