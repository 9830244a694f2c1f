"""Text, numbers and tables for the stage. A string is always shown as typed: there is no markup."""

from collections.abc import Iterable, Sequence
from typing import Any

from kviz.stage.sweep import Live
from kviz.stage.view import Node


def node(kind: str, children: Iterable[Node] = (), **fields: Any) -> Node:
    made = {key: value for key, value in fields.items() if value is not None}
    made["kind"], made["children"] = kind, [child for child in children if child is not None]
    return made


def text(*parts: Node, tone: str | None = None) -> Node:
    """A paragraph. Tones: muted, good, warn, bad, formula, large, and title, which widens the rail for prose."""
    return node("text", parts, tone=tone)


def span(*parts: Node, tone: str | None = None, lights: Sequence[int | str] | None = None) -> Node:
    """A run of text. Tones: strong, muted, good, warn, bad, positive, negative, accent, sub, sup.

    Under the pointer it `lights` those ids, in figures, tables and tiles.
    """
    return node("span", parts, tone=tone, lights=lights)


def strong(*parts: Node) -> Node:
    return span(*parts, tone="strong")


def heading(*parts: Node) -> Node:
    return node("heading", parts)


def divider() -> Node:
    return node("divider")


def value(number: float | Live | None, form: str = ".3f", metric: str | None = None) -> Node:
    """A number, or `at(column)` to follow τ. Forms: d, .3f, .3g, .1%. None and NaN read "undefined".

    `metric` becomes `data-metric` in the page, with the unrounded number in `data-value`.
    """
    return node("value", value=number, form=form, metric=metric)


def fraction(top: Node, bottom: Node) -> Node:
    return node("fraction", [top, bottom])


def switch(index: Live, cases: Sequence[Node]) -> Node:
    """The case that a sweep's column of integers picks at the current τ."""
    return node("switch", cases, index=index)


def tile(
    label: Node,
    *parts: Node,
    tone: str | None = None,
    id: int | str | None = None,
    lights: Sequence[int | str] | None = None,
) -> Node:
    """A large number under a small label. It lights up with its `id`."""
    return node("tile", parts, label=label, tone=tone, id=id, lights=lights)


def grid(columns: int | str, *cells: Node) -> Node:
    """Cells in so many equal columns, or in a CSS `grid-template-columns`."""
    return node("grid", cells, columns=f"repeat({columns}, 1fr)" if isinstance(columns, int) else columns)


def row(*children: Node) -> Node:
    return node("row", children)


def stack(*children: Node) -> Node:
    """Nodes one under another, as one node: a case of a `switch`, say."""
    return node("stack", children)


def table(
    header: Sequence[Node],
    rows: Sequence[Sequence[Node]],
    *,
    ids: Sequence[int] | None = None,
    pick: str | None = None,
    marked: Sequence[int] = (),
    prose: bool = False,
) -> Node:
    """Rows with `ids` light up with the figures, and a click sends the id to the action `pick`.

    `marked` rows (by position) are emphasised. Cells of `prose` wrap, and start at the left.
    """
    return node("table", header=header, rows=rows, ids=ids, pick=pick, marked=marked, prose=prose)


def more(summary: str, *children: Node) -> Node:
    """More on request, in a box that opens over the page."""
    return node("menu", children, label=summary)


def code(source: str) -> Node:
    return node("code", [source])


def image(uri: str, alt: str) -> Node:
    return node("image", uri=uri, alt=alt)


def plain(item: Node, row: dict[str, Any] | None = None) -> str:
    """A node's text as the screen would give it, in the sweep's `row`."""
    if item is None or isinstance(item, str):
        return item or ""
    if isinstance(item, list | tuple):
        return "".join(plain(part, row) for part in item)
    if item["kind"] == "switch":
        return plain(item["children"][int((row or {})[item["index"]["$"]])], row)
    if item["kind"] == "value":
        number = item.get("value")
        number = (row or {})[number["$"]] if isinstance(number, dict) else number
        form = ",.0f" if item["form"] == "d" else item["form"]
        return "undefined" if number is None or number != number else format(number, form)
    if item["kind"] == "table":
        return "\n".join("\t".join(plain(c, row) for c in cells) for cells in [item["header"], *item["rows"]])
    joint = "/" if item["kind"] == "fraction" else ""
    label = plain(item.get("label"), row)
    return (label + " " if label else "") + joint.join(plain(part, row) for part in item["children"])
