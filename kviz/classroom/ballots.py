"""What a step asks of a class: a letter, a typed number, or each student's value of a slider."""

import hashlib
import json
from collections.abc import Mapping

from kviz.experiment.catalogue import FLEXIBILITIES
from kviz.experiment.penalty import LAM
from kviz.experiment.settings import TAU
from kviz.lessons.attempt import Attempt
from kviz.lessons.card import chosen_controls
from kviz.lessons.lesson import Step
from kviz.lessons.step_words import answer_words, one_line, question_words, title_words
from kviz.lessons.worked_step import problem_of
from kviz.stage import markdown
from kviz.stage.node_text import elements
from kviz.stage.protocol.classroom import Ballot, Phase
from kviz.stage.protocol.nodes import Slider, Threshold

FIRST_PHASE = Phase(round=1, shows="count")
_MAIN_SETTINGS = {TAU.name, LAM.name, *(flexibility.setting.name for flexibility in FLEXIBILITIES)}


def ballot_id(step: Step, number: int) -> str:
    """Names a step's votes. Phones are told it, so it does not depend on which answer is right."""
    words = [step.text, step.question, step.problem, *(answer.say for answer in step.answers)]
    content = json.dumps([step.id or number, step.view, step.setup, words], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:10]


def phase_of(step: Step, number: int, phases: Mapping[str, Phase]) -> Phase:
    return phases.get(ballot_id(step, number), FIRST_PHASE)


def round_name(ballot: Ballot, round_number: int) -> str:
    return f"{ballot['id']}/{round_number}"


def is_right(ballot: Ballot, answer: float) -> bool:
    return ballot["right"] is not None and ballot["right"][0] <= answer <= ballot["right"][1]


def _asked_slider(attempt: Attempt) -> Slider | Threshold | None:
    """The first of the step's sliders for τ, σ, M or λ, or else its first slider."""
    sliders = [
        node
        for node in elements(chosen_controls(attempt.step, attempt.nodes))
        if node["kind"] == "slider" or node["kind"] == "threshold"
    ]
    return min(sliders, key=lambda slider: slider["setting"] not in _MAIN_SETTINGS, default=None)


def ballot_of(attempt: Attempt, number: int) -> Ballot | None:
    step = attempt.step
    ballot = Ballot(
        id=ballot_id(step, number),
        step=number,
        title=title_words(step),
        question="",
        choices=[],
        right=None,
        setting="",
    )
    if step.has_answer:
        return _with_question(ballot, attempt)
    if slider := _asked_slider(attempt):
        ballot["id"] += f".{slider['setting']}"
        return ballot | {"question": f"Your value of {slider['label']}", "setting": slider["setting"]}
    return None


def _with_question(ballot: Ballot, attempt: Attempt) -> Ballot:
    step = attempt.step
    if step.answers:
        right = next(index for index, answer in enumerate(step.answers) if answer.right)
        return ballot | {
            "question": question_words(step),
            "choices": answer_words(step),
            "right": (right, right),
        }
    problem = problem_of(attempt, is_for_class=True)
    return ballot | {
        "question": one_line(markdown.line(problem.question)) if step.problem else question_words(step),
        "choices": [one_line(markdown.line(choice)) for choice in problem.choices],
        "right": problem.range_around(problem.answer),
    }
