"""The scores that all the tabs show: where they come from, and the user's edits to them."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kviz.arrays import Vector
from kviz.data.scores import NO_COUNT, ScoreColumn
from kviz.data.table import Table
from kviz.errors import KvizError
from kviz.experiment.fit import Experiment, run
from kviz.experiment.setting_types import AnySetting, Changes, Setting, Settings
from kviz.experiment.userdata import Data, File
from kviz.metrics.direction import DIRECTIONS, Direction, directed, direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import score_table
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.stage.protocol import Sweep
from kviz.stage.sweep import fits_log_axis, on_log_axis, sweep_of
from kviz.topics.thresholds.maths.score_lists import (
    Bell,
    edited,
    five_points,
    tied_scores,
    twelve_scores,
    two_bells,
)
from kviz.topics.thresholds.stored_edits import EDITS_SLOT, EditedList, edits_of

TYPED_SLOT = "thresholds.typed"
SLOTS = (TYPED_SLOT, EDITS_SLOT)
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
    "model": "Playground's model",
    "bells": "two normal curves",
    "five": "five-point example",
    "twelve": "twelve scores",
    "ties": "example with ties",
    "typed": "typed table",
    "table": "uploaded table",
}
TABLES = ("typed", "table")
# A typed table is read as an uploaded one is, but keeps its own choice of columns.
TYPED_COLUMNS = {
    setting.name: replace(setting, name="typed." + setting.name.partition(".")[2])
    for setting in (
        score_table.SCORE,
        score_table.LABEL,
        score_table.POSITIVE,
        score_table.GUESS,
        score_table.COUNT,
        score_table.SHEET,
    )
}
SOURCE = Setting(
    "scores.source", label="scores", default="model", help="Where the scores come from.", options=SOURCES
)
SECOND = Setting(
    "scores.second", label="compare with", default="", help="A second column of scores for the same items."
)
GAP = Setting(
    "bells.gap",
    label="distance",
    title="distance between the peaks",
    default=1.5,
    help="The distance between the two peaks.",
    low=0,
    high=6,
    step=0.05,
)
SPREADS = {
    sign: Setting(
        f"bells.{kind}",
        label=f"{mark} spread",
        default=1.0,
        help=f"The {kind}s' standard deviation.",
        low=0.3,
        high=2.5,
        step=0.05,
    )
    for sign, kind, mark in ((1, "positive", "▲"), (-1, "negative", "●"))
}
COUNT = Setting(
    "bells.n",
    label="per class",
    title="items in each class",
    default=200,
    help="The number of scores under each curve. They are evenly spaced quantiles, not a random sample.",
    ends=("few", "many"),
    low=2,
    high=5000,
    log=True,
)
SETTINGS: tuple[AnySetting, ...] = (
    SOURCE,
    GAP,
    *SPREADS.values(),
    COUNT,
    SECOND,
    *TYPED_COLUMNS.values(),
    *score_table.SCORE_TABLE_SETTINGS,
)


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The scores on screen. `original` is the source's own ranking, and `ranking` has the user's edits too."""

    original: Ranking
    ranking: Ranking
    names: Sequence[int | str] | Vector  # what each item is called, after `prefix`
    prefix: str = "#"
    first_id: int = 0
    tag: str = ""
    notes: Sequence[str] = ()
    experiment: Experiment | None = None
    column: ScoreColumn | None = None
    bells: dict[int, Bell] | None = None
    wants_log_axis: bool = False

    @property
    def direction(self) -> Direction:
        return direction_of(self.ranking)

    @property
    def as_list(self) -> EditedList:
        return EditedList(self.original, is_table=self.column is not None)

    @property
    def is_example(self) -> bool:
        return self.experiment is None and self.column is None

    @property
    def is_edited(self) -> bool:
        return self.ranking is not self.original

    @property
    def ids(self) -> Vector:
        return self.first_id + np.arange(len(self.names))

    def name(self, item: int) -> str:
        return f"{self.prefix}{self.names[item]}"

    def sweep(self) -> Sweep:
        sweep = score_table.table_sweep(self.column, self.ranking) if self.column else sweep_of(self.ranking)
        if self.wants_log_axis and fits_log_axis(self.ranking):
            return on_log_axis(sweep)
        return replace(sweep, range=BELL_RANGE) if self.bells else sweep


def as_upload(settings: Settings, data: Data) -> tuple[Settings, Data]:
    """The settings and data from which `score_table` reads the current table, even if it was typed."""
    if settings[SOURCE] != "typed":
        return settings, data
    typed = data.get(TYPED_SLOT)
    file = File("typed table", (typed if isinstance(typed, str) else TYPED_EXAMPLE).encode(errors="replace"))
    reading = {**score_table.UPLOAD.naming(file), score_table.ENCODING.name: "UTF-8"}
    columns = {name: settings[own] for name, own in TYPED_COLUMNS.items()}
    settings, upload = settings.changed(reading | columns), {score_table.SLOT: file}
    try:
        score_table.score_table(settings, upload)
    except KvizError:  # the sheet may have been chosen among the tables of an earlier text
        settings = settings.changed({score_table.SHEET.name: ""})
    try:
        score_table.chosen_scores(settings, upload)
    except KvizError:
        with contextlib.suppress(KvizError):
            settings = settings.changed(_stale_choices(score_table.score_table(settings, upload), settings))
    return settings, upload


def _stale_choices(table: Table, settings: Settings) -> Changes:
    """Empties the choices that were made for an earlier typed table, and that this one does not offer."""
    label = settings[score_table.LABEL]
    labels = [label] if label in table.label_names else table.label_names
    offered = [
        (score_table.SCORE, [column.name for column in table.columns if column.is_numeric]),
        (score_table.LABEL, list(table.label_names)),
        (score_table.POSITIVE, [name for column in labels for name in table.classes(column)]),
        (score_table.COUNT, [NO_COUNT, *table.names]),
    ]
    return {setting.name: "" for setting, names in offered if settings[setting] not in names}


def table_reading(settings: Settings, data: Data) -> Changes:
    """The columns that are used of the uploaded or the typed table."""
    if settings[SOURCE] not in TABLES:
        return {}
    found = score_table.table_reading(*as_upload(settings, data))
    if settings[SOURCE] == "typed":
        return {own.name: found[name] for name, own in TYPED_COLUMNS.items()}
    return found


def _from_table(settings: Settings, data: Data) -> Scores:
    if settings[SOURCE] == "typed" and not str(data.get(TYPED_SLOT)).strip():
        raise KvizError("The table is empty. Type or paste a label and a score on each line.")
    upload = as_upload(settings, data)
    column, ranking = score_table.chosen_scores(*upload)
    lines = score_table.score_table(*upload).lines[column.rows]
    return Scores(
        original=ranking,
        ranking=ranking,
        names=lines,
        prefix="line ",
        notes=score_table.axis_notes(ranking, settings),
        column=column,
        wants_log_axis=settings[score_table.LOG_AXIS],
    )


def _from_model(settings: Settings, data: Data) -> Scores:
    experiment = run(settings, data)
    points = experiment.points
    split = points.shown(settings)
    ranking = experiment.rankings[split]
    ids = points.ids(split)
    return Scores(
        original=ranking,
        ranking=ranking,
        names=ids + 1,
        first_id=int(ids[0]),
        tag=SPLIT_TAG[split],
        experiment=experiment,
    )


def _from_bells(settings: Settings) -> Scores:
    bells = {
        sign: Bell(mean=sign * settings[GAP] / 2, spread=settings[spread]) for sign, spread in SPREADS.items()
    }
    ranking = two_bells(bells[1], bells[-1], settings[COUNT])
    return replace(_numbered(ranking), bells=bells)


def _numbered(ranking: Ranking) -> Scores:
    return Scores(original=ranking, ranking=ranking, names=range(1, len(ranking.scores) + 1))


def _from_source(settings: Settings, data: Data) -> Scores:
    source = settings[SOURCE]
    if source == "model":
        return _from_model(settings, data)
    if source in TABLES:
        return _from_table(settings, data)
    if source == "bells":
        return _from_bells(settings)
    if source == "five":
        return replace(_numbered(five_points()), prefix="x", names=[f"⁽{digit}⁾" for digit in "¹²³⁴⁵"])
    return _numbered(twelve_scores() if source == "twelve" else tied_scores())


def unedited(settings: Settings, data: Data) -> Scores:
    scores = _from_source(settings, data)
    ranking = directed(scores.original, DIRECTIONS[settings[score_table.DIRECTION]])
    return replace(scores, original=ranking, ranking=ranking)


def load_scores(settings: Settings, data: Data) -> Scores:
    scores = unedited(settings, data)
    steps = edits_of(scores.as_list, data).steps
    return replace(scores, ranking=edited(scores.original, steps)) if steps else scores
