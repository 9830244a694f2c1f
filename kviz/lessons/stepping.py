"""One step of a lesson, as a view: the step's real view, with the lesson's card in place of its controls."""

from dataclasses import dataclass, replace

from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.lessons import library, progress
from kviz.lessons.attempt import Attempt, solution, step_settings
from kviz.lessons.card import Card, chosen_controls, title
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.places import LESSON, STEP, TO_CONTENTS, going_to
from kviz.lessons.progress import Mark
from kviz.lessons.reading import naming_step
from kviz.stage.controls import button
from kviz.stage.layout import laid_out
from kviz.stage.nodes import strong, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.view import Action, View
from kviz.topics.registry import get_view


@dataclass(frozen=True)
class OpenStep:
    lesson: Lesson
    number: int

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    def view(self) -> View:
        with naming_step(self.number, self.step.title):
            real, own = get_view(self.step.view), step_settings(self.step)
        actions: dict[str, Action] = {
            "lesson.answer": self.answer,
            "lesson.check": self.check,
            "lesson.solve": self.solve,
            "lesson.restart": self.restart,
            "lesson.go": self.go,
        }

        def link_keys(settings: Settings) -> list[str]:
            return ["lesson", "step", *(s.name for s in own if settings[s] != s.default)]

        return View(
            name="lessons",
            title="Lessons",
            build=self.build,
            controls=lambda *_: (),
            settings=[LESSON, STEP, *own],
            actions={name: self._staying(action) for name, action in real.actions.items()} | actions,
            slots=[*real.slots, library.slot_of(self.lesson.name)],
            uploads=real.uploads,
            place=f"{self.lesson.name}/{self.number}",
            tools=self.tools,
            link_keys=link_keys,
        )

    def _staying(self, action: Action) -> Action:
        """A demonstration forgets every other setting, but must not forget which step is open."""

        def act(event: Event, settings: Settings, data: Data) -> Patch:
            patch = action(event, settings, data)
            here = going_to(self.lesson, self.number).settings
            return replace(patch, settings={**patch.settings, **here}) if patch.replace else patch

        return act

    def build(self, settings: Settings, data: Data) -> Scene:
        """A problem takes the panels' place here, so that the controls that may cure it stay on screen."""
        attempt, mark = self.attempt(settings, data), self.mark(data)
        shown = (self.step.answers and mark.answer is None and self.step.first_panels) or self.step.panels
        try:
            with naming_step(self.number, self.step.title):
                card = Card(attempt, self.number, mark, self.onward())
                nodes, scene = card.nodes(), laid_out(attempt.scene, attempt.panels(shown))
        except KvizError as error:
            body = [
                text(str(error), tone="large"),
                text("“Start again” restores this step's original settings."),
            ]
            controls = [title(self.step), *chosen_controls(self.step, attempt.own_controls)]
            return Scene(
                panels=[Panel(name="problem", title="Nothing to show", body=body)],
                areas=["problem"],
                controls=controls,
            )
        return replace(scene, sweep=card.sweep, status=(), controls=nodes)

    def attempt(self, settings: Settings, data: Data) -> Attempt:
        own = {slot: value for slot, value in data.items() if not slot.startswith(KEPT_PREFIX)}
        return Attempt(self.step, settings.changed({DETAIL.name: True}), own)  # a step may use any panel

    def mark(self, data: Data) -> Mark:
        return progress.mark_of(data, self.lesson, self.number)

    def onward(self) -> Node:
        if self.number == len(self.lesson.steps):
            return button("Finish the lesson", TO_CONTENTS, primary=True)
        return button("Next step", "lesson.go", self.number + 1, primary=True)

    def tools(self, settings: Settings, data: Data) -> list[Node]:
        done = progress.finished(data, self.lesson)
        steps = [
            button(
                f"{n} ✓" if done[n - 1] else str(n), "lesson.go", n, help=step.title, pressed=n == self.number
            )
            for n, step in enumerate(self.lesson.steps, 1)
        ]
        again = button(
            "↻ Start again", "lesson.restart", help="Restore this step's settings, and ask its question again"
        )
        return [
            button("‹ All lessons", TO_CONTENTS),
            strong(f"\u00a0{self.lesson.title}\u00a0"),
            *steps,
            again,
        ]

    def go(self, event: Event, settings: Settings, data: Data) -> Patch:
        return going_to(self.lesson, event.value)

    def answer(self, event: Event, settings: Settings, data: Data) -> Patch:
        """An answer names its step, because the card on screen may be an earlier one than the settings say.

        A question with nothing to try is explained at once.
        """
        number, answer = event.value if isinstance(event.value, list | tuple) else (self.number, event.value)
        done = progress.mark_of(data, self.lesson, number).done or not self.lesson.steps[number - 1].goals
        return Patch(data=progress.marked(self.lesson, number, Mark(answer, done)))

    def check(self, event: Event, settings: Settings, data: Data) -> Patch:
        if not self.attempt(settings, data).solved:
            raise KvizError("Not yet. Meet every goal first.")
        return Patch(data=progress.marked(self.lesson, self.number, self.mark(data)._replace(done=True)))

    def solve(self, event: Event, settings: Settings, data: Data) -> Patch:
        start, end = going_to(self.lesson, self.number), solution(self.step)
        changed = {s.name: end.settings[s] for s in step_settings(self.step)}
        return replace(start, settings={**start.settings, **changed}, data=end.data)

    def restart(self, event: Event, settings: Settings, data: Data) -> Patch:
        """The question is asked again, and a tick that was earned stays."""
        mark = Mark(answer=None, done=self.mark(data).done)
        return replace(
            going_to(self.lesson, self.number), data=progress.marked(self.lesson, self.number, mark)
        )
