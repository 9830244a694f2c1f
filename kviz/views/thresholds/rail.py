"""The controls that choose the scores, and what they do."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from kviz.data.reading import ENCODINGS
from kviz.data.scores import score_names
from kviz.errors import ChoiceNeeded, KvizError
from kviz.settings import Setting, Settings, resolve
from kviz.userdata import Data, File, file_in
from kviz.views import choosing
from kviz.views.controls import button, choice, editor, slider, threshold, upload
from kviz.views.nodes import divider, row
from kviz.views.thresholds import scores as source
from kviz.views.thresholds.scores import COLUMNS, EDITS_SLOT, FILE, FILE_SLOT, GAP, SOURCE, SPREADS
from kviz.views.view import Action, Event, Node, Patch


def controls(settings: Settings, data: Data) -> list[Node]:
    kind, file = settings[SOURCE.name], file_in(data, FILE_SLOT)
    options = source.SOURCES | ({"table": file.name} if file and settings[FILE.name] == file.name else {})
    found = [
        choice(SOURCE, options, action="rescore"),
        row(
            upload("Upload scores", "scores", "A table with a label column and one or more score columns"),
            button("Five points", use_example("five"), help="The five-point example"),
        ),
    ]
    if kind == "model":
        found += [
            *choosing.data_controls(settings, data),
            choosing.model_choice(settings),
            *choosing.kernel_controls(settings, formula=False),
            choosing.lam_slider(settings, svm=False),
            choosing.model_switches(settings),
            choosing.split_choice(),
        ]
    elif kind == "bells":
        found += map(slider, (GAP, *SPREADS.values(), source.COUNT))
    elif kind in COLUMNS:
        label = "A label and a score on each line"
        found += [editor(source.TYPED_SLOT, label, source.TYPED_EXAMPLE, 6)] if kind == "typed" else []
        found += _column_controls(settings, data)
    return [*found, divider(), threshold()]


def names_choice(setting: Setting, names: Sequence[str], guess: str, action: str | None = "rescore") -> Node:
    return choice(setting, {name: name for name in names}, shown=guess, dropdown=True, action=action)


def _column_controls(settings: Settings, data: Data) -> list[Node]:
    """Each shows the reader's guess until it is chosen."""
    columns, is_upload = COLUMNS[settings[SOURCE.name]], settings[SOURCE.name] == "table"
    try:
        table = source.table(settings, data)
    except KvizError:
        chosen = [setting.name for setting in (source.ENCODING, source.SHEET) if settings[setting.name]]
        return [button("Guess how to read it", Patch(dict.fromkeys(chosen)))] if is_upload and chosen else []
    score, label, positive = "", settings[columns.label.name], ""
    with contextlib.suppress(KvizError):
        if found := source.unedited(settings, data).column:
            score, label, positive = found.score_name, found.label_name, found.class_names[1]
    reading = names_choice(source.SHEET, table.sheets, table.sheet or "") if len(table.sheets) > 1 else None
    if is_upload and table.encoding:
        reading = names_choice(source.ENCODING, ENCODINGS, table.encoding)
    return [
        names_choice(columns.score, [name for name in score_names(table) if name != label], score),
        names_choice(columns.label, table.label_names, label),
        names_choice(columns.positive, table.classes(label) if label in table.label_names else [], positive),
        reading,
    ]


def use_example(name: str) -> Patch:
    return Patch({SOURCE.name: name, "tau": 0.0}, {EDITS_SLOT: None})


def _home(settings: Settings, data: Data) -> float:
    """A τ among the new scores. A model's are centred on zero, so it need not be fitted to know."""
    if settings[SOURCE.name] in COLUMNS:
        return source.unedited(settings, data).sweep().home
    return 0.0


def use_scores(file: File, settings: Settings, data: Data) -> Patch:
    """Switch to a file of scores, unless it cannot be used. The file that a link wants keeps its choices."""
    held = file_in(data, FILE_SLOT)
    is_wanted = settings.get(FILE.name) == file.name and (held is None or held.name != file.name)
    changes: dict[str, object] = (
        {} if is_wanted else {setting.name: None for setting in source.TABLE_SETTINGS}
    )
    changes |= {SOURCE.name: "table", FILE.name: file.name}
    try:
        home = _home(resolve({**settings, **changes}, source.SETTINGS)[0], {FILE_SLOT: file})
        changes |= {} if is_wanted else {"tau": home}
    except ChoiceNeeded:
        pass
    except KvizError as error:
        raise KvizError(f"{file.name} was not loaded. {error}") from error
    return Patch(changes, {FILE_SLOT: file}, checkpoint=True)


def _upload(event: Event, settings: Settings, data: Data) -> Patch:
    if event.file is None:
        raise KvizError("No file arrived. Choose it again.")
    return use_scores(event.file, settings, data)


def _rescore(event: Event, settings: Settings, data: Data) -> Patch:
    """After a new source or column: forget the choices that hung on the old one, and bring τ along."""
    changes: dict[str, object] = {event.setting: event.value}
    kind = settings[SOURCE.name]
    if kind in COLUMNS and event.setting == COLUMNS[kind].label.name:
        changes[COLUMNS[kind].positive.name] = ""
    if event.setting in (source.SHEET.name, source.ENCODING.name):
        changes |= {setting.name: "" for setting in COLUMNS["table"]}
    with contextlib.suppress(KvizError):
        changes["tau"] = _home({**settings, **changes}, data)
    return Patch(changes)


def _answer(event: Event, settings: Settings, data: Data) -> Patch:
    setting, option = event.value
    return _rescore(replace(event, setting=setting, value=option), settings, data)


def _drag_bell(event: Event, settings: Settings, data: Data) -> Patch:
    """Handles 0 and 1 are the positive and the negative peak; 2 and 3 are their outer shoulders."""
    sign = -1 if event.ids[0] % 2 else 1
    is_peak = event.ids[0] < 2
    setting = GAP if is_peak else SPREADS[sign]
    wanted = 2 * sign * event.x if is_peak else sign * event.x - settings[GAP.name] / 2
    return Patch({setting.name: round(min(max(wanted, setting.low), setting.high), 2)})


ACTIONS: dict[str, Action] = {"scores": _upload, "rescore": _rescore, "answer": _answer, "bell": _drag_bell}
