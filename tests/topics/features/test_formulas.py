"""A fitted formula is typeset, with its weights outside the LaTeX."""

import pytest

from kviz.kernels.transforms import TRANSFORMS
from kviz.stage.node_text import plain
from kviz.stage.protocol.nodes import Latex
from kviz.stage.typesetting import typeset
from kviz.topics.features.formulas import fitted_formula, latex_of
from kviz.topics.features.maths.curve_features import FEATURES


def test_the_formula_reads_as_arithmetic():
    written = plain(fitted_formula("f(x)", [-1.5, 0.25], ["x₁²", "log x₂"], -2))
    assert written == r"f(x) = −1.5·x_1^2 + 0.25·\log x_2 − 2"
    assert plain(fitted_formula("f(x)", [], [])) == "f(x) = 0"


@pytest.mark.parametrize("label", [feature.label for feature in (*TRANSFORMS.values(), *FEATURES.values())])
def test_every_feature_can_be_typeset(label):
    assert latex_of(label).isascii()
    assert not typeset(Latex(latex_of(label), False)).fault
