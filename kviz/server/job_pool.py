"""A bounded pool of worker processes, which drops the jobs that nobody is waiting for.

Each kind of job has a lane of its own, so that no kind waits for another:

    fit     one result, on two workers
    file    the reading of an upload. One at a time, as it takes many times the file's size in memory
    long    a job that reports its progress, such as a grid search
    trial   such a job while the long lane is taken. If it outlasts its trial while others wait, it goes
            to the long lane's queue, and starts again there
"""

import contextlib
import inspect
import queue
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal

from kviz.errors import KvizError
from kviz.experiment.cache import RESULTS
from kviz.experiment.jobs import OUT_OF_MEMORY, Progress
from kviz.experiment.tables import read_upload
from kviz.server.budget import is_small
from kviz.server.workers import Worker, WorkerLost

Lane = Literal["fit", "file", "long", "trial"]

WORKERS = 2  # for fits
MAX_JOBS = 200
ANSWER_WAIT = 0.4  # seconds: a fit that ends within this is answered at once, with no "pending"
QUEUE_WAIT = 3.0  # how long a dragging user's request keeps its place in the queue
GRACE = 1.0  # an unwanted job may run on this long, as a new process would take about as long to start
FORGOTTEN = 5.0  # a browser that has not asked for this long has gone
TRIAL = 5.0
TIME_LIMIT = 60.0  # for one step of a job


@dataclass
class Job:
    function: Callable[..., Any]
    args: tuple[Any, ...]
    lane: Lane
    clients: dict[str, float] = field(default_factory=dict)  # who wants it, and when each last asked
    waiting_requests: int = 0  # one user may have several in flight, each for another fit
    progress: Progress = field(default=Progress(0.0, None, False))
    error: Exception | None = None
    began: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    queued: float = field(default_factory=time.monotonic)
    has_left_queue: bool = False
    started: float = 0.0
    stepped: float = 0.0
    worker: Worker | None = None

    def wanted(self) -> bool:
        has_client = any(time.monotonic() - asked < FORGOTTEN for asked in self.clients.values())
        return has_client or self.waiting_requests > 0

    def wait(self, *, is_dragging: bool) -> None:
        """Gives a fit some time to end.

        The next request of a drag asks for another fit, so this one is seen now or never. Its request waits
        through the queue, which also limits each user's places there, and serves a class in turn.
        """
        if not is_dragging:
            self.ended.wait(ANSWER_WAIT)
        elif self.began.wait(QUEUE_WAIT):
            self.ended.wait(GRACE)

    def stop(self) -> None:
        if self.worker:
            self.worker.kill()
        self.worker = None


class Pool:
    def __init__(self, size: int = WORKERS) -> None:
        self.jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        sizes: dict[Lane, int] = {"fit": size, "file": 1, "long": 1, "trial": 1}
        self._lanes = {lane: ThreadPoolExecutor(count) for lane, count in sizes.items()}
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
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
        with self._lock:
            job = self.jobs.get(key) or self._add(key, Job(function, args, self._lane_for(function)))
            job.clients[client] = time.monotonic()
            job.waiting_requests += 1
        if job.lane in ("fit", "file"):
            before_waiting()
            job.wait(is_dragging=is_dragging)
        with self._lock:
            job.waiting_requests -= 1
        if job.error:
            raise job.error
        return job.progress

    def is_held_up(self, key: str) -> bool:
        """Whether the job has waited in its queue for long enough that its user should be told."""
        job = self.jobs.get(key)
        return bool(job and not job.has_left_queue and time.monotonic() - job.queued > QUEUE_WAIT)

    def serves(self, client: str) -> bool:
        """Whether the client's last request needed a job."""
        with self._lock:
            return any(client in job.clients for job in self.jobs.values())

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
                job.stop()
            self.jobs.clear()

    def close(self) -> None:
        self.kill_workers()
        for threads in self._lanes.values():
            threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get().close()

    def _unfinished(self, lane: Lane) -> int:
        return sum(job.lane == lane and not job.ended.is_set() for job in self.jobs.values())

    def _lane_for(self, function: Callable[..., Any]) -> Lane:
        if function is read_upload:
            return "file"
        if not inspect.isgeneratorfunction(function):
            return "fit"
        return "trial" if self._unfinished("long") else "long"

    def _add(self, key: str, job: Job) -> Job:
        if len(self.jobs) >= MAX_JOBS:
            raise KvizError("The server is busy with large fits. Try fewer points, or try again soon.")
        if self._janitor.ident is None:
            self._janitor.start()
        self.jobs[key] = job
        self._queue(key, job)
        return job

    def _queue(self, key: str, job: Job) -> None:
        """A small server has one worker, so all its jobs share one queue."""
        self._lanes["long" if is_small() else job.lane].submit(self._run, key, job)

    def _free_worker(self) -> Worker:
        """An idle worker that is still alive, or a new one. The quick refits of a class come before it."""
        with contextlib.suppress(queue.Empty):
            while not (worker := self._idle.get_nowait()).is_alive:
                worker.close()
            return worker
        return Worker(low_priority=True)

    def _run(self, key: str, job: Job) -> None:
        if self.jobs.get(key) is not job:
            return
        if job.lane == "file" and not RESULTS.tables.has_room():
            job.error = KvizError("The server is busy with other large files. Try again in a minute.")
            job.began.set()
            job.ended.set()
            return
        job.has_left_queue = True
        worker = self._free_worker()
        with self._lock:
            if self.jobs.get(key) is not job:
                self._idle.put(worker)
                return
            job.worker, lane = worker, job.lane
            job.started = job.stepped = time.monotonic()
        job.began.set()
        error = self._follow(key, job, worker)
        with self._lock:
            is_usable, job.worker = job.worker is worker and worker.is_alive, None
        if is_usable and not worker.is_swollen and not self._closed.is_set():
            self._idle.put(worker)
        else:
            worker.close()
        if job.lane != lane and not job.progress.done:
            self._queue(key, job)
        else:
            job.error = job.error or error
            job.ended.set()

    def _follow(self, key: str, job: Job, worker: Worker) -> Exception | None:
        try:
            for fraction, value in worker.run(job.function, job.args):
                job.stepped = time.monotonic()
                if fraction >= job.progress.fraction:  # one that starts again keeps what it had shown
                    job.progress = Progress(fraction, value, False)
        except WorkerLost:
            return KvizError(OUT_OF_MEMORY)
        except Exception as error:
            return error
        RESULTS.put(key, job.progress.value)
        job.progress = Progress(1.0, job.progress.value, True)
        return None

    def _tidy(self) -> None:
        while not self._closed.wait(0.05):
            with self._lock:
                for key, job in list(self.jobs.items()):
                    self._check(key, job)
            self._retire_spare_worker()

    def _retire_spare_worker(self) -> None:
        """While a file is being read, which takes much memory, one idle worker is enough."""
        with self._lock:
            is_reading = self._unfinished("file") > 0
        if is_reading and self._idle.qsize() > 1:
            with contextlib.suppress(queue.Empty):
                self._idle.get_nowait().close()

    def _check(self, key: str, job: Job) -> None:
        now = time.monotonic()
        if not job.wanted() and (not job.worker or now - job.started > GRACE):
            job.stop()
            del self.jobs[key]
        elif job.worker and now - job.stepped > TIME_LIMIT:
            job.error = KvizError(f"Stopped after {TIME_LIMIT:.0f} seconds. Try fewer points.")
            job.stop()
        elif job.worker and self._has_outlasted_trial(job):
            job.lane = "long"
            job.stop()

    def _has_outlasted_trial(self, job: Job) -> bool:
        is_overdue = job.lane == "trial" and time.monotonic() - job.started > TRIAL
        return is_overdue and self._unfinished("trial") > 1 and not is_small()


POOL = Pool()
