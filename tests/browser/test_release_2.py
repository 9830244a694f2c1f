"""The second release's saved work and browser storage, in a real browser.

One user made all of it: two uploads, edited copies on several tabs, a lecture, a loaded lesson and answers.
The checks read only the screen, the address and downloads. The first few functions say how a user gets
there, and may follow the product as it changes.
"""

import io
import json

import pandas as pd
import pytest

from tests.compatibility.test_release_2 import FOLDER, RECORDED, comparable, missing_from, settings_in

pytestmark = pytest.mark.thorough

TAB_TITLES = {
    "thresholds.build": "Build",
    "thresholds.choose": "Choose τ",
    "thresholds.diagnostic": "Diagnostic test",
    "margins.soft": "Hard and soft",
    "margins.hand": "By hand",
    "kernels.bumps": "A sum of bumps",
    "kernels.objects": "Beyond vectors",
}
# browser.json has each Blob as text. The release kept an upload for 30 days, so each gets today's date.
FILL_STORAGE = """async (stored) => {
    Object.assign(localStorage, stored.localStorage);
    Object.assign(sessionStorage, stored.sessionStorage);
    for (const { name, version, stores } of stored.indexedDB) {
        const opening = indexedDB.open(name, version);
        opening.onupgradeneeded = () => {
            for (const [storeName, files] of Object.entries(stores)) {
                const store = opening.result.createObjectStore(storeName);
                for (const [key, file] of Object.entries(files)) {
                    store.put({ ...file, blob: new Blob([file.blob]), time: Date.now() }, key);
                }
            }
        };
        await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
        opening.result.close();
    }
}"""


def visit(app, view):
    app.go(view.partition(".")[0].capitalize())
    if view in TAB_TITLES:
        app.tab(TAB_TITLES[view])
    # The release guessed which class is ill, so its browser storage holds no answer.
    if "Which class is ill?" in app.text():
        app.press("1")
    return app


def open_last_work(app):
    return app.open().open_work("plants.csv")


def open_saved_work(app, content):
    return app.open().press("Share").upload("work.kviz.json", content, "open")


def download_points(app):
    return visit(app, "playground").download("Share", "points as CSV")


def download_answers(app):
    return app.open("/lessons?lesson=prices&step=1").download("‹ All lessons", "Download my answers")


def open_draft(app):
    visit(app, "playground").press("Share", "Edit my lecture")
    app.page.wait_for_selector("[data-stage=lessons]")
    return app.wait()


def fill_storage(app, *, is_same_tab):
    stored = json.loads((FOLDER / "browser.json").read_text(encoding="utf-8").replace("ORIGIN", app.url))
    app.leave()
    app.page.evaluate(FILL_STORAGE, stored if is_same_tab else stored | {"sessionStorage": {}})
    return app


def assert_numbers(app, recorded):
    shown = [name for name in recorded if app.page.locator(f'[data-metric="{name}"]').count()]
    found = {name: app.metric(name) for name in shown}
    assert found == pytest.approx(recorded, rel=1e-5, abs=1e-6), app.text()


def assert_says(app, texts):
    assert missing_from(app.text(), texts) == []


def assert_table(content, recorded_lines):
    """The table has these rows, in any order. It may have more rows and more columns."""
    recorded = pd.read_csv(io.StringIO("\n".join(recorded_lines)))
    found = pd.read_csv(io.BytesIO(content))[recorded.columns].to_dict("records")
    assert [row for row in recorded.to_dict("records") if pytest.approx(row, abs=1e-5) not in found] == []


def assert_tabs_are_whole(app):
    for view, recorded in RECORDED["tabs"].items():
        assert visit(app, view).problem() == "", view
        assert_numbers(app, recorded["numbers"])
        assert comparable(recorded["settings"]).items() <= settings_in(app.page.url).items(), view
    assert visit(app, "kernels.objects").page.input_value("textarea") == RECORDED["strings"]
    assert_table(download_points(app), RECORDED["points"])


def assert_lessons_are_whole(app):
    assert_says(open_draft(app), [step["texts"][0] for step in RECORDED["lecture"]])
    for step in RECORDED["lecture"]:
        app.open(step["link"].partition("#")[0])  # without the lecture, which the browser must have
        assert_numbers(app, step["numbers"])
        assert_says(app, step["texts"][:3])
    assert_says(app.open("/lessons?lesson=prices&step=2"), RECORDED["lesson"]["answered_texts"])
    assert_table(download_answers(app), RECORDED["answers"])


@pytest.mark.exhaustive
def test_saved_work_opens_whole(app):
    assert_tabs_are_whole(open_saved_work(app, (FOLDER / "work.kviz.json").read_bytes()))
    assert_lessons_are_whole(app)


def test_what_the_release_left_in_a_browser_opens_whole_in_a_new_tab(app):
    assert_tabs_are_whole(open_last_work(fill_storage(app, is_same_tab=False)))
    assert_lessons_are_whole(app)


def test_a_tab_that_the_release_left_open_reloads_whole(app):
    assert_tabs_are_whole(fill_storage(app, is_same_tab=True).open(RECORDED["address"]))


def test_a_link_finds_the_upload_that_the_release_left_in_a_browser(app):
    fill_storage(app, is_same_tab=False).open(RECORDED["address"])
    assert_table(download_points(app), RECORDED["points"])


def test_a_lessons_dollars_and_stars_are_shown_as_typed(app):
    lesson = RECORDED["lesson"]
    assert_says(app.open(lesson["link"]), lesson["texts"])
    assert_says(app.press("(B)", "Show me", "Explain"), lesson["solved_texts"])
