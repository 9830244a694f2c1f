"""Trees, a forest, boosting and a neural network, beside the kernel models on the same split."""

from collections.abc import Iterable
from dataclasses import replace

from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.catalogue import MODELS
from kviz.experiment.cost import fit_seconds, is_heavy, is_large
from kviz.experiment.fit import make_kernel, make_model, sizes_of, two_class_points
from kviz.experiment.penalty import BIAS
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.kernels.validity import check_kernel
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.surface import data_notes
from kviz.stage.controls import slider, toggle
from kviz.stage.guide import Guide
from kviz.stage.nodes import divider, grid, row, span, table, value
from kviz.stage.protocol import Figure, Node, Panel, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.compare.common import OWN_DATA, auc_tiles, doubt_about_lead, highest_auc
from kviz.topics.compare.figures import overlaid_pr, overlaid_roc, small_surface
from kviz.topics.compare.guides import others_guide
from kviz.topics.compare.maths import rivals
from kviz.topics.compare.maths.rivals import Trial
from kviz.topics.compare.maths.standings import Standings, standings
from kviz.topics.compare.rival_settings import RIVAL, RIVAL_SETTINGS, RIVALS

# Platt's sigmoid leaves the scores as they are, so a model that adds it would only repeat another.
KERNEL_MODELS = {name: entry for name, entry in MODELS.items() if not entry.uses_platt}
TITLES = {name: entry.title for name, entry in KERNEL_MODELS.items()}
TITLES |= {name: entry.title for name, entry in RIVALS.items()}
ZOOM = Setting(
    "others.zoom",
    label="zoom in on the curves",
    default=True,
    help="Show only the corner where good models differ.",
)
# Each surface spans this many narrow columns, so that the panels under them can share the same grid.
SPAN = 4


def controls(settings: Settings, data: Data) -> list[Node]:
    choices = [
        experiment_controls.preset_button(rival.full_title, {RIVAL.name: name}, settings, id=f"rival.{name}")
        for name, rival in RIVALS.items()
    ]
    return [
        experiment_controls.source_choice(settings, data),
        OWN_DATA,
        simple_only(
            experiment_controls.flexibility_control(settings),
            divider(),
            grid(2, *choices),
            *map(slider, RIVALS[settings[RIVAL]].settings),
        ),
        under_more(
            *experiment_controls.source_options(settings, data),
            divider(),
            *experiment_controls.kernel_controls(settings, formula=False),
            experiment_controls.lam_slider(settings, svm=True),
            row(toggle(BIAS), toggle(shared.STANDARDIZE)),
            divider(),
            *map(slider, RIVAL_SETTINGS),
            divider(),
            experiment_controls.split_choice(),
            toggle(ZOOM),
        ),
    ]


def guide(settings: Settings) -> Guide:
    if settings[DETAIL]:
        return others_guide(
            "How do kernel models compare with trees and a neural network?", "Try other data."
        )
    rival = RIVALS[settings[RIVAL]]
    return others_guide(
        f"How does your kernel model differ from the {rival.full_title}?",
        "Drag a slider, or choose another model.",
    )


def trials(
    points: Points, settings: Settings, *, kernel_models: Iterable[str], others: Iterable[str]
) -> dict[str, Trial]:
    """The trial of each named model. All are started before any is waited for."""
    if kernel_entry(settings).is_typed:
        jobs.result(check_kernel, make_kernel(settings), points.inputs(points.train.X))
    sizes = sizes_of(points)
    models = {name: make_model(settings.changed({shared.MODEL.name: name})) for name in kernel_models}
    heavy = is_heavy(*(fit_seconds(model, *sizes) for model in models.values()))
    bare = replace(points)  # a copy, because cached properties would change the key of the job
    found = {name: jobs.watch(rivals.trial, model, bare, heavy=heavy) for name, model in models.items()}
    for name in others:
        rival = RIVALS[name]
        found[name] = jobs.watch(
            rivals.trial, rival.make(settings), bare, heavy=is_large(*sizes) or not rival.is_quick
        )
    if not all(progress.done for progress in found.values()):
        raise jobs.Pending
    return {name: progress.value for name, progress in found.items()}


def _curves_panel(name: str, figure: Figure, is_zoomed: bool, *, tag: str) -> Panel:
    headline = ["zoomed"] if is_zoomed else []
    alt = f"The {name} curves of all the models."
    return Panel(
        name=name.lower(), title=f"{name} curves", figure=figure, headline=headline, tag=tag, alt=alt
    )


def _table(found: dict[str, Trial], split: str, leaders: list[str]) -> Node:
    splits = list(next(iter(found.values())).rankings)
    rows = []
    for name, trial in found.items():
        shown = trial.rankings[split]
        rows.append(
            [
                span(TITLES[name], None if trial.converged else span(" (not converged)", tone="warn")),
                *(value(trial.rankings[part].auc, metric=f"{name}_{part}_auc") for part in splits),
                value(shown.average_precision, metric=f"{name}_ap"),
                value(shown.at(0).accuracy, metric=f"{name}_accuracy"),
                span(value(1000 * trial.seconds, ".1f", metric=f"{name}_ms"), " ms"),
            ]
        )
    tag = SPLIT_TAG[split]
    aucs = [f"{SPLIT_TAG[part]} AUC" for part in splits]
    header = ["model", *aucs, f"{tag} AP", f"{tag} accuracy", "fit time"]
    return table(header, rows, marked=[place for place, name in enumerate(found) if TITLES[name] in leaders])


def _areas() -> list[str]:
    top = [name for name in TITLES for _ in range(SPAN)]
    curve = len(top) * 2 // 7
    bottom = ["table"] * (len(top) - 2 * curve) + ["roc"] * curve + ["pr"] * curve
    return [" ".join(top), " ".join(bottom)]


def _ranking_sentences(places: Standings, split: str) -> list[Node]:
    doubt = doubt_about_lead(places) if split == "test" else "A high training AUC can come from overfitting. "
    return [*highest_auc(places, split), doubt]


def _simple_scene(points: Points, settings: Settings) -> Scene:
    """The user's own model beside one other."""
    own, other = settings[shared.MODEL], settings[RIVAL]
    found = trials(points, settings, kernel_models=[own], others=[other])
    titles = {own: "your kernel model", other: f"the {RIVALS[other].full_title}"}
    notes = {own: [experiment_controls.describe(settings), "  ", *data_notes(points, "train")], other: []}
    panels = [
        Panel(
            name=name,
            title="Your kernel model" if name == own else RIVALS[other].full_title.capitalize(),
            figure=small_surface(points, trial.surface, trial.rankings["train"].scores, size=9),
            headline=[None if trial.converged else span("not converged  ", tone="warn"), *notes[name]],
            body=[auc_tiles(trial.rankings, f"{name}_{{split}}_auc")],
            tag="training",
            alt=f"The shaded scores and the boundary of {titles[name]}, over the training points.",
        )
        for name, trial in found.items()
    ]
    split = points.shown(settings)
    places = standings(
        {titles[name]: trial.rankings[split] for name, trial in found.items()}, points.part(split)
    )
    shape = f"The boundary of {titles[other]} {RIVALS[other].boundary}. "
    status = [shape, *_ranking_sentences(places, split)]
    return Scene(panels=panels, areas=(f"{own} {other}",), columns="1fr 1fr", status=status)


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    if not settings[DETAIL]:  # two fits, where the full screen needs one for every model
        return _simple_scene(points, settings)
    found = trials(points, settings, kernel_models=KERNEL_MODELS, others=RIVALS)
    split = points.shown(settings)
    tag = SPLIT_TAG[split]
    rankings = {TITLES[name]: trial.rankings[split] for name, trial in found.items()}
    surfaces = [
        Panel(
            name=name,
            title=TITLES[name],
            figure=small_surface(points, trial.surface, trial.rankings["train"].scores),
            alt=f"The shaded scores and the boundary of the {TITLES[name]}, over the training points.",
        )
        for name, trial in found.items()
    ]
    places = standings(rankings, points.part(split))
    headline = ["The pictures above show training points. ", *data_notes(points, "train")]
    results = Panel(
        name="table", title="Results", body=[_table(found, split, places.leaders)], headline=headline
    )
    roc = _curves_panel("ROC", *overlaid_roc(rankings, settings[ZOOM]), tag=tag)
    pr = _curves_panel("PR", *overlaid_pr(rankings, settings[ZOOM]), tag=tag)
    return Scene(
        panels=[*surfaces, results, roc, pr],
        areas=_areas(),
        columns="1fr " * (SPAN * len(TITLES)),
        rows="1fr 1.6fr",
        status=_ranking_sentences(places, split),
    )


VIEW = View(
    name="compare.others",
    title="Other models",
    screens=Screen(build=build, controls=controls, guide=guide),
    settings=(*RIVAL_SETTINGS, RIVAL, ZOOM),
    shows_own_experiment=True,
)
