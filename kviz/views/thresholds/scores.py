"""The scores that all four tabs show: where they come from, and the user's edits to them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.cache import cached
from kviz.data.scores import ScoreColumn, choose_scores
from kviz.data.table import Table
from kviz.errors import KvizError
from kviz.experiment import Experiment, run
from kviz.figures.sweep import Sweep, sweep_of
from kviz.metrics.ranking import Ranking
from kviz.settings import Setting, Settings
from kviz.sources import table_of
from kviz.studies.score_lists import Bell, edited, five_points, tied_scores, two_bells
from kviz.userdata import Data, File, file_in
from kviz.views.measures import SPLIT_TAG

FILE_SLOT, TYPED_SLOT, EDITS_SLOT = SLOTS = "thresholds.file", "thresholds.typed", "thresholds.edits"
MAX_EDITS = 300
BELL_RANGE = (-7.0, 7.0)
TYPED_EXAMPLE = """label, score, rival
1, 0.9, 0.6
1, 0.8, 0.9
0, 0.7, 0.8
1, 0.6, 0.3
0, 0.6, 0.5
1, 0.5, 0.7
0, 0.4, 0.2
0, 0.3, 0.7
1, 0.3, 0.4
0, 0.2, 0.1
0, 0.1, 0.4
"""
SOURCES = {
    "model": "Playground's model", "bells": "two bell curves", "five": "five-point example",
    "ties": "example with ties", "typed": "typed table", "table": "uploaded table",
}  # fmt: skip


class Columns(NamedTuple):
    """How a table is read. An empty value leaves the choice to the reader."""

    score: Setting
    label: Setting
    positive: Setting
    second: Setting


def _columns(source: str) -> Columns:
    return Columns(
        Setting(f"{source}.score", "column", "", "The column that holds the scores."),
        Setting(f"{source}.label", "label", "", "The column that holds the classes."),
        Setting(f"{source}.positive", "positive", "", "The class that counts as positive."),
        Setting(f"{source}.second", "against", "", "A second column of scores for the same cases."),
    )


COLUMNS = {source: _columns(source) for source in ("typed", "table")}
# fmt: off
SOURCE = Setting("scores.source", "scores", "model", "Where the scores come from.", options=SOURCES)
FILE = Setting("table.file", "file", "", "The name of the file that a link wants.")
SHEET = Setting("table.sheet", "sheet", "", "The sheet of the workbook.")
ENCODING = Setting("table.encoding", "encoding", "", "The text encoding of the file.")
GAP = Setting("bells.gap", "separation", 1.5, "The distance between the two peaks.", 0, 6, 0.05)
SPREADS = {
    1: Setting("bells.positive", "▲ spread", 1.0, "The positives' standard deviation.", 0.3, 2.5, 0.05),
    -1: Setting("bells.negative", "● spread", 1.0, "The negatives' standard deviation.", 0.3, 2.5, 0.05),
}
COUNT = Setting("bells.n", "per class", 200, "The number of scores under each curve.", 2, 5000, log=True)
# fmt: on
TABLE_SETTINGS = (FILE, SHEET, ENCODING, *COLUMNS["table"])
SETTINGS = (SOURCE, GAP, *SPREADS.values(), COUNT, *COLUMNS["typed"], *TABLE_SETTINGS)


@dataclass(frozen=True)
class Scores:
    """`original` is the source's own ranking, and `ranking` has the user's edits too."""

    original: Ranking
    ranking: Ranking
    names: Sequence[Any] | Vector  # what each item is called, after `prefix`
    prefix: str = "#"
    first_id: int = 0
    tag: str = ""
    notes: Sequence[str] = ()
    experiment: Experiment | None = None
    column: ScoreColumn | None = None
    bells: dict[int, Bell] | None = None

    @property
    def is_edited(self) -> bool:
        return self.ranking is not self.original

    @property
    def ids(self) -> Vector:
        return self.first_id + np.arange(len(self.names))

    def name(self, item: int) -> str:
        return f"{self.prefix}{self.names[item]}"

    def sweep(self) -> Sweep:
        sweep = sweep_of(self.ranking, centred=self.column is None)
        return replace(sweep, range=BELL_RANGE) if self.bells else sweep


def table_file(settings: Settings, data: Data) -> tuple[File, str, str]:
    """The typed or uploaded table's bytes, with its encoding and sheet."""
    if settings[SOURCE.name] == "typed":
        typed = data.get(TYPED_SLOT)
        typed = typed if isinstance(typed, str) else TYPED_EXAMPLE
        if not typed.strip():
            raise KvizError("The table is empty. Type or paste a label and a score on each line.")
        return File("typed table", typed.encode(errors="replace")), "UTF-8", ""
    file, wanted = file_in(data, FILE_SLOT), settings[FILE.name]
    if wanted and (file is None or file.name != wanted):
        raise KvizError(f"This link wants the scores in “{wanted}”, which it does not carry. Upload them.")
    if file is None:
        raise KvizError("There are no uploaded scores yet. Upload a table with a label and a score column.")
    return file, settings[ENCODING.name], settings[SHEET.name]


def table(settings: Settings, data: Data) -> Table:
    return table_of(*table_file(settings, data))


@cached
def _from_table(file: tuple[File, str, str], score: str, label: str, positive: str) -> Scores:
    whole = table_of(*file)
    column = choose_scores(whole, score or None, label or None, positive or None)
    ranking = Ranking(column.y, column.scores)
    _ = ranking.table  # so that the cache counts its size
    return Scores(ranking, ranking, whole.lines[column.rows], "line ", notes=column.notes, column=column)


def _from_model(settings: Settings, data: Data) -> Scores:
    experiment = run(settings, data)
    points, model = experiment.points, experiment.model
    split = points.shown(settings)
    ranking, ids = experiment.rankings[split], points.ids(split)
    notes = [*points.train.notes, *([] if model.converged_ else [model.stop_reason_])]
    return Scores(ranking, ranking, ids + 1, "#", int(ids[0]), SPLIT_TAG[split], notes, experiment)


def unedited(settings: Settings, data: Data) -> Scores:
    source = settings[SOURCE.name]
    if source == "model":
        return _from_model(settings, data)
    if source in COLUMNS:
        return _from_table(table_file(settings, data), *(settings[s.name] for s in COLUMNS[source][:3]))
    if source == "bells":
        bells = {sign: Bell(sign * settings[GAP.name] / 2, settings[s.name]) for sign, s in SPREADS.items()}
        ranking = two_bells(bells[1], bells[-1], settings[COUNT.name])
        notes = ["The scores are evenly spaced quantiles of each curve, not a random sample."]
        return Scores(ranking, ranking, range(1, len(ranking.scores) + 1), notes=notes, bells=bells)
    if source == "five":
        ranking = five_points()
        return Scores(ranking, ranking, [f"⁽{digit}⁾" for digit in "¹²³⁴⁵"], "x")
    ranking = tied_scores()
    return Scores(ranking, ranking, range(1, len(ranking.scores) + 1))


def fingerprint(ranking: Ranking) -> str:
    """Names a list by its labels and their order, so that edits never fall on another list."""
    return hashlib.sha256(ranking.order.astype("<i8").tobytes() + ranking.positive.tobytes()).hexdigest()[:12]


def edits_of(original: Ranking, data: Data) -> dict[str, Any]:
    """The stored edits if they are to this list. They are steps, so they stay small for a list of any size."""
    stored = data.get(EDITS_SLOT)
    if not isinstance(stored, dict) or stored.get("of") != fingerprint(original):
        return {"steps": []}
    if not isinstance(stored.get("steps"), list) or len(stored["steps"]) > MAX_EDITS:
        raise KvizError("The stored edits to this list are damaged. Restore the list.")
    return stored


def load_scores(settings: Settings, data: Data) -> Scores:
    scores = unedited(settings, data)
    steps = edits_of(scores.original, data)["steps"]
    return replace(scores, ranking=edited(scores.original, steps)) if steps else scores
