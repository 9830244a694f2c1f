"""The settings that name a problem, and the buttons that lead to a new one."""

import random
from collections.abc import Sequence

from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import SEED
from kviz.experiment.userdata import Data
from kviz.practice import results
from kviz.practice.kinds import KINDS, find_kind
from kviz.stage.controls import button
from kviz.stage.nodes import menu
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import Action

KIND = Setting(
    "kind",
    label="kind",
    default="",
    help="The kind of problem. With none, the page lists them.",
    max_length=40,
)
MIXED = Setting("mixed", label="mixed", default=False, help="The next problem is of another kind.")
TO_PRACTICE = Patch(replace=True, goto="practice")
_MOST_NEW_SEED = 99_999  # so that a seed is short enough to read out


def _going_to_new(kind: str, data: Data, *, is_mixed: bool) -> Patch:
    seen = results.results_of(find_kind(kind).name, data)
    while (seed := random.randint(1, _MOST_NEW_SEED)) in seen:
        pass
    return Patch(
        {KIND.name: kind, SEED.name: seed, MIXED.name: is_mixed},
        data=results.forgetting_oldest(kind, data),
        replace=True,
        goto="practice",
    )


def _start(event: Event, settings: Settings, data: Data) -> Patch:
    return _going_to_new(str(event.value), data, is_mixed=False)


def _mix(event: Event, settings: Settings, data: Data) -> Patch:
    current = str(settings.by_name.get(KIND.name, ""))
    return _going_to_new(
        random.choice(results.candidates(list(KINDS), data, current=current)), data, is_mixed=True
    )


def kind_buttons(views: Sequence[str], *also: str) -> list[Node]:
    """One for each kind that practises one of these tabs, and for those that are named."""
    kinds = [kind for kind in KINDS.values() if kind.name in also or set(kind.screens) & set(views)]
    return [button(kind.title, "practice.start", kind.name) for kind in kinds]


def practice_menu(view: str) -> Node:
    """A tab without problems of its own offers those of its page."""
    page = view.partition(".")[0]
    of_page = [
        screen for kind in KINDS.values() for screen in kind.screens if screen.partition(".")[0] == page
    ]
    buttons = kind_buttons([view]) or kind_buttons(of_page)
    return menu("Practice", *buttons, button("All problems", TO_PRACTICE, id="to_practice"), id="practice")


PRACTICE_ACTIONS: dict[str, Action] = {"practice.start": _start, "practice.mix": _mix}
