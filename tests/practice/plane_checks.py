"""Checks that the kinds about kernels and margins share."""

import math
import re

import numpy as np
import pytest

from kviz.errors import KvizError
from kviz.practice.kinds import KINDS
from kviz.stage.markdown import formulas
from kviz.stage.typesetting import UNITS, typeset
from tests.helpers import Tab

_AS_PYTHON = (
    (r"\\cdot", "*"),
    (r"\\alpha.*", "unknown"),
    (r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)"),
    (r"\^\{(-?\d+)\}", r"**(\1)"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / (\2))"),
    (r"(\d)!", r"factorial(\1)"),
    (r"\\,", "*"),
    (r"\^", "**"),
    (r"\\|&", ""),
)
_FUNCTIONS = {
    "sqrt": math.sqrt,
    "exp": lambda z: math.exp(min(z, 700)),
    "max": max,
    "factorial": math.factorial,
}


def _number_in(side):
    """None for a side with symbols."""
    for pattern, replacement in _AS_PYTHON:
        side = re.sub(pattern, replacement, side)
    return None if re.search(r"[a-zA-Z]", re.sub("|".join(_FUNCTIONS), "", side)) else eval(side, _FUNCTIONS)


def check_arithmetic(problem, rounding=None):
    """Each = between printed numbers is true, and each ≈ is true to within `rounding`."""
    checked = 0
    for formula in formulas(problem.solution):
        parts = re.split(r"(=|\\approx)", re.sub(r"\\(begin|end)\{aligned\}|\\\\ &", "", formula.source))
        rows = [[_number_in(piece) for piece in side.split(r"\\")] for side in parts[::2]]
        for left, sign, right in zip(rows, parts[1::2], rows[1:], strict=False):
            if None not in (left[-1], right[0]):
                checked += 1
                if limit := 1e-9 if sign == "=" else rounding:
                    assert left[-1] == pytest.approx(right[0], rel=limit, abs=limit), formula.source
    assert checked


def check_variants(name, expected):
    """`expected` takes the givens, and gives the answer and then each slip."""
    seen = set()
    for seed in range(300):
        givens = KINDS[name].givens(seed)
        problem = KINDS[name].solve(**givens)
        seen.add(problem.text + problem.question)
        numbers = [problem.answer, *(slip.value for slip in problem.slips)]
        assert numbers == pytest.approx([float(number) for number in expected(**givens)]), givens
        low, high = problem.range_around(problem.answer)
        assert low <= round(problem.answer, 2 if problem.tolerance else 4) <= high
        if seed < 60:
            check_arithmetic(problem, rounding=1e-4)
    assert len(seen) > 30


def check_formulas(problem):
    for formula in formulas(problem.text + " " + problem.solution):
        outlines = typeset(formula)
        assert not outlines.fault
        assert outlines.box[2] <= 22 * UNITS, formula.source


def tab_of(problem):
    picture = problem.picture
    assert [panel.name for panel in picture.still_panels()] == list(picture.panels)
    return Tab(picture.view, picture.settings, picture.data)


def own_problems(name, count=40):
    """The givens and the problem for typed numbers of all sorts, without those that are refused."""
    random, kind, found = np.random.RandomState(0), KINDS[name], []

    def typed(one):
        if one.options:
            return random.choice(list(one.options))
        usual = (0, 0, 1, -1, 2) if one.is_whole else (0, 0, 1, -1, 2, 0.1, -0.7, 1 / 3, 0.004)
        allowed = [number for number in (*usual, one.low, one.high) if one.low <= number <= one.high]
        return " ".join(
            f"{number:.10f}" for number in random.choice(allowed, one.count[0] if one.count else 1)
        )

    for _ in range(count):
        texts = {one.name: typed(one) for one in kind.inputs}
        try:
            found.append(({one.name: one.read(texts[one.name]) for one in kind.inputs}, kind.own(texts)))
        except KvizError:
            continue
    assert len(found) >= count / 4
    return found
