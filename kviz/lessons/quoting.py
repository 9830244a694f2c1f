"""Puts the student's own numbers into a lesson's text, wherever it says {auc} or {start.recall:.2f}."""

import re

from kviz.lessons.attempt import Attempt
from kviz.lessons.conditions import NAME
from kviz.stage.nodes import strong, value
from kviz.stage.protocol import Node

_PLACE = re.compile(rf"\{{({NAME})(?::(d|\.[0-9][f%]|\.[1-9]g))?\}}")


def number(attempt: Attempt, name: str, form: str | None = None) -> Node:
    """The value under that name, following τ if it does so on the view."""
    readout = attempt.readout(name)
    if isinstance(readout.value, bool):
        return "on" if readout.value else "off"
    return readout.value if isinstance(readout.value, str) else value(readout.value, form or readout.form)


def filled(source: str, attempt: Attempt) -> list[Node]:
    parts = _PLACE.split(" ".join(source.split()).replace("= ", "=\u00a0"))
    nodes: list[Node] = [parts[0]]
    for name, form, words in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        nodes += [strong(number(attempt, name, form)), words]
    return nodes


def paragraphs(source: str, attempt: Attempt) -> list[list[Node]]:
    """The parts of each paragraph. An empty line starts a new one."""
    return [filled(part, attempt) for part in re.split(r"\n\s*\n", source) if part.strip()]
