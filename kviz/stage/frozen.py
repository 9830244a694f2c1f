"""A panel as it is at one τ, so that it can stand beside panels that have another τ or another sweep."""

from dataclasses import replace
from typing import Any

from kviz.stage.frame import is_3d, is_flat
from kviz.stage.node_text import plain
from kviz.stage.protocol import Figure, Node, Panel, Trace
from kviz.stage.protocol.nodes import Latex
from kviz.stage.protocol.sweep import Row
from kviz.stage.still import live_3d, where_shown
from kviz.stage.typesetting import typeset


def frozen_panel(panel: Panel, row: Row) -> Panel:
    """`row` is the scene's at that τ. The copy has no controls."""
    figure = panel.figure
    if is_flat(figure):
        figure = Figure(data=[_frozen_trace(trace, row) for trace in figure["data"]], layout=figure["layout"])
    elif is_3d(figure):
        figure = _filled(live_3d(figure), row)
    headline, body = ([frozen_node(node, row) for node in nodes] for nodes in (panel.headline, panel.body))
    return replace(panel, figure=figure, headline=headline, body=body, menu=())


def _filled(value: Any, row: Row) -> Any:
    if isinstance(value, dict):
        return row[value["$"]] if "$" in value else {key: _filled(item, row) for key, item in value.items()}
    return [_filled(item, row) for item in value] if isinstance(value, list | tuple) else value


def _frozen_trace(trace: Trace, row: Row) -> Trace:
    made = _filled(trace, row)
    made["x"], made["y"] = where_shown(trace, made["x"], made["y"], row)
    made["meta"] = {"mark": made["meta"]["mark"]} if "mark" in made["meta"] else {}
    return made


def frozen_node(node: Node, row: Row) -> Node:
    """A copy whose numbers are text and whose formulas are set, without controls and hints to use them."""
    if node is None or isinstance(node, str):
        return node
    if not isinstance(node, dict):
        return [frozen_node(part, row) for part in node]
    if node["kind"] == "value":
        return plain(node, row)
    if node["kind"] == "switch":
        return frozen_node(node["children"][int(row[node["index"]["$"]])], row)
    if (
        "setting" in node
        or node.get("tone") == "hint"
        or node["kind"] in ("button", "upload", "menu", "editor", "undo")
    ):
        return ""
    copy = node.copy()
    copy["children"] = [frozen_node(child, row) for child in node["children"]]
    if copy["kind"] == "math" and isinstance(copy["formula"], Latex):
        copy["formula"] = typeset(copy["formula"])
    elif copy["kind"] == "tile":
        copy["label"] = frozen_node(copy["label"], row)
    elif copy["kind"] == "table":
        copy["header"] = [frozen_node(cell, row) for cell in copy["header"]]
        copy["rows"] = [[frozen_node(cell, row) for cell in cells] for cells in copy["rows"]]
    return copy
