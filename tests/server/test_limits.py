"""Large or extreme input gets a small reply, and a right result or a clear message."""

import base64
import json
import re
import zlib

import numpy as np
import pytest

from kviz import KvizError, make_dataset
from kviz.experiment import packed_data
from kviz.experiment.drawing import MAX_NAME, MAX_POINTS, Drawing
from kviz.experiment.userdata import File
from kviz.shell import work_file
from kviz.stage.node_text import plain
from kviz.stage.wire import pack
from kviz.topics.registry import VIEWS
from tests.helpers import ask, scene_of, uploaded, work_with


def test_a_file_of_too_many_values_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.delattr(work_file.json, "loads")
    with pytest.raises(KvizError, match="more than 2,500,000 values"):
        work_file.read(File("w.kviz.json", b"[" + b"[]," * 1_300_000 + b"[]]"))


@pytest.mark.slow
def test_the_largest_drawing_on_every_tab_opens_beside_a_long_typed_table():
    points = Drawing(np.ones((MAX_POINTS, 4))).to_json()
    tab = {"shows": "example", "settings": {}, "example": work_with(data={"points": points})}
    data = {"points": points, "thresholds.typed": '"a",' + "1," * work_file.MAX_SAVED_VALUES}
    content = work_file.write(work_with(data=data, tabs=dict.fromkeys(VIEWS, tab)), {})
    assert work_file.read(File("w.kviz.json", content)).saved["work"]["tabs"].keys() == VIEWS.keys()


def test_a_huge_name_is_refused_in_a_link_and_cut_in_a_drawing():
    points = Drawing(np.ones((1, 4)), feature_names=("x" * 7_000_000, "y")).to_json()
    for stored, cause in (
        ({"points": {"value": points}}, "more data than kviz puts in a link"),
        ({"x" * 7_000_000: {"value": 1}}, "limit of 200 characters"),
    ):
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(stored).encode())).decode()
        with pytest.raises(KvizError, match=cause):
            packed_data.from_fragment(packed_data.PREFIX + packed)
    assert Drawing.from_json(points).feature_names == ("x" * MAX_NAME, "y")


LONG = "x" * 30_000


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"settings": {"sigma": LONG}}, "“sigma” is longer than the limit of 10,000"),
        ({"settings": {LONG: 1}}, "limit of 200"),
        ({"sources": {LONG: {}}}, "limit of 200"),
        ({"lists": {LONG: {}}}, "limit of 200"),
        ({"view": LONG}, "limit of 200"),
        ({"data": {LONG: {"value": 1}}}, "limit of 200"),
        ({"kept": {"kept.draft": {"value": LONG * 2}}}, "Apart from its uploads"),
    ],
    ids=range(7),
)
def test_saved_work_past_a_limit_gets_a_short_notice_and_changes_nothing(parts, cause, monkeypatch):
    monkeypatch.setattr(work_file, "MAX_WITHOUT_UPLOADS", 50_000)
    content = json.dumps({"format": "kviz", "version": 3, **work_with(**parts)}).encode()
    reply = ask(events=[{"action": "open", "file": uploaded("w.kviz.json", content)}])
    (notice,) = reply["notices"]
    assert cause in notice
    assert len(notice) < 200
    assert reply["patches"] == []


def test_a_long_name_of_a_view_or_a_stored_lesson_is_not_repeated():
    stored = {f"kept.lesson.{LONG}": 'title = "A"\n[[step]]\ntitle = "B"'}
    assert LONG not in str(ask(LONG))
    assert LONG not in str(ask("lessons", {"lesson": LONG, "edit": True}, stored))


def test_a_row_of_narrow_gaussians_is_a_small_reply():
    narrow = {"sigma": 2e-4, "row.sigma_from": 1e-4, "row.sigma_to": 1e-3}
    assert len(pack(scene_of("compare.row", detail=True, **narrow))) < 1_600_000


@pytest.mark.parametrize("scale", [1e98, 1e-200])
@pytest.mark.parametrize("view", ["playground", *(name for name in VIEWS if name.startswith("margins."))])
def test_extreme_values_give_numbers_or_advice(view, scale):
    moons = make_dataset("moons", n=20, seed=0)
    rows = np.column_stack([moons.X * scale, moons.y, np.zeros(20)])
    points = Drawing(rows, ((-3 * scale, 3 * scale),) * 2).to_json()
    try:
        scene = scene_of(view, {"points": points}, data="drawn", kernel="polynomial")
        words = plain([scene.status, [[panel.headline, panel.body] for panel in scene.panels]], scene.row(0))
    except KvizError as error:
        words = str(error)
        assert "Standardise" in words
    assert not re.search(r"\bnan\b", words, re.IGNORECASE)
