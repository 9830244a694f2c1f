"""Presenter mode, keys, and things to take away."""

import io
from xml.etree import ElementTree

from PIL import Image


def title_of(app, panel):
    return app.page.get_attribute(f"[data-panel={panel}]", "aria-label")


def panel_option(app, panel, option):
    return app.press(f"{title_of(app, panel)} panel options", option)


def shown_panels(app):
    return app.page.locator("[data-panel]").evaluate_all("all => all.map(panel => panel.dataset.panel)")


def test_only_this_panel_the_checklist_and_show_all(app):
    everything = shown_panels(app.open("/?sigma=0.5"))
    assert shown_panels(panel_option(app, "roc", "Only this panel")) == ["roc"]
    assert shown_panels(app.press("Share", "Layout", "☐ Scores")) == ["roc", "scores"]
    assert app.press("☑ Controls").page.locator(".kviz .rail").count() == 0
    assert shown_panels(app.press("Show all")) == everything
    assert app.page.locator(".kviz .rail").count() == 1


def test_old_links_hide_and_enlarge_panels_and_controls(app):
    app.open("/?hide=pr,pairs,lam,status&large=roc,counts,sigma")
    assert shown_panels(app) == ["roc", "counts", "scores", "surface"]
    assert app.page.locator("[data-setting=lam], [data-status]").count() == 0
    assert app.page.locator(".field.large [data-setting=sigma]").count() == 1
    assert panel_option(app, "counts", "Normal size").setting("large") == "sigma"


def test_presenting_hiding_and_enlarging_are_kept_in_the_link(app, other):
    def sizes(user):
        type_size = user.page.evaluate(
            "parseFloat(getComputedStyle(document.querySelector('.kviz')).fontSize)"
        )
        return type_size, user.page.locator("[data-panel=roc]").bounding_box()["width"]

    before = sizes(app.open("/?sigma=0.5&hide=sigma"))
    assert app.press("Present").overflowing() == []
    app.press("Share", "Layout").page.locator(".popup button", has_text=title_of(app, "pr")).click()
    app.wait().page.keyboard.press("Escape")
    panel_option(app, "roc", "Enlarge")
    other.open(app.page.url)
    assert sizes(other)[0] > 1.2 * before[0]
    assert sizes(other)[1] > 1.5 * before[1]
    assert other.page.locator("[data-panel=pr], [data-setting=sigma]").count() == 0

    for key in ("ArrowRight", "ArrowUp"):
        other.page.keyboard.press(key)
    assert (other.wait().setting("tau"), other.setting("sigma")) == (0.03, 0.63)
    other.set("kernel", "polynomial").page.keyboard.press("]")
    assert other.wait().setting("degree") == 4
    other.page.keyboard.press("?")
    assert "Lower or raise the degree M" in other.page.inner_text("dialog")


def test_a_demonstration_sets_up_and_says_what_to_watch(app):
    before = app.open().page.inner_text(".kviz .question")
    app.press("Explain", "Demonstrations", "Perfect order")
    assert app.page.inner_text(".kviz .question") != before
    assert app.messages() == ""
    assert app.metric("accuracy") == 0.5
    assert app.press("Move τ").metric("accuracy") > 0.95


def test_a_figure_works_by_keys_alone(app):
    app.open("/?draw.tool=add&split=train")
    app.page.keyboard.press("Tab")
    app.page.focus("[data-panel=surface] .figure")
    for key in ("ArrowLeft", "ArrowUp", "Enter"):
        app.page.keyboard.press(key)
    assert app.wait().metric("tp") + app.metric("fn") == 101


def test_images_code_and_the_offline_page(app, new_app, tmp_path):
    app.open(
        "/?model=svm&tau=0.5&hide=n,noise,positive_share,seed,n_test,lam,data,model,kernel,split,standardize"
    )
    picture = Image.open(io.BytesIO(app.download("Decision surface panel options", "Save PNG")))
    assert picture.size == (1800, 1440)
    assert len(picture.getcolors(10**6)) > 500
    assert "false positive rate" in "".join(
        ElementTree.fromstring(app.download(f"{title_of(app, 'roc')} panel options", "Save SVG")).itertext()
    )
    source = app.download("Share", "Show the code", "Download kviz_experiment.py").decode()
    assert "SVC(C=5.0" in source
    assert app.page.inner_text("dialog pre").strip() == source.strip()

    (tmp_path / "page.html").write_bytes(app.press("Close").download("Share", "This page as one HTML file"))
    offline = new_app(offline=True).open((tmp_path / "page.html").as_uri())
    assert offline.page.inner_text("[data-question]") == app.page.inner_text("[data-question]")
    assert offline.metric("tp") == app.metric("tp")
    offline.drag("scores", (0.5, 0), (-1, 0))
    app.set("tau", offline.metric("tau"))
    assert offline.metric("fp") == app.metric("fp") > 20
    assert offline.slide("sigma", 0.6, 0.3) > 1
    app.set("sigma", offline.page.input_value("[data-typed=sigma]"))
    assert (offline.metric("auc"), offline.metric("fp")) == (app.metric("auc"), app.metric("fp"))


def test_a_saved_log_axis_is_labelled_with_powers_of_ten(app):
    app.open("/kernels?view=trick&kernel=polynomial&degree=4")
    picture = ElementTree.fromstring(app.download(f"{title_of(app, 'count')} panel options", "Save SVG"))
    ticks = picture.findall(".//*[@class='ytick']")
    assert any(tick.find(".//*[@dy]") is not None for tick in ticks)  # a raised exponent
    assert not any(letter.isalpha() for tick in ticks for letter in "".join(tick.itertext()))
    across = ["".join(tick.itertext()) for tick in picture.findall(".//*[@class='xtick']")]
    assert {label[0] for label in across if label} == {"1"}  # no bare "2" for 20
