"""What is particular to the formulas and sliders of these screens."""

import pytest

from kviz.experiment.catalogue import KERNEL_ENTRIES
from tests.topics.listed_screens import formulas, opened, sliders


@pytest.mark.parametrize("name", ["kernels.similarity", "kernels.bumps", "kernels.formula"])
def test_a_typed_formula_never_becomes_latex(name):
    def typing(formula):
        return formulas(opened(name, kernel="formula", formula=formula, detail=True))

    assert typing("exp(-d)") == typing("exp(-3 * d) + 1")


def test_every_built_in_kernel_shows_its_own_formula():
    for kernel in KERNEL_ENTRIES:
        if not kernel.is_typed:
            shown = formulas(opened("kernels.similarity", kernel=kernel.name))
            assert kernel.latex in {formula.source for formula in shown}


def test_a_tab_without_a_boundary_describes_the_kernel_at_the_ends_of_sigma():
    (sigma,) = sliders(opened("kernels.similarity"))
    assert sigma["ends"] == ("narrow", "wide")
    assert (
        opened("kernels.similarity", sigma=0.1).metrics()["width"]
        < opened("kernels.similarity").metrics()["width"]
    )
