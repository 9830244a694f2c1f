"""Ends the server soon after Ctrl+C, even while a request is still being worked on."""

import os
import signal
import threading
from collections.abc import Callable
from types import FrameType

from kviz.server.scheduler import SCHEDULER

PATIENCE = 1.0  # seconds for an orderly stop. Nothing is lost without one, as the browsers hold the work

Handler = Callable[[int, FrameType | None], object]


def _exit_now() -> None:
    SCHEDULER.kill_workers()
    os._exit(0)


def _with_deadline(stop_in_order: Handler) -> Handler:
    def handle(number: int, frame: FrameType | None) -> None:
        deadline = threading.Timer(PATIENCE, _exit_now)
        deadline.daemon = True
        deadline.start()
        stop_in_order(number, frame)

    return handle


def limit_stopping_time() -> None:
    """Adds a deadline to the web server's own handlers, which wait for every request. Call it once they are set."""
    if threading.current_thread() is not threading.main_thread():
        return
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(handler := signal.getsignal(number)):
            signal.signal(number, _with_deadline(handler))
