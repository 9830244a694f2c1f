"""The controls that choose the scores, and what they do."""

import contextlib
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment.setting_types import Changes, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import experiment_controls, score_table
from kviz.shared_panels.score_table import DIRECTION
from kviz.stage.controls import button, choice, editor, slider, threshold, upload
from kviz.stage.node_text import elements, setting_of
from kviz.stage.nodes import divider, menu, row, text
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.screen import simple_only, under_more
from kviz.stage.view import Action
from kviz.topics.thresholds import scores as source
from kviz.topics.thresholds.scores import GAP, SECOND, SOURCE, SPREADS, TYPED_COLUMNS

_TABLE_HELP = "A table needs a column of true labels and a column of scores."


def controls(settings: Settings, data: Data) -> list[Node]:
    """The source of the scores, and τ. A simple screen adds its own control for τ, where that matters."""
    options = source.SOURCES | {"table": settings[score_table.FILE] or "example table"}
    own_scores = menu(
        "Use your own scores",
        text(_TABLE_HELP, tone="muted"),
        upload("Upload a file", "scores"),
        button("Type or paste a table", "rescore", [SOURCE.name, "typed"], id="type_scores"),
        id="own_scores",
    )
    shortcuts = row(
        upload("Upload", "scores", _TABLE_HELP),
        button("Five points", use_example("five"), id="example.five", help="The five-point example"),
        button("Bells: two normal curves", use_example("bells"), id="example.bells"),
    )
    typed = editor(source.TYPED_SLOT, "A label and a score on each line", source.TYPED_EXAMPLE)
    return [
        choice(SOURCE, options, action="rescore"),
        simple_only(own_scores),
        under_more(shortcuts),
        typed if settings[SOURCE] == "typed" else None,
        under_more(*_source_options(settings, data)),
        divider(),
        under_more(threshold()),
    ]


def _source_options(settings: Settings, data: Data) -> list[Node]:
    kind = settings[SOURCE]
    if kind in source.TABLES:
        return list(table_choices(settings, data).values())
    found: list[Node] = []
    if kind == "model":
        found += [
            *experiment_controls.data_controls(settings, data),
            *experiment_controls.model_controls(settings, formula=False),
            experiment_controls.split_choice(),
        ]
    elif kind == "bells":
        found += map(slider, (GAP, *SPREADS.values(), source.COUNT))
    if settings[DIRECTION] != DIRECTION.default:
        found.append(choice(DIRECTION))
    return found


def table_choices(settings: Settings, data: Data) -> dict[str, Node]:
    """The controls for reading the uploaded or the typed table. A typed table has settings of its own."""
    choices = score_table.score_choices(*source.as_upload(settings, data))
    if settings[SOURCE] != "typed":
        return choices
    # Typed text has no encoding, but it may hold several tables.
    sheets = [
        node for node in elements(choices[score_table.FORMAT]) if setting_of(node) == score_table.SHEET.name
    ]
    choices[score_table.SHEET.name] = sheets[0] if sheets else None
    for name, own in TYPED_COLUMNS.items():
        control = choices.get(name)
        if isinstance(control, dict) and control["kind"] == "choice":
            choices[name] = {**control, "setting": own.name, "action": "rescore"}
    choices[score_table.FORMAT] = choices.pop(score_table.SHEET.name)
    return choices


def use_example(name: str) -> Patch:
    return Patch({SOURCE.name: name})


def _upload(event: Event, settings: Settings, data: Data) -> Patch:
    patch = score_table.use_score_table(event.uploaded(), settings, data)
    afresh = {SECOND.name: None} if patch.own else {}  # the file that a link wants keeps its choices
    return replace(patch, settings={**patch.settings, **afresh, SOURCE.name: "table"})


def _rescore(event: Event, settings: Settings, data: Data) -> Patch:
    """After a new source or typed column: forget the class of the old label column, and choose a τ."""
    name, chosen = event.choice()
    dependents = {"typed.label": ["typed.positive", "typed.guess"], "typed.positive": ["typed.guess"]}
    changes: Changes = dict.fromkeys(dependents.get(name, ()), "") | {name: chosen}
    settings = settings.changed(changes)
    # The button for a typed table makes it the user's own, so that every tab shows it and reads it alike.
    own = changes.get(SOURCE.name) == "typed" and not event.setting
    if settings[SOURCE] in source.TABLES:
        with contextlib.suppress(KvizError):
            home = score_table.home(*source.as_upload(settings, data))
            if name == SOURCE.name:
                return Patch(changes, suggested=home, own=own)
            return Patch({**changes, **home})
    return Patch(changes, own=own)


def _drag_bell(event: Event, settings: Settings, data: Data) -> Patch:
    """Handles 0 and 1 are the positive and the negative peak; 2 and 3 are their outer shoulders."""
    sign = -1 if event.ids[0] % 2 else 1
    is_peak = event.ids[0] < 2
    setting = GAP if is_peak else SPREADS[sign]
    wanted = 2 * sign * event.x if is_peak else sign * event.x - settings[GAP] / 2
    return Patch({setting.name: round(min(max(wanted, setting.low), setting.high), 2)})


ACTIONS: dict[str, Action] = {
    "scores": _upload,
    "rescore": _rescore,
    "bell": _drag_bell,
    **score_table.SCORE_TABLE_ACTIONS,
}
