"""The websocket of a real server, which starts with a Mac's limit on open files."""

import contextlib
import http.client
import json
import secrets
import sys

import numpy as np
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from kviz.classroom.codes import code_of
from kviz.server.assets import asset_path
from kviz.server.connection import ANSWERS_HELD, MAX_REQUEST_BYTES
from kviz.stage.node_text import plain
from tests.browser.driver import Server
from tests.helpers import ask, request_for
from tests.server.client import Client, room_address

pytestmark = pytest.mark.slow

WITH_FEW_FILES = """
import sys
if sys.platform != "win32":
    import resource
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
from kviz import cli
cli.main()
"""


@pytest.fixture(scope="module")
def server():
    with Server(
        command=[sys.executable, "-c", WITH_FEW_FILES, "--no-browser", "--port", "{port}"]
    ) as running:
        yield running
        assert "Traceback" not in running.output()


@pytest.fixture
def client(server):
    with Client(server.port) as connected:
        yield connected


def status_of(server, method, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request(method, path, body, {name.replace("_", "-"): x for name, x in headers.items()})
        return connection.getresponse().status


def test_only_what_changed_is_sent_and_every_answer_is_whole(client):
    for sigma in (1, 2, 3, 4, 5, 1, 1):
        np.testing.assert_equal(client.ask(settings={"sigma": sigma}), ask(settings={"sigma": sigma}))
    assert 20 * client.sizes[-1] < client.sizes[-2] < client.sizes[0]


def test_the_browser_holds_only_the_parts_of_the_last_few_answers(server, client):
    for seed in range(4 * ANSWERS_HELD):
        client.ask(settings={"seed": seed})
    with Client(server.port) as fresh:
        for seed in range(3 * ANSWERS_HELD, 4 * ANSWERS_HELD):
            fresh.ask(settings={"seed": seed})
        assert client.held.keys() == fresh.held.keys()


def test_a_large_request_and_a_large_answer_travel_in_pieces(client):
    text = secrets.token_hex(1_000_000)
    work = {"name": "", "view": "playground", "settings": {}, "sources": {}, "lists": {}, "tabs": {}}
    event = {"action": "save", "value": work | {"data": {"thresholds.typed": text}}}
    (patch,) = client.finish(events=[event])["patches"]
    assert text.encode() in patch["download"]["content"].tobytes()


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null"])
def test_the_page_of_another_site_is_refused(server, origin):
    hello = f"/_kviz/hello?version={asset_path()}"
    assert status_of(server, "POST", hello, Origin=origin, Content_Type="text/plain") == 415
    assert status_of(server, "OPTIONS", hello, Origin=origin, Access_Control_Request_Method="POST") >= 400
    with pytest.raises(InvalidStatus):
        Client(server.port, origin=origin)


def test_a_page_behind_a_proxy_connects_once_it_has_greeted(server):
    hello, origin = f"/_kviz/hello?version={asset_path()}", "https://hub.example"
    assert status_of(server, "POST", hello, Origin=origin, Content_Type="application/json") == 204
    for own in (origin, server.url):
        with Client(server.port, origin=own) as client:
            assert "scene" in client.ask()


def test_a_page_of_another_version_is_refused(server):
    assert status_of(server, "POST", "/_kviz/hello?version=other", Content_Type="application/json") == 409
    with pytest.raises(InvalidStatus):
        Client(server.port, version="other")


def test_a_file_that_the_server_lacks_is_asked_for_even_if_its_answer_is_cached(server, client):
    table = b"a,b,y\n" + b"".join(b"%d,%d,%d\n" % (i % 7, i % 5, i % 2) for i in range(40))
    settings = {"data": "file", "file": "a.csv"}
    assert status_of(server, "PUT", "/_kviz/file?name=a.csv", table, X_Kviz_Token="a" * 32) == 204
    assert "scene" in client.ask(settings=settings, data={"file": {"$file": "a" * 32}})
    assert client.ask(settings=settings, data={"file": {"$file": "f" * 32}}) == {"missing": "f" * 32}
    assert "scene" not in client.ask(settings=settings)


@pytest.mark.parametrize(
    "wrong", [{"settings": []}, {"events": [{"action": "keys"}] * 101}, {"way_back": {"name": "x" * 30_000}}]
)
def test_a_request_of_the_wrong_form_gets_a_message(client, wrong):
    client.send(request_for() | wrong)
    assert "cannot read this request" in plain(client.receive()["problem"])
    assert "scene" in client.ask()


@pytest.mark.parametrize("piece", ["text", b"", b"\x00[1]", b"\x00" + b"[" * 100_000], ids=range(4))
def test_what_no_page_sends_closes_the_connection(client, piece):
    client.socket.send(piece)
    with pytest.raises(ConnectionClosed):
        client.receive()


def test_a_request_past_the_limit_closes_the_connection(client):
    with contextlib.suppress(ConnectionClosed):
        client.send(request_for(data={"typed": "1" * MAX_REQUEST_BYTES}))
    with pytest.raises(ConnectionClosed):
        client.receive()


@pytest.mark.thorough
def test_120_students_find_a_seat(server):
    with contextlib.ExitStack() as seated:
        clients = []
        for _ in range(120):
            address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
            session = seated.enter_context(connect(address, proxy=None, open_timeout=60, legacy=True))
            session.send(BackMsg(rerun_script={}).SerializeToString())
            while not ForwardMsg.FromString(session.recv(60, decode=False)).HasField("script_finished"):
                pass
            clients.append(seated.enter_context(Client(server.port)))
        for seed, client in enumerate(clients):
            client.send(request_for(settings={"seed": seed, "n": 20}))
        assert [client.receive()["settings"]["seed"] for client in clients] == list(range(120))


SHOWN = {"lesson": "auc", "source": None, "step": 1, "ballot": "q", "choices": 0, "phases": {}}


@contextlib.contextmanager
def member(server, key, greeting, **options):
    with connect(room_address(server.port, code_of(key)), proxy=None, legacy=True, **options) as socket:
        socket.send(json.dumps(greeting))
        yield socket


@pytest.mark.parametrize(
    "message",
    [
        json.dumps({"shown": SHOWN | {"step": 2}}),
        json.dumps({"ends": True}),
        '{"vote": ["q/1", NaN]}',
        '{"vote": ["q/1", "text"]}',
        json.dumps({"vote": ["q/1", 1], "padding": "x" * 1000}),
        b"bytes",
    ],
)
def test_a_phone_that_sends_anything_but_a_vote_is_put_out_and_changes_nothing(server, message):
    key = secrets.token_hex(16)
    with member(server, key, {"key": key, "shown": SHOWN, "votes": {}}) as presenter:
        presenter.recv(60)
        with member(server, key, {"seat": "one"}) as phone:
            phone.recv(60)
            phone.send(message)
            with pytest.raises(ConnectionClosed):
                phone.recv(60)
        with member(server, key, {"seat": "one"}) as phone:
            assert json.loads(phone.recv(60)) == {"step": 1, "counted": {}}


@pytest.mark.parametrize(
    "change", [{"source": "x" * 150_001}, {"step": 0}, {"phases": {"q": {"round": 3, "shows": "count"}}}]
)
def test_a_presenter_that_sends_too_much_or_nonsense_gets_no_room(server, change):
    key = secrets.token_hex(16)
    greeting = {"key": key, "shown": SHOWN | change, "votes": {}}
    with member(server, key, greeting) as presenter, pytest.raises(ConnectionClosed):
        presenter.recv(60)
    with member(server, key, {"seat": "one"}) as phone:
        assert json.loads(phone.recv(60)) == {"refusal": "No class has this code now."}


def test_the_page_of_another_site_cannot_enter_a_room(server):
    with pytest.raises(InvalidStatus), member(server, "key", {"seat": "one"}, origin="http://example.org"):
        pass
