import csv
import io

from kviz.lessons import library, progress
from kviz.lessons.answer_sheet import downloading
from kviz.lessons.step_words import answer_words, question_words
from kviz.practice.kinds import KINDS
from kviz.stage.node_text import plain
from tests.helpers import find_button
from tests.lessons.student import Student


class Practising(Student):
    view = "practice"


def lines_of(student, **who):
    return list(csv.DictReader(io.StringIO(student.answers_file(**who).decode("utf-8-sig"))))


def number_of(lesson, has):
    return next(n for n, step in enumerate(library.built_in()[lesson].steps, 1) if has(step))


def test_the_six_columns_come_first_and_then_the_name_the_date_and_the_words():
    step = library.built_in()["thresholds"].steps[0]
    line = lines_of(Student(lesson="thresholds", step=1).press("(B)"), name="Student 1")[0]
    assert list(line.items())[3:] == [
        ("first answer (self-reported)", "B"),
        ("right", "no"),
        ("goal (self-reported)", "not reached"),
        ("name", "Student 1"),
        ("date", "2026-03-04"),
        ("question", " ".join(step.question.split())),
        ("answer in words", step.answers[1].say),
        ("question id", f"step.{step.question_id}"),
        ("browser id", "b1"),
    ]


def test_the_file_has_the_words_of_no_answer_but_the_student_s_own():
    content = Student(lesson="thresholds", step=1).press("(B)").answers_file().decode()
    steps = library.built_in()["thresholds"].steps
    assert [words for step in steps for words in answer_words(step) if words in content] == [
        steps[0].answers[1].say
    ]


def test_a_worked_step_has_the_first_typed_number_and_its_question_has_the_picture_s_numbers():
    number = number_of("thresholds", lambda step: step.number)
    student = Student(lesson="thresholds", step=number).type_answer("7.5").type_answer("8").press("Show me")
    line = lines_of(student)[number - 1]
    assert (line["answer in words"], line["right"]) == ("7.5", "no")
    assert "{" in library.built_in()["thresholds"].steps[number - 1].question
    assert line["question"] in " ".join(Student(lesson="thresholds", step=number).card.split())


def test_a_student_who_has_only_practised_gets_a_line_for_each_problem():
    def button_of(data):
        return find_button([one["body"] for one in Student(data).reply["scene"]["panels"]], "Download my")

    right = f"{KINDS['auc'].variant(5).answer:.4f}"
    data = Practising(kind="auc", seed=5).type_answer("7").type_answer(right).data
    data = Practising(data, kind="auc", seed=6).press("Show the solution").data
    data = Practising(data, kind="auc", seed=6).type_answer("8").data
    data = Practising(data, kind="f1", seed=1).type_answer(f"{KINDS['f1'].variant(1).answer:.4f}").data
    assert (button_of({})["disabled"], button_of(data)["disabled"]) == (True, False)
    lines = lines_of(Student(data))
    assert [list(line.values())[:6] for line in lines] == [
        ["Practice", "1", "F1", "worked out", "yes", "reached alone"],
        ["Practice", "5", "AUC by pairs", "worked out", "no", "reached alone"],
        ["Practice", "6", "AUC by pairs", "worked out", "no", "reached with Show me"],
    ]
    assert [line["answer in words"] for line in lines[1:]] == ["7", ""]
    assert lines[1]["question"].startswith(KINDS["auc"].variant(5).text[:30])


def test_a_problem_with_choices_has_the_words_of_the_choice():
    data = {"kept.answer.practice.order.3": [1, "wrong"], "kept.answer.practice.order.3/first-typed": "1"}
    assert '"A, C, B"' in plain(downloading([], data).text_file["text"], data=data)


def test_every_shipped_question_has_words_without_placeholders():
    steps = [
        step for one in (*library.built_in().values(), *library.lectures().values()) for step in one.steps
    ]
    found = [question_words(step) for step in steps if step.asks]
    assert [words for words in found if not words or ("{" in words and "\\" not in words)] == []


def test_forgetting_progress_forgets_whose_it_was():
    assert set(progress.STUDENT_SLOTS) <= progress.forgetting({}).keys() & set(progress.slots_of([]))
