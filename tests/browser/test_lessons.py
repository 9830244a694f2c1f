import re

from sklearn.metrics import precision_score

from kviz.data.generators import make_dataset
from kviz.kernels.vector import Linear
from kviz.lessons.glossary import tooltips
from kviz.lessons.library import example
from kviz.models.ridge import KernelRidge


def card(app):
    return app.page.inner_text(".kviz .rail")


def test_predict_try_explain_and_come_back(app):
    app.open("/lessons").press("Start")
    assert app.page.url.endswith("/lessons?lesson=classifier&step=1")
    app.open("/lessons?lesson=thresholds&step=1").press("(B) Both rise")
    app.page.mouse.move(*app.pixel("scores", 0, 0))
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel("scores", 0.6, 0), steps=3)
    app.wait()
    assert "✓ recall is 0.4 or less" in card(app)
    app.page.mouse.up()
    app.wait().press("Explain")

    train, test = (
        make_dataset("blobs", n=40, noise=0.5, seed=4),
        make_dataset("blobs", n=60, noise=0.5, seed=1_000_004),
    )
    scores = KernelRidge(Linear(), lam=0.1).fit(train.X, train.y).decision_function(test.X)
    before, after = (precision_score(test.y > 0, scores >= tau) for tau in (0, app.setting("tau")))
    assert "(B) is not correct." in card(app)
    assert f"Precision rose from {before:.2f} to {after:.2f}" in card(app)
    assert app.overflowing() == []

    assert "(B) is not correct." in card(app.reload())
    app.page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
    assert app.open("/lessons").metric("steps_done") == 1
    assert "When nothing is predicted positive" in card(app.press("Continue"))


def test_a_short_link_opens_a_challenge_whose_terms_are_explained(app):
    app.open("/lessons?lesson=sigma&step=3")
    assert app.setting("sigma") == 100
    app.page.locator(".rail .term", has_text="σ").first.focus()
    assert app.page.inner_text("[role=tooltip]") == tooltips()["σ"]
    assert app.slide("sigma", 1, 0.7) > 0
    assert "Solved." in card(app.press("Check"))
    assert re.search(r"\?lesson=sigma&step=3&sigma=[\d.]+$", app.page.url)


def test_a_teacher_s_lesson_reaches_a_student_by_its_link(app, other):
    app.open("/lessons").upload("week.toml", example().content.replace(b"{tp}", b"{pt}"), "load_lesson")
    assert "Step 2, “High precision”" in app.messages()
    app.upload("week.toml", example().content, "load_lesson").press("Start")
    student = other.open(app.page.url)
    assert "Lower the threshold" in card(student)
    assert student.messages() == ""
