"""kviz in WebKitGTK, which has Safari's engine. This speaks classic WebDriver to it, on a virtual display."""

import contextlib
import http.client
import json
import os
import shutil
import subprocess
import time

import pytest

from tests.browser.driver import FULL, free_port
from tests.helpers import need

pytestmark = pytest.mark.thorough

CONTROL = "\ue009"  # WebDriver's name for the key


def eventually(attempt):
    deadline = time.monotonic() + float(os.environ.get("KVIZ_TEST_TIMEOUT", 60))
    while time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError):
            if found := attempt():
                return found
        time.sleep(0.05)
    pytest.fail("WebKit never got there.")


class WebKit:
    def __init__(self, port):
        self.port, self.root = port, ""
        eventually(lambda: self.call("/status", method="GET"))
        self.root = "/session/" + self.call("/session", capabilities={})["sessionId"]

    def call(self, path, method="POST", **body):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as driver:
            driver.request(method, self.root + path, json.dumps(body) if method == "POST" else None)
            response = driver.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def run(self, script, *arguments):
        return self.call("/execute/sync", script=script, args=arguments)

    def read(self, selector, expression="e.textContent"):
        """Waits until the element is there and the expression has a value."""
        script = f"const e = document.querySelector(arguments[0]); return e && ({expression})"
        return eventually(lambda: self.run(script, selector))

    def wait(self):
        self.read("[data-stage][data-busy=false]", "true")
        self.call("/execute/async", script="requestAnimationFrame(arguments[0])", args=[])

    def open(self, url):
        self.call("/url", url=url)
        self.wait()

    def reload(self):
        self.call("/refresh")
        self.wait()

    def element(self, xpath):
        (found,) = self.call("/element", using="xpath", value=xpath).values()
        return f"/element/{found}"

    def press(self, words):
        self.call(self.element(f"//button[contains(., '{words}')]") + "/click")
        self.wait()

    def paste(self):
        """What Ctrl+V puts into a text box."""
        self.run("document.body.append(Object.assign(document.createElement('input'), {id: 'pasted'}))")
        self.call(self.element("//*[@id='pasted']") + "/value", text=CONTROL + "v")
        return self.read("#pasted", "e.value")


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def webkit(tmp_path):
    driver = need(shutil.which("WebKitWebDriver"), "WebKitWebDriver (on Debian: webkit2gtk-driver)")
    xvfb, port = need(shutil.which("Xvfb"), "Xvfb (on Debian: xvfb)"), free_port()
    with running([xvfb, "-displayfd", "1", "-screen", "0", "1400x900x24"], stdout=subprocess.PIPE) as screen:
        environment = os.environ | {
            "DISPLAY": f":{int(screen.stdout.readline())}",
            "GDK_BACKEND": "x11",
            "HOME": str(tmp_path),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # OpenGL is slow without a graphics card
        }
        with running([driver, f"--port={port}"], env=environment):
            browser = WebKit(port)
            try:
                browser.call("/window/rect", width=1366, height=850)
                yield browser
            finally:
                browser.call("", method="DELETE")


def test_links_copying_and_kept_work_in_webkit(webkit, server):
    webkit.open(f"{server.url}{FULL}&sigma=2")
    assert float(webkit.read("[data-typed=sigma]", "e.value")) == 2
    webkit.press("Share")
    webkit.press("Copy link")
    assert "Link copied" in webkit.read(".kviz :is(.message, dialog[open])")
    assert webkit.paste() == webkit.run("return location.href")

    webkit.open(f"{server.url}/lessons?lesson=thresholds&step=1")
    webkit.press("(B) Both rise")
    webkit.press("Show me")
    webkit.press("Explain, and go on")
    webkit.reload()
    assert "(B) is not correct." in webkit.read(".kviz .rail")
    webkit.open(f"{server.url}/")  # this address names no setting, so σ comes from storage
    assert float(webkit.read("[data-typed=sigma]", "e.value")) == 2
