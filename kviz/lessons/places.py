"""The settings that name a step, and the patch that goes to one."""

from kviz.experiment.setting_types import Setting
from kviz.experiment.userdata import Data, File
from kviz.lessons.attempt import step_settings
from kviz.lessons.lesson import Lesson, Step
from kviz.lessons.reading import MAX_STEPS, naming_step
from kviz.stage.protocol import Patch
from kviz.topics.registry import get_view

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
