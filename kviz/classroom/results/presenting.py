"""Finds the step that asked a question, among the lessons of this browser. It finds none rather than another."""

from collections.abc import Sequence
from dataclasses import replace

from kviz.classroom.ballots import step_of_ballot
from kviz.classroom.results.questions import Asked, can_be_one_question
from kviz.classroom.results.records import LETTERS, alike
from kviz.data.cells import fold
from kviz.errors import KvizError
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.answer_sheet import NO_QUESTION, WORKED_OUT
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.places import going_to
from kviz.lessons.step_words import title_words
from kviz.stage.controls import button
from kviz.stage.nodes import span
from kviz.stage.protocol import Event, Node, Patch

ACTION = "results.present"


def _same(one: str, other: str) -> bool:
    return alike(fold(one).replace(" ", ""), fold(other).replace(" ", ""))


def _fits_marks(step: Step, asked: Asked) -> bool:
    letters = {(letter, answer.right) for letter, answer in zip(LETTERS, step.answers, strict=False)}
    if letters:
        return asked.marks <= letters
    return step.asks and can_be_one_question(
        [*asked.marks, (WORKED_OUT if step.is_worked else NO_QUESTION, True)]
    )


def _places(asked: Asked, lessons: Sequence[Lesson]) -> list[tuple[Lesson, Step]]:
    """A file names its question by a digest. One from an earlier kviz is matched by all that it does hold."""
    question = asked.question
    titled = [lesson for lesson in lessons if _same(lesson.title, question.lesson)]
    if asked.class_code:
        numbers = ((one, step_of_ballot(one, question.id.rpartition(" ")[2])) for one in (*titled, *lessons))
        return next(([(lesson, lesson.steps[number - 1])] for lesson, number in numbers if number), [])
    if question.id:
        digest = question.id.partition(".")[2]
        return [
            (one, step) for one in (*titled, *lessons) for step in one.steps if step.question_id == digest
        ]
    steps = [(one, step) for one in titled for step in one.steps if _same(title_words(step), question.title)]
    return [(lesson, step) for lesson, step in steps if _fits_marks(step, asked)]


def present_button(asked: Asked, lessons: Sequence[Lesson]) -> Node:
    places = _places(asked, lessons)
    if not places:
        return span("No lesson here has this question.", tone="muted")
    if len({step.question_id for _, step in places}) > 1:
        return span("Several steps could be this question.", tone="muted")
    lesson, step = places[0]
    return button("Present this step", ACTION, (lesson.name, step.question_id))


def present_step(event: Event, settings: Settings, data: Data) -> Patch:
    """The step is looked up again, because another tab may have changed its lecture."""
    name, question_id = event.value
    lesson = library.find_lesson(name, data)
    for number, step in enumerate(lesson.steps, 1):
        if step.question_id == question_id:
            going = going_to(lesson, number)
            return replace(going, settings={**going.settings, PRESENT.name: True}, goto="lessons")
    raise KvizError("That question has just been changed, so it was not opened.")
