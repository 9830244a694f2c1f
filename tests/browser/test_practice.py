"""Typing an answer, on Practice, in a lesson and on a published site."""

import pytest
from playwright.sync_api import expect

from kviz.practice.kinds import KINDS
from kviz.recording.command import find_lessons
from kviz.recording.site import publish
from tests.browser.driver import file_host
from tests.lessons.test_worked_steps import WORKED

BOX = "input[data-answer]"


def answer(app, typed):
    """Gives the mark."""
    app.page.fill(BOX, str(typed))
    app.page.press(BOX, "Enter")
    return app.wait().page.get_attribute(BOX, "data-marked")


def test_a_problem_is_marked_and_its_result_is_kept(app):
    problem = KINDS["auc"].variant(3)
    app.open("/practice?kind=auc&seed=3")
    assert app.page.locator("[data-metric=answer]").count() == 0
    assert answer(app, "five") is None
    assert "not counted" in app.text()
    assert answer(app, problem.slips[0].value) == "wrong"
    assert problem.slips[0].why[:20] in app.text()
    assert app.press("Undo").page.input_value(BOX) == ""  # the wrong try stays on record
    for typed in (
        f"{problem.answer:.2f}".replace(".", ","),
        f"{problem.answer:.1%}",
        f"{3 * problem.answer}/3",
    ):
        assert answer(app, typed) == "right"
    assert app.metric("answer") == problem.answer
    assert app.reload().page.get_attribute(BOX, "data-marked") == "right"
    assert "↻" in app.press("All problems").text("thresholds")
    assert app.press("Start mixed practice").page.url.count("kind=auc&") == 1


def test_a_solution_opens_in_its_tab_and_leaves_the_users_work_alone(app):
    app.open().set("sigma", 0.25).go("Topics").page.locator('[data-panel="thresholds"] a').nth(3).click()
    app.page.wait_for_selector('[data-stage="thresholds.pairs"]')
    app.wait().press("Explain", "Practice", KINDS["auc"].title).page.click('[data-action="solution"]')
    solved = app.wait().metric("answer")
    app.press("Open in its tab").page.wait_for_selector('[data-stage^="thresholds"]')
    assert app.wait().metric("auc") == pytest.approx(solved)
    assert app.go("Playground").setting("sigma") == 0.25


def test_own_numbers_are_solved_and_a_fault_in_them_keeps_their_boxes(app):
    app.open("/practice?kind=precision&seed=1").press("Use my own numbers")
    app.set("own.positives", "3 2 oops")
    assert "“oops” is not a number" in app.problem()
    app.set("own.positives", "3, 2, -1").set("own.negatives", "2,5  0").set("own.tau", "2")
    assert app.metric("answer") == pytest.approx(2 / 3)
    assert app.reload().metric("answer") == pytest.approx(2 / 3)


def take_the_lesson(app):
    assert answer(app, "3/4") == "wrong"
    assert "That is the precision." in app.text()
    assert answer(app, "60%") == "right"
    app.press("Next step")
    words = app.page.inner_text(".kviz .rail")
    assert app.reload().page.inner_text(".kviz .rail") == words  # the student keeps their variant
    assert answer(app.press("Show me"), app.metric("answer")) == "right"
    app.press("Next step", "(A)", "Finish the lesson")
    assert "1 of 3 right first time" in app.text("results")
    assert [word in app.text("results") for word in ("corrected", "shown", "wrong")] == [True, True, False]
    app.press("Try what I missed")
    assert app.page.locator("[data-metric=answer]").count() == 0
    variant = app.page.evaluate(
        "() => Number(Object.entries(localStorage).find(([key]) => key.endsWith('/variant'))[1])"
    )
    assert answer(app, KINDS["auc"].variant(variant + 1).answer) == "right"
    results = app.press("Back to my results").text("results")
    assert (results.count("corrected"), "Try what I missed" in results) == (2, False)


def test_a_lesson_tells_first_time_from_corrected_and_shown(app):
    app.open("/lessons").upload("worked.toml", WORKED.encode(), "load_lesson")
    take_the_lesson(app.press("Start with"))


def test_a_published_site_does_the_same(app, tmp_path):
    (tmp_path / "worked.toml").write_text(WORKED, encoding="utf-8")
    publish(tmp_path / "site", find_lessons([str(tmp_path / "worked.toml")]))
    with file_host(tmp_path / "site") as address:
        take_the_lesson(app.open(f"{address}/index.html?lesson=worked&step=1"))


def test_back_returns_to_the_last_problem(app):
    first = app.open("/practice?kind=auc&seed=3").page.inner_text(".kviz .rail")
    app.press("Next problem").page.go_back()
    expect(app.page.locator(".kviz .rail")).to_have_text(first, use_inner_text=True)


def test_a_clicker_reaches_the_rules_and_returns_from_a_problems_tab(app):
    app.open("/lessons").upload("worked.toml", WORKED.encode(), "load_lesson").press(
        "Start with", "2", "Present"
    )
    app.press("Reveal the answer", "Open in its tab").page.wait_for_selector('[data-stage^="thresholds"]')
    app.wait().press("Back to step 2").page.wait_for_selector('[data-stage="lessons"]')
    for _ in range(2):
        app.wait().page.keyboard.press("PageDown")
    assert "AUC counts pairs." in app.wait().page.inner_text(".kviz.slide")
