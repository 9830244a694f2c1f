"""The settings that name a step, and the patch that goes to one."""

from kviz.lessons.attempt import step_settings
from kviz.lessons.lesson import Lesson
from kviz.lessons.reading import MAX_STEPS
from kviz.settings import Setting
from kviz.views.registry import get_view
from kviz.views.view import Patch

LESSON = Setting("lesson", "lesson", "", "The open lesson. With none, the page lists them.", max_length=60)
STEP = Setting("step", "step", 1, "The open step of the lesson.", 1, MAX_STEPS)
TO_CONTENTS = Patch({"lesson": None, "step": None})


def going_to(lesson: Lesson, number: int) -> Patch:
    """Empties the step's settings, so that they fall back on its set-up."""
    step = lesson.steps[number - 1]
    emptied = dict.fromkeys(setting.name for setting in step_settings(step))
    return Patch(emptied | {"lesson": lesson.name, "step": number}, dict.fromkeys(get_view(step.view).slots))
