"""Cross-validated AUC or accuracy over a kernel's setting and λ."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.data.dataset import Dataset
from kviz.data.split import sample
from kviz.data.wording import counted
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.cache import key_of
from kviz.experiment.fit import make_kernel, make_model, run, two_class_points
from kviz.experiment.folds import fold_count
from kviz.experiment.grids import LAMS, nearest, search_values
from kviz.experiment.penalty import LAM
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.userdata import Data
from kviz.metrics.operating import row_of_best_accuracy, tau_of
from kviz.shared_panels import experiment_controls
from kviz.stage.controls import button, choice
from kviz.stage.frame import axis, figure
from kviz.stage.guide import Guide
from kviz.stage.nodes import divider, menu, row, span, strong, text, value
from kviz.stage.number_formats import IN_FULL, formatted
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import GOLD, INK
from kviz.stage.traces import markers
from kviz.stage.view import View
from kviz.topics.compare.common import OWN_DATA, current_panel
from kviz.topics.compare.figures import cell_axis, curves_figure, map_traces, measure_axis, spread_band
from kviz.topics.compare.guides import grid_search_guide
from kviz.topics.compare.maths.tuning import Cell, TuningMap, reached_by_luck, tuning_map

MAX_POINTS = 1000
LOSS_AT_ZERO = 0.05  # Use the best sets τ = 0, unless that loses more training accuracy than this
TITLES = {"auc": "AUC", "accuracy": "accuracy"}
MEASURE = Setting(
    "map.measure",
    label="measure",
    default="auc",
    help="What each cell of the grid measures. Accuracy uses the threshold τ = 0.",
    options=TITLES,
)
ALONG = Setting(
    "map.along",
    label="curves",
    default="kernel",
    help="The setting on the horizontal axis of the curves.",
    options={"kernel": "along the kernel's setting", "lam": "along λ"},
)
RUN = Setting("map.run", label="run", default=True, help="Whether the grid search starts by itself.")
CANCELLED = Setting(
    "map.cancelled", label="cancelled", default="", help="Names the one search that was cancelled."
)


@dataclass(frozen=True)
class Grid:
    """A row for each λ, and a column for each of the `values` of the kernel's `setting`.

    A kernel with no setting to vary, such as the linear one, has a single column.
    """

    setting: Setting[float] | None
    values: Vector

    @classmethod
    def of(cls, settings: Settings) -> "Grid":
        flexibility = kernel_entry(settings).flexibility
        if flexibility is None:
            return cls(None, np.zeros(1))
        return cls(flexibility.setting, search_values(flexibility))

    def nearest_cell(self, *, x: float, lam: float) -> Cell:
        column = nearest(self.values, x, log=self.setting.log) if self.setting else 0
        return Cell(nearest(LAMS, lam, log=True), column)

    def current_cell(self, settings: Settings) -> Cell:
        return self.nearest_cell(x=settings[self.setting] if self.setting else 0, lam=settings[LAM])

    def values_at(self, cell: Cell) -> list[tuple[Setting[float], float]]:
        """Each setting that the grid varies, with its value in this cell."""
        lam = (LAM, LAMS[cell.row].item())
        return [(self.setting, self.values[cell.column].item()), lam] if self.setting else [lam]

    def changes(self, cell: Cell) -> Changes:
        return {setting.name: number for setting, number in self.values_at(cell)}

    def words(self, cell: Cell) -> str:
        return ", ".join(f"{setting.label} = {number:g}" for setting, number in self.values_at(cell))


def _curve_setting(settings: Settings) -> tuple[Setting[float], Vector]:
    """The setting that the curves run along, and its values."""
    grid = Grid.of(settings)
    if settings[ALONG] == "lam" or grid.setting is None:
        return LAM, LAMS
    return grid.setting, grid.values


def move(event: Event, settings: Settings, data: Data) -> Patch:
    grid = Grid.of(settings)
    cell = grid.nearest_cell(x=event.x, lam=event.y)
    return Patch(grid.changes(cell))


def slide(event: Event, settings: Settings, data: Data) -> Patch:
    along, values = _curve_setting(settings)
    number = values[nearest(values, event.x, log=along.log)].item()
    return Patch({along.name: number})


def controls(settings: Settings, data: Data) -> list[Node]:
    across = Grid.of(settings).setting
    return [
        experiment_controls.source_choice(settings, data),
        OWN_DATA,
        under_more(*experiment_controls.source_options(settings, data), divider()),
        experiment_controls.model_choice(),
        experiment_controls.kernel_choice(settings),
        under_more(*experiment_controls.model_options(settings), divider()),
        choice(MEASURE),
        under_more(choice(ALONG, {"kernel": f"along {across.label}", "lam": "along λ"}) if across else None),
        simple_only(divider()),
    ]


def guide(settings: Settings) -> Guide:
    across = Grid.of(settings).setting
    return grid_search_guide(f"{across.label} and λ" if across else "λ")


class Search(NamedTuple):
    name: str  # a digest of the points and the models, so that Cancel stops this search and no later one
    is_running: bool
    progress: jobs.Progress


def _searched_points(train: Dataset) -> Dataset:
    return sample(train, MAX_POINTS, seed=0)


def _search(points: Dataset, grid: Grid, settings: Settings) -> Search:
    """The map so far. Its job does not depend on the current cell, so moving about never restarts it."""

    def settings_at(row: int, column: int) -> Settings:
        return settings.changed(grid.changes(Cell(row, column)))

    models = [make_model(settings_at(row, 0)) for row in range(len(LAMS))]
    kernels = [make_kernel(settings_at(0, column)) for column in range(len(grid.values))]
    arguments = points, models, kernels, settings[shared.STANDARDIZE]
    name = key_of(tuning_map, *arguments)[:8]
    is_running = settings[RUN] and settings[CANCELLED] != name
    progress = jobs.watch(tuning_map, *arguments, paused=not is_running)
    if progress.value is None:
        progress = progress._replace(value=TuningMap.blank(folds=1, lams=len(models), kernels=len(kernels)))
    return Search(name=name, is_running=is_running, progress=progress)


def use_best(event: Event, settings: Settings, data: Data) -> Patch:
    """Take the best cell of the finished search, with a τ that suits its model."""
    grid = Grid.of(settings)
    progress = _search(_searched_points(two_class_points(settings, data).train), grid, settings).progress
    if not progress.done:
        raise KvizError("The search has not finished, so the best cell is not known yet.")
    changes = grid.changes(progress.value.best(settings[MEASURE]))
    training = run(settings.changed(changes), data).rankings["train"]
    tau = tau_of(training, row_of_best_accuracy(training))
    at_zero, at_tau = training.at(0).accuracy, training.at(tau).accuracy
    # AUC ignores τ, so its best cell may have its scores on one side of 0. Accuracy was measured at τ = 0.
    if settings[MEASURE] == "auc" and at_tau - at_zero > LOSS_AT_ZERO:
        message = (
            f"τ is now {formatted(tau, IN_FULL)}, where the training accuracy is {at_tau:.0%}. "
            f"At τ = 0 it is only {at_zero:.0%}."
        )
        return Patch(changes | {shared.TAU.name: tau}, message=message)
    message = "τ is now 0. The earlier τ belonged to another model." if settings[shared.TAU] else ""
    return Patch(changes | {shared.TAU.name: 0.0}, message=message)


def _map_panel(found: TuningMap, grid: Grid, best: Cell | None, settings: Settings, *, method: Node) -> Panel:
    title = TITLES[settings[MEASURE]]
    means = found.validation[settings[MEASURE]].mean(axis=0)
    stopped = found.stopped
    if grid.setting:
        xs = grid.values
        x = cell_axis(grid.setting.title or grid.setting.label, xs, log=grid.setting.log)
        current_x = settings[grid.setting]
        best_x = xs[best.column if best else 0]
    else:  # The single column is drawn twice, since a heatmap needs two to have a width.
        xs = np.array([0.25, 0.75])
        x = axis("this kernel has no setting to vary", (0, 1), ticks={})
        means, stopped = means.repeat(2, axis=1), stopped.repeat(2, axis=1)
        current_x = best_x = 0.5
    traces = [
        *map_traces(xs, LAMS, means, stopped, title=title),
        markers([current_x], [settings[LAM]], INK, size=22, width=2.5, name="current"),
    ]
    if best:
        traces.append(
            markers([best_x], [LAMS[best.row]], GOLD, symbol="star", size=22, width=1.2, name="best")
        )
    return Panel(
        name="map",
        title=f"Cross-validated {title}",
        figure=figure(traces, x, cell_axis(LAM.title, LAMS, log=True), plane="move"),
        headline=[method],
        tag="training",
        alt=f"Cross-validated {title} for each setting. Click or drag to move the model.",
    )


def _curves_panel(found: TuningMap, grid: Grid, settings: Settings) -> Panel:
    along, values = _curve_setting(settings)
    measure = settings[MEASURE]
    cell = grid.current_cell(settings)
    through_cell = np.s_[:, :, cell.column] if along is LAM else np.s_[:, cell.row, :]
    validation_folds = found.validation[measure][through_cell]
    validation = validation_folds.mean(axis=0)
    training = found.training[measure][through_cell].mean(axis=0)
    curves = curves_figure(
        x=cell_axis(along.label, values, log=along.log),
        values=values,
        y=measure_axis(TITLES[measure], training, validation),
        training=training,
        held=validation,
        held_name="validation",
        current=settings[along],
        under=[spread_band(values, validation_folds)],
        plane="slide",
    )
    fixed = [f"at {other.label} = {number:g}" for other, number in grid.values_at(cell) if other is not along]
    alt = f"Training and validation {TITLES[measure]} along {along.label}. Click or drag to move the model."
    return Panel(name="curves", title=f"Effect of {along.label}", figure=curves, headline=fixed, alt=alt)


def _doubt_about_best(found: TuningMap, measure: str, points: Dataset) -> str:
    best = found.best(measure)
    if found.stopped[best]:
        return "That cell did not converge. "
    if found.validation[measure].mean(axis=0)[best] <= reached_by_luck(measure, points):
        return "That is not clearly better than guessing. "
    ties, near_ties = found.ties(measure), found.near_ties(measure)
    if near_ties > ties:
        return f"It is within one standard error of {counted(near_ties, 'other cell')}. "
    return f"It ties with {counted(ties, 'other cell')}. " if ties else ""


def _status(
    search: Search, grid: Grid, best: Cell | None, settings: Settings, *, points: Dataset
) -> list[Node]:
    progress = search.progress
    found: TuningMap = progress.value
    measure = settings[MEASURE]
    means = found.validation[measure].mean(axis=0)
    parts: list[Node] = []
    if not progress.done:
        state = "Working" if search.is_running else "Cancelled" if settings[RUN] else "Not started"
        parts.append(span(f"{state}: {progress.fraction:.0%} done. ", tone="warn"))
    if best:
        parts += [
            strong("Best: " if progress.done else "Best so far: "),
            strong(grid.words(best)),
            f", with cross-validated {TITLES[measure]} ",
            value(means[best], metric="best"),
            " at τ = 0" if measure == "accuracy" else None,
            ". ",
            _doubt_about_best(found, measure, points),
        ]
    cell = grid.current_cell(settings)
    if np.isfinite(means[cell]):
        is_exact = settings.has(grid.changes(cell))
        parts += [
            "Your model has " if is_exact else "The cell nearest to your model has ",
            value(means[cell], metric="current"),
            " (not converged)" if found.stopped[cell] else None,
            ". ",
        ]
    return parts


def _method_menu(*, folds: int, used: int, total: int) -> Node:
    count = f"{used:,} of {total:,}" if used < total else f"{used:,}"
    method = (
        f"The training points are split into {folds} folds. Each cell fits {folds} models, each without one fold, "
        "and averages their results on the folds left out. Standardising is fitted within each fold. The test "
        "points are not used. The best cell's value is usually a little too high, because it is the highest of many."
    )
    return menu(f"{folds} folds, {count} points", text(method), id="method")


def _buttons(search: Search) -> Node:
    if search.is_running:
        label, changes = "Cancel", Patch({CANCELLED.name: search.name})
    else:
        label, changes = "Start", Patch({CANCELLED.name: None, RUN.name: None})
    return row(
        button("★ Use the best", "use_best", primary=True, disabled=not search.progress.done),
        button(label, changes, id="run", disabled=search.progress.done),
    )


def build(settings: Settings, data: Data) -> Scene:
    train = two_class_points(settings, data).train
    used = _searched_points(train)
    method = _method_menu(folds=fold_count(used), used=len(used.y), total=len(train.y))
    grid = Grid.of(settings)
    search = _search(used, grid, settings)
    progress = search.progress
    found: TuningMap = progress.value
    best = found.best(settings[MEASURE]) if progress.fraction > 0 else None
    return Scene(
        panels=[
            _map_panel(found, grid, best, settings, method=method),
            _curves_panel(found, grid, settings),
            current_panel(run(settings, data), size=7 if settings[DETAIL] else 9),
        ],
        areas=("map curves", "map surface"),
        columns="1.45fr 1fr",
        rows="1fr 1fr",
        main_layout=PanelLayout(areas=("map surface", "map ."), columns="1.25fr 1fr", rows="auto 1fr"),
        status=_status(search, grid, best, settings, points=used),
        controls=[_buttons(search)],
    )


VIEW = View(
    name="compare.map",
    title="Grid search",
    screens=Screen(build=build, controls=controls, guide=guide),
    settings=(MEASURE, ALONG, RUN, CANCELLED),
    actions={"move": move, "slide": slide, "use_best": use_best},
    shows_own_experiment=True,
)
