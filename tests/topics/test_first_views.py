"""Every tab asks one question, and opens simple. Each topic's own tests check that its example answers it."""

import pytest

from kviz.lessons.library import built_in
from kviz.stage.node_text import elements, plain, setting_of
from kviz.topics.registry import VIEWS
from tests.helpers import first_view

MOST_PANELS, MOST_CONTROLS = 3, 5
PLAYGROUND_PANELS, PLAYGROUND_CONTROLS = 6, 7  # one is the row of buttons that bring other data


def count_controls(nodes):
    """Each setting and each text box is one control, and so are the buttons that share a row."""
    found = list(elements(nodes))
    rows = [node for node in found if node["kind"] in ("row", "grid", "segments")]
    buttons = [node for node in found if node["kind"] in ("button", "upload")]
    groups = {
        next((id(row) for row in rows if any(button is c for c in row["children"])), id(button))
        for button in buttons
    }
    return len({setting_of(node) for node in found} - {None}) + len(groups)


def outside_menus(nodes):
    return [node for node in nodes if not (isinstance(node, dict) and node["kind"] in ("menu", "card"))]


@pytest.mark.parametrize("name", VIEWS)
def test_a_tab_opens_within_its_budget_of_panels_and_controls(name):
    tab = first_view(name)
    scene, view = tab.scene(), tab.view
    is_playground = name == "playground"
    tools = view.tools(tab.settings, {}) if view.tools else []
    controls = outside_menus(
        [*view.controls(tab.settings.changed({"detail": False}), {}), *scene.controls, *tools]
    )
    in_panels = [node for node in elements([[p.headline, p.body] for p in scene.panels]) if setting_of(node)]
    panels = [panel for panel in scene.panels if panel.name != "scores" or is_playground]
    assert len(panels) <= (PLAYGROUND_PANELS if is_playground else MOST_PANELS)
    assert count_controls([controls, in_panels]) <= (PLAYGROUND_CONTROLS if is_playground else MOST_CONTROLS)


@pytest.mark.parametrize("name", VIEWS)
def test_a_tab_asks_a_question_answers_it_and_leads_to_a_lesson(name):
    tab = first_view(name)
    guide = tab.view.guide_for(tab.settings)
    assert guide.question.endswith("?")
    assert len(f"{guide.question} {guide.first_step}") <= 130  # one line on a laptop
    assert len(plain(guide.explanation)) > 100
    assert guide.lesson in built_in()
    assert tab.words()
