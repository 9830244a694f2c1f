"""Work is carried between pages, tabs of the browser, links and reloads, and none of it is lost."""

import json

import pytest

from tests.browser.test_own_work import PLAIN, copied_link, count
from tests.compatibility.test_release_1 import FOLDER

pytestmark = pytest.mark.thorough

LESSON = (FOLDER / "teacher.toml").read_bytes()
DRAWING = "/?sigma=0.5&split=train&draw.tool=add"


def finish_first_step(app):
    app.press("Start", "(A)", "Show me", "Explain")
    return app.press("‹ All lessons")


def test_two_tabs_of_a_browser_keep_each_others_lessons_and_progress(app):
    app.open("/lessons")
    second = app.new_tab().open("/lessons").upload("teacher.toml", LESSON, "load_lesson")
    finish_first_step(second)
    app.go("Playground").set("sigma", 2).page.close()
    assert second.reload().metric("steps_done") == 1
    second.press("Forget", "Forget all my progress")
    assert second.metric("steps_done") == 0
    assert second.press("Undo").metric("steps_done") == 1


def test_a_revised_lesson_asks_afresh_even_if_only_the_fragment_differs(app, other):
    revised = LESSON.replace(b"Find them", b"Find them all").replace("τ falls".encode(), b"you lower it")
    link = other.open("/lessons").upload("teacher.toml", revised, "load_lesson").press("Start").page.url
    finish_first_step(app.open("/lessons").upload("teacher.toml", LESSON, "load_lesson"))
    app.press("Continue", "1 ◐", "Start again")
    assert "1 ◐" in app.text()
    assert app.page.url.partition("#")[0] == link.partition("#")[0]
    app.page.goto(link)
    app.page.wait_for_selector("text=Find them all")
    assert "1 ◐" not in app.wait().text()


def test_back_from_a_step_leads_to_the_list_of_lessons(app):
    app.open("/lessons").press("Start", "2")
    app.page.go_back()
    app.page.wait_for_selector("button[aria-pressed=true]:text-is('1')")
    app.page.go_back()
    app.page.wait_for_selector("[data-panel=glossary]")


def test_saved_work_holds_what_is_in_use_from_whichever_page_it_is_pressed(app, other):
    app.open(DRAWING).upload("marks.csv", PLAIN).set("data", "moons")
    app.press("Draw").click("surface", -1, -1)
    app.go("Margins").set("margin.c", 7).go("Learn").upload("teacher.toml", LESSON, "load_lesson")
    work = finish_first_step(app).download("Share", "Save work")
    assert "leaves out what is not in use: marks.csv" in app.messages()
    assert list(json.loads(work)["data"]) == ["points"]

    other.open("/lessons").press("Share").upload("work.kviz.json", work, "open")
    assert (other.metric("steps_done"), "Rare faults" in other.text()) == (1, True)
    assert other.go("Margins").setting("margin.c") == 7
    assert count(other.go("Playground")) == 201


def test_a_new_tab_finds_an_upload_by_its_content_and_a_stranger_does_not(app, other):
    auc = app.open(DRAWING).upload("marks.csv", PLAIN).metric("auc")
    assert app.new_tab().open(app.page.url).metric("auc") == auc
    stranger = other.open(DRAWING).upload("marks.csv", PLAIN[: PLAIN.index(b"\n", 1500)])
    assert "needs the file “marks.csv”" in stranger.open(app.page.url).problem()


def test_scores_that_are_brought_to_one_thresholds_tab_show_on_the_others(app):
    app.open("/thresholds").press("Use your own scores").upload(
        "a.csv", b"label,score\n1,9\n0,7\n1,5\n0,1", "scores"
    )
    assert app.tab("Pairs").metric("auc") == 0.75
    app.press("Use your own scores", "Type or paste").write(
        "thresholds.typed", "label,score\n1,2\n0,3\n1,4\n0,5"
    )
    assert app.tab("Build").metric("auc") == 0.25


def test_a_link_does_not_use_the_test_file_that_the_browser_holds(app):
    link = copied_link(app.open(DRAWING).upload("marks.csv", PLAIN), "Share", "Copy link")
    app.go("Data").press("More").upload("held.csv", PLAIN, "test_file")
    assert count(app.go("Playground")) == 120
    assert count(app.open(link)) == 36


def test_my_data_is_the_experiment_itself(app):
    app.open(DRAWING).click("surface", -1, -1).go("Margins").press("My data")
    assert app.setting("data") == "drawn"
    app.press("More").set("sigma", 3).go("Playground")
    assert (app.setting("sigma"), count(app)) == (3, 201)
    app.press("Undo").page.wait_for_selector("[data-stage='margins.soft']")
    assert app.wait().setting("sigma") == 0.5


def test_a_score_table_and_the_model_each_keep_their_tau(app):
    app.open("/?tau=0.37").go("Data").set("data.kind", "scores")
    assert 10 < app.setting("tau") < 20
    assert app.go("Playground").setting("tau") == 0.37


def test_the_dark_theme_stays_on_another_page_and_follows_any_css_colour(app):
    app.open().page.get_by_test_id("stMainMenu").click()
    app.page.get_by_role("menuitemradio", name="Dark").click()
    app.page.wait_for_selector(".kviz[style*='color-scheme: dark']")
    assert "color-scheme: dark" in app.open("/margins").page.get_attribute(".kviz", "style")
    for background, scheme in [("#fff", "light"), ("black", "dark"), ("white", "light"), ("#123", "dark")]:
        app.page.locator(".kviz").evaluate(
            "(e, colour) => e.style.setProperty('--st-background-color', colour)", background
        )
        app.page.wait_for_selector(f".kviz[style*='color-scheme: {scheme}']")


def test_the_page_opens_when_storage_has_no_room_for_the_theme(new_app):
    app = new_app()
    app.page.add_init_script("""
        const setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
            if (key.startsWith("stActiveTheme-/margins")) throw new DOMException("full", "QuotaExceededError");
            setItem.call(this, key, value);
        };
    """)
    assert app.open().metric("auc") > 0.5


def test_a_swipe_over_a_figure_scrolls_and_a_sideways_drag_moves_tau_or_a_slider(phone):
    app = phone.open("/?tau=0")
    figure = app.page.locator("[data-panel=roc] .figure")
    figure.evaluate("element => element.scrollIntoView({block: 'center'})")
    x, y = app.pixel("roc", 0.5, 0.8)
    top = figure.bounding_box()["y"]
    app.swipe((x, y), (x, y - 80))
    assert (figure.bounding_box()["y"] < top - 30, app.setting("tau")) == (True, 0)
    figure.evaluate("element => element.scrollIntoView({block: 'center'})")
    x, y = app.pixel("roc", 0.5, 0.8)
    assert app.swipe((x, y), (x + 60, y)).setting("tau") < 0
    slider = app.page.locator("input[type=range][data-setting=sigma]")
    slider.evaluate("element => element.scrollIntoView({block: 'center'})")
    thumb = slider.evaluate("e => (e.value - e.min) / (e.max - e.min)")
    sigma, drawn = float(app.page.input_value("[data-typed=sigma]")), app.drawn
    assert app.swipe(app.track("sigma", thumb), app.track("sigma", thumb + 0.25)).setting("sigma") > 2 * sigma
    assert app.drawn > drawn + 1  # the picture follows the finger
