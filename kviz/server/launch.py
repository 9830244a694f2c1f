"""Starts Streamlit on app.py, wherever that was installed."""

from pathlib import Path

from streamlit.web import cli

import kviz


def app_script() -> Path:
    """Inside the package in a wheel, and beside it in a clone."""
    package = Path(kviz.__file__).resolve().parent
    return next(path for path in (package / "_app" / "app.py", package.parent / "app.py") if path.exists())


def serve(host: str, port: int, shown_host: str) -> None:
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": "true",
        "browser.serverAddress": shown_host,  # without it, Streamlit asks the internet for our address
        "logger.hideWelcomeMessage": "true",
    }
    cli.main(["run", str(app_script()), *(f"--{name}={value}" for name, value in options.items())])
