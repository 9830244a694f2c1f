"""The servers that the benchmarks compare kviz with: the plain version, and the first release."""

import contextlib
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tests.browser.driver import ROOT, Server

FIRST_RELEASE = "b4038da"


def plain_server() -> Server:
    options = ["--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    command = [sys.executable, "-m", "streamlit", "run", "plain_app.py", *options]
    return Server(command=command, cwd=Path(__file__).parent / "plain")


@contextlib.contextmanager
def release_server() -> Iterator[Server]:
    """It comes from this clone's history, and runs on the libraries that are installed now."""
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "release.zip"
        subprocess.run(["git", "archive", "--output", archive, FIRST_RELEASE], cwd=ROOT, check=True)
        with zipfile.ZipFile(archive) as files:
            files.extractall(folder)
        with Server(cwd=folder, env={"PYTHONPATH": folder}) as server:
            yield server


SERVERS = {"kviz": Server, "first release": release_server}
