"""Ten students upload 20 MB each at once: `python -m benchmarks.uploads`."""

import asyncio
import contextlib
import http.client
import io
import secrets

import numpy as np

from benchmarks.students import Student, class_of, timed, with_most_megabytes
from tests.browser.driver import Server

UPLOADS, BYSTANDERS = 10, 10


def large_table(seed: int) -> bytes:
    random, text = np.random.RandomState(seed), io.BytesIO()
    table = np.column_stack([random.randn(199_000, 12), random.rand(199_000) < 0.5])
    header = ",".join([*(f"x{column}" for column in range(12)), "label"])
    np.savetxt(text, table, fmt=["%.5f"] * 12 + ["%d"], delimiter=",", header=header, comments="")
    return text.getvalue()


def put_file(port: int, token: str, content: bytes) -> None:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
        connection.request("PUT", "/_kviz/file?name=table.csv", content, {"X-Kviz-Token": token})
        connection.getresponse().read()


async def upload(student: Student, content: bytes) -> None:
    """As a browser does: it uploads the file when asked to, and repeats its request until there is a picture."""
    file = {"$file": secrets.token_hex(16), "name": "table.csv"}
    events = [{"action": "upload", "file": file}]
    while not (reply := await student.ask("playground", {}, events=events)).get("patches"):
        assert not reply.get("notices"), reply["notices"]
        if "missing" in reply:
            await asyncio.to_thread(put_file, student.port, file["$file"], content)
        await asyncio.sleep(0.12)
    await student.finish("playground", reply["patches"][0]["settings"], data={"file": file})


async def stand_by(student: Student, uploading: asyncio.Future[list[float]]) -> list[float]:
    waits = []
    while not uploading.done():
        waits.append(await timed(student.refit()))
        await asyncio.sleep(student.random.uniform(1, 3))
    return waits


async def measure(server: Server, tables: list[bytes]) -> str:
    async with class_of(server, UPLOADS + BYSTANDERS) as students:
        await asyncio.gather(*map(Student.refit, students))
        uploading = asyncio.gather(*(timed(upload(*pair)) for pair in zip(students, tables, strict=False)))
        standing_by = asyncio.gather(*(stand_by(student, uploading) for student in students[UPLOADS:]))
        waits, memory = await with_most_megabytes(server, standing_by, every=0.5)
    opened, slow = uploading.result(), 1000 * np.percentile(np.concatenate(waits), 95)
    return f"{min(opened):.0f} to {max(opened):.0f} s | {slow:,.0f} ms | {memory:,.0f} MB"


def main() -> None:
    tables = [large_table(seed) for seed in range(UPLOADS)]
    print("| the files open after | bystanders' 95th percentile | most memory |\n|--:|--:|--:|")
    with Server() as server:
        print(f"| {asyncio.run(measure(server, tables))} |")


if __name__ == "__main__":
    main()
