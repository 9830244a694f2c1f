"""Small surfaces side by side, for a range of one setting."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kviz.experiment import settings as shared
from kviz.experiment.fit import Experiment, run
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.stage.controls import button, choice, slider
from kviz.stage.frame import axis
from kviz.stage.nodes import grid, span, strong, tile, value
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.compare.common import KERNEL_SETTING, compare_controls, current_panel
from kviz.topics.compare.figures import curves_figure, measure_axis, small_surface

LENGTH = 5
VARIED = {setting.name: setting for setting in (shared.SIGMA, shared.DEGREE, shared.LAM)}
ALONG = Setting(
    "row.along",
    "vary",
    "sigma",
    "The setting that changes along the row.",
    options={name: setting.label for name, setting in VARIED.items()},
)
ENDS = {
    name: [
        replace(
            VARIED[name], name=f"row.{name}_{end}", label=end, default=default, help="One end of the row."
        )
        for end, default in zip(("from", "to"), defaults, strict=True)
    ]
    for name, defaults in {"sigma": (0.01, 100.0), "degree": (1, 13), "lam": (1e-9, 1000.0)}.items()
}


def choices(settings: Settings) -> list[dict[str, Any]]:
    """The changes that make each model of the row. σ and M bring their own kernel."""
    varied = VARIED[settings[ALONG.name]]
    low, high = sorted(settings[end.name] for end in ENDS[varied.name])
    steps = np.geomspace(low, high, LENGTH) if varied.log else np.linspace(low, high, LENGTH)
    values = dict.fromkeys(float(f"{step:.2g}") if varied.log else round(step) for step in steps)
    kernel = next(({"kernel": name} for name, setting in KERNEL_SETTING.items() if setting is varied), {})
    return [{varied.name: number, **kernel} for number in values]


def adopt(place: int, event: Event, settings: Settings, data: Data) -> Patch:
    return Patch(choices(settings)[place], checkpoint=True) if event.phase == "start" else Patch()


def controls(settings: Settings, data: Data) -> list[Node]:
    return [*compare_controls(settings, data), choice(ALONG), *map(slider, ENDS[settings[ALONG.name]])]


def _card(place: int, title: str, experiment: Experiment, change: Settings, in_use: bool) -> Panel:
    rankings = experiment.rankings
    figure = small_surface(
        experiment.points, experiment.surface, rankings["train"].scores, plane=f"adopt{place}"
    )
    tiles = [
        tile(f"{SPLIT_TAG[name]} AUC", value(r.auc, metric=f"{name}_auc_{place}"))
        for name, r in rankings.items()
    ]
    words = ("In use" if in_use else "Use this") + ("" if experiment.model.converged_ else " (not converged)")
    body = [grid(len(tiles), *tiles), grid(1, button(words, Patch(change, checkpoint=True), pressed=in_use))]
    alt = f"The surface with {title}, over the training points. Click to use this setting."
    return Panel(f"model{place}", title, figure, body, alt=alt)


def _summary(titles: list[str], aucs: dict[str, list[float]]) -> list[Node]:
    best = {SPLIT_TAG[name]: titles[int(np.argmax(values))] for name, values in aucs.items()}
    parts = ["Training AUC is highest at ", strong(best["training"])]
    if "test" not in best:
        return [*parts, ". There are no test points to check that against."]
    advice = "Choosing by test points uses them up: the map chooses without them."
    return [*parts, ", and test AUC at ", strong(best["test"]), ". ", span(advice, tone="muted")]


def build(settings: Settings, data: Data) -> Scene:
    varied, changes, current = VARIED[settings[ALONG.name]], choices(settings), run(settings, data)
    experiments = [run({**settings, **change}, data) for change in changes]
    values = [change[varied.name] for change in changes]
    titles = [f"{varied.label} = {number:g}" for number in values]
    cards = [
        _card(place, titles[place], experiments[place], change, change.items() <= settings.items())
        for place, change in enumerate(changes)
    ]
    aucs = {name: [experiment.rankings[name].auc for experiment in experiments] for name in current.rankings}
    kernel = {**settings, **changes[0]}["kernel"]
    x = axis(varied.label, log=varied.log, ticks={number: f"{number:g}" for number in values})
    marked = settings[varied.name] if kernel == settings["kernel"] else None
    curves = curves_figure(
        x, values, measure_axis("AUC", *aucs.values()), aucs["train"], aucs.get("test"), "test", marked
    )
    headline = [f"{shared.KERNELS[kernel]} kernel; the surfaces show training points and f = 0"]
    alt = f"Training and test AUC against {varied.label}."
    panels = [
        *cards,
        Panel("curves", "Along the row", curves, headline=headline, alt=alt),
        current_panel(current),
    ]
    top = [card.name for card in cards] + ["."] * (LENGTH - len(cards))
    areas = " ".join(top), "curves curves curves surface surface"
    return Scene(panels, areas, "1fr " * LENGTH, "1fr 1fr", status=_summary(titles, aucs))


VIEW = View(
    "compare.row",
    "A row of settings",
    build,
    controls,
    (ALONG, *(end for ends in ENDS.values() for end in ends)),
    {f"adopt{place}": partial(adopt, place) for place in range(LENGTH)},
)
