import os
import time

import pytest

from kviz import KvizError, make_dataset
from kviz.experiment.cache import key_of
from kviz.server import job_pool
from tests.helpers import ask


@pytest.fixture
def pool():
    pool = job_pool.Pool(size=1)
    yield pool
    pool.close()


def until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail("It never happened.")


def finish(pool, function, *args, client="a"):
    return until(lambda: (p := pool.ask(client, key_of(function, *args), function, args)).done and p).value


def test_one_worker_serves_job_after_job_and_passes_on_their_errors(pool):
    worker = finish(pool, os.getpid)
    assert worker != os.getpid()
    with pytest.raises(KvizError, match="no data set"):
        finish(pool, make_dataset, "nothing")
    assert pool.ask("a", "again", os.getpid, ()).value in (worker, None)
    assert len(finish(pool, make_dataset, "xor", 12).y) == 12


def test_a_job_that_its_user_has_left_is_stopped_and_makes_room(pool):
    pool.ask("a", "long", time.sleep, (600,))
    process = until(lambda: pool.jobs["long"].process)
    pool.ask("b", "long", time.sleep, (600,))
    pool.release("a", keep=())
    assert pool.jobs["long"].wanted()
    pool.release("b", keep=())
    assert finish(pool, abs, -3) == 3
    assert process.poll() is not None


def test_a_job_that_runs_too_long_ends_in_a_stated_stop(pool, monkeypatch):
    monkeypatch.setattr(job_pool, "TIME_LIMIT", 0.2)
    with pytest.raises(KvizError, match="Stopped after"):
        finish(pool, time.sleep, 600)


def test_the_queue_is_bounded(pool, monkeypatch):
    monkeypatch.setattr(job_pool, "MAX_JOBS", 1)
    pool.ask("a", "long", time.sleep, (600,))
    with pytest.raises(KvizError, match="busy"):
        pool.ask("b", "other", abs, (1,))


def test_a_large_fit_reports_progress_until_it_is_drawn():
    replies = []
    until(lambda: replies.append(ask(settings={"n": 900, "seed": 77})) or "scene" in replies[-1])
    assert all("progress" in reply and reply["controls"] for reply in replies[:-1])
    assert "progress" not in replies[-1]
