"""Uploads, drawings, links and saved work."""

import io
import json

import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from kviz import make_dataset
from tests.browser.driver import FULL, Server

pytestmark = pytest.mark.thorough

_DATA = make_dataset("circles", 120, 0.15)
_ROWS = [
    f"{a:.4f},{b:.4f},{'![a](b)' if y > 0 else '=1+1'}" for (a, b), y in zip(_DATA.X, _DATA.y, strict=True)
]
AWKWARD = "\n".join(["<b>x</b>,$a$,class", *_ROWS]).encode()
PLAIN = AWKWARD.replace(b"![a](b)", b"1").replace(b"=1+1", b"0")


def count(app):
    return sum(app.metric(name) for name in ("tp", "fp", "fn", "tn"))


def copied_link(app, *labels):
    app.press(*labels)
    app.page.wait_for_selector(".message:has-text('Link copied')")
    return app.page.evaluate("navigator.clipboard.readText()")


def test_an_upload_survives_sliders_pages_reloads_and_a_bad_file(app, other, new_app):
    app.open(FULL).set("lam", 0.02).upload("marks.csv", AWKWARD)
    assert "positive" in app.problem()
    app.press("![a](b)")
    assert count(app) == 36
    assert "![a](b) (positive)" in app.text("surface")
    assert app.page.locator(".kviz :is(b, img)").count() == 0
    assert app.page.input_value('select[data-setting="file.x"]') == "<b>x</b>"
    assert app.overflowing() == []
    auc = app.set("sigma", 2).metric("auc")

    app.upload("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(200))
    assert "picture.png was not loaded" in app.messages()
    app.go("Kernels").go("Playground").reload()
    assert (app.metric("auc"), app.setting("lam")) == (auc, 0.02)

    table = pd.read_csv(io.BytesIO(app.download("Share", "points as CSV"))).query("split == 'test'")
    assert set(table["class"]) == {"![a](b)", "'=1+1"}
    assert roc_auc_score(table["class"] == "![a](b)", table.score) == approx(auc)

    other.open(copied_link(app, "Share", "Copy link"))
    assert "needs the file “marks.csv”" in other.problem()
    assert other.upload("marks.csv", AWKWARD).metric("auc") == auc
    app.page.wait_for_selector(".message:has-text('Link copied')", state="detached")
    assert new_app().open(copied_link(app, "Share", "Copy link with my uploaded data")).metric("auc") == auc


def test_drawing_from_a_blank_plane_and_its_link(app, other):
    app.open(FULL).press("Draw", "Blank plane")
    assert "no points yet" in app.status()
    app.set("draw.tool", "add").click("surface", 1, 1)
    assert "no negative points" in app.status()
    app.set("draw.class", "negative").click("surface", -1, -1)
    assert (count(app), app.metric("auc")) == (2, 1)
    assert "no test points" in app.status()

    assert app.set("draw.tool", "spray").drag("surface", (-1.5, 0), (0, -1.5)) >= 3
    sprayed = count(app)
    assert sprayed > 12
    app.set("draw.tool", "erase").drag("surface", (-1.5, 0), (-1, -0.5))
    assert count(app) < sprayed
    assert count(app.press("Undo")) == sprayed
    app.set("draw.tool", "flip").click("surface", -1, -1)
    assert app.metric("tp") + app.metric("fn") == 2
    assert app.set("draw.tool", "move").drag("surface", (1, 1), (1.5, -0.5)) >= 3

    points = app.download("Share", "points as CSV")
    assert pd.read_csv(io.BytesIO(points)).iloc[0, :2].tolist() == approx([1.5, -0.5], abs=0.03)
    assert other.open(copied_link(app, "Share", "Copy link")).download("Share", "points as CSV") == points
    assert app.go("Margins").reload().go("Playground").download("Share", "points as CSV") == points


def test_a_finger_draws_on_a_generated_set(new_app):
    app = new_app(has_touch=True).open(FULL).press("Draw")
    app.page.touchscreen.tap(*app.pixel("surface", -1, -1))
    assert (count(app.wait()), app.metric("fn") + app.metric("tp")) == (201, 101)
    assert app.press("Undo").setting("data") == "moons"


def test_saved_work_opens_in_another_browser_and_a_newer_one_changes_nothing(app, other):
    app.open("/?model=klr&tau=0.4").upload("marks.csv", PLAIN)
    work = app.download("Share", "Save work")
    other.open("/kernels").press("Share").upload("work.kviz.json", work, "open")
    other.page.wait_for_selector("[data-stage=playground][data-busy=false]")
    shown = [other.metric(name) for name in ("auc", "tp", "tau")]
    assert shown == [app.metric("auc"), app.metric("tp"), 0.4]
    other.press("Share").upload(
        "new.kviz.json", json.dumps(json.loads(work) | {"version": 4}).encode(), "open"
    )
    assert "format version 4" in other.messages()
    assert other.metric("auc") == shown[0]


def test_the_command_opens_a_file_and_a_restart_loses_nothing(new_app, tmp_path):
    (tmp_path / "marks.txt").write_bytes(PLAIN)
    with Server(tmp_path / "marks.txt") as server:
        app = new_app(server.url).open(server.printed_address())
        assert (app.setting("file"), count(app)) == ("marks.txt", 36)
        auc = app.upload("mine.csv", PLAIN[: PLAIN.index(b"\n", 1500)]).set("sigma", 3).metric("auc")
        app.set("sigma", 0.01)
        server.stop()
        app.page.fill("[data-typed=sigma]", "3")
        app.page.press("[data-typed=sigma]", "Enter")
        app.page.wait_for_selector(".waiting:has-text('connection is lost')")
        server.start()
        assert app.wait().metric("auc") == auc
        app.page.wait_for_selector("[data-testid=stApp][data-test-connection-state=CONNECTED]")
        assert app.go("Data").go("Playground").metric("auc") == auc
        app.context.close()
    app.forgive_lost_connections()


def test_a_lesson_leaves_the_experiment_alone_and_undo_outlives_a_reload(app):
    app.open("/?model=svm&lam=3&split=train&draw.tool=add").click("surface", -1, -1)
    assert app.go("Learn").press("Start").setting("model") == "ridge"
    app.reload().go("Playground")
    assert (app.setting("model"), app.setting("lam"), count(app)) == ("svm", 3, 201)
    assert app.go("Learn").setting("lesson") == "classifier"
    assert count(app.press("Undo").press("Undo")) == 200  # Undo goes to the tab of each change
