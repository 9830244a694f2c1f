"""An uploaded table of labels and scores: its settings, its controls and its ranking."""

import contextlib
from dataclasses import replace

from kviz.data import model_outputs
from kviz.data.samples import sample_table
from kviz.data.scores import NO_COUNT, ScoreColumn, choose_scores, count_names, score_names
from kviz.data.table import Column, Table
from kviz.errors import ChoiceNeeded, KvizError
from kviz.experiment.cache import cached
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.tables import table_of
from kviz.experiment.uploads import Upload
from kviz.experiment.userdata import Data, File
from kviz.metrics.direction import DIRECTIONS, direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.column_choices import format_choice, name_choice
from kviz.shared_panels.detection_limits import with_home_within_limits
from kviz.stage.controls import button, choice, toggle
from kviz.stage.protocol import Event, Node, Patch, Sweep
from kviz.stage.sweep import fits_log_axis, on_log_axis, sweep_of
from kviz.stage.view import Action

SLOT = "scores.file"
FILE = Setting("scores.file", label="file", default="", help="The name of the score table that a link wants.")
FILE_ID = Setting("scores.id", label="file", default="", help="A digest of that table's content.")
SCORE = Setting("scores.score", label="score", default="", help="The column that holds the scores.")
LABEL = Setting("scores.label", label="label", default="", help="The column that holds the true classes.")
POSITIVE = Setting("scores.positive", label="positive", default="", help="The class that counts as positive.")
GUESS = Setting(
    "scores.guess", label="guess", default="", help="The positive class again, if kviz only guessed it."
)
COUNT = Setting(
    "scores.count", label="count", default="", help="The column that says how many cases each row stands for."
)
ENCODING = Setting("scores.encoding", label="encoding", default="", help="The text encoding of the file.")
SHEET = Setting("scores.sheet", label="sheet", default="", help="The sheet of the workbook.")
DIRECTION = Setting(
    "scores.direction",
    label="positive values",
    default="high",
    help="High: positive if the score is at least τ. Low: positive if the score is at most τ.",
    options={name: name for name in DIRECTIONS},
)
LOG_AXIS = Setting(
    "scores.log", label="log axis", default=False, help="Spread out scores that are crowded near zero."
)
SCORE_TABLE_SETTINGS = (
    FILE,
    FILE_ID,
    SCORE,
    LABEL,
    POSITIVE,
    GUESS,
    COUNT,
    ENCODING,
    SHEET,
    DIRECTION,
    LOG_AXIS,
)
# Each list of scores has its own values of these. The last two are the paired test's.
LIST_SETTING_NAMES = (DIRECTION.name, LOG_AXIS.name, "scores.second", "scores.second_direction")
FORMAT = "format"  # among the choices: the encoding, or the sheet
_COLUMNS = (SCORE.name, LABEL.name, POSITIVE.name, GUESS.name, COUNT.name)
_EXAMPLE = ("mean radius", "mean texture", "mean smoothness", "diagnosis")
# A new choice of one of these empties the choices that depended on it.
_DEPENDENTS = {
    ENCODING.name: _COLUMNS,
    SHEET.name: _COLUMNS,
    LABEL.name: (POSITIVE.name, GUESS.name),
    POSITIVE.name: (GUESS.name,),
}


SOURCE_NAME, TABLE = "scores.source", "table"  # the choice that makes the Thresholds page show this table
# A view that can show other scores too says, with `replace`, when the table applies.
UPLOAD = Upload(slot=SLOT, name=FILE, digest=FILE_ID, kind="score table", applies=lambda settings: True)


def _table(file: File | None, encoding: str, sheet: str) -> Table:
    if file is not None:
        return table_of(file, encoding, sheet)
    cancer = sample_table("cancer")
    note = "This is an example table. Its scores are measurements of tumours. Upload or paste your own table."
    return replace(cancer, columns=tuple(map(cancer.column, _EXAMPLE)), notes=(note, *cancer.notes))


def score_table(settings: Settings, data: Data) -> Table:
    """The user's table, or an example until there is one."""
    return _table(UPLOAD.named_file(settings, data), settings[ENCODING], settings[SHEET])


def chosen_scores(settings: Settings, data: Data) -> tuple[ScoreColumn, Ranking]:
    choices = settings.only(ENCODING, SHEET, SCORE, LABEL, POSITIVE, COUNT, DIRECTION)
    return _chosen(UPLOAD.named_file(settings, data), choices)


@cached
def _chosen(file: File | None, choices: Settings) -> tuple[ScoreColumn, Ranking]:
    score, label, positive, count = (choices[setting] or None for setting in (SCORE, LABEL, POSITIVE, COUNT))
    usual = None if file else _EXAMPLE[0]
    table = _table(file, choices[ENCODING], choices[SHEET])
    column = choose_scores(table, score or usual, label, positive, count=count)
    return column, DIRECTIONS[choices[DIRECTION]].ranking(column.y, column.scores)


def prediction_behind(table: Table, column: ScoreColumn) -> Column | None:
    """The column of predicted classes, if the scores were made from it and from a confidence."""
    return model_outputs.confidence_in(table, column.source, table.column(column.label_name))


def table_sweep(column: ScoreColumn, ranking: Ranking) -> Sweep:
    return with_home_within_limits(sweep_of(ranking, centred=False), column)


def on_chosen_axis(sweep: Sweep, ranking: Ranking, settings: Settings) -> Sweep:
    return on_log_axis(sweep) if settings[LOG_AXIS] and fits_log_axis(ranking) else sweep


def axis_notes(ranking: Ranking, settings: Settings) -> list[str]:
    """What a log axis cannot show."""
    if not settings[LOG_AXIS]:
        return []
    if not fits_log_axis(ranking):
        return ["The axis stays linear: a log axis needs some scores above 0, and none below 0."]
    return ["Scores of 0 are drawn at the left end of the log axis."] if 0 in ranking.thresholds else []


def turn_button(ranking: Ranking) -> Node:
    """Makes the other end of the scores positive."""
    other = direction_of(ranking).opposite.end
    return button(f"Make {other} values positive", CHOOSE, [DIRECTION.name, other], id="turn_scores")


def home(settings: Settings, data: Data) -> dict[str, float]:
    """A τ among the scores. It does not have to wait for the choice of the positive class."""
    try:
        column, ranking = chosen_scores(settings, data)
    except ChoiceNeeded as error:
        if error.argument != "positive":
            raise
        column, ranking = chosen_scores(settings.changed({POSITIVE.name: error.options[0]}), data)
    return {"tau": table_sweep(column, ranking).home}


def table_reading(settings: Settings, data: Data) -> Changes:
    """How the table was read, guesses included, so that no later guess can read it differently."""
    table, column = score_table(settings, data), chosen_scores(settings, data)[0]
    is_guess = settings[POSITIVE] in ("", settings[GUESS])
    return {
        SCORE.name: column.score_name,
        LABEL.name: column.label_name,
        POSITIVE.name: column.class_names[1],
        GUESS.name: column.class_names[1] if is_guess else "",
        COUNT.name: column.count_name,
        ENCODING.name: table.encoding,
        SHEET.name: table.sheet,
    }


def use_score_table(file: File, settings: Settings, data: Data) -> Patch:
    """A table that cannot be used is refused. The one that a link wants keeps the link's choices."""
    if UPLOAD.is_awaited(settings, data) and UPLOAD.is_wanted(file, settings):
        return Patch(UPLOAD.naming(file), data={SLOT: file})
    changes: Changes = {setting.name: setting.default for setting in SCORE_TABLE_SETTINGS}
    changes |= UPLOAD.naming(file)
    try:
        changes |= home(settings.changed(changes), {SLOT: file})
    except ChoiceNeeded:
        pass
    except KvizError as error:
        raise KvizError(f"{file.name} was not loaded. {error}") from error
    note = UPLOAD.other_file_note(settings, data)
    return Patch(
        {**changes, SOURCE_NAME: TABLE}, data={SLOT: file}, own=True, keeps_earlier=True, message=note
    )


def _is_read_so(name: str, value: object, settings: Settings, data: Data) -> bool:
    """Whether this choice only confirms how the table is read already."""
    try:
        return table_reading(settings, data).get(name) == value
    except KvizError:
        return False


def _choose(event: Event, settings: Settings, data: Data) -> Patch:
    """A choice, or the answer to a question."""
    name, value = event.choice()
    changes: Changes = dict.fromkeys(_DEPENDENTS.get(name, ()), "") | {name: value}
    # A setting's own control has changed it already, so only an answer can confirm the reading.
    keeps_scores = name == DIRECTION.name or (not event.setting and _is_read_so(name, value, settings, data))
    if not keeps_scores:  # the same scores keep their τ
        with contextlib.suppress(KvizError):
            changes |= home(settings.changed(changes), data)
    return Patch(changes)


CHOOSE = "score_column"
SCORE_TABLE_ACTIONS: dict[str, Action] = {CHOOSE: _choose}


def score_choices(settings: Settings, data: Data) -> dict[str, Node]:
    """The controls for reading the table, by the names of their settings."""
    table, has_log_axis = None, settings[LOG_AXIS]
    score, label, positive, count = settings[SCORE], settings[LABEL], settings[POSITIVE], settings[COUNT]
    with contextlib.suppress(KvizError):
        table = score_table(settings, data)
        found, ranking = chosen_scores(settings, data)
        has_log_axis = has_log_axis or fits_log_axis(ranking)
        score, label, positive = found.score_name, found.label_name, found.class_names[1]
        count = found.count_name or NO_COUNT
    formats = {FORMAT: format_choice(table, ENCODING, SHEET, settings, CHOOSE)}
    if table is None:
        return formats
    scores = [name for name in score_names(table) if name not in (label, count)]
    classes = table.classes(label) if label in table.label_names else ()
    counts = [name for name in count_names(table) if name not in (label, settings[SCORE])]
    may_count = bool(counts) and len(table.columns) > 2
    return {
        SCORE.name: name_choice(SCORE, scores, score, CHOOSE),
        LABEL.name: name_choice(LABEL, table.label_names, label, CHOOSE),
        POSITIVE.name: name_choice(POSITIVE, classes, positive, CHOOSE),
        COUNT.name: name_choice(COUNT, [NO_COUNT, *counts], count, CHOOSE) if may_count else None,
        DIRECTION.name: choice(DIRECTION, action=CHOOSE),
        LOG_AXIS.name: toggle(LOG_AXIS) if has_log_axis else None,
        **formats,
    }
