"""Cuts the page's uploaded or typed table down to what a tab plots, and leaves out the one that is not shown."""

from collections.abc import Sequence

from kviz.data.extracts import as_typed_text, scores_extract
from kviz.data.scores import ScoreColumn
from kviz.data.table import Table, is_made_up
from kviz.data.table_files import read_table
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import score_table
from kviz.shared_panels.plotted_data import defaults_of, plotted_score_table
from kviz.topics.thresholds.scores import SECOND, SOURCE, TYPED_COLUMNS, TYPED_SLOT, as_upload, table_reading


def plotted_tables(
    settings: Settings, data: Data, second: ScoreColumn | None = None
) -> tuple[Settings, Data]:
    """Cut the tables down to what is plotted. `second` is the other column, if the tab compares two."""
    others = [second] if second else []
    if not second:
        settings = settings.changed(defaults_of([SECOND]))
    settings, data = plotted_score_table(
        settings, data, is_shown=settings[SOURCE] == "table", other_scorings=others
    )
    if settings[SOURCE] != "typed":
        rest = {slot: value for slot, value in data.items() if slot != TYPED_SLOT}
        return settings.changed(defaults_of(TYPED_COLUMNS.values())), rest
    return _plotted_typed_table(settings, data, others) if TYPED_SLOT in data else (settings, data)


def _plotted_typed_table(
    settings: Settings, data: Data, others: Sequence[ScoreColumn]
) -> tuple[Settings, Data]:
    """Cut the typed table down, as text that can be edited. If all of it is used, it stays as typed."""
    upload = as_upload(settings, data)
    table, column = score_table.score_table(*upload), score_table.chosen_scores(*upload)[0]
    if _is_all_used(str(data[TYPED_SLOT]), table, [column, *others]):
        return settings, data
    extract = scores_extract(
        table, [column, *others], lambda found: read_table(as_typed_text(found).encode())
    )
    reading = {name: value or "" for name, value in table_reading(settings, data).items()}
    changes = reading | defaults_of([TYPED_COLUMNS[score_table.SHEET.name]])
    return settings.changed(changes), {**data, TYPED_SLOT: as_typed_text(extract)}


def _is_all_used(typed: str, table: Table, scorings: Sequence[ScoreColumn]) -> bool:
    """Whether each line but the header has a score in each column, and there are no other columns."""
    first = scorings[0]
    names = {first.label_name, first.count_name, *(scoring.score_name for scoring in scorings)}
    lines = [number for number, line in enumerate(typed.splitlines(), start=1) if line.strip()]
    used = [sorted(set(table.lines[scoring.rows].tolist())) for scoring in scorings]
    has_header = not is_made_up(table.names[0])
    return names.issuperset(table.names) and all(found == lines[has_header:] for found in used)
