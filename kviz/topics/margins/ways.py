"""Four ways to regularise: a norm limit, λ, C and the hard margin, all on one curve."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import jobs
from kviz.experiment.cache import cached
from kviz.experiment.cost import is_heavy, solving_seconds
from kviz.experiment.penalty import LAM, cost_of
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.models.svm import SVM
from kviz.shared_panels.cautions import first_not_converged
from kviz.stage.controls import button, slider
from kviz.stage.nodes import span, strong, value
from kviz.stage.number_formats import up_to_digits
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene, Trace
from kviz.stage.screen import Screen, under_more
from kviz.stage.traces import line, markers, rule
from kviz.stage.view import View
from kviz.topics.margins import four_ways, guides
from kviz.topics.margins import margin_figures as figures
from kviz.topics.margins.common import COST, FEW_BLOBS, Problem, problem_controls, problem_of
from kviz.topics.margins.four_ways import BY_LIMIT, BY_PENALTY, HARD, SOFT, Way
from kviz.topics.margins.maths.c_path import FITS, SLOW_C, CPath
from kviz.topics.margins.maths.hard_margin import NotSeparable
from kviz.topics.margins.maths.margin import Margin

LIMIT = Setting(
    "margin.limit",
    label="limit",
    title="norm limit on ‖w‖²",
    default=10.0,
    help="The largest ‖w‖² that is allowed.",
    ends=COST.ends,
    low=1e-12,
    high=1e12,
    log=True,
)
EXAMPLE = FEW_BLOBS | {LIMIT.name: 3.0, LAM.name: 0.2, COST.name: 10.0}


_path = cached(CPath)  # finds what build's job has left in the cache


@cached
def _fit_by(problem: Problem, way: str, amount: float) -> Margin:
    path = _path(problem.kernel, problem.X, problem.y)
    return {"limit": path.limited, "penalty": path.penalised, "soft": path.at}[way](amount)


def _clipped(setting: Setting, amount: float, digits: int) -> dict[str, float]:
    return {setting.name: float(f"{np.clip(amount, setting.low, setting.high):.{digits}g}")}


def drag_mark(event: Event, settings: Settings, data: Data) -> Patch:
    """A mark is dragged along the curve: set its own setting to reach that ‖w‖²."""
    if event.ids[0] == BY_LIMIT.mark_id:
        return Patch(_clipped(LIMIT, event.x, digits=3))
    problem = problem_of(settings, data)
    path = _path(problem.kernel, problem.X, problem.y)
    C = min(path.limited(max(event.x, path.fits[0].squared_norm, LIMIT.low)).C, path.final_C)
    if event.ids[0] == BY_PENALTY.mark_id:
        return Patch(_clipped(LAM, 1 / (2 * C), digits=3))
    return Patch(_clipped(COST, C, digits=3))


def match_to_c(event: Event, settings: Settings, data: Data) -> Patch:
    C = settings[COST]
    norm = _fit_by(problem_of(settings, data), SOFT.name, C).squared_norm
    return Patch(_clipped(LIMIT, norm, digits=5) | _clipped(LAM, 1 / (2 * C), digits=5))


def _tangent(way: Way, fit: Margin, lam: float, span: Vector) -> Trace:
    """Where Σξ + λ‖w‖² equals its least value: a line of slope −λ that touches the curve."""
    norms = np.geomspace(span[0], span[1], 200) if span[0] else span
    hinges = fit.total_slack + lam * (fit.squared_norm - norms)
    if not span[0] and hinges[1] < -len(fit.y):  # stop just under the plot
        norms = np.array([0, (hinges[0] + len(fit.y)) / lam])
        hinges = np.array([hinges[0], -len(fit.y)])
    return line(norms, np.maximum(hinges, -10 * len(fit.y)), way.colour, width=1.5, dash="dash")


def _path_panel(problem: Problem, path: CPath, fits: dict[Way, Margin], settings: Settings) -> Panel:
    span = figures.norm_span(*path.curve())
    traces = []
    if settings[DETAIL]:
        traces += [
            rule(x=settings[LIMIT], colour=BY_LIMIT.colour, dash="dash"),
            _tangent(BY_PENALTY, fits[BY_PENALTY], lam=settings[LAM], span=span),
            _tangent(SOFT, fits[SOFT], lam=1 / (2 * settings[COST]), span=span),
        ]
    traces += [
        markers(
            [np.clip(fit.squared_norm, *span)],
            [fit.total_slack],
            way.colour,
            symbol=way.symbol,
            size=way.size,
            name=way.label,
            hover=way.objective,
            ids=[way.mark_id],
            handle=None if way is HARD else "slide",
        )
        for way, fit in fits.items()
    ]
    picks = np.array([(fit.squared_norm, fit.total_slack) for fit in fits.values()])
    alt = "Total hinge loss against ‖w‖² for every C, with a mark for each way. Drag a mark along the curve."
    return Panel(
        name="path",
        title="Loss against ‖w‖²",
        figure=figures.path_figure(path.curve(), picks, traces, span),
        headline=problem.notes(),
        tag="training",
        alt=alt,
    )


def _comparison(fits: list[Margin]) -> list[Node]:
    """Whether the three ways agree. Equal norms mean equal w, but b need not be unique."""
    norms = [fit.squared_norm for fit in fits]
    if np.ptp(norms) > 2e-3 * max(norms) and any(fit.width for fit in fits):
        return [
            strong("The limit, λ and C each choose a point on the same curve."),
            " Here the points differ. ",
        ]
    same = strong("The limit, λ and C choose the same point")
    if np.ptp([fit.margins for fit in fits], axis=0).max() > 0.05:
        return [same, " on the curve, but their scores still differ a little. "]
    return [same, ", so all three give the same model. "]


def _status(path: CPath, fits: list[Margin]) -> list[Node]:
    start = _comparison(fits)
    if path.end:
        enough = value(up_to_digits(path.final_C, 3), ".3g", metric="enough_c")
        largest = value(path.final_C, ".4g", metric="final_c")
        hard = ["Every C of ", enough, " or more gives the hard margin, whose largest α is ", largest, "."]
        return [*start, *hard]
    if isinstance(path.obstacle, NotSeparable):
        return [*start, span("The classes are not separable, so the loss never reaches 0.", tone="warn")]
    return [*start, span("Rounding error prevents kviz from computing a hard margin.", tone="warn")]


def _way_controls(path: CPath, limited: Margin, settings: Settings) -> list[Node]:
    """A slider for each way. The limit's covers the part of the curve that is shown."""
    least = 1e3 * LIMIT.low
    low, high = np.clip(figures.norm_span(*path.curve()), least, LIMIT.high)
    if low <= least:
        low = high / 500
    note: list[Node] = ["not reached"] if path.end else ["not reached by C = ", value(limited.C, ".3g")]
    if limited.squared_norm > 0.99 * settings[LIMIT]:
        note = ["the same as C = ", value(min(limited.C, path.final_C), ".3g", metric="limit_c")]
    return [
        slider(LIMIT, *note, low=float(f"{low:.1g}"), high=float(f"{high:.2g}")),
        slider(LAM, "the same as C = ", value(cost_of(settings[LAM]), ".3g"), low=5e-5, high=5e3),
        slider(COST),
        button("Match the limit and λ to C", "agree"),
    ]


def build(settings: Settings, data: Data) -> Scene:
    problem = problem_of(settings, data)
    typical = SVM(problem.kernel, C=SLOW_C / 10)
    heavy = is_heavy(FITS * solving_seconds(typical, len(problem.y)))
    path = jobs.result(CPath, problem.kernel, problem.X, problem.y, heavy=heavy)
    amounts = {BY_LIMIT: settings[LIMIT], BY_PENALTY: settings[LAM], SOFT: settings[COST]}
    picked = {way: _fit_by(problem, way.name, amount) for way, amount in amounts.items()}
    fits = picked if path.end is None else picked | {HARD: path.end}
    models = {way.label: fit.model for way, fit in picked.items()}
    if settings[DETAIL]:  # Each way gets a plane of its own, in place of one plane for all.
        panels = [four_ways.way_panel(problem, path, way, fits.get(way)) for way in (*picked, HARD)]
        areas, columns, rows = ["path limit penalty", "path soft hard"], "1.9fr 1fr 1fr", ""
    else:
        panels = [four_ways.together_panel(problem, fits), four_ways.objectives_panel(fits)]
        areas, columns, rows = ["path together", "path objectives"], "1.1fr 1fr", "1fr auto"
    return Scene(
        panels=[_path_panel(problem, path, fits, settings), *panels],
        areas=areas,
        columns=columns,
        rows=rows,
        status=first_not_converged(models) or _status(path, list(picked.values())),
        controls=_way_controls(path, picked[BY_LIMIT], settings),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    """The sliders come with the scene, because their ranges and notes depend on the curve."""
    return [under_more(*problem_controls(settings, data))]


VIEW = View(
    name="margins.ways",
    title="Regularisation",
    screens=Screen(build=build, controls=controls, guide=guides.WAYS),
    example=EXAMPLE,
    settings=(LIMIT, COST),
    actions={"slide": drag_mark, "agree": match_to_c},
)
