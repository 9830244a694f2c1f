"""The parts that a step can do without: which it has, and which can be added to them."""

from kviz.lessons.draft import Draft, StepTable
from kviz.lessons.lesson import NO_PICTURE

# The keys of each part. A step has the part as long as it has one of them, even an empty one.
PARTS = {
    "question": ("question", "answer", "first_panels"),
    "number": ("number", "tolerance", "slip"),
    "problem": ("problem",),
    "task": ("task",),
    "goal": ("goal", "solution", "press"),
    "explain": ("explain",),
    "checks": ("checks", "elsewhere"),
}
_ASKING = ("question", "first_panels")  # a number needs these keys too
# A part is not offered to a step that has one of these.
_RIVALS = {
    "question": ("number", "problem"),
    "number": ("question", "problem", "goal"),
    "problem": ("question", "number", "goal"),
    "task": ("problem",),
}


def has_part(step: StepTable, part: str) -> bool:
    if part == "question" and has_part(step, "number"):
        return "answer" in step
    return any(key in step for key in PARTS[part])


def can_add(draft: Draft, step: StepTable, part: str) -> bool:
    if part == "problem" and draft.view_of(step) != NO_PICTURE:
        return False
    return not any(has_part(step, one) for one in (part, *_RIVALS.get(part, ())))


def remove_part(step: StepTable, part: str) -> None:
    """A file may give a step both answers and a number. Its question then stays with the one that is left."""
    if not has_part(step, part):
        return
    keys = {*PARTS[part], *(_ASKING if part == "number" else ())}
    if has_part(step, "question") and has_part(step, "number"):
        keys -= set(_ASKING)
    if part == "problem":
        step.setdefault("view", NO_PICTURE)  # or it would get the lecture's picture
    for key in keys:
        step.pop(key, None)
