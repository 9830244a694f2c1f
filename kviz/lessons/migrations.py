"""Translates what users stored with earlier releases, as it is read: captions to ids, and marks to answers."""

import contextlib
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from kviz.errors import KvizError
from kviz.experiment.screen_settings import HIDE, LARGE
from kviz.experiment.setting_types import Changes, Settings
from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.lessons import progress
from kviz.lessons.lesson import Lesson
from kviz.shared_panels.drawing_tools import TOOL
from kviz.shared_panels.experiment_controls import use_points
from kviz.stage.controls import button, choice
from kviz.stage.protocol import Node, Patch
from kviz.topics.margins.common import unit_blobs

MARK_PREFIX = f"{KEPT_PREFIX}mark."  # then "lesson/step", and one of progress.ENDINGS
_CAPTION_LENGTH_IN_LINKS = 24
FindLesson: TypeAlias = Callable[[str, Data], Lesson]


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def former_captions(view: str) -> dict[str, str]:
    """The id for each caption that a view had, with its own first. The Learn page can show any view."""
    table = _table("former_captions")
    sections = list(table) if view == "lessons" else [view, view.partition(".")[0], "everywhere"]
    return {caption: id for section in sections for caption, id in table.get(section, {}).items()}


def ids_in_lesson(view: str, names: Sequence[str]) -> list[str]:
    """A step's `controls` or `press`, with an id in place of each former caption or start of one.

    A start that several captions share gives all of their ids, joined by |. The step's screen decides among them.
    """
    captions = former_captions(view)

    def id_for(name: str) -> str:
        whole = (id for caption, id in captions.items() if fnmatchcase(name, caption))
        begun = (id for caption, id in captions.items() if caption.startswith(name))
        return next(whole, None) or "|".join(dict.fromkeys(begun)) or name

    return [id_for(name) for name in names]


def ids_in_layout(view: str, settings: Settings) -> Changes:
    """`hide` and `large`, with an id in place of each former caption. Links cut it short, and left out commas."""
    captions = former_captions(view)

    def id_for(name: str) -> str:
        for caption, id in captions.items():
            if fnmatchcase(name.strip(), caption.replace(",", "")[:_CAPTION_LENGTH_IN_LINKS].strip()):
                return id
        return name

    return {s.name: ",".join(map(id_for, settings[s].split(","))) for s in (HIDE, LARGE) if settings[s]}


def retired_controls(view: str) -> list[Node]:
    """Controls that the first release always showed, and that lesson files may still offer."""
    match view:
        case "playground":
            return [choice(TOOL, label="", action="tool", dropdown=False), button("Blank plane", "blank")]
        case "data":
            return [button("To the Playground", Patch(goto="playground"), id="to_playground")]
        case "features.lift":
            axes: Changes = {"lift.x": "x1", "lift.y": "x2", "lift.z": "normsq"}
            return [button("Circles in a bowl", Patch({"data": "circles", "noise": 0.1, **axes}), id="bowl")]
        case "features.dual":
            patch = Patch({"kernel": "polynomial", "degree": 7, "offset": 3})
            return [button("Two ways, one curve", patch, id="two_ways")]
        case "kernels.trick":
            patch = Patch({"kernel": "polynomial", "degree": 2, "offset": 0})
            return [button("Three features", patch, id="three_features")]
        case "kernels.bumps":
            few_moons: Changes = {"data": "moons", "standardize": False, "n": 12}
            patch = Patch({**few_moons, "kernel": "gaussian", "sigma": 0.15, "tau": 0})
            return [button("Single bumps", patch, id="single_bumps")]
        case "margins.ways":
            points = use_points(*unit_blobs(5, 24, 0, test=False), kernel="linear", lam=15)
            patch = replace(points, settings={**points.settings, "margin.limit": 0.04, "margin.c": 0.15})
            return [button("Separable blobs", patch, id="separable_blobs")]
    return []


def _moves(name: str, question_ids: Sequence[str]) -> dict[str, str]:
    return {
        f"{MARK_PREFIX}{name}/{number}{ending}": progress.PREFIX + question_id + ending
        for number, question_id in enumerate(question_ids, 1)
        for ending in progress.ENDINGS
    }


def mark_moves(lessons: Iterable[Lesson]) -> dict[str, str]:
    """The present slot for each former slot of these lessons."""
    moves: dict[str, str] = {}
    for lesson in lessons:
        present = [step.question_id for step in lesson.steps]
        moves |= _moves(lesson.name, _table("former_marks").get(lesson.name, present))
    return moves


def marks_migration(data: Data, find_lesson: FindLesson) -> Patch | None:
    """The change that moves former marks, if there are any. It fills only slots that are empty.

    A mark is progress that was stored by a lesson's name and a step's number, and not by its question.
    A former mark was deleted whenever its lesson changed, so the text that is kept beside it is the one
    that was answered.
    """
    names = {
        slot.removeprefix(MARK_PREFIX).partition("/")[0] for slot in data if slot.startswith(MARK_PREFIX)
    }
    moves: dict[str, str] = {}
    for name in names:
        if name in _table("former_marks"):
            moves |= _moves(name, _table("former_marks")[name])
        else:
            with contextlib.suppress(KvizError):
                moves |= mark_moves([find_lesson(name, data)])
    former = [slot for slot in moves if slot in data]
    if not former:
        return None
    return Patch(first={moves[slot]: data[slot] for slot in former}, data=dict.fromkeys(former))


def with_marks_moved(data: Data, find_lesson: FindLesson) -> Data:
    patch = marks_migration(data, find_lesson)
    return patch.applied_to({}, data)[1] if patch else data


def forgetting_marks(name: str, data: Data) -> Data:
    """The change that deletes former marks under this name, before another lesson takes the name."""
    return {slot: None for slot in data if slot.startswith(f"{MARK_PREFIX}{name}/")}
