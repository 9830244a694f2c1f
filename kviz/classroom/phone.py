"""What a phone in a live class shows: the presenter's step or an earlier one, with a place to vote.

Until the answer is revealed, a question is a still picture of its set-up. It has no controls and no table of
thresholds, because those would tell the answer.
"""

from dataclasses import dataclass, replace

from kviz.classroom.ballots import ballot_id, ballot_of, open_round, phase_of, round_name
from kviz.errors import KvizError
from kviz.experiment.setting_types import RawSettings, Settings
from kviz.experiment.settings import TAU
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.attempt import Attempt
from kviz.lessons.card import Card, chosen_controls, lead, letter_of, title
from kviz.lessons.ending import RULES_TITLE, rules_of
from kviz.lessons.lesson import Lesson
from kviz.lessons.open_step import OpenStep, Showing
from kviz.lessons.placeholders import filled, said
from kviz.lessons.places import STEP
from kviz.lessons.progress import Mark
from kviz.lessons.worked_step import WorkedCard
from kviz.practice.showing import answer_line, statement
from kviz.stage.controls import button
from kviz.stage.frame import is_flat
from kviz.stage.frozen import frozen_node, frozen_panel
from kviz.stage.nodes import card, span, strong, text
from kviz.stage.protocol import Figure, Node, Panel, Patch, Scene
from kviz.stage.protocol.classroom import Phase, Shown
from kviz.stage.protocol.nodes import VoteBox
from kviz.stage.protocol.sweep import Row
from kviz.stage.screen import Screen
from kviz.stage.view import View

VIEW = "join"


class _PhoneCard(Card):
    """Here `onward` is the box for the vote."""

    def __init__(self, attempt: Attempt, vote_box: Node, *, is_revealed: bool) -> None:
        super().__init__(attempt, Mark(), onward=vote_box)
        self.is_revealed = is_revealed

    def nodes(self) -> list[Node]:
        step, attempt = self.step, self.attempt
        question = text(strong(*filled(step.question, attempt))) if step.answers else None
        if step.answers and not self.is_revealed:
            return [title(step), *self.situation(), question, self.onward]
        goals = [self.goal_line(words, goal) for words, goal in step.goals.items()]
        explanation = self.while_true(self.explanation())
        if not step.answers:
            task, *controls = self.trying()  # the controls and their button must be in sight together
            return [title(step), *controls, self.onward, task, *goals, *self.situation(), explanation]
        right = step.right_answer
        answer = card(text(lead(f"✓ {letter_of(right)}", "good"), *said(step.answers[right], attempt)))
        return [
            title(step),
            question,
            answer,
            self.onward,
            self.strayed_note(),
            *self.trying(),
            *goals,
            explanation,
        ]


class _WorkedPhoneCard(WorkedCard):
    """Here `onward` is the box for the vote."""

    def nodes(self) -> list[Node]:
        asking = statement(self.problem) if self.step.problem else self.asking()
        if not self.is_revealed:
            return [title(self.step), *self.situation(), *asking, self.onward]
        answer = card(answer_line(self.problem)) if self.step.problem else None  # its solution is far below
        controls = chosen_controls(self.step, self.attempt.nodes)
        return [title(self.step), answer, self.onward, *asking, *self.afterwards(), *controls]


def _still(panel: Panel, row: Row) -> Panel:
    """The panel with nothing that moves, and nothing that a finger can press."""
    panel = frozen_panel(panel, row)
    if not is_flat(figure := panel.figure):
        return panel
    return replace(panel, figure=Figure(data=figure["data"], layout=figure["layout"] | {"meta": {}}))


@dataclass(frozen=True)
class _PhoneStep(OpenStep):
    shown: Shown

    @property
    def phase(self) -> Phase:
        return phase_of(ballot_id(self.lesson, self.number), self.shown["phases"])

    @property
    def is_revealed(self) -> bool:
        return self.phase["shows"] == "answer"

    @property
    def holds_back(self) -> bool:
        return self.step.has_answer and not self.is_revealed

    def view(self) -> View:
        view = replace(
            super().view(), name=VIEW, slots=(), uploads=(), reading_line=lambda settings, data: []
        )
        if self.holds_back:
            return replace(view, settings=[STEP], actions={}, link_keys=lambda settings: [])
        actions = {name: action for name, action in view.actions.items() if not name.startswith("lesson.")}
        return replace(view, actions=actions)

    def attempt(self, settings: Settings, data: Data) -> Attempt:
        return Attempt.fresh(self.step) if self.holds_back else super().attempt(settings, data)

    def showing(self, settings: Settings, data: Data) -> Showing:
        return Showing(is_presented=True, is_revealed=self.is_revealed)

    def tools_in_app(self, settings: Settings, data: Data) -> list[Node]:
        return _tools(self.lesson, self.number, self.shown)

    def _vote_box(self, attempt: Attempt) -> Node:
        ballot = ballot_of(self.lesson, self.number)
        if ballot is None:
            return None
        name = round_name(ballot["id"], self.phase["round"])
        options: list[Node] = [
            span(lead(letter_of(index)), *said(answer, attempt))
            for index, answer in enumerate(self.step.answers)
        ]
        options = options or [*ballot["choices"]]
        return VoteBox(
            kind="vote",
            children=options,
            round=name,
            is_open=name == open_round(self.shown),
            is_revealed=self.is_revealed,
            slider=ballot["setting"],
            label=ballot["label"],
        )

    def worked_card(self, attempt: Attempt, showing: Showing) -> WorkedCard:
        return _WorkedPhoneCard(attempt, Mark(), self._vote_box(attempt), is_revealed=self.is_revealed)

    def card(self, attempt: Attempt, showing: Showing) -> Card:
        if self.step.is_worked:
            return self.worked_card(attempt, showing)
        return _PhoneCard(attempt, self._vote_box(attempt), is_revealed=self.is_revealed)

    def scene(self, attempt: Attempt, showing: Showing) -> Scene:
        scene = replace(super().scene(attempt, showing), form="screen", held_back=())
        if not (self.holds_back or self.step.problem):
            return scene
        row = scene.row(attempt.settings[TAU])
        panels = [_still(panel, row) for panel in scene.panels]
        return replace(
            scene, panels=panels, sweep=None, controls=[frozen_node(node, row) for node in scene.controls]
        )


def _tools(lesson: Lesson, number: int, shown: Shown) -> list[Node]:
    """A phone that names no step follows the presenter."""

    def going_to(other: int) -> Patch:
        return Patch({STEP.name: other if other < shown["step"] else None}, replace=True)

    back = button("‹ Back", going_to(number - 1), id="previous_step", disabled=number == 1)
    if number == shown["step"]:
        return [back, span(f"Step {min(number, len(lesson.steps))} of {len(lesson.steps)}", tone="muted")]
    return [
        back,
        button("Next ›", going_to(number + 1), id="next_step"),
        button(
            f"Return to the class (step {shown['step']})", going_to(shown["step"]), id="return", primary=True
        ),
    ]


def _ending_view(lesson: Lesson, shown: Shown) -> View:
    words = [text(RULES_TITLE if lesson.rules else lesson.title, tone="title"), *rules_of(lesson)]
    return View(
        name=VIEW,
        title=lesson.title,
        screens=Screen(build=lambda settings, data: Scene(panels=[], areas=[], controls=words)),
        tools=lambda settings, data: _tools(lesson, shown["step"], shown),
        uses_points=lambda settings: False,
        place=f"{lesson.name}/{lesson.last_page}",
        link_keys=lambda settings: [],
    )


def phone_view(raw: RawSettings, shown: Shown | None) -> View:
    """The lecture's text stays out of the request's data, so that no action can hand it out."""
    if shown is None:
        raise KvizError("This class is not running now.")
    name, source = shown["lesson"], shown["source"]
    lesson = library.find_lesson(name, {} if source is None else {library.slot_of(name): source})
    wanted = raw.get(STEP.name)
    number = min(STEP.parse(wanted), shown["step"]) if STEP.accepts(wanted) else shown["step"]
    if number > len(lesson.steps):
        return _ending_view(lesson, shown)
    return _PhoneStep(lesson, number, shown).view()
