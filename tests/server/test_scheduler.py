"""The scheduler with real worker processes. Where a test needs a certain job, a stand-in takes the view's place."""

import asyncio
import functools
import os
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from kviz import make_dataset
from kviz.experiment import jobs, tables
from kviz.experiment.cache import RESULTS, Store
from kviz.server import answer, scheduler, workers
from kviz.server.requests import read_request
from kviz.server.scheduler import Scheduler, Tab
from kviz.stage.node_text import plain
from tests.helpers import ask, request_for, unpack, uploaded

pytestmark = pytest.mark.slow  # most tests start a worker process


def endless_search(name):
    while True:
        time.sleep(0.02)
        yield 0.5, name


def short_search():
    yield 1.0, "found"


def unique_pid(name):
    return os.getpid()


FUNCTIONS = {
    f.__name__: f for f in (endless_search, short_search, unique_pid, time.sleep, make_dataset, bytearray)
}


class JobReply:
    """Stands for ReplyBuilder. Its view is the name of a function, and its reply is that job's value."""

    def __init__(self, request, address):
        self.function, self.settings = FUNCTIONS[request["view"]], request["settings"]

    def reply(self):
        return {
            "value": jobs.watch(self.function, *self.settings["args"], paused=self.settings["paused"]).value
        }


@pytest.fixture(scope="module")
def shared():
    """One event loop and one set of job workers, because a worker takes seconds to start."""
    job_workers = workers.Workers(low_priority=True)
    with asyncio.Runner() as runner:
        yield runner, job_workers
    job_workers.kill()


class Harness:
    def __init__(self, runner, job_workers):
        self.run, self.scheduler = runner.run, Scheduler()
        self.scheduler.job_workers = job_workers

    async def reply(self, tab, *arguments, **more):
        found = await self.scheduler.answer(tab, read_request(request_for(*arguments, **more)))
        return unpack(found.parts.to_bytes())

    def ask(self, tab, *arguments, **more):
        return self.run(self.reply(tab, *arguments, **more))

    def job(self, tab, name, *args, paused=False, **more):
        return self.ask(tab, name, {"args": args, "paused": paused}, **more)

    def until(self, condition):
        for _ in range(3000):
            if found := condition():
                return found
            self.run(asyncio.sleep(0.02))
        pytest.fail("It never happened.")

    def finish(self, tab, name, *args):
        return self.until(lambda: "progress" not in (reply := self.job(tab, name, *args)) and reply)

    def leave(self, tab):
        self.job(tab, "short_search", paused=True)

    async def close(self):
        running = [job.task for job in self.scheduler.jobs.values()]
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        self.scheduler.view_workers.kill()


@pytest.fixture
def server(shared, monkeypatch):
    monkeypatch.setattr(scheduler, "ANSWERS", Store(limit=10_000_000))
    monkeypatch.setitem(scheduler.SEATS, "fit", 1)
    monkeypatch.setattr(scheduler, "ANSWER_WAIT", 0)
    monkeypatch.setattr(scheduler, "GRACE", 0)
    harness = Harness(*shared)
    yield harness
    harness.run(harness.close())


@pytest.fixture
def job_server(server, monkeypatch):
    monkeypatch.setattr(answer, "ReplyBuilder", JobReply)
    return server


def test_one_worker_of_low_priority_serves_job_after_job_and_passes_on_their_errors(job_server):
    worker = job_server.finish(Tab(), "unique_pid", "first")["value"]
    assert psutil.Process(worker).nice() != psutil.Process().nice()
    assert "no data set" in plain(job_server.finish(Tab(), "make_dataset", "nothing")["problem"])
    assert job_server.finish(Tab(), "unique_pid", "second")["value"] == worker


def test_a_job_stops_when_the_last_tab_has_left_it_and_makes_room(job_server):
    first, second = Tab(), Tab()
    for tab in (first, second):
        job_server.job(tab, "sleep", 600)
    (job,) = job_server.scheduler.jobs.values()
    job_server.leave(first)
    job_server.job(second, "short_search", paused=True, ahead=True)
    job_server.run(asyncio.sleep(0.05))
    assert not job.task.done()
    job_server.leave(second)
    assert job_server.finish(Tab(), "unique_pid", "after")["value"]
    assert job.task.cancelled()


def test_a_closed_tab_leaves_no_job(job_server):
    async def visit():
        with job_server.scheduler.open_tab() as tab:
            await job_server.reply(tab, "sleep", {"args": [601], "paused": False})
            assert job_server.scheduler.jobs

    job_server.run(visit())
    job_server.until(lambda: not job_server.scheduler.jobs)


def test_a_job_that_runs_too_long_ends_in_a_stated_stop(job_server, monkeypatch):
    job_server.finish(Tab(), "unique_pid", "starts a worker")
    monkeypatch.setattr(workers, "TIME_LIMIT", 0.2)
    assert "Stopped after" in plain(job_server.finish(Tab(), "sleep", 602)["problem"])


def test_the_queue_is_bounded_and_a_long_wait_in_it_is_reported(job_server, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_JOBS", 2)
    monkeypatch.setattr(scheduler, "QUEUE_WAIT", 0)
    tabs = Tab(), Tab(), Tab()
    for tab, seconds, is_held_up in zip(tabs, (603, 604), (False, True), strict=False):
        job_server.job(tab, "sleep", seconds)
        assert job_server.job(tab, "sleep", seconds)["held_up"] == is_held_up
    assert "busy" in plain(job_server.finish(tabs[2], "sleep", 605)["problem"])
    job_server.leave(tabs[1])
    assert job_server.job(tabs[2], "sleep", 605)["progress"] == 0


def test_a_drag_waits_through_the_queue_for_its_fit(job_server, monkeypatch):
    monkeypatch.setattr(scheduler, "QUEUE_WAIT", 60)
    monkeypatch.setattr(scheduler, "GRACE", 60)
    assert "progress" in job_server.job(Tab(), "sleep", 0.5)
    assert job_server.job(Tab(), "unique_pid", "dragged", settled=False)["value"]


def test_a_short_search_passes_endless_ones_which_keep_their_progress(job_server, monkeypatch):
    monkeypatch.setattr(scheduler, "TRIAL", 0.1)
    tabs = {"first": Tab(), "second": Tab()}
    for name, tab in tabs.items():
        job_server.until(lambda name=name, tab=tab: job_server.job(tab, "endless_search", name)["value"])
    assert job_server.finish(Tab(), "short_search")["value"] == "found"
    assert job_server.job(tabs["second"], "endless_search", "second")["progress"] == 0.5
    for name, tab in tabs.items():
        job_server.job(tab, "endless_search", name, paused=True)
    job_server.until(lambda: not job_server.scheduler.jobs)
    assert job_server.job(Tab(), "endless_search", "first", paused=True) == {
        "value": "first",
        "lasting": False,
    }


def test_a_worker_that_died_while_idle_is_replaced(job_server):
    first = psutil.Process(job_server.finish(Tab(), "unique_pid", "dies")["value"])
    first.kill()
    job_server.until(lambda: first.status() == psutil.STATUS_ZOMBIE and first.num_threads() == 1)
    assert job_server.finish(Tab(), "unique_pid", "follows")["value"] != first.pid


def test_a_worker_that_is_killed_at_work_gives_a_message_and_the_next_try_is_new(job_server, caplog):
    tab = Tab()
    job_server.until(lambda: job_server.job(tab, "endless_search", "killed")["value"])
    job_server.scheduler.job_workers.kill()
    assert "was stopped" in plain(job_server.finish(tab, "endless_search", "killed")["problem"])
    assert "stopped from outside, in endless_search" in caplog.text
    assert "progress" in job_server.job(tab, "endless_search", "killed")


@pytest.mark.parametrize("variable", ["executable", "PYTHONHOME"])
def test_a_worker_that_cannot_start_gives_a_message_and_the_next_try_works(
    job_server, caplog, tmp_path, variable
):
    tab, job_server.scheduler.job_workers = Tab(), workers.Workers(low_priority=True)
    with pytest.MonkeyPatch.context() as broken:
        change = functools.partial(broken.setattr, sys) if variable == "executable" else broken.setenv
        change(variable, str(tmp_path / "absent"))
        assert "could not start" in plain(job_server.finish(tab, "unique_pid", variable)["problem"])
    assert "A worker process could not start" in caplog.text
    assert job_server.finish(tab, "unique_pid", variable)["value"]
    job_server.scheduler.kill_workers()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_small_server_refuses_a_job_that_needs_much_memory(job_server, monkeypatch):
    monkeypatch.setenv("KVIZ_SMALL", "1")
    job_server.scheduler.job_workers = workers.Workers(low_priority=True)
    assert "enough memory" in plain(job_server.finish(Tab(), "bytearray", 400_000_000)["problem"])
    assert job_server.finish(Tab(), "unique_pid", "small")["value"]
    job_server.scheduler.kill_workers()


def test_a_large_fit_reports_progress_until_it_is_drawn(server):
    tab, settings = Tab(), {"n": 900, "seed": 77}
    first = server.ask(tab, settings=settings)
    assert (first["progress"], "scene" in first, first["lasting"]) == (0, False, False)
    assert first["controls"]
    last = server.until(lambda: "scene" in (reply := server.ask(tab, settings=settings)) and reply)
    assert "progress" not in last


@pytest.fixture
def upload(monkeypatch, request):
    """The events of an upload that counts as large. Only a worker can read it."""
    monkeypatch.setattr(tables, "HEAVY_BYTES", 0)
    monkeypatch.setattr(tables, "read_table", None)
    rows = np.random.RandomState(len(request.node.name)).rand(40, 2)
    content = "a,b,label\n" + "".join(f"{a},{b},{int(a > b)}\n" for a, b in rows)
    return [{"action": "upload", "file": uploaded("large.csv", content.encode())}]


def test_an_upload_is_postponed_until_a_worker_has_read_it(server, upload):
    tab = Tab()
    first = server.ask(tab, events=[{"action": "keys"}, *upload])
    assert (len(first["patches"]), first["postponed"], first["progress"]) == (1, 1, 0)
    assert "scene" in first
    last = server.until(lambda: "postponed" not in (reply := server.ask(tab, events=upload)) and reply)
    assert last["settings"]["file"] == "large.csv"


def test_a_server_that_is_full_of_tables_says_that_it_is_busy(server, upload, monkeypatch):
    monkeypatch.setattr(RESULTS, "tables", Store(limit=1, in_use_seconds=60))
    RESULTS.tables.put("another user's", b"table")
    tab = Tab()
    reply = server.until(lambda: "postponed" not in (reply := server.ask(tab, events=upload)) and reply)
    assert reply["patches"] == []
    assert "The server is busy" in reply["notices"][0]


@pytest.fixture
def built(monkeypatch):
    """The seed of each answer that the main process builds, in order."""
    seeds = []

    def build_answer(request, *more):
        seeds.append(request["settings"].get("seed"))
        return answer.build_answer(request, *more)

    monkeypatch.setattr(scheduler, "build_answer", build_answer)
    return seeds


def at_once(server, *requests):
    async def gathered():
        return await asyncio.gather(*(server.reply(tab, **request) for tab, request in requests))

    return server.run(gathered())


def test_equal_requests_are_built_once_unless_they_have_an_event(server, built):
    at_once(server, *((Tab(), {"settings": {"seed": 1}}) for _ in range(5)))
    at_once(server, *((Tab(), {"settings": {"seed": 2}, "events": [{"action": "keys"}]}) for _ in range(2)))
    assert built == [1, 2, 2]


def test_a_new_file_under_an_old_token_gets_its_own_answer(server):
    def count(rows):
        content = b"a,b,y\n" + b"".join(b"%d,%d,%d\n" % (i, i * i % 11, i % 2) for i in range(rows))
        data = {"file": uploaded("a.csv", content, token="b" * 32)}
        columns = server.ask(Tab(), settings={"data": "file", "test_share": 0}, data=data)["scene"]["sweep"][
            "columns"
        ]
        return columns["tp"][-1] + columns["fp"][-1]

    assert (count(30), count(40)) == (30, 40)


def test_a_drag_lets_others_go_first(server, built, monkeypatch):
    monkeypatch.setattr(scheduler, "REPEAT_DELAY", 1000)
    requests = [{"settings": {"seed": seed}, "settled": seed == 3} for seed in (1, 2, 3)]
    at_once(server, *((Tab(), request) for request in requests))
    assert built == [1, 3, 2]


def test_a_slow_view_does_not_hold_up_a_quick_one(server, monkeypatch):
    quick_is_built = threading.Event()

    def build_answer(request, *more):
        assert request["view"] == "playground" or quick_is_built.wait(60)
        quick_is_built.set()
        return answer.build_answer(request, *more)

    monkeypatch.setattr(scheduler, "build_answer", build_answer)
    replies = at_once(server, (Tab(slow_view="data"), {"view": "data"}), (Tab(), {}))
    assert all("scene" in reply for reply in replies)


def test_with_a_class_slow_views_are_built_in_a_worker_and_look_the_same(server, monkeypatch):
    monkeypatch.setattr(scheduler, "CLASS_TABS", 1)
    monkeypatch.setattr(scheduler, "SLOW", 0)
    monkeypatch.setitem(scheduler.SEATS, "view", 1)

    async def open_and_close():
        with server.scheduler.open_tab():
            pass

    server.run(open_and_close())
    server.until(lambda: server.scheduler.view_workers.idle)
    monkeypatch.setattr(answer, "ReplyBuilder", None)  # in this process alone
    tab, settings = Tab(slow_view="playground"), {"n": 901, "seed": 78}
    last = server.until(lambda: "progress" not in (reply := server.ask(tab, settings=settings)) and reply)
    monkeypatch.undo()
    np.testing.assert_equal(last["scene"], ask(settings=settings)["scene"])


def test_jobs_that_are_dropped_while_a_worker_starts_share_that_worker(job_server):
    pool = job_server.scheduler.job_workers = workers.Workers(low_priority=True)
    tab = Tab()
    for step in range(5):
        job_server.job(tab, "unique_pid", f"dropped {step}")
        job_server.run(asyncio.sleep(0.02))
    started = len(pool.all)
    job_server.finish(tab, "unique_pid", "the last of a drag")
    pool.kill()
    assert started == 1


def test_a_lost_job_that_a_silent_tab_asked_for_is_tried_again_for_others(job_server):
    silent, other = Tab(), Tab()
    job_server.job(silent, "endless_search", "held", ahead=True)
    [job] = silent.jobs
    job_server.until(lambda: job.progress.value)
    job_server.scheduler.job_workers.kill()
    job_server.until(lambda: job.error)
    assert "Try again" in plain(job_server.job(other, "endless_search", "held")["problem"])
    assert "problem" not in job_server.job(other, "endless_search", "held")


def test_a_gesture_outlasts_a_lost_view_worker(server, monkeypatch):
    async def lose(*arguments):
        raise workers.WorkerLost("Lost.")

    monkeypatch.setattr(server.scheduler.view_workers, "run", lose)
    monkeypatch.setattr(server.scheduler, "_seats", {"view": 1})
    reply = server.ask(Tab(), "playground", {"seed": 7}, events=[{"action": "resample"}])
    assert reply["patches"][0]["settings"] == {"seed": 8}
