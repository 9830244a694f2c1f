import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from kviz.errors import KvizError
from kviz.practice.kinds import KINDS
from kviz.practice.kinds.plane import equals, tex
from kviz.stage.node_text import elements
from tests.practice.plane_checks import check_arithmetic, check_formulas, check_variants, own_problems, tab_of


def dot(x, other):
    return sum(Fraction(a) * Fraction(b) for a, b in zip(x, other, strict=True))


def polynomial(x, other, degree, offset):
    inner, c = dot(x, other), Fraction(offset)
    return (inner + c) ** degree, inner**degree + c, inner**degree, inner + c


def gaussian(x, other, sigma):
    squared = math.dist(x, other) ** 2
    exponents = (squared / sigma, squared / (2 * sigma**2), squared / sigma**2, math.dist(x, other) / sigma)
    return [math.exp(-exponent) for exponent in exponents]


def features(x, powers, degree, offset):
    """Multiplies the kernel out, by choosing one of its three terms from each of the M brackets."""
    chosen = [terms for terms in product("12c", repeat=degree) if [*map(terms.count, "12")] == powers]
    weight, bare = sum(offset ** terms.count("c") for terms in chosen), x[0] ** powers[0] * x[1] ** powers[1]
    return math.sqrt(weight) * bare, weight * bare, bare


def score(first, second, third, alphas, bias, x, degree, offset):
    values = [polynomial(point, x, degree, offset)[0] for point in (first, second, third)]
    dots = [dot(point, x) for point in (first, second, third)]
    total = dot(alphas, values)
    return total + bias, total, dot(map(abs, alphas), values) + bias, dot(alphas, dots) + bias


def ridge(first, second, lam, degree, offset):
    X = (first, second)
    K = np.array([[float(polynomial(a, b, degree, offset)[0]) for a in X] for b in X])
    A = K + lam * np.eye(2)
    without_lam = np.linalg.pinv(K) @ [1, -1]
    return np.linalg.solve(A, [1, -1])[0], without_lam[0], 1 / A[0, 0], np.linalg.solve(A, [1, 1])[0]


EXPECTED = {function.__name__: function for function in (polynomial, gaussian, features, score, ridge)}


def column(tab, panel, place):
    table = next(node for node in elements(tab.scene().panel(panel).body) if node["kind"] == "table")
    return [row[place] for row in table["rows"]]


def check_picture(name, givens, problem):
    tab = tab_of(problem)
    if name == "features":
        printed = [float(cell.replace("−", "-")) for cell in column(tab, "terms", 1)]
        assert pytest.approx(problem.answer, rel=1e-3) in printed
    elif name == "ridge":
        alphas = [cell["value"] for cell in column(tab, "shares", 1)[:2]]
        assert pytest.approx(problem.answer, rel=1e-4, abs=1e-9) in alphas
    elif name == "score":
        marks = tab.scene().panel("profile").figure["data"][1:]
        points = (givens[key] for key in ("first", "second", "third"))
        values = [polynomial(point, givens["x"], givens["degree"], givens["offset"])[0] for point in points]
        assert sorted(y for trace in marks for y in trace["y"]) == pytest.approx(sorted(map(float, values)))
    else:
        assert tab.metrics()["kernel"] == pytest.approx(problem.answer)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_answer_and_the_slips_agree_with_another_calculation(name):
    check_variants(name, EXPECTED[name])


def test_the_answers_agree_with_scikit_learn():
    for seed in range(20):
        x, other, sigma = KINDS["gaussian"].givens(seed).values()
        assert KINDS["gaussian"].variant(seed).answer == pytest.approx(
            rbf_kernel([x], [other], 1 / sigma).item()
        )
        *X, lam, degree, offset = KINDS["ridge"].givens(seed).values()
        K = polynomial_kernel(X, degree=degree, gamma=1, coef0=offset)
        fitted = KernelRidge(alpha=lam, kernel="precomputed").fit(K, [1, -1])
        assert KINDS["ridge"].variant(seed).answer == pytest.approx(fitted.dual_coef_[0])


@pytest.mark.parametrize("name", EXPECTED)
def test_the_formulas_fit_and_the_picture_agrees(name):
    for seed in range(4):
        check_formulas(KINDS[name].variant(seed))
        check_picture(name, KINDS[name].givens(seed), KINDS[name].variant(seed))


@pytest.mark.parametrize("name", EXPECTED)
def test_own_numbers_get_a_true_solution_and_picture(name):
    for givens, problem in own_problems(name):
        assert problem.answer == pytest.approx(float(EXPECTED[name](**givens)[0]), rel=1e-4, abs=1e-9)
        check_arithmetic(problem)
        if name == "score" and len({alpha > 0 for alpha in givens["alphas"]}) == 1:
            with pytest.raises(KvizError, match="both classes"):
                problem.picture.still_panels()
        else:
            check_picture(name, givens, problem)


@pytest.mark.parametrize(
    ("powers", "offset", "words"), [("2 1", "1", "at most M"), ("1 0", "0", "exactly M")]
)
def test_a_feature_that_the_kernel_lacks_is_refused(powers, offset, words):
    with pytest.raises(KvizError, match=words):
        KINDS["features"].own({"x": "1 2", "powers": powers, "degree": "2", "offset": offset})


def test_a_rounded_number_is_never_called_equal():
    assert (equals(0.1 + 0.2, -3), equals(1, 1 / 3), equals(1e-20)) == ("=", r"\approx", r"\approx")
    assert (tex(-0.00001234), tex(1.5e9)) == ("-0.00001234", r"(1.5 \cdot 10^{9})")
