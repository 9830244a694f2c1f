"""The settings that name a step, and the patch that goes to one."""

from kviz.experiment.setting_types import Setting
from kviz.lessons.lesson import Lesson
from kviz.lessons.reading import MAX_STEPS
from kviz.stage.protocol import Patch

LESSON = Setting(
    "lesson",
    label="lesson",
    default="",
    help="The open lesson. With none, the page lists them.",
    max_length=60,
)
STEP = Setting("step", label="step", default=1, help="The open step of the lesson.", low=1, high=MAX_STEPS)
TO_CONTENTS = Patch(replace=True)


def going_to(lesson: Lesson, number: int) -> Patch:
    """Forgets every other setting, so that they fall back on the step's set-up."""
    return Patch({LESSON.name: lesson.name, STEP.name: number}, replace=True)
