"""A step's view at some settings: what it shows, the numbers on it, and whether they meet the goals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.settings import (
    DATA,
    GENERATOR_SETTINGS,
    MODEL_SETTINGS,
    TEST_SHARE,
    Setting,
    Settings,
    resolve,
)
from kviz.experiment.userdata import Data
from kviz.lessons.conditions import Condition
from kviz.lessons.lesson import Step
from kviz.stage.nodes import plain, value
from kviz.stage.sweep import at
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.registry import get_view

START = "start."  # before a name: its value at the step's set-up


def every_node(item: Any) -> Iterator[Node]:
    if isinstance(item, list | tuple):
        for part in item:
            yield from every_node(part)
    elif isinstance(item, dict):
        yield item
        yield from every_node([item.get(part) for part in ("label", "children", "header", "rows")])


def _words_of(panels: Sequence[Panel]) -> list[Node]:
    return [[panel.headline, panel.body] for panel in panels]


def step_settings(step: Step, changes: Settings | None = None) -> list[Setting]:
    """Every setting that shapes the step's picture, with the set-up, then `changes`, as its default."""
    view, given = get_view(step.view), {**step.setup, **(changes or {})}
    known = {s.name: s for s in (DATA, *GENERATOR_SETTINGS, TEST_SHARE, *MODEL_SETTINGS, *view.settings)}
    for name in given:
        if name not in known:
            raise KvizError(f"{view.name} has no setting {quoted(name)}. It has {', '.join(known)}.")
    values, notices = resolve(given, view.settings)
    if notices:
        raise KvizError(notices[0].rpartition(" Using ")[0])
    return [replace(setting, default=values[name]) for name, setting in known.items()]


@dataclass(frozen=True)
class Attempt:
    """A view may show a number in some states only. In the others it is undefined or, if `strict`, a fault."""

    step: Step
    settings: Settings
    data: Data
    strict: bool = False

    @classmethod
    def fresh(cls, step: Step, changes: Settings | None = None) -> "Attempt":
        return cls(step, resolve({}, step_settings(step, changes))[0], {})

    @cached_property
    def start(self) -> "Attempt":
        return replace(Attempt.fresh(self.step), strict=self.strict)

    @property
    def view(self) -> View:
        return get_view(self.step.view)

    @cached_property
    def scene(self) -> Scene:
        return self.view.build(self.settings, self.data)

    @cached_property
    def own_controls(self) -> list[Node]:
        """Those that the view offers even when it cannot be built."""
        tools = self.view.tools(self.settings, self.data) if self.view.tools else ()
        return list(every_node([self.view.controls(self.settings, self.data), tools]))

    @cached_property
    def nodes(self) -> list[Node]:
        """All that the whole view shows, whether or not the step does."""
        scene = self.scene
        return [*every_node([_words_of(scene.panels), scene.status, scene.controls]), *self.own_controls]

    def panels(self, names: Sequence[str]) -> list[Panel]:
        """Those of these names or, if there are none, all."""
        found = {panel.name: panel for panel in self.scene.panels}
        return [found[name] for name in names if name in found] or list(self.scene.panels)

    @cached_property
    def readouts(self) -> dict[str, Node]:
        """A value node for each name. The screen's own numbers come before the sweep's, and settings last."""
        sweep = self.scene.sweep
        found = {name: value(x, "d" if type(x) is int else ".3g") for name, x in self.settings.items()}
        for name, column in sweep.columns.items() if sweep else ():
            found[name] = value(at(name), ".3f" if np.asarray(column).dtype.kind == "f" else "d")
        shown = [node for node in self.nodes if "metric" in node]
        return found | {node["metric"]: value(node.get("value"), node["form"]) for node in reversed(shown)}

    def readout(self, name: str) -> Node:
        if name.startswith(START):
            name = name.removeprefix(START)
            return self.start._own_readout(name) | {"value": self.start.now(name)}
        return self._own_readout(name)

    def _own_readout(self, name: str) -> Node:
        if self.strict and name not in self.readouts:
            names = ", ".join(sorted(set(self.readouts) - set(self.settings)))
            raise KvizError(f"The view shows no number called {quoted(name)}. It shows {names or 'none'}.")
        return self.readouts.get(name) or value(None)

    def now(self, name: str) -> Any:
        found = self.readout(name).get("value", np.nan)
        return self.scene.row(self.settings["tau"])[found["$"]] if isinstance(found, dict) else found

    def at_every_tau(self, name: str) -> Any:
        """The sweep's whole column if the number follows τ, and otherwise the number."""
        found, sweep = self.readout(name).get("value"), self.scene.sweep
        live = sweep and isinstance(found, dict) and found["$"] in sweep.columns
        return sweep.columns[found["$"]] if sweep and live else self.now(name)

    def meets(self, condition: Condition) -> bool:
        return bool(condition.holds(self.now))

    @cached_property
    def strayed(self) -> list[str]:
        """The settings and slots that differ from the set-up, although the step does not offer to change them."""
        step = self.step
        free = {*step.controls, *step.free, *step.solution}
        free |= {node.get("setting") for node in every_node(_words_of(self.panels(step.panels)))}
        for button in filter(None, (find_control(self.nodes, name) for name in step.controls)):
            free |= set(button["patch"].settings) if "patch" in button else set()
        changed = [s.name for s in step_settings(step) if self.settings[s.name] != s.default]
        changed += [slot for slot in self.view.slots if slot in self.data]
        return [name for name in changed if name not in free]

    @property
    def solved(self) -> bool:
        return not self.strayed and all(map(self.meets, self.step.goals.values()))

    def after(self, patch: Patch) -> "Attempt":
        settings = resolve({**self.settings, **patch.settings}, step_settings(self.step))[0]
        data = {slot: held for slot, held in {**self.data, **patch.data}.items() if held is not None}
        return Attempt(self.step, settings, data)

    def pressing(self, label: str) -> "Attempt":
        button = find_control(self.nodes, label)
        if button is None or button["kind"] != "button":
            raise KvizError(f"The view has no button {quoted(label)} to press.")
        if "patch" in button:
            return self.after(button["patch"])
        if button["action"] not in self.view.actions:
            raise KvizError(f"A solution cannot press {quoted(label)}. Give the settings that it changes.")
        action = self.view.actions[button["action"]]
        return self.after(action(Event(button.get("value")), self.settings, self.data))


def solution(step: Step) -> Attempt:
    attempt = Attempt.fresh(step, step.solution)
    for label in step.press:
        attempt = attempt.pressing(label)
    return attempt


def control_name(node: Node) -> str | None:
    """A control goes by its setting or its slot, and a button by its words."""
    if node["kind"] == "button":
        return plain(node["children"])
    return "Undo" if node["kind"] == "undo" else node.get("setting") or node.get("slot")


def find_control(nodes: Sequence[Node], name: str) -> Node:
    """The start of a button's words will do."""
    named = [node for node in nodes if control_name(node) == name]
    begun = (node for node in nodes if node["kind"] == "button" and plain(node["children"]).startswith(name))
    return named[0] if named else next(begun, None)
