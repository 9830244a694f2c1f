"""The words beside a step that is presented. The class votes, and nothing is marked."""

from kviz.lessons.attempt import Attempt
from kviz.lessons.card import Card, chosen_controls, lead, letter_of, show_me
from kviz.lessons.places import REVEAL
from kviz.lessons.progress import Mark
from kviz.lessons.quoting import filled
from kviz.stage.controls import button
from kviz.stage.nodes import card, present, stack, strong, text
from kviz.stage.protocol import Node, Patch


class Slide(Card):
    def __init__(self, attempt: Attempt, number: int, *, is_revealed: bool) -> None:
        super().__init__(attempt, number, Mark(), onward=None)
        self.is_revealed = is_revealed

    def nodes(self) -> list[Node]:
        """Two groups, which stand side by side under the picture on a screen that is not wide."""
        groups = [present(nodes) for nodes in self._groups()]
        return [stack(*nodes) for nodes in groups if nodes]

    def _groups(self) -> tuple[list[Node], list[Node]]:
        step = self.step
        explanation = self.while_true(self.explanation(), show_me() if step.goals else None)
        if not step.answers:
            return self.situation(), [*self.trying(), explanation]
        question = text(strong(*filled(step.question, self.attempt)))
        if self.is_revealed:  # the explanation needs the room of the situation and of the wrong answers
            right = next(index for index, answer in enumerate(step.answers) if answer.right)
            answer = text(lead(f"✓ {letter_of(right)}", "good"), *self._said(right))
            return [self.strayed_note(), question, card(answer), explanation], self.trying()
        answers = [text(lead(letter_of(index)), *self._said(index)) for index in range(len(step.answers))]
        revealing = Patch({REVEAL.name: True})
        reveal = button("Reveal the answer", revealing, keys=["r"], help="Or press R", primary=True)
        controls = chosen_controls(step, self.attempt.nodes)
        return [*self.situation(), question, *answers], [*controls, reveal]

    def _said(self, index: int) -> list[Node]:
        return filled(self.step.answers[index].say, self.attempt)
