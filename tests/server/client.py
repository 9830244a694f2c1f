"""A browser's end of the websocket, for servers that tests and benchmarks start."""

import itertools
import json
import zlib
from urllib.parse import quote

from websockets.sync.client import connect

from kviz.server.assets import asset_path
from kviz.server.connection import LAST, MORE, PIECE_BYTES
from tests.helpers import request_for, unpack


def socket_address(port, version=None, *, route="socket"):
    return f"ws://127.0.0.1:{port}/_kviz/{route}?version={quote(version or asset_path())}"


def room_address(port, code):
    return f"{socket_address(port, route='class/room')}&code={code}"


class Client:
    def __init__(self, port, version=None, **options):
        self.socket = connect(
            socket_address(port, version), proxy=None, open_timeout=60, legacy=True, **options
        )
        self.ids, self.held = itertools.count(1), {}
        self.sizes = []  # of the answers, as they travel

    def send(self, request):
        content = json.dumps({"id": next(self.ids), **request}).encode()
        for start in range(0, len(content), PIECE_BYTES):
            end = start + PIECE_BYTES
            self.socket.send((MORE if end < len(content) else LAST) + content[start:end])

    def receive(self):
        pieces = [self.socket.recv(120)]
        while pieces[-1].startswith(MORE):
            pieces.append(self.socket.recv(120))
        self.sizes.append(sum(map(len, pieces)))
        return unpack(zlib.decompress(b"".join(piece[1:] for piece in pieces)), self.held)

    def ask(self, *arguments, **more):
        self.send(request_for(*arguments, **more))
        return self.receive()

    def finish(self, *arguments, **more):
        """Asks until no work is in progress."""
        while "progress" in (reply := self.ask(*arguments, **more)):
            pass
        return reply

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.socket.close()
