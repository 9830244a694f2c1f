"""The paired test: the two scorings that are compared, their controls and the verdict."""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.data.scores import NO_COUNT, ScoreColumn, score_names
from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.settings import KERNEL, kernel_entry
from kviz.experiment.userdata import Data
from kviz.metrics.delong import Comparison, compare_auc
from kviz.metrics.direction import DIRECTIONS, directed, direction_of
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import score_table
from kviz.stage.controls import button, choice
from kviz.stage.nodes import row, span, strong, text, value
from kviz.stage.number_formats import adds_up, form_that_separates, formatted
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import Action
from kviz.topics.thresholds.maths.rescoring import with_noise
from kviz.topics.thresholds.phrases import interval_words, shortened, shortened_pair
from kviz.topics.thresholds.scores import SECOND, SOURCE, Scores, as_upload

CLEAR, WEAK = 0.01, 0.05  # the p-values below which a difference is clear, and has weak evidence
SECOND_DIRECTION = Setting(
    "scores.second_direction",
    label="positive values",
    default="",
    help="Which end of the second column is positive. If empty, it is the end that gives the higher AUC.",
    options={"": "from the data"} | {name: name for name in DIRECTIONS},
)


class RivalNeeded(KvizError):
    """The table has several other columns of scores, and the user has not chosen one."""


class Columns(NamedTuple):
    """What is known about two scorings that are columns of a table."""

    second: ScoreColumn
    shared: Vector  # the items of the first column that have a score in the second too
    n_shared_rows: int  # the rows of the table that those items come from
    n_rows: int  # of the whole table


class Rivals(NamedTuple):
    """Two scorings of the same items."""

    names: tuple[str, str]
    first: Ranking
    second: Ranking
    test: Comparison
    columns: Columns | None = None  # None for two models


def _other_columns(column: ScoreColumn, settings: Settings, data: Data) -> list[str]:
    table = score_table.score_table(*as_upload(settings, data))
    used = (column.label_name, column.score_name, column.count_name)
    return [name for name in score_names(table) if name not in used]


def _chosen_direction(name: str, settings: Settings) -> str:
    """The end that the user made positive for this second column, or "". It is not applied to another one."""
    return settings[SECOND_DIRECTION] if settings[SECOND] == name else ""


def _against_another_kernel(ranking: Ranking, settings: Settings, data: Data) -> Rivals:
    """Compare the model with its linear version, or a linear model with its Gaussian version."""
    kernel = kernel_entry(settings)
    rival_settings = settings.changed(
        {KERNEL.name: "gaussian" if kernel.kernel_class.is_linear else "linear"}
    )
    rival_kernel = kernel_entry(rival_settings)
    rival = run(rival_settings, data)
    if not rival.model.converged_:
        raise KvizError(f"There is no paired test: the {rival_kernel.full_title} did not converge.")
    second = directed(rival.rankings[rival.points.shown(settings)], direction_of(ranking))
    names = kernel.full_title, rival_kernel.full_title
    return Rivals(names=names, first=ranking, second=second, test=compare_auc(ranking, second))


def _against_another_column(
    ranking: Ranking, column: ScoreColumn, name: str, settings: Settings, data: Data
) -> Rivals:
    """Compare the scores with the column `name`, in its own direction, on the rows that have both."""
    table_settings, table_data = as_upload(settings, data)
    choices = {
        score_table.SCORE.name: name,
        score_table.LABEL.name: column.label_name,
        score_table.POSITIVE.name: column.class_names[1],
        score_table.COUNT.name: column.count_name or NO_COUNT,
    }
    rival, _ = score_table.chosen_scores(table_settings.changed(choices), table_data)
    # With a column of counts, a row appears once for each of its cases.
    ours, theirs = np.flatnonzero(np.isin(column.rows, rival.rows)), np.isin(rival.rows, column.rows)
    if len(np.unique(column.y[ours])) < 2:
        raise KvizError("There is no paired test: the rows that have both scores must hold both classes.")
    first = direction_of(ranking).ranking(column.y[ours], column.scores[ours])
    second = Ranking(rival.y[theirs], rival.scores[theirs])
    end = _chosen_direction(name, settings) or ("high" if second.auc >= 0.5 else "low")
    second = directed(second, DIRECTIONS[end])
    table = score_table.score_table(table_settings, table_data)
    return Rivals(
        names=shortened_pair(column.score_name, name),
        first=first,
        second=second,
        test=compare_auc(first, second),
        columns=Columns(
            second=rival,
            shared=ours,
            n_shared_rows=len(np.unique(column.rows[ours])),
            n_rows=table.n_rows + table.n_skipped,
        ),
    )


def against_noisy_copy(ranking: Ranking) -> Rivals:
    """Compare an example, which has one score for each item, with its scores plus noise."""
    second = with_noise(ranking)
    return Rivals(
        names=("Model A", "Model B"), first=ranking, second=second, test=compare_auc(ranking, second)
    )


def rivals_of(scores: Scores, settings: Settings, data: Data) -> Rivals:
    """The scores on screen and their rival. A KvizError says why there is none."""
    if scores.is_edited:
        raise KvizError("Restore the list to see the paired test.")
    if scores.experiment:
        return _against_another_kernel(scores.ranking, settings, data)
    others = _other_columns(scores.column, settings, data) if scores.column else []
    if not scores.column or not others:
        raise KvizError("The paired test needs two scores for each item.")
    name = others[0] if len(others) == 1 else settings[SECOND]
    if name not in others:
        raise RivalNeeded(f"For the paired test, choose a second column under “{SECOND.label}”.")
    return _against_another_column(scores.ranking, scores.column, name, settings, data)


def rival_reading(rivals: Rivals) -> Changes:
    """The second column and its direction, for a link."""
    if rivals.columns is None:
        return {}
    return {
        SECOND.name: rivals.columns.second.score_name,
        SECOND_DIRECTION.name: direction_of(rivals.second).end,
    }


def _direction_controls(rivals: Rivals, name: str, settings: Settings) -> list[Node]:
    current = direction_of(rivals.second).end
    buttons = [
        button(
            end,
            Patch({SECOND.name: name, SECOND_DIRECTION.name: end}),
            id=f"second.{end}",
            pressed=end == current,
        )
        for end in DIRECTIONS
    ]
    guessed = text("kviz chose the end that gives the higher AUC.", tone="muted")
    return [
        row(span(f"positive values of {rivals.names[1]}"), *buttons),
        None if _chosen_direction(name, settings) else guessed,
    ]


def rival_controls(scores: Scores, rivals: Rivals | None, settings: Settings, data: Data) -> list[Node]:
    """The choice of the second column, and of its direction."""
    if not scores.column:
        return [button("Compare two score columns", "rescore", [SOURCE.name, "typed"], id="two_columns")]
    others = _other_columns(scores.column, settings, data)
    controls: list[Node] = []
    if len(others) > 1:
        controls.append(choice(SECOND, {name: name for name in others}, action="second", dropdown=True))
    elif others:
        controls.append(text(f"{SECOND.label} ", strong(shortened(others[0]))))
    if rivals and rivals.columns:
        controls += _direction_controls(rivals, rivals.columns.second.score_name, settings)
    return controls


def _forget_direction(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({SECOND_DIRECTION.name: None})


ACTIONS: dict[str, Action] = {"second": _forget_direction}


def result_words(rivals: Rivals) -> list[Node]:
    """The rival's interval, and the numbers of the test."""
    test = rivals.test
    # The AUCs have three decimals. A fourth shows why their difference can seem to be wrong by 0.001.
    form = ".3f" if adds_up([rivals.first.auc, -rivals.second.auc], ".3f") else ".4f"
    return [
        text(f"{rivals.names[1]}: ", *interval_words(rivals.second, "second_auc")),
        text(
            "Difference ",
            strong(value(test.difference, form, metric="difference")),
            " (",
            value(test.interval.low),
            " to ",
            value(test.interval.high),
            "), z = ",
            value(test.z, ".2f", metric="z"),
            ", p = ",
            strong(value(test.p_value, ".2g", metric="p_value")),
        ),
    ]


def _finding(rivals: Rivals, *, are_few: bool) -> list[Node]:
    test = rivals.test
    for name, ranking in zip(rivals.names, (rivals.first, rivals.second), strict=True):
        if rivals.columns and ranking.auc < 0.5:
            auc = formatted(ranking.auc, form_that_separates(ranking.auc, 0.5))
            return [
                span(f"{name} may be the wrong way round: its AUC is {auc}. ", tone="warn"),
                "Change its positive values before you compare.",
            ]
    if abs(test.difference) < 1e-12:
        return [strong("This is a tie. "), f"{' and '.join(rivals.names)} have the same AUC on these items."]
    higher, lower = rivals.names if test.difference > 0 else reversed(rivals.names)
    fact = f"{higher} has a higher AUC than {lower}"
    if test.p_value >= WEAK:
        return [strong("There is no clear difference. "), f"{fact}, but this could be chance."]
    if test.p_value >= CLEAR or are_few:
        return [strong("There is weak evidence of a difference. "), f"{fact}."]
    return [strong("There is a clear difference. "), f"{fact}."]


def verdict(rivals: Rivals, *, are_few: bool) -> list[Node]:
    """What the test found. For two columns, also their directions and the rows that were left out."""
    sentences = _finding(rivals, are_few=are_few)
    if rivals.columns is None:
        return sentences
    first, second = (direction_of(ranking).end for ranking in (rivals.first, rivals.second))
    sentences.append(f" Positive means {first} {rivals.names[0]} and {second} {rivals.names[1]}.")
    used, n_rows = rivals.columns.n_shared_rows, rivals.columns.n_rows
    if used < n_rows:
        sentences.append(span(f" Both AUCs use the same {used:,} of the {n_rows:,} rows.", tone="warn"))
    return sentences
