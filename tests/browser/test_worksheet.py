"""A teacher takes problems away from Teach: as a Moodle file, and on paper."""

import re


def test_a_teacher_downloads_problems_and_prints_a_sheet_and_its_key(app, other):
    app.open("/teach?kinds=").press("Thresholds and AUC", "☐ Precision")
    app.page.keyboard.press("Escape")
    assert app.set("variants", 9).download("Download for Moodle").count(b'type="numerical"') == 9

    app.press("Open a sheet to print", "Next sheet").page.wait_for_selector(":text('Problem sheet 2')")
    problem = app.text("exercise9")
    assert len(re.findall(rb"/Type /Page\b", app.page.pdf(format="A4"))) == 2

    other.open(app.page.url.removeprefix(app.url)).page.wait_for_selector('[data-panel="exercise9"]')
    assert other.text("exercise9") == problem
    other.set("part", "key").page.wait_for_selector('[data-panel="solution9"] [data-math]')
    assert other.page.locator('[data-panel^="exercise"]').count() == 0
    assert "Thresholds and AUC: 1 of" in other.press("‹ Teach").text("problems")
