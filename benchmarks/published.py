"""A site of all the built-in material, beside the live app: `python -m benchmarks.published`."""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.drag import drag
from benchmarks.home_network import HOME_NETWORK, home_network
from kviz.recording.command import find_lessons
from kviz.recording.site import publish
from tests.browser.driver import App, Server, chromium, file_host

STEP = "?lesson=sigma&step=3"


def measure(browser: Any, address: str) -> tuple[float, float, float, float]:
    """Megabytes and seconds up to the first picture; pictures a second in a first drag, and in later ones."""
    waits, first, later, sizes = [], [], [], list[int]()
    for _ in range(3):
        app = App(browser, address)
        sizes.clear()
        devtools = app.context.new_cdp_session(app.page)
        devtools.send("Network.enable")
        devtools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        began = time.perf_counter()
        app.open(address + STEP)
        waits.append(time.perf_counter() - began)
        megabytes = sum(sizes) / 1e6
        app.page.mouse.move(*app.track("sigma", 1.0))
        app.page.wait_for_timeout(300)  # as a hand rests on a slider. A site fetches its pictures meanwhile
        # In a slower drag, the recorded values would run out.
        rates = [drag(app, "sigma", *span, seconds=0.5)[0] for span in [(1.0, 0.0), (0.0, 1.0)] * 3]
        first.append(rates[0])
        later += rates[2:]
        app.context.close()
    return megabytes, statistics.median(waits), statistics.median(first), statistics.median(later)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        site = publish(Path(folder) / "site", find_lessons([]))
        seconds = time.perf_counter() - began
        print(f"{site.answers:,} pictures, {site.files:,} files, {site.size / 1e6:.0f} MB, {seconds:.0f} s\n")
        print("| | up to the first picture | first drag of σ | later drags |\n|---|--:|--:|--:|")
        row = "| {}, on {} | {:.2f} MB, {:.1f} s | {:.0f} a second | {:.0f} a second |"
        with chromium() as browser, file_host(folder) as url, Server() as server:
            for name, address in {"published": f"{url}/site/", "live": f"{server.url}/lessons"}.items():
                print(row.format(name, "loopback", *measure(browser, address)))
                with home_network(address) as slow_address:
                    print(row.format(name, HOME_NETWORK, *measure(browser, slow_address)))


if __name__ == "__main__":
    main()
