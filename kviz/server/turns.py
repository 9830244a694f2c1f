"""Decides when and where each request is answered: in turn in this process, or in a second one."""

import asyncio
import contextlib
import functools
import zlib
from concurrent.futures import Future, ThreadPoolExecutor

from kviz.experiment.userdata import KEPT_PREFIX
from kviz.server.answer import answer, quick_answer
from kviz.server.budget import is_small
from kviz.server.job_pool import MAX_JOBS, POOL
from kviz.server.network import class_address
from kviz.server.workers import Worker, WorkerLost
from kviz.stage.protocol import Request

TURN_SECONDS = 0.03
CROWD = 4  # requests at once. One user has at most three
CROWDED_ARRIVALS = 50  # so many requests must find a crowd before the second process is worth its memory
_THREADS = ThreadPoolExecutor(MAX_JOBS + 40)  # each job may have a request that sleeps until it ends


class _MainProcess:
    """Quick answers are faster one after another than side by side, where they fight over Python's lock.

    One that outlasts its turn, or waits for a worker, goes on in its thread and holds nobody up.
    """

    def __init__(self) -> None:
        self.queued = 0
        self._turn = asyncio.Lock()

    async def answer(self, asked: Request) -> bytes:
        loop, turn_is_over = asyncio.get_running_loop(), asyncio.Event()
        end_turn = functools.partial(loop.call_soon_threadsafe, turn_is_over.set)
        self.queued += 1
        try:
            async with self._turn:
                answering = loop.run_in_executor(_THREADS, answer, asked, end_turn)
                answering.add_done_callback(lambda _: turn_is_over.set())
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(turn_is_over.wait(), TURN_SECONDS)
        finally:
            self.queued -= 1
        return await answering


class _SecondProcess:
    """Gives a crowd the use of a second core. It has its own cache, and no uploads or jobs."""

    def __init__(self) -> None:
        self.queued = 0
        self._crowded_arrivals = 0
        self._thread = ThreadPoolExecutor(1)
        self._starting: Future[Worker] | None = None

    @property
    def is_ready(self) -> bool:
        return bool(self._starting and self._starting.done() and not self._starting.exception())

    def note_crowd(self) -> None:
        self._crowded_arrivals += 1
        if self._crowded_arrivals >= CROWDED_ARRIVALS:
            self.start()

    def start(self) -> None:
        self._starting = self._starting or self._thread.submit(self._new_worker)

    async def answer(self, asked: Request) -> bytes | None:
        """None if the main process must answer."""
        assert self._starting
        worker = self._starting.result()
        self.queued += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(self._ask, worker, asked))
        except WorkerLost:
            self._starting = None
            return None
        finally:
            self.queued -= 1

    def _new_worker(self) -> Worker:
        worker = Worker(low_priority=False)
        self._ask(worker, {"view": "playground", "settings": {}, "data": {}})  # loads the views
        return worker

    @staticmethod
    def _ask(worker: Worker, asked: Request) -> bytes | None:
        if not worker.is_alive:
            raise WorkerLost
        [(_, content)] = worker.run(quick_answer, (asked, bool(class_address())))
        return content


_MAIN, _SECOND = _MainProcess(), _SecondProcess()


def _is_plain(asked: Request) -> bool:
    """Whether it has no gesture and none of the user's own data, and is unlikely to need a job."""
    has_own_data = not all(slot.startswith(KEPT_PREFIX) for slot in asked["data"])
    return not (asked.get("events") or has_own_data or POOL.serves(str(asked.get("client"))))


def _suits_second(asked: Request) -> bool:
    """A user keeps to one process, whose cache has their data, unless its queue is much the longer."""
    is_its_user = zlib.crc32(str(asked.get("client")).encode()) % 2 == 1
    return _SECOND.queued - _MAIN.queued < (CROWD if is_its_user else -CROWD)


async def answer_in_turn(asked: Request) -> bytes:
    is_plain = _is_plain(asked)
    if _MAIN.queued >= CROWD and is_plain and not is_small():
        _SECOND.note_crowd()
    goes_to_second = _SECOND.is_ready and is_plain and _suits_second(asked)
    content = await _SECOND.answer(asked) if goes_to_second else None
    return content or await _MAIN.answer(asked)
