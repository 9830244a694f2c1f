"""A screen: one question, with the panels and controls that answer it.

A screen opens simple, and More shows it in full. It is declared once: its controls mark what belongs to only one
of the two forms, and its scene names the panels of the simple form.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.stage.guide import Guide
from kviz.stage.protocol import Node, Scene


@dataclass(frozen=True, kw_only=True)
class Screen:
    """Its controls must not fail: they stay on screen while `build` reports a KvizError."""

    build: Callable[[Settings, Data], Scene]
    controls: Callable[[Settings, Data], Sequence[Node]] = lambda settings, data: ()
    guide: Guide | Callable[[Settings], Guide] | None = None


class Stages(NamedTuple):
    """The screens of a tab that has several: one for each option of the setting that chooses among them."""

    setting: Setting[str]
    screens: Mapping[str, Screen]
    examples: Mapping[str, Mapping[str, SettingValue]] = {}  # by stage: what it adds to the tab's example


class _Marked(list[Node]):
    """Nodes that belong to only one form of a screen."""

    def __init__(self, nodes: Iterable[Node], *, in_full: bool) -> None:
        super().__init__(nodes)
        self.in_full = in_full


def under_more(*nodes: Node) -> Node:
    """Mark nodes that only the full screen shows."""
    return _Marked(nodes, in_full=True)


def simple_only(*nodes: Node) -> Node:
    """Mark nodes that only the simple screen shows."""
    return _Marked(nodes, in_full=False)


def shown_nodes(nodes: Iterable[Node], *, in_full: bool) -> list[Node]:
    """The nodes of one form of a screen, at any depth."""
    shown: list[Node] = []
    for node in nodes:
        if isinstance(node, _Marked):
            shown += shown_nodes(node, in_full=in_full) if node.in_full == in_full else []
        elif isinstance(node, dict):
            copy = node.copy()
            copy["children"] = shown_nodes(node["children"], in_full=in_full)
            shown.append(copy)
        else:
            shown.append(shown_nodes(node, in_full=in_full) if isinstance(node, list) else node)
    return shown


def shown_scene(scene: Scene, *, in_full: bool) -> Scene:
    """One form of a scene. If the scene has two layouts, each form has only the panels that its own names."""
    if layout := scene.main_layout:
        if not in_full:
            scene = replace(scene, areas=layout.areas, columns=layout.columns, rows=layout.rows)
        named = {name for line in scene.areas for name in line.split()}
        scene = replace(scene, panels=[panel for panel in scene.panels if panel.name in named])
    panels = [
        replace(
            panel,
            headline=shown_nodes(panel.headline, in_full=in_full),
            body=shown_nodes(panel.body, in_full=in_full),
        )
        for panel in scene.panels
    ]
    status, controls = (shown_nodes(nodes, in_full=in_full) for nodes in (scene.status, scene.controls))
    return replace(scene, panels=panels, status=status, controls=controls, main_layout=None)
