"""The server's time for one step, beside its mathematics, and the bytes of steps: `python -m benchmarks.step`."""

import asyncio
import secrets
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import kviz
from benchmarks.students import Student, class_of, processes_of
from benchmarks.uploads import put_file
from tests.browser.driver import Server

STEPS = 400
RANDOM = np.random.RandomState(0)
SLIDERS = {"build": "tau", "pairs": "tau", "changes": "change.shift", "choose": "tau"}


def new_sigma() -> float:
    return float(10 ** RANDOM.uniform(-1, 1))


def bare_milliseconds() -> float:
    """A fit to 200 points, a surface of 160 × 160, and the ranking of 400 test points."""
    train, test = kviz.make_dataset("moons", n=200, seed=0), kviz.make_dataset("moons", n=400, seed=1)
    grid, began = np.linspace(-2, 2, 160), time.process_time()
    with threadpool_limits(1):
        for _ in range(STEPS):
            model = kviz.KernelRidge(kviz.Gaussian(new_sigma()), lam=0.1).fit(train.X, train.y)
            model.surface(grid, grid)
            assert kviz.Ranking(test.y, model.decision_function(test.X)).auc > 0.5
    return 1000 * (time.process_time() - began) / STEPS


async def report(
    name: str, server: Server, students: list[Student], settings: Callable[[], dict[str, Any]], **more: Any
) -> None:
    """Processor time includes the websocket, the scheduler and the compression."""

    def totals() -> np.ndarray:
        seconds = sum(sum(process.cpu_times()[:2]) for process in processes_of(server))
        return np.array([1000 * seconds, sum(student.received for student in students) / 1000])

    before = totals()
    for step in range(STEPS):
        await students[step % len(students)].finish("playground", settings(), **more)
    print("| {} | {:.1f} ms | {:.0f} kB |".format(name, *(totals() - before) / STEPS))


async def report_large_table(server: Server, student: Student) -> None:
    y = RANDOM.rand(200_000) < 0.3
    scores = (RANDOM.randn(len(y)) + y).tolist()
    rows = "".join(f"{int(label)},{score!r}\n" for label, score in zip(y, scores, strict=True))
    file = {"$file": secrets.token_hex(16), "name": "table.csv"}
    put_file(server.port, file["$file"], f"label,score\n{rows}".encode())
    table = {"scores.source": "table", "scores.file": file["name"], "detail": True}
    for tab, slider in SLIDERS.items():
        totals = [student.received]
        for settings in (table, table | {slider: 0.5}):
            await student.finish(f"thresholds.{tab}", settings, data={"scores.file": file})
            totals.append(student.received)
        opening, step = np.diff(totals) / 1000
        print(f"| 200,000 scores on thresholds.{tab} | | opening {opening:.0f} kB, a step {step:.0f} kB |")


async def main() -> None:
    print("| work | processor time | sent |\n|---|--:|--:|")
    print(f"| the bare fit, surface and ranking | {bare_milliseconds():.1f} ms | |")
    with Server() as server:
        async with class_of(server, 1) as one:
            await report("a step of a drag", server, one, lambda: {"sigma": new_sigma()}, settled=False)
            await report("an exact step", server, one, lambda: {"sigma": new_sigma()})
            await report("an exact step on new data", server, one, lambda: {"seed": RANDOM.randint(10**9)})
            sigmas = iter([0.1, 0.2, 0.5, 1, 2, 5] * STEPS)
            await report("an exact step from the cache", server, one, lambda: {"sigma": next(sigmas)})
            await report("the same request again", server, one, lambda: {"sigma": 1})
            await report_large_table(server, one[0])


if __name__ == "__main__":
    asyncio.run(main())
