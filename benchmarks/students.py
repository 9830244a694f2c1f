"""Students for the benchmarks of a class. All their traffic goes to servers that a benchmark starts on 127.0.0.1."""

import asyncio
import contextlib
import json
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

import psutil
from isal import isal_zlib
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from kviz.server.budget import allow_more_open_files
from kviz.server.connection import LAST, MORE
from tests.browser.driver import Server
from tests.server.client import socket_address

T = TypeVar("T")
MODELS = ("ridge", "svm", "klr")
_BODY_BYTES = 12_000  # an answer starts with its body, which is shorter than this


async def open_socket(address: str) -> ClientConnection:
    return await connect(address, max_size=None, proxy=None, open_timeout=120, ping_interval=None)


class Student:
    """Holds a Streamlit session and kviz's own websocket, as a browser does."""

    session: ClientConnection
    socket: ClientConnection

    def __init__(self, port: int, number: int) -> None:
        self.port, self.number, self.random = port, number, random.Random(number)
        self.seed = number
        self.received = 0  # bytes

    async def load_page(self) -> None:
        self.session = await open_socket(f"ws://127.0.0.1:{self.port}/_stcore/stream")
        await self.rerun()

    async def arrive(self) -> None:
        await self.load_page()
        self.socket = await open_socket(socket_address(self.port))

    async def rerun(self) -> None:
        """Runs the page's script: a page load in kviz, and every change in the plain version."""
        message = BackMsg()
        message.rerun_script.query_string = f"log_sigma={self.random.uniform(-2, 1):.2f}"
        await self.session.send(message.SerializeToString())
        while not ForwardMsg.FromString(await self.session.recv(decode=False)).HasField("script_finished"):
            pass

    async def ask(self, view: str, settings: dict[str, Any], **more: Any) -> dict[str, Any]:
        """The body of the reply. Its parts stay packed, to leave the two cores to the server."""
        request = {"id": 1, "view": view, "settings": settings, "data": {}, **more}
        await self.socket.send(LAST + json.dumps(request).encode())
        pieces = [await self.socket.recv(decode=False)]
        while pieces[-1].startswith(MORE):
            pieces.append(await self.socket.recv(decode=False))
        self.received += sum(map(len, pieces))
        start = isal_zlib.decompressobj().decompress(pieces[0][1:], _BODY_BYTES)[4:]
        body, _ = json.JSONDecoder().raw_decode(start.decode(errors="ignore"), len('{"body":'))
        return body

    async def finish(self, view: str, settings: dict[str, Any], **more: Any) -> None:
        """Asks until the picture is complete."""
        while "progress" in (reply := await self.ask(view, settings, **more)):
            await asyncio.sleep(0.12)
        if "scene" not in reply:
            raise RuntimeError(reply)

    async def refit(self) -> None:
        """Every σ is new, so no answer comes from a cache."""
        sigma = 10 ** self.random.uniform(-2, 1)
        await self.finish("playground", {"model": MODELS[self.number % 3], "seed": self.seed, "sigma": sigma})

    async def change_data(self) -> None:
        self.seed += 1000
        await self.refit()


Act = Callable[[Student], Awaitable[object]]


@contextlib.asynccontextmanager
async def class_of(server: Server, size: int, arrive: Act = Student.arrive) -> AsyncIterator[list[Student]]:
    """A class that arrives together."""
    allow_more_open_files()
    students = [Student(server.port, number) for number in range(size)]
    await asyncio.gather(*map(arrive, students))
    yield students
    sockets = [
        value for one in students for value in vars(one).values() if isinstance(value, ClientConnection)
    ]
    await asyncio.gather(*(socket.close() for socket in sockets))


async def timed(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


def processes_of(server: Server) -> list[psutil.Process]:
    process = psutil.Process(server.process.pid)
    return [process, *process.children(recursive=True)]


def megabytes(server: Server) -> float:
    """Of the server and its workers. Where the system can tell, the pages that they share count once."""
    total = 0
    for member in processes_of(server):
        with contextlib.suppress(psutil.Error):
            memory = member.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


async def with_most_megabytes(server: Server, work: Awaitable[T], every: float) -> tuple[T, float]:
    """The work's result, and the most memory that the server and its workers took meanwhile."""
    running, most = asyncio.ensure_future(work), 0.0
    while not running.done():
        await asyncio.wait([running], timeout=every)
        most = max(most, await asyncio.to_thread(megabytes, server))
    return running.result(), most
