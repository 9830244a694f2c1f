"""Starts kviz: `streamlit run app.py`, or the `kviz` command."""

from pathlib import Path

import streamlit as st

from kviz.server.pages import navigate
from kviz.server.routes import lifespan, routes


def main() -> None:
    navigate(Path(__file__).resolve().parent / "pages")


# A callable, because Streamlit skips an entry script for a deep link when a pages/ folder is beside it.
app = st.App(main, routes=routes(), lifespan=lifespan)
