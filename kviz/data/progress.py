"""Lets a slow reader say how far it has got."""

from collections.abc import Callable
from contextvars import ContextVar

LISTENER: ContextVar[Callable[[float], object] | None] = ContextVar("listener", default=None)


def report(fraction: float) -> None:
    """The first half of the work is to cut the file into cells, and the second to read its columns."""
    if listener := LISTENER.get():
        listener(fraction)
