"""How fast the stage draws under a real mouse, beside the plain version: `python -m benchmarks.drag`."""

import statistics
import time
from typing import Any

import numpy as np

from benchmarks.servers import plain_server
from tests.browser.driver import FULL, App, Server, chromium

PLAIN_TITLE = ".js-plotly-plot .gtitle"
COUNT_TAU_FRAMES = """() => {
    window.frames_drawn = 0;
    window.counter?.disconnect();
    window.counter = new MutationObserver(() => window.frames_drawn++);
    window.counter.observe(document.querySelector("[data-metric=tau]"), {attributeFilter: ["data-value"]});
}"""


def drag(app: App, name: str, start: float, end: float, seconds: float) -> tuple[float, int]:
    """Pictures a second, and messages sent, in one steady drag. No value comes twice, so none is cached."""
    sent: list[Any] = []

    def note(message: Any) -> None:
        sent.append(message)

    (left, y), (right, _) = app.track(name, start), app.track(name, end)
    app.page.mouse.move(left, y)
    app.page.mouse.down()
    before = app.wait().drawn
    if name == "tau":
        app.page.evaluate(COUNT_TAU_FRAMES)
    app.page.on("request", note)
    # Playwright's own mouse asks the page twice a move whether a drag and drop has begun, which halves the rate.
    devtools, move = app.context.new_cdp_session(app.page), {"type": "mouseMoved", "button": "left", "y": y}
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        devtools.send("Input.dispatchMouseEvent", move | {"x": left + (right - left) * elapsed / seconds})
    drawn = app.page.evaluate("window.frames_drawn") if name == "tau" else app.drawn - before
    app.page.remove_listener("request", note)
    app.page.mouse.up()
    app.wait()
    return drawn / elapsed, len(sent)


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


def main() -> None:
    print("| work | kviz | plain version |\n|---|---|---|")
    with chromium() as browser:
        with plain_server() as plain:
            plain_first = first_picture(browser, plain.url, PLAIN_TITLE)
            app = App(browser, plain.url)
            app.page.goto(plain.url)
            app.page.wait_for_selector("[data-testid=stTable]")
            plain_sigma, plain_tau = plain_rate(app, 0), plain_rate(app, 1)
            app.context.close()
        with Server() as server:
            first = first_picture(browser, server.url, "[data-panel=surface] [data-frame]")
            print(f"| first picture | {first:.2f} s | {plain_first:.2f} s |")
            app = App(browser, server.url).open(FULL)
            rate, sent = drag(app, "tau", 0.15, 0.85, 3)
            print(
                f"| dragging τ, N = 200 | {rate:.0f} frames/s, {sent} messages | {plain_tau:.1f} a second |"
            )
            for model in ("ridge", "svm", "klr"):
                passes = [
                    drag(app.open(f"/?model={model}&seed={s}"), "sigma", 0.3, 0.95, 2)[0] for s in (1, 2, 3)
                ]
                baseline = f"{plain_sigma:.1f} a second" if model == "ridge" else ""
                print(
                    f"| dragging σ, N = 200, {model} | {statistics.median(passes):.0f} refits/s | {baseline} |"
                )
            for model in ("ridge", "svm", "klr"):
                rate, _ = drag(app.open(f"/?model={model}&n=2000&sigma=1"), "sigma", 0.63, 0.72, 3)
                print(f"| dragging σ from 0.6 to 2, N = 2,000, {model} | {rate:.1f} refits/s | |")
            rate, sent = score_table(app)
            print(f"| dragging τ, 200,000 scores, exact counts | {rate:.0f} frames/s, {sent} messages | |")


if __name__ == "__main__":
    main()
