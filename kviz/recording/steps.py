"""Records one step of a lesson: every point of its grid, for every state that a student or a lecturer can be in."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from kviz.data.wording import quoted
from kviz.experiment.screen_settings import DETAIL, PRESENT
from kviz.experiment.setting_types import SettingValue
from kviz.experiment.settings import TAU
from kviz.lessons import progress
from kviz.lessons.attempt import Attempt, find_control, solution, step_settings
from kviz.lessons.lesson import VARIANT, VARIANTS
from kviz.lessons.open_step import OpenStep, Showing
from kviz.lessons.places import LESSON, REVEAL, STEP
from kviz.recording.answers import AnswerWriter, grid_note, stays_on_grid, usable
from kviz.recording.grids import USUAL_ANSWERS, Grid, recordable
from kviz.shared_panels.reading_line import reading_line
from kviz.stage.controls import button
from kviz.stage.frame import is_flat
from kviz.stage.node_text import elements, label_of, plain
from kviz.stage.nodes import present, text
from kviz.stage.protocol import Node, Patch, Reply
from kviz.stage.protocol.nodes import Button
from kviz.stage.protocol.recording import GridAxis
from kviz.stage.wire import pack

SOLVED = "solved"  # an axis for a step whose solution needs more than its recorded controls
TAU_MOVED = "tau_moved"
STEP_BYTES, FEWEST_ANSWERS = 900_000, 12  # a step with large pictures has fewer values
_LESSON_SETTINGS = {LESSON.name, STEP.name, REVEAL.name, PRESENT.name}
_PRESENT_BUTTON = button(
    "Present", Patch({PRESENT.name: True}), id="present", help="Show this step to a class"
)


class StepRecorder:
    def __init__(self, opened: OpenStep, slider_values: int | None = None, *, is_alone: bool = False) -> None:
        """A step that `is_alone` has no other steps to lead to."""
        self.opened, self.step = opened, opened.step
        self.slider_values, self.is_alone = slider_values, is_alone
        self.start, self.end = Attempt.fresh(self.step), solution(self.step)

    @cached_property
    def _control_grid(self) -> Grid:
        if self.step.problem and not self.is_alone:
            slot = progress.slot(self.step, progress.VARIANT)
            return Grid([GridAxis(setting=VARIANT.name, values=list(range(VARIANTS)), start=0, slot=slot)])
        attempts = (self.start, self.end)
        offered = [find_control(attempt.nodes, name) for name in self.step.controls for attempt in attempts]
        panels = [panel for attempt in attempts for panel in attempt.panels(self.step.panels)]
        inside = elements([[panel.headline, panel.body] for panel in panels])
        controls = recordable([*filter(None, offered), *inside])
        picture = [self.start.panels(self.step.panels), self.start.scene.sweep]
        size = len(zlib.compress(pack(picture, packing="rounded")))
        answers = min(max(STEP_BYTES // size, FEWEST_ANSWERS), USUAL_ANSWERS)
        wanted = [attempt.settings for attempt in attempts]
        return Grid.of(controls, wanted, answers=answers, slider_values=self.slider_values)

    @cached_property
    def _solution_is_apart(self) -> bool:
        changed = [
            name for name, x in self.end.settings.by_name.items() if x != self.start.settings.by_name[name]
        ]
        return bool(self.end.data or set(changed) - {TAU.name, *self._control_grid.start})

    @cached_property
    def grid(self) -> Grid:
        apart = (
            [GridAxis(setting=SOLVED, values=[False, True], start=False)] if self._solution_is_apart else []
        )
        return Grid([*apart, *self._control_grid.axes])

    @cached_property
    def unrecorded(self) -> list[str]:
        """What the step offers in the app, and a recording cannot."""
        lost = []
        for name in self.step.controls:
            control = find_control(self.start.nodes, name) or find_control(self.end.nodes, name)
            if control and not usable(control, self.grid, self._patch_on_grid):
                lost.append(quoted(plain(label_of(control) or control["children"]) or name))
        if self._has_gestures():
            lost.append("dragging or clicking on points")
        return lost

    def _has_gestures(self) -> bool:
        figures = [panel.figure for panel in self.start.panels(self.step.panels) if is_flat(panel.figure)]
        has_handle = any(trace["meta"].get("handle") for figure in figures for trace in figure["data"])
        has_clicks = any(
            figure["layout"]["meta"].get(kind) for figure in figures for kind in ("plane", "pick")
        )
        is_free = any(name != TAU.name and not self.grid.holds(name, None) for name in self.step.free)
        return (has_handle or has_clicks) and (is_free or not self.step.asks)

    def _patch_on_grid(self, pressed: Button) -> Patch | None:
        """A button's patch, if the recording can follow it. One that solves the step leads to the solution."""
        step = self.step
        if len(step.press) == 1 and not step.solution and find_control([pressed], step.press[0]):
            reached = {name: self.end.settings.by_name[name] for name in self._control_grid.start}
            return Patch({**reached, SOLVED: self._solution_is_apart})
        return pressed["patch"] if stays_on_grid(self.grid, pressed.get("patch")) else None

    def _patch_for(self, showing: Showing, pressed: Button) -> Patch | None:
        """The patch that the server would send for this button, if the recording can follow it."""
        match pressed.get("action"), pressed.get("patch"):
            case "lesson.answer", _:
                return self.opened.answering(showing.mark, pressed["value"][1])
            case "lesson.check", _:
                return self.opened.finishing(showing.mark)
            case "lesson.restart", _:
                return self.opened.restarting(showing.mark)
            case "lesson.solve", _:
                return self._solving[showing]
            case None, Patch(replace=True) if self.is_alone:
                return None
            case None, Patch() as patch if patch.settings.keys() <= _LESSON_SETTINGS and not patch.goto:
                return patch
        return self._patch_on_grid(pressed)

    @cached_property
    def _showings(self) -> list[Showing]:
        reveals = (False, True) if self.step.has_answer else (False,)
        marks = progress.possible_marks(self.step) if self.step.asks else [progress.Mark()]
        return [*map(Showing, marks), *(Showing(is_presented=True, is_revealed=one) for one in reveals)]

    @cached_property
    def _solving(self) -> dict[Showing, Patch]:
        kept = {*_LESSON_SETTINGS, TAU.name, *self.grid.start}
        patches = {}
        for showing in self._showings:
            patch = self.opened.solving(showing)
            settings = {name: value for name, value in patch.settings.items() if name in kept}
            marks = {slot: value for slot, value in patch.data.items() if slot.startswith(progress.PREFIX)}
            patches[showing] = replace(
                patch, settings=settings | {SOLVED: self._solution_is_apart}, data=marks
            )
        return patches

    @cached_property
    def _tools(self) -> dict[Showing, Sequence[Node]]:
        """The tools for each showing. Equal lists are one object, so that they are stored once."""
        shared: dict[Showing, Sequence[Node]] = {}
        tools = {}
        for showing in self._showings:
            alike = Showing(progress.Mark(done=showing.mark.done), showing.is_presented)
            nodes = [
                *self.opened.tools(is_presented=alike.is_presented),
                None if alike.is_presented else _PRESENT_BUTTON,
            ]
            made = [usable(node, self.grid, partial(self._patch_for, alike)) for node in nodes]
            tools[showing] = shared.setdefault(alike, present(made))
        return tools

    def _notes(self, controls: Node) -> list[Node]:
        if not self.unrecorded:
            return [grid_note(self.grid, controls)]
        offer = " Press Show me to see the solution." if self.step.goals else ""
        lost = text(
            f"Only in the kviz app: {'; '.join(self.unrecorded)}.{offer}",
            tone="warn" if self._solution_is_apart else "muted",
        )
        return [lost, grid_note(self.grid, controls)]

    def _attempts(self, point: Mapping[str, SettingValue]) -> list[tuple[dict[str, bool], Attempt]]:
        """The attempt at this point, and a second with τ moved if that would leave the step's set-up."""
        base = self.end if point.get(SOLVED) else self.start
        moved = {name: value for name, value in point.items() if name != SOLVED}
        tau = self.start.settings[TAU]
        attempt = Attempt(
            self.step, base.settings.changed({**moved, TAU.name: tau}), base.data, origin=self.start
        )
        strayed = [({TAU_MOVED: True}, attempt.at_tau(tau + 1))] if self._tau_strays else []
        return [({}, attempt), *strayed]

    @cached_property
    def _tau_strays(self) -> bool:
        step = self.step
        shows_strays = bool(self.start.scene.sweep and (step.goals or step.explain or step.number))
        return shows_strays and TAU.name in self.start.at_tau(self.start.settings[TAU] + 1).strayed

    def record(self, point: Mapping[str, SettingValue]) -> bytes:
        attempts = self._attempts(point)
        shown = attempts[0][1].settings.only(DETAIL, *step_settings(self.step)).changed({DETAIL.name: False})
        writer = AnswerWriter(shown, self.grid, self._patch_on_grid)
        line = reading_line(self.start.view, attempts[0][1].settings, attempts[0][1].slots)
        reading = present(usable(part, self.grid, self._patch_on_grid) for part in line)
        for showing in self._showings:
            find_patch = partial(self._patch_for, showing)
            has_mark = showing.mark != progress.Mark()
            slots = progress.marked(self.step, showing.mark) if has_mark else {}
            chosen = {PRESENT.name: showing.is_presented, REVEAL.name: showing.is_revealed}
            for moved, attempt in attempts:
                scene = self.opened.scene(attempt, showing)
                controls = present(usable(node, self.grid, find_patch) for node in scene.controls)
                notes = [] if showing.holds_back(self.step) else self._notes(controls)
                switches = {name: True for name, is_on in chosen.items() if is_on} | moved
                reply = Reply(controls=present([*controls, *notes]), reading=reading)
                writer.add(scene, reply, self._tools[showing], switches=switches, slots=slots)
        return writer.content(is_exact=point == self.grid.start)
