"""The learning curve, and the best value of a setting for each number of training points."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.data.generators import GENERATORS
from kviz.data.split import sample
from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.cost import fit_seconds, is_heavy
from kviz.experiment.fit import make_model, two_class_points
from kviz.experiment.folds import FOLDS
from kviz.experiment.grids import round_value
from kviz.experiment.setting_types import Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.models.base import KernelMachine
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.surface import plane_panel
from kviz.stage.controls import slider
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import span, strong, value
from kviz.stage.protocol import Axis, Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import INK
from kviz.stage.traces import line, markers, rule
from kviz.stage.view import View
from kviz.topics.overfitting import common, figures
from kviz.topics.overfitting.common import VARY, Varied
from kviz.topics.overfitting.figures import PERCENT
from kviz.topics.overfitting.guides import size_guide
from kviz.topics.overfitting.maths.learning_curve import (
    USUAL_LARGEST,
    Errors,
    OneSize,
    best_values,
    learning_curves,
    one_size,
    sizes_for,
    trial_count,
)
from kviz.topics.overfitting.maths.populations import Generated, Population

GRID = 140
SETTING_STEPS = 9


def resize(event: Event, settings: Settings, data: Data) -> Patch:
    population = common.population_of(two_class_points(settings, data), settings)
    largest = max(sizes_for(population, settings[shared.N])[-1], shared.N.low)
    return Patch({shared.N.name: round_value(shared.N, min(max(event.x, shared.N.low), largest))})


def controls(settings: Settings, data: Data) -> list[Node]:
    has_slider = settings[shared.DATA] in GENERATORS
    return [
        simple_only(slider(shared.N, high=USUAL_LARGEST)),
        *common.data_and_model_controls(settings, data),
        under_more(None if has_slider else slider(shared.N, high=common.MAX_RESAMPLED_POINTS)),
        *common.vary_controls(settings),
    ]


def _size_axis(sizes: list[int]) -> Axis:
    ticks = {size: f"{size:,}" for size in sizes}
    return axis(shared.N.title, (sizes[0] / 1.12, sizes[-1] * 1.12), log=True, ticks=ticks, grid=False)


def _training_panel(frame: Points, population: Population, current: OneSize) -> Panel:
    best = figures.best_boundary(common.best_surface(population, frame))
    scores = current.scores
    return plane_panel(
        frame,
        figures.boundary_traces(frame, current.surface, frame.train, scores, scale=scores, best=best),
        title=f"{len(scores):,} training points",
        split=None,
        axes=False,
        headline=["standardised " if frame.standardize else None],
        alt="The model's boundary over the training points. Its mistakes are outlined.",
    )


def _curve_panel(
    sizes: list[int], errors: Errors, current: OneSize, *, best: float | None, progress: Node
) -> Panel:
    names = {"train": "training", "test": "cross-validation" if best is None else "test"}
    heights = {"train": errors.train[:, 0], "test": errors.test[:, 0]}
    dots = {"train": current.train_error, "test": current.test_error}
    traces = [
        figures.best_level(best),
        *figures.split_curves(np.array(sizes), heights, names),
        *figures.split_dots(len(current.scores), dots, names, legend="this sample"),
    ]
    y = figures.error_axis(1.05 * figures.error_ceiling(*heights.values(), *dots.values()))
    about_best: list[Node] = [common.UNKNOWN_BEST]
    if best is not None:
        about_best = ["best possible error ", strong(value(best, PERCENT, metric="bayes_error"))]
    return Panel(
        name="curves",
        title="Learning curve",
        figure=figure(traces, _size_axis(sizes), y, plane="resize"),
        headline=[progress] if progress else about_best,
        alt="Training and test error against the number of training points. Drag to change that number.",
    )


def _best_panel(varied: Varied, sizes: list[int], best: Vector, *, n: int, progress: Node) -> Panel:
    label = varied.setting.label
    traces = [
        rule(x=n, dash="dot", width=1),
        line(sizes, best, INK, width=2),
        markers(sizes, best, INK, symbol="diamond", size=10, values=best, hover=f"best {label}"),
    ]
    y = figures.setting_axis(varied, title=f"best {label}", margin=0.06)
    if not varied.setting.log:
        y = axis(f"best {label}", y["range"])
    known = np.flatnonzero(np.isfinite(best))
    headline: list[Node] = [progress]
    if not progress and len(known) > 1:
        first, last = known[[0, -1]]
        headline = [
            f"{label} = ",
            value(best[first], ".4g", metric="best_at_fewest"),
            f" at N = {sizes[first]:,}, and ",
            value(best[last], ".4g", metric="best_at_most"),
            f" at N = {sizes[last]:,}",
        ]
    return Panel(
        name="best",
        title=f"The best {label} for each N",
        figure=figure(traces, _size_axis(sizes), y, plane="resize"),
        headline=headline,
        alt=f"The {varied.name} with the lowest test error, against the number of training points.",
    )


def _summary(sizes: list[int], errors: Errors, current: OneSize, *, n: int, is_generated: bool) -> list[Node]:
    count = len(current.scores)
    parts: list[Node] = [
        span(f"N stops at {count:,}: cross-validation needs the other points. ", tone="warn")
        if count < n
        else None,
        f"With these {count:,} points, training error is ",
        strong(value(current.train_error, PERCENT, metric="train_error")),
        " and test error is " if is_generated else ". With as many points, cross-validation error is ",
        strong(value(current.test_error, PERCENT, metric="test_error")),
        ". ",
    ]
    gaps = (errors.test - errors.train)[:, 0]
    known = np.flatnonzero(np.isfinite(gaps))
    if len(known) < 2:
        return parts
    first, last = known[[0, -1]]
    return [
        *parts,
        "On average, the gap between them is ",
        value(gaps[first], PERCENT, metric="gap_at_fewest"),
        f" at N = {sizes[first]:,}, and ",
        value(gaps[last], PERCENT, metric="gap_at_most"),
        f" at N = {sizes[last]:,}.",
    ]


def _frame(points: Points, population: Population, n: int) -> Points:
    """The training points, in a box that holds still while N changes."""
    points = replace(points, equal_axes=False)
    if isinstance(population, Generated):
        return replace(points, box=common.tight_box(population.sample(max(n, USUAL_LARGEST), 0)))
    return replace(points, train=sample(population.points, min(n, population.largest_trial), population.seed))


def _watch_curves(population: Population, sizes: list[int], models: list[KernelMachine]) -> jobs.Progress:
    least = 1 if isinstance(population, Generated) else FOLDS
    seconds = [max(trial_count(size), least) * fit_seconds(model, size) for size in sizes for model in models]
    return jobs.watch(learning_curves, population, sizes, models, heavy=is_heavy(*seconds))


def build(settings: Settings, data: Data) -> Scene:
    points, n = two_class_points(settings, data), settings[shared.N]
    population = common.population_of(points, settings)
    model, varied = make_model(settings), Varied.of(settings)
    frame, sizes = _frame(points, population, n), sizes_for(population, n)
    is_generated = isinstance(population, Generated)
    is_slow_fit = is_heavy(fit_seconds(model, len(frame.train.y), folds=not is_generated))
    current = jobs.result(one_size, population, frame.train, model, frame.grid(GRID), heavy=is_slow_fit)

    simplest_first = varied.simplest_first(SETTING_STEPS)
    curve = _watch_curves(population, sizes, [model])
    search = _watch_curves(population, sizes, varied.models(simplest_first, settings))
    errors = curve.value or Errors.blank(sizes=len(sizes), models=1)
    searched = search.value or Errors.blank(sizes=len(sizes), models=len(simplest_first))

    best_error, best = common.bayes_error(population), best_values(searched.test, simplest_first)
    return Scene(
        panels=[
            _training_panel(frame, population, current),
            _curve_panel(sizes, errors, current, best=best_error, progress=common.working(curve)),
            _best_panel(varied, sizes, best, n=len(frame.train.y), progress=common.working(search)),
        ],
        areas=("surface curves", "surface best"),
        columns="1.25fr 1fr",
        rows="1.4fr 1fr",
        status=not_converged(current.stop_reason)
        or _summary(sizes, errors, current, n=n, is_generated=is_generated),
    )


VIEW = View(
    name="overfitting.size",
    title="More data",
    screens=Screen(build=build, controls=controls, guide=size_guide),
    example={"n": 20, "noise": 0.45, "seed": 2, "sigma": 1.0, "lam": 0.01},
    settings=(VARY,),
    actions={"resize": resize},
)
