"""Finds the view that a request names."""

from dataclasses import replace
from functools import partial

from kviz.classroom import phone
from kviz.classroom.presenter import class_page
from kviz.classroom.results.page import CLASS_RESULTS
from kviz.experiment.setting_types import RawSettings
from kviz.experiment.userdata import Data
from kviz.finding.topics_page import TOPICS_PAGE
from kviz.lessons.contents import open_lessons
from kviz.lessons.teach import RESULTS, TEACH
from kviz.practice.page import open_practice
from kviz.practice.worksheet import SHEET
from kviz.stage.protocol import Request
from kviz.stage.view import View
from kviz.topics.registry import VIEWS, get_view

_PAGES = {view.name: view for view in (TOPICS_PAGE, TEACH)}


def open_view(name: str, raw: RawSettings, data: Data) -> View:
    """The view with this name. For Learn and Practice, one is made for the step or the problem that is open."""
    if name == "practice":
        return open_practice(raw)
    if name == "teach" and RESULTS.is_on(raw):
        return CLASS_RESULTS
    if name == "teach" and str(raw.get(SHEET.name) or 0) != "0":
        return replace(TEACH, place="sheet")  # so that Back returns from it
    return open_lessons(raw, data) if name == "lessons" else _PAGES.get(name) or get_view(name)


def requested_view(request: Request, raw: RawSettings, data: Data) -> View:
    """Like `open_view`, for a request that may come from the presenter of a live class, or from a phone in it."""
    if request["view"] == phone.VIEW:
        return phone.phone_view(raw, request.get("shown"))
    if request["view"] == "lessons" and (state := request.get("live_class")):
        return open_lessons(raw, data, partial(class_page, state))
    return open_view(request["view"], raw, data)


def all_views() -> list[View]:
    return [*VIEWS.values(), open_lessons({}, {}), open_practice({}), *_PAGES.values()]
