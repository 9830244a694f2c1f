import io

import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_curve

from kviz.data.spreadsheet import to_csv
from kviz.experiment.fit import run
from kviz.experiment.userdata import File
from kviz.export.tables import curves_csv, points_csv
from tests.helpers import scene_of, settings_of


def test_points_carry_their_split_score_and_prediction():
    experiment = run(settings_of(), {})
    table = pd.read_csv(io.BytesIO(points_csv(experiment, tau=0.3)))
    assert table.split.value_counts().to_dict() == {"train": 200, "test": 400}
    assert table.score.to_numpy() == approx(
        experiment.model.decision_function(table[["x₁", "x₂"]].to_numpy())
    )
    assert ((table.prediction == "positive") == (table.score >= 0.3)).all()


def test_curves_are_scikit_learns_vertices():
    ranking = run(settings_of(), {}).rankings["test"]
    table = pd.read_csv(io.BytesIO(curves_csv(scene_of().sweep)))
    fpr, tpr, thresholds = roc_curve(ranking.positive, ranking.scores, drop_intermediate=False)
    assert table.fpr.to_numpy() == approx(fpr)
    assert table.recall.to_numpy() == approx(tpr)
    assert table.threshold.to_numpy() == approx(thresholds)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert to_csv([text], [[text]]).decode("utf-8-sig").split("\r\n")[:2] == [f"'{text}"] * 2


def test_signed_numbers_stay_numbers():
    assert to_csv(["a", "b"], [["-1", -2.5]]).decode("utf-8-sig") == "a,b\r\n-1,-2.5\r\n"


def test_a_column_of_the_data_never_shares_a_name_with_one_that_kviz_adds():
    rows = "".join(f"{i / 7},{i % 5 / 3},{'ab'[i % 2]}\n" for i in range(40))
    columns = {"file.x": "score", "file.y": "Split", "file.label": "prediction", "file.positive": "a"}
    file = File("a.csv", f"score,Split,prediction\n{rows}".encode())
    table = pd.read_csv(
        io.BytesIO(points_csv(run(settings_of(data="file", **columns), {"file": file}), tau=0))
    )
    assert list(table) == [
        "score_original",
        "Split_original",
        "prediction_original",
        "split",
        "score",
        "prediction",
    ]


def test_where_low_values_are_positive_the_curves_start_below_every_value():
    scene = scene_of("thresholds.build", **{"scores.source": "five", "scores.direction": "low"})
    thresholds = pd.read_csv(io.BytesIO(curves_csv(scene.sweep))).threshold
    assert (thresholds[0], thresholds.is_monotonic_increasing) == (float("-inf"), True)
