"""Every step of the shipped lectures and lessons, on a projector of 1024 × 768."""

import pytest

from kviz.lessons.library import built_in, find_lesson, lectures

pytestmark = [pytest.mark.thorough, pytest.mark.exhaustive]
LEAST_TYPE = {"lecture": 18, "lesson": 14}  # pixels, for a step's own words and formulas

# A formula that is wider than its place is scaled down, so its size is measured as drawn.
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll('.kviz .rail :is(p, [data-math])')]
    .filter(e => e.checkVisibility())
    .map(e => e.matches('p') ? parseFloat(getComputedStyle(e).fontSize)
        : e.getBoundingClientRect().width / parseFloat(e.style.width)))"""
SCROLLING = """() => [...document.querySelectorAll('.kviz :is(.table, .panels, .tools, .class-line)')]
    .filter(e => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 2)
    .map(e => `${e.closest('[data-panel]')?.dataset.panel ?? ''} ${e.className}`)"""


def faults_of(app, name):
    """What scrolls, is cut off or is too small. A table must fit too, because a class cannot scroll it."""
    faults = [*app.overflowing(), *app.page.evaluate(SCROLLING)]
    size = app.page.evaluate(SMALLEST_TYPE)
    return (
        faults
        if size >= LEAST_TYPE["lecture" if name in lectures() else "lesson"]
        else [*faults, f"type of {size:.1f} pixels"]
    )


@pytest.mark.parametrize(
    ("name", "has_class"),
    [*((name, False) for name in (*lectures(), *built_in())), *((name, True) for name in lectures())],
)
def test_every_step_fits_and_can_be_read_before_and_after_reveal(app, name, has_class):
    app.sized(1024, 768).open(f"/lessons?lesson={name}&step=1&present=1")
    if has_class:
        app.press("Start a class", "Close")
    found = {}
    for number, step in enumerate(find_lesson(name, {}).steps, 1):
        assert app.wait().page.inner_text(".kviz .tools > .title") == step.title
        found[f"step {number}"] = faults_of(app, name)
        if step.has_answer:
            found[f"step {number}, revealed"] = faults_of(app.press("Reveal the answer"), name)
        app.page.keyboard.press("PageDown")
    assert {place: faults for place, faults in found.items() if faults} == {}
