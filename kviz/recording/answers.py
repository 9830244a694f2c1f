"""Turns scenes into a recorded answer, with only the controls that work without a server."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kviz.data.wording import listed, quoted
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import TAU
from kviz.recording.grids import Grid
from kviz.stage.frame import is_3d
from kviz.stage.node_text import elements, setting_of
from kviz.stage.nodes import present, text
from kviz.stage.protocol import Element, Node, Panel, Patch, Reply, Scene
from kviz.stage.protocol.nodes import Button
from kviz.stage.protocol.recording import RecordedAnswer, Variant
from kviz.stage.still import live_3d
from kviz.stage.wire import pack

PatchFinder = Callable[[Button], Patch | None]  # what a button does in a recording, if it can do anything
_POSITIONAL = ("switch", "lookup", "fraction", "grid", "answer")  # their children must keep their places


def stays_on_grid(grid: Grid, patch: Patch | None) -> bool:
    """Whether a patch only moves τ and the recorded controls."""
    if patch is None or patch != Patch(patch.settings, message=patch.message):
        return False
    return all(name == TAU.name or grid.holds(name, value) for name, value in patch.settings.items())


def usable(node: Node, grid: Grid, find_patch: PatchFinder) -> Node:
    """A copy without the controls that a recording cannot serve."""
    if node is None or isinstance(node, str):
        return node
    if not isinstance(node, dict):
        return [usable(part, grid, find_patch) for part in node]
    if node["kind"] == "button":
        patch = find_patch(node)
        return {**node, "patch": patch} if patch else None
    if not _can_work(node, grid):
        return None
    copy = node.copy()
    children = [usable(child, grid, find_patch) for child in node["children"]]
    copy["children"] = (
        [child or "" for child in children] if node["kind"] in _POSITIONAL else present(children)
    )
    if copy["kind"] == "table":
        copy["rows"] = [[usable(cell, grid, find_patch) for cell in cells] for cells in copy["rows"]]
        copy.pop("pick", None)
    elif copy["kind"] == "choice":
        copy.pop("action", None)
    is_emptied = node["kind"] in ("row", "menu", "segments") and not copy["children"]
    return None if is_emptied else copy


def _can_work(node: Element, grid: Grid) -> bool:
    name = node["setting"] if node["kind"] == "twin" else setting_of(node)
    return node["kind"] != "upload" and (name in (None, TAU.name) or grid.holds(str(name), None))


def grid_note(grid: Grid, controls: Node) -> Node:
    """States the grid of the sliders that are on screen."""
    labels = {
        node["setting"]: node.get("title") or node["label"]
        for node in elements(controls)
        if node["kind"] == "slider"
    }
    counts = [
        f"{len(a['values'])} values of {quoted(labels[a['setting']])}"
        for a in grid.axes
        if a["setting"] in labels
    ]
    return text(f"This page has pictures for {listed(counts)}.", tone="muted") if counts else None


class AnswerWriter:
    def __init__(self, settings: Settings, grid: Grid, find_patch: PatchFinder) -> None:
        self.settings, self.grid, self.find_patch = settings, grid, find_patch
        self.parts: list[Any] = []
        self.variants: list[Variant] = []
        self._sources: list[object] = []

    def _share(self, source: object, make: Callable[[], Any]) -> int:
        """The position of the part that is made from this very object."""
        for position, other in enumerate(self._sources):
            if other is source:
                return position
        self._sources.append(source)
        self.parts.append(make())
        return len(self.parts) - 1

    def _panel(self, panel: Panel) -> int:
        def make() -> Panel:
            headline, body = (
                usable(nodes, self.grid, self.find_patch) for nodes in (panel.headline, panel.body)
            )
            figure = live_3d(panel.figure) if is_3d(panel.figure) else panel.figure
            return replace(
                panel, figure=figure, headline=[headline], body=[body] if panel.body else (), menu=()
            )

        return self._share(panel, make)

    def add(
        self,
        scene: Scene,
        reply: Reply,
        tools: Sequence[Node],
        *,
        switches: Mapping[str, bool] | None = None,
        slots: Mapping[str, Any] | None = None,
    ) -> None:
        """Adds the reply for one state. The tools, and the nodes of `reply`, must have been through `usable`."""
        status = [usable(scene.status, self.grid, self.find_patch)] if scene.status else []
        variant = Variant(
            switches=switches or {},
            slots=slots or {},
            reply={**reply, "scene": replace(scene, panels=(), status=status, controls=())},
            panels=[self._panel(panel) for panel in scene.panels],
            tools=self._share(tools, lambda: tools),
        )
        self.variants.append(variant)

    def content(self, *, is_exact: bool) -> bytes:
        answer = RecordedAnswer(settings=self.settings.by_name, parts=self.parts, variants=self.variants)
        return zlib.compress(pack(answer, packing="exact" if is_exact else "rounded"), 5)
