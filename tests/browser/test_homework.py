import csv
import io
import re

import pytest

from kviz.cli import main
from tests.browser.driver import file_host
from tests.classroom.results.files import answers, zipped

NAME = '=Student "1", ü'


def lines_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def add(teacher, files):
    before = teacher.drawn
    chosen = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in files.items()]
    teacher.page.set_input_files('input[data-action="results.add"]', chosen)
    teacher.page.wait_for_function(
        "n => document.querySelector('[data-stage]').dataset.drawn > n", arg=before
    )
    return teacher.wait()


def test_homework_goes_from_a_student_to_class_results(app, other):
    student = other.open("/lessons?lesson=thresholds&step=1").press("(B)", "‹ All lessons")
    nameless = student.download("Download my answers")
    student.page.fill("[data-name]", NAME)
    named = student.reload().download("Download my answers")
    line = lines_of(named)[0]
    assert (line["name"], line["browser id"]) == (f"'{NAME}", lines_of(nameless)[0]["browser id"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", line["date"])
    assert not any(b"Student" in piece or line["browser id"].encode() in piece for piece in student.sent)

    teacher = app.open("/teach").press("Class results")
    add(teacher, {"first.csv": nameless, "again.csv": named, "essay.pdf": b"%PDF-"})
    add(
        teacher, {"class.zip": zipped({f"{n}/my-answers.csv": answers("A", browser=f"b{n}") for n in (1, 2)})}
    )
    assert teacher.metric("students") == 3
    assert all(words in teacher.text("files") for words in ("essay.pdf", "It repeats “first.csv”", NAME))
    assert teacher.page.url.endswith("/teach?results=1")

    teacher.sent.clear()
    teacher.press("Present this step").page.wait_for_selector("[data-stage=lessons].slide")
    assert line["question"] in " ".join(teacher.wait().text().split())
    assert not any(b'"view":"lessons"' in piece and b"kept.only" in piece for piece in teacher.sent)
    teacher.page.go_back()
    teacher.page.wait_for_selector('[data-panel="questions"]')
    assert teacher.wait().reload().metric("students") == 3
    assert [one["name"] for one in lines_of(teacher.download("Download the table"))] == [f"'{NAME}", "", ""]
    assert "Files" not in teacher.press("Remove all files").text()
    assert teacher.press("Undo").metric("students") == 3


@pytest.mark.thorough
def test_a_published_site_gives_the_file_of_the_app(app, new_app, tmp_path):
    def handed_in(student):
        student.page.fill("[data-answer]", "1/9")
        student.press("Check", "‹ All lessons").page.fill("[data-name]", NAME)
        return [line | {"browser id": ""} for line in lines_of(student.download("Download my answers"))]

    lesson = tmp_path / "week.toml"
    lesson.write_text(
        'title = "Week 1"\nformat = 2\n[[step]]\ntitle = "Half"\nview = "none"\n'
        'question = "What is half of 1?"\nnumber = 0.5\nexplain = "It is 0.5."\n'
    )
    main(["publish", str(tmp_path / "site"), str(lesson)])
    in_app = handed_in(
        app.open("/lessons").upload(lesson.name, lesson.read_bytes(), "load_lesson").press("Start")
    )
    assert [(line["name"], line["answer in words"]) for line in in_app] == [(f"'{NAME}", "'1/9")]
    with file_host(tmp_path) as url:
        student = new_app(f"{url}/site").open("/").press("1")
        assert handed_in(student) == in_app
        assert student.press("Forget my progress").page.input_value("[data-name]") == ""
