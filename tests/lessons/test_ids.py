"""Links and lesson files name controls by id, and those that name a former caption still work."""

import subprocess
import sys
from pathlib import Path

import pytest

from kviz.experiment.settings import SHARED
from kviz.lessons.attempt import Attempt, find_control, solution
from kviz.lessons.lesson_file import read_lesson, read_step
from kviz.lessons.migrations import former_captions, ids_in_layout, ids_in_lesson
from kviz.stage.node_text import elements, id_of, plain
from kviz.topics.features import choose, regression
from kviz.topics.registry import VIEWS
from tests.compatibility.reading import open_link
from tests.helpers import ask, settings_of
from tests.lessons.student import Student


def controls_of(link):
    return {id_of(node): node for node in elements(open_link(link)["controls"])}


@pytest.mark.parametrize(
    ("page", "name", "id"),
    [
        ("/thresholds?view=pairs", "example.bells", "example.bells"),
        ("/thresholds?view=pairs", "Bells", "example.bells"),
        ("/thresholds?view=pairs", "Bells: two normal curves", "example.bells"),
        ("/thresholds?view=pairs", "Upload", "upload.scores"),
        ("/kernels?view=objects", "↻ New", "new_list"),
        ("/kernels?view=objects", "Help", "help"),
        ("/margins?view=ways&n=20", "Match the limit and λ to", "agree"),
        ("/lessons?lesson=measures-lecture&step=1", "Next step", "onward"),
    ],
)
def test_a_link_hides_or_enlarges_a_control_by_its_id_or_its_former_caption(page, name, id):
    assert controls_of(f"{page}&large={name}")[id]["large"]
    assert id not in controls_of(f"{page}&hide={name}")
    assert open_link(f"{page}&hide={name}")["settings"]["hide"] == id


def test_a_panel_in_a_link_is_not_taken_for_the_start_of_a_caption():
    settings = settings_of("compare.others", hide="boosted,boosted trees")
    assert ids_in_layout("compare.others", settings) == {"hide": "boosted,rival.boosted"}


def lesson_with(view, button):
    return f"""
        title = "A teacher's lesson"
        [[step]]
        title = "Press it"
        view = "{view}"
        controls = ["{button}"]
        task = "Press the button."
        goal."it is pressed" = "seed >= 0"
        press = ["{button}"]
        explain = "It was pressed."
    """


@pytest.mark.parametrize(
    ("view", "name", "changed"),
    [
        ("margins.losses", "add_far", {"loss.far": True}),
        ("margins.losses", "Add far", {"loss.far": True}),
        ("features.dual", "Too wide", {"sigma": 100}),
        ("features.dual", "Gaussian kernel, too n", {"sigma": 0.001}),
        ("features.dual", "Two ways, one curve Drag a point", {"degree": 7}),
        ("features.lift", "Circles in a bowl", {"data": "circles"}),
        ("kernels.trick", "Three features", {"kernel": "polynomial"}),
        ("kernels.bumps", "Single bumps", {"n": 12}),
        ("kernels.formula", "a box", {"formula": "d < 1"}),
        ("margins.ways", "Separable blobs", {"margin.c": 0.15}),
        ("playground", "Blank plane", {"data": "drawn"}),
    ],
)
def test_a_lesson_presses_a_button_by_its_id_or_the_start_of_its_former_caption(view, name, changed):
    (step,) = read_lesson("old", lesson_with(view, name)).steps
    pressed = solution(step)
    assert pressed.settings.has(changed)
    assert not pressed.start.settings.has(changed)


@pytest.mark.parametrize(
    ("view", "start", "keys", "id"),
    [
        ("thresholds.choose", "Best", {"simple": True}, "tau.accuracy"),
        ("thresholds.choose", "Best", {"simple": False}, "tau.f_measure"),
        (
            "features.choose",
            "log",
            {"simple": True, "setup": {"phi.stage": "regression"}},
            "tick.regression.log",
        ),
        ("features.lift", "Circles", {}, "demonstrate.cone"),
        ("data", "To the Playground", {"setup": {"data.kind": "scores"}}, "to_playground"),
    ],
)
def test_the_start_of_a_former_caption_names_the_first_such_button_of_the_step(view, start, keys, id):
    step = read_step({"title": "a step", "controls": [start], **keys}, view, {})
    assert id_of(find_control(Attempt.fresh(step).nodes, step.controls[0])) == id


def test_the_editor_lists_a_button_by_its_caption():
    lecture = 'title = "Old"\n[[step]]\ntitle = "Far"\nview = "margins.losses"\ncontrols = ["Add far"]'
    reply = ask("lessons", {"lesson": "old", "edit": True, "step": 1}, {"kept.lesson.old": lecture})
    shown = elements(reply["controls"])
    assert "☑ Add far-away positives" in [plain(node) for node in shown if node["kind"] == "button"]


def test_a_demonstration_inside_a_lesson_stays_in_its_step():
    student = Student({"kept.lesson.old": lesson_with("features.dual", "Too wide")}, lesson="old")
    settings = student.act("demonstrate", "wide").settings
    assert (settings["lesson"], settings["sigma"]) == ("old", 100)


@pytest.mark.parametrize("view", VIEWS)
def test_no_id_is_taken_for_the_start_of_a_caption(view):
    ids = [setting.name for setting in (*SHARED, *VIEWS[view].settings)]
    ids += [*VIEWS[view].slots, *former_captions(view).values()]
    assert ids_in_lesson(view, ids) == ids


# Set-ups that show the buttons which the tab's example lacks.
SETUPS = {
    "playground": [{"tool": "add"}, {"tool": "look"}],
    "thresholds.pairs": [{"pairs.item": 1}],
    "kernels.formula": [{"formula": "exp(-d)"}],
    "features.choose": [
        {tick.name: True for tick in choose.TICKS.values()},
        {tick.name: True for tick in regression.TICKS.values()} | {"phi.stage": "regression"},
    ],
    "features.lift": [{"data": "xor", "noise": 0.1, "n": 200, "lift.z": "x1"}],
    "features.cross": [{"fm.problem": "planted"}],
    "features.dual": [{"kernel": "gaussian"}],
    "margins.soft": [{"margin.kind": "hard", "data": "xor", "kernel": "linear"}],
    "margins.losses": [{"loss.far": True}, {"loss.compare": True}],
    "probabilities.platt": [{"platt.fit": True}],
}


def offered_ids(view):
    """The ids on the tab's simple and full screens, in each of its stages and of its SETUPS."""
    screens = VIEWS[view].screens
    stages = [{screens.setting.name: stage} for stage in getattr(screens, "screens", ())]
    for setup in [{}, *stages, *SETUPS.get(view, [])]:
        for simple in (True, False):
            step = read_step({"title": "a step", "simple": simple, "setup": {"n": 20} | setup}, view, {})
            attempt = Attempt.fresh(step)
            words = [[panel.headline, panel.body] for panel in attempt.scene.panels]
            yield from map(
                id_of, elements([words, attempt.scene.controls, attempt.own_controls, attempt.nodes])
            )


@pytest.mark.slow
@pytest.mark.parametrize("view", [view for view in VIEWS if "." in view])
def test_each_former_caption_of_a_tab_leads_to_a_control(view):
    shared = former_captions(view.partition(".")[0]).values()
    assert set(former_captions(view).values()) - set(shared) - set(offered_ids(view)) == set()


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.exhaustive
def test_lessons_and_links_work_when_every_caption_changes():
    played = [
        "lessons/test_ids.py::test_a_link_hides_or_enlarges_a_control_by_its_id_or_its_former_caption",
        "lessons/test_ids.py::test_a_lesson_presses_a_button_by_its_id_or_the_start_of_its_former_caption",
        "lessons/test_builtin.py::test_the_solution_meets_the_goals_and_the_start_does_not",
        "lessons/test_builtin.py::test_a_student_can_finish_the_step_from_its_short_link",
        "compatibility/test_release_1.py",
        "compatibility/test_release_2.py",
    ]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "tests.rewording",
        *(f"tests/{one}" for one in played),
    ]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout[-4000:] + run.stderr[-2000:]
