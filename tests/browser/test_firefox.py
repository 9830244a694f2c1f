"""The Playground in a stock Firefox, which Playwright cannot drive. This speaks WebDriver BiDi to it."""

import contextlib
import itertools
import json
import shutil
import subprocess
import time

import pytest
from pytest import approx
from websockets.sync.client import connect

from kviz.experiment.fit import run
from tests.browser.driver import FULL, free_port
from tests.helpers import need, settings_of

pytestmark = pytest.mark.thorough


def eventually(attempt):
    for _ in range(900):
        with contextlib.suppress(OSError):
            if found := attempt():
                return found
        time.sleep(0.1)
    pytest.fail("Firefox never got there.")


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(120)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def read(self, selector, expression):
        source = f"(e => JSON.stringify(e && ({expression})))(document.querySelector({selector!r}))"
        found = self.call(
            "script.evaluate", expression=source, target={"context": self.tab}, awaitPromise=False
        )
        return json.loads(found["result"]["value"])

    def metric(self, name):
        return float(self.read(f"[data-metric={name}]", "e.dataset.value"))

    def wait(self):
        return int(eventually(lambda: self.read("[data-busy=false]", "e.dataset.drawn")))

    def drag(self, selector, start, end):
        box = self.read(selector, "e.getBoundingClientRect()")
        y = round(box["y"] + box["height"] / 2)
        to = [
            {"type": "pointerMove", "x": round(box["x"] + at * box["width"]), "y": y} for at in (start, end)
        ]
        actions = [
            to[0],
            {"type": "pointerDown", "button": 0},
            to[1] | {"duration": 300},
            {"type": "pointerUp", "button": 0},
        ]
        self.call(
            "input.performActions",
            context=self.tab,
            actions=[{"type": "pointer", "id": "mouse", "actions": actions}],
        )
        return self.wait()


@pytest.fixture
def firefox(tmp_path):
    path, port = need(shutil.which("firefox") or shutil.which("firefox-esr"), "Firefox on PATH"), free_port()
    (tmp_path / "user.js").write_text(
        'user_pref("network.dns.disabled", true);'
    )  # it has no business outside
    command = [path, "--headless", "--no-remote", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with eventually(
                lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=90)
            ) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_sigma_and_tau_drag_in_firefox(firefox, server):
    firefox.call("browsingContext.setViewport", context=firefox.tab, viewport={"width": 1366, "height": 768})
    firefox.call("browsingContext.navigate", context=firefox.tab, url=server.url + FULL, wait="complete")
    before = firefox.wait()
    assert firefox.drag("input[data-setting=sigma]", 0.6, 0.45) > before
    firefox.drag("[data-panel=scores] .figure", 0.5, 0.65)
    settings = firefox.read("body", "JSON.parse(sessionStorage.kviz).settings")
    assert settings["sigma"] < 0.1 < settings["tau"]
    ranking = run(settings_of(sigma=settings["sigma"]), {}).rankings["test"]
    assert (firefox.metric("auc"), firefox.metric("tp")) == approx(
        (ranking.auc, ranking.at(settings["tau"]).tp)
    )
    assert (
        firefox.read(
            "[data-panel=surface] canvas",
            "new Set(e.getContext('2d').getImageData(0, 0, 400, 400).data).size",
        )
        > 100
    )
    assert firefox.read("[data-testid=stMain]", "e.scrollHeight - e.clientHeight") <= 2
    assert firefox.errors == []
