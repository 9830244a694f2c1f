"""Taking a file of points in: the upload, what a choice of its columns does, and its reader's questions."""

from dataclasses import replace

import numpy as np

from kviz.data.points import NoLabels
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment import settings as shared
from kviz.experiment.setting_types import Changes, Settings
from kviz.experiment.settings import resolve
from kviz.experiment.sources import source_slots, uploaded_dataset, uploaded_table
from kviz.experiment.tables import table_of
from kviz.experiment.uploads import LABELS_UPLOAD, POINTS_UPLOAD, SOURCE_UPLOADS, TEST_UPLOAD
from kviz.experiment.userdata import Data, File
from kviz.shared_panels.column_choices import CHOOSE_COLUMN
from kviz.stage.controls import button, upload
from kviz.stage.nodes import row, text
from kviz.stage.protocol import Event, Node, Patch

FORMATS = "CSV, text, Excel, .ods, SPSS, Stata, Parquet, JSON, NumPy, LIBSVM, ARFF or .mat, up to 20 MB"
_CHOSEN_COLUMNS = ("file.x", "file.y", "file.label", "file.positive", "file.negative", "file.guess")
NO_TEST_FILE = dict.fromkeys(setting.name for setting in shared.TEST_FILE_SETTINGS)
# A new choice of one of these empties the choices that depended on it.
_DEPENDENTS = {
    "file.encoding": _CHOSEN_COLUMNS,
    "file.sheet": _CHOSEN_COLUMNS,
    "file.label": ("file.positive", "file.negative", "file.guess"),
    "file.positive": ("file.negative", "file.guess"),
    "sample.positive": ("sample.negative",),
}


def _may_be_cured(error: KvizError, file: File) -> bool:
    """By an answer or by a file of labels. A constant column is more likely a label with one class only."""
    if isinstance(error, NoLabels):
        return all(np.ptp(column.numbers) != 0 for column in table_of(file).columns)
    return isinstance(error, ChoiceNeeded)


def use_file(file: File) -> Patch:
    """Make a file the user's data, unless it cannot be used. One that only raises a question is taken."""
    changes: Changes = dict.fromkeys(setting.name for setting in shared.COLUMN_SETTINGS)
    changes |= POINTS_UPLOAD.naming(file)
    changes |= {"data": "file", "standardize": True, "split": None, "draw.tool": None}
    try:
        uploaded_dataset(resolve(changes)[0], {"file": file})
    except KvizError as error:
        if not _may_be_cured(error, file):
            raise KvizError(f"{file.name} was not loaded. {error}") from error
    slots = dict.fromkeys(source_slots("file"), None) | {POINTS_UPLOAD.slot: file}
    return Patch(changes, data=slots, own=True, keeps_earlier=True)


def awaited_upload(file: File, settings: Settings, data: Data) -> Patch | None:
    """Puts a file in the place where a link waits for it, under any name, and keeps the link's choices."""
    for place in SOURCE_UPLOADS:
        if place.is_awaited(settings, data) and place.is_wanted(file, settings):
            return Patch({"data": "file", **place.naming(file)}, data={place.slot: file})
    return None


def upload_file(file: File, settings: Settings, data: Data) -> Patch:
    """The file that a link wants is read with the link's own choices. Any other starts afresh.

    One that has no points may hold the labels that the current file lacks.
    """
    note = POINTS_UPLOAD.other_file_note(settings, data)
    try:
        return awaited_upload(file, settings, data) or replace(use_file(file), message=note)
    except KvizError:
        if not lacks_labels(settings, data):
            raise
        return use_labels_file(Event(file=file), settings, data)


def lacks_labels(settings: Settings, data: Data) -> bool:
    try:
        uploaded_dataset(settings, data)
    except KvizError as error:
        return isinstance(error, NoLabels) and POINTS_UPLOAD.applies(settings)
    return False


def use_labels_file(event: Event, settings: Settings, data: Data) -> Patch:
    file = event.uploaded()
    if patch := awaited_upload(file, settings, data):
        return patch
    changes = dict.fromkeys(_CHOSEN_COLUMNS, "") | LABELS_UPLOAD.naming(file)
    try:
        uploaded_table(settings.changed(changes), {**data, LABELS_UPLOAD.slot: file})
    except KvizError as error:
        raise KvizError(f"{file.name} was not loaded. {error}") from error
    return Patch(changes, data={LABELS_UPLOAD.slot: file}, keeps_earlier=True)


def labels_upload() -> Node:
    return upload(
        "Upload a file of labels", "labels_file", "One label on each line, in the order of the points"
    )


def remove_test_file_button() -> Node:
    patch = Patch(NO_TEST_FILE, data={TEST_UPLOAD.slot: None})
    return button("Remove", patch, id="remove_file")


def problem_nodes(error: KvizError, prefix: str = "file.") -> list[Node]:
    """What is wrong, with the buttons that can cure it."""
    if isinstance(error, ChoiceNeeded):
        return question(error)
    takes_labels = isinstance(error, NoLabels) and prefix == "file."
    return [text(str(error), tone="large"), row(labels_upload()) if takes_labels else None]


def choose_column(event: Event, settings: Settings, data: Data) -> Patch:
    """A choice, or the answer to a question."""
    name, value = event.choice()
    changes: Changes = dict.fromkeys(_DEPENDENTS.get(name, ()), None)
    return Patch({**changes, name: value})


def question(error: ChoiceNeeded, prefix: str = "file.", action: str = CHOOSE_COLUMN) -> list[Node]:
    """A reader's question. Each answer is a button that sends the setting `prefix + argument` to the action."""
    answers = [button(option, action, (prefix + error.argument, option)) for option in error.options[:60]]
    return [text(error.question, tone="large"), row(*answers)]


def file_upload() -> Node:
    return upload("Upload a file", "upload", FORMATS)
