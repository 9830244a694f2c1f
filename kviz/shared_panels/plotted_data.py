"""Leaves out of a tab's data all that its picture does not use. Steps, sites and pages are made from the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kviz.data.extracts import points_extract, scores_extract
from kviz.data.formats.extract_file import write_extract
from kviz.data.scores import ScoreColumn
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment import settings as shared
from kviz.experiment.setting_types import AnySetting, Changes, Settings
from kviz.experiment.sources import file_reading, uploaded_table, uploaded_test_table, whole_dataset
from kviz.experiment.uploads import POINTS_UPLOAD
from kviz.experiment.userdata import Data, File
from kviz.shared_panels import score_table
from kviz.stage.view import View

# The settings that name a score table, or something in it.
_SCORE_TABLE_NAMES = [
    setting
    for setting in score_table.SCORE_TABLE_SETTINGS
    if setting not in (score_table.DIRECTION, score_table.LOG_AXIS)
]


def plotted_data(view: View, settings: Settings, data: Data) -> tuple[Settings, Data]:
    """Settings and data that give the same picture. Each table is replaced by an extract, or left out."""
    try:
        if view.plotted_tables:
            settings, data = view.plotted_tables(settings, data)
        slots = [slot for slot in view.slots if view.shows_slot(slot, settings)]
        slots += [upload.slot for upload in view.uploads]
        own = {slot: data[slot] for slot in slots if slot in data}
        settings, points = _plotted_points(settings, data, is_shown=_shows_points(view, settings))
    except ChoiceNeeded as error:
        raise KvizError(f"kviz does not yet know how to read the table. {error.question}") from error
    return settings, {**own, **points}


def defaults_of(settings: Iterable[AnySetting]) -> Changes:
    return {setting.name: setting.default for setting in settings}


def _shows_points(view: View, settings: Settings) -> bool:
    lists = view.score_lists
    return view.uses_points(settings) and not (lists and settings.by_name[lists["setting"]] in lists["names"])


def _plotted_points(settings: Settings, data: Data, *, is_shown: bool) -> tuple[Settings, Data]:
    source = settings[shared.DATA]
    no_file = defaults_of([shared.FILE, *shared.COLUMN_SETTINGS])
    if source not in ("file", "drawn"):
        return settings.changed(no_file), {}
    if not is_shown:
        return settings.changed(no_file | defaults_of([shared.DATA])), {}
    if source == "drawn":
        return settings.changed(no_file), {"points": data["points"]} if "points" in data else {}
    table, whole = uploaded_table(settings, data), whole_dataset(settings, data)
    extract = points_extract(whole, table)
    if whole.test and (test_table := uploaded_test_table(settings, data) or table.test):
        test = replace(whole.test, feature_names=whole.feature_names, label_name=whole.label_name)
        extract = replace(extract, test=points_extract(test, test_table))
    file = File(table.name, write_extract(extract))
    reading = {**file_reading(settings, data), **defaults_of([shared.FILE_ENCODING, shared.FILE_SHEET])}
    return settings.changed(no_file | reading | POINTS_UPLOAD.naming(file)), {POINTS_UPLOAD.slot: file}


def plotted_score_table(
    settings: Settings, data: Data, *, is_shown: bool, other_scorings: Sequence[ScoreColumn] = ()
) -> tuple[Settings, Data]:
    """The uploaded score table is replaced by an extract if it `is_shown`, and is otherwise left out."""
    rest = {slot: value for slot, value in data.items() if slot != score_table.SLOT}
    if not is_shown:
        return settings.changed(defaults_of(_SCORE_TABLE_NAMES)), rest
    if not settings[score_table.FILE]:  # the example table
        return settings, rest
    table, column = score_table.score_table(settings, data), score_table.chosen_scores(settings, data)[0]
    file = File(table.name, write_extract(scores_extract(table, [column, *other_scorings])))
    reading = {name: value or "" for name, value in score_table.table_reading(settings, data).items()}
    changes = (
        reading | defaults_of([score_table.ENCODING, score_table.SHEET]) | score_table.UPLOAD.naming(file)
    )
    return settings.changed(changes), {**rest, score_table.SLOT: file}
