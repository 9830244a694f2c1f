"""`kviz FILE` gives the file only to the address that it prints."""

import pytest

from kviz import make_dataset
from kviz.server import launch
from kviz.server.start_file import WRONG_TOKEN
from tests.browser.driver import Server

pytestmark = pytest.mark.thorough

NAME = "pupils ü 100%.csv"
_DATA = make_dataset(n=50)
TABLE = "".join(f"{a},{b},{y}\n" for (a, b), y in zip(_DATA.X, _DATA.y, strict=True))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("start") / NAME


@pytest.fixture(scope="module")
def server(browser, file):
    file.write_text(TABLE)
    with Server(file) as running:
        yield running


def shows_the_file(app):
    return NAME in app.text()


def forgive_refusal(app):
    app.faults = [fault for fault in app.faults if "/start-file" not in fault]


def test_the_opened_browser_gets_the_file_and_passes_the_token_to_nothing_else(new_app, server, monkeypatch):
    app, opened, requests = new_app(), [], []
    monkeypatch.setattr(launch.webbrowser, "open", opened.append)
    launch.open_privately(server.printed_address())
    token = server.printed_address().partition("=")[2]
    app.page.on("request", lambda request: requests.append(request))
    app.page.goto(opened[0], wait_until="commit")
    app.page.wait_for_selector("[data-reading]")
    assert shows_the_file(app.wait())
    app.press("Share", "Copy link")
    link = app.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(server.url)
    stored = app.page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
    assert token not in link + stored + app.page.url + app.page.content()
    assert not any(token.encode() in (request.post_data_buffer or b"") for request in requests)
    assert not any(token.encode() in request for request in app.sent)
    assert shows_the_file(app.reload())


def test_another_visitor_gets_neither_the_file_nor_its_name(new_app, server):
    app, frames = new_app(), []
    app.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    app.open()
    assert b"styleSheets" in b"".join(frames)
    assert b"pupils" not in b"".join(frames) + app.page.content().encode()
    for headers in ({}, {"X-Kviz-Token": ""}, {"X-Kviz-Token": "0" * 48}):
        reply = app.context.request.get(f"{server.url}/_kviz/start-file", headers=headers)
        assert (reply.status, reply.text()) == (403, WRONG_TOKEN)
        assert "pupils" not in str(reply.headers)


def test_a_wrong_token_is_explained_and_the_right_one_then_works_in_the_same_tab(new_app, server):
    app = new_app().open(server.printed_address()[:-1])
    assert WRONG_TOKEN in app.messages()
    assert "token" not in app.page.url
    app.page.evaluate("hash => location.hash = hash", server.printed_address().partition("#")[2])
    app.page.wait_for_selector("[data-reading]")
    assert shows_the_file(app.wait())
    forgive_refusal(app)


def test_a_file_that_has_gone_is_named(new_app, server, file):
    file.unlink()
    try:
        app = new_app().open(server.printed_address())
    finally:
        file.write_text(TABLE)
    assert f"kviz can no longer read {NAME}" in app.messages()
    forgive_refusal(app)
