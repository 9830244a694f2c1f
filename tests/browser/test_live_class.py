"""A live class, with a presenter and several phones."""

import pytest

from tests.browser.driver import Server
from tests.browser.live_class import PHONE, click, counts, sees, start_class, vote


def test_a_class_votes_twice_sends_values_and_types_numbers(app, new_app):
    code = start_class(app)
    sees(app, "kviz --host 0.0.0.0")
    phones = first, second, third = [new_app(**PHONE) for _ in range(3)]
    first.open("/join").page.fill("input", f"{code[:4]} {code[4:]}".lower())
    first.page.keyboard.press("Enter")
    second.open(f"/join?code={code}")
    third.open(f"/join?code={code}")
    for phone, letter in zip([first, *phones], "AABB", strict=True):
        vote(phone, letter)
    sees(second.reload(), "Your vote is counted.")
    counts(app, joined=3, votes=3)
    assert "%" not in app.text("surface") + app.page.inner_text(".class-line")

    for _ in range(3):  # the key is held down
        app.page.keyboard.down("PageDown")
    app.page.keyboard.up("PageDown")
    sees(app.wait(), "The class's answers")
    sees(first, "The vote is closed.")
    click(app, "PageUp")
    for phone in phones:
        sees(phone, "This is the second round.")
        vote(phone, "A")
    counts(app, votes=3)
    sees(click(app), "3 votes, then 3 votes")
    assert app.page.get_attribute('[data-panel="votes"] .figure', "aria-label").endswith("(A): 3, (B): 0.")
    assert "✓" not in first.text()
    sees(click(app), "Right: 1 of 3, then 3 of 3")
    sees(first, "✓ (A) It rises.")

    first.set("tau", 0.9)
    click(app)
    sees(first, "High precision")
    assert first.page.input_value('[data-typed="tau"]') == "0"
    for phone, tau in zip(phones, (-0.5, 0.1, 0.4), strict=True):
        sees(phone, "High precision")
        vote(phone.set("tau", tau), "value")
    sees(app, "the class (a larger dot")
    counts(app, votes=3)
    assert app.page.locator(".dots > i").count() == 3

    third.press("‹ Back")
    click(app)
    sees(third, "Return to the class (step 3)")
    assert "Lower the threshold" in third.text()
    third.press("Return to the class")
    for phone, typed, words in (
        (first, "six", "not sent"),
        (first, "3/5", "0.6, is counted"),
        (third, "0,75", "0.75"),
    ):
        phone.page.fill('[data-vote="number"]', typed)
        phone.page.keyboard.press("Enter")
        sees(phone, words)
    counts(app, votes=2)
    sees(click(app, "r"), "Right: 1 of 2")

    app.press("Class", "End the class")
    sees(second, "The class has ended.")
    votes = app.download("Download the votes")
    assert votes.decode().count("\n") == 1 + 4 + 3 + 2
    assert app.press("Exit").my_work()[-1] == "My first lesson"
    sees(app, "11 votes")


@pytest.mark.thorough
def test_a_class_outlives_lost_connections_a_reload_and_a_restart(new_app):
    with Server() as server:
        teacher, first, second = (
            new_app(server.url),
            new_app(server.url, **PHONE),
            new_app(server.url, **PHONE),
        )
        code = start_class(teacher)
        vote(first.open(f"/join?code={code}"), "A")
        second.open(f"/join?code={code}").cut_connection()
        second.page.click('[data-vote="B"]')
        sees(second, "Sending your vote…")
        counts(teacher, joined=2, votes=1)
        second.mend_connection()
        counts(teacher.reload(), joined=2, votes=2)

        second.cut_connection()
        second.page.click('[data-vote="A"]')
        sees(click(teacher, "r"), "Right: 1 of 2")
        sees(first, "✓ (A)")
        sees(teacher, "Phones cannot reach this server.")
        server.stop()
        server.command += ["--public-address", "http://192.0.2.7:8501"]
        server.start()
        sees(teacher, "192.0.2.7:8501/join")
        second.mend_connection()
        sees(second, "You answered: (B)")
        sees(second, "Your last answer came too late.")
        counts(teacher, joined=2, votes=2)
        assert teacher.page.inner_text("[data-class-code]") == code
        click(teacher)
        for phone in (first, second):
            sees(phone, "High precision")

        teacher.press("Class").cut_connection()
        sees(teacher, "Connecting…")
        vote(first, "value")
        teacher.page.get_by_role("button", name="End the class").click()
        sees(teacher, "the last votes may be missing")
        teacher.leave()
        teacher.mend_connection()
        teacher.open("/teach?present=0").my_work()
        sees(first, "The class has ended.")
        sees(teacher, "3 votes")
        for app in (teacher, first, second):
            app.context.close()
            app.forgive_lost_connections()
        assert "Traceback" not in server.output()


@pytest.mark.thorough
def test_only_a_move_in_the_presenters_browser_changes_what_phones_show(app, other, phone):
    code = start_class(app)
    phone.open(f"/join?code={code}")
    assert "Start a class" in other.open(app.page.url.replace("step=1", "step=3")).text()
    app.page.dblclick("text=Show the votes")
    sees(app, "The class's answers")
    second_tab = app.new_tab().open(app.page.url)
    click(click(click(app.wait())))
    phone.page.fill('[data-vote="number"]', "1")
    phone.press("Send")
    counts(app, votes=1)
    sees(second_tab.reload(), "The phones show step 3.")
    assert "Work out the recall" in phone.wait().text()
    second_tab.press("Show them this one")
    sees(phone, "✓ (A) It rises.")

    sees(app.wait(), "The phones show step 1.")
    assert code not in app.press("Exit").download("Share", "Save work").decode()
    app.open("/teach").press("Edit").page.click('[data-panel="steps"] button:has-text("✕")')
    assert "Lower the threshold" not in app.wait().reload().text("steps")
    sees(second_tab.wait(), "The phones show an earlier version.")
    assert "✓ (A) It rises." in phone.reload().text()
    app.wait().press("2. ", "↑")
    sees(click(second_tab.wait()), "Show the votes")
    sees(phone, "Work out the recall")
    second_tab.page.focus("text=Show the votes")
    for _ in range(3):  # the key is held down
        second_tab.page.keyboard.down("Enter")
        second_tab.wait()
    second_tab.page.keyboard.up("Enter")
    sees(phone, "The vote is closed.")
    assert "Reveal the answer" in second_tab.text()
    second_tab.page.close()
    app.my_work()
    app.press("Delete everything in this browser")
    with app.page.expect_event("load"):
        app.page.click('[data-action="confirm"]')
    app.wait()
    sees(phone, "The class has ended.")
