"""A slow line between the browser and a server on this machine. Chromium's own emulation delays no websocket."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Iterator
from urllib.parse import urlsplit

from tests.browser.driver import free_port

BYTES_A_SECOND, ONE_WAY_SECONDS = 1_250_000, 0.025
HOME_NETWORK = "10 Mbit/s with 50 ms"


class _Direction:
    """All connections share its bandwidth."""

    def __init__(self) -> None:
        self.free_at = 0.0

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def deliver(content: bytes) -> None:
            if not writer.is_closing():
                writer.write(content)

        loop = asyncio.get_running_loop()
        with contextlib.suppress(ConnectionError):
            while content := await reader.read(65_536):
                self.free_at = max(self.free_at, loop.time()) + len(content) / BYTES_A_SECOND
                loop.call_at(self.free_at + ONE_WAY_SECONDS, deliver, content)
        await asyncio.sleep(max(self.free_at - loop.time(), 0) + 2 * ONE_WAY_SECONDS)
        writer.close()


async def _serve(port: int, server_port: int | None, stop: threading.Event) -> None:
    up, down = _Direction(), _Direction()

    async def join(from_browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server_port)
        with contextlib.suppress(asyncio.CancelledError):  # the benchmark has ended
            await asyncio.gather(up.carry(from_browser, to_server), down.carry(from_server, to_browser))

    listening = await asyncio.start_server(join, "127.0.0.1", port)
    await asyncio.to_thread(stop.wait)
    listening.close()


@contextlib.contextmanager
def home_network(url: str) -> Iterator[str]:
    """Gives another address for the server at `url`, which is on 127.0.0.1."""
    port, stop = free_port(), threading.Event()
    thread = threading.Thread(target=asyncio.run, args=[_serve(port, urlsplit(url).port, stop)])
    thread.start()
    time.sleep(0.5)
    try:
        yield f"http://127.0.0.1:{port}{urlsplit(url).path}"
    finally:
        stop.set()
        thread.join()
