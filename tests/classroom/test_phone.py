"""What a phone is sent, and what it is not."""

import pytest

from kviz.lessons import library
from kviz.shell.reply import actions_of
from kviz.shell.views import open_view
from kviz.stage.node_text import elements, plain
from tests.classroom.members import EXAMPLE, LETTER, NUMBER, PROBLEM, VALUE, phone_bytes, phone_reply
from tests.helpers import ask, find_button

SECRETS = {
    "the right letter": (
        LETTER,
        [('rises.", right = true', 'rises."'), ('"It falls.",', '"It falls.", right = true,')],
    ),
    "a reason": (LETTER, [("so it never finds fewer", "so it finds")]),
    "the explanation": (LETTER, [("Recall rose from", "It went from")]),
    "the goal": (LETTER, [('"fn < 10"', '"fn < 12"')]),
    "the right number": (NUMBER, [('number = "recall"', 'number = "1 - recall"')]),
    "a slip": (NUMBER, [("That is the precision.", "No.")]),
    "a later panel": (NUMBER, [('["list", "fractions"]', '["list", "sets"]')]),
    "a problem's explanation": (PROBLEM, [("F1 is high only", "It is high only")]),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_before_reveal_a_phones_bytes_do_not_depend_on_the_answer(secret):
    step, changes = SECRETS[secret]
    other = EXAMPLE
    for old, new in changes:
        assert old in other
        other = other.replace(old, new)
    for shows in ("count", "spread"):
        assert phone_bytes(step, shows=shows) == phone_bytes(step, other, shows=shows)


@pytest.mark.parametrize(
    ("step", "words"),
    [(LETTER, "✓ (A) It rises."), (NUMBER, "The answer is 0.6"), (PROBLEM, "F1 is high only")],
)
def test_reveal_gives_a_phone_the_answer(step, words):
    def text(shows):
        reply = phone_reply(step, shows=shows)
        return plain(
            reply["controls"],
            dict.fromkeys((*(reply["scene"]["sweep"] or {}).get("columns", ()), "tau"), 0),
        )

    assert words not in text("spread")
    assert words in text("answer")


@pytest.mark.parametrize("step", [LETTER, NUMBER, PROBLEM])
def test_a_phone_cannot_move_or_reveal_a_question(step):
    asked = {"tau": -0.6, "reveal": True, "present": False, "variant": 3}
    reply, usual = phone_reply(step, settings=asked), phone_reply(step)
    assert reply["scene"]["sweep"] is None
    assert "Drag" not in plain([panel["body"] for panel in reply["scene"]["panels"]])
    assert plain(reply["controls"]) == plain(usual["controls"])
    assert [panel["name"] for panel in reply["scene"]["panels"]] == [
        p["name"] for p in usual["scene"]["panels"]
    ]
    assert [
        node for node in elements(reply["controls"]) if "setting" in node or node["kind"] == "button"
    ] == []


def test_a_phone_works_the_controls_of_a_step_that_hides_nothing():
    reply = phone_reply(VALUE, settings={"tau": 0.4})
    assert reply["settings"]["tau"] == 0.4
    assert reply["scene"]["sweep"]
    assert "threshold" in [node["kind"] for node in elements(reply["controls"])]


def test_a_phone_can_look_back_but_not_ahead():
    assert plain(phone_reply(VALUE, settings={"step": NUMBER})["controls"][0]) == "High precision"
    back = phone_reply(NUMBER, settings={"step": LETTER})
    assert plain(back["controls"][0]) == "Lower the threshold"
    assert "✓" not in plain(back["controls"])  # the presenter went on without revealing it
    assert find_button(back["tools"], "Return to the class")["patch"]["settings"] == {"step": None}


@pytest.mark.slow
def test_no_action_hands_out_the_lecture():
    names = actions_of(open_view("lessons", {"lesson": "auc"}, {}), address=None)
    for name in names:
        for value in ("week-1", "http://127.0.0.1/join"):
            events = [{"action": name, "value": value}]
            sent = phone_bytes(LETTER, settings={"lesson": "week-1"}, events=events)
            assert b"Recall rose" not in sent
            assert b"d1=" not in sent  # packed data


def test_a_request_without_a_seat_gets_no_lecture():
    shown = {"lesson": "auc", "source": None, "step": 1, "ballot": "", "choices": 0, "phases": {}}
    for more in ({"shown": shown}, {"seat": {"code": "ABCD2345", "seat": "a"}}):
        assert plain(ask("join", **more)["problem"]) == "This class is not running now."


@pytest.mark.thorough
@pytest.mark.parametrize("name", [*library.lectures(), *library.built_in()])
def test_every_shipped_page_can_be_shown_on_a_phone(name):
    lesson = library.find_lesson(name, {})
    for number in range(1, lesson.last_page + 1):
        asks = number <= len(lesson.steps) and lesson.steps[number - 1].has_answer
        for shows in ("count", "answer") if asks else ("count",):
            reply = phone_reply(number, None, name=name, shows=shows)
            assert "problem" not in reply
            if asks and "scene" in reply:  # a slow fit is not run here
                assert [node["kind"] for node in elements(reply["controls"])].count("vote") == 1


def test_the_lift_names_its_plane_only_once_that_is_drawn():
    for shows, rise, is_named in (("count", 1, False), ("answer", 0, False), ("answer", 1, True)):
        reply = phone_reply(4, None, name="features", shows=shows, settings={"lift.rise": rise})
        assert ("plane f = 0" in plain(reply["scene"]["panels"][0]["body"])) == is_named
