"""Workspaces: nothing that a user made is lost to a link, another tab, Back or a lost connection."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.test_own_work import PLAIN, count
from tests.browser.test_state import DRAWING

pytestmark = pytest.mark.thorough

SCORES = b"label,score\n1,1\n1,2\n0,3\n1,4\n0,5\n0,6"
COUNT_FILES = """() => new Promise((resolve) => {
    const opening = indexedDB.open("kviz");
    opening.onsuccess = () => {
        const counting = opening.result.transaction("files").objectStore("files").count();
        counting.onsuccess = () => resolve(counting.result);
    };
})"""


def draw(app, points=1):
    for number in range(points):
        app.click("surface", -1 + 0.3 * number, -1)
    return app


def test_a_link_opens_beside_a_drawing_in_a_new_tab_and_in_the_same_one(app, other):
    link = draw(other.open(DRAWING)).page.url
    later = draw(app.open(DRAWING), 2).new_tab()
    app.page.close()
    assert count(later.open(link)) == 201
    assert count(later.open_work("602 points")) == 202
    assert count(later.open(link)) == 201
    assert count(later.press("‹ Back to my experiment")) == 202


@pytest.mark.parametrize("newer_closes_first", [True, False])
def test_two_tabs_keep_both_versions_in_whichever_order_they_close(app, newer_closes_first):
    second = draw(app.open(DRAWING)).new_tab().open().open_work("601 points").click("surface", 1, 1)
    third = app.new_tab()
    for tab in (second, app) if newer_closes_first else (app, second):
        tab.page.close()
    assert third.open().my_work() == ["Drawing of 602 points", "Drawing of 601 points"]


def test_back_changes_nothing(app):
    draw(app.open(DRAWING)).go("Data").go("Playground").set("sigma", 3).click("surface", 1, 1)
    for page in ("data", "playground"):
        app.page.go_back()
        app.page.wait_for_selector(f"[data-stage={page}]")
    assert (count(app.wait()), app.setting("sigma")) == (202, 3)
    assert count(app.reload()) == 202


def test_a_drawing_in_a_demonstration_stays_in_my_work(app):
    draw(app.open("/?sigma=7").press("Explain", "Demonstrations", "Overfitting", "Draw"))
    assert app.press("‹ Back to my experiment").setting("sigma") == 7
    assert count(app.open_work("601 points")) == 201


def test_a_click_without_a_connection_is_there_after_a_reload(app):
    app.open(DRAWING)
    app.cut_connection()
    app.page.mouse.click(*app.pixel("surface", -1, -1))
    app.page.wait_for_selector(".waiting:has-text('connection is lost')")
    app.page.goto(f"{app.url}/_stcore/health")
    app.mend_connection()
    app.page.go_back()
    assert count(app.wait()) == 201
    assert count(app.reload()) == 201
    app.forgive_lost_connections()


def test_clicks_without_a_connection_keep_the_tool_and_class_that_they_were_made_with(app):
    app.open(DRAWING)
    app.cut_connection()
    for place in ((-1, -1), (0, -1)):
        app.page.mouse.click(*app.pixel("surface", *place))
    app.page.click('[data-setting="draw.class"] [data-option=negative]')
    app.page.mouse.click(*app.pixel("surface", 1, -1))
    app.page.click('[data-setting="draw.tool"] [data-option=erase]')
    app.mend_connection()
    assert (count(app.wait()), app.metric("tp") + app.metric("fn"), app.setting("draw.tool")) == (
        203,
        102,
        "erase",
    )
    app.forgive_lost_connections()


def test_back_does_not_bring_deleted_work_again(app):
    draw(app.open(DRAWING)).open("/?sigma=3").my_work()
    with app.page.expect_event("load"):
        app.press("Delete everything in this browser").page.click('[data-action="confirm"]')
    app.wait().page.go_back()
    assert app.wait().my_work() == []


@pytest.mark.parametrize(
    ("status", "words"), [(409, "kviz has been updated"), (403, "login may have expired")]
)
def test_a_refused_page_is_told_to_reload_and_keeps_its_gesture(app, status, words):
    app.open(DRAWING).cut_connection(status=status, body="<html>Log in to the hub</html>")
    app.page.mouse.click(*app.pixel("surface", -1, -1))
    app.page.wait_for_selector(f".waiting:has-text('{words}')")
    assert "hub" not in app.text()
    app.mend_connection()
    assert count(app.reload()) == 201
    app.faults = [fault for fault in app.faults if str(status) not in fault]


def test_an_upload_outlasts_an_expired_login(app):
    app.open(DRAWING).page.route("**/_kviz/file?*", lambda route: route.fulfill(status=403, body="Log in"))
    file = {"name": "marks.csv", "mimeType": "text/csv", "buffer": PLAIN}
    app.page.set_input_files("input[type=file][data-action=upload]", file)
    app.page.wait_for_selector(".waiting:has-text('Your work is safe here')")
    app.page.unroute("**/_kviz/file?*")
    assert app.reload().setting("file") == "marks.csv"
    app.faults = [fault for fault in app.faults if "403" not in fault]


def test_a_tabs_settings_and_a_files_choices_stay(app):
    app.open("/thresholds?view=diagnostic").set("prevalence", "3%")
    app.tab("Choose τ").press("Use your own scores").upload("iron.csv", SCORES, "scores")
    app.press("Make low values positive").set("tau", 2.5).set("scores.source", "bells")
    assert app.setting("scores.direction") == "high"
    app.set("scores.source", "table").tab("Diagnostic test").press("1")
    assert [app.setting(name) for name in ("prevalence", "scores.direction")] == [0.03, "low"]
    assert (app.setting("tau"), app.metric("specificity")) == (2.5, 1)


def test_an_edited_upload_keeps_its_scaling_and_opens_from_its_address(app):
    app.open(DRAWING).upload("marks.csv", PLAIN).press("Draw").click("surface", 0, 0)
    drawn = count(app)
    assert app.set("data", "moons").set("data", "drawn").setting("standardize")
    assert count(app.new_tab().open(app.page.url)) == drawn


def test_entries_can_be_renamed_saved_and_deleted_with_their_uploads(app):
    app.open(DRAWING).upload("a.csv", PLAIN).upload("b.csv", PLAIN[: PLAIN.index(b"\n", 1500)])
    assert "Your earlier work is in My work, as “a.csv”" in app.messages()
    assert app.reload().my_work() == ["b.csv", "a.csv"]
    app.press("Rename").page.keyboard.type("Week <b>1\n")
    assert json.loads(app.download("Save to a file"))["name"] == "Week <b>1"
    assert app.my_work() == ["Week <b>1", "a.csv"]
    app.press("Delete").page.click('[data-action="confirm"]')
    app.page.wait_for_function(f"async () => await ({COUNT_FILES})() === 1")
    app.page.keyboard.press("Escape")
    assert count(app.open_work("a.csv")) == 36


def test_delete_everything_leaves_nothing_in_any_tab(app):
    other = draw(app.new_tab().open(DRAWING))
    app.open(DRAWING).upload("a.csv", PLAIN).go("Learn").press("Start", "(A)").my_work()
    with app.page.expect_event("load"), other.page.expect_event("load"):
        app.press("Delete everything in this browser").page.click('[data-action="confirm"]')
    assert (app.wait().my_work(), other.wait().setting("data")) == ([], "moons")
    assert [key for key in app.page.evaluate("Object.keys(localStorage)") if key.startswith("kviz")] == []
    assert app.page.evaluate(COUNT_FILES) == 0


def test_a_full_storage_is_said_and_persistent_storage_is_asked_for(new_app):
    app = new_app()
    app.page.add_init_script("""
        navigator.storage.persist = async () => (window.hasAsked = true);
        const setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
            if (key.startsWith("kviz-work")) throw new DOMException("full", "QuotaExceededError");
            setItem.call(this, key, value);
        };
    """)
    assert "storage is full or blocked" in draw(app.open(DRAWING)).messages()
    assert app.page.evaluate("window.hasAsked")
    assert count(app.reload()) == 201


def test_text_typed_without_a_connection_stays_when_its_box_is_left(app):
    app.open().press("Share", "Add to my lecture").go("Teach").press("Edit")
    box = app.page.locator('[data-writing$=" text"]')
    app.cut_connection()
    box.fill("A whole paragraph.")
    app.page.wait_for_selector(".waiting:has-text('connection is lost')")
    box.blur()
    app.page.evaluate("new Promise(requestAnimationFrame)")
    assert box.input_value() == "A whole paragraph."
    app.mend_connection()
    app.wait().forgive_lost_connections()


def test_a_box_that_has_the_cursor_shows_what_another_tab_wrote(app):
    selector = '[data-writing$=" text"]'
    app.open().press("Share", "Add to my lecture").go("Teach").press("Edit").page.fill(selector, "One.")
    other = app.wait().new_tab().open("/teach").press("Edit")
    other.page.fill(selector, "One. Two.")
    other.wait()
    expect(app.wait().page.locator(selector)).to_have_value("One. Two.")


def test_the_form_waits_while_a_deletion_is_unanswered(app):
    app.open("/teach").page.locator("tr", has_text="The ROC curve and AUC").get_by_text("Edit a copy").click()
    app.page.wait_for_selector('[data-action="edit.delete_answer"]')
    app.wait().cut_connection()
    app.page.locator('[data-action="edit.delete_answer"]').first.click()
    app.page.wait_for_selector(".kviz .rail[inert]")
    app.mend_connection()
    app.page.wait_for_selector(".kviz .rail:not([inert])")
    app.wait().forgive_lost_connections()
