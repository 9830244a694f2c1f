"""A bounded pool of worker processes, which drops the jobs that nobody is waiting for."""

import contextlib
import inspect
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import kviz
from kviz.errors import KvizError
from kviz.experiment.cache import RESULTS
from kviz.experiment.jobs import Progress

WORKERS = 2  # for fits. Jobs that report progress, such as maps, run longer and queue for one more
MAX_JOBS = 200
ANSWER_WAIT = 0.4  # seconds: a fit that ends within this is answered at once, with no "pending"
QUEUE_WAIT = 3.0  # how long a dragging user's request keeps its place in the queue
GRACE = 1.0  # an unwanted job may run on this long, as a new process would take about as long to start
FORGOTTEN = 5.0  # a browser that has not asked for this long has gone
TIME_LIMIT = 60.0  # for one step of a job
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@dataclass
class Job:
    function: Callable[..., Any]
    args: tuple[Any, ...]
    clients: dict[str, float] = field(default_factory=dict)  # who wants it, and when each last asked
    progress: Progress = field(default=Progress(0.0, None, False))
    error: Exception | None = None
    began: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    started: float = 0.0
    stepped: float = 0.0
    process: subprocess.Popen[bytes] | None = None

    def wanted(self) -> bool:
        return any(time.monotonic() - asked < FORGOTTEN for asked in self.clients.values())

    def wait(self, *, is_dragging: bool) -> None:
        """Gives a fit some time to end.

        The next request of a drag asks for another fit, so this one is seen now or never. Its request waits
        through the queue, which also gives each user one place there, and serves a class in turn.
        """
        if not is_dragging:
            self.ended.wait(ANSWER_WAIT)
        elif self.began.wait(QUEUE_WAIT):
            self.ended.wait(GRACE)


def _start_process() -> subprocess.Popen[bytes]:
    # Not multiprocessing, whose children import __main__: under Streamlit that may be a page script.
    paths = [str(Path(kviz.__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | dict.fromkeys(_THREAD_COUNTS, "1") | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-P", "-m", "kviz.server.worker_process"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    assert process.stdout
    process.stdout.read(1)  # it says when its libraries are loaded, which is not part of any job's time
    return process


def _end_process(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), process:
        process.kill()


class Pool:
    def __init__(self, size: int = WORKERS) -> None:
        self.jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._fits, self._long_jobs = ThreadPoolExecutor(size), ThreadPoolExecutor(1)
        self._idle: queue.LifoQueue[subprocess.Popen[bytes]] = queue.LifoQueue()
        self._closed = threading.Event()
        self._janitor = threading.Thread(target=self._tidy, daemon=True)

    def ask(
        self,
        client: str,
        key: str,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        *,
        is_dragging: bool = False,
        before_waiting: Callable[[], object] = lambda: None,
    ) -> Progress:
        """Start the job if need be, and say how far it has got."""
        is_long = inspect.isgeneratorfunction(function)
        with self._lock:
            if key not in self.jobs:
                if len(self.jobs) >= MAX_JOBS:
                    raise KvizError(
                        "The server is busy with large fits. Try fewer points, or try again soon."
                    )
                if self._janitor.ident is None:
                    self._janitor.start()
                self.jobs[key] = Job(function, args)
                (self._long_jobs if is_long else self._fits).submit(self._run, key, self.jobs[key])
            job = self.jobs[key]
            job.clients[client] = time.monotonic()
        if not is_long:
            before_waiting()
            job.wait(is_dragging=is_dragging)
        if job.error:
            raise job.error
        return job.progress

    def release(self, client: str, keep: Collection[str]) -> None:
        """The client has moved on from all its jobs but these."""
        with self._lock:
            for key, job in self.jobs.items():
                if key not in keep:
                    job.clients.pop(client, None)

    def kill_workers(self) -> None:
        """Idle workers end by themselves when the server does. Busy ones would not notice."""
        self._closed.set()
        with self._lock:
            for job in self.jobs.values():
                if job.process:
                    job.process.kill()
            self.jobs.clear()

    def close(self) -> None:
        self.kill_workers()
        for threads in (self._fits, self._long_jobs):
            threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            _end_process(self._idle.get())

    def _free_process(self) -> subprocess.Popen[bytes]:
        """An idle worker that is still alive, or a new one."""
        with contextlib.suppress(queue.Empty):
            while (process := self._idle.get_nowait()).poll() is not None:
                _end_process(process)
            return process
        return _start_process()

    def _run(self, key: str, job: Job) -> None:
        if self.jobs.get(key) is not job:
            return
        process = self._free_process()
        with self._lock:
            if self.jobs.get(key) is not job:
                self._idle.put(process)
                return
            job.process = process
            job.started = job.stepped = time.monotonic()
        job.began.set()
        try:
            self._follow(key, job, process)
        except (EOFError, OSError, pickle.UnpicklingError):
            job.error = job.error or KvizError("The computation ran out of memory. Try fewer points.")
            process.kill()
            process.wait()
        except Exception as error:  # the job could not be sent, which its view must hear of
            job.error = error
        with self._lock:
            stopped, job.process = job.process is None or process.poll() is not None, None
        if stopped:
            _end_process(process)
        elif not self._closed.is_set():
            self._idle.put(process)
        job.ended.set()

    def _follow(self, key: str, job: Job, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        process.stdin.write(pickle.dumps((job.function, job.args), protocol=5))
        process.stdin.flush()
        while (message := pickle.load(process.stdout))[0] == "step":
            job.progress, job.stepped = Progress(message[1], message[2], False), time.monotonic()
        if message[0] == "failed":
            job.error = message[1]
        else:
            RESULTS.put(key, job.progress.value)
            job.progress = Progress(1.0, job.progress.value, True)

    def _tidy(self) -> None:
        while not self._closed.wait(0.05):
            with self._lock:
                now = time.monotonic()
                for key, job in list(self.jobs.items()):
                    unwanted = not job.wanted() and (not job.process or now - job.started > GRACE)
                    if job.process and (unwanted or now - job.stepped > TIME_LIMIT):
                        job.error = KvizError(f"Stopped after {TIME_LIMIT:.0f} seconds. Try fewer points.")
                        job.process.kill()
                        job.process = None
                    if unwanted:
                        del self.jobs[key]


POOL = Pool()
