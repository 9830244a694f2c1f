"""Decides when and where all work runs. There is one queue, and each piece of work waits for a lane.

    quick   builds an answer, in a thread of the main process
    slow    the same, for a view whose last answer was slow, if the next lane cannot take it
    view    builds an answer in a worker process. It opens when a class arrives, and takes no large upload
    fit     a job with one result
    file    a job that reads an upload. One at a time, as it takes many times the file's size in memory
    long    a job that reports its progress, such as a grid search
    trial   such a job while the long lane is taken. If it outlasts its trial while others wait, it starts
            again in the long lane

A job is slow work that a view asks for. It has a worker of low priority, and stops when nobody wants it.
All of this module runs on the server's event loop, so it needs no locks.
"""

import asyncio
import bisect
import contextlib
import inspect
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal

from kviz.experiment.cache import MISSING, RESULTS
from kviz.experiment.jobs import NOT_BEGUN, Progress, TryAgain
from kviz.experiment.tables import read_upload
from kviz.experiment.userdata import File
from kviz.server.answer import Answer, Call, JobState, build_answer, failed_answer
from kviz.server.budget import ANSWERS, is_small
from kviz.server.requests import Asked
from kviz.server.workers import WorkerLost, Workers

Lane = Literal["quick", "slow", "view", "fit", "file", "long", "trial"]

SEATS: dict[Lane, int] = {"quick": 1, "slow": 1, "view": 2, "fit": 2, "file": 1, "long": 1, "trial": 1}
CLASS_TABS = 8  # so many open tabs are a class
MAX_JOBS = 200
# All of these are seconds.
SLOW = 0.025  # of processor time, for one answer
REPEAT_DELAY = (
    2.0  # a drag, or a tab that asks how far its job is, lets others go first for at most this long
)
ANSWER_WAIT = 0.4  # a fit that ends within this is answered at once, with no progress bar
QUEUE_WAIT = 3.0  # how long a drag waits for its fit to begin
GRACE = 1.0  # an unwanted job may run this long, as a new process would take about as long to start
TRIAL = 5.0


@dataclass(eq=False)
class Job:
    key: str
    call: Call
    progress: Progress
    error: Exception | None = None
    watchers: int = 0
    queued: float = field(default_factory=time.monotonic)
    started: float = 0.0
    began: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[None] = field(init=False)

    @property
    def reports_progress(self) -> bool:
        return inspect.isgeneratorfunction(self.call.function)

    async def wait(self, *, is_dragging: bool) -> None:
        """Gives a fit some time to end. The next request of a drag wants another, so it is seen now or never."""
        if self.reports_progress:
            return
        with contextlib.suppress(TimeoutError):
            if is_dragging:
                await asyncio.wait_for(self.began.wait(), QUEUE_WAIT)
            await asyncio.wait([self.task], timeout=GRACE if is_dragging else ANSWER_WAIT)


@dataclass(eq=False)
class Tab:
    """What the scheduler knows of a browser's tab. It only decides the order and the place of work."""

    jobs: set[Job] = field(default_factory=set)  # those that its last answer lacked
    slow_view: str = ""  # the view of its last answer, if that was slow


@dataclass(eq=False)
class _Ticket:
    due: float
    lanes: Sequence[Lane]  # the best first
    given: asyncio.Future[Lane]


class _TrialOver(Exception):
    pass


class Scheduler:
    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        self.job_workers, self.view_workers = Workers(low_priority=True), Workers(low_priority=False)
        self._seats: dict[Lane, int] = SEATS | {"view": 0}
        self._taken: Counter[Lane] = Counter()
        self._queue: list[_Ticket] = []
        self._threads = {"quick": ThreadPoolExecutor(1), "slow": ThreadPoolExecutor(1)}
        self._tabs = 0
        self._opening: asyncio.Task[None] | None = None

    @contextlib.contextmanager
    def open_tab(self) -> Iterator[Tab]:
        tab = Tab()
        self._tabs += 1
        if self._tabs >= CLASS_TABS and not is_small() and (not self._opening or self._opening.done()):
            self._opening = asyncio.create_task(self._open_view_lane())
        try:
            yield tab
        finally:
            self._tabs -= 1
            self._release(tab.jobs)

    def kill_workers(self) -> None:
        self.job_workers.kill()
        self.view_workers.kill()

    async def _open_view_lane(self) -> None:
        with contextlib.suppress(WorkerLost):  # it is logged, and the next tab tries again
            while self._seats["view"] < SEATS["view"]:
                await self.view_workers.add()
                self._seats["view"] += 1

    # The queue

    @contextlib.asynccontextmanager
    async def _seat(self, lanes: Sequence[Lane], *, delay: float = 0.0) -> AsyncIterator[Lane]:
        """Waits for a seat in one of these lanes. It queues as if it had come `delay` seconds later."""
        ticket = _Ticket(time.monotonic() + delay, lanes, asyncio.get_running_loop().create_future())
        bisect.insort(self._queue, ticket, key=lambda other: other.due)
        self._give_seats()
        try:
            yield await asyncio.shield(ticket.given)
        finally:
            if ticket.given.done():
                self._taken[ticket.given.result()] -= 1
                self._give_seats()
            else:
                self._queue.remove(ticket)

    def _give_seats(self) -> None:
        free = {lane for lane, seats in self._seats.items() if self._taken[lane] < seats}
        for ticket in [ticket for ticket in self._queue if not free.isdisjoint(ticket.lanes)]:
            if lane := next((lane for lane in ticket.lanes if lane in free), None):
                self._queue.remove(ticket)
                self._taken[lane] += 1
                ticket.given.set_result(lane)
                if self._taken[lane] == self._seats[lane]:
                    free.remove(lane)

    # Answers

    async def answer(self, tab: Tab, asked: Asked) -> Answer:
        """Builds the answer and starts the jobs that it lacks. If some end soon, it builds the answer again."""
        known = {job.key: self._state_of(job.key) for job in tab.jobs}
        watched: set[Job] = set()
        try:
            while True:
                answer = await self._build(tab, asked, known)
                jobs = {self._job_for(key, call) for key, call in answer.calls.items() if not call.is_paused}
                self._watch(jobs - watched)
                watched |= jobs
                await asyncio.gather(*(job.wait(is_dragging=asked.is_dragging) for job in jobs))
                states = {key: self._state_of(key) for key in answer.calls}
                if not any(_is_news(state, known.get(key)) for key, state in states.items()):
                    break
                known |= states
            for job in [job for job in watched if isinstance(job.error, TryAgain)]:
                jobs.discard(job)
                self._forget(job)  # so that anyone's next try is new
            self._keep_for(tab, jobs | tab.jobs if asked.is_ahead else jobs)
        finally:
            self._release(watched)
        return answer

    async def _build(self, tab: Tab, asked: Asked, jobs: dict[str, JobState]) -> Answer:
        answer = ANSWERS.get(asked.key)
        if answer is MISSING:
            delay = REPEAT_DELAY if asked.is_dragging or tab.jobs else 0.0
            async with self._seat(self._lanes_for(tab, asked), delay=delay) as lane:
                answer = ANSWERS.get(asked.key)  # an equal request may have been ahead in the queue
                if answer is MISSING:
                    answer = await self._build_in(lane, (asked.request, jobs, asked.address))
                    if answer.is_lasting and answer.parts.size < ANSWERS.limit / 8:
                        ANSWERS.put(asked.key, answer, answer.parts.size)
        tab.slow_view = asked.request["view"] if answer.seconds > SLOW else ""
        return answer

    def _lanes_for(self, tab: Tab, asked: Asked) -> Sequence[Lane]:
        if asked.has_large_upload:
            return ["slow"]
        if asked.request["view"] == tab.slow_view:
            return ["view"] if self._seats["view"] else ["slow"]
        return ["quick", "view"]

    async def _build_in(self, lane: Lane, args: tuple[Any, ...]) -> Answer:
        """If a worker is lost, a thread builds the answer, so that its gestures are not lost with it."""
        if lane == "view":
            try:
                return await self.view_workers.run(build_answer, args)
            except WorkerLost:
                lane = "slow"
            except Exception as error:
                return failed_answer(error)
        return await asyncio.wrap_future(self._threads[lane].submit(build_answer, *args))

    # Jobs

    def _state_of(self, key: str) -> JobState:
        if job := self.jobs.get(key):
            is_held_up = not job.began.is_set() and time.monotonic() - job.queued > QUEUE_WAIT
            return JobState(job.progress, job.error, is_held_up)
        if (value := RESULTS.get(key)) is not MISSING:
            return JobState(Progress(1.0, value, True))
        last = RESULTS.get(f"stopped {key}")
        return JobState(NOT_BEGUN if last is MISSING else last)

    def _job_for(self, key: str, call: Call) -> Job:
        if key not in self.jobs:
            job = self.jobs[key] = Job(key, call, self._state_of(key).progress)
            job.task = asyncio.create_task(self._run(job))
        return self.jobs[key]

    def _watch(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            job.watchers += 1

    def _release(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            job.watchers -= 1
            if job.started and not job.task.done():
                left = job.started + GRACE - time.monotonic()
                asyncio.get_running_loop().call_later(left, self._stop_if_unwanted, job)
            else:
                self._stop_if_unwanted(job)

    def _keep_for(self, tab: Tab, jobs: set[Job]) -> None:
        self._watch(jobs - tab.jobs)
        self._release(tab.jobs - jobs)
        tab.jobs = jobs

    def _stop_if_unwanted(self, job: Job) -> None:
        if job.watchers == 0:
            self._forget(job)

    def _forget(self, job: Job) -> None:
        if self.jobs.get(job.key) is job:
            del self.jobs[job.key]
            job.task.cancel()
            if job.progress.value is not None and not job.progress.done:
                RESULTS.put(f"stopped {job.key}", job.progress)

    def _first_lanes(self, job: Job) -> Sequence[Lane]:
        if is_small():
            return ["long"]  # it has one worker
        if job.reports_progress:
            return ["long", "trial"]
        return ["file"] if any(isinstance(arg, File) for arg in job.call.args) else ["fit"]

    async def _run(self, job: Job) -> None:
        try:
            if len(self.jobs) > MAX_JOBS:
                raise TryAgain("The server is busy with large fits. Try fewer points, or try again soon.")
            if not job.progress.done:
                try:
                    await self._run_in(self._first_lanes(job), job)
                except _TrialOver:
                    await self._run_in(["long"], job)
        except Exception as error:
            job.error = error
        job.began.set()

    async def _run_in(self, lanes: Sequence[Lane], job: Job) -> None:
        def on_step(fraction: float, value: Any) -> None:
            if fraction >= job.progress.fraction:  # one that starts again keeps what it had shown
                job.progress = Progress(fraction, value, False)
            is_overdue = lane == "trial" and fraction < 1 and time.monotonic() - job.started > TRIAL
            if is_overdue and any("trial" in ticket.lanes for ticket in self._queue):
                raise _TrialOver

        async with self._seat(lanes) as lane:
            if job.call.function is read_upload and not RESULTS.tables.has_room():
                raise TryAgain("The server is busy with other large files. Try again in a minute.")
            job.started = time.monotonic()
            job.began.set()
            value = await self.job_workers.run(job.call.function, job.call.args, on_step)
        RESULTS.put(job.key, value)
        job.progress = Progress(1.0, value, True)


def _is_news(state: JobState, earlier: JobState | None) -> bool:
    """Whether an answer that knew only the earlier state of a job should be built again."""
    if earlier is None:
        return state.progress.done or state.error is not None or state.progress.value is not None
    return state.progress.done or (state.error is not None and earlier.error is None)


SCHEDULER = Scheduler()
