"""Puts neighbouring recorded answers into one file, each after its length in four bytes."""

from collections.abc import Iterable, Iterator, Mapping

from kviz.stage.protocol.recording import Place

FILE_BYTES = 300_000  # a quarter of a second at 10 Mbit/s. Only a single answer makes a larger file


def _opening_answer(place: Place) -> int:
    offset = 0
    for axis in place["axes"]:
        offset = offset * len(axis["values"]) + axis["values"].index(axis["start"])
    return place["first_answer"] + offset


def answer_files(places: Mapping[str, Place], answers: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The number of each file's first answer, and its content.

    No file serves two places, and the answer with which a place opens is alone, so that it arrives quickly.
    """
    openings = set(map(_opening_answer, places.values()))
    cuts = {place["first_answer"] for place in places.values()} | openings | {one + 1 for one in openings}
    first, content = 0, b""
    for number, answer in enumerate(answers):
        entry = len(answer).to_bytes(4, "little") + answer
        if content and (number in cuts or len(content) + len(entry) > FILE_BYTES):
            yield first, content
            first, content = number, b""
        content += entry
    yield first, content
