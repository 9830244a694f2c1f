"""Opens a screen by its name in Topics, and reads its formulas and sliders."""

from kviz.lessons.screens import screens
from kviz.stage.node_text import elements
from kviz.stage.screen import Stages
from tests.helpers import first_view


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
