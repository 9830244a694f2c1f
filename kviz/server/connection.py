"""The websocket of one browser tab. It keeps no session: each request carries the whole state.

It remembers only which parts of answers the browser holds, so that it need not send them again.

A message travels in pieces, because proxies limit the size of a websocket's frames. The first byte of a piece
says whether more follow. A request is JSON, and an answer is what `stage/wire.py` packs, compressed.
"""

import asyncio
import contextlib
import json
from collections import deque
from typing import Any
from urllib.parse import urlsplit

from isal import isal_zlib
from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from kviz.errors import KvizError
from kviz.experiment.cache import MISSING, Store
from kviz.server.answer import failed_answer
from kviz.server.assets import asset_path
from kviz.server.requests import FileMissing, read_request
from kviz.server.scheduler import SCHEDULER, Tab
from kviz.stage.wire import Parts, split

MAX_REQUEST_BYTES = 24_000_000
PIECE_BYTES = 500_000
MOST_IN_FLIGHT = 4  # requests of one tab
ANSWERS_HELD = 3  # the browser holds the parts of so many answers
LAST, MORE = b"\x00", b"\x01"
_POLICY_VIOLATION = 1008
_OWN_ORIGINS = Store(limit=100_000)


async def greet(request: Request) -> Response:
    """Tells a page whether it may connect, since a refused websocket gives no reason, and notes its origin.

    Behind a proxy, only this request tells the server the origin of its own pages. Another site's page cannot
    send its content type without a permission that we never give.
    """
    if request.headers.get("Content-Type") != "application/json":
        return Response(status_code=415)
    if request.query_params.get("version") != asset_path():
        return Response(status_code=409)
    if (origin := request.headers.get("Origin", "null")) != "null":
        _OWN_ORIGINS.put(origin, True, len(origin))
    return Response(status_code=204)


def _is_own_page(socket: WebSocket) -> bool:
    """A program that is not a browser names no origin."""
    origin = socket.headers.get("Origin")
    if origin is None or _OWN_ORIGINS.get(origin) is not MISSING:
        return True
    return urlsplit(origin).netloc == socket.headers.get("Host")


async def accept_own_page(socket: WebSocket) -> bool:
    """Accepts the websocket if it comes from a page of this server and this version, and otherwise closes it."""
    is_welcome = _is_own_page(socket) and socket.query_params.get("version") == asset_path()
    await (socket.accept() if is_welcome else socket.close(_POLICY_VIOLATION))
    return is_welcome


async def serve_tab(socket: WebSocket) -> None:
    if await accept_own_page(socket):
        with SCHEDULER.open_tab() as tab:
            await _Connection(socket, tab).serve()


class _Connection:
    def __init__(self, socket: WebSocket, tab: Tab) -> None:
        self.socket, self.tab = socket, tab
        self.held: deque[set[str]] = deque(maxlen=ANSWERS_HELD)
        self.sending = asyncio.Lock()
        self.in_flight = asyncio.Semaphore(MOST_IN_FLIGHT)

    async def serve(self) -> None:
        async with asyncio.TaskGroup() as answering:
            while sent := await self._receive():
                await self.in_flight.acquire()
                answering.create_task(self._answer(sent))

    async def _receive(self) -> dict[str, Any] | None:
        """The next request. None if the browser has gone, or has sent what no page of kviz sends."""
        content, piece = bytearray(), MORE
        try:
            while piece.startswith(MORE) and len(content) <= MAX_REQUEST_BYTES:
                piece = await self.socket.receive_bytes()
                content += piece[1:]
            if len(content) <= MAX_REQUEST_BYTES and type((sent := json.loads(content))["id"]) is int:
                return sent
        except WebSocketDisconnect:
            return None
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await self.socket.close(_POLICY_VIOLATION)
        return None

    async def _answer(self, sent: dict[str, Any]) -> None:
        try:
            asked = read_request(sent)
        except FileMissing as missing:
            parts = split({"missing": missing.args[0]})
        except (ValueError, RecursionError):
            parts = failed_answer(KvizError("kviz cannot read this request. Reload the page.")).parts
        else:
            parts = (await SCHEDULER.answer(self.tab, asked)).parts
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the browser has gone
            async with self.sending:
                await self._send(sent["id"], parts)
        self.in_flight.release()

    async def _send(self, id: int, parts: Parts) -> None:
        held = set[str]().union(*self.held)
        self.held.append(parts.names)
        content = parts.to_bytes(held, id=id, forget=sorted(held.difference(*self.held)))
        if len(content) > PIECE_BYTES:
            content = await asyncio.to_thread(isal_zlib.compress, content, 1)
        else:
            content = isal_zlib.compress(content, 1)
        for start in range(0, len(content), PIECE_BYTES):
            end = start + PIECE_BYTES
            await self.socket.send_bytes((MORE if end < len(content) else LAST) + content[start:end])
