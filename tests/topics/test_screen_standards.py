"""Formulas are typeset and hold still, sliders name their ends, and accuracy is printed once."""

import pytest

from kviz.lessons.screens import screens
from kviz.stage.node_text import elements, plain
from kviz.stage.typesetting import UNITS, typeset
from tests.topics.listed_screens import all_elements, formulas, opened, sliders

SCREENS = [
    *((name, {}) for name in screens()),
    ("thresholds.changes.order", {"change.transform": "round"}),
    *(("compare.others", {"others.model": name}) for name in ("forest", "boosted", "network")),
    ("kernels.trick", {"kernel": "gaussian"}),
    ("kernels.similarity", {"kernel": "polynomial"}),
    ("kernels.bumps", {"model": "svm"}),
    ("kernels.formula", {"formula": "max(1 - d, 0)"}),
    ("kernels.objects", {"objects.kind": "trees"}),
    ("kernels.objects", {"objects.kind": "graphs"}),
    ("margins.soft", {"margin.kind": "hard"}),
    ("margins.losses.squared", {"loss.far": True}),
    ("margins.losses.squared", {"loss.compare": True}),
    ("margins.representer", {"span.penalty": "lasso"}),
    ("probabilities.platt", {"platt.fit": True}),
]
PHONE_WIDTH = 24  # em


@pytest.mark.parametrize(("name", "changes"), SCREENS)
def test_every_displayed_formula_is_typeset_and_fits_a_phone(name, changes):
    for detail in (False, True):
        tab = opened(name, detail=detail, **changes)
        boxes = [node for node in all_elements(tab) if node.get("tone") == "formula"]
        assert [plain(box) for box in boxes if all(node["kind"] != "math" for node in elements(box))] == []
        for made in map(typeset, formulas(tab)):
            assert not made.fault
            assert made.box[2] <= PHONE_WIDTH * UNITS, made.source


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "changes"), [one for one in SCREENS if not one[0].startswith(("compare", "overfitting"))]
)
def test_a_drag_needs_no_new_formula(name, changes):
    tab = opened(name, **changes)
    for slider in sliders(tab):
        for end in (slider["low"], min(slider["high"], 200)):
            assert formulas(opened(name, **changes | {slider["setting"]: end})) == formulas(tab), slider[
                "setting"
            ]


@pytest.mark.parametrize(("name", "changes"), SCREENS)
def test_a_simple_screen_names_the_ends_of_its_sliders_and_has_no_second_name_for_one(name, changes):
    tab = opened(name, **changes)
    for slider in sliders(tab):
        lengths = [len(end.split()) for end in slider.get("ends", ())]
        assert [1 <= length <= 3 for length in lengths] == [True, True], slider["setting"]
    assert [node for node in all_elements(tab) if node["kind"] == "twin"] == []


@pytest.mark.parametrize(
    "name", ["thresholds.changes.order", "thresholds.changes.imbalance", "features.lift"]
)
def test_accuracy_is_printed_in_the_answer_or_in_a_panel_and_not_in_both(name):
    tab, full = opened(name), opened(name, detail=True).metrics()
    number = f"{full.get('accuracy', full.get('test_accuracy')):.3f}"
    in_panels = any(number in tab.words(panel.name) for panel in tab.scene().panels)
    assert in_panels != (number in tab.words())
