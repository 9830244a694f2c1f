"""What holds on every tab of every page."""

import random

import pytest

from kviz.server.pages import ENTRIES, PAGES
from tests.browser.driver import READY, ROOT
from tests.browser.test_screens import WITHOUT_CUE
from tests.helpers import need

pytestmark = [pytest.mark.thorough, pytest.mark.exhaustive]

AXE = ROOT / ".ci" / "node_modules" / "axe-core" / "axe.min.js"


def every_tab(app):
    app.open()
    for page in PAGES:
        if page == "practice":
            for address in ("/practice", "/practice?kind=auc", "/practice?kind=order&solution=1"):
                app.open(address)
                yield address
            continue
        name = ENTRIES.get(page, page)
        app.go(name)
        for title in app.page.get_by_role("tab").all_inner_texts() or [None]:
            if not app.page.get_attribute("[data-stage]", "data-stage").startswith(page):
                app.go(name)  # a button on the last tab led to another page
            if title:
                app.tab(title)
            yield app.page.get_attribute("[data-stage]", "data-stage")


def axe_faults(app, **options):
    if not app.page.evaluate("'axe' in window"):
        app.page.add_script_tag(path=need(AXE.exists() and AXE, "axe-core (run `npm install` in .ci)"))
    return app.page.evaluate(
        """async (options) => (await axe.run(".kviz", {resultTypes: ["violations"], ...options})).violations
            .filter(({impact}) => impact === "serious" || impact === "critical")
            .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)""",
        options,
    )


def test_every_tab_fits_two_laptops_and_a_phone_and_passes_axe(app):
    faults = {}
    for view in every_tab(app):
        faults[view, "problem"] = app.problem()
        faults[view, "axe"] = axe_faults(app)
        may_scroll = app.page.locator(".kviz.page").count()  # a list is as long as its content
        faults[view, 1366] = not may_scroll and app.overflowing()
        app.resize(1280, 620)
        faults[view, "cue"] = app.page.evaluate(WITHOUT_CUE)
        app.resize(390, 800)
        faults[view, 390] = (
            app.page.evaluate("""() => [...document.querySelectorAll(".kviz :is(.panel, .rail)")]
            .filter(part => part.getBoundingClientRect().right > innerWidth || part.offsetWidth < 300)
            .map(part => part.className)""")
        )
        app.resize(1366, 768)
    assert len(faults) > 125
    assert {place: found for place, found in faults.items() if found} == {}


def test_the_dark_theme_has_contrast_too(app):
    app.preferring(color_scheme="dark").open()
    assert app.page.evaluate("getComputedStyle(document.querySelector('.kviz')).colorScheme") == "dark"
    assert axe_faults(app) == []
    for page in ("Thresholds", "Probabilities", "Learn", "Topics", "Teach"):
        assert axe_faults(app.go(page), runOnly=["color-contrast"]) == []


def finish_work(app):
    """Waits until the page stops working. It may take any time, as long as its progress bar moves."""
    shown = f"document.querySelector('{READY}') ? 'ready' : document.querySelector('.kviz progress')?.value"
    last = None
    while last != "ready":
        changed = f"last => {{ const now = {shown}; return now !== undefined && now !== last && [now]; }}"
        (last,) = app.page.wait_for_function(changed, arg=last).json_value()


def clear_screen(app):
    """Closes any dialog, and the messages. They expire by the clock, so no move may depend on them."""
    finish_work(app)
    has_dialog = app.page.evaluate("""async () => {
        document.querySelectorAll(".kviz .message > :last-child").forEach(button => button.click());
        await new Promise(requestAnimationFrame);
        return Boolean(document.querySelector(".kviz dialog"));
    }""")
    if has_dialog:
        app.press("Close")


def random_move(app, dice):
    """Works one control or figure, chosen blindly. Half of the time a slider goes to one of its ends."""
    page = app.page
    within = ".popup" if page.locator(".kviz .popup").count() else ":is(.main, .tools)"
    kinds = "input:is([type=range], [type=checkbox], [type=text]), select, textarea, button:not([data-play]), .figure"
    controls = page.locator(f".kviz {within} :is({kinds}):not(:disabled, [inert] *, header > .menu > *)")
    if not controls.count():
        return page.keyboard.press("Escape")
    control = controls.nth(dice.randrange(controls.count()))
    kind, name = control.evaluate("element => [element.type ?? 'figure', element.dataset.setting]")
    if kind == "range" and name == "n":  # the largest fits take seconds, and have a test of their own
        app.set("n", dice.choice([10, 11, 60, 600]))
    elif kind == "range":
        control.press(dice.choice(["Home", "End", "PageUp", "PageDown"]))
    elif kind == "select-one":
        control.select_option(index=dice.randrange(control.locator("option").count()))
    elif kind in ("text", "textarea"):
        control.fill(dice.choice(["", "1/0", "<b>", "dot", "+ (a", "1, 2\n0, inf"]))
    elif kind == "figure":
        box = control.bounding_box()
        for step in (page.mouse.down, page.mouse.up):
            page.mouse.move(
                box["x"] + dice.random() * box["width"], box["y"] + dice.random() * box["height"], steps=2
            )
            step()
    else:
        control.dispatch_event("click")


def test_random_moves_meet_no_fault_and_never_stick(app):
    """Each move waits until all work has ended, so every run makes the same moves, however slow it is."""
    moves = 0
    app.ready += ", .kviz:has(progress[value])"  # finish_work waits for the rest
    for view in every_tab(app):
        dice = random.Random(view)
        clear_screen(app)
        for _ in range(9):
            random_move(app, dice)
            clear_screen(app)
            assert "NaN" not in app.text(), view
            moves += 1
        app.page.keyboard.press("Escape")
        if app.page.get_by_role("button", name="Exit", exact=True).count():
            app.press("Exit")  # a presented lecture hides the links to the pages
    assert moves > 200
