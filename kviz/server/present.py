"""Presenter mode, and hiding or enlarging any panel or control. All of it is kept in the link."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import button
from kviz.stage.layout import laid_out
from kviz.stage.nodes import grid, heading, span
from kviz.stage.still import FOLLOWING, still
from kviz.stage.view import Event, Node, Panel, Patch, Scene

PRESENT = Setting("present", "Present", False, "Large type and thick marks.")
HIDE = Setting("hide", "hidden", "", "The panels and controls that are hidden.", max_length=1000)
LARGE = Setting("large", "enlarged", "", "The panels and controls that are enlarged.", max_length=1000)
PRESENT_SETTINGS = (PRESENT, HIDE, LARGE)


def _listed(settings: Settings, name: str) -> list[str]:
    return list(filter(None, settings[name].split(",")))


def switch_listed(event: Event, settings: Settings, data: Data) -> Patch:
    """Add a panel or control to the hidden or the enlarged ones, or take it out."""
    setting, name = event.value
    names = _listed(settings, setting)
    return Patch({setting: ",".join([n for n in names if n != name] if name in names else [*names, name])})


@lru_cache(maxsize=1024)
def _switch_buttons(name: str, hidden: bool, large: bool) -> tuple[Node, Node]:
    return button("Hide", "listed", ["hide", name], pressed=hidden), button(
        "Enlarge", "listed", ["large", name], pressed=large
    )


@lru_cache(maxsize=1024)
def _image_buttons(name: str) -> tuple[Node, ...]:
    return tuple(button(f"Save {form.upper()}", "image", [name, form]) for form in ("png", "svg"))


def _switches(name: str, settings: Settings) -> tuple[Node, Node]:
    """Every answer has dozens of these, so they are made once."""
    return _switch_buttons(name, name in settings["hide"].split(","), name in settings["large"].split(","))


def _panel_menu(panel: Panel, settings: Settings) -> list[Node]:
    return [*_switches(panel.name, settings), *_image_buttons(panel.name)]


def arrange(scene: Scene, settings: Settings) -> Scene:
    """A copy of the scene without its hidden panels, and with the enlarged ones in the main place."""
    hidden, large = _listed(settings, "hide"), _listed(settings, "large")
    kept = [panel for panel in scene.panels if panel.name not in hidden] or scene.panels
    panels = [replace(panel, menu=_panel_menu(panel, settings)) for panel in kept]
    for panel in panels:
        if panel.figure and "scene" in panel.figure["layout"]:  # 3-D: Plotly draws it, and reads tags in text
            panel.figure = still(panel.figure, FOLLOWING)
    status = () if "status" in hidden else scene.status
    return replace(laid_out(scene, panels, large), status=status, controls=())


def _control_name(control: Node) -> str | None:
    """A setting's control goes by the setting's name, and any other by its words."""
    if not isinstance(control, dict) or control["kind"] not in _NAMED:
        return None
    return control.get("setting") or control.get("slot") or _control_label(control).replace(",", "")[:24]


_NAMED = {"slider", "threshold", "choice", "toggle", "entry", "editor", "button", "upload", "menu"}


def _control_label(control: Node) -> str:
    words = "".join(part for part in control["children"] if isinstance(part, str))
    return control.get("label") or control.get("setting") or words


def _named_controls(controls: Sequence[Node]) -> Iterator[Node]:
    for control in controls:
        if _control_name(control):
            yield control
        elif isinstance(control, dict) and control["kind"] in ("row", "grid"):
            yield from _named_controls(control["children"])


def arrange_controls(controls: Sequence[Node], settings: Settings) -> list[Node]:
    hidden, large = _listed(settings, "hide"), _listed(settings, "large")
    if "controls" in hidden:
        return []
    arranged = []
    for control in filter(None, controls):
        name = _control_name(control)
        if name in large:
            control = control | {"large": True}
        elif isinstance(control, dict) and control["kind"] in ("row", "grid"):
            control = control | {"children": arrange_controls(control["children"], settings)}
        if name not in hidden:
            arranged.append(control)
    return arranged


def layout_menu(scene: Scene | None, controls: Sequence[Node], settings: Settings) -> list[Node]:
    def rows(items: list[tuple[str, str]]) -> Node:
        return grid(
            "1fr auto auto", *(n for name, label in items for n in (span(label), *_switches(name, settings)))
        )

    panels = [(panel.name, panel.title or panel.name) for panel in (scene.panels if scene else ())]
    named = [(str(_control_name(c)), _control_label(c)) for c in _named_controls(controls)]
    whole = [
        button(label, "listed", ["hide", name], pressed=name in _listed(settings, "hide"))
        for name, label in (("controls", "Hide all controls"), ("status", "Hide the sentence"))
    ]
    return [
        grid(3, button("Show everything", Patch({"hide": None, "large": None})), *whole),
        heading("Panels"),
        rows(panels),
        heading("Controls"),
        rows(named),
    ]
