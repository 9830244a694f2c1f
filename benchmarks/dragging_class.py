"""Thirty students drag σ at N = 1,000: `python -m benchmarks.dragging_class [OTHER_CLONE]`.

With the folder of another clone, such as one of a release, it measures that too.
"""

import sys
import threading
import time
from pathlib import Path

import numpy as np

from benchmarks.classroom import Student
from tests.browser.driver import ROOT, Server

STUDENTS, SECONDS = 30, 10.0


def drag(student: Student, until: float, pictures: list[int]) -> None:
    """As in a browser, each request has a new σ, and leaves when the last one is answered."""
    while time.perf_counter() < until:
        settings = {"n": 1000, "seed": student.number, "sigma": 10 ** student.random.uniform(-0.3, 0.5)}
        reply = student.ask("playground", settings, settled=False)
        pictures[student.number] += "scene" in reply and time.perf_counter() < until


def measure(clone: Path) -> str:
    with Server(cwd=clone, env={"PYTHONPATH": str(clone)}) as server:
        *students, bystander = [Student(server.port, number) for number in range(STUDENTS + 1)]
        for seconds in (3.0, SECONDS):  # the first round starts the workers
            pictures, waits, until = [0] * STUDENTS, [], time.perf_counter() + seconds
            threads = [threading.Thread(target=drag, args=(student, until, pictures)) for student in students]
            for thread in threads:
                thread.start()
            while (asked := time.perf_counter()) < until:
                bystander.refit()
                waits.append(time.perf_counter() - asked)
                time.sleep(0.3)
            for thread in threads:
                thread.join()
        for student in (*students, bystander):
            student.socket.close()
    mean, fewest = np.mean(pictures) / SECONDS, min(pictures) / SECONDS
    return f"| {clone.name} | {mean:.1f} | {fewest:.1f} | {1000 * np.median(waits):.0f} ms |"


def main() -> None:
    print("| clone | pictures a second, mean | fewest | a bystander's median wait |\n|---|--:|--:|--:|")
    for clone in (ROOT, *map(Path, sys.argv[1:])):
        print(measure(clone.resolve()))


if __name__ == "__main__":
    main()
