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
TO_CONTENTS = Patch({"lesson": None, "step": None})


def slots_of(step: Step, data: Data) -> list[str]:
    """The view's slots, without what the user typed or uploaded on its own page: a step leaves that alone."""
    slots = get_view(step.view).slots
    return [slot for slot in slots if slot in step.controls or not isinstance(data.get(slot), str | File)]


def going_to(lesson: Lesson, number: int, data: Data) -> Patch:
    """Empties the step's settings, so that they fall back on its set-up."""
    step = lesson.steps[number - 1]
    with naming_step(number, step.title):
        emptied = dict.fromkeys(setting.name for setting in step_settings(step))
    return Patch(emptied | {"lesson": lesson.name, "step": number}, data=dict.fromkeys(slots_of(step, data)))
