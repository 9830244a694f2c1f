"""Large uploads are read by a worker, once, and within bounds."""

import asyncio

import numpy as np
import pytest
from starlette.requests import Request

from kviz.data.progress import LISTENER
from kviz.data.table_files import read_table
from kviz.errors import ChoiceNeeded
from kviz.experiment import cache, tables
from kviz.experiment.cache import MISSING, Store
from kviz.experiment.userdata import File
from kviz.server import uploads


def table(seed):
    rows = np.random.RandomState(seed).rand(40, 2)
    return ("a,b,label\n" + "".join(f"{a},{b},{int(a > b)}\n" for a, b in rows)).encode()


def test_a_readers_question_is_cached(monkeypatch):
    readings = []

    def read(*arguments):
        readings.append(arguments)
        raise ChoiceNeeded("Which?", "encoding", ["a", "b"])

    monkeypatch.setattr(tables, "read_table", read)
    for _ in range(3):
        with pytest.raises(ChoiceNeeded, match="Which"):
            tables.table_of(File("question.csv", b"1"))
    assert len(readings) == 1


def test_a_reader_reports_its_progress():
    heard = []
    token = LISTENER.set(heard.append)
    read_table(table(0))
    LISTENER.reset(token)
    assert heard == sorted(heard)
    assert 0 < heard[0] < heard[-1] < 1


def test_a_store_keeps_what_is_in_use_and_forgets_it_later(monkeypatch):
    store, now = Store(limit=10_000, in_use_seconds=30), cache.time.monotonic()
    store.put("first", "value", size=8000)
    assert not store.has_room(8000)
    assert store.get("first") == "value"
    monkeypatch.setattr(cache.time, "monotonic", lambda: now + 3600)
    assert store.has_room(8000)
    assert store.get("first") is MISSING


def test_a_full_store_takes_only_small_files(monkeypatch):
    monkeypatch.setattr(uploads, "FILES", Store(limit=1_000_000, in_use_seconds=60))

    def lent(token, size):
        async def receive():
            return {"type": "http.request", "body": bytes(size)}

        headers = [(b"x-kviz-token", token * 32), (b"content-length", b"%d" % size)]
        request = Request({"type": "http", "headers": headers, "query_string": b"name=a.csv"}, receive)
        return asyncio.run(uploads.receive_file(request)).status_code

    assert [lent(b"a", 900_000), lent(b"b", 900_000), lent(b"c", 150_000)] == [204, 503, 204]
    assert uploads.FILES.get("a" * 32).name == "a.csv"
