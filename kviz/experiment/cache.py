"""One cache for the whole process, bounded in bytes and keyed by content.

A key is a digest of all of a function's arguments, so two users share an entry only if each of them
supplied the very same data. Cached values are shared: never change one in place.
"""

import functools
import hashlib
import io
import math
import pickle
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")
MISSING: Any = object()


class Store:
    """A thread-safe mapping that forgets its least recently used entries beyond `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.limit, self.used = limit, 0
        self._entries: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        with self._lock:
            if key not in self._entries:
                return MISSING
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, value: Any, size: int = 0) -> None:
        size = (size or size_of(value)) + 1024
        with self._lock:
            self.used += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while self.used > self.limit and len(self._entries) > 1:
                self.used -= self._entries.popitem(last=False)[1][1]


def size_of(value: Any, depth: int = 6) -> int:
    """An estimate of the bytes that `value` keeps alive. Long lists are judged by their start."""
    if isinstance(value, np.ndarray):
        return value.nbytes * (8 if value.dtype == object else 1)
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage(deep=True)))
    if depth == 0:
        return sys.getsizeof(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        start = value[:32]
        return sum(size_of(item, depth - 1) for item in start) * len(value) // max(len(start), 1)
    return size_of(vars(value), depth) if hasattr(value, "__dict__") else sys.getsizeof(value)


class _KeyPickler(pickle.Pickler):
    """Lets a large object stand for its content with a `digest`. Keys are hashed and never loaded."""

    def reducer_override(self, obj: Any) -> Any:
        digest = getattr(obj, "digest", None)
        return (str, (digest,)) if isinstance(digest, str) else NotImplemented


def key_of(function: Callable[..., Any], *args: Any, **kwargs: Any) -> str:
    buffer = io.BytesIO()
    pickler = _KeyPickler(buffer, protocol=5)
    pickler.fast = True  # no memo, so the bytes do not depend on which objects are identical
    pickler.dump((function.__module__, function.__qualname__, args, kwargs))
    return hashlib.sha256(buffer.getbuffer()).hexdigest()


class Results:
    """Two stores, so that a class's stream of quick refits cannot push out a parsed file or a map."""

    def __init__(self) -> None:
        self._quick, self._costly = Store(limit=64_000_000), Store(limit=120_000_000)

    def get(self, key: str) -> Any:
        value = self._quick.get(key)
        return self._costly.get(key) if value is MISSING else value

    def put(self, key: str, value: Any, seconds: float = math.inf) -> None:
        size = size_of(value)
        (self._quick if seconds < 0.05 and size < 2_000_000 else self._costly).put(key, value, size)

    def compute(self, key: str, work: Callable[[], T]) -> T:
        began = time.thread_time()
        value = work()
        self.put(key, value, time.thread_time() - began)
        return value


RESULTS = Results()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember the results of a pure function of arrays, plain values, files and unfitted models."""

    @functools.wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> T:
        key = key_of(function, *args, **kwargs)
        value = RESULTS.get(key)
        return RESULTS.compute(key, lambda: function(*args, **kwargs)) if value is MISSING else value

    return lookup
