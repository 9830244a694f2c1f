"""The words beside a step's panels: predict, try, then the explanation."""

from functools import reduce
from itertools import groupby
from string import ascii_uppercase
from typing import Any

import numpy as np

from kviz.data.wording import listed
from kviz.lessons.attempt import Attempt, find_control, step_settings
from kviz.lessons.conditions import Condition
from kviz.lessons.lesson import Step
from kviz.lessons.progress import Mark
from kviz.lessons.quoting import filled, number, paragraphs
from kviz.stage.controls import button
from kviz.stage.nodes import divider, row, span, stack, strong, switch, text
from kviz.stage.protocol import Element, Node, Patch
from kviz.stage.protocol.nodes import ColourTone


def title(step: Step) -> Node:
    return text(step.title, tone="title")


def chosen_controls(step: Step, offered: list[Element]) -> list[Node]:
    """The step's controls in its own order, with buttons and switches that are neighbours sharing a row."""
    found = [control for name in step.controls if (control := find_control(offered, name))]
    controls: list[Node] = []
    for is_small, group in groupby(found, lambda control: control["kind"] in ("button", "toggle", "undo")):
        neighbours = list(group)
        controls += [row(*neighbours)] if is_small else neighbours
    return controls


def _lead(word: str, tone: ColourTone = "accent") -> Node:
    return span(strong(f"{word} "), tone=tone)


def _letter(index: int) -> str:
    """An answer's name, for a show of hands. Brackets keep it apart from the A, B and C of formulas."""
    return f"({ascii_uppercase[index]})"


class Card:
    """`sweep` is the scene's, with a column for each goal that follows τ, so that a drag ticks it at once."""

    def __init__(self, attempt: Attempt, number: int, mark: Mark, onward: Node) -> None:
        self.attempt, self.step, self.number = attempt, attempt.step, number
        self.mark, self.onward = mark, onward
        self.sweep = attempt.scene.sweep

    def nodes(self) -> list[Node]:
        step, attempt = self.step, self.attempt
        opening = [title(step), *(text(*parts) for parts in paragraphs(step.text, attempt)), self._strayed()]
        if step.answers:
            opening.append(text(_lead("Predict."), *filled(step.question, attempt)))
            if self.mark.answer is None:
                return [*opening, *map(self._answer_button, range(len(step.answers)))]
            said = filled(step.answers[self.mark.answer].say, attempt)
            opening.append(text(f"You said {_letter(self.mark.answer)}: ", *said, tone="muted"))
        task = [_lead("Try it." if step.answers else "Challenge."), *filled(step.task, attempt)]
        controls = chosen_controls(step, attempt.nodes)
        return [*opening, text(*task) if step.task else None, *controls, divider(), self._outcome()]

    def _answer_button(self, index: int) -> Node:
        words = span(_lead(_letter(index)), *filled(self.step.answers[index].say, self.attempt))
        return button(words, "lesson.answer", (self.number, index))

    def _strayed(self) -> Node:
        if not (strayed := self.attempt.strayed):
            return None
        labels = {s.name: s.label or s.name for s in step_settings(self.step) if s.name in strayed}
        slots = [name for name in strayed if name not in labels]
        names = listed([*labels.values(), "the points"] if slots else list(labels.values()))
        restore = button("Restore", Patch(dict.fromkeys(labels), data=dict.fromkeys(slots)))
        return text(f"This step needs its original settings. You changed {names}. ", restore, tone="warn")

    def _outcome(self) -> Node:
        """The explanation shows only while the goals are met, for only then is it sure to be true."""
        goals = self.step.goals
        met = [goal.holds(self.attempt.at_every_tau) for goal in goals.values()]
        lines = [self._goal(*goal, holds) for goal, holds in zip(goals.items(), met, strict=True)]
        solved = reduce(np.logical_and, met, not self.attempt.strayed)
        help_me = button("Show me", "lesson.solve", help="Move the controls to a solution") if goals else None
        if self.mark.done:
            waiting = text(
                "You finished this step. Meet its goals again to see the explanation.", tone="muted"
            )
            explained = stack(*self._explanation(), self.onward) if np.any(solved) else None
            return self._either(solved, stack(*lines, waiting, row(help_me, self.onward)), explained)

        def offer(ready: bool) -> Node:
            words = "Explain, and go on" if self.step.answers else "Check, and go on"
            return stack(
                *lines, row(button(words, "lesson.check", primary=ready, disabled=not ready), help_me)
            )

        return self._either(solved, offer(False), offer(True))

    def _goal(self, words: str, goal: Condition, holds: Any) -> Node:
        now = number(self.attempt, goal.subject) if goal.subject else None
        aside = span("  (now ", now, ")", tone="muted") if isinstance(now, dict) else None
        return self._either(holds, text("○ ", words, aside), text("✓ ", strong(words), aside, tone="good"))

    def _explanation(self) -> list[Node]:
        step, attempt = self.step, self.attempt
        first, *others = paragraphs(step.explain, attempt)
        rest = [text(*parts) for parts in others]
        if self.mark.answer is None:
            return [text(_lead("✓ Solved.", "good"), *first), *rest]
        answer, letter = step.answers[self.mark.answer], _letter(self.mark.answer)
        if answer.right:
            why = [*filled(answer.why, attempt), " "] if answer.why else []
            return [text(_lead(f"✓ {letter} is correct.", "good"), *why, *first), *rest]
        right = next(index for index, other in enumerate(step.answers) if other.right)
        correction = text(
            _lead(f"The answer is {_letter(right)}:", "good"), *filled(step.answers[right].say, attempt)
        )
        return [
            text(_lead(f"✗ {letter} is not correct.", "bad"), *filled(answer.why, attempt)),
            correction,
            text(*first),
            *rest,
        ]

    def _either(self, holds: Any, no: Node, yes: Node) -> Node:
        if self.sweep is None or np.ndim(holds) == 0:
            return yes if holds else no
        column = f"goal {len(self.sweep.columns)}"
        self.sweep = self.sweep.with_columns({column: holds.astype(np.uint8)})
        return switch(self.sweep.at(column), [no, yes])
