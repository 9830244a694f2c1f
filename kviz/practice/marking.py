"""The box in which a problem is answered, with the ranges and the feedback that the browser looks up."""

import math
from collections.abc import Callable

from kviz.practice.problem import Problem
from kviz.stage import markdown
from kviz.stage.nodes import span, strong, text
from kviz.stage.protocol import Node, Patch
from kviz.stage.protocol.nodes import AnswerBox, Outcome

RIGHT = 0  # the position of the right outcome. The slips follow it, and then any other number


def answer_box(
    problem: Problem,
    patch_for: Callable[[int], Patch],
    *,
    slot: str,
    first_slot: str | None = None,
    words: Callable[[str], list[Node]] = markdown.line,
) -> Node:
    """`patch_for` takes the position of an outcome. `words` turns a slip's explanation into nodes."""
    ranges = [
        problem.range_around(number) for number in (problem.answer, *(slip.value for slip in problem.slips))
    ]
    outcomes = [
        Outcome(low=low, high=high, is_right=position == RIGHT, patch=patch_for(position))
        for position, (low, high) in enumerate([*ranges, (-math.inf, math.inf)])
    ]
    wrong = span(strong("✗ Not correct. "), tone="bad")
    feedback = [
        text(strong("✓ Correct."), tone="good"),
        *(text(wrong, *words(slip.why)) for slip in problem.slips),
        text(wrong, "Look again." if problem.choices else "Check your working, and try again."),
    ]
    options: list[Node] = [markdown.line(choice) for choice in problem.choices]
    return AnswerBox(
        kind="answer", children=feedback, outcomes=outcomes, options=options, slot=slot, first_slot=first_slot
    )
