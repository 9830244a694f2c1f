"""A teacher's file: loading it, sharing it, and being told what is wrong with it."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kviz.errors import KvizError
from kviz.experiment.userdata import File
from kviz.lessons.incoming import load_file
from kviz.lessons.library import example
from tests.lessons.student import Student

EXAMPLE = example().content.decode()


def test_a_loaded_lesson_is_listed_and_travels_in_its_links():
    teacher = Student().upload("Week 3.toml", b"\xef\xbb\xbf" + EXAMPLE.replace("\n", "\r\n").encode())
    assert "My first lesson" in teacher.page
    teacher.press("Start").press("2")
    student = Student(lesson="week-3", step="2")
    assert "no lesson called" in student.page
    student.act("fragment", teacher.reply["link"]["fragment"])
    assert "✓ Solved." in student.press("Show me").press("Check").card
    assert "My first lesson" not in student.press("‹ All lessons").press("Remove").page


def test_a_file_cannot_take_a_built_in_lesson_s_name():
    assert Student().upload("auc.toml", EXAMPLE).press("Start").settings["lesson"] == "my-auc"


def test_text_stays_text():
    words = "<b>x</b> $a$ {0} {−1, +1} {x: x > 0}"
    source = f'title = "T"\n[[step]]\ntitle = "S"\ntext = "{words}"'
    assert words in Student().upload("a.toml", source).press("Start").card


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('title = "High precision"', 'title = "High precision', "Step 2 is not valid TOML"),
        ('title = "High precision"', "", "Step 2: Add the missing “title”"),
        ('task = "Find', 'tsak = "Find', "Step 2, “High precision”: “tsak” means nothing"),
        ('["pr", "counts", "scores"]', '"pr"', "Step 2, “High precision”: “panels” must be a list"),
        ('["pr", ', '["rp", ', "Step 2, “High precision”: The view has no panel “rp”. It has surface, roc"),
        ('["tau"]\ntask', '["tua"]\ntask', "Step 2, “High precision”: The view has no control “tua”"),
        ('title = "High precision"', 'title = "B"\nview = "x"', "Step 2, “B”: There is no view called “x”"),
        ('title = "High precision"', 'title = "B"\nsetup.sigma = -1', "Step 2, “B”: sigma must be a number"),
        (
            'title = "High precision"',
            'title = "B"\nsetup.gamma = 1',
            "Step 2, “B”: playground has no setting “gamma”",
        ),
        (
            'title = "High precision"',
            'title = "B"\nsetup.data = "file"',
            "Step 2, “B”: It has no file or drawing in it",
        ),
        (
            'title = "High precision"',
            'title = "B"\npress = ["Go"]',
            "Step 2, “B”: The view has no button “Go”",
        ),
        ('title = "High precision"', 'title = "B"\nsetup.tau = 0.4', "Step 2, “B”: Its goals are met before"),
        ("tau = 0.4", "tau = -1", "Step 2, “High precision”: Its solution does not meet the goal"),
        ("solution = { tau = 0.4 }", "", "Step 2, “High precision”: A goal needs"),
        ('"recall > 0.3"', '"recall>0.3"', "Step 2, “High precision”: “recall>0.3” is not a comparison"),
        (
            '"recall > 0.3"',
            '"model > 0.3"',
            "Step 2, “High precision”: “model > 0.3” treats a word as a number",
        ),
        ("{tp}", "{pt}", "Step 2, “High precision”: The view shows no number called “pt”"),
        (", right = true", ', why = "No."', "Step 1, “Lower the threshold”: A prediction needs"),
        (
            "recall > start",
            "recall < start",
            "Step 1, “Lower the threshold”: The check “recall < start.recall” fails",
        ),
    ],
)
def test_a_fault_names_its_step(old, new, words):
    assert EXAMPLE.count(old) == 1
    student = Student().upload("mine.toml", EXAMPLE.replace(old, new))
    assert student.notices.startswith(f"mine.toml was not loaded. {words}")
    assert student.data == {}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "missing “title” and “step”"),
        (b'title = "a"\nstep = [1]', "Step 1: It must be a table"),
        (EXAMPLE.encode("utf-16"), "not UTF-8"),
        (b"#" * 160_000, "150,000 characters"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_lesson_gets_a_message(content, words):
    with pytest.raises(KvizError, match=words):
        load_file(File("a.toml", content), {}, {})


def test_a_step_too_slow_to_check_is_loaded_with_a_word():
    patch = load_file(
        File("a.toml", EXAMPLE.replace('"High precision"', '"Big"\nsetup.n = 5000').encode()), {}, {}
    )
    assert patch.message.endswith("try it yourself: step 2.")


@settings(max_examples=25)
@given(
    st.integers(0, len(EXAMPLE)), st.integers(0, 40), st.sampled_from(["", "\n", "1", '"', "nan", "[]", "{"])
)
def test_a_damaged_file_is_loaded_or_refused_with_a_message(start, length, filler):
    with contextlib.suppress(KvizError):
        patch = load_file(
            File("a.toml", (EXAMPLE[:start] + filler + EXAMPLE[start + length :]).encode()), {}, {}
        )
        assert "kept.lesson.a" in patch.data


def test_the_lesson_in_the_manual_loads():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    source = manual.split("```toml")[1].split("```")[0]
    assert load_file(File("a.toml", source.encode()), {}, {}).message.startswith("Loaded “The width σ”")
