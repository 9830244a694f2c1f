"""What a tab says about itself: its question, the first thing to touch, and a short explanation."""

from collections.abc import Sequence
from dataclasses import dataclass

from kviz.stage.protocol import Node


@dataclass(frozen=True, kw_only=True)
class Guide:
    question: str  # the status line answers it, from the current numbers
    first_step: str  # "Drag σ."
    explanation: Sequence[Node]  # the idea, its formula, and how to read each panel
    lesson: str  # the name of the built-in lesson that teaches it
    keywords: str = ""  # other words by which a student may look for this screen with Find
