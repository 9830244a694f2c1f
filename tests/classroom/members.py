"""The replies that a presenter and a phone get, with no room between them."""

import secrets

from kviz.classroom import ballots
from kviz.lessons import library
from kviz.server.answer import build_answer
from tests.helpers import request_for, unpack

NAME = "week-1"
LETTER, VALUE, NUMBER, PROBLEM = 1, 2, 3, 4  # the steps of the example lesson
EXAMPLE = library.example().content.decode()


def data_of(source):
    return {library.slot_of(NAME): source} if source else {}


def ballot_id(step, source=EXAMPLE, name=NAME):
    return ballots.ballot_id(library.find_lesson(name, data_of(source)), step)


def packed(request):
    return build_answer(request, jobs={}, address=None).parts.to_bytes()


def phone_bytes(step, source=EXAMPLE, *, name=NAME, shows="count", settings=None, events=()):
    """What a phone gets while the presenter is on this step."""
    ballot = ballot_id(step, source, name) if shows != "count" else secrets.token_hex(4)
    shown = {
        "lesson": name,
        "source": source,
        "step": step,
        "ballot": ballot_id(step, source, name)
        if step <= len(library.find_lesson(name, data_of(source)).steps)
        else "",
        "choices": 0,
    }
    shown["phases"] = {ballot: {"round": 1, "shows": shows}}
    return packed(request_for("join", settings, shown=shown, embedded=True, events=list(events)))


def phone_reply(*arguments, **more):
    return unpack(phone_bytes(*arguments, **more))


def slide(step, source=EXAMPLE, *, shows="count", rounds=((),), suffix=""):
    """The presenter's reply. `rounds` has the tally of each round so far."""
    ballot = ballot_id(step, source) + suffix
    state = {
        "code": "ABCD2345",
        "page": "http://127.0.0.1:8501/lessons",
        "phases": {ballot: {"round": len(rounds), "shows": shows}},
        "tallies": {f"{ballot}/{number}": list(tally) for number, tally in enumerate(rounds, 1)},
    }
    settings = {"lesson": NAME, "step": step, "present": True}
    return unpack(packed(request_for("lessons", settings, data_of(source), live_class=state)))
