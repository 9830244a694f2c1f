import pytest

CELLS = ("tp", "fn", "fp", "tn")


def cell(app, name):
    return app.page.locator(f'[data-panel=counts] .tile:has([data-metric="{name}"])')


def lit(app):
    return app.wait().lit("surface"), app.lit("scores")


def test_pointing_at_a_cell_of_the_confusion_matrix_lights_its_points(app):
    app.open("/?tau=0.3")
    for name in CELLS:
        for part in (".term", ".value"):  # the first has a tooltip of its own
            cell(app, name).locator(part).first.hover()
            assert lit(app) == (app.metric(name),) * 2
    app.page.mouse.move(0, 0)
    assert lit(app) == (0, 0)


def test_the_lit_points_follow_tau_and_the_focus_lights_them_too(app):
    app.open("/?tau=0.3")
    cell(app, "fn").focus()
    before = app.metric("fn")
    assert lit(app) == (before, before)

    app.page.focus("input[data-setting=tau]")
    cell(app, "fn").hover()
    app.page.keyboard.press("End")
    assert lit(app) == (app.metric("fn"),) * 2
    assert app.metric("fn") > before


@pytest.mark.parametrize("link", ["/?kernel=linear", "/?kernel=linear&model=klr&probability=1"])
def test_the_shading_changes_colour_while_tau_is_dragged(app, link):
    def is_orange():
        return app.wait().page.evaluate(
            """([x, y]) => {
                const canvas = document.querySelector("[data-panel=surface] canvas");
                const box = canvas.getBoundingClientRect();
                const [red, , blue] = canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data;
                return red > blue;
            }""",
            app.pixel("surface", 2.5, 1.5),
        )

    app.open(link).page.mouse.move(*app.track("tau", 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*app.track("tau", 0.05))
    assert is_orange()
    app.page.mouse.move(*app.track("tau", 0.95))
    assert not is_orange()
    app.page.mouse.up()
