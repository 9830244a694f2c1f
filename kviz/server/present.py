"""Presenter mode, and hiding or enlarging any panel or control. All of it is kept in the link."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from kviz.experiment.screen_settings import HIDE, LARGE
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import button
from kviz.stage.frame import is_3d
from kviz.stage.layout import laid_out
from kviz.stage.nodes import grid, heading, present, span
from kviz.stage.protocol import Element, Event, Node, Panel, Patch, Scene
from kviz.stage.reading import label_of, plain, setting_of
from kviz.stage.still import live_3d

_LISTS = {HIDE.name: HIDE, LARGE.name: LARGE}
_LONGEST_NAME = 24


def _listed(settings: Settings, setting: Setting[str]) -> list[str]:
    return [name for name in settings[setting].split(",") if name]


def switch_listed(event: Event, settings: Settings, data: Data) -> Patch:
    """Add a panel or control to the hidden or the enlarged ones, or take it out."""
    list_name, name = event.value
    names = _listed(settings, _LISTS[list_name])
    changed = [other for other in names if other != name] if name in names else [*names, name]
    return Patch({list_name: ",".join(changed)})


@lru_cache(maxsize=1024)
def _switch_buttons(name: str, hidden: bool, large: bool) -> tuple[Node, Node]:
    """Every answer has dozens of these, so they are made once."""
    return (
        button("Hide", "listed", [HIDE.name, name], pressed=hidden),
        button("Enlarge", "listed", [LARGE.name, name], pressed=large),
    )


@lru_cache(maxsize=1024)
def _image_buttons(name: str) -> tuple[Node, ...]:
    return tuple(button(f"Save {form.upper()}", "image", [name, form]) for form in ("png", "svg"))


def _switches(name: str, settings: Settings) -> tuple[Node, Node]:
    return _switch_buttons(name, name in _listed(settings, HIDE), name in _listed(settings, LARGE))


def _for_stage(panel: Panel, settings: Settings) -> Panel:
    figure = live_3d(panel.figure) if is_3d(panel.figure) else panel.figure
    return replace(panel, figure=figure, menu=[*_switches(panel.name, settings), *_image_buttons(panel.name)])


def arrange(scene: Scene, settings: Settings) -> Scene:
    """A copy of the scene without its hidden panels, and with the enlarged ones in the main place."""
    hidden = _listed(settings, HIDE)
    kept = [panel for panel in scene.panels if panel.name not in hidden] or scene.panels
    panels = [_for_stage(panel, settings) for panel in kept]
    status = () if "status" in hidden else scene.status
    return replace(laid_out(scene, panels, _listed(settings, LARGE)), status=status, controls=())


def _control_name(control: Element) -> str | None:
    """A setting's control goes by the setting's name, and any other by its words."""
    if control["kind"] in ("button", "upload", "menu"):
        return _control_label(control).replace(",", "")[:_LONGEST_NAME]
    return setting_of(control)


def _control_label(control: Element) -> str:
    words = "".join(part for part in control["children"] if isinstance(part, str))
    return plain(label_of(control)) or setting_of(control) or words


def _named_controls(controls: Sequence[Node]) -> Iterator[tuple[str, str]]:
    """The name and the label of each control."""
    for control in controls:
        if not isinstance(control, dict):
            continue
        if name := _control_name(control):
            yield name, _control_label(control)
        elif control["kind"] in ("row", "grid"):
            yield from _named_controls(control["children"])


def arrange_controls(controls: Sequence[Node], settings: Settings) -> list[Node]:
    hidden, large = _listed(settings, HIDE), _listed(settings, LARGE)
    if "controls" in hidden:
        return []
    arranged: list[Node] = []
    for control in present(controls):
        if not isinstance(control, dict):
            arranged.append(control)
        elif (name := _control_name(control)) not in hidden:
            copy = control.copy()
            if name in large:
                copy["large"] = True
            elif control["kind"] in ("row", "grid"):
                copy["children"] = arrange_controls(control["children"], settings)
            arranged.append(copy)
    return arranged


def layout_menu(scene: Scene | None, controls: Sequence[Node], settings: Settings) -> list[Node]:
    def rows(items: Iterable[tuple[str, str]]) -> Node:
        cells = [cell for name, label in items for cell in (span(label), *_switches(name, settings))]
        return grid("1fr auto auto", *cells)

    panels = [(panel.name, panel.title or panel.name) for panel in (scene.panels if scene else ())]
    whole = [
        button(label, "listed", [HIDE.name, name], pressed=name in _listed(settings, HIDE))
        for name, label in (("controls", "Hide all controls"), ("status", "Hide the sentence"))
    ]
    return [
        grid(3, button("Show everything", Patch({HIDE.name: None, LARGE.name: None})), *whole),
        heading("Panels"),
        rows(panels),
        heading("Controls"),
        rows(_named_controls(controls)),
    ]
