"""How each result looks, on Practice and in lessons. The signs differ as well as the colours."""

from typing import NamedTuple

from kviz.practice.results import Result
from kviz.stage.nodes import span, strong, text
from kviz.stage.protocol import Node
from kviz.stage.protocol.nodes import SpanTone


class Look(NamedTuple):
    sign: str
    words: str
    tone: SpanTone


LOOKS = {
    Result.FIRST_TIME: Look("✓", "right first time", "good"),
    Result.CORRECTED: Look("↻", "corrected", "warn"),
    Result.SHOWN: Look("◐", "shown", "accent"),
    Result.WRONG: Look("✗", "wrong", "bad"),
    Result.DONE: Look("✓", "done", "muted"),
}


def labelled(result: Result) -> Node:
    look = LOOKS[result]
    return span(strong(look.sign), f"\u00a0{look.words}", tone=look.tone)


def legend() -> Node:
    return text(*([labelled(result), "\u2003"] for result in Result if result is not Result.DONE))
