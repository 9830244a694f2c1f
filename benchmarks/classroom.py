"""A class on one server, beside the plain version: `python -m benchmarks.classroom`."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import AsyncIterator
from typing import Any

import numpy as np

from benchmarks.servers import plain_server
from benchmarks.students import Act, Student, class_of, timed, with_most_megabytes
from tests.browser.driver import Server

STUDENTS, PERIOD = 300, 2.0


async def report(name: str, server: Server, students: list[Student], act: Act, seconds: float = 0.0) -> None:
    """Prints one row. Each student acts once in every period, or without `seconds` all act once, together."""
    began, received = time.perf_counter(), sum(student.received for student in students)

    async def waits_of(student: Student) -> list[float]:
        if not seconds:
            return [await timed(act(student))]
        waits, due = [], began + student.random.uniform(0, PERIOD)
        while max(due, time.perf_counter()) < began + seconds:
            await asyncio.sleep(due - time.perf_counter())
            waits.append(await timed(act(student)))
            due += PERIOD
        return waits

    waits, memory = await with_most_megabytes(server, asyncio.gather(*map(waits_of, students)), every=4)
    median, slow = 1000 * np.percentile(np.concatenate(waits), [50, 95])
    bits = 8 * (sum(student.received for student in students) - received)
    figures = f"{median:,.0f} ms | {slow:,.0f} ms | {bits / (time.perf_counter() - began) / 1e6:.0f}"
    print(f"| {name} | {len(students)} | {figures} | {memory:,.0f} MB |", flush=True)


@contextlib.asynccontextmanager
async def heavy_user(student: Student, view: str, settings: dict[str, Any]) -> AsyncIterator[None]:
    """One more user, who starts a new heavy job as soon as the last has ended."""
    is_wanted = True

    async def work() -> None:
        for seed in itertools.takewhile(lambda _: is_wanted, itertools.count()):
            while is_wanted and "progress" in await student.ask(view, settings | {"seed": seed}):
                await asyncio.sleep(0.12)
        await student.refit()  # which drops the job

    working = asyncio.create_task(work())
    yield
    is_wanted = False
    await working


async def open_lesson(student: Student) -> None:
    await student.finish("lessons", {"lesson": "sigma", "step": 3})


async def teach(server: Server) -> None:
    began = time.perf_counter()
    async with class_of(server, STUDENTS) as students:
        print(
            f"| all load the page together | {STUDENTS} | | all in {time.perf_counter() - began:.1f} s | | |"
        )
        await report("all open one step of a lesson together", server, students, open_lesson)
        await report("the first 20 s of refits", server, students, Student.refit, 20)
        await report("all change their data together", server, students, Student.change_data)
        for size in (STUDENTS, 200, 100):
            await report("refits", server, students[:size], Student.refit, 20)


async def beside_heavy_users(name: str, server: Server, size: int) -> None:
    async with class_of(server, size + 1) as (heavy, *students):
        await report(f"{name}the first 8 s of refits", server, students, Student.refit, 8)
        async with heavy_user(heavy, "playground", {"n": 5000, "sigma": 0.1, "model": "klr"}):
            await report(f"{name}while one more fits N = 5,000", server, students, Student.refit, 12)
        async with heavy_user(heavy, "compare.map", {"model": "svm"}):
            await report(f"{name}while one more runs grid searches", server, students, Student.refit, 12)


async def main() -> None:
    print("| work | students | median | 95th percentile | Mbit/s | most memory |\n|---|--:|--:|--:|--:|--:|")
    with Server() as server:
        await teach(server)
    with Server() as server:
        await beside_heavy_users("", server, 100)
    with Server("--small") as server:
        await beside_heavy_users("kviz --small, ", server, 50)
    with plain_server() as server:
        async with class_of(server, 30, Student.load_page) as students:
            await report("the plain version, refits", server, students, Student.rerun, 10)


if __name__ == "__main__":
    asyncio.run(main())
