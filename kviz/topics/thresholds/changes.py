"""What changes AUC: new scores do if they change the order, imbalance does not, and another sample would."""

import contextlib
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.userdata import Data
from kviz.metrics.direction import direction_of
from kviz.shared_panels.reading_line.scores import SecondScore
from kviz.stage.controls import choice
from kviz.stage.protocol import Node
from kviz.stage.screen import Stages
from kviz.topics.thresholds import before_and_after, guides, paired_test
from kviz.topics.thresholds.certainty import paired_scene, sample_scene
from kviz.topics.thresholds.plotted_tables import plotted_tables
from kviz.topics.thresholds.scores import COUNT, SOURCE, TABLES, load_scores, table_reading
from kviz.topics.thresholds.tab_frame import scores_screen, scores_view, source_line

IDEA = Setting(
    "change.idea",
    label="idea",
    default="order",
    help="What to vary: the scores, the share of positives, the sample, or the model.",
    options={
        "order": "Changed scores",
        "imbalance": "Rare positives",
        "sample": "Another sample",
        "paired": "Two models",
    },
)


def _is_paired(settings: Settings) -> bool:
    """Whether two columns of a table are compared."""
    has_test = settings[IDEA] == "paired" or (settings[IDEA] == "sample" and settings[DETAIL])
    return has_test and settings[SOURCE] in TABLES


def reading(settings: Settings, data: Data) -> Changes:
    """How the table was read. While the paired test is shown, that includes its second column."""
    found = table_reading(settings, data)
    if _is_paired(settings):
        with contextlib.suppress(KvizError):
            rivals = paired_test.rivals_of(load_scores(settings, data), settings, data)
            found |= paired_test.rival_reading(rivals)
    return found


def reading_line(settings: Settings, data: Data) -> list[Node]:
    second = None
    if _is_paired(settings):
        with contextlib.suppress(KvizError):
            scores = load_scores(settings, data)
            rivals = paired_test.rivals_of(scores, settings, data)
            if rivals.columns:
                choices = paired_test.rival_controls(scores, rivals, settings, data)
                second = SecondScore(
                    rivals.columns.second.score_name, direction_of(rivals.second).end, choices
                )
    return source_line(settings, data, second=second)


def _plotted_tables(settings: Settings, data: Data) -> tuple[Settings, Data]:
    columns = None
    if _is_paired(settings):
        with contextlib.suppress(KvizError):
            columns = paired_test.rivals_of(load_scores(settings, data), settings, data).columns
    return plotted_tables(settings, data, second=columns.second if columns else None)


_VIEW = scores_view(
    name="thresholds.changes",
    title="What changes AUC",
    screens=Stages(
        IDEA,
        {
            "order": scores_screen(before_and_after.order_scene, guides.ORDER),
            "imbalance": scores_screen(before_and_after.imbalance_scene, guides.IMBALANCE),
            "sample": scores_screen(sample_scene, guides.SAMPLE),
            "paired": scores_screen(paired_scene, guides.PAIRED),
        },
    ),
    example={SOURCE.name: "bells", COUNT.name: 20},
    settings=(IDEA, paired_test.SECOND_DIRECTION, *before_and_after.SETTINGS),
    actions={"share": before_and_after.drag_share, **paired_test.ACTIONS},
    beside=choice(IDEA, label="", dropdown=False),
)
VIEW = replace(_VIEW, reading=reading, reading_line=reading_line, plotted_tables=_plotted_tables)
