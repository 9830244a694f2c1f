"""Labels and the scores that somebody's model gave them, chosen from a table."""

import math
from dataclasses import dataclass

from kviz.arrays import Vector
from kviz.data import vocabulary
from kviz.data.guessing import is_identifier, measurements
from kviz.data.labelling import Labelling, choose_classes, find_label, numeric_column
from kviz.data.reading import Source, open_table
from kviz.data.table import Column, Table
from kviz.data.wording import quoted
from kviz.errors import ChoiceNeeded, KvizError


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    """Labels `y` (±1) and their `scores`, from the rows `rows` of a table, counting from 0."""

    y: Vector
    scores: Vector
    rows: Vector
    score_name: str
    label_name: str
    class_names: tuple[str, str]  # negative, positive
    notes: tuple[str, ...] = ()
    name: str = ""


def read_score_column(
    path_or_file: Source,
    score: str | int | None = None,
    label: str | int | None = None,
    positive: object = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> ScoreColumn:
    """Read labels and scores from a file. What is not given is guessed, and `.notes` says how."""
    return choose_scores(open_table(path_or_file, encoding, sheet), score, label, positive)


def score_names(table: Table) -> tuple[str, ...]:
    """The columns that could hold scores."""
    return tuple(column.name for column in table.columns if column.is_numeric and not is_identifier(column))


def looks_like_scores(table: Table) -> bool:
    """Whether the table is better opened as a model's scores than as points."""
    return bool(table.label_names) and len(set(score_names(table)) - set(table.label_names)) == 1


def choose_scores(
    table: Table, score: str | int | None = None, label: str | int | None = None, positive: object = None
) -> ScoreColumn:
    """One column of scores. Rows without a score or a label are dropped; infinite scores are kept."""
    used = [] if score is None else [numeric_column(table, score)]
    label_column, notes = find_label(table, label, used, [positive], wanted=1 - len(used))
    labelling = choose_classes(table, label_column, positive, None)
    notes += labelling.notes
    column = used[0] if used else _guess_score(table, labelling)
    if not used:
        notes.append(f"Took {quoted(column.name)} as the score.")
    rows, y, row_notes = labelling.apply(table, [column], math.inf)
    return ScoreColumn(
        y=y,
        scores=column.numbers[rows],
        rows=rows,
        score_name=column.name,
        label_name=label_column.name,
        class_names=labelling.class_names,
        notes=(*table.notes, *notes, *row_notes),
        name=table.name,
    )


def _guess_score(table: Table, labelling: Labelling) -> Column:
    candidates = measurements(table, [labelling.column], wanted=1)
    if not candidates:
        raise KvizError(
            f"There is no numeric column besides the label {quoted(labelling.column.name)}. "
            "Add a column of scores."
        )
    # A column for each class, as in prob_0 and prob_1. A lone score_1 may be the first of several models.
    by_class = {
        name: [column for column in candidates if vocabulary.names_class(column.name, name)]
        for name in table.classes(labelling.column.name)
    }
    by_name = [column for column in candidates if vocabulary.names_score(column.name)]
    for found in (by_class[labelling.positive] if all(by_class.values()) else [], by_name, candidates):
        if len(found) == 1:
            return found[0]
    raise ChoiceNeeded("Which column holds the scores?", "score", [column.name for column in candidates])
