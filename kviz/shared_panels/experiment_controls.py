"""The controls of the shared experiment, which every page draws from: data, model, kernel and split."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from kviz.data.dataset import Dataset
from kviz.data.generators import GENERATORS
from kviz.data.points import NoLabels
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment import settings as shared
from kviz.experiment.catalogue import FORMULA, KERNELS
from kviz.experiment.drawing import Drawing
from kviz.experiment.fit import make_kernel
from kviz.experiment.penalty import BIAS, LAM, cost_of
from kviz.experiment.screen_settings import START
from kviz.experiment.setting_types import AnySetting, Changes, Setting, Settings, SettingValue
from kviz.experiment.settings import adds_bias, kernel_entry, model_entry, resolve, standardized_by_default
from kviz.experiment.sources import (
    points_of,
    source_slots,
    table_of,
    uploaded_dataset,
    uploaded_file,
    uploaded_table,
)
from kviz.experiment.uploads import LABELS_UPLOAD, POINTS_UPLOAD, SOURCE_UPLOADS
from kviz.experiment.userdata import Data, File, file_in
from kviz.stage.controls import MAX_SIDE_BY_SIDE, button, choice, entry, slider, toggle, upload
from kviz.stage.nodes import row, text, value
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import Action

# A new choice of one of these empties the choices that depended on it.
_CHOSEN_COLUMNS = ("file.x", "file.y", "file.label", "file.positive", "file.negative")
_DEPENDENTS = {
    "file.encoding": _CHOSEN_COLUMNS,
    "file.sheet": _CHOSEN_COLUMNS,
    "file.label": ("file.positive", "file.negative"),
    "file.positive": ("file.negative",),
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
    return Patch(changes, data=slots, own=True)


def awaited_upload(file: File, settings: Settings, data: Data) -> Patch | None:
    """Puts a file in the place where a link waits for it, under any name, and keeps the link's choices."""
    for place in SOURCE_UPLOADS:
        if place.is_awaited(settings, data) and place.is_wanted(file, settings):
            return Patch({"data": "file", **place.naming(file)}, data={place.slot: file})
    return None


def upload_file(file: File, settings: Settings, data: Data) -> Patch:
    """The file that a link wants is read with the link's own choices. Any other starts afresh."""
    note = POINTS_UPLOAD.other_file_note(settings, data)
    return awaited_upload(file, settings, data) or replace(use_file(file), message=note)


def use_labels_file(event: Event, settings: Settings, data: Data) -> Patch:
    file = event.uploaded()
    if patch := awaited_upload(file, settings, data):
        return patch
    changes = dict.fromkeys(_CHOSEN_COLUMNS, "") | LABELS_UPLOAD.naming(file)
    try:
        uploaded_table(settings.changed(changes), {**data, LABELS_UPLOAD.slot: file})
    except KvizError as error:
        raise KvizError(f"{file.name} was not loaded. {error}") from error
    return Patch(changes, data={LABELS_UPLOAD.slot: file}, own=settings[START] == "mine")


def labels_upload() -> Node:
    return upload(
        "Upload a file of labels", "labels_file", "One label on each line, in the order of the points"
    )


def problem_nodes(error: KvizError, prefix: str = "file.") -> list[Node]:
    """What is wrong, with the buttons that can cure it."""
    if isinstance(error, ChoiceNeeded):
        return question(error)
    lacks_labels = isinstance(error, NoLabels) and prefix == "file."
    return [text(str(error), tone="large"), row(labels_upload()) if lacks_labels else None]


def replacing_drawing(data: Data) -> str:
    """What to say before other points take the one place that there is for a drawing."""
    held = data.get("points")
    is_users = isinstance(held, dict) and held.get("rows") and not held.get("supplied")
    return "These points replace your earlier drawing. Undo, or Ctrl+Z, brings it back." if is_users else ""


def use_points(train: Dataset, test: Dataset | None = None, **settings: SettingValue) -> Patch:
    """Load special points for a demonstration, as a drawing that the user can go on to edit."""
    drawing = Drawing.of(train, test, points_of(train, test).box)
    changes: Changes = {"data": "drawn", "standardize": False, **settings}
    return Patch(changes, data={"points": drawing.to_json() | {"supplied": True}})


def _choose_source(event: Event, settings: Settings, data: Data) -> Patch:
    changes: Changes = {"standardize": standardized_by_default(settings[shared.DATA])}
    for place in SOURCE_UPLOADS:
        changes |= place.naming(file_in(data, place.slot))
    return Patch(changes)


def _choose_column(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch(dict.fromkeys(_DEPENDENTS.get(event.setting, ())))


def next_seed(settings: Settings) -> int:
    return (settings[shared.SEED] + 1) % int(shared.SEED.high)


def _resample(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({"seed": next_seed(settings)})


SOURCE_ACTIONS: dict[str, Action] = {
    "source": _choose_source,
    "column": _choose_column,
    "resample": _resample,
    "labels_file": use_labels_file,
}


def question(error: ChoiceNeeded, prefix: str = "file.", action: str = "") -> list[Node]:
    """A reader's question, with a button for each answer, which goes to the setting `prefix + argument`.

    With an `action`, that gets (setting, answer) instead.
    """
    name = prefix + error.argument
    answers = [
        button(option, action or Patch({name: option}), (name, option)) for option in error.options[:60]
    ]
    return [text(error.question, tone="large"), row(*answers)]


def source_choice(settings: Settings, data: Data) -> Node:
    file = file_in(data, "file")
    options = dict(shared.SOURCES)
    if file and not POINTS_UPLOAD.is_awaited(settings, data):
        options["file"] = file.name
    for source, slot in (("file", "file"), ("drawn", "points")):
        if slot not in data and settings[shared.DATA] != source:
            del options[source]
    return choice(shared.DATA, options, action="source")


def file_upload() -> Node:
    return upload(
        "Upload a file", "upload", "CSV, text, xlsx, JSON, NumPy, LIBSVM, ARFF or .mat, up to 20 MB"
    )


def data_controls(settings: Settings, data: Data, full: bool = False) -> list[Node]:
    """The source, and N and noise for a generator. `full` adds the upload and all the other choices."""
    source = settings[shared.DATA]
    controls = [source_choice(settings, data)]
    resample = button("↻ New sample" if source in GENERATORS else "↻ New split", "resample")
    has_no_split, lacks_file = source == "drawn", source == "file"
    with contextlib.suppress(KvizError):
        if source == "file":
            lacks_file = not uploaded_file(settings, data) or any(
                place.is_awaited(settings, data) for place in SOURCE_UPLOADS
            )
            has_no_split = (
                bool(settings[shared.FILE_TEST]) or uploaded_dataset(settings, data).test is not None
            )
    if full or lacks_file:
        controls.append(row(file_upload(), None if has_no_split else resample))
    if source in GENERATORS:
        controls += [slider(shared.N), slider(shared.NOISE)]
        controls += [slider(shared.POSITIVE_SHARE), slider(shared.SEED, high=99)] if full else []
    elif full and source == "file":
        controls += column_controls(settings, data)
    return controls


def column_controls(settings: Settings, data: Data) -> list[Node]:
    """The two features, the label and the positive class, each showing the reader's guess until chosen."""
    try:
        table = uploaded_table(settings, data)
    except KvizError:
        return []
    x = y = label = positive = ""
    with contextlib.suppress(KvizError):
        found = uploaded_dataset(settings, data)
        (x, y), label, positive = found.feature_names, found.label_name, found.class_names[1]
    label = label or settings[shared.FILE_LABEL]
    classes = table.classes(label) if label in table.label_names else []

    def column(setting: Setting[str], names: Sequence[str], guess: str) -> Node:
        return choice(setting, {name: name for name in names}, shown=guess, dropdown=True, action="column")

    return [
        column(shared.FILE_X, table.numeric_names, x),
        column(shared.FILE_Y, table.numeric_names, y),
        column(shared.FILE_LABEL, table.label_names, label),
        column(shared.FILE_POSITIVE, classes, positive),
    ]


def setting_control(setting: AnySetting) -> Node:
    """The usual control for a setting's type."""
    if isinstance(setting.default, bool):
        return toggle(cast(Setting[bool], setting))
    if isinstance(setting.default, str):
        return (choice if setting.options else entry)(cast(Setting[str], setting))
    return slider(cast(Setting[float], setting))


def kernel_controls(settings: Settings, formula: bool = True) -> list[Node]:
    """The kernel, its own controls, and its formula with the current numbers."""
    kernel = kernel_entry(settings)
    has_typed_one = kernel.is_typed or settings[FORMULA] != FORMULA.default
    options = {name: other.title for name, other in KERNELS.items() if has_typed_one or not other.is_typed}
    is_crowded = len(options) > MAX_SIDE_BY_SIDE
    controls = [choice(shared.KERNEL, options, label="", dropdown=is_crowded)]
    controls += map(setting_control, kernel.settings)
    if formula and not kernel.is_typed:
        words: list[Node] = [make_kernel(settings).formula()]
        if kernel.gamma:
            words += [",  gamma\u00a0=\u00a0", value(kernel.gamma(settings), ".3g", metric="gamma")]
        controls.append(text(*words, tone="formula"))
    return controls


def lam_slider(settings: Settings, svm: bool | None = None) -> Node:
    """λ, with C beside it for an SVM."""
    svm = model_entry(settings).uses_cost if svm is None else svm
    return slider(
        LAM,
        *(["C = 1/(2λ) = ", value(cost_of(settings[LAM]), ".3g", metric="C")] if svm else []),
    )


def _model_switches(settings: Settings) -> Node:
    has_choice = not model_entry(settings).has_own_bias
    return row(
        toggle(BIAS) if has_choice else text("always has a bias", tone="muted"),
        toggle(shared.STANDARDIZE),
    )


def model_controls(settings: Settings, formula: bool = True) -> list[Node]:
    """The model, its kernel, λ and the switches."""
    penalty = [lam_slider(settings), _model_switches(settings)]
    return [choice(shared.MODEL, label=""), *kernel_controls(settings, formula), *penalty]


def split_choice() -> Node:
    return choice(shared.SPLIT)


def describe(settings: Settings) -> str:
    """The model in a few words."""
    kernel = kernel_entry(settings)
    parts = [model_entry(settings).title]
    if not kernel.is_typed:
        parts.append(kernel.title)
    described: list[AnySetting] = [*kernel.settings, LAM]
    for setting in described:
        shown = settings[setting]
        parts.append(f"{setting.label} {shown}" if isinstance(shown, str) else f"{setting.label} = {shown:g}")
    if adds_bias(settings):
        parts.append("bias")
    return ", ".join(parts)
