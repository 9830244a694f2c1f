"""Finds the mistakes in a view that its types cannot show: names that lead nowhere."""

import re

import numpy as np

from kviz.experiment.screen_settings import PRESENT_SETTINGS
from kviz.experiment.settings import SHARED
from kviz.shell.reply import actions_of
from kviz.stage.frame import is_flat
from kviz.stage.node_text import elements, id_of, plain
from kviz.topics.registry import VIEWS

EVERY_SETTING = {
    setting.name
    for settings in (SHARED, PRESENT_SETTINGS, *(view.settings for view in VIEWS.values()))
    for setting in settings
}


def is_a_grid_of(scene):
    """Whether each panel has one rectangle of the scene's areas, and nothing else has any."""
    cells = np.array([row.split() for row in scene.areas])
    places = [np.argwhere(cells == panel.name) for panel in scene.panels]
    whole = all(len(place) and len(place) == np.prod(np.ptp(place, axis=0) + 1) for place in places)
    return whole and sum(map(len, places)) == (cells != ".").sum()


def _columns_named(item):
    if isinstance(item, dict):
        if "$" in item:
            yield item["$"]
        item = list(item.values())
    if isinstance(item, list | tuple):
        for part in item:
            yield from _columns_named(part)


def mistakes_in(view, settings, data, scene):
    tools = view.tools(settings, data) if view.tools else ()
    words = [[panel.headline, panel.body] for panel in scene.panels]
    controls = [view.controls(settings.changed({"detail": detail}), data) for detail in (True, False)]
    nodes = list(elements([controls, tools, scene.controls, scene.status, words]))
    figures = [panel.figure for panel in scene.panels if is_flat(panel.figure)]
    patches = [node["patch"] for node in nodes if "patch" in node]
    own_settings = {setting.name for setting in (*SHARED, *view.settings)}

    actions = [node.get(key) for node in nodes for key in ("action", "pick")]
    actions += [figure["layout"]["meta"].get(key) for figure in figures for key in ("plane", "pick")]
    actions += [trace["meta"].get("handle") for figure in figures for trace in figure["data"]]
    unknown = {
        "action": set(filter(None, actions)) - actions_of(view, address=None).keys(),
        "no id for": {plain(node) for node in nodes if node["kind"] == "button" and not id_of(node)},
        "id of a panel": {id_of(node) for node in nodes if node["kind"] in ("button", "menu")}
        & {panel.name for panel in scene.panels},
        "column": set(_columns_named([nodes, figures])) - scene.row(0).keys(),
        "control of": {node["setting"] for node in nodes if "setting" in node} - own_settings,
        "setting": {name for patch in patches if patch.goto != "lessons" for name in patch.settings}
        - EVERY_SETTING
        - own_settings,
        "view": {patch.goto for patch in patches if patch.goto} - VIEWS.keys() - {"lessons"},
        "form": {
            n["form"] for n in nodes if "form" in n and not re.fullmatch(r"\+?(d|\.\d+[fg%])", n["form"])
        },
    }
    found = [f"{kind} {name}" for kind, names in unknown.items() for name in sorted(names)]
    return found if is_a_grid_of(scene) else [*found, "areas"]
