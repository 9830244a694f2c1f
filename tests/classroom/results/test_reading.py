import csv
import io
import zipfile

import openpyxl
import pytest

from kviz.classroom.results import adding
from kviz.data.spreadsheet import to_csv
from kviz.errors import KvizError
from kviz.lessons.answer_sheet import HEADER
from tests.classroom.results.files import answers, figures, kept_of, old_answers, results_of, votes, zipped


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def saved_again(content, separator=",", encoding="utf-8", above=""):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows_of(content))
    return (above + buffer.getvalue().replace("2026-03-04", "04.03.26")).encode(encoding, "replace")


def as_workbook(content):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["My notes", "are on the first sheet"])
    sheet = book.create_sheet()
    for row in rows_of(content):
        sheet.append([float(cell) if cell.isdecimal() else cell for cell in row])
    book.save(buffer)
    return buffer.getvalue()


RESAVES = {
    "semicolons": lambda content: saved_again(content, ";", above="sep=;\r\nMy homework\r\n"),
    "utf-16": lambda content: saved_again(content, "\t", "utf-16"),
    "shift-jis": lambda content: saved_again(content, ",", "cp932"),
    "an encoding without σ": lambda content: saved_again(content, ";", "cp1252"),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("resave", RESAVES.values(), ids=RESAVES)
def test_a_file_that_a_spreadsheet_saved_again_counts_as_it_did(resave):
    own, ballot = answers("BA", "Student 1"), votes((1, "A", "Yes", "yes", 3), (1, "B", "No", "no", 1))
    results = results_of([own, ballot, *map(resave, [own, old_answers("BB"), ballot])])
    assert figures(results) == [(1, 2, 0, [("B", 2)]), (2, 2, 0.5, [("B", 1)]), (1, 4, 0.75, [("B", 1)])]
    assert list(results.counted.notes) == [2, 4]


def test_a_zip_from_a_learning_platform_is_read_without_the_files_of_the_system():
    content = zipped(
        {
            "Week 1/": b"",
            "Week 1/Student 1_17/my-answers.csv": answers("A"),
            "Week 1/Student 2_18/my-answers.csv": old_answers("B"),
            "Week 1/Student 3_19/mine.zip": zipped({"my-answers.csv": answers("B", browser="b3")}),
            "Week 1/.DS_Store": b"\0",
            "__MACOSX/Week 1/._my-answers.csv": b"\0\5",
        }
    )
    results = results_of([("all.zip", content)])
    assert figures(results) == [(1, 3, 1 / 3, [("B", 2)])]
    assert [file.name.removeprefix("Week 1/Student ") for file in results.files] == [
        "1_17/my-answers.csv",
        "2_18/my-answers.csv",
        "3_19/mine.zip/my-answers.csv",
    ]


FAULTS = {
    "It is empty": b"",
    "no line under its header": answers(""),
    "a PDF document": b"%PDF-1.7",
    "nor the votes of a class": b"x,y\n1,2\n",
    "no column “right”": answers("A").replace(b"right", b"correct"),
    "Line 3 has “maybe” under “right”": answers("AB").replace(b",no,", b",maybe,"),
    "Line 3 has nothing under “question id”": answers("AA")[:-16],
    "more than one name": answers("A", "Student 1") + answers("A", "Student 2").partition(b"\n")[2],
    "second first answer": old_answers("A") + old_answers("B").partition(b"\n")[2],
    "“-3” under “votes”": votes((1, "A", "", "yes", -3)),
    "“3” under “round”": votes((3, "A", "", "yes", 1)),
    "“many” under “answer”": votes((1, "many", "", "no", 1)),
    "Line 2 has nothing under “right”": votes((1, "0.5", "", "", 1), (1, "A", "", "yes", 1)),
    "cannot be unpacked": zipped({"a.csv": answers("A")})[:-30],
    "unusual kind": zipped({"a.csv": answers("A")}, zipfile.ZIP_BZIP2),
    "holds no files": zipped({}),
    "inside two other zips": zipped({"a.zip": zipped({"b.zip": zipped({"c.csv": answers("A")})})}),
    "larger than 2 MB": zipped({"a.csv": bytes(adding.MAX_FILE_BYTES + 1)}),
    "more than 10,000 lines": old_answers("-" * 10_001),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_unreadable_file_is_named_with_its_fault_and_spoils_nothing(fault):
    results = results_of([FAULTS[fault], answers("B", browser="b2")])
    assert figures(results) == [(1, 1, 0, [("B", 1)])]
    assert results.counted.left_out == [0]
    assert fault in results.counted.notes[0]


def test_files_past_a_limit_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.delattr(adding, "read_file")
    with pytest.raises(KvizError, match="1,000 files at most"):
        kept_of([zipped({f"{n}.csv": b"" for n in range(adding.MAX_FILES)}), b""])
    with pytest.raises(KvizError, match="unpack to more than 50 MB"):
        kept_of([zipped({f"{n}.csv": bytes(adding.MAX_FILE_BYTES) for n in range(26)})])


def test_too_many_questions_are_refused():
    with pytest.raises(KvizError, match="1,000 questions at most"):
        kept_of([old_answers("A" * 1001)])


def test_one_number_counts_as_one_answer_however_it_was_typed():
    def typed(words, browser):
        first = ["Week 1", 1, "Recall", "worked out", "no", "not reached"]
        return to_csv(HEADER, [[*first, "", "", "What is it?", words, "step.1", browser]])

    spellings = ["-0.5", "-0,50", "-1/2", "−50%", "3", "3", "", "", "", "", "", "1/0"]
    results = results_of([typed(words, f"b{n}") for n, words in enumerate(spellings)])
    assert figures(results) == [(1, 12, 0, [("-0.5", 4)])]


@pytest.mark.parametrize(("name", "encoding"), [("Студент 1", "cp1251"), ("学生 一番", "cp932")])
def test_a_name_among_long_english_questions_keeps_its_letters(name, encoding):
    text = answers("AB", name).decode("utf-8-sig").replace("σ", "s")
    text = text.replace(
        "Question", "What happens to the share of the positives that the model finds in question " * 3
    )
    assert results_of([text.encode(encoding)]).files[0].student == name
