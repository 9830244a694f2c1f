"""Slow work. Under the server it runs in a worker process; anywhere else it simply runs."""

import inspect
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from kviz.errors import KvizError
from kviz.experiment.cache import MISSING, RESULTS, key_of

T = TypeVar("T")
OUT_OF_MEMORY = "The server does not have enough memory for this. Try fewer points, or a smaller file."


class Progress(NamedTuple):
    fraction: float
    value: Any  # the latest partial result, or None before the first
    done: bool


class Pending(Exception):
    """The answer needs work that has not finished. The stage keeps its picture and asks again."""


class TryAgain(KvizError):
    """A job failed because of the server, and may succeed at another try."""


NOT_BEGUN = Progress(0.0, None, False)
# (key, function, arguments, whether it is paused) → how far that job has got
Runner = Callable[[str, Callable[..., Any], tuple[Any, ...], bool], Progress]
RUNNER: ContextVar[Runner | None] = ContextVar("runner", default=None)


def steps(function: Callable[..., Any], args: tuple[Any, ...]) -> Iterator[tuple[float, Any]]:
    """(fraction, value) pairs: those that a generator function yields, or one for a plain function."""
    if inspect.isgeneratorfunction(function):
        yield from function(*args)
    else:
        yield 1.0, function(*args)


def watch(function: Callable[..., Any], *args: Any, heavy: bool = True, paused: bool = False) -> Progress:
    """How far a module-level function has got. A job that a view pauses, or stops watching, is cancelled.

    Its last progress stays on view. If it is resumed, it starts again, and shows that until it has got further.
    """
    key = key_of(function, *args)
    value = RESULTS.get(key)
    if value is MISSING:
        if heavy and (runner := RUNNER.get()):
            return runner(key, function, args, paused)
        if paused:
            return NOT_BEGUN
        value = RESULTS.compute(key, lambda: deque(steps(function, args), maxlen=1)[0][1])
    return Progress(1.0, value, True)


def result(function: Callable[..., T], *args: Any, heavy: bool = True) -> T:
    """The cached result of `function(*args)`. Raises Pending while a worker is still at it."""
    progress = watch(function, *args, heavy=heavy)
    if not progress.done:
        raise Pending
    return progress.value
