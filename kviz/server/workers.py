"""The server's end of its worker processes. worker_process.py is the other end."""

import asyncio
import contextlib
import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

import kviz
from kviz.errors import KvizError
from kviz.experiment.jobs import TryAgain

TIME_LIMIT = 60.0  # seconds, for a worker's start and for each step of its work
MOST_IDLE = 2
_MOST_IDLE_BYTES = 350_000_000
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_CANNOT_START = "The server could not start a process for this work. Its log says why. Try again."
_STOPPED = (
    "The process that did this work was stopped, perhaps because the server ran out of memory. "
    "Try again. If this comes back, use fewer points or a smaller file."
)
_log = logging.getLogger("kviz")

OnStep = Callable[[float, Any], object]


class WorkerLost(TryAgain):
    """The process could not start, or was killed."""


class Worker:
    def __init__(self, *, low_priority: bool) -> None:
        # Not multiprocessing, whose children import __main__: under Streamlit that may be a page script.
        paths = [str(Path(kviz.__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        added = dict.fromkeys(_THREAD_COUNTS, "1") | {"PYTHONPATH": os.pathsep.join(paths)}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kviz.server.worker_process", "low" if low_priority else "normal"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | added,
        )
        assert self.process.stdin
        assert self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self._thread = ThreadPoolExecutor(1)  # the only one that uses the pipes
        self._last_heard = 0.0
        self.is_busy = False

    @property
    def is_usable(self) -> bool:
        """Whether it waits for work, and does not hold too much memory, as it may after a large file."""
        if self.is_busy or self.process.poll() is not None:
            return False
        try:
            return bool(psutil.Process(self.process.pid).memory_info().rss < _MOST_IDLE_BYTES)
        except psutil.Error:
            return False

    async def run(self, function: Callable[..., Any], args: tuple[Any, ...], on_step: OnStep) -> Any:
        """Returns the last value that `jobs.steps` gives. `on_step` gets each one, in another thread."""
        self.is_busy, self._last_heard = True, time.monotonic()
        running = asyncio.wrap_future(self._thread.submit(self._exchange, function, args, on_step))
        try:
            while not running.done():
                if (left := self._last_heard + TIME_LIMIT - time.monotonic()) <= 0:
                    raise KvizError(f"Stopped after {TIME_LIMIT:.0f} seconds. Try fewer points.")
                await asyncio.wait([running], timeout=left)
            return running.result()
        finally:
            running.cancel()

    def _exchange(self, function: Callable[..., Any], args: tuple[Any, ...], on_step: OnStep) -> Any:
        value = None
        try:
            self._requests.write(pickle.dumps((function, args), protocol=5))
            self._requests.flush()
            while (message := pickle.load(self._replies))[0] == "step":
                self._last_heard = time.monotonic()
                _, fraction, value = message
                on_step(fraction, value)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise WorkerLost(_STOPPED) from error
        self.is_busy = False
        if message[0] == "failed":
            raise message[1]
        return value

    def close(self) -> None:
        """Ends the process at once. Its thread then closes the pipes."""
        self.process.kill()
        self._thread.submit(self._wait_for_end)
        self._thread.shutdown(wait=False)

    def _wait_for_end(self) -> None:
        with contextlib.suppress(OSError), self.process:
            pass


def _ignore_step(fraction: float, value: Any) -> None:
    pass


class Workers:
    """Workers of one priority. They are started when they are needed, and used again."""

    def __init__(self, *, low_priority: bool) -> None:
        self.low_priority = low_priority
        self.idle: list[Worker] = []
        self.all: set[Worker] = set()
        self._starting: asyncio.Task[None] | None = None

    async def add(self) -> None:
        """Starts a worker, and waits until it has loaded its libraries."""
        worker = None
        try:
            self.all.add(worker := Worker(low_priority=self.low_priority))
            await worker.run(os.getpid, (), _ignore_step)
        except (OSError, RuntimeError, KvizError) as error:
            ending = f" Its exit status is {worker.process.poll()}." if worker else ""
            _log.error("A worker process could not start: %r.%s", error.__cause__ or error, ending)
            if worker:
                self._close(worker)
            raise WorkerLost(_CANNOT_START) from error
        self._put_back(worker)

    async def run(
        self, function: Callable[..., Any], args: tuple[Any, ...], on_step: OnStep = _ignore_step
    ) -> Any:
        """Runs a function in a worker. If this is cancelled, or `on_step` raises, the worker is ended."""
        worker = await self._take()
        try:
            return await worker.run(function, args, on_step)
        except WorkerLost:
            _log.error("A worker process was stopped from outside, in %s.", function.__name__)
            raise
        finally:
            if worker.is_usable:
                self._put_back(worker)
            else:
                self._close(worker)

    def _put_back(self, worker: Worker) -> None:
        self.idle.append(worker)
        if len(self.idle) > MOST_IDLE:
            self._close(self.idle.pop(0))

    async def _take(self) -> Worker:
        while True:
            while not self.idle:
                # One starts at a time, and outlasts its job, so the jobs of a drag do not each start their own.
                if self._starting is None or self._starting.done():
                    self._starting = asyncio.create_task(self.add())
                await asyncio.shield(self._starting)
            if (worker := self.idle.pop()).process.poll() is None:
                return worker
            self._close(worker)

    def _close(self, worker: Worker) -> None:
        self.all.remove(worker)
        worker.close()

    def kill(self) -> None:
        """Ends every process. Any thread may call this. Busy workers would not notice that the server has gone."""
        for worker in list(self.all):
            worker.process.kill()
