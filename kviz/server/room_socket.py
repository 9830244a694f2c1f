"""The websocket between a room and one of its members. Each message is a JSON object.

Its address holds the class's code, so that a proxy can send all members to one replica.
"""

import asyncio
import contextlib
import json
import math
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from kviz.classroom.codes import CODE_LENGTH
from kviz.errors import KvizError
from kviz.lessons.bounded_toml import MAX_CHARACTERS
from kviz.lessons.lesson_file import MAX_STEPS
from kviz.server.connection import accept_own_page
from kviz.server.rooms import MAX_ROOM_VOTES, ROOMS, Member, Room
from kviz.stage.protocol.classroom import FromRoom, Phase, Shown, Votes

MAX_MESSAGE, MAX_PHONE_MESSAGE = 2_000_000, 500  # characters
MAX_NAME = 80  # of a seat, a round, a key or a lecture
MAX_ROUNDS = 1_000
# All of these are seconds.
GREETING_WAIT = 20.0
MESSAGE_GAP = 0.05  # between two messages that are read from one page
NEWS_GAP = 0.2  # between two messages to a presenter
HEARTBEAT = 10.0  # a page that hears nothing for much longer connects again


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("No page of kviz sends this message.")


def _name(given: Any) -> str:
    _require(isinstance(given, str) and len(given) <= MAX_NAME and given.isprintable())
    return str(given)


def _number(given: Any) -> float:
    _require(type(given) in (int, float) and math.isfinite(given))
    return float(given)


def _phase(given: Any) -> Phase:
    _require(given["round"] in (1, 2) and given["shows"] in ("count", "spread", "answer"))
    return Phase(round=int(given["round"]), shows=given["shows"])


def _shown(given: Any) -> Shown:
    source = given["source"]
    _require(source is None or (isinstance(source, str) and len(source) <= MAX_CHARACTERS))
    _require(given["step"] in range(1, MAX_STEPS + 2) and len(given["phases"]) <= MAX_ROUNDS)
    return Shown(
        lesson=_name(given["lesson"]),
        source=source,
        step=int(given["step"]),
        ballot=_name(given["ballot"]),
        choices=int(_number(given["choices"])),
        phases={_name(ballot): _phase(phase) for ballot, phase in given["phases"].items()},
    )


def _votes(given: Any) -> Votes:
    _require(len(given) <= MAX_ROUNDS and sum(map(len, given.values())) <= 2 * MAX_ROOM_VOTES)
    return {
        _name(name): {_name(seat): _number(answer) for seat, answer in votes.items()}
        for name, votes in given.items()
    }


async def _receive(socket: WebSocket, limit: int) -> Any:
    text = await socket.receive_text()
    _require(len(text) <= limit)
    return json.loads(text)


async def _send_news(socket: WebSocket, member: Member) -> None:
    """Returns after the last message, which says that the class has ended or that the member must leave."""
    news = FromRoom()
    while not news.keys() & {"has_ended", "refusal"}:
        try:
            async with asyncio.timeout(HEARTBEAT):
                news = await member.next_news()
        except TimeoutError:
            news = FromRoom()
        await socket.send_json(news)
        if not member.seat:
            await asyncio.sleep(NEWS_GAP)


async def _listen(socket: WebSocket, code: str, room: Room, member: Member) -> None:
    while True:
        message = await _receive(socket, MAX_PHONE_MESSAGE if member.seat else MAX_MESSAGE)
        if member.seat:
            name, answer = message["vote"]
            room.vote(member, _name(name), _number(answer))
        elif message.get("ends"):
            ROOMS.close(code, room)
        else:
            ROOMS.show(code, room, _shown(message["shown"]))
        await asyncio.sleep(MESSAGE_GAP)


def _admit(greeting: Any, code: str, address: str) -> tuple[Room, Member]:
    if "key" in greeting:
        votes, member = _votes(greeting["votes"]), Member()
        room = ROOMS.open(code, _name(greeting["key"]), _shown(greeting["shown"]))
        room.add_presenter(member, votes)
    else:
        member = Member(seat=_name(greeting["seat"]))
        _require(bool(member.seat))
        room = ROOMS.find(code, member.seat, address)
        room.add_phone(member)
    return room, member


async def _serve(socket: WebSocket) -> None:
    code = socket.query_params.get("code", "")[: CODE_LENGTH + 1]
    async with asyncio.timeout(GREETING_WAIT):
        greeting = await _receive(socket, MAX_MESSAGE)
    try:
        room, member = _admit(greeting, code, socket.client.host if socket.client else "")
    except KvizError as refusal:
        return await socket.send_json(FromRoom(refusal=str(refusal)))
    tasks = [
        asyncio.create_task(_listen(socket, code, room, member)),
        asyncio.create_task(_send_news(socket, member)),
    ]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        room.remove(member)
        for task in tasks:
            task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def serve_member(socket: WebSocket) -> None:
    """A message that no page of kviz sends closes the socket."""
    if not await accept_own_page(socket):
        return
    malformed = (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, TimeoutError)
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the browser has gone
        with contextlib.suppress(*malformed):
            await _serve(socket)
        await socket.close()
