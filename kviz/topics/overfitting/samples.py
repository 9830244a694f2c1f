"""One model on many training samples: its boundaries, their average, and its bias and variance."""

from dataclasses import replace

import numpy as np

from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.cost import fit_seconds, is_heavy
from kviz.experiment.drawing import Box
from kviz.experiment.fit import make_model, two_class_points
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.surface import plane_panel
from kviz.stage.controls import button
from kviz.stage.nodes import divider, grid, row, strong, text, tile, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen, simple_only
from kviz.stage.traces import contour, heatmap
from kviz.stage.view import View
from kviz.topics.overfitting import common, figures
from kviz.topics.overfitting.common import VARY
from kviz.topics.overfitting.figures import PERCENT
from kviz.topics.overfitting.guides import samples_guide
from kviz.topics.overfitting.maths.bias_variance import Ensemble, ErrorParts, ensemble
from kviz.topics.overfitting.maths.populations import Generated, Population

GRID = 72
LITTLE = 0.01  # an extra error below this is called small
DOMINANT = 1.5  # a part must be so many times the other one to be called the larger
COUNT = Setting(
    "overfitting.samples",
    label="samples",
    default=20,
    help="The number of training samples. Each one gives a boundary.",
    low=1,
    high=50,
)


def another(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({COUNT.name: min(settings[COUNT] + 1, int(COUNT.high))})


def _buttons(settings: Settings) -> Node:
    count = settings[COUNT]
    return row(
        button("Draw another sample", "another", primary=True, disabled=count == COUNT.high),
        button("Go back to one sample", Patch({COUNT.name: 1}), id="one_sample", disabled=count == 1),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *common.data_and_model_controls(settings, data),
        simple_only(*common.vary_controls(settings), divider()),
        _buttons(settings),
    ]


@cached
def _box_of_every_sample(population: Generated, n: int) -> Box:
    return common.tight_box(*(population.sample(n, number) for number in range(int(COUNT.high))))


def _sample_panel(frame: Points, found: Ensemble, *, is_generated: bool) -> Panel:
    sample, scores = found.last_sample, found.last_scores
    kind = "Sample" if is_generated else "Bootstrap sample"
    return plane_panel(
        frame,
        figures.boundary_traces(frame, found.surfaces[-1], sample, scores, scale=scores),
        name="sample",
        title=f"{kind} {len(found.surfaces)}",
        headline=[f"{len(sample.y):,} points ", "standardised " if frame.standardize else None],
        axes=False,
        alt="The latest training sample, and the boundary that the model learns from it.",
    )


def _boundaries_panel(frame: Points, population: Population, found: Ensemble, progress: Node) -> Panel:
    xs, ys = frame.grid(GRID)
    count, votes = len(found.surfaces), np.mean(found.surfaces >= 0, axis=0)
    traces = [
        heatmap(xs, ys, votes, low=-0.5, high=1.5, title="share of models that predict positive", bar=False),
        figures.thin_boundaries(xs, ys, found.surfaces, name="one sample"),
        contour(xs, ys, found.vote_surface, 0.0, width=3.2, name="average"),
        figures.best_boundary(common.best_surface(population, frame)),
    ]
    return plane_panel(
        frame,
        traces,
        name="boundaries",
        title="The boundary of 1 sample" if count == 1 else f"The boundaries of {count} samples",
        split=None,
        axes=False,
        headline=[progress],
        alt="The boundary from each training sample, their average, and the best possible one if it is known.",
    )


def _parts_panel(found: Ensemble, best: float | None) -> Panel:
    parts = found.parts

    def term(label: str, number: float, metric: str) -> Node:
        return tile(label, value(number, PERCENT, metric=metric))

    terms = [term("test error", parts.test_error, "test_error"), tile("", "=")]
    if best is not None:
        terms += [term("best possible error", best, "bayes_error"), tile("", "+")]
    terms += [
        term("model bias and noise" if best is None else "model bias", parts.bias, "bias"),
        tile("", "+"),
        term("variance", parts.variance, "variance"),
    ]
    definition = (
        "Model bias is the extra error where even the average is wrong. "
        "Variance is the rest, which comes from single models that differ from it. The numbers are rounded."
    )
    if best is None:
        definition = (
            f"Model bias is the error where the average is wrong, and variance is the rest. "
            f"{common.UNKNOWN_BEST}"
        )
    return Panel(
        name="parts",
        title="Mean error on new points" if best is not None else "Mean error on the points left out",
        headline=["training error ", value(found.train_error, PERCENT, metric="train_error")],
        body=[grid(" 2.5em ".join(["1fr"] * (len(terms) // 2 + 1)), *terms), text(definition, tone="muted")],
    )


def _summary(parts: ErrorParts, *, count: int, knows_best: bool) -> list[Node]:
    """The sentence that compares model bias with variance."""
    if count == 1:
        return ["One sample cannot show how much the boundary changes. Draw another sample."]
    if np.isnan(parts.test_error):
        return ["No point has been left out of a sample yet. Draw another sample."]
    if not knows_best:
        variance = value(parts.variance, PERCENT)
        return [
            "Differences between the samples add ",
            variance,
            " to the error. The rest is model bias and noise.",
        ]
    if max(parts.bias, parts.variance) < LITTLE:
        finding = "Model bias and variance are both small: "
        meaning = "the models are close to the best possible one."
    elif parts.variance > DOMINANT * parts.bias:
        finding = "Variance is larger than model bias: "
        meaning = "most of the extra error comes from differences between the samples."
    elif parts.bias > DOMINANT * parts.variance:
        finding = "Model bias is larger than variance: "
        meaning = "most of the extra error comes from places where most of the models are wrong."
    else:
        finding = "Model bias and variance are of a similar size: "
        meaning = "both add to the error."
    return [strong(finding), meaning]


def build(settings: Settings, data: Data) -> Scene:
    frame = replace(two_class_points(settings, data), equal_axes=False)
    population, count = common.population_of(frame, settings), settings[COUNT]
    if isinstance(population, Generated):
        n = settings[shared.N]
        frame = replace(frame, box=_box_of_every_sample(population, n))
    else:
        n = len(population.points.y)
    model = make_model(settings)
    is_slow = is_heavy(count * fit_seconds(model, n))
    arguments = population, model, n, count, frame.grid(GRID), 1 if is_slow else count
    progress = jobs.watch(ensemble, *arguments, heavy=is_slow)
    if progress.value is None:
        raise jobs.Pending
    found: Ensemble = progress.value
    best = common.bayes_error(population)
    summary = _summary(found.parts, count=len(found.surfaces), knows_best=best is not None)
    return Scene(
        panels=[
            _boundaries_panel(frame, population, found, common.working(progress)),
            _sample_panel(frame, found, is_generated=best is not None),
            _parts_panel(found, best),
        ],
        areas=("sample boundaries", "parts parts"),
        columns="1fr 1.15fr",
        rows="1fr auto",
        status=not_converged(found.stop_reason) or summary,
    )


VIEW = View(
    name="overfitting.samples",
    title="Many samples",
    screens=Screen(build=build, controls=controls, guide=samples_guide),
    example={"n": 40, "noise": 0.3, "sigma": 0.2},
    settings=(VARY, COUNT),
    actions={"another": another},
)
