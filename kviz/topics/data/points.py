"""The Data page's points: where they come from, how they were read, and what they look like."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from kviz.data.dataset import Dataset
from kviz.data.generators import GENERATORS
from kviz.data.labelling import REST, choose_classes
from kviz.data.points import LARGEST_FEATURE
from kviz.data.samples import SAMPLES, sample_table
from kviz.data.table import Column, Table
from kviz.data.wording import quoted
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import (
    Points,
    divide,
    load,
    missing_classes,
    source_settings,
    source_slots,
    uploaded_dataset,
    uploaded_table,
    whole_dataset,
)
from kviz.experiment.userdata import Data, file_in
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.plane import MAX_MARKS, class_marks, plane
from kviz.shared_panels.table_preview import (
    Fates,
    name_choice,
    notes_panel,
    problem_scene,
    reading_controls,
    short,
    table_panel,
)
from kviz.stage.controls import button, slider, toggle, upload
from kviz.stage.nodes import divider, row, span, strong, text, value
from kviz.stage.view import Event, Node, Panel, Patch, Scene

AREAS = ("plot table", "plot notes")
COLUMNS, ROWS = "1fr 1.08fr", "2.1fr 1fr"
_pick = partial(name_choice, action="column")
_NO_TEST_FILE = dict.fromkeys(setting.name for setting in shared.TEST_FILE_SETTINGS)
_SAMPLE_X, _SAMPLE_Y, _SAMPLE_POSITIVE, _SAMPLE_NEGATIVE = shared.SAMPLE_SETTINGS


def controls(settings: Settings, data: Data) -> list[Node]:
    source = settings["data"]
    if source in GENERATORS:
        sliders = [slider(shared.N), slider(shared.NOISE), slider(shared.POSITIVE_SHARE)]
        found = [*sliders, slider(shared.SEED, high=99), row(button("↻ New sample", "resample"))]
    elif source == "drawn":
        found = [row(button("Edit on the Playground", Patch(goto="playground")))]
    else:
        found = _sample_controls(settings, data) if source in SAMPLES else _file_controls(settings, data)
        found += [divider(), *_test_controls(settings, data)]
    return [divider(), *found, toggle(shared.STANDARDIZE)]


def _negative(setting: Setting, classes: Sequence[str], dataset: Dataset) -> Node:
    """With more than two classes: one of the others, or all of them."""
    negative, positive = dataset.class_names
    others = [name for name in classes if name != positive]
    return _pick(setting, [REST, *others], negative) if len(others) > 1 else None


def _sample_controls(settings: Settings, data: Data) -> list[Node]:
    table, dataset = sample_table(settings["data"]), whole_dataset(settings, data)
    features = [name for name in table.numeric_names if name != dataset.label_name]
    classes = table.classes(dataset.label_name)
    return [
        _pick(_SAMPLE_X, features, dataset.feature_names[0]),
        _pick(_SAMPLE_Y, features, dataset.feature_names[1]),
        _pick(_SAMPLE_POSITIVE, classes, dataset.class_names[1]),
        _negative(_SAMPLE_NEGATIVE, classes, dataset),
    ]


def _file_controls(settings: Settings, data: Data) -> list[Node]:
    found, table = experiment_controls.column_controls(settings, data), None
    with contextlib.suppress(KvizError):
        table = uploaded_table(settings, data)
        dataset = uploaded_dataset(settings, data)
        found.append(_negative(shared.FILE_NEGATIVE, table.classes(dataset.label_name), dataset))
    return [*found, *reading_controls(table, shared.FILE_ENCODING, shared.FILE_SHEET, settings, "column")]


def _test_controls(settings: Settings, data: Data) -> list[Node]:
    is_file, has_own = settings["data"] == "file", False
    second = upload("Use a second file as the test set", "test_file") if is_file else None
    if is_file and (settings["file.test"] or "test_file" in data):
        held = file_in(data, "test_file")
        remove = button("Remove", Patch(_NO_TEST_FILE, {"test_file": None}, checkpoint=True))
        name = settings["file.test"] or (held.name if held else "")
        return [text("Test set: ", strong(short(name))), row(upload("Upload", "test_file"), remove)]
    with contextlib.suppress(KvizError):
        has_own = is_file and uploaded_dataset(settings, data).test is not None
    if has_own:
        return [text("The file has its own test set.", tone="muted"), row(second)]
    return [slider(shared.TEST_SHARE), row(button("↻ New split", "resample"), second)]


def use_test_file(event: Event, settings: Settings, data: Data) -> Patch:
    """A file that does not match the training file is refused. One that raises a question is taken."""
    file = event.uploaded()
    changes = {"file.test": file.name}
    if file.name != settings["file.test"]:  # The file that a link wants keeps the link's choices.
        changes = dict.fromkeys(_NO_TEST_FILE, "") | changes
    try:
        whole_dataset({**settings, **changes}, {**data, "test_file": file})
    except KvizError as error:
        if not (isinstance(error, ChoiceNeeded) and error.argument.startswith("test_")):
            raise KvizError(f"{file.name} was not loaded. {error}") from error
    return Patch(changes, {"test_file": file}, checkpoint=True)


def build(settings: Settings, data: Data) -> Scene:
    source = settings["data"]
    table = uploaded_table(settings, data) if source == "file" else None
    table = sample_table(source) if source in SAMPLES else table
    try:
        points = load(settings, data)
    except KvizError as error:
        if table is None:
            raise
        return problem_scene(error, table, settings, "file.")
    if table is None:
        table, fates = _listed(points)
    else:
        used = {name: settings[name] for name in ("data", *source_settings(source))}
        fates = _fates(used, {slot: data.get(slot) for slot in source_slots(source)})
    train = points.train
    roles = list(zip(("x₁", "x₂", "label"), (*train.feature_names, train.label_name), strict=True))
    panels = [
        _plot(points),
        table_panel(table, settings, roles, fates),
        notes_panel(_notes(points, settings)),
    ]
    return Scene(panels, AREAS, COLUMNS, ROWS, status=_status(points))


@cached
def _fates(settings: Settings, data: Data) -> Fates:
    table = uploaded_table(settings, data) if settings["data"] == "file" else sample_table(settings["data"])
    whole = whole_dataset(settings, data)
    labelling = choose_classes(table, table.column(whole.label_name), *whole.class_names[::-1])
    features = [table.column(name) for name in whole.feature_names]
    kept = labelling.apply(table, features, LARGEST_FEATURE)[0]
    # Dividing the row numbers as if they were the points shows where each row went.
    train, test = divide(replace(whole, X=kept), settings)
    parts = [("training", train.X)] + ([("test", test.X)] if test and whole.test is None else [])
    return Fates.of(table.n_rows, labelling.faults(features, LARGEST_FEATURE), *parts)


def _listed(points: Points) -> tuple[Table, Fates]:
    """Generated or drawn points as a table."""
    parts = {"train": "training"} | ({"test": "test"} if points.test else {})
    rows = np.vstack([np.column_stack([points.part(name).X, points.part(name).y]) for name in parts])
    names = (*points.train.feature_names, points.train.label_name)
    table = Table(tuple(map(Column, names, rows.T)), np.arange(1, len(rows) + 1))
    return table, Fates.of(len(rows), {}, *((use, points.ids(name)) for name, use in parts.items()))


def _plot(points: Points) -> Panel:
    traces, headline = class_marks(points.train, points.ids("train")), list[Node]()
    if points.test is not None:
        size = traces[0]["marker"]["size"]
        hollow = class_marks(points.test, points.ids("test"), legend=False, size=size, width=1.2, opacity=0.7)
        for trace in hollow:
            trace["marker"]["symbol"] += "-open"
        traces, headline = hollow + traces, [span("▲ ● training   △ ○ test", tone="muted")]
    alt = "A scatter plot of {1} against {0}, by class.".format(*points.train.feature_names)
    tag = "training" if points.test is None else "training and test"
    return Panel("plot", "Points", plane(points, traces), headline=headline, tag=tag, alt=alt)


def _notes(points: Points, settings: Settings) -> list[str]:
    notes = list(points.train.notes)
    if settings["data"] in GENERATORS:
        notes.append("These points are generated. The test points are a second sample of the same shape.")
    if points.test is None:
        why = (
            "The test share is 0" if settings["test_share"] == 0 else "There are too few points to spare any"
        )
        why = "The drawing has no test points" if settings["data"] == "drawn" else why
        notes.append(f"{why}, so every figure is of training points.")
    elif len(points.test.y) > MAX_MARKS:
        notes.append(f"{MAX_MARKS:,} of the {len(points.test.y):,} test points are drawn. All are measured.")
    if points.standardize:
        notes.append("Models see the inputs standardised. Plots keep the original units.")
    return notes


def _status(points: Points) -> list[Node]:
    onward = button("To the Playground", Patch(goto="playground"), primary=True)
    if problem := missing_classes(points.train):
        return [span(problem, tone="warn"), " ", onward]
    y, (negative, positive) = points.train.y, map(quoted, points.train.class_names)
    tested = 0 if points.test is None else len(points.test.y)
    return [
        strong(value(len(y), "d", "training_points")),
        " training points: ",
        value(int((y > 0).sum()), "d", "positives"),
        " ",
        span(f"▲ {positive}", tone="positive"),
        " and ",
        value(int((y < 0).sum()), "d", "negatives"),
        " ",
        span(f"● {negative}", tone="negative"),
        ". ",
        strong(value(tested, "d", "test_points")),
        " test points. ",
        onward,
    ]
