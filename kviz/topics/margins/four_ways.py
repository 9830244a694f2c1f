"""The four ways to regularise: what each minimises, its mark, and the panels that show its model."""

from typing import NamedTuple

from kviz.shared_panels.plane import class_marks, mark_size
from kviz.shared_panels.surface import plane_panel
from kviz.stage.nodes import equation, math, strong, table, text, value
from kviz.stage.protocol import Node, Panel
from kviz.stage.protocol.figures import Symbol
from kviz.stage.style import ACCENT, BAD, GOLD, GOOD
from kviz.stage.traces import contour
from kviz.topics.margins import latex
from kviz.topics.margins import margin_figures as figures
from kviz.topics.margins.common import Problem
from kviz.topics.margins.maths.c_path import CPath
from kviz.topics.margins.maths.margin import Margin


class Way(NamedTuple):
    name: str
    glyph: str
    label: str
    objective: str  # in words, for a tooltip
    problem: str  # the same in LaTeX
    colour: str
    symbol: Symbol
    size: int
    mark_id: int  # negative, as it stands for no point

    @property
    def title(self) -> str:
        return f"{self.glyph} {self.label}"


BY_LIMIT = Way(
    name="limit",
    glyph="■",
    label="Norm limit",
    objective="the smallest loss within the limit",
    problem=r"\min\ \sum \xi_n \ \text{ with } \|w\|^2 \le \text{limit}",
    colour=GOLD,
    symbol="square",
    size=22,
    mark_id=-1,
)
BY_PENALTY = Way(
    name="penalty",
    glyph="◆",
    label="Penalty λ",
    objective="the smallest sum of the loss and the penalty",
    problem=r"\min\ \sum \xi_n + \lambda \|w\|^2",
    colour=ACCENT,
    symbol="diamond",
    size=19,
    mark_id=-2,
)
SOFT = Way(
    name="soft",
    glyph="●",
    label="Soft margin",
    objective="the smallest objective of the soft-margin SVM",
    problem=r"\min\ \frac{1}{2} \|w\|^2 + C \, \sum \xi_n",
    colour=GOOD,
    symbol="circle",
    size=14,
    mark_id=-3,
)
HARD = Way(
    name="hard",
    glyph="★",
    label="Hard margin",
    objective="the widest margin with no loss",
    problem=r"\min\ \frac{1}{2} \|w\|^2 \ \text{ with } \sum \xi_n = 0",
    colour=BAD,
    symbol="star",
    size=20,
    mark_id=-4,
)


def _norm(way: Way, fit: Margin) -> Node:
    return value(fit.squared_norm, ".3g", metric=f"{way.name}_norm")


def _hinge(way: Way, fit: Margin) -> Node:
    return value(fit.total_slack, ".3g", metric=f"{way.name}_hinge")


def way_panel(problem: Problem, path: CPath, way: Way, fit: Margin | None) -> Panel:
    objective = equation(rf"\textstyle {way.problem}")
    if fit is None:
        return Panel(name=way.name, title=way.title, body=[text(str(path.obstacle), tone="warn"), objective])
    traces = figures.margin_lines(problem.grid(fit.model, coarseness=2), way.colour)
    traces += class_marks(
        problem.points.train, problem.ids, legend=False, size=0.65 * mark_size(len(problem.y))
    )
    numbers = text(
        math(latex.SQUARED_NORM), " = ", strong(_norm(way, fit)), ",  loss = ", strong(_hinge(way, fit))
    )
    alt = f"The model with {way.objective}."
    return plane_panel(
        problem.points, traces, name=way.name, title=way.title, body=[objective, numbers], alt=alt, axes=False
    )


def together_panel(problem: Problem, fits: dict[Way, Margin]) -> Panel:
    """All the models in one plane. Curved margins would tangle, so there only the boundaries are drawn."""
    is_flat = problem.kernel.is_linear
    levels = (-1, 1) if is_flat else (0,)
    traces = []
    for way, fit in fits.items():
        scores = problem.grid(fit.model, coarseness=2)
        width = way.size / 7  # lines that coincide stay visible under each other
        for level in levels:
            name = way.label if level == levels[0] else None
            traces.append(contour(*scores, level, way.colour, width=width, name=name))
    traces += class_marks(problem.points.train, problem.ids, legend=False)
    return plane_panel(
        problem.points,
        traces,
        name="together",
        title="The two edges of each margin" if is_flat else "The boundary of each model",
        alt="The model that each way gives, in the colour of its mark on the curve.",
        axes=False,
    )


def objectives_panel(fits: dict[Way, Margin]) -> Panel:
    rows: list[list[Node]] = []
    for way in (BY_LIMIT, BY_PENALTY, SOFT, HARD):
        numbers = [_norm(way, fits[way]), _hinge(way, fits[way])] if way in fits else ["none", "none"]
        rows.append([way.title, math(way.problem), *numbers])
    body = [table(["", "problem", math(latex.SQUARED_NORM), "loss"], rows)]
    return Panel(name="objectives", title="What each way minimises", body=body, tag="training")
