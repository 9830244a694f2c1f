"""Each tab opens on an example that answers its question, and its first step does what it says."""

import pytest

from kviz.experiment.catalogue import KERNELS
from kviz.stage.node_text import elements, plain
from kviz.topics.registry import get_view, views_of
from tests.helpers import Tab, first_view


def buttons_of(tab):
    nodes = elements(tab.view.controls(tab.settings.changed({"detail": False}), tab.data))
    return {plain(node["children"]): node for node in nodes if node["kind"] == "button"}


def press(tab, label):
    tab.raw, tab.data = buttons_of(tab)[label]["patch"].applied_to(tab.raw, tab.data)
    return tab


def test_the_example_opens_unsolved_and_two_squares_solve_it():
    tab = first_view("features.choose")
    assert tab.words().startswith("Underfitting")
    assert press(tab, "x₁²").metrics()["mistakes"] > 10
    assert press(tab, "x₂²").metrics()["mistakes"] == 0
    assert "the boundary can curve" in tab.words()


def test_every_feature_in_use_has_a_pressed_button():
    buttons = buttons_of(first_view("features.choose", **{"phi.expx2": True}))
    assert [label for label, node in buttons.items() if node["pressed"]] == ["x₁", "x₂", "exp x₂"]


def test_a_plane_separates_the_lifted_circles_and_xor_needs_the_product():
    assert first_view("features.lift").words().startswith("A flat plane separates all")
    xor = first_view("features.lift", data="xor")
    assert xor.words().startswith("Underfitting")
    press(xor, "(x₁, x₂, x₁x₂)").raw["detail"] = True
    assert xor.metrics()["test_accuracy"] > 0.85


def test_the_factorization_machine_wins_with_far_fewer_parameters():
    tab = first_view("features.cross")
    found = tab.metrics()
    assert found["machine_parameters"] < found["full_parameters"] / 5
    assert found["machine_error"] < found["full_error"] / 5
    assert "comes close to the true W" in tab.words()
    assert first_view("features.cross", **{"fm.n": 800}).metrics()["full_error"] < 0.15


@pytest.mark.parametrize(
    ("data", "start"), [("xor", "The full model is not clearly better"), ("circles", "The squares help")]
)
def test_with_two_inputs_the_machine_lacks_only_the_squares(data, start):
    assert first_view("features.cross", data=data, **{"fm.problem": "plane"}).words().startswith(start)


@pytest.mark.parametrize(
    ("n", "words"),
    [(12, "The primal is the smaller"), (6, "Both problems have 6"), (4, "The dual is the smaller")],
)
def test_the_primal_equals_the_dual_and_n_decides_which_is_smaller(n, words):
    tab = first_view("features.dual", **{"curve.n": n})
    assert tab.metrics()["difference"] < 1e-7
    assert words in tab.words()


@pytest.mark.parametrize("view", views_of("features"), ids=lambda view: view.name)
def test_no_first_view_speaks_of_kernels(view):
    tab = first_view(view.name)
    guide, panels = view.guide_for(tab.settings), tab.scene().panels
    words = [guide.question, tab.words(), *(panel.title + tab.words(panel.name) for panel in panels)]
    assert "kernel" not in " ".join(words).lower()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("view", views_of("features"), ids=lambda view: view.name)
def test_the_simple_screen_takes_the_users_experiment(view, kernel):
    tab = Tab(view.name, get_view("playground").example | {"kernel": kernel, "detail": False})
    assert len(tab.scene().panels) <= 3
    assert tab.words()
