"""Presenter mode, and hiding or enlarging any panel or control. All of it is kept in the link."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kviz.figures.still import still
from kviz.settings import Setting, Settings
from kviz.userdata import Data
from kviz.views.controls import button
from kviz.views.nodes import grid, heading, span
from kviz.views.view import Event, Node, Panel, Patch, Scene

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


def _switches(name: str, settings: Settings) -> list[Node]:
    return [
        button(label, "listed", [setting, name], pressed=name in _listed(settings, setting))
        for label, setting in (("Hide", "hide"), ("Enlarge", "large"))
    ]


def _panel_menu(panel: Panel, settings: Settings) -> list[Node]:
    images = [button(f"Save {form.upper()}", "image", [panel.name, form]) for form in ("png", "svg")]
    return [*_switches(panel.name, settings), *(images if panel.figure else [])]


def arrange(scene: Scene, settings: Settings) -> Scene:
    """A copy of the scene without its hidden panels, and with the enlarged ones in the main place."""
    hidden, large = _listed(settings, "hide"), _listed(settings, "large")
    kept = [panel for panel in scene.panels if panel.name not in hidden] or scene.panels
    panels = [replace(panel, menu=_panel_menu(panel, settings)) for panel in kept]
    for panel in panels:
        if panel.figure and "scene" in panel.figure["layout"]:  # 3-D: Plotly draws it, and reads tags in text
            panel.figure = still(panel.figure, scene.row(settings["tau"]))
    status = () if "status" in hidden else scene.status
    names = [panel.name for panel in panels]
    main = [name for name in names if name in large]
    if not main and len(names) == len(scene.panels):
        return replace(scene, panels=panels, status=status, controls=())
    # A panel that was a band along the bottom, such as the score strip, stays one.
    last = set(scene.areas[-1].split())
    band = [name for name in names if last == {name} and name not in main and len(names) > 1]
    band = band if len(scene.areas) > 1 and last.isdisjoint(scene.areas[-2].split()) else []
    rest = [name for name in names if name not in main + band]
    if not main and len(rest) % 2:
        main, rest = rest[:1], rest[1:]
    height = 1 if len(rest) <= (1 if main else 2) else 3 if main and len(rest) in (3, 5, 6) else 2
    columns = [[name] * height for name in main]
    columns += [(rest[i : i + height] + [rest[-1]] * height)[:height] for i in range(0, len(rest), height)]
    areas = [" ".join(cells) for cells in zip(*columns, strict=True)] + [" ".join(band * len(columns))] * len(
        band
    )
    widths = [("2.6fr" if name in large else "1.4fr") if name in main else "1fr" for name, *_ in columns]
    rows = ["1fr"] * height + (scene.rows.split()[-1:] or ["1fr"]) * len(band)
    return Scene(panels, areas, " ".join(widths), " ".join(rows), scene.sweep, status)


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
        heading("Panels"), rows(panels), heading("Controls"), rows(named),
    ]  # fmt: skip
