"""The words beside a step that is presented. The class votes, and nothing is marked."""

from kviz.lessons.attempt import Attempt
from kviz.lessons.card import Card, chosen_controls, lead, letter_of, show_me
from kviz.lessons.placeholders import filled, said
from kviz.lessons.progress import Mark
from kviz.stage.nodes import card, present, stack, strong, text
from kviz.stage.protocol import Node


class Slide(Card):
    """`onward` is the button that reveals the answer."""

    def __init__(self, attempt: Attempt, *, is_revealed: bool, onward: Node) -> None:
        super().__init__(attempt, Mark(), onward)
        self.is_revealed = is_revealed

    def nodes(self) -> list[Node]:
        """The words, the controls and the explanation. The last may come and go without moving a control."""
        words, controls = self._asking() if self._holds_back else self._telling()
        explanation = self.while_true(self.explanation(), show_me() if self.step.goals else None)
        groups = [words, controls, [] if self._holds_back else [explanation]]
        return [stack(*nodes) for nodes in groups] if any(map(present, groups)) else []

    @property
    def _holds_back(self) -> bool:
        return bool(self.step.answers) and not self.is_revealed

    def _question(self) -> Node:
        return text(strong(*filled(self.step.question, self.attempt)))

    def _asking(self) -> tuple[list[Node], list[Node]]:
        answers = [
            text(lead(letter_of(index)), *self._said(index)) for index in range(len(self.step.answers))
        ]
        controls = chosen_controls(self.step, self.attempt.nodes)
        return [*self.situation(), self._question(), *answers], [*controls, self.onward]

    def _telling(self) -> tuple[list[Node], list[Node]]:
        """An answer's explanation takes the room of the situation and of the wrong answers."""
        if not self.step.answers:
            return self.situation(), self.trying()
        right = self.step.right_answer
        answer = text(lead(f"✓ {letter_of(right)}", "good"), *self._said(right))
        return [self.strayed_note(), self._question(), card(answer)], self.trying()

    def _said(self, index: int) -> list[Node]:
        return said(self.step.answers[index], self.attempt)
