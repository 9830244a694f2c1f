"""Starts kviz and Chromium, and works the stage as a user would. Tests and benchmarks share it."""

import contextlib
import copy
import functools
import http.server
import json
import math
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
VIEWPORT = {"width": 1366, "height": 768}
READY = "[data-stage][data-busy=false]"
HELLO = re.compile(r"/_kviz/(class/)?hello\?")
FULL = "/?detail=1"  # the Playground with every control, and the defaults of a link


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


class Server:
    """`kviz` with these arguments, or another `command` in which "{port}" stands for the port."""

    def __init__(self, *arguments, command=None, cwd=ROOT, env=None, path=""):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{path}"
        command = command or [sys.executable, "-m", "kviz", "--no-browser", "--port", "{port}", *arguments]
        self.command = [str(part).replace("{port}", str(self.port)) for part in command]
        self.cwd, self.env = cwd, os.environ | (env or {})
        self.log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        self.earlier_output = len(self.output())
        self.process = subprocess.Popen(
            self.command, cwd=self.cwd, env=self.env, stdout=self.log, stderr=self.log
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), direct.open(f"{self.url}/_stcore/health", timeout=5):
                return self
            time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.output()}")

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def printed_address(self):
        """The address that the command printed at its latest start. With a FILE, it carries the token."""
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            if found := re.search(r"kviz is at (\S+) ", self.output()[self.earlier_output :]):
                return found[1]
            time.sleep(0.05)
        raise RuntimeError(f"The server printed no address:\n{self.output()}")

    __enter__ = start

    def __exit__(self, *error):
        self.stop()
        self.log.close()


class _QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def file_host(folder):
    """A plain file server. Gives its address."""
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(_QuietFiles, directory=folder)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}"
        host.shutdown()


@contextlib.contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET, *flags])
        yield browser
        browser.close()


class App:
    """One user: a fresh browser profile with one tab. Each action waits until its answer is drawn."""

    def __init__(self, browser, url, **options):
        self.url, self.faults = url, []
        self.sent = []  # the requests, or their first pieces
        self.ready = READY
        usual = {
            "viewport": VIEWPORT,
            "permissions": ["clipboard-read", "clipboard-write"],
        }
        self.viewport = options.get("viewport", VIEWPORT)
        self.context = browser.new_context(**usual | options)
        self._open_page()

    def leave(self):
        """Goes to an empty page of the same site, in a new tab if a test has closed this one."""
        if self.page.is_closed():
            self._open_page()
        self.page.goto(f"{self.url}/_stcore/health")

    def forget_everything(self):
        """Becomes a new user. A tab that has shown kviz loads it again in a third of the time."""
        for other in self.context.pages:
            if other is not self.page:
                other.close()
        self.leave()
        self.page.unroute_all()
        self.page.evaluate("sessionStorage.clear()")
        devtools = self.context.new_cdp_session(self.page)
        kinds = "local_storage,indexeddb,cookies"
        devtools.send("Storage.clearDataForOrigin", {"origin": self.url, "storageTypes": kinds})
        devtools.send("Page.resetNavigationHistory")
        devtools.detach()
        self.page.mouse.move(0, 0)
        self.page.mouse.up()
        self.page.set_viewport_size(self.viewport)
        self.page.emulate_media(color_scheme="light", reduced_motion="no-preference")
        self.ready = READY
        self.faults.clear()
        self.sent.clear()

    def sized(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        return self

    def resize(self, width, height):
        """Gives an open page another size, and waits until it is laid out again."""
        fits = "width => Math.abs(document.querySelector('.kviz').parentElement.offsetWidth - width) < 60"
        self.sized(width, height).page.wait_for_function(fits, arg=width)
        return self.wait().wait()

    def preferring(self, **media):
        """Sets the system's `color_scheme` or `reduced_motion`."""
        self.page.emulate_media(**media)
        return self

    def my_work(self):
        """Opens the list, and gives the name of each entry."""
        self.page.click('[data-action="my-work"]')
        self.page.wait_for_selector("dialog[open]")
        return self.page.locator("[data-workspace] strong").all_inner_texts()

    def open_work(self, name):
        self.my_work()
        self.page.locator("[data-workspace]", has_text=name).first.click()
        self.page.wait_for_selector("dialog", state="detached")
        return self.wait()

    def new_tab(self):
        """Another tab of the same browser."""
        other = copy.copy(self)
        other._open_page()
        return other

    def _open_page(self):
        self.page = self.context.new_page()
        self.page.set_default_timeout(1000 * float(os.environ.get("KVIZ_TEST_TIMEOUT", 60)))
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_error)
        self.page.on("request", self._note_outside)
        self.page.on("websocket", self._note_requests)

    def _note_requests(self, socket):
        if "/socket?" in socket.url:
            socket.on("framesent", lambda piece: self.sent.append(piece[1:]))

    def cut_connection(self, **refusal):
        """Closes the websockets. New ones fail, or get this `status`, until `mend_connection`."""
        self.page.route(
            HELLO, lambda route: route.fulfill(**refusal) if refusal else route.abort("connectionrefused")
        )
        self.page.evaluate("dispatchEvent(new Event('offline'))")

    def mend_connection(self):
        self.page.unroute(HELLO)

    def _note_error(self, message):
        # Streamlit finds its own root from a deep link by trying addresses, one of which is a 404.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _note_outside(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            self.faults.append(f"outside request: {request.url}")

    def forgive_lost_connections(self):
        """For a test that stopped a server on purpose."""
        expected = (
            "ERR_CONNECTION",
            "WebSocket",
            "/_stcore/",
            "/static/js/",
        )  # the last is Streamlit's own code
        self.faults = [fault for fault in self.faults if not any(words in fault for words in expected)]

    def open(self, address="/"):
        self.page.goto(self.url + address if address.startswith("/") else address)
        return self.wait()

    def reload(self):
        self.page.reload()
        return self.wait()

    def wait(self):
        if len(self.context.pages) > 1:
            self.page.bring_to_front()  # a tab behind another draws only once a second
        self.page.wait_for_selector(self.ready)
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return self

    def go(self, title):
        """Another page, by the navigation bar. A topic's page is reached through Topics, at its first tab."""
        page = {"Learn": "lessons"}.get(title, title.lower())
        link = self.page.get_by_test_id("stTopNav").get_by_role("link", name=title, exact=True)
        if not link.count():
            link = self.go("Topics").page.locator(f'[data-panel="{page}"] a').first
        link.click()
        self.page.wait_for_selector(f"[data-stage^={page}]")
        return self.wait()

    def tab(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()
        return self.wait()

    @property
    def drawn(self):
        return int(self.page.get_attribute("[data-stage]", "data-drawn"))

    def metric(self, name):
        """The unrounded number, or None where it is undefined."""
        found = self.page.locator(f'[data-metric="{name}"]').first.get_attribute("data-value")
        return float(found) if found else None

    def text(self, panel=None):
        return self.page.inner_text(f'[data-panel="{panel}"]' if panel else "[data-stage]")

    def status(self):
        return self.page.inner_text("[data-status]")

    def messages(self):
        return self.page.inner_text(".kviz .messages")

    def problem(self):
        return "".join(self.page.locator(".kviz .problem").all_inner_texts())

    def reading(self):
        """The words of each part of the line that says how a table was read."""
        return self.page.locator("[data-reading] [data-menu]").all_inner_texts()

    def open_reading(self, part):
        self.page.click(f'[data-reading] [data-menu="{part}"]')
        return self.wait()

    def setting(self, name):
        return self.page.evaluate("name => JSON.parse(sessionStorage.kviz).settings[name]", name)

    def set(self, name, value):
        """Type a slider's value, choose an option, tick a box or fill in a line of text."""
        control = self.page.locator(f'[data-setting="{name}"]').first
        kind = control.evaluate("element => element.type ?? 'buttons'")
        if kind == "range":
            box = self.page.locator(f'[data-typed="{name}"]').first
            box.fill(str(value))
            box.press("Enter")
            box.blur()
        elif kind == "checkbox":
            control.set_checked(value)
        elif kind == "select-one":
            control.select_option(value)
        elif kind == "buttons":
            control.locator(f'[data-option="{value}"]').click()
        else:
            control.fill(value)
        return self.wait()

    def write(self, slot, text):
        self.page.fill(f'[data-slot="{slot}"]', text)
        return self.wait()

    def press(self, *labels):
        """Buttons in turn, by the start of their words: a menu, then its item."""
        for label in labels:
            exact = self.page.locator(".kviz").get_by_role("button", name=label, exact=True)
            (exact if exact.count() else self.page.locator(".kviz button", has_text=label)).first.click()
            self.wait()
        return self

    def upload(self, name, content, action="upload"):
        before = self.drawn
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.set_input_files(f'input[type=file][data-action="{action}"]', file)
        self.page.wait_for_function(
            "n => document.querySelector('[data-stage]')?.dataset.drawn > n", arg=before
        )
        return self.wait()

    def download(self, *labels):
        with self.page.expect_download() as pending:
            self.press(*labels)
        return Path(pending.value.path()).read_bytes()

    def pixel(self, panel, x, y):
        """Where a point, in a figure's own units, is on the page."""
        figure = self.page.locator(f'[data-panel="{panel}"] .figure[data-frame]')
        frame, box = json.loads(figure.get_attribute("data-frame")), figure.bounding_box()

        def along(axis, value, start, end):
            low, high = axis["range"]
            return start + (end - start) * ((math.log10(value) if axis["type"] == "log" else value) - low) / (
                high - low
            )

        across = along(frame["x"], x, frame["left"], frame["right"])
        return box["x"] + across, box["y"] + along(frame["y"], y, frame["bottom"], frame["top"])

    def hover(self, panel, x, y):
        self.page.mouse.move(*self.pixel(panel, x, y))
        return self.wait()

    def click(self, panel, x, y):
        self.page.mouse.click(*self.pixel(panel, x, y))
        return self.wait()

    def lit(self, panel):
        """How many marks are ringed in a panel."""
        return int(self.page.get_attribute(f'[data-panel="{panel}"] .figure', "data-lit"))

    def drag(self, panel, start, end, steps=4):
        """Gives the number of results that were drawn while the button was still down."""
        return self._drag(self.pixel(panel, *start), self.pixel(panel, *end), steps)

    def slide(self, name, start, end, steps=4):
        """Drag a slider between two shares of its track. Gives what `drag` gives."""
        return self._drag(self.track(name, start), self.track(name, end), steps)

    def track(self, name, share):
        control = self.page.locator(f'input[type=range][data-setting="{name}"]').first
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2

    def _drag(self, start, end, steps):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        before = self.wait().drawn
        for step in range(1, steps + 1):
            self.page.mouse.move(*(a + (b - a) * step / steps for a, b in zip(start, end, strict=True)))
            self.wait()
        during = self.drawn - before
        self.page.mouse.up()
        self.wait()
        return during

    def swipe(self, start, end, steps=8):
        """A real touch, between two places on the page. The finger rests before it lifts, so nothing glides."""
        devtools = self.context.new_cdp_session(self.page)
        for step in [*range(steps + 1), steps, steps]:
            x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            devtools.send("Input.dispatchTouchEvent", touch)
            self.page.wait_for_timeout(40)
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.wait()

    def overflowing(self):
        """The parts of the page that need scrolling or are cut off. Tables and text boxes may scroll."""
        return self.page.evaluate("""() => [...document.querySelectorAll(
            '[data-testid=stMain], .kviz :is(.rail, .panel, .body, .status, .tile, .top)')]
            .filter(e => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 2)
            .map(e => `${e.closest('[data-panel]')?.dataset.panel ?? ''} ${e.className}`)""")

    def screenshot(self, path):
        self.page.screenshot(path=path)
        return self
