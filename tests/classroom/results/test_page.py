import json
from pathlib import Path

import pytest

from kviz.classroom.ballots import ballot_id, ballot_of, round_name
from kviz.classroom.results.records import SLOT
from kviz.classroom.votes_file import download_votes
from kviz.lessons import library
from kviz.lessons.lesson_file import read_lesson
from kviz.stage.node_text import elements, plain
from kviz.stage.protocol import Event
from tests.classroom.results.files import answers, kept_of, old_answers, votes
from tests.helpers import ask, find_button, uploaded, work_with
from tests.lessons.student import Student

WEEK = 'title = "Week 1"\nformat = 2\n'
OPENING = '[[step]]\ntitle = "Welcome"\nview = "none"\ntext = "Hello."\n'
QUESTION = """[[step]]
title = "Width σ 1"
view = "none"
question = "Question 1?"
explain = "So it is."
[[step.answer]]
say = "It rises."
right = true
[[step.answer]]
say = "It falls."
"""
BALLOT = [(1, "A", "It rises.", "yes", 1), (1, "B", "It falls.", "no", 3)]
WEEKS_VOTES = votes(*BALLOT, id=ballot_id(read_lesson("week", WEEK + QUESTION), 1))


class Page:
    def __init__(self, *files, **lessons):
        self.data = {library.slot_of(name): source for name, source in lessons.items()}
        if kept := kept_of(*filter(None, [files])):
            self.data[SLOT] = uploaded(kept.name, kept.content)
        self.reply = self.ask()
        self.nodes = [panel["body"] for panel in self.reply["scene"]["panels"]]
        self.words = plain(self.nodes).replace("\u00a0", " ")

    def ask(self, *events):
        return ask("teach", {"results": True}, self.data, events=list(events))

    def press(self, label):
        button = find_button(self.nodes, label)
        return self.ask({"action": button["action"], "value": button.get("value")})

    def presented(self):
        if not find_button(self.nodes, "Present this step"):
            return None
        (patch,) = self.press("Present this step")["patches"]
        assert (patch["goto"], patch["settings"]["present"], patch["data"]) == ("lessons", True, {})
        return patch["settings"]["lesson"], patch["settings"]["step"]


@pytest.fixture(scope="module")
def homework():
    return (
        Student({library.slot_of("week"): WEEK + QUESTION}, lesson="week", step=1).press("(B)").answers_file()
    )


def test_the_empty_page_states_its_limits_and_that_answers_are_self_reported():
    assert all(words in Page().words for words in ("self-reported", "1,000 files", "20 MB", "50 MB"))


def test_a_question_has_its_figures_and_round_2_beside_round_1():
    slider = votes((1, "0.2", "", "", 2), (1, "0,4", "", "", 1), (1, "0.9", "", "", 1), id="q2.1.tau")
    page = Page(votes(*BALLOT, (2, "A", "It rises.", "yes", 5)), slider, b"%PDF-")
    assert "\t4\t25%\t100% right of 5\t(B) It falls. · 3 students\t" in page.words
    assert "The values go from 0.2 to 0.9. Their median is 0.3." in page.words
    assert "3.csvIt was not read. The file is a PDF document" in page.words


def test_present_follows_a_step_that_has_moved(homework):
    for file in (homework, old_answers("B"), WEEKS_VOTES):
        assert Page(file, week=WEEK + OPENING + QUESTION).presented() == ("week", 2)


def test_present_opens_no_other_question(homework):
    reworded, other_answer = QUESTION.replace("Question 1", "Another"), QUESTION.replace("falls", "stays")
    other_right = QUESTION.replace("right = true\n", "") + "right = true\n"
    for file in (homework, WEEKS_VOTES):
        for step in (reworded, other_answer, OPENING):
            assert Page(file, week=WEEK + step).presented() is None
        assert Page(file, new=WEEK + reworded, old=WEEK + QUESTION).presented() == ("old", 1)
    for file in (homework, old_answers("B")):
        assert Page(file, week=WEEK + other_right).presented() is None
    assert "Several steps could be" in Page(old_answers("B"), week=WEEK + QUESTION + reworded).words
    assert "No lesson here has this question" in Page(homework).words


def test_present_looks_again_when_it_is_pressed(homework):
    page = Page(homework, week=WEEK + QUESTION)
    page.data[library.slot_of("week")] = WEEK + QUESTION.replace("Question 1", "Another")
    reply = page.press("Present this step")
    assert (reply["patches"], "has just been changed" in reply["notices"][0]) == ([], True)


def test_remove_takes_the_file_that_was_on_screen_or_none():
    page = Page(answers("A", "Student 1"), answers("B", "Student 2", "b2"))
    (removal,) = [node for node in elements(page.nodes) if node.get("help") == "1.csv"]
    event = {"action": removal["action"], "value": removal["value"]}
    left = page.ask(event)["patches"][0]["data"][SLOT]["content"].tobytes()
    assert (b"Student 1" in left, b"Student 2" in left) == (False, True)
    page.data[SLOT] = uploaded("kept", left)
    assert page.ask(event)["patches"] == []


def test_no_link_or_saved_work_holds_the_files():
    page = Page(answers("A", "Student 1"))
    assert (page.reply["link"]["keys"], page.reply["link"]["fragment"]) == (["results"], "")
    linking = {"action": "link_with_uploads", "value": "http://localhost/teach?results=1"}
    link, saved = page.ask(linking, {"action": "save", "value": work_with()})["patches"]
    assert link["link"] == linking["value"]
    assert saved["download"]["content"].tobytes().endswith(b'"kept": {}}')
    assert saved["message"] == "Saved. It holds only settings. It does not hold the files of Class results."


def test_results_that_cannot_be_read_can_be_removed():
    page = Page()
    page.data[SLOT] = uploaded("kept", b'{"version": 2}')
    body = page.ask()["scene"]["panels"][0]["body"]
    assert "cannot read the results" in plain(body)
    assert not find_button(body, "Remove all files")["disabled"]


def test_a_file_of_the_second_release_is_read_and_leads_to_its_step():
    folder = Path(__file__).parents[2] / "compatibility" / "release_2"
    lines = json.loads((folder / "recorded.json").read_text(encoding="utf-8"))["answers"]
    page = Page("\r\n".join(lines).encode(), prices=(folder / "prices.toml").read_text(encoding="utf-8"))
    assert "1 student and 0 live classes, from 1 file. " in page.words
    assert "do not have the words of their questions" in page.words
    assert page.presented()[0] == "prices"


ASKING = {
    "a letter": lambda step: step.answers and "{" in step.question,
    "a number": lambda step: step.number,
    "a problem": lambda step: step.problem,
    "a slider's value": lambda step: "tau" in step.controls and not step.has_answer,
}


@pytest.mark.parametrize("asks", ASKING.values(), ids=ASKING)
def test_the_votes_that_a_presenter_downloads_lead_back_to_their_step(asks):
    lessons = [*library.lectures().values(), *library.built_in().values()]
    lesson, number = next((one, n) for one in lessons for n, step in enumerate(one.steps, 1) if asks(step))
    ballot = ballot_of(lesson, number)
    held = {"code": "23456789", "title": lesson.title, "date": "2026-03-04", "ballots": [ballot]}
    event = Event(value=held | {"tallies": {round_name(ballot["id"], 1): [[1, 3]]}})
    assert Page(download_votes(event, None, {}).download.content).presented() == (lesson.name, number)
