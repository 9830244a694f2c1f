import io
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from openpyxl import Workbook
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.metrics import roc_auc_score

from kviz.errors import KvizError
from kviz.experiment.settings import DATA, TAU
from kviz.experiment.sources import load
from kviz.experiment.userdata import File
from kviz.lessons.screens import screens
from kviz.shared_panels.score_table import chosen_scores
from kviz.shell.work_file import write
from kviz.stage.node_text import elements, plain, setting_of
from kviz.topics.data.view import KIND, VIEW
from tests.helpers import Tab, first_view, scene_of, settings_of, work_with

ROWS = [(i + 0.5, i * 7 % 11, i % 2) for i in range(40)]


def csv(rows, name="mine.csv", header="a,b,label"):
    return File(name, "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode())


def test_each_row_of_the_table_has_the_id_and_the_split_of_its_point():
    tab = Tab("data").act("upload", file=csv([("NA", 1, 0), *ROWS]))
    points = load(tab.settings, tab.data)
    X = np.vstack([points.train.X, points.test.X])
    listing = scene_of("data", tab.data, **tab.raw).panel("table").body[0]
    assert plain(listing["rows"][0][1]) == "dropped"
    for point, (_, use, a, b, _) in zip(listing["ids"][1:], listing["rows"][1:], strict=True):
        assert X[point].tolist() == [float(a), float(b)]
        assert use == ("training" if point < len(points.train.y) else "test")


def test_every_dropped_row_can_be_seen_with_its_reason():
    tab = Tab("data").act("upload", file=csv([*ROWS, *[(1, "tall", 0), (1, 2, "")] * 30]))
    tab.raw |= {"preview.rows": "dropped", "preview.page": 2}
    lines = plain(tab.scene().panel("table").body).splitlines()[1:]
    assert [line.split("\t")[0] for line in lines] == [str(line) for line in range(92, 102)]
    assert "not a number" in lines[0]
    assert "no value for “label”" in lines[1]


def test_above_five_thousand_training_rows_the_notes_tell_of_the_sample():
    tab = Tab("data").act("upload", file=csv(ROWS * 200))
    assert "sample of 5,000 of the 5,600" in tab.words("notes")
    assert "not sampled" in tab.words("table")


def test_any_columns_and_classes_of_a_sample_can_be_chosen():
    chosen = {"sample.x": "sepal width (cm)", "sample.positive": "setosa", "sample.negative": "virginica"}
    points = load(settings_of("data", data="iris", test_share=0, **chosen), {})
    assert np.array_equal(points.train.X, load_iris().data[np.r_[:50, 100:150]][:, [1, 3]])
    assert load(settings_of("data", data="wine", **chosen), {}).train.feature_names[0] == "alcohol"


def test_a_test_file_that_does_not_match_is_refused():
    tab = Tab("data").act("upload", file=csv(ROWS))
    with pytest.raises(KvizError, match="lacks “b”"):
        tab.act("test_file", file=csv(ROWS, "other.csv", "a,c,label"))


def test_two_sheets_of_one_workbook_can_be_the_training_and_the_test_set():
    book, content = Workbook(), io.BytesIO()
    for sheet, rows in ((book.active, ROWS), (book.create_sheet("later"), ROWS[:6])):
        for row in rows:
            sheet.append(row)
    book.save(content)
    file = File("both.xlsx", content.getvalue())
    tab = Tab("data").act("upload", file=file)
    tab.raw["file.sheet"] = "Sheet"
    assert "The test file: Which sheet" in tab.act("test_file", file=file).words("question")
    tab.raw["file.test_sheet"] = "later"
    assert len(load(tab.settings, tab.data).test.y) == 6


def test_a_link_names_the_test_file_that_it_lacks():
    tab = Tab("data").act("upload", file=csv(ROWS)).act("test_file", file=csv(ROWS, "later.csv"))
    del tab.data["test_file"]
    assert "needs the test file “later.csv”" in tab.words("question")


def test_a_table_with_one_numeric_column_becomes_a_score_table_and_the_points_stay():
    tab = Tab("data", {"data": "xor"}).act(
        "upload", file=csv([(0.9, 1), (0.2, 0), (0.6, 0)], header="p,label")
    )
    assert (tab.settings[KIND], tab.settings[DATA], tab.settings[TAU]) == ("scores", "xor", 0.5)


def test_reversed_scores_are_pointed_out_and_not_flipped():
    rows = zip(["ill", "ill", "well", "well", "well"], [0.9, 0.4, 0.6, 0.3, 0.1], strict=True)
    tab = Tab("data", {"data.kind": "scores"}).act("upload", file=csv(rows, header="state,p"))
    assert "Which class of “state” is positive?" in tab.words("question")
    tab.act("score_column", value=["scores.positive", "well"])
    assert chosen_scores(tab.settings, tab.data)[1].auc == pytest.approx(1 / 6)
    scene = VIEW.build(tab.settings, tab.data)
    assert "below ½" in plain(scene.status, scene.row(tab.settings[TAU]))


def test_the_example_score_table_ranks_tumours_by_radius():
    cancer = load_breast_cancer()
    ranking = chosen_scores(settings_of("data"), {})[1]
    assert ranking.auc == pytest.approx(roc_auc_score(cancer.target == 0, cancer.data[:, 0]))


def test_a_score_table_opens_on_the_thresholds_page():
    tab = Tab("data").act("upload", file=csv([(0.9, 1), (0.2, 0), (0.6, 0), (0.5, 1)], header="p,label"))
    onward = next(node["patch"] for node in tab.scene().controls if "Thresholds" in plain(node))
    assert Tab(onward.goto, tab.raw | onward.settings, tab.data).metrics()["auc"] == 0.75


@pytest.mark.parametrize("name", ["work.kviz.json", "renamed.txt"])
@pytest.mark.parametrize(
    ("kind", "action"), [("points", "upload"), ("scores", "upload"), ("points", "test_file")]
)
def test_saved_work_is_sent_to_the_save_menu(name, kind, action):
    tab = Tab("data", {"data.kind": kind}).act("upload", file=csv(ROWS))
    with pytest.raises(KvizError, match="Share → Open saved work"):
        tab.act(
            action,
            file=File(name, write(work_with(), {})),
        )


def test_the_first_view_says_how_the_points_were_read():
    tab = first_view("data")
    assert "80 training points (40 ▲ “positive” and 40 ● “negative”) and 60 test points" in tab.words()


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("points", {"file.x", "file.y", "file.label", "file.positive"}),
        ("scores", {"scores.score", "scores.label"}),
    ],
)
def test_the_simple_screen_takes_a_table_and_corrects_its_columns(kind, columns):
    tab = first_view("data", **{"data.kind": kind}).act("upload", file=csv(ROWS))
    nodes = list(elements(VIEW.controls(tab.settings.changed({"detail": False}), tab.data)))
    assert {"upload", "paste"} <= {node.get("action") for node in nodes}
    assert columns <= set(map(setting_of, elements(VIEW.reading_line(tab.settings, tab.data))))


def test_rows_without_a_prediction_or_a_usable_confidence_are_listed_as_dropped():
    rows = [(i % 2, (i + (i % 7 == 0)) % 2, 0.55 + i / 200) for i in range(60)]
    file = csv([*rows, (1, "", 0.8), (0, 0, 7.5)], header="truth,prediction_label,prediction_score")
    tab = Tab("data", {"data.kind": "scores"}).act("upload", file=file)
    tab.raw["preview.rows"] = "dropped"
    assert tab.metrics()["dropped"] == 2
    first, second = plain(tab.scene().panel("table").body).splitlines()[1:]
    assert first.startswith("62\twith no value for “prediction_label”")
    assert second.startswith("63\twith “prediction_score” out of range")


def test_the_example_score_table_opens_with_tau_among_its_scores():
    link = parse_qsl(urlsplit(screens()["data.scores"].address).query)
    assert "of pairs" in Tab("data", link).words()


def test_another_column_of_scores_moves_tau_among_them():
    """A drop-down list has changed its setting by the time that its action hears of it."""
    tab = Tab("data", {"data.kind": "scores", "tau": 13, "scores.score": "mean smoothness"})
    assert "τ is above every score" in tab.words()
    assert (
        "every score" not in tab.act("score_column", setting="scores.score", value="mean smoothness").words()
    )


def test_an_answer_that_confirms_the_reading_keeps_tau():
    tab = Tab("data", {"data.kind": "scores", "tau": 20})
    assert tab.act("score_column", value=["scores.positive", "malignant"]).settings[TAU] == 20
