"""The changes that the editor makes to a draft. One that gives a number opens that step."""

from collections.abc import Callable
from typing import Any

from kviz.errors import KvizError
from kviz.lessons.draft import Draft

_SETTABLE = {"title": str, "text": str, "question": str, "explain": str, "panels": list, "controls": list}


def set_title(draft: Draft, title: str) -> None:
    draft.title = str(title)


def set_key(draft: Draft, number: int, key: str, value: Any) -> None:
    if not isinstance(value, _SETTABLE.get(key, ())):
        raise KvizError("The editor cannot change that.")
    draft.step(number)[key] = value


def set_answer(draft: Draft, number: int, index: int, say: str) -> None:
    """Empty answers at the end are dropped."""
    answers = draft.step(number).setdefault("answer", [])
    answers += [{"say": ""} for _ in range(len(answers), index + 1)]
    answers[index]["say"] = str(say)
    while answers and not answers[-1]["say"]:
        answers.pop()


def set_right(draft: Draft, number: int, index: int) -> None:
    for position, answer in enumerate(draft.step(number)["answer"]):
        answer["right"] = position == index


def move(draft: Draft, number: int, by: int) -> int:
    moved, other = draft.step(number), draft.step(number + by)
    draft.steps[number - 1], draft.steps[number + by - 1] = other, moved
    return number + by


def delete(draft: Draft, number: int) -> int:
    draft.step(number)
    del draft.steps[number - 1]
    return max(min(number, len(draft.steps)), 1)


EDITS: dict[str, Callable[..., int | None]] = {
    "title": set_title,
    "set": set_key,
    "answer": set_answer,
    "right": set_right,
    "move": move,
    "delete": delete,
}
