"""A class on one server, beside the plain version: `python -m benchmarks.classroom`. It takes five minutes.

Each student holds a Streamlit session on a websocket, as a browser does, and changes σ every two seconds.
All the traffic goes to servers that this script starts on 127.0.0.1.
"""

import contextlib
import http.client
import itertools
import json
import random
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.servers import plain_server
from tests.browser.driver import Server

STUDENTS, PERIOD, REFITS = 100, 2.0, 10_000


class Student:
    def __init__(self, port: int, number: int) -> None:
        self.number, self.random = number, random.Random(number)
        self.socket = connect(
            f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None, open_timeout=60, legacy=True
        )
        self.http = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.held: list[str] = []
        self.rerun()

    def rerun(self) -> None:
        """Run the page's script: a page load in kviz, and every change in the plain version."""
        message = BackMsg()
        message.rerun_script.query_string = f"log_sigma={self.random.uniform(-2, 1):.2f}"
        self.socket.send(message.SerializeToString())
        while not ForwardMsg.FromString(self.socket.recv(120, decode=False)).HasField("script_finished"):
            pass

    def ask(self, view: str, settings: dict[str, Any], *, settled: bool = True) -> dict[str, Any]:
        request = {
            "client": self.number,
            "view": view,
            "settings": settings,
            "data": {},
            "held": self.held,
            "settled": settled,
        }
        self.http.request("POST", "/_kviz/answer", json.dumps(request), {"Content-Type": "application/json"})
        content = self.http.getresponse().read()
        header = json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])
        self.held = self.held or list(header["arrays"])
        if "problem" in header["body"]:
            raise RuntimeError(header["body"]["problem"])
        return header["body"]

    def refit(self) -> None:
        """Every σ is new, so no fit comes from the cache."""
        model = ("ridge", "svm", "klr")[self.number % 3]
        reply = self.ask(
            "playground", {"model": model, "seed": self.number, "sigma": 10 ** self.random.uniform(-2, 1)}
        )
        assert "scene" in reply


def megabytes(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    total = 0
    for member in (process, *process.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total / 1e6


def lesson(
    name: str, server: Server, students: list[Student], act: Callable[[Student], None], seconds: float
) -> None:
    """Prints one row: waits, errors, and memory after each quarter of the time."""
    waits, errors, began = [], [], time.perf_counter()

    def work(student: Student) -> None:
        due = began + student.random.uniform(0, PERIOD)
        while max(due, time.perf_counter()) < began + seconds:
            time.sleep(max(0, due - time.perf_counter()))
            asked = time.perf_counter()
            try:
                act(student)
            except Exception as error:
                errors.append(error)
            waits.append(time.perf_counter() - asked)
            due += PERIOD

    threads = [threading.Thread(target=work, args=(student,)) for student in students]
    for thread in threads:
        thread.start()
    memory = []
    for _ in range(4):
        time.sleep(seconds / 4)
        memory.append(f"{megabytes(server):.0f}")
    for thread in threads:
        thread.join()
    median, slow = 1000 * np.percentile(waits, [50, 95])
    print(
        f"| {name} | {len(waits):,} | {median:,.0f} ms | {slow:,.0f} ms | {len(errors)} | {', '.join(memory)} |"
    )


@contextlib.contextmanager
def heavy_user(port: int, view: str, settings: dict[str, Any]) -> Iterator[None]:
    """One more user, who starts a new heavy job as soon as the last has ended."""
    student, stop = Student(port, STUDENTS), threading.Event()

    def work() -> None:
        for seed in itertools.count():
            while not stop.is_set() and "progress" in student.ask(view, settings | {"seed": seed}):
                time.sleep(0.12)
            if stop.is_set():
                return

    thread = threading.Thread(target=work)
    thread.start()
    yield
    stop.set()
    thread.join()
    student.socket.close()


@contextlib.contextmanager
def class_of(server: Server) -> Iterator[list[Student]]:
    with server:
        students = [Student(server.port, number) for number in range(STUDENTS)]
        yield students
        for student in students:
            student.socket.close()


def main() -> None:
    print(f"| {STUDENTS} students | answers | median | 95th percentile | errors | MB, by quarter |")
    print("|---|---|---|---|---|---|")
    with class_of(server := Server()) as students:
        lesson("kviz, while all start with new data", server, students, Student.refit, 2 * PERIOD)
        lesson("kviz", server, students, Student.refit, REFITS * PERIOD / STUDENTS)
        with heavy_user(server.port, "playground", {"n": 5000, "sigma": 0.1, "model": "klr"}):
            lesson("kviz, while one more fits N = 5,000", server, students, Student.refit, 20)
        with heavy_user(server.port, "compare.map", {"model": "svm"}):
            lesson("kviz, while one more runs grid searches", server, students, Student.refit, 20)
    with class_of(server := plain_server()) as students:
        lesson("the plain version", server, students, Student.rerun, 10)


if __name__ == "__main__":
    main()
