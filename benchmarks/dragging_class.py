"""Thirty students drag a slider of each tab beside one bystander: `python -m benchmarks.dragging_class [VIEW ...]`."""

import asyncio
import sys
import time
from typing import Any

import numpy as np

from benchmarks.students import Student, class_of, timed
from kviz.stage.node_text import elements
from kviz.topics.registry import VIEWS
from tests.browser.driver import Server
from tests.helpers import first_view

STUDENTS, SECONDS = 30, 5.0


def value_on(slider: Any, share: float) -> float:
    low, high = slider["low"], slider["high"]
    value = low * (high / low) ** share if slider["log"] else low + share * (high - low)
    return round(value) if slider["whole"] else value


async def drag(student: Student, view: str, settings: dict[str, Any], slider: Any, until: float) -> int:
    """Counts pictures. As on a crowded server, each request leaves when the last one is answered."""
    pictures = 0
    while time.perf_counter() < until:
        moved = {slider["setting"]: value_on(slider, student.random.uniform(0.3, 0.7))}
        reply = await student.ask(view, settings | moved, settled=False)
        pictures += "scene" in reply and time.perf_counter() < until
    return pictures


async def stand_by(student: Student, until: float) -> list[float]:
    waits = []
    while time.perf_counter() < until:
        await asyncio.sleep(0.3)
        waits.append(await timed(student.refit()))
    return waits


async def measure(view: str, students: list[Student], bystander: Student, **changes: Any) -> None:
    """The class opens the tab's example, and drags its first slider. Whole numbers come again, and are cached."""
    tab = first_view(view, **changes)
    nodes = [tab.view.controls(tab.settings, {}), tab.scene().controls]
    slider = next((node for node in elements(nodes) if node["kind"] == "slider"), None)
    if slider is None:
        return
    await asyncio.gather(*(student.finish(view, tab.raw) for student in students))
    until = time.perf_counter() + SECONDS
    drags = asyncio.gather(*(drag(student, view, tab.raw, slider, until) for student in students))
    waits, pictures = await asyncio.gather(stand_by(bystander, until), drags)
    rates = f"{np.mean(pictures) / SECONDS:.1f} | {min(pictures) / SECONDS:.1f}"
    median, longest = 1000 * np.percentile(waits, [50, 100])
    print(
        f"| {view} {changes or ''} | {slider['setting']} | {rates} | {median:.0f} ms | {longest:.0f} ms |",
        flush=True,
    )


async def main() -> None:
    print("| tab | slider | pictures a second, mean | fewest | a bystander's median wait | longest |")
    print("|---|---|--:|--:|--:|--:|")
    with Server() as server:
        async with class_of(server, STUDENTS + 1) as (bystander, *students):
            await asyncio.sleep(8)  # the workers start
            waits = await stand_by(bystander, time.perf_counter() + 3)
            print(f"| nobody drags | | | | {1000 * np.median(waits):.0f} ms | |")
            await measure("playground", students, bystander, n=1000)
            for view in sys.argv[1:] or VIEWS:
                await measure(view, students, bystander)


if __name__ == "__main__":
    asyncio.run(main())
