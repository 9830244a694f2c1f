"""A live class of 300 phones, through both included lectures: `python -m benchmarks.live_class`."""

import asyncio
import json
import secrets
import time
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection

from benchmarks.students import Student, megabytes, open_socket, timed
from kviz.classroom.ballots import round_name
from kviz.classroom.codes import code_of
from kviz.lessons.library import lectures
from kviz.server.budget import allow_more_open_files
from tests.browser.driver import Server
from tests.server.client import room_address, socket_address

PHONES, VOTING_SECONDS, ROUNDS = 300, 2.0, 5


class Member(Student):
    """Holds a page's two websockets: one for its pictures, and one to the room."""

    room: ClientConnection

    async def enter(self, code: str, greeting: dict[str, Any]) -> None:
        self.socket = await open_socket(socket_address(self.port))
        self.room = await open_socket(room_address(self.port, code))
        await self.tell(greeting)

    async def tell(self, message: dict[str, Any]) -> None:
        await self.room.send(json.dumps(message))

    async def hear(self, key: str) -> Any:
        while key not in (news := json.loads(await self.room.recv())):
            pass
        return news[key]


class Class:
    def __init__(self, server: Server) -> None:
        self.key = secrets.token_hex(16)
        self.code = code_of(self.key)
        self.presenter, *self.phones = (Member(server.port, number) for number in range(PHONES + 1))

    @staticmethod
    def shown(lesson: str, step: int, ballot: str = "") -> dict[str, Any]:
        return {
            "lesson": lesson,
            "source": None,
            "step": step,
            "ballot": ballot,
            "choices": 4,
            "phases": {},
        }

    async def follow(self, phone: Member) -> None:
        await phone.hear("step")
        await phone.finish("join", {}, seat={"code": self.code, "seat": str(phone.number)}, embedded=True)

    async def gather(self, lesson: str) -> None:
        await self.presenter.enter(self.code, {"key": self.key, "shown": self.shown(lesson, 1), "votes": {}})
        await self.presenter.hear("joined")

        async def join(phone: Member) -> None:
            await phone.enter(self.code, {"seat": str(phone.number)})
            await self.follow(phone)

        await asyncio.gather(*map(join, self.phones))

    async def prepare(self, lesson: str, step: int) -> None:
        """The presenter's browser asks for each slide while the one before is on screen."""
        await self.presenter.finish("lessons", {"lesson": lesson, "step": step, "present": True})

    async def show(self, lesson: str, step: int, ballot: str = "") -> None:
        """From the presenter's key until the last phone has the whole step."""
        await self.prepare(lesson, step)
        await self.presenter.tell({"shown": self.shown(lesson, step, ballot)})
        await asyncio.gather(*map(self.follow, self.phones))

    async def vote(self, name: str, seconds: float) -> tuple[int, float]:
        """The votes that the presenter gets, and how long after the last one was sent."""

        async def send(phone: Member) -> float:
            await asyncio.sleep(phone.random.uniform(0, seconds))
            await phone.tell({"vote": [name, phone.number % 4]})
            return time.perf_counter()

        last = max(await asyncio.gather(*map(send, self.phones)))
        votes: dict[str, float] = {}
        while len(votes) < PHONES:
            votes = (await asyncio.wait_for(self.presenter.hear("votes"), 30)).get(name, votes)
        return len(votes), time.perf_counter() - last


def report(work: str, seconds: list[float]) -> None:
    print(f"| {work} | {1000 * np.median(seconds):,.0f} ms | {1000 * max(seconds):,.0f} ms |", flush=True)


async def teach(server: Server, name: str) -> None:
    room, steps = Class(server), range(2, len(lectures()[name].steps) + 1)
    report(f"{name}: all join together", [await timed(room.gather(name))])
    waits, baseline = [], []
    for step in steps:
        await room.prepare(name, step)
        waits.append(await timed(room.show(name, step)))
    megabits = 8 * sum(phone.received for phone in room.phones) / len(steps) / 1e6
    report(f"the next step reaches the last phone ({megabits:.0f} Mbit a step)", waits)
    for step in steps:
        settings = {"lesson": name, "step": step}
        baseline.append(
            await timed(asyncio.gather(*(phone.finish("lessons", settings) for phone in room.phones)))
        )
    report("with no room, all open the same step, as the baseline", baseline)
    for seconds in (VOTING_SECONDS, 0.0):
        results = []
        for number in range(ROUNDS):
            await room.show(name, 1, ballot := f"{seconds} {number}")
            results.append(await room.vote(round_name(ballot, 1), seconds))
        counted, lags = zip(*results, strict=True)
        report(f"{PHONES} votes within {seconds:g} s, of which {min(counted)} are counted", list(lags))
    print(f"| memory: {megabytes(server):,.0f} MB | | |")
    await asyncio.gather(*(socket.close() for phone in room.phones for socket in (phone.socket, phone.room)))


async def main() -> None:
    allow_more_open_files()
    print("| work | median | slowest |\n|---|--:|--:|")
    for name in lectures():
        with Server() as server:
            await teach(server, name)


if __name__ == "__main__":
    asyncio.run(main())
