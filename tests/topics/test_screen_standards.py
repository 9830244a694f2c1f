"""Formulas are typeset and hold still, sliders name their ends, and accuracy is printed once."""

import pytest

from kviz.lessons.screens import screens
from kviz.stage.node_text import elements, plain
from kviz.stage.screen import Stages
from kviz.stage.typesetting import UNITS, typeset
from tests.helpers import first_view

PAGES = ("data", "thresholds", "features", "overfitting", "compare")
SCREENS = [name for name, screen in screens().items() if screen.page in PAGES]
VARIANTS = [
    ("thresholds.changes.order", {"change.transform": "round"}),
    *(("compare.others", {"others.model": name}) for name in ("forest", "boosted", "network")),
]
PHONE_WIDTH = 24  # em


def opened(name, changes=()):
    screen = screens()[name]
    stages = screen.view.screens
    stage = {stages.setting.name: screen.stage} if isinstance(stages, Stages) else {}
    return first_view(screen.view.name, **stage, **dict(changes))


def shown(tab):
    scene = tab.scene()
    words = [[panel.headline, panel.body] for panel in scene.panels]
    controls = [tab.view.controls(tab.settings, tab.data), scene.controls]
    return list(elements([scene.status, words, controls, tab.view.guide_for(tab.settings).explanation]))


def formulas(nodes):
    return [node["formula"] for node in elements(nodes) if node["kind"] == "math"]


def sliders(tab):
    return [node for node in shown(tab) if node["kind"] == "slider"]


@pytest.mark.parametrize("name", SCREENS)
def test_every_displayed_formula_is_typeset_and_fits_a_phone(name):
    boxes = [node for node in shown(opened(name)) if node.get("tone") == "formula"]
    assert boxes
    assert [plain(box) for box in boxes if not formulas(box)] == []
    for latex in formulas(shown(opened(name))):
        made = typeset(latex)
        assert not made.fault
        assert made.box[2] <= PHONE_WIDTH * UNITS, latex.source


@pytest.mark.parametrize("name", [name for name in SCREENS if name.startswith(("thresholds", "features"))])
def test_no_slider_changes_the_formulas(name):
    before = formulas(shown(opened(name)))
    for slider in sliders(opened(name)):
        for end in ("low", "high"):
            assert formulas(shown(opened(name, {slider["setting"]: slider[end]}))) == before


@pytest.mark.parametrize(("name", "changes"), [*((name, {}) for name in SCREENS), *VARIANTS])
def test_every_slider_of_a_simple_screen_names_its_ends(name, changes):
    for slider in sliders(opened(name, changes)):
        assert [1 <= len(end.split()) <= 3 for end in slider.get("ends", ())] == [True, True], slider[
            "setting"
        ]


@pytest.mark.parametrize(
    "name", ["thresholds.changes.order", "thresholds.changes.imbalance", "features.lift"]
)
def test_accuracy_is_printed_in_the_answer_or_in_a_panel_and_not_in_both(name):
    tab, full = opened(name), opened(name, {"detail": True}).metrics()
    number = f"{full.get('accuracy', full.get('test_accuracy')):.3f}"
    in_panels = any(number in tab.words(panel.name) for panel in tab.scene().panels)
    assert in_panels != (number in tab.words())
