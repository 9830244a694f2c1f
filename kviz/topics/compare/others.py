"""Trees, a forest, boosting and a neural network, beside the kernel models on the same split."""

from dataclasses import replace
from typing import Any

from kviz.experiment import jobs
from kviz.experiment import settings as shared
from kviz.experiment.fit import HEAVY_POINTS, HEAVY_TEST_POINTS, make_kernel, make_model, two_class_points
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.kernels.validity import check_kernel
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.surface import data_notes
from kviz.stage.controls import slider, toggle
from kviz.stage.nodes import divider, row, span, strong, table, value
from kviz.stage.view import Node, Panel, Scene, View
from kviz.topics.compare.figures import overlaid_pr, overlaid_roc, small_surface
from kviz.topics.compare.maths import rivals
from kviz.topics.compare.maths.rivals import Trial

# Each rival's name on screen, its maker, and the settings that are the maker's arguments.
RIVALS: dict[str, tuple[str, Any, list[Setting]]] = {
    "tree": (
        "tree",
        rivals.tree,
        [Setting("tree.depth", "tree depth", 4, "Questions in a row, at most.", 1, 20)],
    ),
    "forest": (
        "forest",
        rivals.forest,
        [
            Setting("forest.trees", "forest size", 50, "The number of trees that vote.", 1, 200, log=True),
        ],
    ),
    "boosted": (
        "boosted trees",
        rivals.boosted,
        [
            Setting(
                "boost.rounds", "boost rounds", 50, "Trees added, each to mend the rest.", 1, 300, log=True
            ),
            Setting("boost.depth", "boost depth", 2, "The depth of each boosted tree.", 1, 6),
        ],
    ),
    "network": (
        "neural network",
        rivals.network,
        [
            Setting("net.units", "net units", 8, "The number of tanh units in the hidden layer.", 1, 50),
            Setting(
                "net.decay",
                "net decay",
                0.1,
                "Weight decay: the penalty on squared weights.",
                1e-4,
                100,
                log=True,
            ),
        ],
    ),
}
KERNEL_MODELS = ("ridge", "svm", "klr")
TITLES = {name: shared.MODELS[name] for name in KERNEL_MODELS} | {name: r[0] for name, r in RIVALS.items()}
OWN = [setting for _, _, settings in RIVALS.values() for setting in settings]
ZOOM = Setting("others.zoom", "zoom in on the curves' corners", True, "Good models differ only there.")
_KERNEL_ROW = "".join(f"{name} " * 4 for name in KERNEL_MODELS)
_RIVAL_ROW = "".join(f"{name} " * 3 for name in RIVALS)
AREAS = (f"{_KERNEL_ROW}roc", f"{_RIVAL_ROW}roc", f"{_RIVAL_ROW}pr", f"{'table ' * 12}pr")


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *experiment_controls.data_controls(settings, data),
        divider(),
        *experiment_controls.kernel_controls(settings, formula=False),
        experiment_controls.lam_slider(settings, svm=True),
        row(toggle(shared.BIAS), toggle(shared.STANDARDIZE)),
        divider(),
        *map(slider, OWN),
        divider(),
        experiment_controls.split_choice(),
        toggle(ZOOM),
    ]


def trials(points: Points, settings: Settings) -> dict[str, Trial]:
    """Every model's trial. All are started before any is waited for."""
    typed = settings["kernel"] == "formula"
    if typed:
        jobs.result(check_kernel, make_kernel(settings), points.inputs(points.train.X))
    models = {name: make_model({**settings, "model": name}) for name in KERNEL_MODELS}
    models |= {name: make(*(settings[s.name] for s in own)) for name, (_, make, own) in RIVALS.items()}
    large = len(points.train.y) > HEAVY_POINTS or len(points.part("test").y) > HEAVY_TEST_POINTS
    quick = () if large else ("tree",) if typed else ("tree", *KERNEL_MODELS)
    # A copy of the points has none of their cached properties, which would change the job's key.
    found = {
        name: jobs.watch(rivals.trial, m, replace(points), heavy=name not in quick)
        for name, m in models.items()
    }
    if not all(progress.done for progress in found.values()):
        raise jobs.Pending
    return {name: progress.value for name, progress in found.items()}


def _curve_panels(rankings: dict[str, Ranking], tag: str, zoom: bool) -> list[Panel]:
    named = {TITLES[name]: ranking for name, ranking in rankings.items()}
    panels = []
    for name, draw in (("ROC", overlaid_roc), ("PR", overlaid_pr)):
        figure, zoomed = draw(named, zoom)
        alt = f"The {name} curves of all the models."
        panels.append(Panel(name.lower(), name, figure, headline=["zoomed" * zoomed], tag=tag, alt=alt))
    return panels


def _table(found: dict[str, Trial], split: str, best: str) -> Node:
    splits, rows = list(found[best].rankings), []
    for name, trial in found.items():
        shown = trial.rankings[split]
        rows.append(
            [
                span(TITLES[name], None if trial.converged else span(" (not converged)", tone="warn")),
                *(value(trial.rankings[part].auc, metric=f"{name}_{part}_auc") for part in splits),
                value(shown.average_precision, metric=f"{name}_ap"),
                value(shown.at(0).accuracy, metric=f"{name}_accuracy"),
                span(value(1000 * trial.seconds, ".1f", f"{name}_ms"), " ms"),
            ]
        )
    tag = SPLIT_TAG[split]
    header = [
        "model",
        *(f"{SPLIT_TAG[part]} AUC" for part in splits),
        f"{tag} AP",
        f"{tag} accuracy",
        "fit time",
    ]
    return table(header, rows, marked=[list(found).index(best)])


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    found, split = trials(points, settings), points.shown(settings)
    rankings, tag = {name: trial.rankings[split] for name, trial in found.items()}, SPLIT_TAG[split]
    surfaces = [
        Panel(
            name,
            TITLES[name],
            small_surface(points, trial.surface, trial.rankings["train"].scores),
            alt=f"The shaded scores and the boundary of the {TITLES[name]}, over the training points.",
        )
        for name, trial in found.items()
    ]
    worst, *_, best = sorted(rankings, key=lambda name: rankings[name].auc)
    headline = ["The surfaces show training points. ", *data_notes(points, "train")]
    results = Panel("table", "Results", body=[_table(found, split, best)], headline=headline)
    status = [
        f"The {tag} AUC runs from {rankings[worst].auc:.3f} ({TITLES[worst]}) to ",
        strong(f"{rankings[best].auc:.3f} ({TITLES[best]})"),
        ". ",
        span("Trees cut along the axes; kernels and the network can bend smoothly.", tone="muted"),
    ]
    panels = [*surfaces, results, *_curve_panels(rankings, tag, settings[ZOOM.name])]
    return Scene(panels, AREAS, "1fr " * 12 + "5.6fr", "1fr 0.68fr 0.28fr 1.27fr", status=status)


VIEW = View("compare.others", "Other models", build, controls, (*OWN, ZOOM))
