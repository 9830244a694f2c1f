"""What a step asks of a class: a letter, a typed number, or each student's value of a slider."""

from collections.abc import Mapping

from kviz.experiment.cache import cached
from kviz.experiment.catalogue import FLEXIBILITIES
from kviz.experiment.penalty import LAM
from kviz.experiment.settings import TAU
from kviz.lessons.attempt import Attempt
from kviz.lessons.card import chosen_controls
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.step_words import answer_words, one_line, question_words, title_words
from kviz.lessons.worked_step import problem_of
from kviz.stage import markdown
from kviz.stage.node_text import elements
from kviz.stage.protocol.classroom import Ballot, Phase, Shown
from kviz.stage.protocol.nodes import Slider, Threshold

_MAIN_SETTINGS = {TAU.name, LAM.name, *(flexibility.setting.name for flexibility in FLEXIBILITIES)}


def ballot_id(lesson: Lesson, number: int) -> str:
    """Names a step's votes, wherever it moves. A question that a lecture asks twice has two ids.

    Phones are told it. It starts with a letter, so that no spreadsheet takes it for a number.
    """
    ids = [step.unanswered_id for step in lesson.steps[:number]]
    return f"q{ids[-1][:10]}.{ids.count(ids[-1])}"


def step_of_ballot(lesson: Lesson, ballot: str) -> int | None:
    """The number of the step that has this ballot. The id of one for a slider ends with that slider's setting."""
    numbers = range(1, len(lesson.steps) + 1)
    return next(
        (number for number in numbers if f"{ballot}.".startswith(f"{ballot_id(lesson, number)}.")), None
    )


def round_name(ballot: str, round_number: int) -> str:
    return f"{ballot}/{round_number}"


def phase_of(ballot: str, phases: Mapping[str, Phase]) -> Phase:
    """A ballot that the presenter has not moved on takes votes in its first round."""
    return phases.get(ballot, Phase(round=1, shows="count"))


def open_round(shown: Shown) -> str:
    """The round that takes votes, or ""."""
    phase = phase_of(shown["ballot"], shown["phases"])
    return (
        round_name(shown["ballot"], phase["round"]) if shown["ballot"] and phase["shows"] == "count" else ""
    )


def is_right(ballot: Ballot, answer: float) -> bool:
    return ballot["right"] is not None and ballot["right"][0] <= answer <= ballot["right"][1]


@cached
def _asked_slider(step: Step) -> Slider | Threshold | None:
    """The first of the step's sliders for τ, σ, M or λ, or else its first slider, as they are at its set-up."""
    sliders = [
        node
        for node in elements(chosen_controls(step, Attempt.fresh(step).nodes))
        if node["kind"] == "slider" or node["kind"] == "threshold"
    ]
    return min(sliders, key=lambda slider: slider["setting"] not in _MAIN_SETTINGS, default=None)


def ballot_of(lesson: Lesson, number: int) -> Ballot | None:
    step = lesson.steps[number - 1]
    ballot = Ballot(
        id=ballot_id(lesson, number),
        step=number,
        title=title_words(step),
        question="",
        choices=[],
        right=None,
        setting="",
        label="",
    )
    if step.has_answer:
        return _with_question(ballot, step)
    if slider := _asked_slider(step):
        setting, label = slider["setting"], slider["label"] or slider["setting"]
        ballot["id"] += f".{setting}"
        return ballot | {"question": f"Your value of {label}", "setting": setting, "label": label}
    return None


def _with_question(ballot: Ballot, step: Step) -> Ballot:
    if step.answers:
        right = step.right_answer
        return ballot | {
            "question": question_words(step),
            "choices": answer_words(step),
            "right": (right, right),
        }
    problem = problem_of(Attempt.fresh(step), is_for_class=True)
    return ballot | {
        "question": one_line(markdown.line(problem.question)) if step.problem else question_words(step),
        "choices": [one_line(markdown.line(choice)) for choice in problem.choices],
        "right": problem.range_around(problem.answer),
    }
