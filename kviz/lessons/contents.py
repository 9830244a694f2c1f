"""Finds what the Learn page shows: a step, the editor, something to print or, with none of them, the course."""

from collections.abc import Callable

from kviz.data.wording import counted, quoted
from kviz.errors import KvizError
from kviz.experiment.setting_types import RawSettings
from kviz.experiment.userdata import Data
from kviz.lessons import editor, library
from kviz.lessons.course import course_view
from kviz.lessons.ending import ending_view
from kviz.lessons.handout import handout_view
from kviz.lessons.lesson import Lesson
from kviz.lessons.open_step import OpenStep
from kviz.lessons.places import EDIT, HANDOUT
from kviz.lessons.sheet import SHEET, SHEET_VIEW
from kviz.stage.view import View


def page_view(lesson: Lesson, number: int) -> View:
    """A step, or the last page that follows the steps."""
    return OpenStep(lesson, number).view() if number <= len(lesson.steps) else ending_view(lesson)


def open_lessons(raw: RawSettings, data: Data, page: Callable[[Lesson, int], View] = page_view) -> View:
    """A lesson or a step that cannot be opened gives the course, which says why."""
    if not raw.get("lesson"):
        return SHEET_VIEW if SHEET.is_on(raw) else course_view("")
    try:
        if raw.get(EDIT.name) is True and library.slot_of(str(raw["lesson"])) in data:
            return editor.editor_view(str(raw["lesson"]), raw.get("step"), data)
        lesson, number = library.find_lesson(str(raw["lesson"]), data), str(raw.get("step") or 1)
        if HANDOUT.is_on(raw):
            return handout_view(lesson.name)
        if number not in [str(n + 1) for n in range(lesson.last_page)]:
            steps = counted(len(lesson.steps), "step")
            raise KvizError(f"{quoted(lesson.title)} has {steps}, so there is no step {quoted(number)}.")
        return page(lesson, int(number))
    except KvizError as error:
        return course_view(str(error))
