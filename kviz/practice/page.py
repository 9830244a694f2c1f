"""The Practice page: the list of the kinds with the student's results, or one problem."""

import itertools
from dataclasses import dataclass
from functools import cached_property, partial

from kviz.errors import KvizError
from kviz.experiment.setting_types import AnySetting, RawSettings, Setting, Settings
from kviz.experiment.settings import SEED, resolve_strictly
from kviz.experiment.userdata import Data
from kviz.practice import results
from kviz.practice.kind import Kind
from kviz.practice.kinds import KINDS, TOPICS, find_kind
from kviz.practice.marking import RIGHT, answer_box
from kviz.practice.places import KIND, MIXED
from kviz.practice.showing import problem_scene, statement
from kviz.practice.standings import LOOKS, legend
from kviz.stage.controls import button, choice, entry
from kviz.stage.nodes import divider, row, span, stack, strong, table, text
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import View

SOLUTION = Setting(
    "solution", label="solution", default=False, help="The worked solution is shown.", in_links=False
)
OWN = Setting("own", label="own", default=False, help="The problem has the student's own numbers.")
MOST_MARKS = 8  # beside a kind on the list


def _kind_row(kind: Kind, data: Data) -> list[Node]:
    latest = list(results.results_of(kind.name, data).values())[-MOST_MARKS:]
    marks = [span(f" {LOOKS[result].sign}", tone=LOOKS[result].tone) for result in latest]
    return [text(strong(kind.title), *marks), button("Start", "practice.start", kind.name, help=kind.title)]


def _list_scene(fault: str, settings: Settings, data: Data) -> Scene:
    introduction = [
        text(
            "Each problem has small numbers that you can work on paper. Type your answer, and see it worked out."
        ),
        text(
            "Mixed practice goes through every kind, and returns to those that you did not get right first time."
        ),
        row(button("Start mixed practice", "practice.mix", primary=True), legend()),
    ]
    topics = [
        Panel(
            name=topic,
            title=title,
            body=[
                table(
                    [], [_kind_row(kind, data) for kind in KINDS.values() if kind.topic == topic], prose=True
                )
            ],
        )
        for topic, title in TOPICS.items()
    ]
    return Scene(
        panels=[Panel(name="mixed", title="Practice", body=introduction), *topics],
        areas=["mixed mixed mixed", "thresholds kernels margins", "thresholds eye eye"],
        columns="1fr 1fr 1fr",
        rows="auto auto 1fr",
        status=[span(fault, tone="bad")] if fault else [],
        form="page",
    )


def list_view(fault: str = "") -> View:
    """`fault` says why the problem that a link names cannot be opened."""
    return View(
        name="practice",
        title="Practice",
        screens=Screen(build=partial(_list_scene, fault)),
        tools=lambda settings, data: [button("‹ Learn", Patch(replace=True, goto="lessons"), id="to_learn")],
        uses_points=lambda settings: False,
        shows_work=False,
        link_keys=lambda settings: [],
    )


@dataclass(frozen=True)
class _OpenProblem:
    kind: Kind
    seed: int

    @cached_property
    def _own_settings(self) -> dict[str, Setting[str]]:
        """By the name of each input. They start with another problem's numbers, so as not to solve this one."""
        present = self.kind.givens(self.seed)
        givens = next(one for one in map(self.kind.givens, itertools.count(self.seed + 1)) if one != present)
        return {
            one.name: Setting(
                f"{OWN.name}.{one.name}",
                label=one.label,
                default=one.as_typed(givens[one.name]),
                options=one.options,
                max_length=200,
            )
            for one in self.kind.inputs
        }

    def view(self) -> View:
        own = list(self._own_settings.values())

        def link_keys(settings: Settings) -> list[str]:
            more: list[AnySetting] = (
                [OWN, *own] if self._is_own(settings) else [MIXED] if settings[MIXED] else []
            )
            return [KIND.name, SEED.name, *(setting.name for setting in more)]

        return View(
            name="practice",
            title="Practice",
            screens=Screen(build=self._build, controls=self._own_controls),
            settings=[KIND, MIXED, SOLUTION, OWN, *own],
            actions={"solution": self._show_solution},
            tools=self._tools,
            uses_points=lambda settings: False,
            shows_work=False,
            place=f"{self.kind.name}/{self.seed}",
            link_keys=link_keys,
        )

    def _is_own(self, settings: Settings) -> bool:
        return settings[OWN] and self.kind.is_numerical

    def _own_controls(self, settings: Settings, data: Data) -> list[Node]:
        """They stay while the numbers have a fault, so that it can be mended."""
        title = text(self.kind.title, tone="title")
        if not self._is_own(settings):
            return [title]
        boxes = [
            choice(setting)
            if setting.options
            else stack(text(setting.label, tone="muted"), entry(setting, ""))
            for setting in self._own_settings.values()
        ]
        return [title, *boxes, divider()]

    def _build(self, settings: Settings, data: Data) -> Scene:
        if self._is_own(settings):
            problem = self.kind.own({name: settings[setting] for name, setting in self._own_settings.items()})
            return problem_scene(problem, statement(problem)[:-1], is_solved=True)

        def patch_for(outcome: int) -> Patch:
            is_right = outcome == RIGHT
            recorded = results.after_answer(self.kind.name, self.seed, data, is_right=is_right)
            return Patch({SOLUTION.name: True} if is_right else {}, first=recorded)

        problem, is_solved = self.kind.variant(self.seed), settings[SOLUTION]
        onward = ("practice.mix", None) if settings[MIXED] else ("practice.start", self.kind.name)
        is_new = self.seed not in results.results_of(self.kind.name, data)
        first_slot = results.first_typed_slot(self.kind.name, self.seed) if is_new else None
        controls = [
            *statement(problem),
            answer_box(
                problem, patch_for, slot=results.typed_slot(self.kind.name, self.seed), first_slot=first_slot
            ),
            row(
                button("Next problem", *onward, id="next_problem", primary=is_solved),
                button("Show the solution", "solution", disabled=is_solved),
            ),
        ]
        return problem_scene(problem, controls, is_solved=is_solved)

    def _show_solution(self, event: Event, settings: Settings, data: Data) -> Patch:
        return Patch({SOLUTION.name: True}, first=results.after_solution(self.kind.name, self.seed, data))

    def _tools(self, settings: Settings, data: Data) -> list[Node]:
        using_own = Patch({OWN.name: True})
        own = button(
            "Use my own numbers", using_own, id="own_numbers", help="Solve a problem from a past paper"
        )
        back = button("Back to practice", "practice.start", self.kind.name)
        return [
            button("‹ All problems", Patch(replace=True), id="all_problems"),
            strong(f"\u00a0{'Mixed practice' if settings[MIXED] else TOPICS[self.kind.topic]}\u00a0"),
            (back if self._is_own(settings) else own) if self.kind.is_numerical else None,
        ]


def open_practice(raw: RawSettings) -> View:
    if not raw.get(KIND.name):
        return list_view()
    try:
        seed = resolve_strictly({SEED.name: raw.get(SEED.name, SEED.default)}, ())[SEED]
        return _OpenProblem(find_kind(str(raw[KIND.name])), seed).view()
    except KvizError as error:
        return list_view(str(error))
