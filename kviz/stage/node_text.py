"""Reads nodes back: their elements, their numbers and their text. Lessons, exports and tests need that."""

from collections.abc import Iterator

from kviz.experiment.userdata import Data
from kviz.stage.number_formats import formatted, tau_text
from kviz.stage.protocol import Element, Node
from kviz.stage.protocol.nodes import Value
from kviz.stage.protocol.sweep import Row


def elements(node: Node) -> Iterator[Element]:
    """Every element in a node, from the outside in."""
    if node is None or isinstance(node, str):
        return
    if not isinstance(node, dict):
        for part in node:
            yield from elements(part)
        return
    yield node
    if node["kind"] == "tile":
        yield from elements(node["label"])
    yield from elements(node["children"])
    if node["kind"] == "table":
        yield from elements([node["header"], node["rows"]])


def number_of(node: Value, row: Row) -> float | None:
    """The number that a value shows in the sweep's `row`."""
    number = node.get("value")
    return row[number["$"]] if isinstance(number, dict) else number


def _is_tau(node: Value) -> bool:
    number = node.get("value")
    return isinstance(number, dict) and number["$"] in ("tau", "tau_shown")


def plain(node: Node, row: Row | None = None, data: Data | None = None) -> str:
    """A node's text as the screen would give it, in the sweep's `row` and with these slots."""
    row = row or {}
    if node is None or isinstance(node, str):
        return node or ""
    if not isinstance(node, dict):
        return "".join(plain(part, row, data) for part in node)
    if node["kind"] == "switch":
        return plain(node["children"][int(row[node["index"]["$"]])], row, data)
    if node["kind"] == "lookup":
        kept = (data or {}).get(node["slot"])
        return plain(
            node["children"][node["values"].index(kept) if kept in node["values"] else -1], row, data
        )
    if node["kind"] in ("first_of", "tally"):
        shown = [words for child in node["children"] if (words := plain(child, row, data))]
        return str(len(shown)) if node["kind"] == "tally" else "".join(shown[:1])
    if node["kind"] == "answer":
        return plain(node["options"])
    if node["kind"] == "value":
        return tau_text(row) if _is_tau(node) else formatted(number_of(node, row), node["form"])
    if node["kind"] == "table":
        lines = [node["header"], *node["rows"]]
        return "\n".join("\t".join(plain(cell, row, data) for cell in cells) for cells in lines)
    joint = {"fraction": "/", "bullets": "\n", "numbered": "\n"}.get(node["kind"], "")
    words = joint.join(plain(part, row, data) for part in node["children"])
    label = plain(label_of(node), row)
    return f"{label} {words}" if label else words


def label_of(node: Element) -> Node:
    match node["kind"]:
        case "tile" | "menu" | "slider" | "threshold" | "choice" | "toggle" | "entry" | "editor":
            return node["label"]
    return None


def setting_of(node: Element) -> str | None:
    """The name of the setting, or of the data slot, that a control changes."""
    match node["kind"]:
        case "slider" | "threshold" | "choice" | "toggle" | "entry":
            return node["setting"]
        case "editor":
            return node["slot"]
    return None


def id_of(node: Element) -> str | None:
    """The name of a control or a menu in links and lesson files. It never depends on the caption.

    A button that was given no id takes its action's name and its value, as in "order.perfect".
    """
    if node["kind"] == "button" and "id" not in node and "action" in node:
        value = node.get("value")
        parts = value if isinstance(value, list | tuple) else [value]
        return ".".join([node["action"], *(str(part) for part in parts if isinstance(part, str | int))])
    if node["kind"] == "button" or node["kind"] == "menu":
        return node.get("id")
    if node["kind"] == "upload":
        return f"upload.{node['action']}"
    return "undo" if node["kind"] == "undo" else setting_of(node)
