"""The τ in the slider's box, typed back, gives the counts on the screen."""


def test_a_probability_is_printed_one_way_and_can_be_typed_back(app):
    app.open("/?model=klr&probability=1&tau=0.123456")
    printed = app.page.locator('[data-typed="tau"]').first.input_value()
    counts = app.metric("tp"), app.metric("fp")
    assert f"τ = {printed}" in app.text("scores")
    assert app.set("tau", "2.5 (score)").setting("tau") == 2.5
    app.set("tau", printed)
    assert (app.metric("tp"), app.metric("fp")) == counts
    assert app.overflowing() == []
