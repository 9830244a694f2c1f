"""Gives a lecture's step the picture of a tab, and opens a step's picture on its tab to change it."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment.setting_types import Settings
from kviz.lessons.attempt import Attempt, find_control, step_settings
from kviz.lessons.draft import UNTITLED, Draft, StepTable
from kviz.lessons.lesson_file import MAX_ITEMS, read_step
from kviz.lessons.navigation import to_full_tab
from kviz.lessons.places import going_to_edit
from kviz.stage.node_text import setting_of
from kviz.stage.protocol import Patch


def opening_on_tab(draft: Draft, number: int) -> Patch:
    """A step with no picture, or with one that cannot be drawn, starts from the Playground."""
    table = draft.step(number)
    with contextlib.suppress(KvizError):
        if (step := draft.picture_of(table)).has_picture:
            return to_full_tab(Attempt.fresh(step), draft.name, number, for_editor=True)
    step = read_step({"id": table["id"], "title": UNTITLED, "simple": True}, "playground", {})
    return to_full_tab(Attempt.fresh(step), draft.name, number, for_editor=True)


def add_step(draft: Draft, title: str, picture: StepTable) -> None:
    draft.share_no_setup()
    written = {key: value for key, value in picture.items() if value}
    draft.steps.append({"id": draft.new_id(), "title": draft.literal(title), **written})


def update_step(
    draft: Draft, step_id: str, picture: StepTable, settings: Settings, offered: Sequence[str]
) -> Patch:
    """Gives a step a new picture. `offered` names its tab's controls, with those that Layout hides."""
    draft.share_no_setup()
    table, number = draft.step_with(step_id), draft.number_of(step_id)
    if table.get("problem"):
        raise KvizError(
            f"Step {number} is a problem, which brings its own picture. Remove the problem first."
        )
    if draft.view_of(table) == picture["view"]:
        with contextlib.suppress(KvizError):  # a picture that cannot be drawn has no choices to keep
            picture = picture | _own_choices(draft, table, picture, settings, offered)
    table |= picture
    for key in [key for key, value in picture.items() if not value]:
        del table[key]
    going, message = going_to_edit(draft.name, number), f"Step {number} is updated."
    return replace(going, data=draft.kept(), goes_back=True, message=message)


def _own_choices(
    draft: Draft, table: StepTable, picture: StepTable, settings: Settings, offered: Sequence[str]
) -> StepTable:
    """The keys of the new picture, with all that the step had chosen and the teacher has not changed."""
    old = draft.picture_of(table)
    before, after = Attempt.fresh(old), Attempt.fresh(draft.picture_of(table | picture))
    defaults = {setting.name: setting.default for setting in step_settings(replace(old, setup={}))}
    # The set-up may hold a setting that matters only once a student has changed another.
    setup = {name: settings.by_name[name] for name in old.setup} | {
        name: value
        for name, value in picture["setup"].items()
        if value != before.settings.by_name.get(name) or value != defaults.get(name)
    }
    panels = [*(name for name in old.panels if name in picture["panels"]), *picture["panels"]]
    return {
        "setup": setup,
        "status": bool(table.get("status")) and (picture["status"] or not after.scene.status),
        "panels": list(dict.fromkeys(panels)),
        "controls": _controls(before, after, picture["controls"], offered)[:MAX_ITEMS],
    }


def _controls(before: Attempt, after: Attempt, shown: Sequence[str], offered: Sequence[str]) -> list[str]:
    """If Layout hides some controls, the step gets the others. If not, it gains only those that are new."""
    hidden = set(offered) - set(shown)

    def stays(name: str) -> bool:
        control = find_control(after.nodes, name)
        return setting_of(control) not in hidden if control else not find_control(before.nodes, name)

    gained = [name for name in shown if hidden or not find_control(before.nodes, name)]
    return list(dict.fromkeys([*filter(stays, before.step.controls), *gained]))
