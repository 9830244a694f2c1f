"""Starts Streamlit on app.py, wherever that was installed."""

import contextlib
import importlib.util
import io
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st

import kviz


def app_script() -> Path:
    """Inside the package in a wheel, and beside it in a clone."""
    package = Path(kviz.__file__).resolve().parent
    return next(path for path in (package / "_app" / "app.py", package.parent / "app.py") if path.exists())


def local_host(host: str) -> str:
    """The address at which this machine reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def _load_app(script: Path) -> st.App:
    """The app of this script, which will use the .streamlit/config.toml that lies beside it."""
    sys.argv = [str(script)]  # `App.run` looks for the config beside sys.argv[0]
    st.App(script)  # until then the first App decides, and the script reads an option before it makes its own
    spec = importlib.util.spec_from_file_location("app", script)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.app


def _wait_for_answer(host: str, port: int) -> None:
    """A connection alone says too little, because the port listens before the server has started."""
    while True:
        with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=5) as connection:
            connection.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
            connection.recv(1)
            return
        time.sleep(0.1)


def serve(host: str, port: int, shown_host: str, on_ready: Callable[[], None]) -> None:
    """Runs until Ctrl+C. Once the server answers, `on_ready` is called in another thread."""
    # app.py reads options as it loads. Those that are given to `run` would come too late for that.
    os.environ.update(
        STREAMLIT_SERVER_ADDRESS=host,
        STREAMLIT_SERVER_PORT=str(port),
        STREAMLIT_SERVER_HEADLESS="true",
        STREAMLIT_BROWSER_SERVER_ADDRESS=shown_host,  # without it, Streamlit asks the internet for our address
    )
    app = _load_app(app_script())
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as silence:
        # Streamlit's greeting would name an address beside ours. Its errors go to stderr, and still show.
        silence.enter_context(contextlib.redirect_stdout(io.StringIO()))

        def report_ready() -> None:
            _wait_for_answer(local_host(host), port)
            silence.close()
            on_ready()

        threading.Thread(target=report_ready, daemon=True).start()
        app.run()
