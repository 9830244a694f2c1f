"""Presenter mode, and hiding or enlarging any panel or control. All of it is kept in the link."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from kviz.experiment.screen_settings import HIDE, LARGE
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import button, checkbox
from kviz.stage.frame import is_3d
from kviz.stage.layout import laid_out
from kviz.stage.node_text import elements, id_of, label_of, plain, setting_of
from kviz.stage.nodes import divider, grid, present
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.still import live_3d

_LISTS = {HIDE.name: HIDE, LARGE.name: LARGE}
_SHOW_ALL = button("Show all", Patch({HIDE.name: None, LARGE.name: None}), id="show_all")


def _listed(settings: Settings, setting: Setting[str]) -> list[str]:
    return [name for name in settings[setting].split(",") if name]


def switch_listed(event: Event, settings: Settings, data: Data) -> Patch:
    """Add a panel or control to the hidden or the enlarged ones, or take it out."""
    list_name, name = event.value
    names = _listed(settings, _LISTS[list_name])
    changed = [other for other in names if other != name] if name in names else [*names, name]
    return Patch({list_name: ",".join(changed)})


@lru_cache(maxsize=1024)
def _image_buttons(name: str) -> tuple[Node, ...]:
    return tuple(button(f"Save {form.upper()}", "image", [name, form]) for form in ("png", "svg"))


def _listing(setting: Setting[str], panels: Sequence[Panel], scene: Scene, settings: Settings) -> str:
    """A list with these panels in place of those that it had. Its controls stay."""
    names = {panel.name for panel in scene.panels}
    controls = [name for name in _listed(settings, setting) if name not in names]
    return ",".join([*controls, *(panel.name for panel in panels)])


def _for_stage(panel: Panel, scene: Scene, settings: Settings) -> Panel:
    others = [other for other in scene.panels if other is not panel]
    is_large = panel.name in _listed(settings, LARGE)
    resized = Patch({LARGE.name: _listing(LARGE, [] if is_large else [panel], scene, settings)})
    alone = Patch({HIDE.name: _listing(HIDE, others, scene, settings)})
    options = [
        button("Only this panel", alone, id="only_panel") if others else None,
        button("Normal size" if is_large else "Enlarge", resized, id="enlarge") if others else None,
        _SHOW_ALL if settings[HIDE] or settings[LARGE] else None,
        *_image_buttons(panel.name),
    ]
    return replace(panel, figure=live_3d(panel.figure) if is_3d(panel.figure) else panel.figure, menu=options)


def arrange(scene: Scene, settings: Settings) -> Scene:
    """A copy of the scene without its hidden panels, and with the enlarged ones filling the screen."""
    hidden = _listed(settings, HIDE)
    kept = [panel for panel in scene.panels if panel.name not in hidden] or scene.panels
    panels = (
        kept if scene.form in ("page", "paper") else [_for_stage(panel, scene, settings) for panel in kept]
    )
    status = () if "status" in hidden else scene.status
    return replace(laid_out(scene, panels, _listed(settings, LARGE)), status=status, controls=())


def arrange_controls(controls: Sequence[Node], settings: Settings) -> list[Node]:
    hidden, large = _listed(settings, HIDE), _listed(settings, LARGE)
    if "controls" in hidden:
        return []
    arranged: list[Node] = []
    for control in present(controls):
        if not isinstance(control, dict):
            arranged.append(control)
        elif (name := id_of(control)) not in hidden:
            copy = control.copy()
            if name in large:
                copy["large"] = True
            elif control["kind"] in ("row", "grid"):
                copy["children"] = arrange_controls(control["children"], settings)
            arranged.append(copy)
    return arranged


def layout_menu(scene: Scene | None, controls: Sequence[Node], settings: Settings) -> list[Node]:
    """A checklist of what is shown. A link can also hide a button or enlarge a control, by its id."""
    hidden = _listed(settings, HIDE)

    def box(name: str, label: str) -> Node:
        return checkbox(label, name not in hidden, "listed", [HIDE.name, name])

    panels = [box(panel.name, panel.title or panel.name) for panel in (scene.panels if scene else ())]
    labels = {
        name: plain(label_of(node)) or name for node in elements(controls) if (name := setting_of(node))
    }
    each_control = [box(name, label) for name, label in labels.items()]
    return [
        _SHOW_ALL,
        divider(),
        *panels,
        box("status", "The answer under the question"),
        divider(),
        box("controls", "Controls"),
        None if "controls" in hidden else grid(2, *each_control),
    ]
