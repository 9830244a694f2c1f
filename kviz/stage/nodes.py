"""Text, numbers and tables for the stage. A string is always shown as typed: there is no markup."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from kviz.stage.protocol.figures import Ids, Live
from kviz.stage.protocol.nodes import (
    Anchor,
    Cell,
    ColourTone,
    Grid,
    Group,
    Id,
    Image,
    Latex,
    Lookup,
    Math,
    Menu,
    Node,
    Numbered,
    Patch,
    Span,
    SpanTone,
    Switch,
    Table,
    Text,
    TextTone,
    Tile,
    Value,
)
from kviz.stage.sparse_dicts import without_none


def present(nodes: Iterable[Node]) -> list[Node]:
    """The nodes that show something."""
    return [node for node in nodes if node is not None]


def text(*parts: Node, tone: TextTone | None = None) -> Node:
    """A paragraph. The tone "title" also widens the column of controls, to make room for prose."""
    return without_none(Text(kind="text", children=present(parts), tone=tone))


def span(
    *parts: Node,
    tone: SpanTone | None = None,
    lights: Sequence[Id] | None = None,
    verdict: str | None = None,
    language: str | None = None,
) -> Node:
    """A run of text. Under the pointer it `lights` those ids, in figures, tables and tiles."""
    made = Span(
        kind="span", children=present(parts), tone=tone, lights=lights, verdict=verdict, language=language
    )
    return without_none(made)


def strong(*parts: Node) -> Node:
    return span(*parts, tone="strong")


def heading(*parts: Node) -> Node:
    return Group(kind="heading", children=present(parts))


def divider() -> Node:
    return Group(kind="divider", children=[])


def value(
    number: float | Live | None, form: str = ".3f", *, metric: str | None = None, alias: str | None = None
) -> Node:
    """A number, or `at(column)` to follow τ. Forms: d, .3f, +.3f, .3g, .1%. None and NaN read "undefined".

    `metric` becomes `data-metric` in the page, with the unrounded number in `data-value`.
    """
    return without_none(Value(kind="value", children=[], value=number, form=form, metric=metric, alias=alias))


def math(source: str, *, displayed: bool = False) -> Node:
    """Typeset LaTeX. Setting it is slow, so keep numbers that change out of it, and print them beside it."""
    return Math(kind="math", children=[source], formula=Latex(source, displayed))


def equation(source: str, *beside: Node) -> Node:
    """Typeset LaTeX in a tinted box of its own. The nodes `beside` follow it on the same line."""
    return text(math(source, displayed=True), *beside, tone="formula")


def anchor(*parts: Node, href: str, patch: Patch | None = None, is_found: bool | None = None) -> Node:
    """A link. One that stays within kviz has a `patch` that leads to the same place without a reload."""
    made = Anchor(kind="anchor", children=present(parts), href=href, patch=patch, is_found=is_found)
    return without_none(made)


def bullets(*items: Node) -> Node:
    return Group(kind="bullets", children=present(items))


def numbered(*items: Node, start: int = 1) -> Node:
    return Numbered(kind="numbered", children=present(items), start=start)


def fraction(top: Node, bottom: Node) -> Node:
    return Group(kind="fraction", children=[top, bottom])


def switch(index: Live, cases: Sequence[Node]) -> Node:
    """The case that a sweep's column of integers picks at the current τ."""
    return Switch(kind="switch", children=list(cases), index=index)


def lookup(slot: str, cases: Sequence[tuple[Any, Node]], otherwise: Node = "") -> Node:
    """The case for the value that the browser keeps in a slot. It works in a recording too."""
    children = [*(node for _, node in cases), otherwise]
    return Lookup(kind="lookup", children=children, slot=slot, values=[kept for kept, _ in cases])


def cell(holds: Literal["slot", "name", "date", "browser"], slot: str = "") -> Node:
    """A cell of a CSV file, which the browser fills in. Its text stays text in a spreadsheet."""
    return Cell(kind="cell", children=[], holds=holds, slot=slot)


def first_of(*lookups: Node) -> Node:
    """The first of these that shows anything."""
    return Group(kind="first_of", children=list(lookups))


def tally(*lookups: Node) -> Node:
    """The number of these that show anything."""
    return Group(kind="tally", children=list(lookups))


def tile(
    label: Node,
    *parts: Node,
    tone: ColourTone | None = None,
    id: Id | None = None,
    lights: Sequence[Id] | None = None,
) -> Node:
    """A large number under a small label. It lights up with its `id`."""
    made = Tile(kind="tile", children=present(parts), label=label, tone=tone, id=id, lights=lights)
    return without_none(made)


def grid(columns: int | str, *cells: Node) -> Node:
    """Cells in so many equal columns, or in a CSS `grid-template-columns`."""
    template = f"repeat({columns}, 1fr)" if isinstance(columns, int) else columns
    return Grid(kind="grid", children=present(cells), columns=template)


def row(*children: Node) -> Node:
    return Group(kind="row", children=present(children))


def joined(*buttons: Node) -> Node:
    """Buttons that are joined, as the options of one choice."""
    return Group(kind="segments", children=present(buttons))


def card(*children: Node) -> Node:
    """Nodes in a tinted box, which sets them apart from the controls around them."""
    return Group(kind="card", children=present(children))


def gallery(*cards: Node) -> Node:
    """Cards in as many columns as fit."""
    return Group(kind="gallery", children=present(cards))


def on_phones(*children: Node) -> Node:
    """A row that only a narrow screen shows."""
    return Group(kind="on_phones", children=present(children))


def stack(*children: Node) -> Node:
    """Nodes one under another, as one node: a case of a `switch`, say."""
    return Group(kind="stack", children=present(children))


def table(
    header: Sequence[Node],
    rows: Sequence[Sequence[Node]],
    *,
    ids: Ids | None = None,
    pick: str | None = None,
    marked: Sequence[int] = (),
    prose: bool = False,
) -> Node:
    """Rows with `ids` light up with the figures, and a click sends the id to the action `pick`.

    `marked` rows (by position) are emphasised. Cells of `prose` wrap, and start at the left.
    """
    return without_none(
        Table(
            kind="table",
            children=[],
            header=header,
            rows=rows,
            ids=ids,
            pick=pick,
            marked=marked,
            prose=prose,
        )
    )


def menu(label: str, *children: Node, id: str) -> Node:
    """A button that opens its children in a box over the page."""
    return Menu(kind="menu", children=present(children), label=label, id=id)


def code(source: str) -> Node:
    return Group(kind="code", children=[source])


def image(uri: str, alt: str) -> Node:
    return Image(kind="image", children=[], uri=uri, alt=alt)
