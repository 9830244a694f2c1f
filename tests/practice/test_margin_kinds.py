import math
from fractions import Fraction

import pytest
from sklearn.metrics import hinge_loss

from kviz.errors import KvizError
from kviz.practice.kinds import KINDS
from kviz.stage.node_text import plain
from tests.practice.plane_checks import check_arithmetic, check_formulas, check_variants, own_problems, tab_of


def slack(w, b, x, label):
    y, dot = int(label), sum(Fraction(a) * Fraction(c) for a, c in zip(w, x, strict=True))
    return [max(1 - margin, 0) for margin in (y * (dot + b), -y * (dot + b), y * dot)]


def width(w, b):
    norm = math.hypot(*w)
    return 2 / norm, 1 / norm, 2 / norm**2


def c_lambda(known, amount):
    exact = Fraction(str(amount))
    return 1 / (2 * exact), 1 / exact, 2 / exact, exact / 2


def platt(a, b, f):
    return [(1 + math.tanh(z / 2)) / 2 for z in (a * f + b, -a * f - b, a * f, f)]


EXPECTED = {"slack": slack, "width": width, "c-lambda": c_lambda, "platt": platt}


def check_picture(name, givens, problem):
    tab = tab_of(problem)
    if name == "c-lambda":
        lam, cost = (problem.picture.settings[key] for key in ("lam", "margin.c"))
        assert ((lam, cost) if givens["known"] == "C" else (cost, lam)) == (problem.answer, givens["amount"])
        penalty, soft = (plain(panel.body[-1]) for panel in problem.picture.still_panels())
        assert penalty == soft
        return
    wanted = {"width": problem.answer} if name == "width" else {"b": givens["b"]}
    if name == "slack":
        wanted |= {"total_slack": problem.answer, "w1": givens["w"][0], "w2": givens["w"][1]}
    elif name == "platt":
        wanted["a"] = givens["a"]
    shown = tab.metrics()
    assert {key: shown[key] for key in wanted} == pytest.approx(wanted, rel=1e-4, abs=1e-8)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_answer_and_the_slips_agree_with_another_calculation(name):
    check_variants(name, EXPECTED[name])


def test_the_slack_is_the_hinge_loss_of_scikit_learn():
    for seed in range(30):
        w, b, x, label = KINDS["slack"].givens(seed).values()
        y, f = int(label), w[0] * x[0] + w[1] * x[1] + b
        assert KINDS["slack"].variant(seed).answer == 2 * hinge_loss([y, -y], [f, -y])


@pytest.mark.parametrize("name", EXPECTED)
def test_the_formulas_fit_and_the_picture_agrees(name):
    for seed in range(4):
        check_formulas(KINDS[name].variant(seed))
        check_picture(name, KINDS[name].givens(seed), KINDS[name].variant(seed))


@pytest.mark.parametrize("name", EXPECTED)
def test_own_numbers_get_a_true_solution_and_picture(name):
    for givens, problem in own_problems(name, count=25):
        assert problem.answer == pytest.approx(float(EXPECTED[name](**givens)[0]), abs=1e-9)
        check_arithmetic(problem)
        check_picture(name, givens, problem)


def test_every_drawn_score_is_on_the_axis_of_the_sigmoid():
    low, high = KINDS["platt"].variant(0).picture.still_panels()[0].figure["layout"]["xaxis"]["range"]
    assert all(low < KINDS["platt"].givens(seed)["f"] < high for seed in range(100))


@pytest.mark.parametrize("name", ["slack", "width"])
def test_weights_of_zero_are_refused(name):
    with pytest.raises(KvizError, match="w is 0"):
        KINDS[name].own({"w": "0 0", "b": "1", "x": "1 1", "label": "1"})
