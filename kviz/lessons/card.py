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
from kviz.lessons.placeholders import filled, number, paragraphs, said, short_text
from kviz.lessons.progress import Mark
from kviz.stage.controls import button
from kviz.stage.nodes import divider, on_phones, present, row, span, stack, strong, switch, text, tile
from kviz.stage.protocol import Element, Node, Patch
from kviz.stage.protocol.nodes import ColourTone


def title(step: Step) -> Node:
    return text(*short_text(step.title, step), tone="title")


def chosen_controls(step: Step, offered: list[Element]) -> list[Node]:
    """The step's controls in its own order, with buttons and switches that are neighbours sharing a row."""
    found = [control for name in step.controls if (control := find_control(offered, name))]
    controls: list[Node] = []
    for is_small, group in groupby(found, lambda control: control["kind"] in ("button", "toggle", "undo")):
        neighbours = list(group)
        controls += [row(*neighbours)] if is_small else neighbours
    return controls


def lead(word: str, tone: ColourTone = "accent") -> Node:
    return span(strong(f"{word} "), tone=tone)


def letter_of(index: int) -> str:
    """An answer's name, for a show of hands. Brackets keep it apart from the A, B and C of formulas."""
    return f"({ascii_uppercase[index]})"


def show_me() -> Node:
    return button("Show me", "lesson.solve", help="Move the controls to a solution")


class Card:
    """`sweep` is the scene's, with a column for each goal that follows τ, so that a drag ticks it at once."""

    def __init__(self, attempt: Attempt, mark: Mark, onward: Node) -> None:
        self.attempt, self.step = attempt, attempt.step
        self.mark, self.onward = mark, onward
        self.sweep = attempt.scene.sweep

    def nodes(self) -> list[Node]:
        step, attempt = self.step, self.attempt
        opening = [title(step), *self.situation()]
        if not step.asks:
            return [*opening, *self.trying(), self.while_true(self.explanation()), self.onward]
        if step.answers:
            opening.append(text(lead("Predict."), *filled(step.question, attempt)))
            if self.mark.answer is None:
                return [*opening, *map(self._answer_button, range(len(step.answers)))]
            chosen = said(step.answers[self.mark.answer], attempt)
            opening.append(text(f"You said {letter_of(self.mark.answer)}: ", *chosen, tone="muted"))
        return [*opening, *self.trying(), divider(), self.outcome()]

    def situation(self) -> list[Node]:
        return [*(text(*parts) for parts in paragraphs(self.step.text, self.attempt)), self.strayed_note()]

    def trying(self) -> list[Node]:
        """The task and the controls."""
        step = self.step
        word = "Challenge." if step.goals and not step.answers else "Try it."
        task = text(lead(word), *filled(step.task, self.attempt)) if step.task else None
        return [task, *chosen_controls(step, self.attempt.nodes), self._watched()]

    def _watched(self) -> Node:
        """The numbers that the task speaks of. A phone has no room to show their panels beside the controls."""
        tiles = [
            tile(short_text(label, self.step), number(self.attempt, name))
            for label, name in self.step.watch.items()
        ]
        return on_phones(*tiles) if tiles else None

    def explanation(self, *opening: Node) -> list[Node]:
        first, *others = paragraphs(self.step.explain, self.attempt) or [[]]
        return [text(*opening, *first) if opening or first else None, *(text(*parts) for parts in others)]

    def while_true(self, nodes: list[Node], otherwise: Node = None) -> Node:
        """An explanation shows only while the goals are met, for only then is it sure to be true."""
        met = [goal.holds(self.attempt.at_every_tau) for goal in self.step.goals.values()]
        solved = reduce(np.logical_and, met, not self.attempt.strayed)
        return self.either(solved, otherwise, stack(*nodes) if present(nodes) else None)

    def _answer_button(self, index: int) -> Node:
        words = span(lead(letter_of(index)), *said(self.step.answers[index], self.attempt))
        return button(words, "lesson.answer", (self.step.question_id, index))

    def strayed_note(self) -> Node:
        strayed = self.attempt.strayed
        if not strayed or not (self.step.goals or self.step.explain or self.step.number):
            return None
        labels = {s.name: s.label or s.name for s in step_settings(self.step) if s.name in strayed}
        slots = [name for name in strayed if name not in labels]
        names = listed([*labels.values(), "the points"] if slots else list(labels.values()))
        restore = button("Restore", Patch(dict.fromkeys(labels), data=dict.fromkeys(slots)), id="restore")
        return text(f"This step needs its original settings. You changed {names}. ", restore, tone="warn")

    def outcome(self) -> Node:
        goals = self.step.goals
        lines = [self.goal_line(words, goal) for words, goal in goals.items()]
        help_me = show_me() if goals else None
        if self.mark.done:
            note = text("You finished this step. Meet its goals again to see the explanation.", tone="muted")
            waiting = stack(*lines, note if goals else None, row(help_me, self.onward))
            return self.while_true([*self._verdict(), self.onward], waiting)

        def offer(ready: bool) -> Node:
            words = "Explain, and go on" if self.step.answers else "Check, and go on"
            return stack(
                *lines, row(button(words, "lesson.check", primary=ready, disabled=not ready), help_me)
            )

        return self.while_true([offer(True)], offer(False))

    def goal_line(self, words: str, goal: Condition) -> Node:
        holds = goal.holds(self.attempt.at_every_tau)
        now = number(self.attempt, goal.subject) if goal.subject else None
        aside = span("  (now ", now, ")", tone="muted") if isinstance(now, dict) else None
        label = short_text(words, self.step)
        return self.either(holds, text("○ ", *label, aside), text("✓ ", strong(*label), aside, tone="good"))

    def _verdict(self) -> list[Node]:
        step, attempt = self.step, self.attempt
        if self.mark.answer is None:
            return self.explanation(lead("✓ Solved.", "good"))
        answer, letter = step.answers[self.mark.answer], letter_of(self.mark.answer)
        if answer.right:
            why = [*filled(answer.why, attempt), " "] if answer.why else []
            return self.explanation(lead(f"✓ {letter} is correct.", "good"), *why)
        right = step.right_answer
        return [
            text(lead(f"✗ {letter} is not correct.", "bad"), *filled(answer.why, attempt)),
            text(lead(f"The answer is {letter_of(right)}:", "good"), *said(step.answers[right], attempt)),
            *self.explanation(),
        ]

    def either(self, holds: Any, no: Node, yes: Node) -> Node:
        if self.sweep is None or np.ndim(holds) == 0:
            return yes if holds else no
        column = f"goal {len(self.sweep.columns)}"
        self.sweep = self.sweep.with_columns({column: holds.astype(np.uint8)})
        return switch(self.sweep.at(column), [no, yes])
