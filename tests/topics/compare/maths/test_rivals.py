import numpy as np
import pytest
from scipy.special import expit

from kviz.data.generators import make_dataset
from kviz.topics.compare.maths import rivals

DATA = make_dataset("moons", n=60)
each_rival = pytest.mark.parametrize(
    "rival", [rivals.tree(3), rivals.forest(5), rivals.boosted(5, 2), rivals.network(3, 0.1)]
)


@each_rival
def test_a_score_is_the_vote_or_the_log_odds_that_scikit_learn_gives(rival):
    scores = rival.fit(DATA.X, DATA.y).decision_function(DATA.X)
    probability = rival.fitted_.predict_proba(rival.scaler_.transform(DATA.X))[:, 1]
    assert np.allclose(scores + 0.5, probability) or np.allclose(expit(scores), probability)


@each_rival
def test_the_surface_has_a_row_for_each_y(rival):
    surface = rival.fit(DATA.X, DATA.y).surface(np.array([-1.0, 0, 2]), np.array([-0.5, 1]))
    assert surface[0] == pytest.approx(rival.decision_function(np.array([[-1, -0.5], [0, -0.5], [2, -0.5]])))


@each_rival
def test_units_do_not_matter(rival):
    units = np.array([2.0**-40, 2.0**150])
    expected = rival.fit(DATA.X, DATA.y).decision_function(DATA.X)
    assert rival.fit(DATA.X * units, DATA.y).decision_function(DATA.X * units) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
def test_a_network_that_runs_out_of_steps_says_so():
    assert not rivals.network(3, 0.1).set_params(classifier__max_iter=2).fit(DATA.X, DATA.y).converged_
