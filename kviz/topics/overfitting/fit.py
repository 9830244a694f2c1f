"""One boundary over the training points and over new points, and both errors against a setting."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.bayes import bayes_auc
from kviz.experiment.cache import cached
from kviz.experiment.cost import fit_seconds, is_heavy
from kviz.experiment.fit import make_model, sizes_of, two_class_points
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.models.base import KernelMachine
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.fit_sentences import about_fit
from kviz.shared_panels.surface import plane_panel
from kviz.stage.controls import choice, slider
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import strong, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.traces import along
from kviz.stage.view import View
from kviz.topics.overfitting import common, figures
from kviz.topics.overfitting.common import VARY, Varied
from kviz.topics.overfitting.figures import PERCENT
from kviz.topics.overfitting.fit_status import Curve, status
from kviz.topics.overfitting.guides import fit_guide
from kviz.topics.overfitting.maths.populations import Generated, Population
from kviz.topics.overfitting.maths.validation_curve import Examined, Outcome, examine, validation_curve, zones

SMOOTH_TEST_POINTS = 4000
CURVE_STEPS = 25
TITLES = {"error": "error", "auc": "AUC"}
MEASURE = Setting(
    "overfitting.measure",
    label="measure",
    default="error",
    help="Error is the share of wrong predictions. AUC measures how well the scores order the points.",
    options=TITLES,
)


def slide(event: Event, settings: Settings, data: Data) -> Patch:
    return Varied.of(settings).moved_to(event.x)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *common.data_and_model_controls(settings, data, for_generator=[slider(shared.N_TEST)]),
        *common.vary_controls(settings),
        choice(MEASURE),
    ]


@cached
def _with_many_test_points(population: Generated, n: int, n_test: int) -> Points:
    """A sample with thousands of test points. The first `n_test` are those of the other pages, and are drawn."""
    train, test = population.sample(n, 0), population.test_points(max(n_test, SMOOTH_TEST_POINTS))
    box = common.tight_box(train, test.take(np.arange(n_test)))
    return Points(
        train,
        test,
        box,
        equal_axes=False,
        standardize=population.standardize,
        distribution=population.distribution,
    )


def _number(number: float | None, measure: str, *, metric: str) -> Node:
    return value(number, PERCENT if measure == "error" else ".3f", metric=f"{metric}_{measure}")


def _plane_panels(
    points: Points, population: Population, current: Examined, settings: Settings
) -> list[Panel]:
    measure, best = settings[MEASURE], common.best_surface(population, points)
    heights, rankings = current.outcome.measure(measure), current.rankings
    tested = points.part("test")
    drawn = np.arange(len(tested.y) if points.test is None else settings[shared.N_TEST])

    def panel(split: str, rows: Vector, *, title: str, notes: list[Node], alt: str) -> Panel:
        traces = figures.boundary_traces(
            points,
            current.surface,
            points.part(split).take(rows),
            rankings[split].scores[rows],
            scale=rankings["train"].scores,
            best=figures.best_boundary(best),
            hollow=split == "test",
        )
        number = strong(_number(heights[split], measure, metric=split))
        headline = [*notes, f"{TITLES[measure]} ", number]
        return plane_panel(
            points, traces, name=split, title=title, split=None, headline=headline, alt=alt, axes=False
        )

    count = len(points.train.y)
    training = panel(
        "train",
        np.arange(count),
        title=f"{count:,} training points",
        notes=["standardised " if points.standardize else None, " "],
        alt="The model's boundary over the training points. Its mistakes are outlined.",
    )
    if points.test is None:
        title = "Each point, when left out of training"
        alt = "The same points and boundary. The mistakes of cross-validation are outlined."
    else:
        title = f"{len(tested.y):,} test points"
        if len(drawn) < len(tested.y):
            title += f" ({len(drawn):,} are drawn)"
        alt = "The same boundary over new points. Its mistakes are outlined."
    return [training, panel("test", drawn, title=title, notes=[], alt=alt)]


def _is_heavy(points: Points, models: list[KernelMachine]) -> bool:
    """Whether the fits need a worker. Without test points, each model is fitted once for each fold."""
    return is_heavy(*(fit_seconds(model, *sizes_of(points), folds=points.test is None) for model in models))


def _curves_panel(
    points: Points, population: Population, current: Outcome, settings: Settings
) -> tuple[Panel, Curve | None]:
    """The panel, and its curve once that is complete."""
    varied, measure = Varied.of(settings), settings[MEASURE]
    names = {"train": "training", "test": "cross-validation" if points.test is None else "test"}
    values = varied.simplest_first(CURVE_STEPS)
    models = varied.models(values, settings)
    progress = jobs.watch(validation_curve, replace(points), models, heavy=_is_heavy(points, models))
    outcomes: list[Outcome] = progress.value or []
    heights = {split: np.array([outcome.measure(measure)[split] for outcome in outcomes]) for split in names}
    dots, best = current.measure(measure), common.bayes_error(population)
    seen = np.concatenate([*heights.values(), list(dots.values())])
    if measure == "error":
        top = 1.15 * figures.error_ceiling(seen)
        y = figures.error_axis(top)
    else:
        best = bayes_auc(population.distribution) if isinstance(population, Generated) else None
        reach = figures.error_ceiling(1 - seen)
        top = 1 + 0.2 * reach
        y = axis(
            "AUC", (1 - reach, top), ticks={tick: f"{tick:.2f}" for tick in (1 - reach, 1 - reach / 2, 1)}
        )
    found = zones(outcomes, measure, points.part("test")) if progress.done else None
    training_curve, test_curve = figures.split_curves(values[: len(outcomes)], heights, names)
    traces = [
        *figures.zone_bands(varied, values, found.runs if found else {}, bottom=y["range"][0], top=top),
        figures.best_level(best),
        training_curve,
        along(test_curve, varied.setting.name),
        *figures.split_dots(settings[varied.setting], dots, names),
    ]
    left, right = ("simpler", "more flexible")[:: 1 if varied.flexibility.rises_with_setting else -1]
    x = figures.setting_axis(varied, title=f"← {left}        {varied.name}        {right} →")
    about_best: list[Node] = [common.UNKNOWN_BEST]
    if best is not None:
        about_best = [f"best possible {TITLES[measure]} ", strong(_number(best, measure, metric="bayes"))]
    if found:
        best_setting = value(values[found.best], ".4g", metric="best_setting")
        extreme = "lowest" if measure == "error" else "highest"
        about_best = [f"{extreme} at {varied.setting.label} = ", strong(best_setting), " · ", *about_best]
    panel = Panel(
        name="curves",
        title=f"Training and {names['test']} {TITLES[measure]}",
        figure=figure(traces, x, y, plane="slide"),
        headline=[common.working(progress), *about_best],
        alt=f"Training and {names['test']} {TITLES[measure]} against {varied.name}. Drag to change the model.",
    )
    return panel, Curve(values, outcomes, found) if found else None


def build(settings: Settings, data: Data) -> Scene:
    given = two_class_points(settings, data)
    population = common.population_of(given, settings)
    if isinstance(population, Generated):
        points = _with_many_test_points(population, settings[shared.N], settings[shared.N_TEST])
    else:
        points = replace(
            given,
            train=population.points,
            test=None,
            box=common.tight_box(population.points),
            equal_axes=False,
        )
    model = make_model(settings)
    # Pass a copy of the points: their cached properties would change the key of the job.
    current = jobs.result(examine, replace(points), model, heavy=_is_heavy(points, [model]))
    curves, curve = _curves_panel(points, population, current.outcome, settings)
    doubt = not_converged(current.outcome.stop_reason)
    return Scene(
        panels=[*_plane_panels(points, population, current, settings), curves],
        areas=("train test", "curves curves"),
        columns="1fr 1fr",
        rows="1.3fr 1fr",
        status=[about_fit(*doubt)]
        if doubt
        else status(points, current, curve, settings, measure=settings[MEASURE]),
    )


VIEW = View(
    name="overfitting.fit",
    title="Training and test",
    screens=Screen(build=build, controls=controls, guide=fit_guide),
    example={"n": 60, "n_test": 100, "noise": 0.3, "seed": 1, "sigma": 0.1},
    settings=(VARY, MEASURE),
    actions={"slide": slide},
)
