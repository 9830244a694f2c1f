"""A step, a site or a page has the same picture as its tab, and none of the table's other cells."""

import base64
import io
import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest

from kviz.cli import main
from kviz.data.table_files import read_table
from kviz.errors import KvizError
from kviz.experiment.packed_data import to_fragment
from kviz.experiment.settings import resolve
from kviz.experiment.userdata import File
from kviz.lessons.attempt import Attempt
from kviz.lessons.checks import check_step
from kviz.lessons.data_contents import describe_contents
from kviz.lessons.lesson_file import read_lesson
from kviz.recording.plotted_steps import plotted_lesson
from kviz.shared_panels.plotted_data import plotted_data
from kviz.shell.lecture_steps import keep_as_step
from kviz.shell.single_page import record_page
from kviz.shell.views import open_view
from kviz.stage.protocol import Event
from kviz.stage.wire import pack
from kviz.topics.registry import VIEWS
from tests.helpers import Tab, first_view, metrics
from tests.recording.reading import answers_in

SECRET = b"Pupil"  # in every name, in the names of the other columns, and in the cells of dropped rows


def pupils(seed=0, n=48):
    """Some rows are identical. Others are equal only in the plotted columns."""
    random = np.random.RandomState(seed)
    passed = np.arange(n) % 2 == 0
    frame = pd.DataFrame(
        {
            "Pupil name": [f"Pupil {'ABCDEFGH'[i % 8]}{'abcdefgh'[i // 8]}" for i in range(n)],
            "höhe": random.randint(0, 4, n) + passed,
            "mass": (random.randint(0, 3, n) + passed) / 3,
            "Pupil income": random.rand(n),
            "result": np.where(passed, "pass", "fail"),
        }
    ).astype(object)
    frame.loc[[3, 8], "höhe"] = ["Pupil was absent", None]
    return pd.concat([frame, frame[10:16]], ignore_index=True)


def csv(frame, name="pupils.csv", encoding="utf-8", **options):
    return File(name, frame.to_csv(index=False, **options).encode(encoding))


def workbook():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        pupils(1).to_excel(writer, sheet_name="Pupil list", index=False)
        pupils(2).to_excel(writer, sheet_name="Pupil marks", index=False)
    return File("pupils.xlsx", content.getvalue())


def three_classes():
    frame = pupils()
    frame.loc[::5, "result"] = "Pupil left"
    return csv(frame)


POINTS = {"data": "file", "file": "pupils.csv", "file.x": "höhe", "file.y": "mass", "file.label": "result"}
POINTS |= {"file.positive": "pass"}
SCORES = {"scores.source": "table", "scores.file": "pupils.csv", "scores.score": "höhe", "tau": 2.0}
SCORES |= {"scores.label": "result", "scores.positive": "pass"}
TYPED = {"scores.source": "typed", "typed.score": "höhe", "typed.label": "result", "typed.positive": "pass"}
PAIRED = {"change.idea": "sample", "detail": True}
WORDS = pupils().assign(höhe=lambda frame: np.where(frame["mass"] > 0.5, "positive", "negative"))
LIMITS = pupils().replace({"höhe": {0: "<1", 4: ">3"}})
CONFIDENCES = pupils().assign(
    höhe=np.linspace(0.51, 0.99, 54), predicted=lambda frame: np.where(frame["mass"] > 0.5, "pass", "fail")
)
GAPPED = pupils().assign(mass=lambda frame: frame["mass"].where(frame.index != 5, "Pupil was ill"))


def score_case(frame, **more):
    return "thresholds.choose", SCORES | more, lambda: {"scores.file": csv(frame)}


CASES = {
    "points": ("playground", POINTS, lambda: {"file": csv(pupils())}),
    "folds": ("overfitting.fit", POINTS, lambda: {"file": csv(pupils())}),
    "encoding": (
        "playground",
        POINTS | {"file.encoding": "UTF-16"},
        lambda: {"file": csv(pupils(), encoding="utf-16", sep=";", decimal=",")},
    ),
    "sheet": (
        "playground",
        POINTS | {"file": "pupils.xlsx", "file.sheet": "Pupil marks"},
        lambda: {"file": workbook()},
    ),
    "the rest": ("playground", POINTS, lambda: {"file": three_classes()}),
    "two of three classes": (
        "playground",
        POINTS | {"file.negative": "fail"},
        lambda: {"file": three_classes()},
    ),
    "second files": (
        "playground",
        POINTS | {"file.labels": "labels.csv", "file.test": "test.csv", "split": "test"},
        lambda: {
            "file": csv(pupils().drop(columns="result")),
            "labels_file": csv(pupils()[["result"]], "labels.csv"),
            "test_file": csv(pupils(1), "test.csv"),
        },
    ),
    "scores": score_case(pupils()),
    "low scores": score_case(pupils(), **{"scores.direction": "low"}),
    "counts": score_case(pupils().assign(n=np.arange(54) % 4), **{"scores.count": "n"}),
    "words": score_case(WORDS),
    "limits": score_case(LIMITS),
    "confidences": score_case(CONFIDENCES),
    "ill class": (
        "thresholds.diagnostic",
        POINTS | {"scores.source": "model", "file.positive": ""},
        lambda: {"file": csv(pupils().assign(result=["ill", "healthy", "Pupil left"] * 18))},
    ),
    "second score": (
        "thresholds.changes",
        SCORES | PAIRED | {"scores.second": "mass"},
        lambda: {"scores.file": csv(GAPPED)},
    ),
    "typed": ("thresholds.build", TYPED, lambda: {"thresholds.typed": csv(pupils()).content.decode()}),
    "typed second score": (
        "thresholds.changes",
        TYPED | PAIRED | {"scores.second": "mass"},
        lambda: {"thresholds.typed": csv(GAPPED).content.decode()},
    ),
    "tables that are not shown": (
        "thresholds.build",
        POINTS | SCORES | {"scores.source": "five", "scores.second": "Pupil income"},
        lambda: {"file": csv(pupils()), "scores.file": csv(pupils()), "thresholds.typed": "Pupil Aa, 1, 2"},
    ),
}


def picture(scene):
    return pack([[panel.figure for panel in scene.panels], scene.sweep, scene.status])


def bytes_of(data):
    return b"".join(
        value.content if isinstance(value, File) else repr(value).encode() for value in data.values()
    )


def kept_step(tab):
    patch = keep_as_step(tab.view, Event(value={"consents": True}), tab.settings, tab.data)
    [text] = [value for slot, value in patch.data.items() if slot.startswith("kept.lesson.")]
    assert SECRET not in text.encode()
    return read_lesson("week", text).steps[0]


@pytest.mark.parametrize("case", CASES)
def test_a_step_has_the_same_picture_and_no_other_cell(case):
    view, settings, make_data = CASES[case]
    tab = Tab(view, settings, make_data())
    step = kept_step(tab)
    check_step(step)
    scene, shown = Attempt.fresh(step).scene, tab.scene()
    assert SECRET in bytes_of(tab.data) or case in ("encoding", "sheet")
    assert SECRET not in bytes_of(step.data) + repr(step.setup).encode()
    assert picture(scene) == picture(shown)
    np.testing.assert_equal(metrics(scene, 2.0), metrics(shown, 2.0))
    assert bytes_of(
        kept_step(Tab(view, step.setup | {"detail": not step.simple}, step.data)).data
    ) == bytes_of(step.data)


@pytest.mark.slow
@pytest.mark.parametrize("view", [name for name in VIEWS if name != "data"])
def test_every_tab_draws_the_same_from_the_plotted_data(view):
    tab = first_view(view, **POINTS)
    tab.data = {"file": csv(pupils())}
    settings, data = plotted_data(tab.view, tab.settings, tab.data)
    assert SECRET not in bytes_of(data)
    assert picture(tab.view.build(settings, data)) == picture(tab.scene())


def test_a_step_says_which_files_it_has_columns_of():
    view, settings, make_data = CASES["second files"]
    step = kept_step(Tab(view, settings, make_data()))
    assert describe_contents(step.data) == "It holds 3 columns of pupils.csv and 3 columns of test.csv."


def test_a_typed_table_that_is_used_whole_stays_as_it_was_typed():
    data = {"thresholds.typed": "yes  0.90\nno   0.2\nyes  0.4\nno   0.5\n"}
    assert kept_step(Tab("thresholds.build", {"scores.source": "typed"}, data)).data == data


def test_a_table_that_raises_a_question_is_not_kept():
    tab = Tab("data", POINTS | {"file.positive": ""}, {"file": three_classes()})
    with pytest.raises(KvizError, match="does not yet know how to read the table"):
        kept_step(tab)


@pytest.mark.parametrize(
    "damage",
    [
        {"line_steps": [1]},
        {"columns": []},
        {"columns": [None]},
        {"groups": [0]},
        {"dropped": None},
        {"test": 3},
    ],
)
def test_a_damaged_extract_is_refused(damage):
    stored = json.loads(kept_step(Tab("playground", POINTS, {"file": csv(pupils())})).data["file"].content)
    with pytest.raises(KvizError, match="extract of the table is damaged"):
        read_table(json.dumps(stored | damage, separators=(",", ":")).encode())


def whole_file_lesson(more=""):
    """As earlier releases wrote it. The Data page shows the table itself."""
    setup = "\n".join(f'setup."{name}" = "{value}"' for name, value in POINTS.items())
    data = to_fragment({"file": csv(pupils())})
    return f'title = "Week"\n[[step]]\ntitle = "One"\nview = "data"\ndata = "{data}"\n{setup}\n{more}'


def assert_shows_only_plotted_columns(takes):
    content = b"".join(zlib.decompress(take) for file in takes for take in answers_in(file))
    assert b"mass" in content
    assert SECRET not in content


def page_of(name, settings, data):
    *_, (_, patch) = record_page(name, settings, data)
    takes = json.loads(re.search(r', (\["[^\]]*\])\);\n</script>', patch.download.content.decode())[1])
    return map(base64.b64decode, takes), patch.message


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["points", "scores"])
def test_a_page_has_no_other_cell(kind):
    raw = POINTS | SCORES | {"data.kind": kind, "scores.score": "mass", "detail": False}
    del raw["scores.source"]
    tab = Tab("data", raw, {"file": csv(pupils()), "scores.file": csv(pupils()), "data.pasted": "Pupil Aa"})
    takes, message = page_of("data", tab.settings, tab.data)
    assert_shows_only_plotted_columns(takes)
    assert f"Its pictures hold {3 if kind == 'points' else 2} columns of pupils.csv." in message


def test_the_page_of_a_step_with_a_whole_file_has_no_other_cell():
    raw, data = {"lesson": "week", "step": 1}, {"kept.lesson.week": whole_file_lesson()}
    view = open_view("lessons", raw, data)
    settings = resolve(raw, view.settings)[0]
    assert SECRET in pack(view.build(settings, data))  # in the app, the step is whole
    takes, message = page_of("lessons", settings, data)
    assert_shows_only_plotted_columns(takes)
    assert "Its pictures hold 3 columns of pupils.csv." in message


@pytest.mark.slow
def test_a_site_from_a_step_with_a_whole_file_has_no_other_cell(tmp_path, capsys):
    (tmp_path / "week.toml").write_text(whole_file_lesson(), encoding="utf-8")
    main(["publish", str(tmp_path / "site"), str(tmp_path / "week.toml")])
    assert "Its pictures hold 3 columns of pupils.csv." in capsys.readouterr().out
    assert_shows_only_plotted_columns(path.read_bytes() for path in (tmp_path / "site").rglob("*.bin"))


def test_a_solution_that_needs_another_column_is_refused():
    lesson = read_lesson("week", whole_file_lesson('solution."file.y" = "Pupil income"'))
    with pytest.raises(KvizError, match="Its solution needs other rows or columns"):
        plotted_lesson(lesson)
