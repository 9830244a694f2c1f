"""The memory and the open files that the server allows itself. The small mode is for hosts with under 700 MB."""

import ctypes
import os
import platform
import sys

import psutil

from kviz.data.formats import isolation
from kviz.experiment.cache import IN_USE_SECONDS, RESULTS, Store

SMALL_VARIABLE = "KVIZ_SMALL"
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # as malloc.h numbers them
SMALL_JOB_BYTES = 200_000_000
FILES = Store(limit=260_000_000, in_use_seconds=IN_USE_SECONDS)  # the uploads, by token
ANSWERS = Store(limit=48_000_000)  # packed, by the digest of their request
_OPEN_FILES = 10_240  # the most that every macOS allows


def is_small() -> bool:
    return os.environ.get(SMALL_VARIABLE, "0") not in ("", "0")


def _shrink_results() -> None:
    RESULTS.tables.limit, RESULTS.quick.limit, RESULTS.costly.limit = 30_000_000, 8_000_000, 20_000_000


def limit_stores() -> None:
    if is_small():
        _shrink_results()
        FILES.limit, ANSWERS.limit = 45_000_000, 8_000_000
        isolation.allowed_bytes = SMALL_JOB_BYTES


def allow_more_open_files() -> None:
    """Raises the soft limit, which is 256 on macOS. A student's tab holds five. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def return_freed_memory() -> None:
    """Tells glibc to map every large block by itself, so that freeing it gives it back to the system.

    Left alone, it stops doing so after the first large upload, and each thread then keeps what it has used.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 2_000_000)
        mallopt(_TRIM_THRESHOLD, 8_000_000)
        mallopt(_ARENA_MAX, 2)


def limit_worker() -> None:
    """Keeps a worker's cache small. In the small mode on Linux, a job that takes too much gets a MemoryError."""
    limit_stores()
    _shrink_results()
    if is_small() and sys.platform == "linux":
        process = psutil.Process()
        limit = process.memory_info().data + SMALL_JOB_BYTES
        process.rlimit(psutil.RLIMIT_DATA, (limit, limit))
