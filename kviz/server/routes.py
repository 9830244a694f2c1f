"""What kviz adds to Streamlit's web server: its routes, and the limits that it sets at the start."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

from starlette.routing import BaseRoute, Route, WebSocketRoute
from threadpoolctl import threadpool_limits

from kviz.server.answer import warm_up
from kviz.server.assets import send_asset
from kviz.server.budget import allow_more_open_files, limit_stores, return_freed_memory
from kviz.server.connection import greet, serve_tab
from kviz.server.join_page import send_join_page
from kviz.server.network import base_path, send_without_delay
from kviz.server.room_socket import serve_member
from kviz.server.scheduler import SCHEDULER
from kviz.server.start_file import send_start_file
from kviz.server.stopping import limit_stopping_time
from kviz.server.uploads import receive_file


def routes() -> list[BaseRoute]:
    root = f"{base_path()}/_kviz"  # Streamlit does not put its sub-path before custom routes
    return [
        Route(f"{root}/assets/{{version}}/{{name}}", send_asset),
        Route(f"{root}/start-file", send_start_file),
        Route(f"{root}/file", receive_file, methods=["PUT"]),
        Route(f"{root}/hello", greet, methods=["POST"]),
        WebSocketRoute(f"{root}/socket", serve_tab),
        # A proxy sends these three to the replica that has the room of the class whose code they name.
        Route(f"{root}/class/hello", greet, methods=["POST"]),
        WebSocketRoute(f"{root}/class/socket", serve_tab),
        WebSocketRoute(f"{root}/class/room", serve_member),
        Route(f"{base_path()}/join", send_join_page),
    ]


@contextlib.asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """One BLAS thread leaves the other cores to the workers."""
    limit_stopping_time()
    limit_stores()
    return_freed_memory()
    allow_more_open_files()
    send_without_delay()
    with threadpool_limits(1):
        warm_up()
        yield
    SCHEDULER.kill_workers()
