"""A presented step during a live class: its votes, and the buttons that lead from their count to the answer."""

import contextlib
from dataclasses import dataclass, replace

from kviz.classroom.ballots import ballot_id, ballot_of, is_right, phase_of, round_name
from kviz.classroom.dots import with_dots
from kviz.classroom.spread import spread_panel
from kviz.errors import KvizError
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons.attempt import Attempt
from kviz.lessons.ending import ending_view, rules_tools
from kviz.lessons.lesson import Lesson
from kviz.lessons.open_step import OpenStep, Showing, reveal_button
from kviz.lessons.places import BACK_KEYS, NEXT_KEYS
from kviz.stage.controls import button
from kviz.stage.nodes import menu, span, strong, value
from kviz.stage.protocol import Node, Patch, Scene
from kviz.stage.protocol.classroom import Ballot, ClassPlace, ClassState, Phase, Tally
from kviz.stage.protocol.messages import Presenting
from kviz.stage.screen import Screen
from kviz.stage.view import View

AGAIN_KEYS = ["v", "b", "."]  # a clicker's button for a blank screen sends one of the last two


_CLASS_MENU = menu(
    "Class",
    button("Show the code", Patch(to_class={"command": "invite"}), id="invite"),
    button("Download the votes", Patch(to_class={"command": "download"}), id="download_votes"),
    button("End the class", Patch(to_class={"command": "end"}), id="end_class"),
    id="class",
)


def _with_class_menu(tools: list[Node]) -> list[Node]:
    """It stands before Exit, where Start a class was."""
    return [*tools[:-1], _CLASS_MENU, tools[-1]]


def _phase_buttons(ballot: Ballot, phase: Phase) -> list[Node]:
    """Page Down goes on. Page Up goes back from a spread to voting, in the second round."""

    def moving(to: Phase) -> Patch:
        return Patch(to_class={"phases": {ballot["id"]: to}})

    is_counting = phase["shows"] == "count"
    again = button(
        "Vote again" if phase["round"] == 1 else "Open the vote again",
        moving(Phase(round=2, shows="count")),
        id="vote_again",
        keys=AGAIN_KEYS if is_counting else [*AGAIN_KEYS, *BACK_KEYS],
        help=f"Take votes in the second round. Or press {'V' if is_counting else 'Page Up'}",
        once=True,
    )
    spread = button(
        "Show the votes",
        moving(phase | {"shows": "spread"}),
        id="show_votes",
        keys=NEXT_KEYS,
        help="Close the vote, and show how many chose each answer. Or press Page Down",
        primary=True,
        once=True,
    )
    reveal = reveal_button(
        moving(phase | {"shows": "answer"}), keys=() if is_counting else NEXT_KEYS, primary=not is_counting
    )
    return [None if is_counting and phase["round"] == 2 else again, spread if is_counting else None, reveal]


def _right_count(ballot: Ballot, tallies: list[Tally]) -> Node:
    parts: list[Node] = ["Right: "]
    for index, tally in enumerate(tallies):
        right = sum(votes for answer, votes in tally if is_right(ballot, answer))
        number = value(right, "d", metric=f"right_{index + 1}")
        parts += [", then " if index else None, strong(number), f" of {sum(votes for _, votes in tally)}"]
    return span(*parts)


@dataclass(frozen=True)
class ClassStep(OpenStep):
    state: ClassState

    @property
    def phase(self) -> Phase:
        return phase_of(ballot_id(self.lesson, self.number), self.state["phases"])

    def showing(self, settings: Settings, data: Data) -> Showing:
        return Showing(is_presented=True, is_revealed=self.phase["shows"] == "answer")

    def reveal_button(self) -> Node:
        """It stands in the class's line."""
        return None

    def tools_in_app(self, settings: Settings, data: Data) -> list[Node]:
        return _with_class_menu(self.tools(is_presented=True))

    def scene(self, attempt: Attempt, showing: Showing) -> Scene:
        scene, ballot = super().scene(attempt, showing), None
        with contextlib.suppress(KvizError):  # the scene says what is wrong
            ballot = ballot_of(self.lesson, self.number)
        place = ClassPlace(lesson=self.lesson.name, step=self.number, ballot="", choices=0)
        if ballot is None:
            return replace(scene, presenting=Presenting(place=place))
        rounds = [round_name(ballot["id"], number + 1) for number in range(self.phase["round"])]
        tallies = [self.state["tallies"].get(name, []) for name in rounds]
        shows = self.phase["shows"]
        place |= {"ballot": ballot["id"], "choices": len(ballot["choices"])}
        presenting = Presenting(place=place, ballot=ballot, round=rounds[-1], draws_votes=True)
        if ballot["setting"]:
            return replace(with_dots(scene, ballot["setting"], tallies[0]), presenting=presenting)
        if shows == "answer":
            return replace(scene, presenting=replace(presenting, tools=[_right_count(ballot, tallies)]))
        presenting = replace(
            presenting, tools=_phase_buttons(ballot, self.phase), draws_votes=shows == "spread"
        )
        if shows == "spread":
            panel = spread_panel(ballot, tallies, has_letters=bool(self.step.answers))
            scene = replace(scene, panels=[panel], areas=[panel.name], columns="", rows="")
        return replace(scene, presenting=presenting)


def class_page(state: ClassState, lesson: Lesson, number: int) -> View:
    """A step, or the last page that follows the steps."""
    if number <= len(lesson.steps):
        return ClassStep(lesson, number, state).view()
    ending = ending_view(lesson)
    presenting = Presenting(place=ClassPlace(lesson=lesson.name, step=number, ballot="", choices=0))

    def build(settings: Settings, data: Data) -> Scene:
        return replace(ending.build(settings, data), presenting=presenting)

    return replace(
        ending,
        screens=Screen(build=build),
        tools=lambda settings, data: _with_class_menu(rules_tools(lesson)),
    )
