import signal
import sys

import pytest

from tests.browser.driver import Server
from tests.helpers import request_for, until
from tests.server.client import Client

NEVER_ANSWERS = """
import sys
import threading
from kviz import cli
from kviz.server import scheduler

def answer(*arguments):
    print("The request is stuck.", file=sys.stderr, flush=True)
    threading.Event().wait()

scheduler.build_answer = answer
cli.main()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_ends_a_server_whose_request_never_ends():
    command = [sys.executable, "-c", NEVER_ANSWERS, "--no-browser", "--port", "{port}"]
    with Server(command=command) as server, Client(server.port) as client:
        client.send(request_for())
        until(lambda: "The request is stuck." in server.output())
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.output()
