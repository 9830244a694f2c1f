import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, Ridge

from kviz.errors import KvizError
from kviz.topics.margins.maths.representer import OnePoint


@pytest.mark.parametrize("lam", [0.1, 2, 10])
@pytest.mark.parametrize("x", [(2, 1), (0.5, -3), (-1, 0)])
def test_ridge_and_the_lasso_match_scikit_learn(x, lam):
    problem = OnePoint(np.array(x, dtype=float), lam)
    assert problem.ridge == pytest.approx(Ridge(lam, fit_intercept=False).fit([x], [1]).coef_)
    lasso = Lasso(lam / 2, fit_intercept=False, tol=1e-12, max_iter=10_000).fit([x], [1])
    assert problem.lasso == pytest.approx(lasso.coef_, abs=1e-6)


@given(st.floats(-5, 5))
def test_w_perp_leaves_the_score_alone_and_adds_its_square_to_the_penalty(length):
    problem = OnePoint(np.array([2.0, 1]), 0.5)
    w = problem.ridge + length * problem.across
    assert problem.outside(w) == pytest.approx(length)
    assert problem.error(w) == pytest.approx(problem.error(problem.ridge))
    assert problem.ridge_penalty(w) == pytest.approx(problem.ridge_penalty(problem.ridge) + 0.5 * length**2)


def test_the_lasso_gains_by_leaving_the_span():
    problem = OnePoint(np.array([2.0, 1]), 0.5)
    inside = problem.lasso - problem.outside(problem.lasso) * problem.across
    assert problem.error(inside) == pytest.approx(problem.error(problem.lasso))
    assert problem.lasso_penalty(inside) > 1.1 * problem.lasso_penalty(problem.lasso)


def test_the_origin_spans_nothing():
    with pytest.raises(KvizError, match="origin"):
        OnePoint(np.zeros(2), 1)
