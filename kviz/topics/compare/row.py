"""Small surfaces side by side, for a range of one setting."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kviz.experiment import settings as shared
from kviz.experiment.catalogue import KERNELS
from kviz.experiment.cost import is_heavy
from kviz.experiment.fit import Experiment, run_on, run_seconds, two_class_points
from kviz.experiment.grids import spaced_values
from kviz.experiment.penalty import LAM
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import experiment_controls
from kviz.stage.controls import button, choice, slider
from kviz.stage.frame import axis
from kviz.stage.guide import Guide
from kviz.stage.nodes import divider, grid, span
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.compare.common import OWN_DATA, auc_tiles, current_panel, doubt_about_lead, highest_auc
from kviz.topics.compare.figures import curves_figure, measure_axis, small_surface
from kviz.topics.compare.guides import row_guide
from kviz.topics.compare.maths.standings import standings

LENGTH = 5
CARD_LINES = 200  # of a surface's grid, which is about one for each pixel of a card
LAM_RANGE = (1e-9, 1000.0)


class Range(NamedTuple):
    """A setting that the row can vary, and the two settings that hold its ends."""

    varied: Setting[float]
    start: Setting[float]
    end: Setting[float]


def _range(varied: Setting[float], usual: tuple[float, float]) -> Range:
    def one_end(label: str, default: float) -> Setting[float]:
        default = int(default) if isinstance(varied.default, int) else float(default)
        return replace(
            varied,
            name=f"row.{varied.name}_{label}",
            label=label,
            title=f"{label} {varied.label}",
            default=default,
            help=f"The value of {varied.label} at one end of the row.",
        )

    return Range(varied=varied, start=one_end("from", usual[0]), end=one_end("to", usual[1]))


def _ranges() -> dict[str, Range]:
    """By the name of the varied setting: the default kernel's, then the other kernels', then λ."""
    ranges: dict[str, Range] = {}
    for kernel in (KERNELS[shared.KERNEL.default], *KERNELS.values()):
        if flexibility := kernel.flexibility:
            ranges.setdefault(flexibility.setting.name, _range(flexibility.setting, flexibility.usual_range))
    return ranges | {LAM.name: _range(LAM, LAM_RANGE)}


RANGES = _ranges()
ALONG = Setting(
    "row.along",
    label="vary",
    default=next(iter(RANGES)),
    help="The setting that changes along the row.",
    options={name: found.varied.label for name, found in RANGES.items()},
)


def _values(settings: Settings) -> list[float]:
    varied, start, end = RANGES[settings[ALONG]]
    low, high = sorted([settings[start], settings[end]])
    return spaced_values(varied, low, high, LENGTH)


def _changes(number: float, settings: Settings) -> Changes:
    """The settings of one model of the row. They keep the current kernel if it has the varied setting."""
    varied = RANGES[settings[ALONG]].varied
    for kernel in (kernel_entry(settings), *KERNELS.values()):
        if kernel.flexibility and kernel.flexibility.setting.name == varied.name:
            return {varied.name: number, shared.KERNEL.name: kernel.name}
    return {varied.name: number}


def adopt(place: int, event: Event, settings: Settings, data: Data) -> Patch:
    if event.phase != "start":
        return Patch()
    return Patch(_changes(_values(settings)[place], settings))


def controls(settings: Settings, data: Data) -> list[Node]:
    chosen = RANGES[settings[ALONG]]
    along = [choice(ALONG), slider(chosen.start), slider(chosen.end)]
    return [
        simple_only(*along, divider()),
        experiment_controls.source_choice(settings, data),
        OWN_DATA,
        under_more(*experiment_controls.source_options(settings, data), divider()),
        experiment_controls.model_choice(),
        under_more(
            experiment_controls.kernel_choice(settings),
            *experiment_controls.model_options(settings),
            divider(),
            *along,
        ),
    ]


def guide(settings: Settings) -> Guide:
    varied = RANGES[settings[ALONG]].varied
    return row_guide(varied.title or varied.label)


def _card(place: int, experiment: Experiment, settings: Settings, *, title: str, changes: Changes) -> Panel:
    detail, in_use = settings[DETAIL], settings.has(changes)
    rankings = experiment.rankings
    figure = small_surface(
        experiment.points,
        experiment.surface,
        rankings["train"].scores,
        size=4 if detail else 9,
        most_lines=CARD_LINES,
        plane=f"adopt{place}",
    )
    words = "In use" if in_use else "Use this"
    if not experiment.model.converged_:
        words += " (not converged)"
    body = [
        auc_tiles(rankings, f"{{split}}_auc_{place}"),
        grid(1, button(words, Patch(changes), id=f"use.{place}", pressed=in_use)),
    ]
    alt = f"The surface with {title}, over the training points. Click to use this setting."
    tag = "" if detail else "training"
    return Panel(name=f"model{place}", title=title, figure=figure, body=body, tag=tag, alt=alt)


def _curves_panel(values: list[float], aucs: dict[str, list[float]], settings: Settings) -> Panel:
    varied = RANGES[settings[ALONG]].varied
    kernel = kernel_entry(settings.changed(_changes(values[0], settings)))
    figure = curves_figure(
        x=axis(varied.label, log=varied.log, ticks={number: f"{number:g}" for number in values}),
        values=values,
        y=measure_axis("AUC", *aucs.values()),
        training=aucs["train"],
        held=aucs.get("test"),
        held_name="test",
        current=settings[varied] if kernel is kernel_entry(settings) else None,
    )
    headline = [f"{kernel.title} kernel. The pictures above show training points."]
    alt = f"Training and test AUC against {varied.label}."
    return Panel(
        name="curves", title=f"AUC against {varied.label}", figure=figure, headline=headline, alt=alt
    )


def _summary(rankings: dict[str, dict[str, Ranking]], points: Points) -> list[Node]:
    """The sentences that name the best models. `rankings` are by split, then by the title of the model."""
    if len(rankings["train"]) == 1:
        return ["The row has only one model. Choose different values for “from” and “to”."]
    on_training = highest_auc(standings(rankings["train"], points.train), "train")
    if "test" not in rankings:
        return [*on_training, "There are no test points, so overfitting cannot be detected."]
    on_test = standings(rankings["test"], points.part("test"))
    return [
        *on_training,
        *highest_auc(on_test, "test"),
        doubt_about_lead(on_test),
        span("To choose a setting, use Grid search.", tone="muted"),
    ]


def build(settings: Settings, data: Data) -> Scene:
    points, values = two_class_points(settings, data), _values(settings)
    titles = [f"{RANGES[settings[ALONG]].varied.label} = {number:g}" for number in values]
    detail = settings[DETAIL]  # the simple screen fits only three models
    places = range(len(values)) if detail else sorted({0, len(values) // 2, len(values) - 1})
    row = {place: settings.changed(_changes(values[place], settings)) for place in places}
    heavy = is_heavy(*(run_seconds(points, each) for each in (settings, *row.values())))
    current = run_on(points, settings)
    cards = []
    rankings: dict[str, dict[str, Ranking]] = {split: {} for split in current.rankings}
    for place in places:
        changes = _changes(values[place], settings)
        experiment = run_on(points, row[place], heavy=heavy)
        cards.append(_card(place, experiment, settings, title=titles[place], changes=changes))
        for split, ranking in experiment.rankings.items():
            rankings[split][titles[place]] = ranking
    status = _summary(rankings, points)
    if not detail:
        names = " ".join(card.name for card in cards)
        return Scene(panels=cards, areas=(names,), columns="1fr " * len(cards), rows="auto", status=status)
    aucs = {split: [ranking.auc for ranking in named.values()] for split, named in rankings.items()}
    top = [card.name for card in cards] + ["."] * (LENGTH - len(cards))
    return Scene(
        panels=[*cards, _curves_panel(values, aucs, settings), current_panel(current)],
        areas=(" ".join(top), "curves curves curves surface surface"),
        columns="1fr " * LENGTH,
        rows="1fr 1fr",
        status=status,
    )


VIEW = View(
    name="compare.row",
    title="A row of settings",
    screens=Screen(build=build, controls=controls, guide=guide),
    example={"row.sigma_from": 0.09},  # so that the middle of the row is the Playground's first model
    settings=(ALONG, *(end for found in RANGES.values() for end in (found.start, found.end))),
    actions={f"adopt{place}": partial(adopt, place) for place in range(LENGTH)},
    shows_own_experiment=True,
)
