"""A teacher's week in a browser: build a lecture, present it, embed a picture, publish, and collect answers."""

import json
import re

import pytest

from kviz.cli import main
from tests.browser.driver import file_host

pytestmark = pytest.mark.thorough


def title(app):
    return app.page.inner_text(".kviz .tools > .title")


def arrive(app, view):
    app.page.wait_for_selector(f"[data-stage^={view}]")
    return app.wait()


def write(app, label, words):
    app.page.get_by_label(label, exact=True).fill("")
    app.page.get_by_label(label, exact=True).press_sequentially(words)
    return app.wait()


def test_a_lecture_is_built_presented_and_passed_on(app, new_app):
    app.open("/?detail=0&n=60&sigma=2&tau=0.3&hide=pr,pairs").press("Share", "Add to my lecture")
    seen = app.metric("tp"), app.metric("auc")
    app.set("sigma", 0.01).press("Share", "Add to my lecture", "Share", "Add to my lecture")
    arrive(app.press("Share", "Edit my lecture (3 steps)"), "lessons")
    write(app, "Title of the step", "Last <b>")
    write(app.press("+ Question"), "What the class is asked", "Is it overfitting?")
    write(write(app, "(A)", "No"), "(B)", "Yes").page.get_by_title("Make (B) the correct answer").click()
    app.wait().page.get_by_title("Move step 3 up").click()
    app.wait().page.get_by_title("Delete step 2").hover()
    for click_count in (1, 2):  # the next step's button is under the pointer by the second click
        app.page.mouse.down(click_count=click_count)
        app.page.mouse.up(click_count=click_count)
        app.wait()
    assert "Last <b>" not in app.text("steps")
    assert app.page.locator('[data-panel="steps"] .stack > button').count() == 2
    assert "2. Last <b>" in app.press("Undo").reload().text("steps")

    app.press("Present from the start")
    assert (app.metric("tp"), app.metric("auc")) == seen
    assert app.page.locator(".kviz .toolbar, [data-testid=stHeader]").filter(visible=True).count() == 0
    app.sent.clear()
    app.page.locator("[data-setting=sigma]").focus()  # a clicker works after a slider has been used
    app.page.keyboard.press("PageDown")
    assert title(app.wait()) == "Last <b>"
    asked = [json.loads(request) for request in app.sent]
    assert all(request.get("ahead") or request["settings"]["step"] != 2 for request in asked)  # it was ready
    assert "✓" not in app.text()
    app.page.keyboard.press("r")
    assert "✓ (B) Yes" in app.wait().text()

    arrive(app.press("All controls"), "playground")
    assert app.setting("sigma") == 0.01
    app.set("sigma", 50).go("Kernels")
    app.page.keyboard.press("PageDown")
    assert title(arrive(app, "lessons")) == "Last <b>"
    for key in ("PageDown", "PageUp", "PageUp"):
        app.page.keyboard.press(key)
    app.page.wait_for_url(re.compile("step=1"))
    app.wait().page.go_back()
    app.page.get_by_text("Last <b>").wait_for()
    assert title(new_app().open(app.wait().page.url)) == "Last <b>"
    assert app.press("Exit").go("Playground").setting("sigma") == 0.01  # the detour left nothing behind
    assert "Back to step" not in app.text()


def fits(app):
    """The editor's sentence about the projector, once the open step has been measured."""
    return app.wait().page.inner_text("[data-fits]")


def preview(app):
    return app.page.query_selector(".projector > .chosen").content_frame()


def fill(app, label, words):
    app.page.get_by_label(label, exact=True).fill(words)
    return app.wait()


def open_editor(app, *steps):
    """Each step is the TOML of its keys. With ids, a file that has faults loads too."""
    source = 'format = 2\ntitle = "Mine"\nsetup.n = 60\n' + "".join(
        f'[[step]]\nid = "{number}"\ntitle = "Step"\nsimple = true\n{keys}\n'
        for number, keys in enumerate(steps, 1)
    )
    app.open("/teach").upload("mine.toml", source.encode(), "load_lesson")
    return arrive(app.press("Edit"), "lessons")


QUESTION = """question = 'Is $\\sigma$ small?'
answer = [{ say = "Yes", right = true }, { say = "No" }]"""
BOXES = """() => [...document.querySelectorAll(".kviz :is(.top, .rail, .rail p, .panel, .figure, .math)")]
    .map((box) => box.getBoundingClientRect())
    .flatMap(({ x, y, width, height }) => [x, y, width, height])"""


def test_the_preview_has_the_layout_of_the_projector_before_and_after_reveal(app):
    keys = f'panels = ["surface", "roc"]\ncontrols = ["tau"]\nstatus = true\nexplain = "- So."\n{QUESTION}'
    open_editor(app, keys)
    assert fits(app) == "This step fits the projector."
    before = preview(app).evaluate(BOXES)
    assert preview(app).get_attribute("[data-math]", "aria-label") == r"\sigma"
    assert "✓" not in preview(app).inner_text("body")
    after = preview(app.press("After Reveal")).evaluate(BOXES)
    assert "✓ (A) Yes" in preview(app).inner_text("body")
    app.press("Present this step").resize(1024, 768)
    assert app.page.evaluate(BOXES) == pytest.approx(before, abs=1)
    assert app.press("Reveal").wait().page.evaluate(BOXES) == pytest.approx(after, abs=1)


def test_a_step_that_does_not_fit_the_projector_says_so_until_it_is_mended(app):
    lines = "\\n\\n".join(["A line."] * 30)
    open_editor(
        app,
        'controls = ["tau"]',
        f'view = "none"\ntext = "{lines}"',
        f'panels = ["roc"]\nexplain = "{lines}"\n{QUESTION}',
        f"panels = ['roc']\ntext = '$${'x+' * 20}x$$'",
        'panels = ["surface", "roc"]\ncontrols = ["data", "model", "kernel", "sigma", "lam", "noise", "tau"]',
        'view = "kernels.trick"\nsetup = { kernel = "polynomial", degree = 8 }\npanels = ["terms"]',
    )
    assert (
        "does not fit the projector. A panel is too small to read from far away. Choose fewer panels"
        in fits(app)
    )
    assert (
        fits(app.press("Panels", "☑ Precision", "☑ Pairs", "☑ Confusion", "☑ Scores"))
        == "This step fits the projector."
    )
    assert "Its words and controls do not all show" in fits(app.press("2. "))
    assert app.press("Present this step").resize(1024, 768).overflowing() == [" rail"]
    app.press("Exit", "Edit this step").resize(1366, 768)
    assert fits(fill(app, "Text", "A line.")) == "This step fits the projector."
    assert app.press("Present this step").resize(1024, 768).overflowing() == []
    app.press("Exit", "Edit this step").resize(1366, 768)
    assert "does not fit the projector after Reveal." in fits(app.press("3. "))
    assert "A formula is too wide" in fits(app.press("4. "))
    assert "Its words and controls do not all show" in fits(app.press("5. "))
    assert "A panel is cut off" in fits(app.press("6. "))


def test_typing_goes_on_while_the_form_and_the_preview_change(app, other):
    open_editor(app, 'panels = ["roc"]', 'view = "none"\ntext = "The end."').press("+ Question")
    typed = {
        "What the class is asked": r"Is $\frac{1}{\nu}$ 'small'?",
        "(A)": "Yes, it is.",
        "(B)": "No, it is not.",
        "Why (A) is not correct (optional)": "Look again.",
        "Text": "One.\n\nTwo.",
    }
    for label, words in typed.items():
        app.page.get_by_label(label, exact=True).click()
        app.page.keyboard.type(words, delay=15)  # a box that lost the focus would miss some of it
    assert "Step 1 is unfinished. A prediction needs one answer" in app.wait().status()
    app.reload()
    assert {label: app.page.get_by_label(label, exact=True).input_value() for label in typed} == typed
    app.press("Share", "Copy link").page.get_by_text("Link copied").wait_for()
    other.open(app.page.evaluate("navigator.clipboard.readText()"))
    assert "This step is unfinished." in other.text()
    assert "The end." in other.press("Next step").text()


def test_a_number_a_problem_and_rules_are_written_in_the_editor(app):
    open_editor(app.sized(1366, 640), 'panels = ["roc"]').press("+ Number")
    typed = {
        "What the class is asked": "What is ten twelfths?",
        "Number": "10/12",
        "Slip 1": "1,25",
        "Why slip 1 is wrong": "A share is at most 1.",
        "Rules for the last page (optional)": "Divide the part by the whole.",
    }
    for label, words in typed.items():
        app.page.get_by_label(label, exact=True).click()
        app.page.keyboard.type(words, delay=60)  # the server rewrites a number while it is typed
    assert fits(app) == "This step fits the projector."
    boxes = [app.page.get_by_label(label, exact=True).input_value() for label in ("Number", "Slip 1")]
    assert boxes == ["10 / 12", "1.25"]
    assert "The answer is" not in preview(app).inner_text("body")
    assert "The answer is about 0.8333" in preview(app.press("After Reveal")).inner_text("body")
    app.press("Add", "+ Problem", "AUC by pairs")
    assert app.page.locator(".kviz .popup").filter(visible=True).count() == 0
    assert fits(app) == "This step fits the projector."
    assert "What is the AUC?" in preview(app).inner_text("body")
    app.press("Remove", "Undo", "Present this step", "Exit")
    assert "Divide the part" in app.press("Show me", "Finish the").text("rules")


def test_embed_code_gives_only_the_picture_and_its_controls(app):
    app.open("/?detail=0&n=60&hide=pr,pairs,counts").press(
        "Share", "Layout", "☑ model", "☑ data", "Copy embed code"
    )
    app.page.get_by_text("Embed code copied").wait_for()
    code = app.page.evaluate("navigator.clipboard.readText()")
    app.page.goto(f"{app.url}/_stcore/health")
    app.page.set_content(code)
    app.page.frame_locator("iframe").locator("[data-stage][data-busy=false]").wait_for()
    frame = app.page.frames[1]
    assert frame.evaluate("[innerWidth, innerHeight]") == [800, 500]
    shown = frame.locator("[data-panel], [data-setting]:not(.twin *)")
    names = shown.evaluate_all("all => all.map(({ dataset }) => dataset.panel ?? dataset.setting)")
    assert names == ["kernel", "sigma", "lam", "tau", "surface", "roc", "scores"]
    assert shown.evaluate_all("all => all.every((one) => one.getBoundingClientRect().bottom <= 500)")
    assert frame.locator(".toolbar, .top, [data-testid=stHeader]").filter(visible=True).count() == 0


def publish_quiz(folder, question):
    source = f"""title = "Quiz"
        [[step]]
        title = "One"
        setup.n = 20
        panels = ["roc"]
        question = "{question}"
        answer = [{{ say = "Yes", right = true }}, {{ say = "No" }}]"""
    (folder.parent / "quiz.toml").write_text(source)
    main(["publish", str(folder), str(folder.parent / "quiz.toml")])


def test_sites_on_one_host_keep_their_own_answers_and_warn_if_they_cannot(new_app, tmp_path):
    publish_quiz(tmp_path / "a", "Is it high?")
    publish_quiz(tmp_path / "b", "Is it low?")
    with file_host(tmp_path) as url:
        student = new_app(url).open("/a/")
        student.page.evaluate("localStorage['kviz:kept.mark.quiz/1'] = '[1,true]'")
        assert "You said (B)" in student.open("/a/?lesson=quiz").text()
        assert "You said" not in student.open("/b/?lesson=quiz").text()
        student.press("(A)").open("/b/").press("Forget my progress")
        assert "You said" not in student.open("/b/?lesson=quiz").text()
        assert "You said (B)" in student.open("/a/?lesson=quiz").text()

        blocked = new_app(url)
        blocked.page.add_init_script(
            "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked'); } })"
        )
        assert "You said (A)" in blocked.open("/a/?lesson=quiz").press("(A)").text()
        blocked.page.get_by_text("would not store your answers").wait_for()


def open_under_policy(app, address, policy):
    def add_policy(route):
        route.fulfill(
            response=route.fetch(), headers={"Content-Security-Policy": policy, "Content-Type": "text/html"}
        )

    app.page.route(address, add_policy)
    app.page.goto(address)


def test_a_site_works_under_a_usual_policy_and_says_why_if_its_scripts_cannot_run(new_app, tmp_path):
    publish_quiz(tmp_path / "site", "Is it high?")
    with file_host(tmp_path / "site") as url:
        student, refused = new_app(url), new_app(url)
        open_under_policy(
            student, f"{url}/?lesson=quiz", "default-src 'self'; style-src 'self' 'unsafe-inline'"
        )
        assert "You said (A)" in student.wait().press("(A)").text()
        assert "kviz is loading" not in student.page.inner_text("main")
        open_under_policy(refused, f"{url}/", "script-src 'none'")
        assert "Content-Security-Policy" in refused.page.inner_text("main")
    refused.page.goto((tmp_path / "site" / "index.html").as_uri())
    assert "python -m http.server" in refused.page.inner_text("main")
    refused.faults.clear()


def test_old_marks_move_once_in_the_app(app):
    app.open("/lessons").page.evaluate("localStorage['kviz:kept.mark.auc/1'] = '[1,true]'")
    assert "You said (B)" in app.open("/lessons?lesson=auc&step=1").text()
    assert "kept.mark." not in app.page.evaluate("Object.keys(localStorage).join()")
    assert "You said (B)" in app.reload().text()


def numbers(app):
    found = "all => all.map(({ dataset }) => [dataset.metric, dataset.value])"
    return app.page.locator("[data-panel] [data-metric]").evaluate_all(found)


def test_a_published_lesson_can_be_finished_and_has_the_numbers_of_the_app(app, new_app, tmp_path):
    main(["publish", str(tmp_path / "course"), "classifier", "--values", "9"])
    with file_host(tmp_path) as url:
        student = new_app(f"{url}/course").open("/").press("1")
        for number in (1, 2, 3, 4):
            if student.page.locator("[data-action='lesson.answer']").count():
                student.press("(A)")
            if number == 3:
                assert student.slide("sigma", 0.9, 0.3) > 1
                student.drag("scores", (0, 0), (0.4, 0))
                query = student.page.url.partition("?")[2]
                assert "sigma=" in query
                assert numbers(student) == numbers(app.open(f"/lessons?{query}")) != []
            if number > 1:
                student.press("Show me").page.locator("[data-action='lesson.check']").click()
            student.wait().press("Next step")
        student.press("Show me", "Finish the lesson", "‹ All lessons")
        marks = student.reload().text("lessons")
        assert sum(marks.count(sign) for sign in "✓◐✗") == 5
        assert "support vector" in student.text("glossary")
        lines = student.download("Download my answers").decode("utf-8-sig").splitlines()
        assert ["reached with Show me" in line for line in lines] == [
            False,
            False,
            True,
            True,
            True,
            True,
        ]
