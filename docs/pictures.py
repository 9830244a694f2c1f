"""Makes the README's screenshot and animation from the running app: `python -m docs.pictures`."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.driver import App, Server, chromium

FOLDER = Path(__file__).parent


def frames(app: App) -> Iterator[Image.Image]:
    """σ tightens the boundary; then τ goes up and down."""
    moves = {"sigma": np.linspace(0.99, 0.58, 14), "tau": 0.5 + 0.27 * np.sin(np.linspace(0, 2 * np.pi, 20))}
    for name, shares in moves.items():
        app.page.mouse.move(*app.track(name, shares[0]))
        app.page.mouse.down()
        for share in shares:
            app.page.mouse.move(*app.track(name, share))
            yield Image.open(io.BytesIO(app.wait().page.screenshot())).resize(
                (1024, 576), Image.Resampling.LANCZOS
            )
        app.page.mouse.up()


def main() -> None:
    with Server() as server, chromium() as browser:
        app = App(browser, server.url).open("/?noise=0.3&sigma=1").screenshot(FOLDER / "playground.png")
        first, *rest = frames(app)
    first.save(
        FOLDER / "playground.webp", save_all=True, append_images=rest, duration=160, loop=0, quality=70
    )


if __name__ == "__main__":
    main()
