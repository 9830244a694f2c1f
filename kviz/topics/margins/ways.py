"""Four ways to regularise: a norm limit, λ, C and the hard margin, all on one curve."""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.fit import cost_of
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.plane import class_marks, mark_size, plane
from kviz.stage.controls import button, slider
from kviz.stage.nodes import span, strong, text, value
from kviz.stage.style import ACCENT, BAD, GOLD, GOOD
from kviz.stage.traces import Trace, line, markers, rule
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.margins import margin_figures as figures
from kviz.topics.margins.common import COST, Task, task_controls, task_of, unit_blobs
from kviz.topics.margins.maths.c_path import CPath
from kviz.topics.margins.maths.hard_margin import NotSeparable
from kviz.topics.margins.maths.margin import Margin

LIMIT = Setting("margin.limit", "limit", 10.0, "The largest ‖w‖² that is allowed.", 1e-12, 1e12, log=True)
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "Separable blobs",
        "Drag each mark along the curve, as far as the hard margin.",
        {"kernel": "linear", LIMIT.name: 0.04, "lam": 15, COST.name: 0.15},
        lambda: unit_blobs(5, 24, 0, test=False),
    ),
)


class Way(NamedTuple):
    name: str
    title: str
    problem: str
    colour: str
    symbol: str


WAYS = (
    Way("limit", "■ Norm limit", "min Σξ, with ‖w‖² ≤ limit", GOLD, "square"),
    Way("penalty", "◆ Penalty λ", "min Σξ + λ‖w‖²", ACCENT, "diamond"),
    Way("soft", "● Soft margin", "min ½‖w‖² + C·Σξ", GOOD, "circle"),
    Way("hard", "★ Hard margin", "min ½‖w‖², with Σξ = 0", BAD, "star"),
)

_path = cached(CPath)  # finds what build's job has left in the cache


@cached
def _pick(task: Task, way: str, amount: float) -> Margin:
    path = _path(task.kernel, task.X, task.y)
    return {"limit": path.limited, "penalty": path.penalised, "soft": path.at}[way](amount)


def _within(setting: Setting, amount: float, digits: int) -> dict[str, float]:
    return {setting.name: float(f"{np.clip(amount, setting.low, setting.high):.{digits}g}")}


def slide(event: Event, settings: Settings, data: Data) -> Patch:
    """A mark is dragged along the curve: set its own setting to reach that ‖w‖²."""
    if event.ids[0] == -1:
        return Patch(_within(LIMIT, event.x, 3))
    task = task_of(settings, data)
    path = _path(task.kernel, task.X, task.y)
    C = min(path.limited(max(event.x, path.fits[0].squared_norm, LIMIT.low)).C, path.final_C)
    return Patch(_within(shared.LAM, 1 / (2 * C), 3) if event.ids[0] == -2 else _within(COST, C, 3))


def agree(event: Event, settings: Settings, data: Data) -> Patch:
    C = settings[COST.name]
    norm = _pick(task_of(settings, data), "soft", C).squared_norm
    return Patch(_within(LIMIT, norm, 5) | _within(shared.LAM, 1 / (2 * C), 5), checkpoint=True)


def _way_panel(task: Task, path: CPath, way: Way, fit: Margin | None) -> Panel:
    problem = text(way.problem, tone="formula")
    if fit is None:
        return Panel(way.name, way.title, body=[text(str(path.obstacle), tone="warn"), problem])
    traces = figures.margin_lines(task.grid(fit.model, coarseness=2), way.colour)
    traces += class_marks(task.points.train, task.ids, legend=False, size=0.65 * mark_size(len(task.y)))
    numbers = text(
        "‖w‖² = ",
        strong(value(fit.squared_norm, ".3g", f"{way.name}_norm")),
        ",  Σξ = ",
        strong(value(fit.total_slack, ".3g", f"{way.name}_hinge")),
    )
    figure, alt = plane(task.points, traces, axes=False), f"The margin that solves: {way.problem}."
    return Panel(way.name, way.title, figure, [problem, numbers], tag="training", alt=alt)


def _tangent(way: Way, fit: Margin, lam: float, span: Vector) -> Trace:
    """Where Σξ + λ‖w‖² equals its least value: a line of slope −λ that touches the curve."""
    norms = np.geomspace(span[0], span[1], 200) if span[0] else span
    hinges = fit.total_slack + lam * (fit.squared_norm - norms)
    if not span[0] and hinges[1] < -len(fit.y):  # stop just under the plot
        norms, hinges = np.array([0, (hinges[0] + len(fit.y)) / lam]), np.array([hinges[0], -len(fit.y)])
    return line(norms, np.maximum(hinges, -10 * len(fit.y)), way.colour, 1.5, "dash")


def _path_panel(task: Task, path: CPath, fits: list[Margin | None], settings: Settings) -> Panel:
    span = figures.norm_span(*path.curve())
    traces = [rule(x=settings[LIMIT.name], colour=GOLD, dash="dash")]
    slopes = {"penalty": settings["lam"], "soft": 1 / (2 * settings[COST.name])}
    found = [(way, fit) for way, fit in zip(WAYS, fits, strict=True) if fit]
    traces += [_tangent(way, fit, slopes[way.name], span) for way, fit in found if way.name in slopes]
    for n, (way, fit) in enumerate(found):
        traces.append(
            markers(
                [np.clip(fit.squared_norm, *span)],
                [fit.total_slack],
                way.colour,
                way.symbol,
                (22, 19, 14, 20)[n],
                name=way.title[2:],
                hover=way.problem,
                ids=[-1 - n],
                handle=None if way.name == "hard" else "slide",
            )
        )
    picks = np.array([(fit.squared_norm, fit.total_slack) for _, fit in found])
    figure = figures.path_figure(path.curve(), picks, traces, span)
    alt = "Total hinge loss against ‖w‖² for every C, with a mark for each way. Drag a mark along the curve."
    return Panel("path", "One curve", figure, headline=task.notes(), tag="training", alt=alt)


def _status(path: CPath, fits: list[Margin]) -> list[Node]:
    norms = [fit.squared_norm for fit in fits]
    if np.ptp(norms) <= 2e-3 * max(norms):
        start = [strong("The limit, λ and C pick the same point"), ", and so the same classifier. "]
    else:
        start = [
            strong("The limit is a wall, and λ = 1/(2C) is a slope"),
            ": each picks a point of one curve. ",
        ]
    if path.end:
        return [
            *start,
            "It ends at the hard margin, from C = ",
            value(path.final_C, ".3g", "final_c"),
            " on.",
        ]
    reason = "The classes are not separable" if isinstance(path.obstacle, NotSeparable) else None
    return [
        *start,
        span(f"{reason}: Σξ never reaches 0." if reason else "Its end is out of reach.", tone="warn"),
    ]


def build(settings: Settings, data: Data) -> Scene:
    task = task_of(settings, data)
    heavy = len(task.y) > 250 or (settings["kernel"] == "polynomial" and settings["degree"] > 6)
    path = jobs.result(CPath, task.kernel, task.X, task.y, heavy=heavy)
    amounts = {"limit": settings[LIMIT.name], "penalty": settings["lam"], "soft": settings[COST.name]}
    picked = [_pick(task, way, amount) for way, amount in amounts.items()]
    fits = [*picked, path.end]
    panels = [_path_panel(task, path, fits, settings)]
    panels += [_way_panel(task, path, way, fit) for way, fit in zip(WAYS, fits, strict=True)]
    low, high = np.clip(figures.norm_span(*path.curve()), 1e3 * LIMIT.low, LIMIT.high)
    binding = picked[0].squared_norm > 0.99 * amounts["limit"]
    same = (
        ["as C = ", value(min(picked[0].C, path.final_C), ".3g", "limit_c")] if binding else ["not used up"]
    )
    own = [
        slider(
            LIMIT,
            *same,
            low=float(f"{low if low > 1e3 * LIMIT.low else high / 500:.1g}"),
            high=float(f"{high:.2g}"),
        ),
        slider(shared.LAM, "as C = ", value(cost_of(settings["lam"]), ".3g"), low=5e-5, high=5e3),
        slider(COST),
        button("Match the limit and λ to C", "agree"),
    ]
    models = {way.title[2:]: fit.model for way, fit in zip(WAYS, picked, strict=False)}
    status = first_not_converged(models) or _status(path, picked)
    return Scene(
        panels, ["path limit penalty", "path soft hard"], "1.9fr 1fr 1fr", status=status, controls=own
    )


VIEW = View(
    "margins.ways",
    "Four ways to regularise",
    build,
    task_controls,
    (LIMIT, COST),
    {"slide": slide, "agree": agree, **DEMONSTRATIONS.actions},
    tools=DEMONSTRATIONS.tools,
)
