"""What is particular to the keywords, formulas and sliders of these screens."""

import pytest

from kviz.finding.search import search
from kviz.lessons.screens import ListedScreen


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
