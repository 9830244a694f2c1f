"""Laptops, projectors and phones: what must be seen can be seen."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server

pytestmark = pytest.mark.thorough

# The boxes that hide something and do not say so.
WITHOUT_CUE = """() => [...document.querySelectorAll(".kviz *")].filter(box => {
    const scrolls = /auto|scroll/.test(getComputedStyle(box).overflowY);
    const below = box.scrollHeight - box.clientHeight - box.scrollTop > 4;
    const right = box.scrollWidth - box.clientWidth - box.scrollLeft > 4;
    return scrolls && (below && !("moreBelow" in box.dataset) || right && !("moreRight" in box.dataset));
}).map(box => box.className)"""
# Whether a finger or a mouse at its middle would reach it.
REACHABLE = """element => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def first(app, selector):
    return app.page.locator(selector).first


def edges(app, selector):
    return first(app, selector).evaluate("element => element.getBoundingClientRect().toJSON()")


def cue(box):
    return box.evaluate("element => getComputedStyle(element, '::after').content")


def test_a_long_table_says_that_there_is_more_until_its_end(app):
    app.sized(1366, 640).open("/lessons")
    for size in [(1366, 640), (1280, 620)]:
        assert app.resize(*size).page.evaluate(WITHOUT_CUE) == []
        table = first(app, ".table[data-more-below]").element_handle()
        assert "Scroll for more" in cue(table)
        table.evaluate("element => element.scrollTop = element.scrollHeight")
        app.wait().wait()
        assert cue(table) == "none"
        table.evaluate("element => element.scrollTop = 0")


def test_the_rail_a_menu_and_the_tabs_say_so_too(app, phone):
    app.sized(1280, 380).open("/?model=svm").press("Explain")
    assert "Scroll for more" in cue(first(app, ".kviz .rail"))
    assert "Scroll for more" in cue(first(app, ".kviz .popup"))
    assert "›" in cue(first(phone.open("/kernels"), ".kviz .tabs"))
    phone.open("/kernels?view=objects").wait()
    assert first(phone, "[role=tab][aria-selected=true]").evaluate(REACHABLE)


def test_a_projector_keeps_measures_apart_and_most_of_its_height_for_the_picture(app):
    app.sized(1024, 768).open("/?present=1")
    boxes = [edges(app, f"[data-panel=counts] [data-metric={name}]") for name in ("precision", "recall")]
    assert boxes[1]["left"] - boxes[0]["right"] > 5
    assert app.overflowing() == []
    app.go("Thresholds")
    assert edges(app, ".kviz .panels")["top"] < 160  # the answer stands above it too


@pytest.mark.parametrize("size", [(1024, 768), (1366, 640)])
def test_enlarge_fills_the_screen_and_shrinks_no_figure(app, size):
    def figures():
        return {
            name: edges(app, f"[data-panel={name}] .figure") for name in ("surface", "roc", "pr", "pairs")
        }

    app.sized(*size).open("/?present=1")
    before = figures()
    for name in ("surface", "pairs"):
        first(app, f"[data-panel={name}] header .menu button").click()
        panel = edges(app.wait().press("Enlarge"), f"[data-panel={name}]")
        assert panel["width"] * panel["height"] > 0.55 * size[0] * size[1]
        assert 0 < panel["top"] < panel["bottom"] < size[1]
        for other, box in figures().items():
            assert box["width"] > before[other]["width"]
            assert box["height"] > before[other]["height"]
    assert first(app, ".kviz .panels").get_attribute("data-more-below") is not None


def share_in_sight(app, panel):
    """Of a figure's height, above the sheet of controls."""
    figure = edges(app, f"[data-panel={panel}] .figure")
    return (min(figure["bottom"], edges(app, ".kviz .rail")["top"]) - max(figure["top"], 46)) / figure[
        "height"
    ]


def test_a_phone_shows_a_slider_and_its_picture_together(phone):
    phone.open()
    assert first(phone, "input[data-setting=sigma]").evaluate(REACHABLE)
    assert share_in_sight(phone, "surface") == pytest.approx(1)
    first(phone, "[data-panel=pr]").evaluate("element => element.scrollIntoView({block: 'center'})")
    assert first(phone, "input[data-setting=sigma]").evaluate(REACHABLE)
    assert first(phone, "[data-status]").evaluate(REACHABLE)
    assert edges(phone.open("/kernels"), "[data-status]")["top"] < 200


def test_a_phone_shows_a_lessons_slider_with_its_result(phone):
    phone.open("/lessons?lesson=sigma&step=1")
    first(phone, ".rail [data-action='lesson.answer']").tap()
    phone.wait()
    assert first(phone, "input[data-setting=sigma]").evaluate(REACHABLE)
    panel = first(phone, "[data-panel]:has(.figure)").get_attribute("data-panel")
    assert share_in_sight(phone, panel) == pytest.approx(1)


def test_the_drawer_closes_after_a_page_is_chosen(phone):
    phone.open()
    for page in ("Data", "Playground"):
        phone.page.get_by_test_id("stExpandSidebarButton").tap()
        expect(first(phone, ".kviz .toolbar")).to_be_hidden()
        phone.page.get_by_test_id("stSidebarNav").get_by_role("link", name=page).tap()
        phone.page.wait_for_selector(f"[data-stage^={page.lower()}]")
        expect(phone.page.get_by_test_id("stSidebarNav")).not_to_be_in_viewport()
        expect(first(phone, ".kviz .toolbar")).to_be_visible()


def test_a_touched_tooltip_can_be_read_and_then_goes(phone):
    phone.open()
    for _ in range(2):
        first(phone, "[data-status] .term").tap()
        box = edges(phone, ".kviz .tip")
        assert 0 <= box["left"] < box["right"] - 200 < 190
        phone.page.wait_for_selector(".kviz .tip", state="detached")


@pytest.mark.parametrize("size", [(1280, 620), (390, 760)])
def test_messages_do_not_cover_the_status_line(app, size):
    app.sized(*size).open("/?sigma=wide&lam=none")
    messages, status = edges(app, ".kviz .messages"), edges(app, "[data-status]")
    assert messages["bottom"] <= status["top"] or messages["top"] >= status["bottom"]
    assert first(app, ".kviz .message").evaluate(REACHABLE)


@pytest.mark.exhaustive
def test_a_restart_shows_that_work_is_safe_and_no_dialog(new_app):
    with Server() as server:
        app = new_app(server.url).open()
        server.stop()
        # Nothing was touched, so only the closing of Streamlit's dialog brings this up.
        app.page.wait_for_selector(".waiting:has-text('Your work is safe here')")
        expect(app.page.get_by_text("Connection error")).to_have_count(0)
        assert first(app, "[data-typed=sigma]").evaluate(REACHABLE)
        server.start()
        app.page.wait_for_selector(".kviz .waiting", state="detached")
        app.page.wait_for_selector("[data-testid=stApp][data-test-connection-state=CONNECTED]")
        app.go("Data").page.close()
    app.forgive_lost_connections()


def test_a_text_box_numbers_the_lines_in_sight(app):
    def numbers():
        return first(app, ".kviz .lines").get_attribute("data-numbers").split()

    box = first(app.open("/kernels?view=objects&detail=1"), ".lines textarea")
    box.fill("+ AB\n- BA\n+ ABB")
    app.wait()
    assert numbers() == ["1", "2", "3"]
    box.fill("+ AB\n- BA\n" * 100)
    box.evaluate("box => box.scrollTop = 150.5 * parseFloat(getComputedStyle(box).lineHeight)")
    app.wait().wait()
    assert (numbers()[0], numbers()[-1]) == ("151", "201")


@pytest.mark.parametrize(("address", "scheme"), [("/", "light"), ("/?present=1", "dark")])
def test_the_toolbar_leaves_the_pages_free_and_its_menus_open(app, address, scheme):
    app.preferring(color_scheme=scheme).open(address)
    links_end = """() => Math.max(...[...document.querySelectorAll(
        "[data-testid=stTopNav] .rc-overflow-item:not([aria-hidden=true])")]
        .map(item => item.getBoundingClientRect().right))"""
    leaves_room = f"({links_end})() <= document.querySelector('.kviz .toolbar').getBoundingClientRect().left"
    for width in (1920, 1280, 1024, 800):
        app.page.set_viewport_size({"width": width, "height": 640})
        app.wait().page.wait_for_function(leaves_room)
        assert app.page.locator(".rc-overflow-item-rest:not([aria-hidden=true])").count() == 0
        buttons = app.press("Share").page.locator(".kviz .popup > button").all()
        assert buttons
        assert all(button.evaluate(REACHABLE) for button in buttons)
        app.page.keyboard.press("Escape")


def test_twins_move_each_other_and_line_up(app):
    def typed(name):
        return float(first(app, f"[data-typed={name}]").input_value())

    app.open("/?model=svm&detail=1")
    assert app.set("C", 20).setting("lam") == typed("lam") == 0.025
    app.set("lam", 0.25).set("sigma", 4)
    assert (typed("C"), typed("gamma")) == (2, 0.25)
    app.slide("C", 0.5, 0.8)
    assert typed("C") * app.setting("lam") == pytest.approx(0.5)
    assert typed("C") > 2
    gamma = first(app, "[data-typed=gamma]")
    gamma.fill("10")
    gamma.press("Enter")
    assert app.wait().setting("sigma") == 0.1
    gamma.press("ArrowUp")
    assert app.wait().setting("sigma") < 0.1
    assert "must be a number from" in app.set("C", -1).messages()
    for kind in ("data-typed", "data-setting"):
        twin, parent = edges(app, f"[{kind}=C]"), edges(app, f"[{kind}=lam]")
        assert (twin["left"], twin["right"]) == pytest.approx((parent["left"], parent["right"]), abs=1)
