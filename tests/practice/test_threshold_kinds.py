"""The kinds of problem about thresholds, against exact fractions that are counted item by item."""

import math
import random
import re
from fractions import Fraction
from functools import cache

import pytest

from kviz.errors import KvizError
from kviz.practice.kinds import KINDS, counting, curves
from kviz.stage import markdown
from kviz.stage.typesetting import UNITS, typeset
from tests.helpers import Tab

NAMES = [kind.name for kind in (*counting.KINDS, *curves.KINDS)]
CELLS = ("tp", "fp", "fn", "tn")
every_kind = pytest.mark.parametrize("name", NAMES)


def share(above, below):
    return Fraction(above) / below if below else None


def cells(positives, negatives, tau):
    tp, fp = (sum(score >= tau for score in scores) for scores in (positives, negatives))
    return tp, fp, len(positives) - tp, len(negatives) - fp


# Each of these gives the answer and then the slips, with None for what is undefined.
def counts(cell, **given):
    found = dict(zip(CELLS, cells(**given), strict=True))
    return found.pop(cell), *found.values()


def precision(**given):
    tp, fp, fn, tn = cells(**given)
    return share(tp, tp + fp), share(tp, tp + fn), share(tp + tn, tp + fp + fn + tn)


def recall(**given):
    p, r, accuracy = precision(**given)
    return r, p, accuracy


def f1(**given):
    p, r, _ = precision(**given)
    harmonic = 2 / (1 / p + 1 / r) if r else 0
    return harmonic, None if p is None else (p + r) / 2, harmonic / 2


def ppv(sensitivity, specificity, prevalence):
    true, false = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    return true / (true + false), sensitivity, sensitivity / (sensitivity + 1 - specificity), true


def tau_recall(positives, negatives, required):
    tau = sorted(positives)[-math.ceil(required * len(positives))]
    higher, lower = [x for x in positives if x > tau], [x for x in positives if x < tau]
    among_all = sorted(positives + negatives)[len(lower) - len(positives)]
    return tau, min(higher, default=None), max(lower, default=None), among_all


def tau_cost(positives, negatives, taus, cost_fp, cost_fn):
    def best(of_fp, of_fn):
        mistakes = {tau: cells(positives, negatives, tau)[1:3] for tau in taus}
        costs = {tau: fp * of_fp + fn * of_fn for tau, (fp, fn) in mistakes.items()}
        cheapest = [tau for tau in costs if costs[tau] == min(costs.values())]
        return cheapest[0] if len(cheapest) == 1 else None, min(costs.values())

    tau, cost = best(cost_fp, cost_fn)
    return tau, best(cost_fn, cost_fp)[0], cost


def roc_vertex(positives, negatives, tau, rate):
    score = max((x for x in positives + negatives if x < tau), default=None)
    if score is None:
        return (None,)
    asked, other = (positives, negatives) if rate == "recall" else (negatives, positives)
    after, other_after, _, _ = cells(asked, other, score)
    wrong_step = cells(asked, other, tau)[0] + (score not in asked)
    size = len(asked)
    return (
        share(after, size),
        share(other_after, len(other)),
        share(wrong_step, size),
        share(after, size + len(other)),
    )


def pairs_won(positives, negatives, tie=Fraction(1, 2)):
    return sum(tie if p == n else p > n for p in positives for n in negatives)


def auc(positives, negatives):
    won, pairs, items = (
        pairs_won(positives, negatives),
        len(positives) * len(negatives),
        len(positives + negatives),
    )
    return (
        share(won, pairs),
        share(pairs_won(negatives, positives), pairs),
        share(2 * won, items * (items - 1)),
    )


def auc_ties(positives, negatives):
    right, reverse, _ = auc(positives, negatives)
    pairs = len(positives) * len(negatives)
    return right, *(share(pairs_won(positives, negatives, tie), pairs) for tie in (1, 0)), reverse


REFERENCES = {
    reference.__name__.replace("_", "-"): reference
    for reference in (counts, precision, recall, f1, ppv, tau_recall, tau_cost, roc_vertex, auc, auc_ties)
}


def exact(given):
    if isinstance(given, list):
        return [exact(one) for one in given]
    return given if isinstance(given, str) else Fraction(given).limit_denominator(10**6)


def expected(name, givens):
    return REFERENCES[name](**{key: exact(given) for key, given in givens.items()})


@cache
def variants(name):
    drawn = [KINDS[name].givens(seed) for seed in range(200)]
    return [(givens, KINDS[name].solve(**givens)) for givens in drawn]


def check_arithmetic(solution):
    """Each "=" between numbers is exact, and each "≈" is right to four decimals. Returns how many there are."""
    line = (
        solution.replace(r"\times", "*").replace("×", "*").replace("−", "-").replace(r"\frac{1}{2}", "(1/2)")
    )
    line = re.sub(r"\\frac{([^{}]*)}{([^{}]*)}", r"((\1)/(\2))", line)
    found = re.findall(r"([\d(][\d.()*/+\- ]*) ([=≈]) (\d+(?:\.\d+)?)(?=\$|[.,](?!\d))", line)
    for left, sign, right in found:
        error = abs(eval(re.sub(r"[\d.]+", r"Fraction('\g<0>')", left)) - Fraction(right))
        assert error == 0 if sign == "=" else 0 < error <= Fraction(1, 20_000), (left, sign, right)
    return len(found)


def check_formulas(problem):
    for latex in markdown.formulas(problem.solution):
        formula = typeset(latex)
        assert not formula.fault
        assert formula.box[2] <= 22 * UNITS, latex.source


def check_picture(name, givens, problem):
    picture = problem.picture
    assert [panel.name for panel in picture.still_panels()] == picture.panels
    shown = Tab(picture.view, picture.settings, picture.data).metrics()
    if name == "tau-recall":
        assert picture.settings["tau"] == problem.answer
        assert shown["recall"] >= givens["required"]
    elif name == "tau-cost":
        assert picture.settings["tau"] == problem.answer
        assert shown["cost"] == pytest.approx(expected(name, givens)[2])
    else:
        metric = (
            givens.get("cell") or givens.get("rate") or {"f1": "f_measure", "auc-ties": "auc"}.get(name, name)
        )
        assert shown[metric] == pytest.approx(problem.answer)


@every_kind
def test_the_answer_and_the_slips_are_those_of_exact_fractions(name):
    for givens, problem in variants(name):
        found = [problem.answer, *(slip.value for slip in problem.slips)]
        assert found == pytest.approx(list(map(float, expected(name, givens))), abs=1e-12)
        assert check_arithmetic(problem.solution) or name == "counts"


@every_kind
def test_variants_differ_and_are_not_trivial(name):
    assert len({problem.text for _, problem in variants(name)}) > 80
    for givens, problem in variants(name):
        scores = givens.get("positives", []) + givens.get("negatives", [])
        assert not {givens.get("tau"), *givens.get("taus", [])} & set(scores)
        assert (len(set(scores)) < len(scores)) == (name == "auc-ties")
        assert 0 < problem.answer < (math.inf if name == "counts" else 1)


def test_f1_is_right_from_a_rounded_precision_and_recall():
    for givens, problem in variants("f1"):
        p, r, _ = (round(float(measure), 2) for measure in expected("precision", givens))
        low, high = problem.range_around(problem.answer)
        assert low <= round(2 * p * r / (p + r), 2) <= high


def test_no_other_threshold_costs_less_than_the_answer():
    for givens, problem in variants("tau-cost"):
        every_tau = [step / 20 for step in range(1, 20, 2)]
        assert expected("tau-cost", givens | {"taus": every_tau})[2] == problem.slips[1].value


def test_ppv_is_worked_with_whole_people():
    for givens, _ in variants("ppv"):
        sensitivity, specificity, prevalence = map(exact, givens.values())
        assert 1000 * prevalence * sensitivity % 1 == 1000 * (1 - prevalence) * specificity % 1 == 0


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("counts", {"cell": "tp"}, "positives with a score of at least τ: 3 and 2. So TP = 2."),
        ("counts", {"cell": "fp"}, "negatives with a score of at least τ: 2. So FP = 1."),
        ("counts", {"cell": "fn"}, "positives with a score below τ: −1. So FN = 1."),
        ("counts", {"cell": "tn", "tau": "0"}, "negatives with a score below τ: there are none. So TN = 0."),
        ("roc-vertex", {"rate": "fpr"}, "is 0. It belongs to 2 negatives, so the curve goes to the right."),
        (
            "roc-vertex",
            {"rate": "fpr", "tau": "3"},
            "1 positive and 1 negative, so the curve goes up and to the",
        ),
        ("auc", {}, "The positive at 2 is above 2 negatives, and ties with 1."),
    ],
)
def test_a_solution_says_which_items_count(name, typed, words):
    assert (
        words in KINDS[name].own({"positives": "3 2 -1", "negatives": "2 0 0", "tau": "2"} | typed).solution
    )


@every_kind
def test_formulas_fit_a_phone_and_the_picture_agrees(name):
    for givens, problem in variants(name)[:3]:
        check_formulas(problem)
        check_picture(name, givens, problem)


def typed_at_random(one, chance, pool):
    if one.options:
        return chance.choice(list(one.options))
    if one.low > 0:
        numbers = (one.low, 0.1, 0.3, 0.5, 0.875, 0.999, 1, 3, one.high)
        return f"{chance.choice([number for number in numbers if one.low <= number <= one.high]):f}"
    fewest, most = one.count or (1, 1)
    return " ".join(chance.choices(pool, k=chance.choice([fewest, min(3, most), most])))


@every_kind
def test_own_numbers_get_a_true_solution_or_a_reason(name):
    kind, chance, solved = KINDS[name], random.Random(name), []
    pools = (
        ["0", "1"],
        ["-1", "1"],
        ["5"],
        ["-1000", "-0.25", "0", "0.001", "0,5", "1/2", "70%", "2", "1000"],
    )
    for _ in range(150):
        pool = chance.choice(pools)
        typed = {one.name: typed_at_random(one, chance, pool) for one in kind.inputs}
        givens = {one.name: one.read(typed[one.name]) for one in kind.inputs}
        answer, *slips = expected(name, givens)
        if answer is None:
            with pytest.raises(KvizError, match=r"undefined|no single answer|at its end"):
                kind.own(typed)
            continue
        problem = kind.own(typed)
        assert problem.answer == pytest.approx(answer)
        defined = [float(slip) for slip in slips if slip is not None]
        assert all(pytest.approx(slip.value) in defined for slip in problem.slips)
        check_arithmetic(problem.solution)
        solved.append((givens, problem))
    check_formulas(max((problem for _, problem in solved), key=lambda problem: len(problem.solution)))
    for givens, problem in solved[:8]:
        check_picture(name, givens, problem)
