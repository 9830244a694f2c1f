"""The formulas, sliders and keywords of each screen."""

import pytest

from kviz.experiment.catalogue import KERNEL_ENTRIES, KERNEL_LATEX
from kviz.finding.search import search
from kviz.lessons.screens import ListedScreen
from tests.topics import calm_screens
from tests.topics.calm_screens import opened, screens_of

SCREENS = [(name, {}) for name in screens_of("kernels")] + [
    ("kernels.trick", {"kernel": "gaussian"}),
    ("kernels.similarity", {"kernel": "polynomial"}),
    ("kernels.bumps", {"model": "svm"}),
    ("kernels.formula", {"formula": "max(1 - d, 0)"}),
    ("kernels.objects", {"objects.kind": "trees"}),
    ("kernels.objects", {"objects.kind": "graphs"}),
]


@pytest.mark.parametrize("detail", [False, True])
@pytest.mark.parametrize(("name", "changes"), SCREENS)
def test_every_displayed_formula_is_typeset(name, changes, detail):
    calm_screens.check_formulas_are_typeset(opened(name, detail=detail, **changes))


@pytest.mark.parametrize(("name", "changes"), SCREENS)
def test_a_simple_screen_names_the_ends_of_its_sliders(name, changes):
    calm_screens.check_sliders_name_their_ends(opened(name, **changes))


@pytest.mark.parametrize(("name", "changes"), SCREENS)
def test_a_drag_needs_no_new_formula(name, changes):
    calm_screens.check_sliders_keep_the_formulas(name, **changes)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("feature map", "kernels.trick"),
        ("kernel matrix", "kernels.similarity"),
        ("decision function", "kernels.bumps"),
        ("is my kernel valid", "kernels.formula"),
        ("DNA sequences", "kernels.objects"),
    ],
)
def test_a_students_words_find_the_screen(words, name):
    assert name in [found.name for found in search(words) if isinstance(found, ListedScreen)][:2]


@pytest.mark.parametrize("name", ["kernels.similarity", "kernels.bumps", "kernels.formula"])
def test_a_typed_formula_never_becomes_latex(name):
    def typing(formula):
        return calm_screens.formulas(opened(name, kernel="formula", formula=formula, detail=True))

    assert typing("exp(-d)") == typing("exp(-3 * d) + 1")


def test_every_built_in_kernel_shows_its_own_formula():
    for kernel in KERNEL_ENTRIES:
        if not kernel.is_typed:
            shown = calm_screens.formulas(opened("kernels.similarity", kernel=kernel.name))
            assert KERNEL_LATEX[kernel.name] in {formula.source for formula in shown}


def test_a_tab_without_a_boundary_describes_the_kernel_at_the_ends_of_sigma():
    (sigma,) = calm_screens.sliders(opened("kernels.similarity"))
    assert sigma["ends"] == ("narrow", "wide")
    assert (
        opened("kernels.similarity", sigma=0.1).metrics()["width"]
        < opened("kernels.similarity").metrics()["width"]
    )
