"""A lecture with an upload is passed on, in a browser."""

import pytest

from tests.browser.driver import App, Server
from tests.browser.test_own_work import copied_link

ROWS = [
    f"Ada {'ABCDEFGH'[i % 8]}{'abcde'[i // 8]},{i % 7 + i / 50},{i % 5 / 3},{int(i % 7 > 3)}"
    for i in range(40)
]
PUPILS = "\n".join(["name,height,mass,passed", *ROWS]).encode()


def test_a_lecture_with_an_upload_is_in_the_copied_link_and_not_in_the_address_bar(app, other):
    auc = app.open("/?detail=0").upload("pupils.csv", PUPILS).metric("auc")
    app.press("Share", "Add to my lecture")
    assert "The step would hold 3 columns of pupils.csv." in app.page.inner_text("dialog[open]")
    app.press("Add the step with my data", "Share", "Edit my lecture")
    app.page.wait_for_selector("[data-stage^=lessons]")
    link = copied_link(app.wait(), "Share", "Copy link")
    assert "It holds 3 columns of pupils.csv and the lecture “My lecture”." in app.messages()
    assert "#" not in app.page.url

    student = other.open(link)
    assert student.metric("auc") == auc
    assert "#" not in student.page.url
    assert student.reload().metric("auc") == auc


@pytest.mark.thorough
def test_copy_link_has_the_address_of_the_class(browser):
    with Server("--public-address", "http://lecture.example/kviz") as server:
        app = App(browser, server.url).open("/thresholds?view=build&tau=0.25")
        link = copied_link(app, "Share", "Copy link")
        app.context.close()
    assert link.startswith("http://lecture.example/kviz/thresholds?view=build&")
    assert "&tau=0.25&" in link
