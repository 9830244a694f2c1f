"""A step's view at some settings: what it shows, the numbers on it, and whether they meet the goals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import AnySetting, RawSettings, Settings, SettingValue
from kviz.experiment.settings import (
    EXPERIMENT_SETTINGS,
    TAU,
    resolve,
    resolve_strictly,
)
from kviz.experiment.userdata import Data
from kviz.lessons.conditions import Condition
from kviz.lessons.lesson import NO_PICTURE, VARIANT, Step
from kviz.lessons.migrations import retired_controls
from kviz.stage.controls import undo
from kviz.stage.node_text import elements, id_of, setting_of
from kviz.stage.protocol import Element, Event, Live, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import View
from kviz.topics.registry import get_view

START = "start."  # before a name: its value at the step's set-up
_ONLY_WORDS = View(
    name=NO_PICTURE,
    title="",
    screens=Screen(build=lambda settings, data: Scene(panels=[], areas=[])),
    uses_points=lambda settings: False,
)


class Readout(NamedTuple):
    """A number or a setting that a lesson can quote and test, and the form in which it is shown."""

    value: SettingValue | Live | None
    form: str = ".3f"


def _words_of(panels: Sequence[Panel]) -> list[Node]:
    return [[panel.headline, panel.body] for panel in panels]


def view_of(step: Step) -> View:
    if step.problem:
        return replace(_ONLY_WORDS, settings=[VARIANT])
    return get_view(step.view) if step.has_picture else _ONLY_WORDS


def step_settings(step: Step, changes: RawSettings | None = None) -> list[AnySetting]:
    """Every setting that shapes the step's picture, with the set-up, then `changes`, as its default."""
    view, given = view_of(step), {**step.setup, **(changes or {})}
    known = {s.name: s for s in (*EXPERIMENT_SETTINGS, *view.settings)}
    for name in given:
        if name not in known:
            raise KvizError(f"{view.name} has no setting {quoted(name)}. It has {', '.join(known)}.")
    values = resolve_strictly(given, view.settings)
    return [replace(setting, default=values[setting]) for setting in known.values()]


@dataclass(frozen=True)
class Attempt:
    """A view may show a number in some states only. In the others it is undefined or, if `strict`, a fault."""

    step: Step
    settings: Settings
    data: Data
    strict: bool = False
    # These spare work that has been done: the attempt at the set-up, and one that differs only in τ.
    origin: "Attempt | None" = None
    same_picture: "Attempt | None" = None

    @classmethod
    def fresh(cls, step: Step, changes: RawSettings | None = None) -> "Attempt":
        return cls(step, resolve({}, step_settings(step, changes))[0], {})

    @cached_property
    def start(self) -> "Attempt":
        return self.origin or replace(Attempt.fresh(self.step), strict=self.strict)

    @property
    def view(self) -> View:
        return view_of(self.step)

    @property
    def slots(self) -> Data:
        """The step's own data, with the student's changes."""
        return {**self.step.data, **self.data}

    @cached_property
    def scene(self) -> Scene:
        if self.same_picture:
            return self.same_picture.scene
        return self.view.build(self.settings.changed({DETAIL.name: not self.step.simple}), self.slots)

    @cached_property
    def own_controls(self) -> list[Element]:
        """Those that the view offers even when it cannot be built."""
        view, settings = self.view, self.settings.changed({DETAIL.name: not self.step.simple})
        in_full = settings.changed({DETAIL.name: True})
        made = [
            view.controls(settings, self.slots) if self.step.simple else None,
            view.controls(in_full, self.slots),
            view.shown_tools(in_full, self.slots),
            view.demonstrations,
        ]
        return [self._with_step_text(node) for node in elements([made, undo(), retired_controls(view.name)])]

    def _with_step_text(self, node: Element) -> Element:
        if node["kind"] == "editor" and isinstance(text := self.step.data.get(node["slot"]), str):
            return {**node, "default": text}
        return node

    @cached_property
    def nodes(self) -> list[Element]:
        """All that the whole view shows, whether or not the step does. A step offers no menu or upload."""
        scene = self.scene
        shown = [
            *elements([_words_of(scene.panels), scene.status, scene.controls, scene.held_back]),
            *self.own_controls,
        ]
        return [node for node in shown if node["kind"] not in ("menu", "upload")]

    def panels(self, names: Sequence[str]) -> list[Panel]:
        """Those of these names or, if there are none, all."""
        found = {panel.name: panel for panel in self.scene.panels}
        return [found[name] for name in names if name in found] or list(self.scene.panels)

    @cached_property
    def readouts(self) -> dict[str, Readout]:
        """By name. The screen's own numbers come before the sweep's, and settings last."""
        found = {
            name: Readout(x, "d" if type(x) is int else ".3g") for name, x in self.settings.by_name.items()
        }
        if sweep := self.scene.sweep:
            for name, column in sweep.columns.items():
                found[name] = Readout(sweep.at(name), ".3f" if np.asarray(column).dtype.kind == "f" else "d")
        for node in reversed(self.nodes):
            if node["kind"] == "value" and (metric := node.get("metric")):
                found[metric] = found[node.get("alias") or metric] = Readout(node.get("value"), node["form"])
        return found

    def readout(self, name: str) -> Readout:
        if name.startswith(START):
            name = name.removeprefix(START)
            return Readout(self.start.now(name), self.start._own_readout(name).form)
        return self._own_readout(name)

    @cached_property
    def _in_full(self) -> "Attempt":
        return replace(self, step=replace(self.step, simple=False), same_picture=None)

    def _own_readout(self, name: str) -> Readout:
        """A step that shows the simple screen can also quote the numbers that are under More."""
        if self.step.simple and name not in self.readouts:
            return self._in_full._own_readout(name)
        if self.strict and name not in self.readouts:
            names = ", ".join(sorted(self.readouts.keys() - self.settings.by_name.keys()))
            raise KvizError(
                f"The view shows no number called {quoted(name)}. It shows {names or 'none'}. "
                f"To put the word itself in braces, write {{{{{name}}}}}."
            )
        return self.readouts.get(name, Readout(None))

    def now(self, name: str) -> SettingValue:
        found = self.readout(name).value
        if isinstance(found, dict):
            return self.scene.row(self.settings[TAU])[found["$"]]
        return np.nan if found is None else found

    def at_every_tau(self, name: str) -> Vector | SettingValue:
        """The sweep's whole column if the number follows τ, and otherwise the number."""
        found, sweep = self.readout(name).value, self.scene.sweep
        if sweep and isinstance(found, dict) and found["$"] in sweep.columns:
            return sweep.columns[found["$"]]
        return self.now(name)

    def meets(self, condition: Condition) -> bool:
        return bool(condition.holds(self.now))

    @cached_property
    def strayed(self) -> list[str]:
        """The settings and slots that differ from the set-up, although the step does not offer to change them."""
        step = self.step
        free: set[str | None] = {*step.controls, *step.free, *step.solution, VARIANT.name}
        free.update(map(setting_of, elements(_words_of(self.panels(step.panels)))))
        for name in step.controls:
            control = find_control(self.nodes, name)
            if control and control["kind"] == "button" and "patch" in control:
                free.update(control["patch"].settings)
        changed = [s.name for s in step_settings(step) if self.settings[s] != s.default]
        changed += [slot for slot in self.view.slots if slot in self.data]
        return [name for name in changed if name not in free]

    @property
    def solved(self) -> bool:
        return not self.strayed and all(map(self.meets, self.step.goals.values()))

    def at_tau(self, tau: float) -> "Attempt":
        return replace(self, settings=self.settings.changed({TAU.name: tau}), same_picture=self)

    def after(self, patch: Patch) -> "Attempt":
        raw, data = patch.applied_to(self.settings.by_name, self.data)
        settings = resolve(raw, step_settings(self.step))[0]
        return Attempt(self.step, settings, data)

    def pressing(self, id: str) -> "Attempt":
        button = find_control(self.nodes, id)
        if button is None or button["kind"] != "button":
            raise KvizError(f"The view has no button {quoted(id)} to press.")
        if "patch" in button:
            return self.after(button["patch"])
        if button["action"] not in self.view.actions:
            raise KvizError(f"A solution cannot press {quoted(id)}. Give the settings that it changes.")
        action = self.view.actions[button["action"]]
        return self.after(action(Event(value=button.get("value")), self.settings, self.slots))


def solution(step: Step) -> Attempt:
    attempt = Attempt.fresh(step, step.solution)
    for id in step.press:
        attempt = attempt.pressing(id)
    return attempt


def find_control(nodes: Sequence[Element], id: str) -> Element | None:
    """The first control with this id, or with one of several ids that are joined by |."""
    ids = id.split("|")
    return next((node for node in nodes if id_of(node) in ids), None)
