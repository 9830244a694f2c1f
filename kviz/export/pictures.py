"""A panel as one Plotly figure that stands alone, with the numbers and words of its card."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from kviz.stage.frame import Figure, axis, figure
from kviz.stage.nodes import plain
from kviz.stage.still import still
from kviz.stage.traces import labels
from kviz.stage.view import Node, Panel

WIDTH, HEIGHT, LINE_HEIGHT = 900, 720, 34
LINE_LENGTH = 100  # characters
MAX_LINES = 80
_CONTROLS = {"menu", "button", "upload", "undo", "slider", "threshold", "choice", "toggle", "entry", "editor"}


def _words(nodes: Sequence[Node], row: dict[str, Any]) -> str:
    kept = [node for node in nodes if not (isinstance(node, dict) and node["kind"] in _CONTROLS)]
    return " ".join(plain(kept, row).split())


def _lines(nodes: Sequence[Node], row: dict[str, Any]) -> Iterator[list[str]]:
    """A body as lines of cells: one cell for a paragraph's line, and several for a table's or a grid's."""
    for node in filter(None, nodes):
        kind = node["kind"] if isinstance(node, dict) else "text"
        if kind == "table":
            yield from ([_words([cell], row) for cell in cells] for cells in (node["header"], *node["rows"]))
        elif kind == "grid":
            sizes, cells = node["columns"], [_words([cell], row) for cell in node["children"]]
            count = int(sizes[len("repeat(") :].split(",")[0]) if "repeat" in sizes else len(sizes.split())
            yield from (cells[start : start + count] for start in range(0, len(cells), count))
        elif kind == "stack":
            yield from _lines(node["children"], row)
        else:
            yield from ([line] for line in textwrap.wrap(_words([node], row), LINE_LENGTH))


def _written(lines: list[list[str]]) -> Figure:
    """Lines of cells, set out as text on a blank plot."""
    places: list[tuple[float, float, str]] = []
    top = 0.0
    for cells in lines[:MAX_LINES]:
        wrapped = [textwrap.wrap(cell, LINE_LENGTH // len(cells), break_long_words=False) for cell in cells]
        for column, parts in enumerate(wrapped):
            places += [((column + 0.5) / len(cells), top + 0.6 * k, part) for k, part in enumerate(parts)]
        top += 0.4 + 0.6 * max(map(len, wrapped), default=0)
    xs, ys, texts = ([place[k] for place in places] for k in range(3))
    return figure(
        [labels(xs, ys, texts, size=16)], axis("", (0, 1), visible=False), axis("", (top, -1), visible=False)
    )


def standalone(panel: Panel, row: dict[str, Any]) -> Figure:
    """At the sweep's `row`. A panel of numbers alone becomes a figure of text."""
    lines = list(_lines(panel.body, row))
    notes = [
        _words(panel.headline, row),
        *([",  ".join(cells) for cells in lines[:3]] if panel.figure else []),
    ]
    picture = still(panel.figure or _written(lines), row, panel.caption, [note for note in notes if note])
    layout = picture["layout"]
    height = HEIGHT if panel.figure else 160 + int(LINE_HEIGHT * layout["yaxis"]["range"][0])
    layout |= {"width": WIDTH, "height": height}
    return picture
