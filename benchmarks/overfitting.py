"""The Overfitting tabs beside the Playground, in one run: `python -m benchmarks.overfitting`."""

import statistics
import time
from typing import NamedTuple

from benchmarks.drag import drag
from tests.browser.driver import App, Server, chromium

# Each pass has its own data, so that nothing it draws is cached. The first is the example's own.
SOURCES = ("moons", "circles", "xor")


class Tab(NamedTuple):
    title: str
    address: str
    slider: str
    complete: str  # a metric that is shown once the whole picture is


TABS = (
    Tab("Playground", "/", "sigma", "auc"),
    Tab("Training and test", "/overfitting?view=fit", "sigma", "best_setting"),
    Tab("Many samples", "/overfitting?view=samples", "sigma", "variance"),
    Tab("More data", "/overfitting?view=size", "n", "best_at_most"),
)


def seconds_to_complete(app: App, tab: Tab, source: str) -> float:
    """From choosing other data to the complete picture. It includes the densities of a new generator."""
    began = time.perf_counter()
    app.set("data", source)
    app.page.wait_for_selector(f"[data-metric={tab.complete}]", state="attached")
    return time.perf_counter() - began


def main() -> None:
    print("| tab | slider | pictures a second | complete after a change of data |\n|---|---|---|---|")
    with chromium() as browser, Server() as server:
        for tab in TABS:
            app, rates, times = App(browser, server.url).open(tab.address), [], []
            for source in SOURCES:
                if source != SOURCES[0]:
                    times.append(seconds_to_complete(app, tab, source))
                rates.append(drag(app, tab.slider, 0.05, 0.95, 1.5)[0])
            print(f"| {tab.title} | `{tab.slider}` | {statistics.median(rates):.0f} | {max(times):.2f} s |")
            app.context.close()


if __name__ == "__main__":
    main()
