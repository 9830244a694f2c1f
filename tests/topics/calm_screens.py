"""Checks of a screen's formulas and sliders, which the tests of several topics share."""

from kviz.lessons.screens import screens
from kviz.stage.node_text import elements
from kviz.stage.screen import Stages
from kviz.stage.typesetting import typeset
from tests.helpers import first_view


def screens_of(page):
    return [name for name, screen in screens().items() if screen.page == page]


def opened(name, **changes):
    screen = screens()[name]
    stages = screen.view.screens
    stage = {stages.setting.name: screen.stage} if isinstance(stages, Stages) else {}
    return first_view(screen.view.name, **stage, **changes)


def all_elements(tab):
    scene = tab.scene()
    panels = [[panel.headline, panel.body] for panel in scene.panels]
    explanation = tab.view.guide_for(tab.settings).explanation
    controls = [tab.view.controls(tab.settings, tab.data), scene.controls]
    return list(elements([explanation, controls, scene.status, panels]))


def formulas(tab):
    return {node["formula"] for node in all_elements(tab) if node["kind"] == "math"}


def sliders(tab):
    return [node for node in all_elements(tab) if node["kind"] == "slider"]


def check_formulas_are_typeset(tab):
    boxes = [node for node in all_elements(tab) if node.get("tone") == "formula"]
    assert [box for box in boxes if not any(node["kind"] == "math" for node in elements(box))] == []
    assert [fault for formula in formulas(tab) if (fault := typeset(formula).fault)] == []


def check_sliders_name_their_ends(tab):
    for slider in sliders(tab):
        assert [1 <= len(end.split()) <= 3 for end in slider.get("ends", ())] == [True, True], slider[
            "setting"
        ]
    assert [node for node in all_elements(tab) if node["kind"] == "twin"] == []


def check_sliders_keep_the_formulas(name, **changes):
    tab = opened(name, **changes)
    before = formulas(tab)
    for slider in sliders(tab):
        for end in (slider["low"], min(slider["high"], 200)):
            assert formulas(opened(name, **changes | {slider["setting"]: end})) == before, slider["setting"]
