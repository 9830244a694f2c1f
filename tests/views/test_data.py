import io

import numpy as np
import pytest
from openpyxl import Workbook
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.metrics import roc_auc_score

from kviz.errors import KvizError
from kviz.sources import load
from kviz.userdata import File
from kviz.views.data import VIEW
from kviz.views.nodes import plain
from kviz.views.score_table import chosen_scores
from kviz.views.view import Event
from tests.helpers import scene_of, settings_of

ROWS = [(i + 0.5, i * 7 % 11, i % 2) for i in range(40)]


def csv(rows, name="mine.csv", header="a,b,label"):
    return File(name, "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode())


class User:
    """Settings and data, changed by the page's actions as the stage would change them."""

    def __init__(self, **raw):
        self.raw, self.data = raw, {}

    @property
    def settings(self):
        return settings_of("data", **self.raw)

    def does(self, action, **event):
        patch = VIEW.actions[action](Event(**event), self.settings, self.data)
        self.raw |= patch.settings
        self.data = {slot: value for slot, value in (self.data | patch.data).items() if value is not None}
        return self

    def reads(self, panel):
        assert VIEW.controls(self.settings, self.data)
        return plain(VIEW.build(self.settings, self.data).panel(panel).body)


def test_each_row_of_the_table_has_the_id_and_the_split_of_its_point():
    user = User().does("upload", file=csv([("NA", 1, 0), *ROWS]))
    points = load(user.settings, user.data)
    X = np.vstack([points.train.X, points.test.X])
    listing = scene_of("data", user.data, **user.raw).panel("table").body[0]
    assert plain(listing["rows"][0][1]) == "dropped"
    for point, (_, use, a, b, _) in zip(listing["ids"][1:], listing["rows"][1:], strict=True):
        assert X[point].tolist() == [float(a), float(b)]
        assert use == ("training" if point < len(points.train.y) else "test")


def test_every_dropped_row_can_be_seen_with_its_reason():
    user = User().does("upload", file=csv([*ROWS, *[(1, "tall", 0), (1, 2, "")] * 30]))
    user.raw |= {"preview.rows": "dropped", "preview.page": 2}
    lines = user.reads("table").splitlines()[1:]
    assert [line.split("\t")[0] for line in lines] == [str(line) for line in range(92, 102)]
    assert "not a number" in lines[0]
    assert "no value for “label”" in lines[1]


def test_above_five_thousand_training_rows_the_notes_tell_of_the_sample():
    user = User().does("upload", file=csv(ROWS * 200))
    assert "sample of 5,000 of the 5,600" in user.reads("notes")
    assert "not sampled" in user.reads("table")


def test_any_columns_and_classes_of_a_sample_can_be_chosen():
    chosen = {"sample.x": "sepal width (cm)", "sample.positive": "setosa", "sample.negative": "virginica"}
    points = load(settings_of("data", data="iris", test_share=0, **chosen), {})
    assert np.array_equal(points.train.X, load_iris().data[np.r_[:50, 100:150]][:, [1, 3]])
    assert load(settings_of("data", data="wine", **chosen), {}).train.feature_names[0] == "alcohol"


def test_a_test_file_that_does_not_match_is_refused():
    user = User().does("upload", file=csv(ROWS))
    with pytest.raises(KvizError, match="lacks “b”"):
        user.does("test_file", file=csv(ROWS, "other.csv", "a,c,label"))


def test_two_sheets_of_one_workbook_can_be_the_training_and_the_test_set():
    book, content = Workbook(), io.BytesIO()
    for sheet, rows in ((book.active, ROWS), (book.create_sheet("later"), ROWS[:6])):
        for row in rows:
            sheet.append(row)
    book.save(content)
    file = File("both.xlsx", content.getvalue())
    user = User().does("upload", file=file)
    user.raw["file.sheet"] = "Sheet"
    assert "The test file: Which sheet" in user.does("test_file", file=file).reads("question")
    user.raw["file.test_sheet"] = "later"
    assert len(load(user.settings, user.data).test.y) == 6


def test_a_link_names_the_test_file_that_it_lacks():
    user = User().does("upload", file=csv(ROWS)).does("test_file", file=csv(ROWS, "later.csv"))
    del user.data["test_file"]
    assert "wants the test file “later.csv”" in user.reads("question")


def test_a_table_with_one_numeric_column_becomes_a_score_table_and_the_points_stay():
    user = User(data="xor").does("upload", file=csv([(0.9, 1), (0.2, 0), (0.6, 0)], header="p,label"))
    assert (user.settings["data.kind"], user.settings["data"], user.settings["tau"]) == ("scores", "xor", 0.5)


def test_reversed_scores_are_pointed_out_and_not_flipped():
    rows = zip(["ill", "ill", "well", "well", "well"], [0.9, 0.4, 0.6, 0.3, 0.1], strict=True)
    user = User(**{"data.kind": "scores"}).does("upload", file=csv(rows, header="state,p"))
    assert "Which class of “state” is positive?" in user.reads("question")
    user.does("score_column", value=["scores.positive", "well"])
    assert chosen_scores(user.settings, user.data)[1].auc == pytest.approx(1 / 6)
    scene = VIEW.build(user.settings, user.data)
    assert "below ½" in plain(scene.status, scene.row(user.settings["tau"]))


def test_the_example_score_table_ranks_tumours_by_radius():
    cancer = load_breast_cancer()
    ranking = chosen_scores(settings_of("data"), {})[1]
    assert ranking.auc == pytest.approx(roc_auc_score(cancer.target == 0, cancer.data[:, 0]))
