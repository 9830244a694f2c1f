"""The first release's links and stored state, in a real browser."""

import json

import pytest

from tests.compatibility.test_release_1 import FOLDER, RECORDED

pytestmark = pytest.mark.thorough


@pytest.mark.parametrize("start", ["/?sigma=3", "/?data=drawn", "/?data=file", "/margins?view=soft&kernel"])
def test_a_link_shows_the_recorded_numbers(app, start):
    link = next(link for link in RECORDED["links"] if link.startswith(start))
    recorded = RECORDED["links"][link]["numbers"]
    app.open(link)
    assert {name: app.metric(name) for name in recorded} == pytest.approx(recorded, rel=1e-5, abs=1e-6)


def test_what_the_release_left_in_a_browser_opens_whole(app):
    stored = json.loads((FOLDER / "browser.json").read_text(encoding="utf-8"))
    session = stored["session"].replace("ORIGIN", app.url)
    app.page.goto(f"{app.url}/_stcore/health")
    app.page.evaluate(
        "([session, local]) => { sessionStorage.kviz = session; localStorage.kviz = local; }",
        [session, stored["local"]],
    )
    app.open(json.loads(session)["address"])
    assert app.metric("auc") == pytest.approx(stored["auc"])
    app.go("Learn")
    assert app.metric("steps_done") == stored["steps_done"] == 1
    assert "Rare faults" in app.text()


def test_saved_work_opens_with_the_settings_of_other_pages(app):
    app.open().press("Share").upload("work.kviz.json", (FOLDER / "work.kviz.json").read_bytes(), "open")
    recorded = RECORDED["saved"]["numbers"]
    assert {name: app.metric(name) for name in recorded} == pytest.approx(recorded, rel=1e-5, abs=1e-6)
    assert (app.go("Margins").setting("margin.c"), app.setting("data")) == (3, "file")


def test_a_tab_that_was_opened_before_an_upgrade_reloads_with_its_work(app):
    auc = app.open("/?n=40").set("sigma", 7).metric("auc")
    app.page.evaluate("window.kvizAssets = 'those of an earlier release'")
    with app.page.expect_event("load"):
        app.page.get_by_role("link", name="Data", exact=True).click()
    assert app.wait().go("Playground").metric("auc") == auc
