"""Reads a lesson's TOML. A fault gets a message that names the step."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.experiment.packed_data import check_name, from_fragment
from kviz.experiment.setting_types import RawSettings
from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.lessons.bounded_toml import check_backslashes, parse_toml
from kviz.lessons.conditions import parse_condition, parse_expression
from kviz.lessons.lesson import NO_PICTURE, Answer, Check, Lesson, Step, WrongNumber
from kviz.lessons.migrations import ids_in_lesson
from kviz.practice.kinds import find_kind
from kviz.stage import markdown

MAX_STEPS, MAX_ITEMS, MAX_TEXT = 40, 24, 1000
NEWEST_FORMAT = 2
MAX_PACKED_DATA = 40_000  # characters, in one step
MAX_SETTINGS = 300  # in one table: more than any view has

USUAL_TOLERANCE = 0.005
_NUMBER = "number"  # a shape: text, which may also be written as a number without quotes

# What each table may hold. A type in a list stands for a list of that type.
_LESSON = {
    "format": int,
    "title": str,
    "summary": str,
    "rules": str,
    "group": str,
    "view": str,
    "setup": dict,
    "step": list,
}
_STEP = {
    "id": str,
    "title": str,
    "view": str,
    "setup": dict,
    "data": str,
    "simple": bool,
    "status": bool,
    "panels": [str],
    "first_panels": [str],
    "controls": [str],
    "free": [str],
    "watch": dict,
    "text": str,
    "question": str,
    "answer": [dict],
    "number": _NUMBER,
    "tolerance": _NUMBER,
    "slip": [dict],
    "problem": str,
    "task": str,
    "goal": dict,
    "solution": dict,
    "press": [str],
    "explain": str,
    "checks": [str],
    "elsewhere": [dict],
    "tests": [str],
}
LESSON_KEYS, STEP_KEYS = list(_LESSON), list(_STEP)
# What an unfinished step still shows. The other keys ask something, or would give an answer away.
_SHOWN_UNFINISHED = ("id", "title", "view", "setup", "data", "simple", "panels", "controls", "text")
_ANSWER = {"say": str, "why": str, "right": bool}
_SLIP = {"number": _NUMBER, "why": str}
_ELSEWHERE = {"at": dict, "check": str}
_KINDS = {
    int: "a whole number",
    str: "text in quotes",
    dict: "a table",
    list: "a list",
    bool: "true or false",
}


@contextlib.contextmanager
def naming_step(number: int, title: Any) -> Iterator[None]:
    try:
        yield
    except KvizError as error:
        named = f", {quoted(title)}" if title and isinstance(title, str) else ""
        raise KvizError(f"Step {number}{named}: {error}") from error


def lesson_table(source: str) -> dict[str, Any]:
    """The parsed text, within the limits that hold for an unfinished lesson too."""
    table = parse_toml(source)
    if isinstance(steps := table.get("step"), list) and len(steps) > MAX_STEPS:
        raise KvizError(f"A lesson may have {MAX_STEPS} steps. Split this one in two.")
    if is_markdown(table):
        check_backslashes(source)
    return table


def is_markdown(table: dict[str, Any]) -> bool:
    """Whether the texts of this parsed lesson are Markdown with formulas."""
    number = table.get("format", 1)
    if type(number) is not int or not 1 <= number <= NEWEST_FORMAT:
        raise KvizError(
            f"“format” must be 1 or {NEWEST_FORMAT}, without quotes. A higher format needs a newer kviz."
        )
    return number > 1


def read_lesson(name: str, source: str, *, allows_unfinished: bool = False) -> Lesson:
    """With `allows_unfinished`, a step that has a fault says so when it is shown, and the others can be used."""
    table = lesson_table(source)
    lesson = _fields(table, _LESSON, "title", "step")
    view, setup, steps = lesson["view"] or "playground", flat_settings(lesson["setup"]), []
    read = _read_unfinished if allows_unfinished else read_step
    for number, step in enumerate(lesson["step"], 1):
        with naming_step(number, isinstance(step, dict) and step.get("title")):
            steps.append(read(step, view, setup, is_markdown=is_markdown(table)))
    return Lesson(
        name, lesson["title"], lesson["summary"], lesson["rules"], is_markdown(table), lesson["group"], steps
    )


def step_with_fault(title: Any, fault: KvizError) -> Step:
    """Stands in for a step that cannot be shown at all."""
    words = title.strip()[:MAX_TEXT] if isinstance(title, str) else ""
    step = read_step({"title": words or "Untitled"}, NO_PICTURE, {})
    return replace(step, text=f"⚠ This step is unfinished. {fault}")


def _read_unfinished(table: Any, view: str, setup: RawSettings, *, is_markdown: bool) -> Step:
    """A step with a fault asks nothing. Its text says what it lacks, and ends with its question so far."""
    try:
        return read_step(table, view, setup, is_markdown=is_markdown)
    except KvizError as fault:
        stand_in = step_with_fault(isinstance(table, dict) and table.get("title"), fault)
    with contextlib.suppress(KvizError):
        given = _fields(table, _STEP)
        shown = {key: given[key] for key in _SHOWN_UNFINISHED}
        shown["panels"] = given["first_panels"] or given["panels"]
        step = read_step(shown, view, setup, is_markdown=is_markdown)
        said = [_fields(answer, _ANSWER)["say"] for answer in given["answer"]]
        answers = [f"({letter}) {words}" for letter, words in zip(ascii_uppercase, said, strict=False)]
        note = markdown.escaped(stand_in.text) if is_markdown else stand_in.text
        return replace(step, text="\n\n".join(filter(None, [note, step.text, given["question"], *answers])))
    return stand_in


def _fields(table: Any, shapes: dict[str, Any], *required: str) -> dict[str, Any]:
    """The table with every key of `shapes`, each of its type. One that was left out is empty."""
    if not isinstance(table, dict):
        raise KvizError("It must be a table, under a line that says [[step]].")
    for key in table:
        if key not in shapes:
            raise KvizError(f"{quoted(key)} means nothing here. The keys are {', '.join(shapes)}.")
    fields = {}
    for key, shape in shapes.items():
        kind = list if isinstance(shape, list) else str if shape == _NUMBER else shape
        found = table.get(key, kind())
        if shape == _NUMBER and isinstance(found, int | float):
            found = repr(found)
        if not isinstance(found, kind):
            raise KvizError(f"“{key}” must be {_KINDS[kind]}.")
        if isinstance(shape, list) and not all(isinstance(item, shape[0]) for item in found):
            raise KvizError(f"Each item of “{key}” must be {_KINDS[shape[0]]}.")
        most_characters = MAX_PACKED_DATA if key == "data" else MAX_TEXT
        limit = most_characters if kind is str else MAX_ITEMS if isinstance(shape, list) else None
        if limit and len(found) > limit:
            raise KvizError(f"“{key}” may have {limit:,} {'characters' if kind is str else 'items'} at most.")
        fields[key] = found.strip() if isinstance(found, str) else found
    if missing := [f"“{key}”" for key in required if not fields[key]]:
        raise KvizError(f"Add the missing {listed(missing)}.")
    return fields


def flat_settings(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `fm.rank = 3` as a table within a table, which this undoes."""
    settings, waiting = {}, list(table.items())
    while waiting:
        name, value = waiting.pop(0)
        check_name(name)
        if isinstance(value, dict):
            waiting += [(f"{name}.{inner}", item) for inner, item in value.items()]
        elif isinstance(value, str | int | float):
            settings[name] = value
        else:
            raise KvizError(f"The setting {quoted(name)} must be a number, text, true or false.")
    if len(settings) > MAX_SETTINGS:
        raise KvizError(f"A set-up or a solution may have {MAX_SETTINGS} settings at most.")
    return settings


def _data(packed: str) -> Data:
    try:
        slots = from_fragment(packed) if packed else {}
    except KvizError as error:
        raise KvizError("Its “data” is damaged. Make the step again with Add to my lecture.") from error
    return {slot: value for slot, value in slots.items() if not slot.startswith(KEPT_PREFIX)}


def read_step(table: Any, view: str, setup: RawSettings, *, is_markdown: bool = False) -> Step:
    step = _fields(table, _STEP, "title")
    answers = [Answer(**_fields(answer, _ANSWER)) for answer in step.pop("answer")]
    goals = step.pop("goal")
    slips = [_fields(slip, _SLIP, "number", "why") for slip in step.pop("slip")]
    _check_asks_one_way(step | {"answer": answers, "goal": goals, "slip": slips})
    if answers or (step["question"] and not step["number"]):
        _check_prediction(step["question"], answers)
    if len(goals) > MAX_ITEMS or not all(isinstance(source, str) for source in goals.values()):
        raise KvizError(f'It may have {MAX_ITEMS} goals, each like goal."recall above 0.9" = "recall > 0.9".')
    if goals and not step["task"]:
        raise KvizError("A goal needs a “task” that says what to do.")
    if goals and not (step["solution"] or step["press"]):
        raise KvizError("A goal needs a “solution”, or a button to “press”.")
    checks = [Check(parse_condition(source)) for source in step["checks"]]
    for elsewhere in (_fields(item, _ELSEWHERE, "check") for item in step.pop("elsewhere")):
        checks.append(Check(parse_condition(elsewhere["check"]), flat_settings(elsewhere["at"])))
    if len(step["watch"]) > MAX_ITEMS or not all(isinstance(name, str) for name in step["watch"].values()):
        raise KvizError(
            f'It may watch {MAX_ITEMS} numbers, each like watch."test accuracy" = "test_accuracy".'
        )
    view = NO_PICTURE if step["problem"] else step["view"] or view
    if view == NO_PICTURE:
        _check_has_only_words(step | {"goal": goals})
        setup = {}
    step |= {
        "view": view,
        "is_markdown": is_markdown,
        "controls": ids_in_lesson(view, step["controls"]),
        "press": ids_in_lesson(view, step["press"]),
        "setup": {**setup, **flat_settings(step["setup"])},
        "data": _data(step["data"]),
        "answers": answers,
        "number": parse_expression(step["number"]) if step["number"] else None,
        "tolerance": _tolerance(step["tolerance"]),
        "slips": [WrongNumber(parse_expression(slip["number"]), slip["why"]) for slip in slips],
        "goals": {words: parse_condition(source) for words, source in goals.items()},
        "solution": flat_settings(step["solution"]),
        "checks": checks,
    }
    return Step(**step)


def _tolerance(written: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (tolerance := float(written or USUAL_TOLERANCE)) < math.inf:
            return tolerance
    raise KvizError("“tolerance” must be a number, such as 0.005. With 0, only the exact number is right.")


def _check_asks_one_way(step: dict[str, Any]) -> None:
    if step["problem"]:
        find_kind(step["problem"])
        if step["view"] not in ("", NO_PICTURE):
            raise KvizError("A “problem” brings its own picture, so the step takes no “view”.")
    if step["number"] and not step["question"]:
        raise KvizError("A “number” needs a question.")
    for key, others in {"problem": ("question", "answer", "number"), "number": ("answer", "goal")}.items():
        if step[key] and (needless := [f"“{other}”" for other in others if step[other]]):
            raise KvizError(f"A step that asks for a “{key}” takes no {listed(needless)}.")
    if not step["number"] and (step["slip"] or step["tolerance"]):
        raise KvizError("Give the “number” that is the right answer.")


def _check_prediction(question: str, answers: list[Answer]) -> None:
    if not question:
        raise KvizError("A prediction needs a question for its answers.")
    for letter, answer in zip(ascii_uppercase, answers, strict=False):
        if not answer.say:
            raise KvizError(f"Answer ({letter}) has nothing to “say”. Write its words, or delete it.")
    if len(answers) < 2:
        raise KvizError("A prediction needs two answers or more.")
    if sum(answer.right for answer in answers) != 1:
        raise KvizError("A prediction needs one answer that is marked as correct (in a file, right = true).")


def _check_has_only_words(step: dict[str, Any]) -> None:
    keys = ("setup", "data", "panels", "first_panels", "controls", "watch", "goal", "solution", "press")
    if needless := [f"“{key}”" for key in keys if step[key]]:
        raise KvizError(
            f"It has no picture, so it cannot use {listed(needless)}. Remove that, or give it a view."
        )
