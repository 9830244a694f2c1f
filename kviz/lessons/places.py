"""The settings that name a step, and the patch that goes to one."""

from kviz.experiment.setting_types import Setting
from kviz.lessons.lesson import Lesson
from kviz.lessons.lesson_file import MAX_STEPS
from kviz.stage.protocol import Patch

LESSON = Setting(
    "lesson",
    label="lesson",
    default="",
    help="The open lesson. With none, the page lists them.",
    max_length=60,
)
STEP = Setting(
    "step", label="step", default=1, help="The open step of the lesson.", low=1, high=MAX_STEPS + 1
)
REVEAL = Setting("reveal", label="reveal", default=False, help="A presented step shows its answer.")
EDIT = Setting("edit", label="edit", default=False, help="The step is open in the editor.", in_links=False)
HANDOUT = Setting("handout", label="handout", default=False, help="The whole lesson is shown for printing.")
NEXT_KEYS, BACK_KEYS = ["PageDown"], ["PageUp"]  # what a clicker sends
START_CLASS = "start-class"  # the name of an action
TO_CONTENTS = Patch(replace=True)
TO_TEACH = Patch(goto="teach")


def going_to(lesson: Lesson, number: int) -> Patch:
    """Forgets every other setting, so that they fall back on the step's set-up."""
    return Patch({LESSON.name: lesson.name, STEP.name: number}, replace=True)


def going_to_edit(name: str, number: int) -> Patch:
    return Patch({LESSON.name: name, STEP.name: number, EDIT.name: True}, replace=True, goto="lessons")


def going_to_handout(name: str) -> Patch:
    return Patch({LESSON.name: name, HANDOUT.name: True}, replace=True, goto="lessons")
