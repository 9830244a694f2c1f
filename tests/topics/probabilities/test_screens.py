"""The formulas, sliders and keywords of each screen."""

import pytest

from kviz.finding.search import search
from kviz.lessons.screens import ListedScreen
from tests.topics import calm_screens
from tests.topics.calm_screens import opened, screens_of

SCREENS = [(name, {}) for name in screens_of("probabilities")] + [
    ("probabilities.platt", {"platt.fit": True}),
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
        ("calibration curve", "probabilities.routes.sigmoid"),
        ("warm start", "probabilities.routes.logistic"),
        ("predict_proba", "probabilities.routes.platt"),
        ("Brier score", "probabilities.routes.all"),
        ("maximum likelihood", "probabilities.platt"),
        ("sparsity", "probabilities.sparse"),
    ],
)
def test_a_students_words_find_the_screen(words, name):
    assert name in [found.name for found in search(words) if isinstance(found, ListedScreen)][:2]
