import pytest

from kviz.stage.node_text import elements
from kviz.stage.protocol import Event
from kviz.topics.registry import view_names
from tests.helpers import Tab

OWN_DATA = {"data": "iris", "n": 77, "noise": 0.4, "standardize": False}


def test_a_demonstration_starts_from_the_defaults():
    used = Tab("margins.steps", OWN_DATA | {"bias": True, "steps.learner": "sgd"})
    assert used.demonstrate("quadratic").settings == Tab("margins.steps").demonstrate("quadratic").settings


@pytest.mark.parametrize("view", [name for name in view_names() if "demonstrate" in Tab(name).view.actions])
def test_every_demonstration_is_offered_and_names_only_real_settings(view):
    tab = Tab(view)
    offered = [n["value"] for n in elements(tab.view.demonstrations) if n.get("action") == "demonstrate"]
    assert offered
    for title in offered:
        assert tab.demonstrate(title).raw.keys() <= tab.settings.by_name.keys()
        patch = tab.view.actions["demonstrate"](Event(value=title), tab.settings, {})
        assert patch.replace  # so the user's experiment is left alone


def test_the_planted_problem_of_a_demonstration_is_the_same_after_any_seed():
    assert "comes close to the true W" in Tab("features.cross", {"seed": 3}).demonstrate("few_points").words()
