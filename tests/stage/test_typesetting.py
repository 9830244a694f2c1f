import re

import pytest

from kviz.errors import KvizError
from kviz.stage.nodes import math
from kviz.stage.protocol.nodes import Latex
from kviz.stage.typesetting import UNITS, as_text, check_amount, typeset
from kviz.stage.wire import split


def displayed(source):
    return typeset(Latex(source, is_displayed=True))


def test_the_outlines_fill_the_box():
    formula = displayed(r"\frac{a + b}{100}")
    numbers = [int(number) for number in re.findall(r"-?\d+", formula.glyphs)]
    left, top, width, height = formula.box
    assert (min(numbers[1::2]), max(numbers[1::2])) == pytest.approx((top, top + height), abs=0.05 * UNITS)
    assert left <= min(numbers[::2]) < max(numbers[::2]) <= left + width
    assert top < 0 < top + height
    assert formula.bars.count("M") == 1


def test_aligned_lines_stand_one_under_another():
    one, two = displayed("a = b"), displayed(r"\begin{aligned} a &= b \\ a &= b \end{aligned}")
    assert two.box[3] > 2 * one.box[3]
    assert two.box[2] < 1.3 * one.box[2]


@pytest.mark.parametrize(
    ("source", "cure"),
    [
        (r"\frac{a", "has its partner"),
        (r"x^", "no argument is missing"),
        (r"\left( x", "has its partner"),
        (r"\sigam^2", r"\sigam is not a known command"),
        (r"a & b", r"\begin{aligned}"),
        (r"\text{日本}", "outside the dollar signs"),
        (r"\newcommand{\a}{\a\a}\a", "cannot define a command"),
        ("x + " * 200, "600 characters"),
        ("x^{" * 30 + "x" + "}" * 30, "nested too deeply"),
        (r"\underbrace{x\hspace{9999em}x}", "A space or a rule in it is too large"),
        ("W" * 100, "too large for a screen"),
    ],
)
def test_a_formula_that_cannot_be_set_gets_a_cure(source, cure):
    formula = displayed(source)
    assert cure in formula.fault
    assert not formula.glyphs


@pytest.mark.parametrize("sources", [["x"] * 61, ["x^{" * 8 + "x" + "}" * 8] * 6])
def test_too_much_mathematics_is_refused(sources):
    check_amount([Latex(source, is_displayed=False) for source in sources[:4]])
    with pytest.raises(KvizError, match="Split it in two"):
        check_amount([Latex(source, is_displayed=False) for source in sources])


def test_a_formula_is_not_sent_again_when_the_number_beside_it_changes():
    before, after = (split({"controls": [math(r"\sigma ="), number]}) for number in ("1", "2"))
    assert b"glyphs" in after.to_bytes()
    assert b"glyphs" not in after.to_bytes(held=before.names)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\frac{TP}{TP + FN}", "(TP/(TP + FN))"),
        (r"\Big\| x \Big\|^2", "‖x‖^2"),
        (r"\Big\{ \sqrt{a + 1} \Big\}", "{√(a + 1)}"),
    ],
)
def test_a_formula_reads_as_one_line_of_text(source, text):
    assert as_text(Latex(source, is_displayed=False)) == text


def test_the_sign_of_a_number_is_not_spaced_as_a_subtraction():
    widths = [typeset(Latex(source, is_displayed=False)).box[2] for source in ("y = -1", "y = {-1}")]
    assert widths[0] == pytest.approx(widths[1], abs=10)
