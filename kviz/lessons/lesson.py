"""What a lesson is. docs/lessons.md describes the file that each field comes from."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kviz.experiment.packed_data import data_to_json
from kviz.experiment.setting_types import RawSettings, Setting
from kviz.experiment.userdata import Data
from kviz.lessons.conditions import Condition, Expression
from kviz.stage import markdown
from kviz.stage.protocol.nodes import Latex

NO_PICTURE = "none"  # the view of a step that has only words
VARIANTS = 20  # of the problem of a step. A published site records them all
VARIANT = Setting("variant", label="variant", default=0, low=0, high=VARIANTS - 1, in_links=False)


@dataclass(frozen=True)
class Answer:
    say: str
    why: str
    right: bool


@dataclass(frozen=True)
class WrongNumber:
    number: Expression
    why: str


@dataclass(frozen=True)
class Check:
    """A claim of the text. It holds wherever the goals are met or, given `at`, at that change to the set-up."""

    condition: Condition
    at: RawSettings | None = None


@dataclass(frozen=True)
class Step:
    """It asks for a prediction, a number or a problem, or it is a challenge with only goals, or it asks nothing."""

    id: str = field(compare=False)  # the editor tells steps apart by it while their content changes
    title: str
    view: str
    setup: RawSettings
    data: Data  # a drawing, a typed list or a small upload
    simple: bool  # its panels are those of the tab's simple screen
    status: bool  # it shows the tab's sentence above the panels
    panels: Sequence[str]
    first_panels: Sequence[str]  # until the student has predicted, if the others would give the answer away
    controls: Sequence[str]
    free: Sequence[str]
    watch: Mapping[str, str]  # by its label, each number that a phone keeps beside the controls
    is_markdown: bool  # its file has format 2. If not, its texts are shown as they were typed
    text: str
    question: str
    answers: Sequence[Answer]
    number: Expression | None  # the number that the student must type, at the set-up
    tolerance: float
    slips: Sequence[WrongNumber]
    problem: str  # the name of a kind
    task: str
    goals: Mapping[str, Condition]  # by the words that the student reads
    solution: RawSettings
    press: Sequence[str]
    explain: str
    checks: Sequence[Check]
    tests: Sequence[str]  # for built-in lessons: the tests of its claims that no view can check

    @property
    def asks(self) -> bool:
        return self.has_answer or bool(self.goals)

    @property
    def is_worked(self) -> bool:
        """The student works its answer out, and may try until it is right."""
        return bool(self.number or self.problem)

    @property
    def has_answer(self) -> bool:
        """It holds something back until the student answers, or the lecturer reveals it."""
        return bool(self.answers) or self.is_worked

    @property
    def right_answer(self) -> int:
        """The position of the right one among its lettered answers."""
        return next(index for index, answer in enumerate(self.answers) if answer.right)

    @property
    def has_picture(self) -> bool:
        return self.view != NO_PICTURE

    @property
    def texts_before(self) -> list[str]:
        """Those that speak of the set-up."""
        return [
            self.text,
            self.question,
            self.task,
            *(answer.say for answer in self.answers),
            *(slip.why for slip in self.slips),
        ]

    @property
    def texts_after(self) -> list[str]:
        """Those that speak of the solution."""
        return [self.explain, *(answer.why for answer in self.answers)]

    @cached_property
    def formulas(self) -> list[Latex]:
        texts = [self.title, *self.goals, *self.watch, *self.texts_before, *self.texts_after]
        return [one for source in texts for one in markdown.formulas(source)] if self.is_markdown else []

    @cached_property
    def question_id(self) -> str:
        """A digest of all that decides the right answer: the picture, the text, the question and the goals.

        The title, the task, the controls and the explanations can change without it. Students' answers are
        stored under it, so the same step must give the same digest in every release.
        """
        setup = {
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in self.setup.items()
        }

        def words(source: str) -> list[str]:
            return (markdown.as_typed(source) if self.is_markdown else source).split()

        content = {
            "picture": [self.view, setup, data_to_json(self.data), sorted(self.first_panels or self.panels)],
            "text": words(self.text),
            "question": words(self.question if self.asks and not self.problem else self.title),
            "answers": [[words(answer.say), answer.right] for answer in self.answers],
            "goals": sorted(map(str, self.goals.values())),
        }
        if self.is_worked:
            content["worked"] = [" ".join(self.number or ()), self.problem]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]

    @cached_property
    def unanswered_id(self) -> str:
        """The id of its question without the answer, which could otherwise be worked out from the id."""
        answers = [replace(answer, right=False) for answer in self.answers]
        return replace(self, answers=answers, number=self.number and ("0",), goals={}).question_id


@dataclass(frozen=True)
class Lesson:
    name: str  # in links
    title: str
    summary: str
    rules: str  # what to remember, which its last page shows
    is_markdown: bool
    group: str  # the heading under which Learn lists a built-in lesson
    steps: Sequence[Step]

    @property
    def last_page(self) -> int:
        """A lesson that asks anything has a page of results, whose number follows that of its last step."""
        return len(self.steps) + (bool(self.rules) or any(step.asks for step in self.steps))

    @property
    def is_lecture(self) -> bool:
        """A lesson may have an opening or a summary, but it asks something about every picture."""
        return not any(step.asks for step in self.steps) or any(
            step.has_picture and not step.asks for step in self.steps
        )
