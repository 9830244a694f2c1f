"""A sheet of problems to print, and its key, which is printed apart."""

from collections.abc import Iterator, Sequence
from typing import cast

from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.setting_types import Setting, Settings
from kviz.practice.kind import MAX_SEED, Kind, different_variants
from kviz.practice.kinds import NUMERICAL, numerical_kinds
from kviz.practice.moodle import MAX_VARIANTS
from kviz.practice.problem import Problem, written
from kviz.stage import markdown
from kviz.stage.controls import button, choice
from kviz.stage.frozen import frozen_panel
from kviz.stage.nodes import heading, strong, text
from kviz.stage.protocol import Node, Panel, Patch, Scene

MAX_PROBLEMS = 60  # setting the formulas of a longer key would keep a worker busy for too long
NO_KINDS = "Choose at least one kind of problem."
_SEEDS_OF_A_SHEET = 100_000  # links depend on this number, so never change it
_LAST_SHEET = MAX_SEED // _SEEDS_OF_A_SHEET
_BLANK = "_" * 22

KINDS = Setting(
    "kinds",
    label="kinds",
    default=",".join(NUMERICAL),
    help="The names of the kinds of problem, with commas between them.",
    max_length=1000,
)
VARIANTS = Setting(
    "variants",
    label="variants of each kind",
    default=2,
    help="How many different problems there are of each kind.",
    low=1,
    high=MAX_VARIANTS,
    log=True,
)
SHEET = Setting(
    "sheet", label="sheet", default=0, help="The number of the open sheet, or 0.", low=0, high=_LAST_SHEET
)
PART = Setting(
    "part",
    label="",
    title="part of the sheet",
    default="problems",
    help="The key has the answers and the worked solutions. It is printed apart from the problems.",
    options={"problems": "Problems", "key": "Key"},
)
SETTINGS = (SHEET, KINDS, VARIANTS, PART)
LINK_KEYS = [setting.name for setting in SETTINGS]


def kind_names(settings: Settings) -> list[str]:
    return list(dict.fromkeys(settings[KINDS].replace(",", " ").split()))


def opening(names: Sequence[str]) -> Patch:
    """Opens the first sheet. Its link names kinds and not topics, so that a new kind does not change it."""
    return Patch({SHEET.name: 1, KINDS.name: ",".join(names), PART.name: None})


def refusal(names: Sequence[str], count: int) -> str:
    """Why there is no sheet with `count` variants of these kinds. It is empty if there is one."""
    if len(names) * count > MAX_PROBLEMS:
        return (
            f"A sheet to print has at most {MAX_PROBLEMS} problems, and you have chosen {len(names) * count:,}. "
            "For a sheet, choose fewer kinds or fewer variants."
        )
    return "" if names else NO_KINDS


def _paragraphs(source: str) -> list[Node]:
    return [text(*parts) for parts in markdown.paragraphs(source, lambda words: [words])]


def _asking(problem: Problem) -> list[Node]:
    return [*_paragraphs(problem.text), text(strong(*markdown.line(problem.question)))]


def _exercise(number: int, kind: Kind, problem: Problem) -> Panel:
    body = [
        heading(f"{number}. {kind.title}"),
        *_asking(problem),
        text(problem.precision, tone="muted"),
        text(f"Answer: {_BLANK}"),
    ]
    return Panel(name=f"exercise{number}", body=body)


def _answer(problem: Problem) -> Node:
    exact = written(problem.answer, 10)
    if not problem.tolerance:
        return text(strong(f"Answer: {exact}"))
    rounded = written(problem.answer)
    answer = f"Answer: {'' if rounded == exact else 'about '}{rounded}."
    return text(strong(answer), f" The tolerance is {written(problem.tolerance)}.")


def _solution(number: int, kind: Kind, problem: Problem) -> Panel:
    body = [
        heading(f"{number}. {kind.title}"),
        *_asking(problem),
        *_paragraphs(problem.solution),
        _answer(problem),
    ]
    return Panel(name=f"solution{number}", body=body)


def build_sheet(
    names: Sequence[str], count: int, sheet: int, is_key: bool
) -> Iterator[tuple[float, Scene | None]]:
    """A job. It yields its progress, and at the end the scene."""
    kinds = numerical_kinds(names)
    if reason := refusal(names, count):
        raise KvizError(reason)
    panels: list[Panel] = []
    for kind in kinds:
        for problem in different_variants(kind, count, sheet * _SEEDS_OF_A_SHEET).values():
            number = len(panels) + 1
            panel = (_solution if is_key else _exercise)(number, kind, problem)
            panels.append(frozen_panel(panel, {}))  # which sets its formulas here, in the worker
            yield number / (len(kinds) * count + 1), None
    title = f"Key to problem sheet {sheet}" if is_key else f"Problem sheet {sheet}"
    top = Panel(name="heading", title=title, body=[] if is_key else [text(f"Name: {_BLANK * 2}")])
    cells = ["heading", "heading", *(panel.name for panel in panels), "."]
    areas = [f"{left} {right}" for left, right in zip(cells[::2], cells[1::2], strict=False)]
    rows = " ".join(["auto"] * len(areas))
    yield 1.0, Scene(panels=[top, *panels], areas=areas, columns="1fr 1fr", rows=rows, form="paper")


def build(settings: Settings) -> Scene:
    arguments = kind_names(settings), settings[VARIANTS], settings[SHEET], settings[PART] == "key"
    return cast(Scene, jobs.result(build_sheet, *arguments))


def tools(settings: Settings) -> list[Node]:
    following = Patch({SHEET.name: settings[SHEET] % _LAST_SHEET + 1})
    return [
        button("‹ Teach", Patch({SHEET.name: None}), id="to_teach"),
        choice(PART),
        button(
            "Next sheet", following, id="next_sheet", help="The same kinds, with numbers that are drawn again"
        ),
        button("Print", Patch(prints=True), id="print", primary=True),
    ]
