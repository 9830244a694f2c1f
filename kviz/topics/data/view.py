"""The Data page: bring a table in, see how it was read, and change any choice."""

import contextlib
from dataclasses import replace

from kviz.data.scores import looks_like_scores
from kviz.errors import KvizError
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.tables import table_of
from kviz.experiment.userdata import Data, File
from kviz.shared_panels import experiment_controls, score_table, upload_controls
from kviz.shared_panels.plotted_data import plotted_score_table
from kviz.shared_panels.reading_line.points import points_line
from kviz.shared_panels.reading_line.scores import scores_line
from kviz.shared_panels.table_preview import PREVIEW_SETTINGS
from kviz.stage.controls import button, choice, editor
from kviz.stage.nodes import divider, menu, row, text
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.screen import Screen, Stages, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.data import guides, points, scores

KIND = Setting(
    "data.kind",
    label="",
    default="points",
    help="Points to fit a model to, or the scores of a model that is already fitted.",
    options={"points": "Points to fit", "scores": "Score table"},
)
PASTED = "data.pasted"


def _shows_scores(settings: Settings) -> bool:
    return settings[KIND] == "scores"


def _upload_or_paste(example: str) -> list[Node]:
    paste = menu(
        "Paste",
        text("Copy the cells in your spreadsheet, with their header, and paste them here."),
        editor(PASTED, "", lines=12, placeholder=example),
        row(button("Use this table", "paste", primary=True)),
        id="paste_menu",
    )
    return [
        row(upload_controls.file_upload(), paste),
        simple_only(text(upload_controls.FORMATS, tone="muted")),
    ]


def _point_controls(settings: Settings, data: Data) -> list[Node]:
    return [
        experiment_controls.source_choice(settings, data),
        *_upload_or_paste("x\ty\tlabel\n1.5\t2.0\tyes"),
        under_more(*points.source_controls(settings, data)),
    ]


def _score_controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *_upload_or_paste("label\tscore\nyes\t0.9\nno\t0.2"),
        under_more(divider(), *score_table.score_choices(settings, data).values()),
    ]


def tools(settings: Settings, data: Data) -> list[Node]:
    return [choice(KIND, action="kind")]


def _holds_scores(file: File) -> bool:
    try:
        return looks_like_scores(table_of(file))
    except KvizError:
        return False


def _use_table(file: File, settings: Settings, data: Data) -> Patch:
    """Load a table. One that looks like a model's scores opens as a score table, even on the points screen."""
    if _shows_scores(settings):
        patch = score_table.use_score_table(file, settings, data)
    elif awaited := upload_controls.awaited_upload(file, settings, data):
        patch = awaited
    elif _holds_scores(file) and not upload_controls.lacks_labels(settings, data):
        patch = score_table.use_score_table(file, settings, data)
        message = f"{file.name} seems to hold scores and not points, so it was read as a score table."
        patch = replace(patch, settings={**patch.settings, KIND.name: "scores"}, message=message)
    else:
        patch = upload_controls.upload_file(file, settings, data)
    first_page = dict.fromkeys(setting.name for setting in PREVIEW_SETTINGS)
    return replace(patch, settings={**patch.settings, **first_page})


def _upload(event: Event, settings: Settings, data: Data) -> Patch:
    return _use_table(event.uploaded(), settings, data)


def _paste(event: Event, settings: Settings, data: Data) -> Patch:
    pasted = data.get(PASTED)
    if not isinstance(pasted, str) or not pasted.strip():
        raise KvizError("The box is empty. Paste a table into it first.")
    patch = _use_table(File("pasted table", pasted.encode(errors="replace")), settings, data)
    return replace(patch, data={**patch.data, PASTED: None})


def _choose_kind(event: Event, settings: Settings, data: Data) -> Patch:
    """Suggest a τ in the units of the score table, when that screen is chosen."""
    if _shows_scores(settings):
        with contextlib.suppress(KvizError):
            return Patch(suggested=score_table.home(settings, data))
    return Patch()


def _reading(settings: Settings, data: Data) -> Changes:
    return score_table.table_reading(settings, data) if _shows_scores(settings) else {}


def _reading_line(settings: Settings, data: Data) -> list[Node]:
    if _shows_scores(settings):
        return scores_line(settings, data, score_table.score_choices(settings, data))
    return points_line(settings, data)


VIEW = View(
    name="data",
    title="Data",
    screens=Stages(
        KIND,
        {
            "points": Screen(build=points.build, controls=_point_controls, guide=guides.POINTS),
            "scores": Screen(build=scores.build, controls=_score_controls, guide=guides.SCORES),
        },
        examples={"scores": {"tau": 15.0}},  # among the radii of the example table
    ),
    settings=(KIND, *PREVIEW_SETTINGS, *score_table.SCORE_TABLE_SETTINGS),
    actions={
        "upload": _upload,
        "paste": _paste,
        "kind": _choose_kind,
        "test_file": points.use_test_file,
        **score_table.SCORE_TABLE_ACTIONS,
    },
    uploads=(replace(score_table.UPLOAD, applies=_shows_scores),),
    shows_own_experiment=True,
    score_lists={
        "setting": KIND.name,
        "names": {"scores": score_table.TABLE},
        "users": [],
        "shared": [setting.name for setting in score_table.SCORE_TABLE_SETTINGS],
    },
    reading=_reading,
    plotted_tables=lambda settings, data: plotted_score_table(
        settings, data, is_shown=_shows_scores(settings)
    ),
    reading_line=_reading_line,
    tools=tools,
)
