"""Cross-validated AUC or accuracy over a kernel's setting and λ."""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Vector
from kviz.data.split import sample
from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.cache import MISSING, RESULTS, key_of
from kviz.experiment.fit import make_kernel, make_model, run, two_class_points
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import button, choice
from kviz.stage.frame import axis
from kviz.stage.nodes import more, row, span, strong, text, value
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.compare.common import KERNEL_SETTING, compare_controls, current_panel
from kviz.topics.compare.figures import cell_axis, curves_figure, map_figure, measure_axis, spread_band
from kviz.topics.compare.maths.tuning import TuningMap, fold_count, tuning_map

MAX_POINTS = 1000
TITLES = {"auc": "AUC", "accuracy": "accuracy"}
MEASURE = Setting(
    "map.measure", "measure", "auc", "What the map shows. Accuracy is at τ = 0.", options=TITLES
)
ALONG = Setting(
    "map.along",
    "curves",
    "kernel",
    "The setting that the curves run along.",
    options={"kernel": "along the kernel's setting", "lam": "along λ"},
)
RUN = Setting("map.run", "run", True, "Whether the map is being worked out.")
GRIDS = {
    "sigma": np.array([float(f"{sigma:.2g}") for sigma in np.logspace(-4, 2, 19)]),
    "degree": np.arange(1, 16),
    "lam": np.array([float(f"1e{power}") for power in range(-9, 7)]),
}
LAMS = GRIDS["lam"]


class Cell(NamedTuple):
    row: int
    column: int


def _nearest(setting: Setting | None, number: float) -> int:
    if setting is None:
        return 0
    grid, number = GRIDS[setting.name], max(number, 1e-300)
    return int(np.argmin(np.abs(np.log(grid / number) if setting.log else grid - number)))


def _change(across: Setting | None, cell: Cell) -> dict[str, float]:
    """The settings of a cell. The linear kernel and a typed one have no setting, and so one column."""
    kernel = {across.name: GRIDS[across.name][cell.column].item()} if across else {}
    return kernel | {"lam": LAMS[cell.row].item()}


def _words(across: Setting | None, cell: Cell) -> str:
    labels = [across.label, "λ"] if across else ["λ"]
    return ", ".join(f"{a} = {b:g}" for a, b in zip(labels, _change(across, cell).values(), strict=True))


def _curve_setting(settings: Settings) -> Setting:
    return shared.LAM if settings[ALONG.name] == "lam" else KERNEL_SETTING.get(settings["kernel"], shared.LAM)


def move(event: Event, settings: Settings, data: Data) -> Patch:
    across = KERNEL_SETTING.get(settings["kernel"])
    cell = Cell(_nearest(shared.LAM, event.y), _nearest(across, event.x))
    return Patch(_change(across, cell), checkpoint=event.phase == "start")


def slide(event: Event, settings: Settings, data: Data) -> Patch:
    along = _curve_setting(settings)
    return Patch(
        {along.name: GRIDS[along.name][_nearest(along, event.x)].item()}, checkpoint=event.phase == "start"
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    across = KERNEL_SETTING.get(settings["kernel"])
    along = across and choice(ALONG, {"kernel": f"along {across.label}", "lam": "along λ"})
    return [*compare_controls(settings, data), choice(MEASURE), along]


def _progress(X: Vector, y: Vector, settings: Settings) -> jobs.Progress:
    """The map so far. Its job does not depend on the current cell, so moving about never restarts it."""
    across = KERNEL_SETTING.get(settings["kernel"])
    columns = range(len(GRIDS[across.name]) if across else 1)
    cells = [{**settings, **_change(across, Cell(0, column))} for column in columns]
    arguments = (
        X,
        y,
        make_model(cells[0]),
        [make_kernel(cell) for cell in cells],
        LAMS,
        settings["standardize"],
    )
    latest = key_of(_progress, *arguments)  # kept so that cancelling leaves the finished cells on screen
    if settings[RUN.name] and (found := jobs.watch(tuning_map, *arguments)).value is not None:
        RESULTS.put(latest, found)
        return found
    found = RESULTS.get(latest)
    return jobs.Progress(0.0, TuningMap.blank(1, len(LAMS), len(cells)), False) if found is MISSING else found


def _map_panel(found: TuningMap, best: Cell | None, settings: Settings, headline: list[Node]) -> Panel:
    across, title = KERNEL_SETTING.get(settings["kernel"]), TITLES[settings[MEASURE.name]]
    means, stopped = found.validation[settings[MEASURE.name]].mean(axis=0), found.stopped
    if across:
        xs = GRIDS[across.name]
        x, here, star = (
            cell_axis(across.label, xs, across.log),
            settings[across.name],
            xs[best.column if best else 0],
        )
    else:
        xs, means, stopped = np.array([0.25, 0.75]), means.repeat(2, axis=1), stopped.repeat(2, axis=1)
        x, here, star = axis("this kernel has no setting to vary", (0, 1), ticks={}), 0.5, 0.5
    figure = map_figure(
        x,
        xs,
        cell_axis("λ", LAMS, True),
        LAMS,
        means,
        stopped,
        title,
        best and (star, LAMS[best.row]),
        (here, settings["lam"]),
        "move",
    )
    alt = f"Cross-validated {title} for each setting. Click or drag to move the model."
    return Panel("map", f"Cross-validated {title}", figure, headline=headline, tag="training", alt=alt)


def _curves_panel(found: TuningMap, cell: Cell, settings: Settings) -> Panel:
    across, along, measure = (
        KERNEL_SETTING.get(settings["kernel"]),
        _curve_setting(settings),
        settings[MEASURE.name],
    )
    line = np.s_[:, :, cell.column] if along is shared.LAM else np.s_[:, cell.row, :]
    training, validation, values = (
        found.training[measure][line],
        found.validation[measure][line],
        GRIDS[along.name],
    )
    means = training.mean(axis=0), validation.mean(axis=0)
    figure = curves_figure(
        cell_axis(along.label, values, along.log),
        values,
        measure_axis(TITLES[measure], *means),
        *means,
        "validation",
        settings[along.name],
        [spread_band(values, validation)],
        plane="slide",
    )
    held = [f"at {part}" for part in _words(across, cell).split(", ") if not part.startswith(along.label)]
    alt = f"Training and validation {TITLES[measure]} along {along.label}. Click or drag to move the model."
    return Panel("curves", f"Along {along.label}", figure, headline=held, alt=alt)


def _status(progress: jobs.Progress, best: Cell | None, cell: Cell, settings: Settings) -> list[Node]:
    across, measure = KERNEL_SETTING.get(settings["kernel"]), settings[MEASURE.name]
    means = progress.value.validation[measure].mean(axis=0)
    parts: list[Node] = []
    if not progress.done:
        state = "Working" if settings[RUN.name] else "Cancelled"
        parts = [span(f"{state}: {progress.fraction:.0%} done. ", tone="warn")]
    if best:
        parts += [strong("Best: " if progress.done else "Best so far: "), f"{TITLES[measure]} "]
        parts += [value(means[best], metric="best"), f" at {_words(across, best)}"]
        rivals = int(np.isclose(means, means[best], rtol=0, atol=1e-12).sum()) - 1
        parts += [f", tied with {rivals} more. " if rivals else ". "]
    if np.isfinite(means[cell]):
        exact = _change(across, cell).items() <= settings.items()
        parts += ["The current setting has " if exact else f"The nearest cell ({_words(across, cell)}) has "]
        parts += [
            value(means[cell], metric="current"),
            " (not converged)" * int(progress.value.stopped[cell]),
            ". ",
        ]
    return [
        *parts,
        span("Click or drag on the map to move the model.", tone="muted") if progress.done else None,
    ]


def build(settings: Settings, data: Data) -> Scene:
    train = two_class_points(settings, data).train
    used = sample(train, MAX_POINTS, 0)
    folds = fold_count(used.y)
    progress = _progress(used.X, used.y, settings)
    experiment, found = run(settings, data), progress.value
    across = KERNEL_SETTING.get(settings["kernel"])
    cell = Cell(
        _nearest(shared.LAM, settings["lam"]), _nearest(across, settings[across.name] if across else 0)
    )
    best = Cell(*found.best(settings[MEASURE.name])) if progress.fraction else None
    count = f"{len(used.y):,}" + (f" of {len(train.y):,}" if len(used.y) < len(train.y) else "")
    method = (
        f"The training points are dealt into {folds} folds. Each cell fits {folds} models, each without one fold, "
        "and averages their scores on the folds left out. Standardising is fitted within each fold. The test "
        "points play no part. The best cell is a little optimistic, since it was picked for being high."
    )
    headline = [more(f"{folds} folds, {count} points", text(method))]
    running = settings[RUN.name]
    buttons = row(
        button(
            "★ Use the best",
            Patch(_change(across, best or cell), checkpoint=True),
            primary=True,
            disabled=not best,
        ),
        button("Cancel" if running else "Start", Patch({RUN.name: not running}), disabled=progress.done),
    )
    panels = [
        _map_panel(found, best, settings, headline),
        _curves_panel(found, cell, settings),
        current_panel(experiment),
    ]
    status = _status(progress, best, cell, settings)
    return Scene(
        panels, ("map curves", "map surface"), "1.45fr 1fr", "1fr 1fr", status=status, controls=[buttons]
    )


VIEW = View("compare.map", "The map", build, controls, (MEASURE, ALONG, RUN), {"move": move, "slide": slide})
