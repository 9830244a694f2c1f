"""Building a lecture from the tabs, editing it, presenting it, and handing in answers."""

import csv
import io

import numpy as np
import pytest

from kviz.experiment.drawing import Drawing
from kviz.experiment.packed_data import to_fragment
from kviz.experiment.userdata import File
from kviz.lessons import incoming, library, progress
from kviz.lessons.attempt import Attempt
from kviz.lessons.checks import check_step
from kviz.lessons.draft import Draft
from kviz.lessons.lesson_file import MAX_STEPS
from kviz.stage.node_text import plain
from kviz.stage.protocol import Patch
from kviz.stage.wire import pack
from kviz.topics.registry import VIEWS
from tests.helpers import ask, find_button, first_view, metrics, uploaded, work_with
from tests.lessons.student import Student
from tests.lessons.teacher import Teacher

TABLE = b"a,b,secret,label\n" + b"".join(b"%d,%d,7,%d\n" % (i % 7, i % 5, i % 7 > 3) for i in range(40))


def keep(view, settings, data=None, value=None):
    """The reply to Add to my lecture, and the browser's kept slots after it."""
    reply = ask(view, settings, data, events=[{"action": "lecture.keep", "value": value}])
    kept = {slot: x for slot, x in (data or {}).items() if slot.startswith("kept.")}
    for patch in reply["patches"]:
        kept = Patch(**patch).applied_to({}, kept)[1]
    return reply, kept


def lecture_in(kept):
    return library.find_lesson(kept["kept.draft"], kept)


@pytest.fixture
def teacher():
    """In the editor, with three steps."""
    kept = {}
    for sigma in (1, 2, 3):
        kept = keep("playground", {"sigma": sigma, "detail": False}, kept)[1]
    return Teacher(kept, lesson=kept["kept.draft"], step=1, edit=True)


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS)
def test_a_step_shows_what_its_tab_showed(view):
    tab = first_view(view)
    scene = tab.scene()  # now every job is in the cache
    [step] = lecture_in(keep(view, tab.raw)[1]).steps
    check_step(step)
    attempt = Attempt.fresh(step)
    assert [panel.name for panel in attempt.panels(step.panels)] == [panel.name for panel in scene.panels]
    tau = tab.settings.by_name["tau"]
    assert attempt.settings.by_name["tau"] == tau
    np.testing.assert_equal(metrics(attempt.scene, tau), metrics(scene, tau))


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS)
def test_no_scene_depends_on_tau(view):
    """A recording relies on this."""
    tab = first_view(view)
    assert pack(tab.scene({"tau": 0.25})) == pack(tab.scene({"tau": -0.5}))


def test_a_step_keeps_only_the_panels_and_controls_that_are_shown():
    settings = {"detail": False, "hide": "pr,pairs,counts,status,data,model,kernel,lam"}
    [step] = lecture_in(keep("playground", settings)[1]).steps
    assert (step.panels, step.controls, step.status) == (
        ["surface", "roc", "scores"],
        ["sigma", "tau"],
        False,
    )


def test_a_step_holds_a_drawing():
    points = Drawing.blank().add(np.array([[0.0, 0.5]]), 1).add(np.array([[1.0, 0.0]]), -1).to_json()
    [step] = lecture_in(keep("playground", {"data": "drawn"}, {"points": points})[1]).steps
    assert step.data["points"]["rows"] == points["rows"]
    assert Attempt.fresh(step).now("accuracy") == 1


def test_an_upload_goes_into_a_step_only_with_consent():
    settings = {"data": "file", "file": "mine.csv", "file.x": "b", "file.y": "a", "file.label": "label"}
    data = {"file": uploaded("mine.csv", TABLE)}
    reply, kept = keep("playground", settings, data)
    assert kept == {}
    dialog = reply["patches"][0]["dialog"]
    assert "3 columns of mine.csv" in plain(dialog)
    kept = keep("playground", settings, data, find_button(dialog, "Add the step")["value"])[1]
    [step] = lecture_in(kept).steps
    assert b"secret" not in step.data["file"].content
    student = Student(kept, lesson=kept["kept.draft"], step=1)
    np.testing.assert_equal(
        student.reply["scene"]["sweep"], ask("playground", settings, data)["scene"]["sweep"]
    )


def test_a_large_upload_is_refused_with_the_limit():
    rows = np.random.RandomState(0).rand(4000, 2)
    table = "a,b,label\n" + "".join(f"{a},{b},{int(a > b)}\n" for a, b in rows)
    data = {"file": uploaded("large.csv", table.encode())}
    reply, kept = keep("playground", {"data": "file", "file": "large.csv", "test_share": 0.9}, data)
    assert kept == {}
    assert "too large for a step" in reply["notices"][0]


def test_a_full_lecture_says_so(teacher):
    draft = Draft.current(teacher.data)
    draft.steps = draft.steps[:1] * MAX_STEPS
    reply, _ = keep("playground", {}, {**teacher.data, **draft.kept()})
    assert "The lecture is full" in reply["notices"][0]


def sigmas(teacher):
    return [step.setup["sigma"] for step in lecture_in(teacher.data).steps]


def test_steps_are_moved_deleted_and_updated(teacher):
    assert sigmas(teacher.edit("move", 1, 2)) == [2, 1, 3]
    assert sigmas(teacher.edit("delete", 3).edit("set", 2, "title", "Mine")) == [2, 1]
    opening = teacher.act("edit.picture").reply["patches"][0]
    tab = {name: value for name, value in opening["settings"].items() if value is not None}
    tools = ask(opening["goto"], tab, way_back={"name": "", "step": opening["from_step"]})["tools"]
    update = find_button(tools, "Update step 2")
    teacher.edit("move", 2, 1)  # as another tab of the browser might
    teacher.data = keep("playground", tab | {"sigma": 9}, teacher.data, update["value"])[1]
    assert sigmas(teacher) == [9, 2]
    assert lecture_in(teacher.data).steps[0].title == "Mine"


def test_a_late_or_repeated_edit_cannot_reach_another_step(teacher):
    first, second = teacher.address(1), teacher.address(2)
    assert sigmas(teacher.act("edit.move", [*second, 3]).act("edit.move", [*second, 3])) == [1, 3, 2]
    assert sigmas(teacher.act("edit.delete", first).act("edit.delete", first)) == [3, 2]
    assert "has been deleted" in teacher.act("edit.set", [*first, "text", "Lost"]).notices
    teacher.set(lesson="", edit=False).act("edit.set", [*second, "text", "Late"]).act(
        "edit.move", [*second, 1]
    )
    assert [step.text for step in lecture_in(teacher.data).steps] == ["Late", ""]
    assert teacher.settings["lesson"] == ""


@pytest.mark.parametrize(
    ("changes", "controls"),
    [
        ({"lam": 5}, ["sigma", "tau"]),
        ({"kernel": "linear"}, ["tau"]),
        ({"hide": "data,model,kernel,sigma,tau"}, ["lam"]),
    ],
)
def test_updating_a_step_keeps_the_controls_that_were_chosen(teacher, changes, controls):
    name, step_id = teacher.address(1)
    teacher.edit("set", 1, "controls", ["sigma", "tau"])
    kept = keep("playground", {"detail": False, **changes}, teacher.data, {"name": name, "step": step_id})[1]
    assert lecture_in(kept).steps[0].controls == controls


def test_the_editors_link_names_no_file_of_the_open_step(teacher):
    upload = {"file": uploaded("mine.csv", TABLE)}
    settings = {"data": "file", "file": "mine.csv", "file.x": "b", "file.y": "a", "file.label": "label"}
    kept = keep("playground", settings, teacher.data | upload, {"consents": True})[1]
    editing = {"lesson": kept["kept.draft"], "step": 4, "edit": True}
    assert "awaited" not in Student(kept, **editing).reply
    assert Student(kept | upload, **editing).reply["link"]["keys"] == ["lesson"]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_unfinished_lecture_is_saved_and_loads_into_the_editor(teacher, line_end):
    assert "never been saved" in teacher.edit("set", 2, "question", "Which?").page
    download = teacher.press("Download").reply["patches"][0]["download"]
    assert "It holds the lecture “My lecture”" in teacher.message
    assert "is saved in a file" in teacher.page
    assert "not saved in a file" in teacher.edit("set", 1, "text", "More.").page
    colleague = Teacher().upload(download["name"], download["content"].tobytes().replace(b"\n", line_end))
    assert "which is unfinished. Step 2" in colleague.message
    assert Draft.open(colleague.settings["lesson"], colleague.data).step(2)["question"] == "Which?"
    assert "is saved in a file" in colleague.ask().page


def test_a_half_written_question_is_kept_and_named(teacher):
    teacher.edit("set", 1, "question", "Which?").edit("answer", 1, 0, "This.")
    assert "two answers or more" in teacher.page
    assert "two answers or more" in teacher.press("Download").message
    assert "marked as correct" in teacher.edit("answer", 1, 1, "That.").page
    teacher.edit("right", 1, 1)
    assert [(a.say, a.right) for a in lecture_in(teacher.data).steps[0].answers] == [
        ("This.", False),
        ("That.", True),
    ]
    assert "Answer (A) has nothing to “say”" in teacher.edit("answer", 1, 0, "").page
    assert "unfinished" not in teacher.edit("remove_part", 1, "question").page
    assert not lecture_in(teacher.data).steps[0].asks


def test_braces_that_are_not_a_number_are_explained(teacher):
    assert "write {{x}}" in teacher.edit("set", 1, "text", "The set {x}, at {sigma}.").page
    assert "write {{x}}" in teacher.press("Download").message
    teacher.edit("set", 1, "text", "The set {{x}}, at {sigma}.")
    assert "unfinished" not in teacher.press("Download").message
    assert "The set {x}, at 1." in teacher.press("Present this step").card


def test_the_downloaded_file_loads_with_any_text_in_it(teacher):
    words = 'a "quote", \\ and\n\n[[step]]\ntitle = 1 </script> σ'
    teacher.act("lecture.rename", [teacher.settings["lesson"], "Week 3"]).edit("set", 2, "text", words)
    download = teacher.press("Download").reply["patches"][0]["download"]
    loaded = Student().upload(download["name"], download["content"].tobytes())
    assert library.find_lesson("week-3", loaded.data).steps == lecture_in(teacher.data).steps
    assert lecture_in(teacher.data).steps[1].text == words


def test_an_older_link_does_not_replace_the_lecture_that_is_being_written(teacher):
    name, link = teacher.settings["lesson"], teacher.reply["link"]["fragment"]
    teacher.edit("delete", 1)
    assert sigmas(teacher.act("fragment_again", link)) == [2, 3]
    assert sigmas(teacher.act("fragment", link)) == [2, 3]
    assert len(library.find_lesson(name, teacher.data).steps) == 2
    assert len(library.find_lesson(teacher.settings["lesson"], teacher.data).steps) == 3


def test_saved_work_brings_the_lecture_back_and_a_link_does_not_take_it_over(teacher):
    saved = teacher.act("save", work_with()).reply["patches"][0]["download"]["content"].tobytes()
    assert "is saved in a file" in teacher.page
    assert sigmas(Student().upload("work.kviz.json", saved, "open")) == [1, 2, 3]
    assert "kept.draft" not in Student().act("fragment", to_fragment(teacher.data)).data


def test_a_presented_question_holds_back_its_answer_and_marks_nothing():
    lecturer = Student(lesson="thresholds", step=1, present=True)
    assert lecturer.reply["scene"]["form"] == "slide"
    assert "(C)" in lecturer.card
    assert "✓" not in lecturer.card
    lecturer.apply(find_button(lecturer.reply["controls"], "Reveal")["patch"])
    assert "✓ (A)" in lecturer.ask().card
    assert "Precision rose" not in lecturer.card
    assert "Precision rose" in lecturer.press("Show me").card
    assert lecturer.data == {}
    assert "✓" not in lecturer.press("Next").card


def test_a_step_that_asks_nothing_is_done_when_the_student_goes_on(teacher):
    name = teacher.settings["lesson"]
    student = Student(teacher.data, lesson=name, step=1).press("Next step")
    assert student.settings["step"] == 2
    assert progress.finished(student.data, lecture_in(student.data)) == [True, False, False]


def answer_sheet(student):
    return list(csv.reader(io.StringIO(student.answers_file().decode("utf-8-sig"))))


def test_the_answer_sheet_has_first_answers_and_tells_alone_from_shown():
    student = Student({"kept.mark.thresholds/3": [2, True]}, lesson="thresholds", step=1)
    student.press("(B)").press("Start again").press("(A)").set(tau=0.6).act("lesson.check").act(
        "lesson.solve"
    )
    student.press("2").press("(C)").act("lesson.solve").act("lesson.check")
    header, *rows = answer_sheet(student)
    assert "self-reported" in header[3]
    assert [row[3:6] for row in rows] == [
        ["B", "no", "reached alone"],
        ["C", "yes", "reached with Show me"],
        ["none recorded", "", "reached"],  # as the first release kept it
        ["no question", "", "not reached"],
        *[["none recorded", "", "not reached"]] * 2,
    ]


def test_text_stays_text_in_the_answer_sheet():
    source = (
        library.example()
        .content.decode()
        .replace("My first lesson", "=1+1")
        .replace("High precision", "@a,b")
    )
    student = Student(
        incoming.load_file(File("mine.toml", source.encode()), {}, {}).data, lesson="mine", step=1
    ).press("(A)")
    assert answer_sheet(student)[2][:3] == ["'=1+1", "2", "'@a,b"]
