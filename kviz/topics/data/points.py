"""The Data page's points: where they come from, how they were read, and what they look like."""

import contextlib
from dataclasses import replace

import numpy as np

from kviz.data.generators import GENERATORS
from kviz.data.labels import choose_classes
from kviz.data.points import LARGEST_FEATURE
from kviz.data.samples import SAMPLES, sample_table
from kviz.data.table import Column, Table
from kviz.data.wording import quoted
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.setting_types import Settings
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
from kviz.experiment.uploads import TEST_UPLOAD
from kviz.experiment.userdata import Data
from kviz.shared_panels import upload_controls
from kviz.shared_panels.column_choices import format_choice, point_choices
from kviz.shared_panels.plane import MAX_MARKS, class_marks, mark_size, plane
from kviz.shared_panels.table_preview import Fates, notes_panel, problem_scene, short, table_panel
from kviz.stage.controls import button, slider, toggle, upload
from kviz.stage.nodes import divider, row, span, strong, text, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene, Trace
from kviz.stage.protocol.figures import Symbol

AREAS = ("plot table", "plot notes")
COLUMNS = "1fr 1.08fr"
ROWS = "minmax(50%,1fr) auto"
HOLLOW: dict[int, Symbol] = {1: "triangle-up-open", -1: "circle-open"}
TO_PLAYGROUND = Patch(own=True, goto="playground")


def source_controls(settings: Settings, data: Data) -> list[Node]:
    """The controls that belong to the chosen source of points."""
    source = settings[shared.DATA]
    if source in GENERATORS:
        sliders = [slider(shared.N), slider(shared.NOISE), slider(shared.POSITIVE_SHARE)]
        found = [*sliders, slider(shared.SEED, high=99), row(button("↻ New sample", "resample"))]
    elif source == "drawn":
        found = [row(button("Edit on the Playground", TO_PLAYGROUND, id="edit_points"))]
    else:
        choices = point_choices(settings, data)
        found = [*choices.features, *choices.classes]
        found += _file_controls(settings, data) if source == "file" else []
        found += [divider(), *_test_controls(settings, data)]
    return [divider(), *found, toggle(shared.STANDARDIZE)]


def _file_controls(settings: Settings, data: Data) -> list[Node]:
    table = None
    with contextlib.suppress(KvizError):
        table = uploaded_table(settings, data)
    name = settings[shared.FILE_LABELS]
    return [
        text("Labels from: ", strong(short(name))) if name else None,
        row(upload_controls.labels_upload()),
        format_choice(table, shared.FILE_ENCODING, shared.FILE_SHEET, settings),
    ]


def _test_controls(settings: Settings, data: Data) -> list[Node]:
    new_split = button("↻ New split", "resample")
    if settings[shared.DATA] != "file":
        return [slider(shared.TEST_SHARE), row(new_split)]
    if name := settings[shared.FILE_TEST]:
        remove = upload_controls.remove_test_file_button()
        return [text("Test set: ", strong(short(name))), row(upload("Upload", "test_file"), remove)]
    second = upload("Use a second file as the test set", "test_file")
    with contextlib.suppress(KvizError):
        if uploaded_dataset(settings, data).test is not None:
            return [text("The file has its own test set.", tone="muted"), row(second)]
    return [slider(shared.TEST_SHARE), row(new_split, second)]


def use_test_file(event: Event, settings: Settings, data: Data) -> Patch:
    """Load a test file. It is refused if it does not match the training file, unless a choice can mend that."""
    file = event.uploaded()
    if awaited := upload_controls.awaited_upload(file, settings, data):
        return awaited
    changes = dict.fromkeys(upload_controls.NO_TEST_FILE, "") | TEST_UPLOAD.naming(file)
    try:
        whole_dataset(settings.changed(changes), {**data, "test_file": file})
    except KvizError as error:
        if not (isinstance(error, ChoiceNeeded) and error.argument.startswith("test_")):
            raise KvizError(f"{file.name} was not loaded. {error}") from error
    return Patch(changes, data={"test_file": file}, keeps_earlier=True)


def build(settings: Settings, data: Data) -> Scene:
    source = settings[shared.DATA]
    table = _source_table(settings, data) if source == "file" or source in SAMPLES else None
    try:
        points = load(settings, data)
    except KvizError as error:
        if table is None:
            raise
        return problem_scene(error, table, settings, prefix="file.")
    if table is None:
        table, fates = _as_table(points)
    else:
        used = settings.only(shared.DATA, *source_settings(source))
        fates = _fates(used, {slot: data.get(slot) for slot in source_slots(source)})
    train = points.train
    roles = list(zip(("x₁", "x₂", "label"), (*train.feature_names, train.label_name), strict=True))
    panels = [
        _plot(points),
        table_panel(table, settings, roles, fates),
        notes_panel(_notes(points, settings)),
    ]
    return Scene(panels=panels, areas=AREAS, columns=COLUMNS, rows=ROWS, status=_status(points))


def _source_table(settings: Settings, data: Data) -> Table:
    """The uploaded file, or the built-in sample."""
    source = settings[shared.DATA]
    return uploaded_table(settings, data) if source == "file" else sample_table(source)


@cached
def _fates(settings: Settings, data: Data) -> Fates:
    table = _source_table(settings, data)
    whole = whole_dataset(settings, data)
    negative, positive = whole.class_names
    labelling = choose_classes(table, table.column(whole.label_name), positive, negative)
    features = [table.column(name) for name in whole.feature_names]
    kept = labelling.apply(table, features, LARGEST_FEATURE)[0]
    # Dividing the row numbers as if they were the points shows where each row went.
    train, test = divide(replace(whole, X=kept), settings)
    parts = [("training", train.X)]
    if test is not None and whole.test is None:
        parts.append(("test", test.X))
    return Fates.of(table.n_rows, labelling.faults(features, LARGEST_FEATURE), *parts)


def _as_table(points: Points) -> tuple[Table, Fates]:
    """Generated or drawn points as a table."""
    parts = {"train": "training"}
    if points.test is not None:
        parts["test"] = "test"
    rows = np.vstack([np.column_stack([points.part(name).X, points.part(name).y]) for name in parts])
    names = (*points.train.feature_names, points.train.label_name)
    table = Table(tuple(map(Column, names, rows.T)), np.arange(1, len(rows) + 1))
    return table, Fates.of(len(rows), {}, *((use, points.ids(name)) for name, use in parts.items()))


def _hollow_test_marks(points: Points) -> list[Trace]:
    """Hollow marks for the test points. They are smaller and paler, so that the training points lead."""
    size = 0.7 * mark_size(min(len(points.train.y), MAX_MARKS))
    traces = class_marks(
        points.part("test"), points.ids("test"), legend=False, size=size, width=1, opacity=0.5
    )
    for trace, label in zip(traces, (1, -1), strict=True):
        trace["marker"]["symbol"] = HOLLOW[label]
    return traces


def _plot(points: Points) -> Panel:
    traces = class_marks(points.train, points.ids("train"))
    headline: list[Node] = []
    if points.test is not None:
        traces = _hollow_test_marks(points) + traces
        headline = [span("▲ ● training   △ ○ test", tone="muted")]
    x_name, y_name = points.train.feature_names
    alt = f"A scatter plot of {y_name} against {x_name}, by class."
    tag = "training" if points.test is None else "training and test"
    return Panel(
        name="plot", title="Points", figure=plane(points, traces), headline=headline, tag=tag, alt=alt
    )


def _notes(points: Points, settings: Settings) -> list[str]:
    notes = list(points.train.notes)
    if settings[shared.DATA] in GENERATORS:
        notes.append(
            "kviz generated these points. The test points are a second sample from the same distribution."
        )
    if points.test is None:
        if settings[shared.DATA] == "drawn":
            why = "The drawing has no test points"
        elif settings[shared.TEST_SHARE] == 0:
            why = "The test share is 0"
        else:
            why = "There are too few points to keep some for testing"
        notes.append(f"{why}, so every figure shows training points.")
    elif len(points.test.y) > MAX_MARKS:
        notes.append(
            f"{MAX_MARKS:,} of the {len(points.test.y):,} test points are drawn. The results use all of them."
        )
    if points.standardize:
        notes.append("Models get standardised inputs. The plots show the original units.")
    return notes


def _status(points: Points) -> list[Node]:
    onward = button("Fit a model in the Playground", TO_PLAYGROUND, id="to_playground", primary=True)
    if problem := missing_classes(points.train):
        return [span(problem, tone="warn"), " ", onward]
    y = points.train.y
    negative, positive = map(quoted, points.train.class_names)
    tested = 0 if points.test is None else len(points.test.y)
    return [
        f"The classes are in the column {quoted(short(points.train.label_name))}. There are ",
        strong(value(len(y), "d", metric="training_points")),
        " training points (",
        value(int((y > 0).sum()), "d", metric="positives"),
        " ",
        span(f"▲ {positive}", tone="positive"),
        " and ",
        value(int((y < 0).sum()), "d", metric="negatives"),
        " ",
        span(f"● {negative}", tone="negative"),
        ") and ",
        strong(value(tested, "d", metric="test_points")),
        " test points. ",
        onward,
    ]
