"""Rooms: who may enter and steer, what is counted, and the limits."""

import asyncio
import functools

import pytest

from kviz.classroom.codes import code_of
from kviz.errors import KvizError
from kviz.server import rooms
from kviz.server.rooms import Member, Rooms

KEY = "a" * 32
CODE = code_of(KEY)
SHOWN = {"lesson": "auc", "source": None, "step": 1, "ballot": "q", "choices": 3, "phases": {}}


def on_loop(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def opened(server, key=KEY, kept=None):
    room, presenter = server.open(code_of(key), key, SHOWN), Member()
    room.add_presenter(presenter, kept or {})
    return room, presenter


def joined(server, seat, address="campus"):
    phone = Member(seat=seat)
    server.find(CODE, seat, address).add_phone(phone)
    return phone


@on_loop
async def test_a_seat_counts_once_however_often_it_joins_and_votes():
    room, presenter = opened(server := Rooms())
    first, second = joined(server, "one"), joined(server, "one")
    for phone, answer in ((first, 0), (first, 0), (second, 2)):
        room.vote(phone, "q/1", answer)
    room.remove(second)
    assert await presenter.next_news() == {"joined": 1, "votes": {"q/1": {"one": 2}}}
    assert (
        (await first.next_news())["counted"]
        == (await joined(server, "one").next_news())["counted"]
        == {"q/1": 2}
    )
    assert await joined(server, "two").next_news() == {"step": 1, "counted": {}}


@on_loop
async def test_only_a_possible_answer_in_the_open_round_is_counted():
    room, _ = opened(server := Rooms())
    phone = joined(server, "one")
    for name, answer in (("q/2", 0), ("q/1", 3), ("q/1", 0.5), ("q/1", -1)):
        room.vote(phone, name, answer)
    for closing in ({"ballot": ""}, {"phases": {"q": {"round": 1, "shows": "spread"}}}):
        room.show(SHOWN | closing)
        for name in ("q/1", "/1", ""):
            room.vote(phone, name, 0)
    assert room.votes == {}


@on_loop
async def test_only_the_key_opens_a_room_even_on_a_new_server():
    for server in (Rooms(), Rooms()):
        with pytest.raises(KvizError, match="did not start"):
            server.open(CODE, "b" * 32, SHOWN)
        room, _ = opened(server)
    with pytest.raises(KvizError, match="did not start"):
        server.open(CODE, CODE, SHOWN | {"step": 2})
    assert room.shown == SHOWN


@on_loop
async def test_the_presenters_copy_fills_a_room_and_overwrites_nothing():
    room, _ = opened(server := Rooms(), kept={"q/1": {"one": 0, "two": 1}})
    room.vote(joined(server, "one"), "q/1", 2)
    _, presenter = opened(server, kept={"q/1": {"one": 0, "three": 1}})
    assert (await presenter.next_news())["votes"] == {"q/1": {"one": 2, "two": 1, "three": 1}}


@on_loop
async def test_trying_codes_is_stopped_but_a_class_that_waits_for_its_room_is_not(monkeypatch):
    monkeypatch.setattr(rooms, "WRONG_CODE_SECONDS", 1e15)
    server = Rooms()
    for _ in range(2 * rooms.MAX_WRONG_CODES):
        with pytest.raises(KvizError, match="No class"):
            joined(server, "early")
    room, _ = opened(server)
    joined(server, "early")
    for number in range(rooms.MAX_WRONG_CODES - 1):
        with pytest.raises(KvizError, match="No class"):
            server.find(str(number), "guesser", "campus")
    with pytest.raises(KvizError, match="Too many"):
        joined(server, "guesser")
    assert server.shown_to(CODE, "guesser") is None
    joined(server, "early")
    joined(server, "elsewhere", address="home")
    monkeypatch.setattr(rooms, "WRONG_CODE_SECONDS", 1e-9)
    joined(server, "late")
    assert room.seats == {"early", "elsewhere", "late"}


@on_loop
async def test_a_full_room_refuses_a_phone_until_another_leaves():
    room, _ = opened(server := Rooms())
    phones = [joined(server, str(number)) for number in range(rooms.MAX_SEATS)]
    with pytest.raises(KvizError, match="full"):
        joined(server, "late")
    room.remove(phones[0])
    joined(server, "late")
    assert len(room.seats) == rooms.MAX_SEATS


@on_loop
async def test_votes_are_limited_but_one_can_still_be_changed():
    many = {str(seat): 0 for seat in range(rooms.MAX_ROUND_VOTES + 5)}
    room, _ = opened(server := Rooms(), kept={f"q/{number}": many for number in range(1, 30)})
    assert len(room.votes["q/1"]) == rooms.MAX_ROUND_VOTES
    assert sum(map(len, room.votes.values())) == rooms.MAX_ROOM_VOTES
    room.vote(joined(server, "0"), "q/1", 1)
    assert room.votes["q/1"]["0"] == 1


@on_loop
async def test_only_a_room_without_its_presenter_gives_way_to_another(monkeypatch):
    monkeypatch.setattr(rooms, "MAX_ROOMS", 2)
    room, presenter = opened(server := Rooms())
    phone = joined(server, "one")
    opened(server, "b")
    with pytest.raises(KvizError, match="no room"):
        opened(server, "c")
    room.remove(presenter)
    opened(server, "c")
    assert server.shown_to(CODE, "one") is None
    assert "has_ended" not in await phone.next_news()  # so it keeps trying


@on_loop
async def test_a_room_expires(monkeypatch):
    monkeypatch.setattr(rooms, "IDLE_SECONDS", 0)
    opened(server := Rooms())
    phone = joined(server, "one")
    await phone.next_news()
    assert await phone.next_news() == {"has_ended": True}
    assert server.shown_to(CODE, "one") is None
