"""A step whose answer the student works out and types: a number of its picture, or a problem of some kind."""

import math
from functools import cache

import numpy as np

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.settings import TAU
from kviz.lessons import progress
from kviz.lessons.attempt import Attempt
from kviz.lessons.card import Card, lead, title
from kviz.lessons.conditions import Expression, evaluate
from kviz.lessons.lesson import VARIANT, VARIANTS
from kviz.lessons.placeholders import filled, paragraphs
from kviz.lessons.progress import Mark
from kviz.practice.kind import different_variants
from kviz.practice.kinds import find_kind
from kviz.practice.marking import RIGHT, answer_box
from kviz.practice.problem import Picture, Problem, Slip
from kviz.practice.showing import answer_line, statement
from kviz.stage import markdown
from kviz.stage.controls import button
from kviz.stage.frozen import frozen_node
from kviz.stage.nodes import card, stack, text
from kviz.stage.protocol import Node, Patch

WRONG = 1  # as a first answer. What was typed is kept beside it


def _number(expression: Expression, start: Attempt) -> float:
    def lookup(name: str) -> float:
        found = start.now(name)
        return math.nan if isinstance(found, str) else found

    with np.errstate(all="ignore"):
        number = math.nan if "'" in "".join(expression) else float(evaluate(expression, lookup))
    if not math.isfinite(number):
        raise KvizError(f"The number {quoted(' '.join(expression))} has no value in this step's picture.")
    return number


@cache
def _seeds(name: str) -> list[int]:
    """The first is for a class, and the others for students. Problems by eye differ in their pictures alone."""
    kind, count = find_kind(name), VARIANTS + 1
    return list(different_variants(kind, count, first_seed=0) if kind.is_numerical else range(count))


def problem_of(attempt: Attempt, *, is_for_class: bool = False) -> Problem:
    """For a step with a number, it has only the answer and the slips. The step has its own words and picture."""
    step = attempt.step
    if step.number is None:
        return find_kind(step.problem).variant(
            _seeds(step.problem)[0 if is_for_class else attempt.settings[VARIANT] + 1]
        )
    return Problem(
        text="",
        question=step.question,
        answer=_number(step.number, attempt.start),
        tolerance=step.tolerance,
        slips=[Slip(_number(slip.number, attempt.start), slip.why) for slip in step.slips],
        solution="",
        picture=Picture(view=step.view, settings={}, panels=()),
    )


class WorkedCard(Card):
    """With `is_revealed`, which is None for a student, it is presented to a class, and `onward` reveals it."""

    def __init__(
        self, attempt: Attempt, mark: Mark, onward: Node, *, is_revealed: bool | None = None
    ) -> None:
        super().__init__(attempt, mark, onward)
        self.is_revealed, self.problem = (
            is_revealed,
            problem_of(attempt, is_for_class=is_revealed is not None),
        )

    def nodes(self) -> list[Node]:
        if self.is_revealed is not None:
            if not self.is_revealed:
                return [stack(*self.situation(), *self.asking()), stack(self.onward)]
            return [stack(*self.asking()), stack(*self.trying()), stack(*self.afterwards())]
        show_me = button("Show me", "lesson.solve", help="Show the answer")
        after = [*self.afterwards(), *self.trying(), self.onward] if self.mark.done else [show_me]
        return [title(self.step), *self.situation(), *self.asking(), self._box(), *after]

    def _still(self, nodes: list[Node]) -> list[Node]:
        """The right number is that of the set-up, so the words about it must not follow a drag."""
        start = self.attempt.start
        return [frozen_node(node, start.scene.row(start.settings[TAU])) for node in nodes]

    def _at_start(self, source: str) -> list[Node]:
        return self._still(filled(source, self.attempt.start))

    def _paragraphs(self, source: str) -> list[Node]:
        return self._still([text(*parts) for parts in paragraphs(source, self.attempt.start)])

    def situation(self) -> list[Node]:
        return [*self._paragraphs(self.step.text), self.strayed_note()]

    def asking(self) -> list[Node]:
        if self.step.number:
            question = text(lead("Work it out."), *self._at_start(self.step.question))
            return [question, None if self.is_revealed else text(self.problem.precision, tone="muted")]
        choices = [text("• ", *markdown.line(choice)) for choice in self.problem.choices]
        return [*statement(self.problem), *(choices if self.is_revealed is not None else ())]

    def afterwards(self) -> list[Node]:
        """A problem's answer is in its worked solution."""
        answer = card(answer_line(self.problem)) if self.step.number else None
        return [answer, *self._paragraphs(self.step.explain)]

    def _box(self) -> Node:
        step = self.step

        def patch_for(outcome: int) -> Patch:
            if self.mark.done:
                return Patch()
            if outcome != RIGHT:
                return Patch(first={progress.first_answer_slot(step): WRONG})
            first = {progress.first_answer_slot(step): RIGHT, progress.how_slot(step): progress.ALONE}
            return Patch(data=progress.marked(step, Mark(done=True)), first=first)

        def words(why: str) -> list[Node]:
            return self._at_start(why) if step.number else markdown.line(why)

        return answer_box(
            self.problem,
            patch_for,
            slot=progress.typed_slot(step, self.attempt.settings[VARIANT] if step.problem else 0),
            first_slot=None if self.mark.done else progress.slot(step, progress.FIRST_TYPED),
            words=words,
        )
