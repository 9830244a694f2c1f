"""Receives uploaded files, within the bounds of the store that keeps them."""

import asyncio
import contextlib

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from kviz.data.limits import MAX_BYTES
from kviz.experiment.userdata import File
from kviz.server.budget import FILES
from kviz.shell.work_file import MAX_SAVED_BYTES

SMALL_FILE_BYTES = 200_000  # taken even by a full store, up to twice its limit
_arriving: list[int] = []  # the sizes of the uploads on their way in


async def _read_body(request: Request, limit: int) -> bytes | None:
    """The request's body, or None if it is longer than the limit or was cut short."""
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > limit:
                return None
    except ClientDisconnect:
        return None
    return bytes(content)


def _has_room(size: int) -> bool:
    if size <= SMALL_FILE_BYTES:
        return FILES.used < 2 * FILES.limit
    needed = sum(_arriving) + size
    return FILES.has_room(needed) and (not _arriving or needed <= FILES.limit)


async def receive_file(request: Request) -> Response:
    token, name = request.headers.get("X-Kviz-Token", ""), request.query_params.get("name", "")[:200]
    stated = request.headers.get("Content-Length", "")
    size = int(stated) if stated.isdecimal() else MAX_BYTES
    refusal = PlainTextResponse("The file is too large.", 413)
    if len(token) != 32:
        return PlainTextResponse("The file has no token.", 400)
    if size > MAX_SAVED_BYTES:
        return refusal
    if not _has_room(size):
        with contextlib.suppress(ClientDisconnect):
            async for _ in request.stream():  # a browser that is cut short would not read the status
                pass
        return PlainTextResponse("The server is busy with other uploads.", 503, {"Retry-After": "5"})
    _arriving.append(size)
    try:
        content = await _read_body(request, size)
    finally:
        _arriving.remove(size)
    if content is None:
        return refusal
    file = File(name, content, token)
    await asyncio.to_thread(lambda: file.digest)  # the file remembers it
    FILES.put(token, file)
    return Response(status_code=204)
