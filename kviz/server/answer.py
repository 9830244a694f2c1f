"""Builds and packs the answer to one request. It starts no job and keeps no state, so any process can run it."""

import gc
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kviz.experiment.cache import RESULTS
from kviz.experiment.jobs import NOT_BEGUN, RUNNER, Progress
from kviz.shell.reply import ReplyBuilder, failed_reply
from kviz.shell.sharing import ClassAddress
from kviz.stage.protocol import Request
from kviz.stage.wire import Parts, split


class Call(NamedTuple):
    """Slow work that a view wants. If it is paused, the view only wants to know how far it got."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    is_paused: bool


class JobState(NamedTuple):
    progress: Progress = NOT_BEGUN
    error: Exception | None = None
    is_held_up: bool = False  # it has waited in the queue for long enough that its user should be told


class Answer(NamedTuple):
    parts: Parts
    calls: dict[str, Call]  # by key: the jobs that it lacks, because they are unfinished or have failed
    is_lasting: bool  # whether the same request will always get this answer
    seconds: float  # of processor time


def failed_answer(error: Exception) -> Answer:
    return Answer(split(failed_reply(error)), calls={}, is_lasting=False, seconds=0.0)


def build_answer(request: Request, jobs: Mapping[str, JobState], address: ClassAddress | None) -> Answer:
    """The request holds uploads themselves. A job that is not among `jobs` counts as not begun."""
    began = time.thread_time()
    calls: dict[str, Call] = {}
    running: list[JobState] = []

    def look_up(key: str, function: Callable[..., Any], args: tuple[Any, ...], paused: bool) -> Progress:
        job = jobs.get(key, JobState())
        if job.progress.done:
            RESULTS.put(key, job.progress.value)
            return job.progress
        calls[key] = Call(function, args, paused)
        if job.error:
            raise job.error
        if not paused:
            running.append(job)
        return job.progress

    token = RUNNER.set(look_up)
    try:
        reply = ReplyBuilder(request, address).reply()
        if running:
            reply["progress"] = min(job.progress.fraction for job in running)
            reply["held_up"] = any(job.is_held_up for job in running)
        reply["lasting"] = "scene" in reply and not calls and not request.get("events")
        parts = split(reply, "exact" if request.get("settled", True) else "rounded")
    except Exception as error:
        return failed_answer(error)
    finally:
        RUNNER.reset(token)
    return Answer(parts, calls, reply["lasting"], time.thread_time() - began)


def warm_up() -> None:
    """Readies a process for answers: the libraries load, and BLAS reserves its buffers."""
    build_answer({"view": "playground", "settings": {}, "data": {}}, jobs={}, address=None)
    gc.freeze()  # the libraries' own objects need no more visits, which would stall a drag
    gc.set_threshold(20_000)  # an answer makes thousands of small dicts, and frees them all itself
