"""Makes the small pictures of the Topics page from the running app: `python -m docs.thumbnails [SCREEN ...]`."""

import io
import sys

from PIL import Image, ImageChops, ImageOps

from kviz.lessons.screens import screens
from kviz.stage.assets import THUMBNAILS
from tests.browser.driver import App, Server, chromium

SIZE = (240, 180)
WINDOW = {"width": 1100, "height": 640}  # in a larger one, the marks would be too small to see in the picture


def thumbnail(app: App) -> Image.Image:
    """The screen's largest figure, without its margins."""
    figures = (
        app.page.locator(".kviz .panel:not(.band) .figure").all() or app.page.locator(".kviz .panel").all()
    )
    largest = max(
        figures, key=lambda one: one.evaluate("({offsetWidth: w, offsetHeight: h}) => Math.min(w, h)")
    )
    if not largest.get_attribute("data-frame") and largest.get_attribute("role") == "img":
        app.page.wait_for_selector(".figure[data-plotted]")
    picture = Image.open(io.BytesIO(largest.screenshot())).convert("RGB")
    inked = ImageChops.invert(picture).getbbox()
    return ImageOps.pad(picture.crop(inked), SIZE, Image.Resampling.LANCZOS, color="white")


def main() -> None:
    THUMBNAILS.mkdir(exist_ok=True)
    for path in THUMBNAILS.iterdir():
        if path.stem not in screens():
            path.unlink()
    with Server() as server, chromium() as browser:
        app = App(browser, server.url, viewport=WINDOW)
        for name in sys.argv[1:] or screens():
            app.open(f"/{screens()[name].address.removeprefix('./')}")
            thumbnail(app).save(THUMBNAILS / f"{name}.webp", quality=80)
            app.forget_everything()


if __name__ == "__main__":
    main()
