"""A table on screen, a page at a time, with what became of each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kviz.arrays import Vector
from kviz.data.limits import MAX_ROWS
from kviz.data.table import Column, Table
from kviz.data.wording import counted
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment.setting_types import Setting, Settings
from kviz.shared_panels.column_choices import CHOOSE_COLUMN
from kviz.shared_panels.upload_controls import problem_nodes, question
from kviz.stage.controls import button
from kviz.stage.nodes import span, table, value
from kviz.stage.protocol import Node, Panel, Patch, Scene

ROWS = Setting("preview.rows", label="rows", default="all", options={"all": "all", "dropped": "dropped"})
PAGE = Setting("preview.page", label="page", default=1, low=1, high=MAX_ROWS)
PREVIEW_SETTINGS = (ROWS, PAGE)
PAGE_ROWS = 50
MAX_COLUMNS = 30
MAX_CHARACTERS = 32


@dataclass(frozen=True)
class Fates:
    """For each row of a table: what it is used for or why it is not, and its id (negative if not drawn)."""

    uses: Vector
    ids: Vector
    dropped: Vector

    @classmethod
    def of(cls, count: int, faults: Mapping[str, Vector], *parts: tuple[str, Vector]) -> "Fates":
        """Each part is a use and its rows. Ids count through the parts in turn."""
        uses, ids = np.full(count, "not sampled", dtype=object), -1 - np.arange(count)
        dropped = np.zeros(count, dtype=bool)
        for reason, mask in faults.items():
            uses[mask] = reason
            dropped |= mask
        start = 0
        for use, rows in parts:
            uses[rows], ids[rows] = use, start + np.arange(len(rows))
            start += len(rows)
        return cls(uses, ids, dropped)


def short(words: str, longest: int = MAX_CHARACTERS) -> str:
    return words if len(words) <= longest else words[: longest - 1] + "…"


def reports_dropped_rows(note: str) -> bool:
    return "Dropped " in note


def table_panel(
    source: Table, settings: Settings, roles: Sequence[tuple[str, str]] = (), fates: Fates | None = None
) -> Panel:
    """`roles` pairs a role with a column's name. Those columns come first."""
    dropped = np.flatnonzero(fates.dropped) if fates else np.empty(0, dtype=int)
    only_dropped = settings[ROWS] == "dropped" and len(dropped) > 0
    rows = dropped if only_dropped else np.arange(source.n_rows)
    pages = max(-(-len(rows) // PAGE_ROWS), 1)
    page = min(settings[PAGE], pages)
    shown = rows[(page - 1) * PAGE_ROWS : page * PAGE_ROWS].tolist()

    chosen = [source.column(name) for _, name in roles]
    others = [column for column in source.columns if column not in chosen][:MAX_COLUMNS]
    header: list[Node] = ["line", *(["why it was dropped" if only_dropped else "use"] if fates else [])]
    header += [_heading(role, name) for role, name in roles] + [short(column.name) for column in others]
    cells = []
    for row in shown:
        faint = bool(fates and fates.dropped[row])
        cells.append(
            [
                span(str(source.lines[row]), tone="muted"),
                *([_use(fates, row, only_dropped)] if fates else []),
                *(_cell(column, row, faint) for column in chosen),
                *(_cell(column, row, bool(roles)) for column in others),
            ]
        )
    ids = fates.ids[shown].tolist() if fates else None

    size = f"{counted(source.n_rows, 'row')} × {counted(len(source.columns), 'column')}"
    size += f" ({len(chosen) + len(others)} shown)" if len(chosen) + len(others) < len(source.columns) else ""
    headline: list[Node] = [span(size, tone="muted"), "  "]
    if len(dropped):
        switch = Patch({ROWS.name: "all" if only_dropped else "dropped", PAGE.name: 1})
        label = span(value(len(dropped), "d", metric="dropped"), " dropped")
        hint = "Show only these rows, and why"
        headline += [button(label, switch, id="only_dropped", pressed=only_dropped, help=hint), "  "]
    if pages > 1:
        earlier, later = Patch({PAGE.name: page - 1}), Patch({PAGE.name: page + 1})
        headline += [
            button("‹", earlier, id="earlier_rows", help="Earlier rows", disabled=page == 1),
            f" {page:,} of {pages:,} ",
            button("›", later, id="later_rows", help="Later rows", disabled=page == pages),
        ]
    return Panel(name="table", title="Table", body=[table(header, cells, ids=ids)], headline=headline)


def notes_panel(notes: Sequence[str]) -> Panel:
    """Dropped rows come first, each reason on its own line. As a table, a long list can scroll."""
    losses = [note for note in notes if reports_dropped_rows(note)]
    others = " ".join(note for note in notes if note not in losses)
    lines = [[span(note, tone="warn")] for note in losses] + [[others or "Nothing was assumed or left out."]]
    return Panel(name="notes", title="What kviz assumed or left out", body=[table([], lines, prose=True)])


def problem_scene(
    error: KvizError, source: Table | None, settings: Settings, prefix: str, action: str = CHOOSE_COLUMN
) -> Scene:
    """A reader's question or complaint, above the table that it is about."""
    if isinstance(error, ChoiceNeeded):
        title, body = "Please choose", question(error, prefix, action)
    else:
        title, body = "This table cannot be used yet", problem_nodes(error, prefix)
    asked = Panel(name="question", title=title, body=body)
    if source is None:
        return Scene(panels=[asked], areas=("question",))
    panels = [asked, table_panel(source, settings), notes_panel(source.notes)]
    return Scene(panels=panels, areas=("question notes", "table table"), columns="2fr 1fr", rows="1fr 3fr")


def _heading(role: str, name: str) -> Node:
    return span(span(role, tone="accent"), "" if name == role else f" {short(name)}")


def _use(fates: Fates, row: int, in_full: bool) -> Node:
    use = str(fates.uses[row])
    return span(use if in_full else "dropped", tone="warn") if fates.dropped[row] else use


def _cell(column: Column, row: int, faint: bool) -> Node:
    number = column.numbers[row]
    words = column.text(row)
    words = f"{number:.6g}" if len(words) > 9 and number == number and not column.is_whole else short(words)
    return span(words or "–", tone="muted") if faint or not words else words
