"""How fast the stage draws under a real mouse: `python -m benchmarks.drag [CLONE ...]`.

The baselines are the plain version, and the kviz in each other clone that is named.
"""

import statistics
import sys
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.home_network import HOME_NETWORK, home_network
from benchmarks.servers import plain_server
from tests.browser.driver import FULL, App, Server, chromium

MODELS = ("ridge", "svm", "klr")
PLAIN_TITLE = ".js-plotly-plot .gtitle"
COUNT_TAU_FRAMES = """() => {
    window.frames_drawn = 0;
    window.counter?.disconnect();
    window.counter = new MutationObserver(() => window.frames_drawn++);
    window.counter.observe(document.querySelector("[data-metric=tau]"), {attributeFilter: ["data-value"]});
}"""


def drag(app: App, name: str, start: float, end: float, seconds: float) -> tuple[float, int]:
    """Pictures a second, and messages sent, in one steady drag. No value comes twice in it."""
    (left, y), (right, _) = app.track(name, start), app.track(name, end)
    app.page.mouse.move(left, y)
    app.page.mouse.down()
    before = app.wait().drawn
    if name == "tau":
        app.page.evaluate(COUNT_TAU_FRAMES)
    app.sent.clear()
    # Playwright's own mouse asks the page twice a move whether a drag and drop has begun, which halves the rate.
    devtools, move = app.context.new_cdp_session(app.page), {"type": "mouseMoved", "button": "left", "y": y}
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        devtools.send("Input.dispatchMouseEvent", move | {"x": left + (right - left) * elapsed / seconds})
    drawn = app.page.evaluate("window.frames_drawn") if name == "tau" else app.drawn - before
    requests = len(app.sent)
    app.page.mouse.up()
    app.wait()
    return drawn / elapsed, requests


def plain_rate(app: App, slider: int) -> float:
    """A native slider draws nothing during a drag, so this is its best case: one click after another."""
    box = app.page.get_by_test_id("stSlider").nth(slider).bounding_box()
    began, clicks = time.perf_counter(), 8
    for click in range(clicks):
        title = app.page.text_content(PLAIN_TITLE)
        app.page.mouse.click(box["x"] + box["width"] * (0.15 + 0.1 * click), box["y"] + 0.7 * box["height"])
        app.page.wait_for_function(
            "([query, old]) => (document.querySelector(query)?.textContent ?? old) !== old",
            arg=[PLAIN_TITLE, title],
        )
    return clicks / (time.perf_counter() - began)


def first_picture(browser: Any, url: str, selector: str) -> float:
    """The median of five visits with an empty browser cache, after one that warms the server."""
    times = []
    for _ in range(6):
        app = App(browser, url)
        began = time.perf_counter()
        app.page.goto(url, wait_until="commit")
        app.page.wait_for_function("query => document.querySelector(query)", arg=selector)
        times.append(time.perf_counter() - began)
        app.context.close()
    return statistics.median(times[1:])


def score_table(app: App) -> tuple[float, int]:
    """Drags τ over 200,000 distinct scores, and checks the counts where it stops."""
    random = np.random.RandomState(0)
    y = random.rand(200_000) < 0.3
    scores = random.randn(len(y)) + y
    rows = "".join(f"{int(label)},{score!r}\n" for label, score in zip(y, scores.tolist(), strict=True))
    app.open("/thresholds?detail=1").upload("scores.csv", f"label,score\n{rows}".encode(), "scores")
    found = drag(app, "tau", 0.3, 0.6, 3)
    predicted = scores >= app.metric("tau")
    assert (app.metric("tp"), app.metric("fp")) == ((predicted & y).sum(), (predicted & ~y).sum())
    return found


def sigma_rates(app: App, query: str, span: tuple[float, float], seeds: Sequence[int]) -> str:
    """For each model, the median over the seeds. With seeds that are new, no answer comes from a cache."""
    rates = [
        statistics.median(
            drag(app.open(f"/?model={model}&seed={seed}&{query}"), "sigma", *span, seconds=2)[0]
            for seed in seeds
        )
        for model in MODELS
    ]
    return ", ".join(f"{rate:.0f}" for rate in rates) + " a second"


def cached_rate(app: App) -> str:
    """The last of several drags to and fro, by which time every value has been seen."""
    app.open("/?seed=20")
    rates = [drag(app, "sigma", *span, seconds=2)[0] for span in [(0.3, 0.95), (0.95, 0.3)] * 3]
    return f"{rates[-1]:.0f} a second (ridge)"


def measure(browser: Any, server: Server) -> dict[str, str]:
    found = {
        "first picture": f"{first_picture(browser, server.url, '[data-panel=surface] [data-frame]'):.2f} s"
    }
    app = App(browser, server.url).open(FULL)
    found["τ, N = 200"] = "{:.0f} a second, {} requests".format(*drag(app, "tau", 0.15, 0.85, 3))
    found["σ, N = 200"] = sigma_rates(app, "n=200", (0.3, 0.95), seeds=(1, 2, 3))
    found["σ, N = 200, over cached values"] = cached_rate(app)
    sigma_rates(app, "n=2000&sigma=10", (0.8, 0.9), seeds=[4])  # starts the workers
    found["σ from 0.3 to 10, N = 2,000"] = sigma_rates(app, "n=2000&sigma=1", (0.58, 0.83), seeds=(5, 6, 7))
    app.context.close()
    with home_network(server.url) as url:
        app = App(browser, url)
        found[f"σ, N = 200, on {HOME_NETWORK}"] = sigma_rates(app, "n=200", (0.3, 0.95), seeds=(8, 9))
        app.context.close()
    app = App(browser, server.url)
    found["τ, 200,000 scores"] = "{:.0f} a second, {} requests".format(*score_table(app))
    app.context.close()
    return found


def measure_plain(browser: Any, server: Server) -> dict[str, str]:
    found = {"first picture": f"{first_picture(browser, server.url, PLAIN_TITLE):.2f} s"}
    app = App(browser, server.url)
    app.page.goto(server.url)
    app.page.wait_for_selector("[data-testid=stTable]")
    found["σ, N = 200"] = f"{plain_rate(app, 0):.1f} a second (ridge)"
    found["τ, N = 200"] = f"{plain_rate(app, 1):.1f} a second"
    app.context.close()
    return found


def main() -> None:
    columns = {}
    with chromium() as browser:
        with Server() as server:
            columns["kviz"] = measure(browser, server)
        for clone in sys.argv[1:]:
            with Server(cwd=clone) as server:
                columns[clone] = measure(browser, server)
        with plain_server() as server:
            columns["plain version"] = measure_plain(browser, server)
    print(f"| work | {' | '.join(columns)} |\n|---|---|---|")
    for work in columns["kviz"]:
        print(f"| {work} | {' | '.join(column.get(work, '') for column in columns.values())} |")


if __name__ == "__main__":
    main()
