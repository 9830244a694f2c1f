"""Points and curves as CSV, for a spreadsheet."""

from collections.abc import Sequence

import numpy as np

from kviz.data.spreadsheet import to_csv
from kviz.experiment.fit import Experiment
from kviz.metrics.confusion import MEASURES
from kviz.stage.protocol import Sweep

CURVE_COLUMNS = ("tp", "fp", "fn", "tn", "fpr", "recall", "precision", "f_measure", "accuracy")
ADDED_COLUMNS = ("split", "score", "prediction")


def _points_header(own_names: Sequence[str]) -> list[str]:
    """The data's columns, then kviz's. One of the data's is renamed if its name is taken, in any case."""
    header: list[str] = []
    for name in own_names:
        while name.strip().casefold() in (taken.casefold() for taken in (*header, *ADDED_COLUMNS)):
            name += "_original"
        header.append(name)
    return [*header, *ADDED_COLUMNS]


def points_csv(experiment: Experiment, tau: float) -> bytes:
    train = experiment.points.train
    names = train.class_names
    rows = []
    for split, ranking in experiment.rankings.items():
        part = experiment.points.part(split)
        for point, label, score in zip(
            part.X.tolist(), part.y.tolist(), ranking.scores.tolist(), strict=True
        ):
            rows.append([*point, names[label == 1], split, score, names[score >= tau]])
    return to_csv(_points_header([*train.feature_names, train.label_name]), rows)


def curves_csv(sweep: Sweep) -> bytes:
    """One row for each vertex of the ROC and PR curves."""
    columns = {"threshold": sweep.row_taus}
    # The measures come from the counts, because a long sweep may hold them in single precision, or not at all.
    exact = dict(sweep.columns)
    for name, measure in MEASURES.items():
        exact[name] = measure.column(sweep.columns)
    columns |= {key: exact[key] for key in CURVE_COLUMNS}
    vertex = np.r_[True, np.diff(columns["tp"] + columns["fp"]) > 0]
    return to_csv(list(columns), zip(*(column[vertex].tolist() for column in columns.values()), strict=True))
