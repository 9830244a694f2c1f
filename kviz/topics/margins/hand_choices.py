"""A stage of By hand: the lines that separate the classes, and how few of them have a wide margin."""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.data.wording import counted
from kviz.experiment.cache import cached
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels.plane import class_marks
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import span, strong, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene, Trace
from kviz.stage.style import ACCENT, CLASS_COLOUR, FAINT, GOOD, INK, MUTED, translucent
from kviz.stage.traces import line, line_through, markers, rule
from kviz.topics.margins.board import Board, board_of, solve
from kviz.topics.margins.common import Problem
from kviz.topics.margins.hand_scenes import COLUMNS
from kviz.topics.margins.maths.hard_margin import NoHardMargin
from kviz.topics.margins.maths.lines import Line, direction, separating_lines

LINES = 100
REQUIRED = Setting(
    "hand.required",
    label="required margin",
    title="required margin, in %",
    default=60,
    help="The margin that a line must have, as a percentage of the widest possible margin.",
    ends=("any line", "only the widest"),
    low=0,
    high=100,
)


class Choices(NamedTuple):
    kept: Vector  # which points the lines must separate
    lines: list[Line]  # in plot coordinates. The first has the widest margin
    widths: Vector  # the margin of each, as the model measures it

    def allowed(self, percent: float) -> Vector:
        return self.widths >= percent / 100 * self.widths[0]


def _separable_part(problem: Problem) -> tuple[Vector, Line] | None:
    """All the points, or else those without slack in the SVM with C = 1; and their hard margin."""
    X, y = problem.X, problem.y
    try:
        return np.ones(len(y), dtype=bool), solve(X, y, np.inf)[0]
    except NoHardMargin:
        fit = solve(X, y, 1.0)[1]
        kept = fit.slacks == 0
    if fit.width is None or len(set(y[kept])) < 2:
        return None
    try:
        return kept, solve(X[kept], y[kept], np.inf)[0]
    except NoHardMargin:
        return None


@cached
def _choices(problem: Problem) -> Choices | None:
    if (part := _separable_part(problem)) is None:
        return None
    (kept, widest), board = part, Board(problem)
    y, best = problem.y[kept], board.for_plot(widest)
    lines = [best, *separating_lines(board.places[kept], y, known=best, count=LINES - 1)]
    widths = [board.for_model(each).empty_width(problem.X[kept], y) for each in lines]
    return Choices(kept, lines, np.array(widths))


def require(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({REQUIRED.name: int(np.clip(round(event.x), REQUIRED.low, REQUIRED.high))})


def _discs(problem: Problem, kept: Vector, radius: float) -> list[Trace]:
    """Draw a disc around each kept point. A line that misses them all has a margin of twice the radius."""
    angles = np.append(np.linspace(0, 2 * np.pi, 40), np.nan)
    outline = radius * problem.points.scaling[1] * direction(angles)
    traces = []
    for label, colour in CLASS_COLOUR.items():
        discs = problem.points.train.X[kept & (problem.y == label), None] + outline
        traces.append(line_through(discs, colour, width=0, inside=translucent(colour, 0.2)))
    return traces


def _lines_panel(problem: Problem, traces: list[Trace], *headline: Node) -> Panel:
    alt = "Lines that separate the classes. Those with the required margin miss the disc around every point."
    return problem.panel(traces, title="Separating lines", headline=headline, alt=alt)


def _traces(board: Board, choices: Choices, percent: int) -> list[Trace]:
    problem, allowed = board.problem, choices.allowed(percent)
    train, kept = problem.points.train, np.flatnonzero(choices.kept)
    narrow, wide = ([choices.lines[n] for n in np.flatnonzero(rows)] for rows in (~allowed, allowed))
    return [
        board.across(narrow, FAINT, width=1, opacity=0.4, name="too narrow"),
        *_discs(problem, choices.kept, radius=percent / 100 * choices.widths[0] / 2),
        board.across(wide, ACCENT, width=1.3, opacity=0.8, name="wide enough"),
        board.across(choices.lines[:1], GOOD, width=3.5, name="widest"),
        *class_marks(train.take(np.flatnonzero(~choices.kept)), legend=False, opacity=0.25),
        *class_marks(train.take(kept), problem.ids[kept]),
    ]


def _count_panel(choices: Choices, percent: int) -> Panel:
    percents = np.arange(101)
    counts = np.array([choices.allowed(each).sum() for each in percents.tolist()])
    traces = [
        line(percents, counts),
        rule(x=percent, colour=MUTED),
        markers([percent], [counts[percent]], INK, size=13),
    ]
    x, y = axis("required margin, in % of the widest", (-2, 102)), axis("lines left", (0, 1.04 * LINES))
    return Panel(
        name="count",
        title="Lines left",
        figure=figure(traces, x, y, plane="require"),
        tag="training",
        alt="The number of lines falls as the required margin grows. Drag along the curve.",
    )


def choices_scene(settings: Settings, data: Data) -> Scene:
    board, percent = board_of(settings, data), settings[REQUIRED]
    problem = board.problem
    choices = _choices(problem)
    if choices is None:
        panel = _lines_panel(problem, class_marks(problem.points.train, problem.ids))
        advice = "Press Example to see points that a line can separate."
        status = [span("No line was found that separates these points. ", tone="warn"), advice]
        return Scene(panels=[panel], areas=["surface"], status=status)
    width = value(percent / 100 * choices.widths[0], ".3g", metric="required_width")
    left = value(int(choices.allowed(percent).sum()), "d", metric="lines_left")
    status = [strong("A wider margin leaves fewer lines: ", left, f" of these {LINES} can be used. ")]
    if choices.kept.all():
        status.append("At 100% only the hard-margin SVM is left.")
    else:
        ignored = counted(int(np.sum(~choices.kept)), "pale point")
        status.append(span(f"No line separates all the points, so we ignore {ignored}.", tone="warn"))
    panels = [
        _lines_panel(problem, _traces(board, choices, percent), " required width ", strong(width)),
        _count_panel(choices, percent),
    ]
    return Scene(panels=panels, areas=["surface count"], columns=COLUMNS, status=status)
