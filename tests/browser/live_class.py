"""A presenter and phones in a live class."""

from playwright.sync_api import expect

from tests.classroom.members import EXAMPLE

PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 60_000


def start_class(teacher, source=EXAMPLE):
    """Presents a lesson file, and gives the code of its class."""
    teacher.open("/teach").upload("week-1.toml", source.encode(), "load_lesson")
    teacher.open("/lessons?lesson=week-1&step=1&present=1").page.click('[data-action="start-class"]')
    return teacher.page.inner_text("[data-class-code]")


def sees(app, words):
    expect(app.page.locator("[data-stage]")).to_contain_text(words, timeout=PATIENCE_MS)


def counts(teacher, **numbers):
    for name, number in numbers.items():
        expect(teacher.page.locator(f'[data-metric="{name}"]')).to_have_text(str(number), timeout=PATIENCE_MS)


def vote(phone, name):
    phone.page.click(f'[data-vote="{name}"]:enabled')
    sees(phone, "is counted. You can still change it.")


def click(teacher, key="PageDown"):
    teacher.page.keyboard.press(key)
    return teacher.wait()
