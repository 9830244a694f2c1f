"""Streamlit's part: navigation between the pages, and mounting the stage in each."""

from pathlib import Path

import streamlit as st

from kviz.lessons.glossary import tooltips
from kviz.server.assets import asset_path
from kviz.shell.setting_owners import rules
from kviz.shell.views import open_view
from kviz.stage.assets import STYLE_SHEETS, WEB
from kviz.stage.style import PALETTE
from kviz.topics.registry import TOPICS, views_of

ENTRIES = {
    "playground": "Playground",
    "lessons": "Learn",
    "topics": "Topics",
    "data": "Data",
    "teach": "Teach",
}
PAGES = ENTRIES | TOPICS | {"practice": "Practice"}  # the others are reached from Topics and from Learn

_MOUNT = (WEB / "mount.js").read_text(encoding="utf-8")


def navigate(folder: Path) -> None:
    st.set_page_config(page_title="kviz", page_icon=str(WEB / "icon.svg"), layout="wide")
    st.logo(str(WEB / "logo.svg"))
    st.html(WEB / "page.css")
    st.session_state.pages = {
        name: st.Page(
            folder / f"{name}.py",
            title=title,
            default=name == "playground",
            visibility="visible" if name in ENTRIES else "hidden",
        )
        for name, title in PAGES.items()
    }
    st.navigation(list(st.session_state.pages.values()), position="top").run()


def show(page: str) -> None:
    """Mount the stage with this page's views as its tabs. From here on it talks to the routes, not to this script."""
    stage = st.components.v2.component("kviz_stage", js=_MOUNT, isolate_styles=False)
    views = views_of(page) or [open_view(page, {}, {})]
    data = {
        "page": page,
        "rules": rules(),
        "pages": list(PAGES),
        "tabs": [{"view": view.name, "title": view.title, "topic": PAGES[page]} for view in views],
        "assets": asset_path(),
        "styleSheets": STYLE_SHEETS,
        "routes": "/_kviz/",
        "palette": PALETTE,
        "glossary": tooltips(),
    }
    wanted = stage(key=f"stage-{page}", data=data, on_page_change=lambda: None).page
    if wanted in PAGES:
        st.switch_page(st.session_state.pages[wanted])
