"""One step of a lesson, as a view: the step's real view, with the lesson's card in place of its controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL, PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.lessons import library, navigation, progress
from kviz.lessons.attempt import Attempt, solution, step_settings, view_of
from kviz.lessons.card import Card, chosen_controls, title
from kviz.lessons.lesson import VARIANT, VARIANTS, Lesson, Step
from kviz.lessons.lesson_file import naming_step, step_with_fault
from kviz.lessons.places import LESSON, REVEAL, START_CLASS, STEP, TO_CONTENTS, going_to, going_to_edit
from kviz.lessons.progress import Mark
from kviz.lessons.slide import Slide
from kviz.lessons.worked_step import WRONG, WorkedCard
from kviz.practice.showing import problem_scene
from kviz.shared_panels.reading_line import reading_line
from kviz.stage.controls import button
from kviz.stage.layout import laid_out
from kviz.stage.nodes import lookup, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.protocol.messages import Form
from kviz.stage.protocol.work import FromStep
from kviz.stage.screen import Screen
from kviz.stage.typesetting import check_amount
from kviz.stage.view import Action, View


def reveal_button(revealing: Patch, *, keys: Sequence[str] = (), primary: bool = True) -> Node:
    return button(
        "Reveal the answer",
        revealing,
        id="reveal",
        keys=["r", *keys],
        help="Or press R",
        primary=primary,
        once=True,
    )


class Showing(NamedTuple):
    """All that decides how an attempt is shown: to a student with this mark, or to a class."""

    mark: Mark = Mark()
    is_presented: bool = False
    is_revealed: bool = False

    @property
    def form(self) -> Form:
        return "slide" if self.is_presented else "screen"

    def holds_back(self, step: Step) -> bool:
        """Whether the step's answer is still hidden."""
        has_answered = self.mark.done if step.is_worked else self.mark.answer is not None
        return step.has_answer and not (self.is_revealed if self.is_presented else has_answered)


@dataclass(frozen=True)
class OpenStep:
    lesson: Lesson
    number: int

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    def view(self) -> View:
        try:
            check_amount(self.step.formulas)
            real, own = view_of(self.step), step_settings(self.step)
        except KvizError as fault:
            steps = list(self.lesson.steps)
            steps[self.number - 1] = step_with_fault(self.step.title, fault)
            return replace(self, lesson=replace(self.lesson, steps=steps)).view()
        actions: dict[str, Action] = {
            "lesson.answer": self._answer,
            "lesson.check": self._check,
            "lesson.solve": lambda _, settings, data: self.solving(self.showing(settings, data)),
            "lesson.restart": lambda _, settings, data: self.restarting(self.mark(data)),
            "lesson.wander": self._wander,
        }

        def link_keys(settings: Settings) -> list[str]:
            return ["lesson", "step", *(s.name for s in (*own, REVEAL) if settings[s] != s.default)]

        return View(
            name="lessons",
            title="Lessons",
            screens=Screen(
                build=lambda settings, data: self.scene(
                    self.attempt(settings, data), self.showing(settings, data)
                )
            ),
            settings=[LESSON, STEP, REVEAL, *own],
            actions={name: self._staying(action) for name, action in real.actions.items()} | actions,
            slots=[*real.slots, library.slot_of(self.lesson.name)],
            uploads=real.uploads,
            reading_line=lambda settings, data: reading_line(real, settings, {**self.step.data, **data}),
            fixed={DETAIL.name: False},  # the card looks the same however the step was reached
            shows_work=False,
            place=f"{self.lesson.name}/{self.number}",
            tools=self.tools_in_app,
            link_keys=link_keys,
        )

    def _staying(self, action: Action) -> Action:
        """A demonstration forgets every other setting, but must not forget which step is open."""

        def act(event: Event, settings: Settings, data: Data) -> Patch:
            patch = action(event, settings, {**self.step.data, **data})
            here = going_to(self.lesson, self.number).settings
            return replace(patch, settings={**patch.settings, **here}) if patch.replace else patch

        return act

    def attempt(self, settings: Settings, data: Data) -> Attempt:
        own = {slot: value for slot, value in data.items() if not slot.startswith(KEPT_PREFIX)}
        if self.step.problem and VARIANT.accepts(
            drawn := data.get(progress.slot(self.step, progress.VARIANT))
        ):
            settings = settings.changed({VARIANT.name: VARIANT.parse(drawn)})
        return Attempt(self.step, settings, own)

    def mark(self, data: Data) -> Mark:
        return progress.mark_of(data, self.step)

    def showing(self, settings: Settings, data: Data) -> Showing:
        return Showing(self.mark(data), is_presented=settings[PRESENT], is_revealed=settings[REVEAL])

    def scene(self, attempt: Attempt, showing: Showing) -> Scene:
        """A problem takes the panels' place here, so that the controls that may cure it stay on screen."""
        step = self.step
        holds_back = showing.holds_back(step)
        if step.problem:
            worked = self.worked_card(attempt, showing)
            from_step = FromStep(
                lesson=self.lesson.name, number=self.number, step_id=step.id, for_editor=False
            )
            return replace(
                problem_scene(worked.problem, worked.nodes(), is_solved=not holds_back, from_step=from_step),
                form=showing.form,
                draws={} if showing.is_presented else {progress.slot(step, progress.VARIANT): VARIANTS},
            )
        try:
            with naming_step(self.number, step.title):
                card = self.card(attempt, showing)
                nodes, panels = (
                    card.nodes(),
                    attempt.panels((holds_back and step.first_panels) or step.panels),
                )
        except KvizError as error:
            body = [
                text(str(error), tone="large"),
                text("“Start again” restores this step's original settings."),
            ]
            return Scene(
                panels=[Panel(name="problem", title="Nothing to show", body=body)],
                areas=["problem"],
                controls=[title(step), *chosen_controls(step, attempt.own_controls)],
                form=showing.form,
            )
        return replace(
            laid_out(attempt.scene, panels),
            sweep=card.sweep,
            status=attempt.scene.status if step.status and not holds_back else (),
            controls=nodes,
            form=showing.form,
        )

    def worked_card(self, attempt: Attempt, showing: Showing) -> WorkedCard:
        if showing.is_presented:
            return WorkedCard(attempt, showing.mark, self.reveal_button(), is_revealed=showing.is_revealed)
        return WorkedCard(attempt, showing.mark, self._onward())

    def card(self, attempt: Attempt, showing: Showing) -> Card:
        if self.step.is_worked:
            return self.worked_card(attempt, showing)
        if showing.is_presented:
            return Slide(attempt, is_revealed=showing.is_revealed, onward=self.reveal_button())
        return Card(attempt, showing.mark, self._onward())

    def reveal_button(self) -> Node:
        return reveal_button(Patch({REVEAL.name: True}))

    def _onward(self) -> Node:
        """A step that asks nothing is done when the student goes on."""
        is_last, has_ending = self.number == len(self.lesson.steps), self.number < self.lesson.last_page
        patch = going_to(self.lesson, self.number + 1) if has_ending else TO_CONTENTS
        if not self.step.asks:
            patch = replace(patch, data=self._marked(Mark(done=True)))
        kind = "lecture" if self.lesson.is_lecture else "lesson"
        onward = button(f"Finish the {kind}" if is_last else "Next step", patch, id="onward", primary=True)
        if not self.step.asks:
            return onward
        back = button(
            "Back to my results", going_to(self.lesson, self.lesson.last_page), id="results", primary=True
        )
        return lookup(progress.slot(self.step, progress.AGAIN), [(True, back)], onward)

    def tools(self, *, is_presented: bool) -> list[Node]:
        tools_of = navigation.slide_tools if is_presented else navigation.study_tools
        return tools_of(self.lesson, self.number)

    def tools_in_app(self, settings: Settings, data: Data) -> list[Node]:
        """After Exit, the lecture that is being written has a way back to its editor."""
        tools = self.tools(is_presented=settings[PRESENT])
        if settings[PRESENT]:
            hint = "Phones join by a code, follow the steps and vote"
            return [*tools[:-1], button("Start a class", START_CLASS, help=hint, once=True), tools[-1]]
        if data.get(library.DRAFT_SLOT) != self.lesson.name:
            return tools
        editing = going_to_edit(self.lesson.name, self.number)
        return [*tools, button("Edit this step", editing, id="edit_step", primary=True)]

    def _marked(self, mark: Mark) -> Data:
        return progress.marked(self.step, mark)

    def _reached(self, how: str) -> Data:
        return {progress.how_slot(self.step): how} if self.step.goals or self.step.is_worked else {}

    def answering(self, mark: Mark, answer: int) -> Patch:
        """A question with nothing to try is explained at once."""
        return Patch(
            data=self._marked(Mark(answer, done=mark.done or not self.step.goals)),
            first={} if mark.done else {progress.first_answer_slot(self.step): answer},
        )

    def finishing(self, mark: Mark) -> Patch:
        return Patch(data=self._marked(mark._replace(done=True)), first=self._reached(progress.ALONE))

    def solving(self, showing: Showing) -> Patch:
        start, end = going_to(self.lesson, self.number), solution(self.step)
        changed = {s.name: end.settings[s] for s in step_settings(self.step)}
        data, first = dict(end.data), dict[str, object]()
        if not (showing.is_presented or showing.mark.done):
            data[progress.slot(self.step, progress.AGAIN)] = None
            first |= self._reached(progress.SHOWN)
            if self.step.is_worked:
                data |= self._marked(Mark(done=True))
                first[progress.first_answer_slot(self.step)] = WRONG
        settings = {**start.settings, **changed, REVEAL.name: showing.is_revealed}
        return replace(start, settings=settings, data=data, first=first)

    def restarting(self, mark: Mark) -> Patch:
        """The question is asked again, and a result that was earned stays."""
        earned: dict[str, object] = {}
        if mark.done and mark.answer is not None:
            earned[progress.first_answer_slot(self.step)] = mark.answer  # the first release kept none
            if self.step.answers[mark.answer].right:
                earned[progress.slot(self.step, progress.WAS_RIGHT)] = True
        return replace(
            going_to(self.lesson, self.number), data=self._marked(Mark(None, mark.done)), first=earned
        )

    def _answer(self, event: Event, settings: Settings, data: Data) -> Patch:
        """An answer names its question, because the lesson or the open step may have changed since."""
        question_id, answer = event.value
        for number, step in enumerate(self.lesson.steps, 1):
            if step.question_id == question_id:
                return OpenStep(self.lesson, number).answering(progress.mark_of(data, step), answer)
        raise KvizError("That question has been changed, so your answer was not recorded. Read it again.")

    def _check(self, event: Event, settings: Settings, data: Data) -> Patch:
        if not self.attempt(settings, data).solved:
            raise KvizError("Not yet. Meet every goal first.")
        return self.finishing(self.mark(data))

    def _wander(self, event: Event, settings: Settings, data: Data) -> Patch:
        return navigation.to_full_tab(self.attempt(settings, data), self.lesson.name, self.number)
