"""Reads what a recording writes, as the browser does."""


def answers_in(file):
    """The compressed answers in one file."""
    while file:
        end = 4 + int.from_bytes(file[:4], "little")
        yield file[4:end]
        file = file[end:]
