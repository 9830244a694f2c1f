"""The changes that the editor makes. Each names its lecture and its step's id, so it is safe late or twice."""

import copy
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons.draft import FIRST_TITLE, UNTITLED, Draft, StepTable
from kviz.lessons.lesson import NO_PICTURE
from kviz.lessons.lesson_file import MAX_ITEMS, MAX_TEXT, STEP_KEYS
from kviz.lessons.migrations import ids_in_lesson
from kviz.lessons.places import EDIT, LESSON, going_to_edit
from kviz.lessons.step_parts import PARTS, remove_part
from kviz.stage.protocol import Event, Patch
from kviz.stage.view import Action

_FIRST_CELL = {"answer": "say", "slip": "number"}


def _set_head(draft: Draft, key: str, words: str) -> None:
    if key not in ("title", "summary", "rules"):
        raise KvizError("The editor cannot change that.")
    draft.head[key] = FIRST_TITLE if key == "title" and not words.strip() else words[:MAX_TEXT]


def _set_key(draft: Draft, step_id: str, key: str, value: Any) -> None:
    if key not in STEP_KEYS or key == "id":
        raise KvizError("The editor cannot change that.")
    draft.step_with(step_id)[key] = UNTITLED if key == "title" and not value.strip() else value


def _add_part(draft: Draft, step_id: str, part: str) -> None:
    """The form has a box for a part as long as the step has its key, even if that is empty."""
    draft.step_with(step_id).setdefault(PARTS[part][0], "")


def _remove_part(draft: Draft, step_id: str, part: str) -> None:
    remove_part(draft.step_with(step_id), part)


def _store(step: StepTable, key: str, items: list[Any] | dict[str, Any]) -> None:
    if len(items) > MAX_ITEMS:
        raise KvizError(f"A step may have {MAX_ITEMS} of these at most.")
    step[key] = items
    if not items:
        del step[key]


def _rows(step: StepTable, key: str) -> list[dict[str, Any]]:
    """The answers or the slips. A file that was written by hand may have one table, or bare values."""
    given = step.get(key, [])
    items = given if isinstance(given, list) else [given]
    return [item if isinstance(item, dict) else {_FIRST_CELL[key]: str(item)} for item in items]


def _write_row(key: str, cell: str, draft: Draft, step_id: str, index: int, words: str) -> None:
    """The last row is dropped once it holds nothing. The form always has an empty line in its place."""
    if not 0 <= index < MAX_ITEMS:
        raise KvizError(f"A question may have {MAX_ITEMS} {key}s.")
    step = draft.step_with(step_id)
    rows = _rows(step, key)
    rows += [{_FIRST_CELL[key]: ""} for _ in range(len(rows), index + 1)]
    rows[index][cell] = _as_in_a_file(words) if cell == "number" else str(words)
    if index == len(rows) - 1 and all(
        value in ("", None) or value is False for value in rows[index].values()
    ):
        rows.pop()
    step.setdefault("question", "")
    _store(step, key, rows)


def _as_in_a_file(typed: str) -> str:
    """A file says 0.8 for 0,8, and 5 / 6 for 5/6. What is half typed stays, so that typing can go on."""
    number = typed.replace(",", ".").replace("−", "-")
    return re.sub(r"(?<=\S) *([/*]) *(?=\S)", r" \1 ", re.sub(r"^([-+\d.]+) *%$", r"\1/100", number))


def _set_number(draft: Draft, step_id: str, typed: str) -> None:
    draft.step_with(step_id)["number"] = _as_in_a_file(typed)


def _set_tolerance(draft: Draft, step_id: str, typed: str) -> None:
    draft.step_with(step_id)["tolerance"] = typed.replace(",", ".")


def _set_right(draft: Draft, step_id: str, index: int) -> None:
    step = draft.step_with(step_id)
    _store(step, "answer", _rows(step, "answer"))
    for position, answer in enumerate(step.get("answer", [])):
        if position == index:
            answer["right"] = True
        else:
            answer.pop("right", None)


def _delete_row(key: str, draft: Draft, step_id: str, index: int, count: int) -> None:
    """`count` is the number of rows that the teacher saw."""
    step = draft.step_with(step_id)
    if len(rows := _rows(step, key)) != count:
        raise KvizError(f"The {key}s have changed, so none was deleted. Look at them again.")
    _store(step, key, rows[:index] + rows[index + 1 :])


def _tick(draft: Draft, step_id: str, key: str, name: str, is_on: bool, otherwise: list[str]) -> None:
    """Adds a panel or a control, or takes it out. `otherwise` is what a step without that key shows."""
    step = draft.step_with(step_id)
    names = step.get(key) or otherwise
    ids = ids_in_lesson(draft.view_of(step), names) if key == "controls" else names
    if is_on:
        _store(step, key, names if name in ids else [*names, name])
    else:
        _store(step, key, [written for written, id in zip(names, ids, strict=True) if id != name])


def _unused(label: str, others: list[str]) -> str:
    """Labels are the keys of a table. One that equals another gets a blank, so that neither is lost."""
    while label in others:
        label += " "
    return label


def _set_label(draft: Draft, step_id: str, key: str, index: int, words: str) -> None:
    """Changes the words of a goal, or of a watched number."""
    step = draft.step_with(step_id)
    labels = list(step.get(key, {}))
    if index < len(labels):
        labels[index] = _unused(words, labels[:index] + labels[index + 1 :])
        step[key] = dict(zip(labels, step[key].values(), strict=True))


def _watch(draft: Draft, step_id: str, name: str, is_on: bool) -> None:
    step = draft.step_with(step_id)
    watched = {label: one for label, one in step.get("watch", {}).items() if is_on or one != name}
    if is_on and name not in watched.values():
        watched[_unused(draft.literal(name.replace("_", " ")), list(watched))] = name
    _store(step, "watch", watched)


def _has(draft: Draft, step_id: str) -> bool:
    return any(step["id"] == step_id for step in draft.steps)


def _add(draft: Draft, after_id: str, new_id: str) -> int:
    if not _has(draft, new_id):
        position = draft.number_of(after_id) if _has(draft, after_id) else len(draft.steps)
        draft.steps.insert(position, {"id": new_id, "title": UNTITLED, "view": NO_PICTURE})
    return draft.number_of(new_id)


def _duplicate(draft: Draft, step_id: str, new_id: str) -> int:
    if not _has(draft, new_id):
        draft.steps.insert(draft.number_of(step_id), copy.deepcopy(draft.step_with(step_id)) | {"id": new_id})
        if "problem" in (
            made := draft.step_with(new_id)
        ):  # its title tells it from the original, for students' results
            made["title"] = f"{made.get('title', UNTITLED)} (again)"
        draft.origins[new_id] = draft.origins[step_id]
    return draft.number_of(new_id)


def _move(draft: Draft, step_id: str, to_number: int) -> int:
    draft.steps.insert(to_number - 1, draft.steps.pop(draft.number_of(step_id) - 1))
    return draft.number_of(step_id)


def _delete(draft: Draft, step_id: str) -> int | None:
    if not _has(draft, step_id):
        return None
    number = draft.number_of(step_id)
    del draft.steps[number - 1]
    return max(min(number, len(draft.steps)), 1)


def _editing(
    edit: Callable[..., int | None], message: str, event: Event, settings: Settings, data: Data
) -> Patch:
    """An edit that gives a number opens that step, if the lecture is still in the editor."""
    name, *arguments = event.value
    draft = Draft.open(name, data)
    number = edit(draft, *arguments)
    is_open = settings.by_name.get(EDIT.name) and settings[LESSON] == name
    if number is None or not is_open:
        return Patch(data=draft.kept(), message=message)
    return replace(going_to_edit(name, number), goto="", data=draft.kept(), message=message)


def _action(edit: Callable[..., int | None], message: str = "") -> Action:
    return partial(_editing, edit, message)


EDIT_ACTIONS: dict[str, Action] = {
    "edit.head": _action(_set_head),
    "edit.formulas": _action(Draft.allow_formulas, "Formulas are allowed now. Your texts read as before."),
    "edit.set": _action(_set_key),
    "edit.add_part": _action(_add_part),
    "edit.remove_part": _action(_remove_part, "Removed. Undo brings it back."),
    "edit.answer": _action(partial(_write_row, "answer", "say")),
    "edit.why": _action(partial(_write_row, "answer", "why")),
    "edit.right": _action(_set_right),
    "edit.delete_answer": _action(partial(_delete_row, "answer")),
    "edit.number": _action(_set_number),
    "edit.tolerance": _action(_set_tolerance),
    "edit.slip": _action(partial(_write_row, "slip", "number")),
    "edit.slip_why": _action(partial(_write_row, "slip", "why")),
    "edit.delete_slip": _action(partial(_delete_row, "slip")),
    "edit.tick": _action(_tick),
    "edit.label": _action(_set_label),
    "edit.watch": _action(_watch),
    "edit.add": _action(_add),
    "edit.duplicate": _action(_duplicate),
    "edit.move": _action(_move),
    "edit.delete": _action(_delete, "Step deleted. Undo brings it back."),
}
