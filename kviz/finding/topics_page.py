"""The Topics page: every screen by its question, under the box of Find."""

from dataclasses import replace
from functools import cache

from kviz.data.wording import quoted
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.finding.search import search
from kviz.lessons.glossary import Term
from kviz.lessons.glossary_panel import term_table
from kviz.lessons.lesson import Lesson
from kviz.lessons.places import going_to
from kviz.lessons.screens import ListedScreen, screens
from kviz.practice.kind import Kind
from kviz.stage.assets import THUMBNAILS
from kviz.stage.controls import button, entry
from kviz.stage.nodes import anchor, gallery, heading, image, row, stack, strong, text
from kviz.stage.protocol import Node, Panel, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import View
from kviz.topics.registry import TOPICS

FIND = Setting(
    "find", label="Find", default="", help="Search the screens, lessons and glossary.", max_length=120
)
MOST_SCREENS, MOST_LESSONS, MOST_KINDS, MOST_TERMS = 8, 4, 4, 3
_EXAMPLE = "how to compute AUC, compare two models, hinge…"


def _screen_card(screen: ListedScreen, *, is_found: bool | None = None) -> Node:
    """A new screen has no picture until `python -m docs.thumbnails` has made one."""
    path = THUMBNAILS / f"{screen.name}.webp"
    words = stack(text(strong(screen.guide.question)), text(screen.title, tone="muted"))
    return screen.link(image(path.name, alt="") if path.exists() else None, words, is_found=is_found)


def _lesson_card(lesson: Lesson) -> Node:
    words = stack(text(strong(lesson.title)), text(lesson.summary, tone="muted"))
    patch = replace(going_to(lesson, 1), goto="lessons")
    return anchor(words, href=f"lessons?lesson={lesson.name}", patch=patch, is_found=True)


def _results(words: str) -> list[Node]:
    results = search(words)
    if not results:
        return [text(f"Nothing matches {quoted(words)}. Try fewer words, or look through the topics below.")]
    found = [_screen_card(one, is_found=True) for one in results if isinstance(one, ListedScreen)]
    lessons = [_lesson_card(one) for one in results if isinstance(one, Lesson)]
    problems = [button(one.title, "practice.start", one.name) for one in results if isinstance(one, Kind)]
    terms = [one for one in results if isinstance(one, Term)]
    return [
        [heading("Screens"), gallery(*found[:MOST_SCREENS])] if found else None,
        [heading("Lessons"), gallery(*lessons[:MOST_LESSONS])] if lessons else None,
        [heading("Practice"), row(*problems[:MOST_KINDS])] if problems else None,
        [heading("Glossary"), *term_table(terms[:MOST_TERMS])] if terms else None,
    ]


@cache
def _topic_panels() -> list[Panel]:
    pages: dict[str, list[Node]] = {page: [] for page in ("start", *TOPICS)}
    for screen in screens().values():
        pages.get(screen.page, pages["start"]).append(_screen_card(screen))
    return [
        Panel(name=page, title=TOPICS.get(page, "Your own experiment"), body=[gallery(*cards)])
        for page, cards in pages.items()
    ]


def _build(settings: Settings, data: Data) -> Scene:
    words = settings[FIND].strip()
    finding = Panel(name="find", body=[entry(FIND, finds=_EXAMPLE), *(_results(words) if words else ())])
    panels = [finding, *_topic_panels()]
    return Scene(panels=panels, areas=[panel.name for panel in panels], form="page")


TOPICS_PAGE = View(
    name="topics",
    title="Topics",
    screens=Screen(build=_build),
    settings=[FIND],
    uses_points=lambda settings: False,
    shows_work=False,
    link_keys=lambda settings: [FIND.name] if settings[FIND] else [],
)
