"""A panel as one Plotly figure that stands alone, with the numbers and words of its card."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from kviz.data.wording import counted
from kviz.stage.frame import axis, figure
from kviz.stage.node_text import elements, plain
from kviz.stage.nodes import present
from kviz.stage.number_formats import tau_text
from kviz.stage.protocol import Figure, Node, Panel
from kviz.stage.protocol.nodes import Latex
from kviz.stage.protocol.sweep import Row
from kviz.stage.still import PlotlyFigure, still
from kviz.stage.traces import labels
from kviz.stage.typesetting import as_text

WIDTH, HEIGHT, LINE_HEIGHT = 900, 720, 34
LINE_LENGTH = 100  # characters
MAX_LINES = 80
MAX_NOTE_LINES = 8  # above a figure
# At the foot of the page, where a legend of several lines takes room from the plot and not from the title.
_LEGEND = {"orientation": "h", "yref": "container", "y": 0.01, "yanchor": "bottom"}
_CONTROLS = {"menu", "button", "upload", "undo", "slider", "threshold", "choice", "toggle", "entry", "editor"}


def _words(nodes: Sequence[Node], row: Row) -> str:
    kept = [node for node in nodes if not (isinstance(node, dict) and node["kind"] in _CONTROLS)]
    words = plain(kept, row)
    sources = {plain(node) for node in elements(kept) if node["kind"] == "math"}
    for source in sorted(sources, key=len, reverse=True):
        words = words.replace(source, as_text(Latex(source, is_displayed=False)))
    return " ".join(words.split())


def _lines(nodes: Sequence[Node], row: Row) -> Iterator[list[str]]:
    """A body as lines of cells: one cell for a paragraph's line, and several for a table's or a grid's."""
    for node in present(nodes):
        if not isinstance(node, dict):
            yield from _wrapped(node, row)
        elif node["kind"] == "table":
            yield from ([_words([cell], row) for cell in cells] for cells in (node["header"], *node["rows"]))
        elif node["kind"] == "grid":
            cells, count = [_words([cell], row) for cell in node["children"]], _column_count(node["columns"])
            yield from (cells[start : start + count] for start in range(0, len(cells), count))
        elif node["kind"] == "stack":
            yield from _lines(node["children"], row)
        else:
            yield from _wrapped(node, row)


def _wrapped(node: Node, row: Row) -> list[list[str]]:
    return [[line] for line in textwrap.wrap(_words([node], row), LINE_LENGTH)]


def _column_count(template: str) -> int:
    """The number of columns of a CSS `grid-template-columns`."""
    repeated = re.match(r"repeat\((\d+),", template)
    return int(repeated[1]) if repeated else len(template.split())


def _first(lines: list[list[str]], limit: int) -> list[list[str]]:
    """The first lines, and one that says how many are left out, if any are."""
    if len(lines) <= limit:
        return lines
    return [*lines[:limit], [f"This picture leaves out {counted(len(lines) - limit, 'line')}."]]


def _written(lines: list[list[str]]) -> Figure:
    """Lines of cells, set out as text on a blank plot."""
    places: list[tuple[float, float, str]] = []
    top = 0.0
    for cells in _first(lines, MAX_LINES):
        wrapped = [textwrap.wrap(cell, LINE_LENGTH // len(cells), break_long_words=False) for cell in cells]
        for column, parts in enumerate(wrapped):
            places += [((column + 0.5) / len(cells), top + 0.6 * k, part) for k, part in enumerate(parts)]
        top += 0.4 + 0.6 * max(map(len, wrapped), default=0)
    xs, ys = [x for x, _, _ in places], [y for _, y, _ in places]
    texts = [words for _, _, words in places]
    return figure(
        [labels(xs, ys, texts, size=16)], axis("", (0, 1), visible=False), axis("", (top, -1), visible=False)
    )


def _follows_tau(part: object) -> bool:
    """Whether anything in these nodes or this figure changes with τ."""
    if isinstance(part, dict):
        if part.get("kind") in _CONTROLS:
            return False
        return "$" in part or "when" in part or any(map(_follows_tau, part.values()))
    return isinstance(part, list | tuple) and any(map(_follows_tau, part))


def _threshold_note(row: Row) -> str:
    """τ as the screen gives it, so that typing it gives the same counts."""
    shown = tau_text(row)
    is_probability = row["tau_shown"] != row["tau"] and not shown.endswith("(score)")
    return f"threshold τ = {shown} (probability)" if is_probability else f"threshold τ = {shown}"


def standalone(panel: Panel, row: Row) -> PlotlyFigure:
    """The panel as a Plotly figure, at the sweep's `row`. A panel of numbers alone becomes a figure of text."""
    lines = list(_lines(panel.body, row))
    notes = [
        _words(panel.headline, row),
        *(
            [",  ".join(filter(None, cells)) for cells in _first(lines, MAX_NOTE_LINES)]
            if panel.figure
            else []
        ),
    ]
    if _follows_tau([panel.figure, panel.headline, panel.body]):
        notes.append(_threshold_note(row))
    wrapped = [line for note in notes for line in textwrap.wrap(note, LINE_LENGTH)]
    picture = still(panel.figure or _written(lines), row, panel.caption, wrapped)
    for trace in picture["data"]:
        if len(trace.get("name", "")) > LINE_LENGTH:
            trace["name"] = "<br>".join(textwrap.wrap(trace["name"], LINE_LENGTH, break_long_words=False))
    layout = picture["layout"]
    height = HEIGHT if panel.figure else 160 + int(LINE_HEIGHT * layout["yaxis"]["range"][0])
    layout |= {"width": WIDTH, "height": height, "legend": _LEGEND}
    return picture
