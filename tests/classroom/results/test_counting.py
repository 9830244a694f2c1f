import csv
import io

from kviz.classroom.results.table import table_of
from tests.classroom.results.files import answers, figures, old_answers, results_of, votes, zipped


def test_the_hardest_question_comes_first_with_its_commonest_wrong_answer():
    results = results_of(
        [answers(one, browser=f"b{n}") for n, one in enumerate(["ABB", "ACC", "A-C", "AAC"])]
    )
    assert figures(results) == [(3, 4, 0, [("C", 3)]), (2, 3, 1 / 3, [("B", 1), ("C", 1)]), (1, 4, 1, [])]
    assert results.counted.notes == {}


def test_a_later_file_from_one_browser_adds_to_the_earlier_one():
    results = results_of([answers("B-")], [("later.csv", answers("BA", "Student 1"))])
    assert figures(results) == [(1, 1, 0, [("B", 1)]), (2, 1, 1, [])]
    assert [student.name for student in results.counted.students] == ["Student 1"]
    assert "It repeats “1.csv”" in results.counted.notes[1]


def test_students_who_answered_alike_stay_apart():
    nameless = results_of([answers("B", browser="b1"), answers("B", browser="b2")])
    assert (len(nameless.counted.students), nameless.counted.notes) == (2, {})


def test_a_corrected_name_is_the_same_student_and_other_answers_are_not():
    results = results_of([answers("B", "Student 12"), answers("B", "Student 1"), answers("C")])
    assert [student.name for student in results.counted.students] == ["Student 12 / Student 1", ""]
    assert "from the same browser as “1.csv”" in results.counted.notes[2]


def test_a_zip_that_is_chosen_twice_at_once_counts_once():
    both = zipped({f"{number}/my-answers.csv": old_answers("B") for number in (1, 2)})
    results = results_of([("a.zip", both), ("a (1).zip", both)])
    assert figures(results) == [(1, 2, 0, [("B", 2)])]
    assert "the same zip as “a.zip”" in results.counted.notes[2]


def test_numbers_that_agree_in_two_decimals_are_one_wrong_answer():
    lines = [(1, number, "", "no", count) for number, count in ((1 / 3, 2), (0.33, 2), (0.8, 3))]
    assert figures(results_of([votes(*lines)])) == [(1, 7, 0, [("0.33", 4)])]


def test_votes_follow_their_questions_id_and_not_its_step_or_words():
    line = (1, "B", "No", "no", 3)
    files = [votes(line), votes(line, step=2, title="Width s 1"), votes(line, id="q2.1")]
    assert [answered for _, answered, *_ in figures(results_of(files))] == [3, 3]


def test_an_earlier_file_joins_a_step_that_has_moved_unless_two_steps_have_its_title():
    moved = old_answers("B").replace(b"Week 1,1,", b"Week 1,4,")
    assert figures(results_of([answers("A"), moved])) == [(1, 2, 0.5, [("B", 1)])]
    assert sorted(figures(results_of([answers("A"), moved, old_answers("A")]))) == [
        (1, 2, 1, []),
        (4, 1, 0, [("B", 1)]),
    ]


def test_lines_that_a_sort_has_put_above_the_header_count():
    header, first, second, _ = answers("BC").decode("utf-8-sig").split("\r\n")
    remarks = ['"Week 1', "Group,3,Student 1", ",".join(f"Column{n}" for n in range(12))] * 10
    assert figures(results_of(["\n".join([*remarks, second, header, first]).encode()])) == figures(
        results_of([answers("BC")])
    )


def test_a_doubt_about_two_files_is_stated_and_both_count():
    for files in (
        [("my-answers.csv", old_answers("B"))] * 2,
        [answers("B", "Student 1"), answers("B", "student 1", "b2")],
    ):
        results = results_of(files)
        assert figures(results) == [(1, 2, 0, [("B", 2)])]
        assert "counted as two students" in results.counted.notes[1]


def test_a_file_that_is_added_again_is_named_and_not_counted():
    first = {"1/my-answers.csv": old_answers("B")}
    results = results_of([zipped(first)], [zipped(first | {"2/my-answers.csv": old_answers("A")})])
    assert figures(results) == [(1, 2, 0.5, [("B", 1)])]
    assert results.counted.left_out == [1]
    assert "If it is another student's, rename it" in results.counted.notes[1]


def test_versions_of_a_question_are_counted_apart():
    revised = answers("B", browser="b2").replace(b"step.1e5", b"step.2")
    assert len(results_of([answers("B"), revised, old_answers("B")]).questions) == 3
    b_was_right = old_answers("B").replace(b",no,", b",yes,")
    assert figures(results_of([answers("A"), b_was_right])) == [(1, 1, 1, [])] * 2


def test_a_question_that_moved_or_is_in_two_lessons_is_one_question():
    moved = answers("B", browser="b2").replace(b"Week 1,1,", b"Week 2,7,")
    in_both = answers("B") + moved.partition(b"\n")[2].replace(b"b2", b"b1")
    assert figures(results_of([in_both, moved])) == [(1, 2, 0, [("B", 2)])]


def test_a_challenge_is_right_if_its_goal_was_reached_alone():
    goals = [b"reached alone", b"reached with Show me", b"not reached", b"reached"]
    files = [old_answers("A").replace(b"A,yes,no goal", b"no question,," + goal) for goal in goals]
    assert figures(results_of(files)) == [(1, 2, 0.5, [("Pressed “Show me”", 1)])]


def test_a_class_that_was_downloaded_twice_counts_once_in_either_order():
    early = votes((1, "A", "Yes", "yes", 1), (1, "B", "No", "no", 2))
    late = votes((1, "A", "Yes", "yes", 1), (1, "B", "No", "no", 3), (2, "A", "Yes", "yes", 4))
    for files in ([early, late], [late, early]):
        results = results_of([*files, votes((1, "A", "Yes", "yes", 5), (1, "B", "No", "no", 0), code="MMMM")])
        assert figures(results) == [(1, 4, 0.25, [("B", 3)]), (1, 5, 1, [])]
        assert results.questions[0].round(2).share_right == 1
        assert "It repeats the class of “1.csv”" in results.counted.notes[1]


def test_the_table_has_a_line_for_each_answer_and_keeps_text_as_text():
    files = [answers("AB", "=1+1"), answers("-A", browser="b2"), answers("-", "Student 3", "b3")]
    content = table_of(results_of([*files, votes((2, "0.5", "", "", 3), question="Your value of τ")]))
    lines = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    columns = ("step", "source", "round", "answered", "share right", "student", "name", "right", "count")
    assert [[line[column] for column in columns] for line in lines] == [
        ["2", "homework", "1", "2", "0.5", "1", "'=1+1", "no", "1"],
        ["2", "homework", "1", "2", "0.5", "2", "", "yes", "1"],
        ["1", "homework", "1", "1", "1.0", "1", "'=1+1", "yes", "1"],
        ["1", "class KXPT", "2", "3", "", "", "", "", "3"],
        ["", "homework", "", "", "", "3", "Student 3", "", "0"],
    ]
    assert lines[0]["answer in words"] == "It falls, because σ is small."
