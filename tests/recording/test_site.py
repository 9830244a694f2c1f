"""Grids, takes and the folder of a published site. tests/browser/test_lectures.py plays one."""

import zlib

import numpy as np
import pytest

from kviz.cli import main
from kviz.errors import KvizError
from kviz.lessons import library, progress
from kviz.lessons.lesson import VARIANTS
from kviz.lessons.lesson_file import read_lesson
from kviz.lessons.open_step import OpenStep
from kviz.recording.answer_files import FILE_BYTES, answer_files
from kviz.recording.html_page import html_page
from kviz.recording.site import publish
from kviz.recording.steps import SOLVED, StepRecorder
from kviz.stage.node_text import elements, plain
from tests.helpers import find_button, unpack
from tests.lessons.student import Student
from tests.recording.reading import answers_in

SHIPPED = library.built_in() | library.lectures()
PLACES = [(name, n) for name, lesson in SHIPPED.items() for n in range(1, len(lesson.steps) + 1)]


def recorder_of(name, number):
    return StepRecorder(OpenStep(SHIPPED[name], number))


def take_at(recorder, point):
    return unpack(zlib.decompress(recorder.record(point)))


def lesson_with(controls):
    return read_lesson("mine", f'title = "T"\n[[step]]\ntitle = "S"\nsetup.n = 20\ncontrols = {controls}')


@pytest.mark.slow
@pytest.mark.parametrize(("name", "number"), PLACES)
def test_show_me_leads_to_a_recorded_picture_in_which_the_step_can_be_finished(name, number):
    recorder = recorder_of(name, number)
    step, grid = recorder.step, recorder.grid
    opening = take_at(recorder, grid.start)
    for node in elements([[variant["reply"]["controls"] for variant in opening["variants"]]]):
        assert node["kind"] != "button" or "patch" in node
    if not step.goals:
        return
    answered = next(v for v in opening["variants"] if v["slots"] or not step.answers)["reply"]["controls"]
    settings = find_button(answered, "Show me")["patch"]["settings"]
    point = {axis: settings[axis] for axis in grid.start}
    assert all(grid.holds(axis, value) for axis, value in point.items())
    finished = [0 if step.answers else None, True]
    done = next(v for v in take_at(recorder, point)["variants"] if list(v["slots"].values()) == [finished])
    student = Student()
    student.reply = done["reply"]
    assert "Meet its goals again" not in student.card_at(settings["tau"])


def answer_box_in(controls):
    [box] = [node for node in elements(controls) if node["kind"] == "answer"]
    return box


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "number"), [(name, n) for name, n in PLACES if SHIPPED[name].steps[n - 1].is_worked]
)
def test_a_worked_step_is_marked_as_in_the_app_and_leads_to_its_recorded_answer(name, number):
    recorder = recorder_of(name, number)
    step, points = recorder.step, list(recorder.grid.points())
    assert step.controls or len(points) == (VARIANTS if step.problem else 1)
    take = take_at(recorder, points[-1])
    asking = take["variants"][0]["reply"]["controls"]
    live = Student({progress.slot(step, progress.VARIANT): VARIANTS - 1}, lesson=name, step=number)
    box = answer_box_in(asking)
    assert box["outcomes"] == answer_box_in(live.reply["controls"])["outcomes"]

    def words(variant):
        panels = [take["parts"][position]["body"] for position in variant["panels"]]
        return plain([variant["reply"]["controls"], panels], live.row_at(live.settings["tau"]))

    assert "The answer is" not in words(take["variants"][0])
    for patch in (box["outcomes"][0]["patch"], find_button(asking, "Show me")["patch"]):
        mark = {progress.mark_slot(step): patch["data"][progress.mark_slot(step)]}
        assert "The answer is" in words(next(one for one in take["variants"] if one["slots"] == mark))


@pytest.mark.parametrize(("name", "number"), [("sigma", 3), ("degree", 2), ("margins", 1)])
def test_a_take_has_the_numbers_of_the_live_app(name, number):
    recorder = recorder_of(name, number)
    point = list(recorder.grid.points())[7]
    take = take_at(recorder, point)
    variant = take["variants"][0]
    live = Student(lesson=name, step=number, **point).reply["scene"]
    np.testing.assert_equal(variant["reply"]["scene"]["sweep"], live["sweep"])
    for position, panel in zip(variant["panels"], live["panels"], strict=True):
        recorded = take["parts"][position]
        numbers = [
            [
                node.get("value")
                for node in elements([one["headline"], one["body"]])
                if node["kind"] == "value"
            ]
            for one in (recorded, panel)
        ]
        np.testing.assert_equal(*numbers)


def test_what_cannot_be_recorded_is_said_in_its_place():
    recorder = recorder_of("trick", 4)
    assert recorder.grid.start == {SOLVED: False}
    done = take_at(recorder, recorder.grid.start)["variants"][-1]["reply"]["controls"]
    assert "Only in the kviz app: “Type K(x, x′) =”" in plain(done[-1])


def test_controls_that_do_not_fit_are_left_out_and_named():
    recorder = StepRecorder(OpenStep(lesson_with(["sigma", "lam", "tau", "noise", "data"]), 1))
    assert list(recorder.grid.start) == ["sigma", "lam", "noise"]
    assert recorder.unrecorded == ["“data”"]


def test_neighbours_share_a_file_but_an_opening_answer_is_alone():
    axes = [
        {"setting": "a", "values": [1, 2, 3], "start": 2},
        {"setting": "b", "values": [1, 2, 3, 4], "start": 3},
    ]
    places = {"one/1": {"axes": axes, "first_answer": 0}, "one/2": {"axes": axes, "first_answer": 12}}
    answers = [bytes([number]) * (FILE_BYTES // 5 - 4) for number in range(24)]
    files = dict(answer_files(places, answers))
    assert list(files) == [0, 5, 6, 7, 12, 17, 18, 19]
    assert [answer for file in files.values() for answer in answers_in(file)] == answers


def test_too_large_a_grid_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(
        KvizError, match=r"Step 1, “S”: It would need too many pictures: 61 × 76 values .* --values"
    ):
        publish(tmp_path / "site", [lesson_with(["sigma", "lam"])], slider_values=100)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_kviz_did_not_write_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="kviz did not write it"):
        main(["publish", str(tmp_path), "auc"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_unknown_lesson_gets_the_list_of_known_ones(tmp_path):
    with pytest.raises(SystemExit, match=r"“week-9” is not a file or a built-in lesson.*classifier"):
        main(["publish", str(tmp_path / "site"), "week-9"])


@pytest.mark.slow
def test_publishing_again_replaces_the_site_and_keeps_other_files(tmp_path, capsys):
    site, file = tmp_path / "site", tmp_path / "Week 3.toml"
    publish(site, [lesson_with(["tau"])])
    (site / "CNAME").write_text("mine")
    file.write_text('title = "T"\n[[step]]\ntitle = "S"\nview = "kernels.trick"')
    main(["publish", str(site), str(file)])
    assert "week-3, step 1: dragging" in capsys.readouterr().out
    assert (site / "CNAME").read_text() == "mine"
    assert len(list(site.glob("takes-*"))) == 1
    assert '"week-3/1"' in next(site.glob("takes-*/kviz-site.js")).read_text(encoding="utf-8")


def test_a_title_stays_text_in_the_page():
    page = html_page("</title><b>", {"</script><b>/1": {"axes": [], "first_answer": 0}}, [b""]).decode()
    assert "<b>" not in page
