"""Makes the manual's pictures from the running app: `python -m docs.pictures [VIEW ...]`."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from websockets.sync.client import connect

from kviz.topics.registry import VIEWS
from tests.browser.driver import App, Server, chromium
from tests.server.client import room_address

FOLDER = Path(__file__).parent / "pictures"
LAPTOP = {"width": 1366, "height": 640}
VIEWS_IN_3D = ("features.lift", "kernels.bumps")  # Plotly draws them after the rest of the page is ready


def address_of(view: str) -> str:
    page, _, tab = view.partition(".")
    path = "/" if page == "playground" else f"/{page}"
    return f"{path}?view={tab}" if tab else path


def screenshot(app: App) -> Image.Image:
    return Image.open(io.BytesIO(app.wait().page.screenshot())).convert("RGB")


def frames(app: App) -> Iterator[Image.Image]:
    """σ falls until the model overfits, and comes back; then τ goes up and down."""
    moves = {
        "sigma": 0.6 + 0.15 * np.cos(np.linspace(0, 2 * np.pi, 18)),
        "tau": 0.5 + 0.2 * np.sin(np.linspace(0, 2 * np.pi, 18)),
    }
    for name, shares in moves.items():
        app.page.mouse.move(*app.track(name, shares[0]))
        app.page.mouse.down()
        for share in shares:
            app.page.mouse.move(*app.track(name, share))
            yield screenshot(app).resize((1024, 480), Image.Resampling.LANCZOS)
        app.page.mouse.up()


def save(app: App, name: str) -> None:
    screenshot(app).quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def save_lecture(app: App) -> None:
    save(app.open("/lessons?lesson=measures-lecture&step=15&present=1"), "lecture")
    save(app.open("/teach?present=0").press("Edit a copy", "14. "), "editor")


def save_class(app: App, server: Server) -> None:
    """Eighty simulated phones each send a τ, drawn from a normal distribution."""
    app.open("/lessons?lesson=measures-lecture&step=11&present=1").press("Start a class", "Close")
    code = app.page.inner_text("[data-class-code]")
    place = app.page.evaluate("code => JSON.parse(localStorage[`kviz-class:${code}`]).place", code)
    for seat, tau in enumerate(np.random.RandomState(0).normal(-0.2, 0.7, 80).round(2)):
        with connect(room_address(server.port, code), proxy=None, legacy=True) as phone:
            for message in ({"seat": str(seat)}, {"vote": [f"{place['ballot']}/1", tau]}):
                phone.send(json.dumps(message))
                phone.recv()
    app.page.wait_for_selector('[data-metric="votes"][data-value="80"]')
    save(app, "class")


def main() -> None:
    views = sys.argv[1:] or list(VIEWS)
    with Server("--public-address", "http://192.168.1.20:8501") as server, chromium() as browser:
        app = App(browser, server.url, viewport=LAPTOP)
        for view in views:
            app.open(address_of(view))
            if view in VIEWS_IN_3D:
                app.page.wait_for_selector(".figure[data-plotted]")
            save(app, view)
        if not sys.argv[1:]:
            save(app.open("/topics"), "topics")
            save(app.open("/practice?kind=auc&seed=3").press("Show the solution"), "practice")
        if "playground" in views:
            first, *rest = frames(app.open())
            first.save(
                FOLDER / "playground.webp",
                save_all=True,
                append_images=rest,
                duration=160,
                loop=0,
                quality=70,
            )
        if not sys.argv[1:]:
            save_lecture(app)
            save_class(app, server)


if __name__ == "__main__":
    main()
