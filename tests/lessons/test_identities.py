"""A lecture is never replaced by another version, and an answer belongs to its question."""

import json
from pathlib import Path

import pytest

from kviz.experiment.packed_data import data_from_json, to_fragment
from kviz.experiment.userdata import File
from kviz.lessons import library, progress
from kviz.lessons.draft import Draft
from kviz.lessons.incoming import import_saved
from kviz.lessons.lesson_file import read_lesson
from kviz.lessons.my_lectures import lecture_entries
from kviz.shell.saved_work import open_work
from tests.helpers import ask
from tests.lessons.student import Student

RELEASE_2 = Path(__file__).parents[1] / "compatibility" / "release_2"
HEAD = 'title = "Quiz"\nsetup = { n = 20, sigma = 2 }\n'
HIGH, LOW = (
    f"""[[step]]
title = "A title"
panels = ["roc"]
text = "Look."
question = "Is it {word}?"
answer = [{{ say = "Yes", right = true }}, {{ say = "No", why = "It is." }}]
explain = "Because."
"""
    for word in ("high", "low")
)
QUIZ = HEAD + HIGH + LOW


def following(source, data=None, step=1):
    """A student who has opened a link to this text."""
    link = {"action": "fragment", "value": to_fragment({"kept.lesson.quiz": source})}
    return Student(data, events=[link], lesson="quiz", step=step)


def question_id(source):
    return read_lesson("quiz", source).steps[0].question_id


def test_a_questions_id_is_the_same_in_every_release():
    assert question_id(QUIZ) == "f5b5e858cf4729fa"


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("A title", "Question 7", True),
        ("Because.", "Since.", True),
        ("It is.", "Look again.", True),
        ("Is it high", "Is  it high", True),
        ("n = 20, sigma = 2", "sigma = 2.0, n = 20", True),
        ("Is it high", "Is it flat", False),
        ("Look.", "Suppose that half are ill.", False),
        ('"No"', '"Never"', False),
        ('true }, { say = "No"', 'false }, { right = true, say = "No"', False),
        ("sigma = 2", "sigma = 3", False),
        ('["roc"]', '["pr"]', False),
        ("explain =", f'data = "{to_fragment({"list": "1 +"})}"\nexplain =', False),
        ("explain =", 'task = "Go."\ngoal.a = "tp > 1"\nsolution.tau = 0\nexplain =', False),
    ],
)
def test_what_makes_it_another_question(old, new, is_same):
    assert old in QUIZ
    assert (question_id(QUIZ.replace(old, new)) == question_id(QUIZ)) == is_same


def test_an_answer_follows_its_question_into_a_revised_lesson():
    data = following(QUIZ).press("(B)").data
    revised = HEAD + LOW.replace("low", "flat") + HIGH
    assert "You said" not in following(revised, data, step=1).card
    assert "You said (B)" in following(revised, data, step=2).card


def test_renaming_changes_the_title_and_keeps_the_comments():
    source = f"# Ask in week 3.\n{QUIZ}# Skip this if time is short.\n"
    teacher = following(source).act("lecture.rename", ["quiz", "Week 3"])
    assert teacher.data["kept.lesson.quiz"] == source.replace('"Quiz"', '"Week 3"')


def test_a_step_keeps_its_id_when_its_lecture_is_renamed():
    teacher = following(QUIZ)
    before = Draft.open("quiz", teacher.data).steps
    assert Draft.open("quiz", teacher.act("lecture.rename", ["quiz", "Week 3"]).data).steps == before


def test_editing_deletes_no_answer():
    teacher = following(QUIZ).press("(B)").act("lecture.rename", ["quiz", "Week 3"])
    assert "You said (B)" in teacher.card


@pytest.mark.parametrize("draft", [{}, {"kept.draft": "quiz"}])
def test_another_version_opens_beside_yours_and_only_once(draft):
    held = {"kept.lesson.quiz": HEAD + HIGH, **draft}
    reader = following(QUIZ, held, step=2)
    assert "Is it low?" in reader.card
    assert reader.data == {**held, "kept.lesson.quiz.2": QUIZ}
    again = following(QUIZ, reader.data, step=2)
    assert (again.settings["lesson"], again.data) == ("quiz.2", reader.data)
    loaded = Student(reader.data).upload("quiz.toml", HEAD + LOW).upload("other.toml", QUIZ)
    assert [(e["name"], e["steps"], e["is_saved"]) for e in lecture_entries(loaded.data)] == [
        ("quiz", 1, False),
        ("quiz.2", 2, True),
        ("quiz.3", 1, True),
    ]
    assert "Quiz (copy 3)" in loaded.page


def test_saved_work_opens_its_own_version_of_the_open_lesson():
    for version, place in [(1, {}), (2, {"kept": {"kept.lesson.quiz": {"value": QUIZ}}})]:
        opened = {"settings": {"lesson": "quiz"}, "data": {}}
        stored = {"format": "kviz", "version": version, "view": "lessons", **opened, **place}
        if version == 1:
            stored["data"] = {"kept.lesson.quiz": {"value": QUIZ}}
        else:
            stored["tabs"] = {"lessons": {"start": "given", "screen": {}, **opened}}
        patch = open_work(File("a.json", json.dumps(stored).encode()), {"kept.lesson.quiz": HEAD + HIGH})
        work = patch.work["work"]
        assert work["tabs"].get("lessons", work)["settings"]["lesson"] == "quiz.2"
        assert patch.data["kept.lesson.quiz.2"] == QUIZ


def test_a_link_opens_however_many_lessons_are_kept():
    held = {f"kept.lesson.week-{n}": f"# {n}\n{QUIZ}" for n in range(30)}
    assert following(QUIZ, held).data == {**held, "kept.lesson.quiz": QUIZ}


@pytest.mark.parametrize("original", [None, "svm-lecture"])
def test_untouched_lectures_do_not_pile_up(original):
    data = {}
    for _ in range(2):
        reply = ask("teach", {}, data, events=[{"action": "lecture.edit", "value": original}])
        data |= reply["patches"][0]["data"]
    assert len(lecture_entries(data)) == 1


def test_a_damaged_lecture_can_be_listed_saved_and_deleted():
    teacher = Student({"kept.lesson.quiz": "title = ", "kept.draft": "quiz"})
    assert lecture_entries(teacher.data)[0]["title"] == "quiz"
    download = teacher.act("lecture.download", "quiz").reply["patches"][0]["download"]
    assert download["content"].tobytes().endswith(b"title = ")
    assert teacher.act("lecture.remove", "quiz").data == {}


def test_former_marks_move_once_and_leave_newer_progress():
    newer = following(QUIZ).press("(A)").data
    former = {"kept.mark.quiz/1": [1, True], "kept.mark.quiz/1/first": 1, "kept.mark.quiz/2": [1, True]}
    student = Student({**newer, **former}, lesson="quiz", step=2)
    assert "You said (B)" in student.card
    assert newer.items() <= student.data.items()
    assert former.keys().isdisjoint(student.data)
    assert "migration" not in student.ask().reply


def test_a_former_mark_never_meets_a_lesson_that_arrives_later():
    assert "You said" not in following(QUIZ, {"kept.mark.quiz/1": [1, True]}).ask().card


def test_marks_in_saved_work_go_to_the_questions_of_its_own_lessons():
    saved = data_from_json(json.loads((RELEASE_2 / "work.kviz.json").read_bytes())["kept"])
    held = {"kept.lesson.prices": QUIZ}
    data = {**held, **import_saved(saved, held).data}
    assert progress.finished(data, library.find_lesson("prices", data)) == [False, False]
    first = library.find_lesson("prices.2", data).steps[0]
    slots = (progress.mark_slot(first), progress.first_answer_slot(first), progress.how_slot(first))
    assert [data[slot] for slot in slots] == [[1, True], 1, "shown"]
    newer = {**held, slots[0]: [0, False], slots[1]: 0}
    data = {**newer, **import_saved(saved, newer).data}
    assert [data[slot] for slot in slots] == [[0, True], 0, "shown"]
