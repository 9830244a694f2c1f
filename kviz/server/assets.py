"""Serves the stage's scripts and style sheets."""

import functools
import hashlib
from pathlib import Path

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response

from kviz import __version__
from kviz.stage.assets import PLOTLY_JS, WEB

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".webp": "image/webp"}


@functools.cache
def _assets() -> dict[str, Path]:
    return {path.name: path for path in (*sorted(WEB.rglob("*")), PLOTLY_JS) if path.suffix in _TYPES}


@functools.cache
def asset_path() -> str:
    """The path of the assets. It changes with them and with the version, so browsers may keep them for ever."""
    content = b"".join(path.read_bytes() for path in _assets().values() if path != PLOTLY_JS)
    digest = hashlib.sha256(content + (plotly.__version__ + __version__).encode()).hexdigest()
    return f"/_kviz/assets/{digest[:12]}/"


async def send_asset(request: Request) -> Response:
    path = _assets().get(request.path_params["name"])
    if path is None:
        return PlainTextResponse("There is no such asset.", 404)
    return FileResponse(path, media_type=_TYPES[path.suffix], headers={"Cache-Control": "max-age=31536000"})
