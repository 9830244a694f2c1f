"""The first screen, the five entries, Find, and the sheet for printing."""

import re

PRESSABLE_ABOVE_THE_PICTURE = """() => {
    const top = document.querySelector("[data-panel]").getBoundingClientRect().top;
    return [...document.querySelectorAll("a, button, select, input, label.upload")]
        .filter(one => one.checkVisibility() && one.offsetWidth > 2 && one.getBoundingClientRect().bottom <= top)
        .map(one => one.innerText.trim());
}"""


def box_of(app, selector):
    return app.page.locator(selector).first.bounding_box()


def test_the_first_screen_is_calm_and_answers_under_its_question(app):
    app.sized(1366, 640).open()
    pressable = app.page.evaluate(PRESSABLE_ABOVE_THE_PICTURE)
    assert len(pressable) <= 14, pressable
    assert app.page.get_by_test_id("stTopNav").inner_text().split() == [
        "Playground",
        "Learn",
        "Topics",
        "Data",
        "Teach",
    ]
    question, answer, picture = (box_of(app, f"[data-{part}]") for part in ("question", "status", "panel"))
    assert question["y"] < answer["y"] < picture["y"]
    rail = app.page.inner_text(".kviz .rail")
    assert re.search(r"wiggly\s+smooth", rail)
    assert "γ" not in rail
    for split in ("train", "test"):
        assert app.page.locator(f'[data-metric="{split}_accuracy"]').count() == 1
        assert f"{app.metric(f'{split}_accuracy'):.3f}" not in app.status()
    assert app.metric("accuracy") == app.metric("test_accuracy")
    assert app.overflowing() == []


def test_no_control_moves_when_the_answer_changes(app):
    before = box_of(app.open(), '[data-setting="sigma"]')
    assert "Overfitting" in app.set("sigma", 0.01).status()
    assert box_of(app, '[data-setting="sigma"]') == before


def test_a_phone_shows_the_picture_with_sigma_and_tau_and_names_its_menu(app):
    app.sized(390, 700).open()
    rail, figure = box_of(app, ".kviz .rail"), box_of(app, '[data-panel="surface"] .figure')
    assert figure["y"] + figure["height"] <= rail["y"]
    for name in ("sigma", "tau"):
        track = box_of(app, f'[data-setting="{name}"]')
        assert rail["y"] <= track["y"] <= 700 - 2 * track["height"]
    label = app.page.get_by_test_id("stExpandSidebarButton").evaluate(
        "one => getComputedStyle(one, '::after').content"
    )
    assert "Menu" in label


def test_find_leads_to_a_screen_and_leaves_the_users_work_alone(app):
    app.open().set("sigma", 0.25).press("Find")
    app.page.wait_for_selector("input[data-find]:focus")
    app.page.keyboard.type("hinge")
    address = app.wait().page.locator("a[data-found]").first.get_attribute("href")
    assert app.page.locator("a[data-found] img").first.evaluate(
        "image => image.decode().then(() => image.naturalWidth)"
    )
    app.page.keyboard.press("Enter")
    app.page.wait_for_selector('[data-stage="margins.losses"]')
    shown = app.wait().page.inner_text("[data-question]"), app.status()
    assert app.go("Playground").setting("sigma") == 0.25
    app.open(f"/{address}")
    assert (app.page.inner_text("[data-question]"), app.status()) == shown


def test_a_link_to_a_search_opens_no_workspace(app):
    assert app.open("/topics?find=hinge").page.locator("a[data-found]").count() > 0
    assert "Back to my experiment" not in app.go("Playground").text()


def test_learn_offers_to_continue(app):
    app.open("/lessons?lesson=auc&step=1").press("(A)", "All lessons")
    assert "About " in app.text("lessons")
    assert "The ROC curve and AUC" in app.press("Continue with").page.inner_text(".kviz .top")


def test_explain_has_typeset_formulas_in_the_colour_of_the_theme(app):
    app.preferring(color_scheme="dark").open().press("Explain")
    formula = app.page.locator(".popup [data-math]").first
    assert formula.get_attribute("aria-label").startswith("f(x) = \\sum")
    assert formula.evaluate("one => one.getBBox().width") > 0
    assert formula.evaluate("one => getComputedStyle(one).fill") == "rgb(238, 241, 246)"


def test_the_sheet_prints_on_one_light_page(app):
    app.preferring(color_scheme="dark").open("/lessons").press("Open the sheet")
    assert app.page.locator(".kviz canvas").count() == 15
    assert app.page.evaluate("getComputedStyle(document.querySelector('.kviz')).colorScheme") == "light"
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", app.page.pdf(format=paper))) == 1


def test_a_handout_prints_every_step_with_its_picture_and_can_add_the_answers(app):
    app.open("/teach").page.locator("tr", has_text="The ROC curve and AUC").get_by_text("handout").click()
    app.page.wait_for_selector('[data-panel="step4"]')
    pictures = app.wait().page.locator(".kviz canvas").count()
    assert pictures >= 4
    assert "✓" not in app.text()
    pdf = app.page.pdf(format="A4")
    assert 1 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 3
    assert len(re.findall(rb"/Subtype /Image", pdf)) >= pictures
    app.set("answers", True).page.wait_for_selector(".kviz :text('✓')")
    assert "✓" in app.reload().text()
