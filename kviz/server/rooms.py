"""The rooms of live classes: who has joined, what is shown, and the votes. They are the only shared state.

A room is only in memory. Its presenter's browser keeps a copy, and opens the room again after a restart.
All of this module runs on the server's event loop, so it needs no locks.
"""

import asyncio
import secrets
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kviz.classroom.ballots import open_round
from kviz.classroom.codes import IDLE_SECONDS, code_of
from kviz.errors import KvizError
from kviz.server.budget import is_small
from kviz.stage.protocol.classroom import FromRoom, Shown, Votes

MAX_ROOMS, MAX_SMALL_ROOMS = 40, 5
MAX_SEATS = 600  # in one room, and as many open pages
MAX_ROUND_VOTES, MAX_ROOM_VOTES = 1_000, 25_000
MAX_WRONG_CODES, WRONG_CODE_SECONDS = 300, 60  # different ones, from one address
NO_SUCH_CLASS = "No class has this code now."


@dataclass(eq=False)
class Member:
    """An open page. It has at most one message waiting, into which later news is merged."""

    seat: str = ""  # a presenter has none
    news: FromRoom = field(default_factory=FromRoom)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)

    def tell(self, news: FromRoom) -> None:
        if "votes" in news:
            news = news | {"votes": self.news.get("votes", {}) | news["votes"]}
        self.news |= news
        self.has_news.set()

    async def next_news(self) -> FromRoom:
        await self.has_news.wait()
        self.has_news.clear()
        news, self.news = self.news, FromRoom()
        return news


class Room:
    def __init__(self, key: str, shown: Shown) -> None:
        self.key, self.shown = key, shown
        self.votes: Votes = {}
        self.seats: set[str] = set()  # of every phone that has joined, even if it is asleep now
        self.phones: set[Member] = set()
        self.presenters: set[Member] = set()
        self.expiry: asyncio.TimerHandle | None = None

    def show(self, shown: Shown) -> None:
        if shown != self.shown:
            self.shown = shown
            _tell(self.phones, {"step": shown["step"]})

    def add_presenter(self, member: Member, kept: Votes) -> None:
        """`kept` are the votes in the presenter's browser. Where the room has a vote too, its own is the newer."""
        if len(self.presenters) >= MAX_SEATS:
            raise KvizError("This class is open in too many pages.")
        for name, votes in kept.items():
            for seat, answer in votes.items():
                if seat not in self.votes.get(name, {}):
                    self._count(name, seat, answer)
        self.presenters.add(member)
        member.tell({"joined": len(self.seats), "votes": self.votes})

    def add_phone(self, member: Member) -> None:
        if member.seat not in self.seats and len(self.seats) >= MAX_SEATS:
            self.seats = {phone.seat for phone in self.phones}
        if len(self.phones) >= MAX_SEATS:
            raise KvizError(f"This class is full. It has room for {MAX_SEATS} phones.")
        self.phones.add(member)
        self.seats.add(member.seat)
        member.tell({"step": self.shown["step"], "counted": self._votes_of(member.seat)})
        _tell(self.presenters, {"joined": len(self.seats)})

    def remove(self, member: Member) -> None:
        self.phones.discard(member)
        self.presenters.discard(member)

    def vote(self, member: Member, name: str, answer: float) -> None:
        """A later vote takes the place of the seat's earlier one. The phone is told what has been counted."""
        choices = self.shown["choices"]
        is_allowed = name == open_round(self.shown) != "" and (choices == 0 or answer in range(choices))
        if is_allowed and self._count(name, member.seat, answer):
            _tell(self.presenters, {"votes": {name: self.votes[name]}})
        pages = [phone for phone in self.phones if phone.seat == member.seat]
        _tell(pages, {"counted": self._votes_of(member.seat)})

    def _count(self, name: str, seat: str, answer: float) -> bool:
        votes = self.votes.get(name, {})
        is_full = len(votes) >= MAX_ROUND_VOTES or sum(map(len, self.votes.values())) >= MAX_ROOM_VOTES
        if is_full and seat not in votes:
            return False
        self.votes.setdefault(name, {})[seat] = answer
        return True

    def _votes_of(self, seat: str) -> dict[str, float]:
        return {name: votes[seat] for name, votes in self.votes.items() if seat in votes}


def _tell(members: Iterable[Member], news: FromRoom) -> None:
    for member in members:
        member.tell(news)


class Rooms:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}  # by code
        self._wrong_codes: dict[str, set[str]] = defaultdict(set)  # by address, in the present period
        self._period = 0.0

    def open(self, code: str, key: str, shown: Shown) -> Room:
        """The presenter's room, which is made if this server lacks it."""
        room = self._rooms.get(code)
        if code_of(key) != code or (room and not secrets.compare_digest(room.key, key)):
            raise KvizError("This browser did not start that class.")
        if room is None:
            self._make_space()
            room = self._rooms[code] = Room(key, shown)
        self.show(code, room, shown)
        return room

    def show(self, code: str, room: Room, shown: Shown) -> None:
        if self._rooms.get(code) is not room:
            return
        room.show(shown)
        if room.expiry:
            room.expiry.cancel()
        room.expiry = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.close, code, room)

    def close(self, code: str, room: Room, news: FromRoom | None = None) -> None:
        if self._rooms.get(code) is room:
            del self._rooms[code]
        if room.expiry:
            room.expiry.cancel()
        room.shown = room.shown | {"ballot": ""}
        _tell([*room.phones, *room.presenters], news or {"has_ended": True})

    def _make_space(self) -> None:
        """A room whose presenter is away gives way. That browser opens it again when it is back."""
        if len(self._rooms) < (MAX_SMALL_ROOMS if is_small() else MAX_ROOMS):
            return
        unattended = [code for code, room in self._rooms.items() if not room.presenters]
        if not unattended:
            raise KvizError("This server has no room for another class now.")
        code = min(unattended, key=lambda code: len(self._rooms[code].phones))
        self.close(code, self._rooms[code], {"refusal": NO_SUCH_CLASS})

    def find(self, code: str, seat: str, address: str) -> Room:
        """The room for a phone.

        A class may share one address, and after a restart all of it asks for a room that is not back yet. So only
        different wrong codes count, and a phone that has joined is always let in again.
        """
        room = self._rooms.get(code)
        if room and seat in room.seats:
            return room
        if (period := time.monotonic() // WRONG_CODE_SECONDS) != self._period:
            self._period = period
            self._wrong_codes.clear()
        if len(self._wrong_codes.get(address, ())) >= MAX_WRONG_CODES:
            raise KvizError("Too many wrong codes have come from this network. Wait for a minute.")
        if room is None:
            self._wrong_codes[address].add(code)
            raise KvizError(NO_SUCH_CLASS)
        return room

    def shown_to(self, code: str, seat: str) -> Shown | None:
        """None unless this seat has joined, so that a request for a picture cannot be used to try codes."""
        room = self._rooms.get(code)
        return room.shown if room and seat in room.seats else None


ROOMS = Rooms()
