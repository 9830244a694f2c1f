"""The changes that the editor makes. Each names its lecture and its step's id, so it is safe late or twice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons.draft import Draft
from kviz.lessons.lesson_file import MAX_ITEMS
from kviz.lessons.places import EDIT, LESSON, going_to_edit
from kviz.stage.protocol import Event, Patch
from kviz.stage.view import Action

_SETTABLE = {"title": str, "text": str, "question": str, "explain": str, "panels": list, "controls": list}


def _set_key(draft: Draft, step_id: str, key: str, value: Any) -> None:
    if not isinstance(value, _SETTABLE.get(key, ())):
        raise KvizError("The editor cannot change that.")
    draft.step_with(step_id)[key] = value


def _set_answer(draft: Draft, step_id: str, index: int, say: str) -> None:
    """Empty answers at the end are dropped."""
    if index >= MAX_ITEMS:
        raise KvizError(f"A question may have {MAX_ITEMS} answers.")
    answers = draft.step_with(step_id).setdefault("answer", [])
    answers += [{"say": ""} for _ in range(len(answers), index + 1)]
    answers[index]["say"] = str(say)
    while answers and not answers[-1]["say"]:
        answers.pop()


def _set_right(draft: Draft, step_id: str, index: int) -> None:
    for position, answer in enumerate(draft.step_with(step_id).get("answer", [])):
        answer["right"] = position == index


def _move(draft: Draft, step_id: str, to_number: int) -> int:
    draft.steps.insert(to_number - 1, draft.steps.pop(draft.number_of(step_id) - 1))
    return draft.number_of(step_id)


def _delete(draft: Draft, step_id: str) -> int | None:
    if all(step["id"] != step_id for step in draft.steps):
        return None
    number = draft.number_of(step_id)
    del draft.steps[number - 1]
    return max(min(number, len(draft.steps)), 1)


def _editing(edit: Callable[..., int | None], event: Event, settings: Settings, data: Data) -> Patch:
    """An edit that gives a number opens that step, if the lecture is still in the editor."""
    name, *arguments = event.value
    draft = Draft.open(name, data)
    number = edit(draft, *arguments)
    is_open = settings.by_name.get(EDIT.name) and settings[LESSON] == name
    if number is None or not is_open:
        return Patch(data=draft.kept())
    message = "Step deleted. Undo brings it back." if edit is _delete else ""
    return replace(going_to_edit(name, number), goto="", data=draft.kept(), message=message)


EDIT_ACTIONS: dict[str, Action] = {
    "edit.set": partial(_editing, _set_key),
    "edit.answer": partial(_editing, _set_answer),
    "edit.right": partial(_editing, _set_right),
    "edit.move": partial(_editing, _move),
    "edit.delete": partial(_editing, _delete),
}
