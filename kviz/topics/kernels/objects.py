"""Beyond vectors: the same models on strings, trees and graphs, seen only through a Gram matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.fit import make_model
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.kernels.base import take
from kviz.kernels.counting import CountingKernel, SharedPart
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import experiment_controls, measures
from kviz.shared_panels.cautions import not_converged
from kviz.stage.controls import button, choice, editor, slider, threshold, toggle, undo
from kviz.stage.nodes import divider, more, row, span, strong, table, text, value
from kviz.stage.style import INK
from kviz.stage.sweep import sweep_of
from kviz.stage.traces import markers
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.kernels.gram_figures import gram_figure
from kviz.topics.kernels.maths.object_tasks import KINDS, Task, generate_task, read_task
from kviz.topics.kernels.objects_figures import object_figure

KIND = Setting("objects.kind", "", "strings", "What is classified.", options={name: name for name in KINDS})
SIZES = {
    "strings": Setting("objects.k", "k", 4, "The length of the substrings that are counted.", 1, 8),
    "trees": Setting(
        "objects.height", "height", 2, "The tallest subtrees that count. Words have height 0.", 0, 5
    ),
    "graphs": Setting("objects.rounds", "rounds", 1, "How many edges away each node looks.", 0, 3),
}
FIRST = Setting("objects.first", "left", 1, "The line of the object drawn on the left.", 1, 100_000)
SECOND = Setting("objects.second", "right", 21, "The line of the object drawn on the right.", 1, 100_000)
PART = Setting("objects.part", "part", 1, "The row of the shared part that is drawn solid.", 1, 1000)
SLOTS = {name: f"kernels.{name}" for name in KINDS}
FORMS = {
    "strings": "The k-spectrum kernel counts pairs of equal substrings of length k. Write a string as it is.",
    "trees": "The subtree kernel counts pairs of equal subtrees: a node with all that is below it. "
    "Write a tree as (label child child), as in (S (NP this dog) (VP barks)).",
    "graphs": "The Weisfeiler–Lehman kernel counts pairs of nodes that look alike. The part 1: N(C O) is, in round 1, "
    "an N joined to a C and an O. Write a graph as paths, as in C1-C2-O3 C2-N4: letters are a node's label, "
    "and numbers tell nodes apart.",
}
PART_IDS = 1_000_000  # Parts are numbered from here, clear of the objects' line numbers.
MAX_LISTED = 60


def _task_text(settings: Settings, data: Data) -> str:
    kind = settings[KIND.name]
    edited = data.get(SLOTS[kind])
    return edited if isinstance(edited, str) else generate_task(kind, seed=settings["seed"])


def controls(settings: Settings, data: Data) -> list[Node]:
    kind = settings[KIND.name]
    lines = max(_task_text(settings, data).rstrip().count("\n") + 1, 2)
    fresh = Patch({"seed": experiment_controls.next_seed(settings)}, {SLOTS[kind]: None}, checkpoint=True)
    how = "Each line is + or -, then one object. Every second object of a class is held out for testing."
    models = {
        name: title for name, title in shared.MODELS.items() if name != "platt" or settings["model"] == name
    }
    return [
        choice(KIND),
        slider(SIZES[kind]),
        editor(
            SLOTS[kind], "The task: one on each line", generate_task(kind, seed=settings["seed"]), lines=11
        ),
        row(
            button("↻ New", fresh, help="Generate a new task."),
            undo(),
            more("Help", text(how), text(FORMS[kind])),
        ),
        slider(FIRST, high=lines),
        slider(SECOND, high=lines),
        divider(),
        choice(shared.MODEL, models, label=""),
        experiment_controls.lam_slider(settings),
        toggle(shared.BIAS) if settings["model"] in ("ridge", "klr") else None,
        threshold(),
    ]


def pick_pair(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({FIRST.name: event.ids[-1], SECOND.name: event.ids[0], PART.name: None})


def pick_part(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({PART.name: event.ids[0] - PART_IDS + 1})


@dataclass(frozen=True)
class Fitted:
    task: Task
    train: Vector  # the rows of the task that are fitted, positives first
    gram: Matrix
    ranking: Ranking  # of the held-out objects
    stop_reason: str | None


@cached
def _fit(kind: str, written: str, model: Any) -> Fitted:
    task = read_task(kind, written)
    train, test = np.flatnonzero(~task.held_out), np.flatnonzero(task.held_out)
    train = train[np.argsort(-task.y[train], kind="stable")]
    objects = take(task.objects, train)
    gram = model.kernel(objects, objects)
    if not gram.any():
        raise KvizError("Every training string is shorter than k, so none has any parts. Lower k.")
    scores = model.fit(objects, task.y[train]).decision_function(take(task.objects, test))
    return Fitted(task, train, gram, Ranking(task.y[test], scores), model.stop_reason_)


def _object_panel(
    name: str, kind: str, task: Task, index: int, parts: list[SharedPart], chosen: int
) -> Panel:
    places = {
        PART_IDS + j: part.in_first if name == "first" else part.in_second for j, part in enumerate(parts)
    }
    figure = object_figure(kind, KINDS[kind].draw(task.objects[index]), places, PART_IDS + chosen)
    label = span("▲ positive", tone="positive") if task.y[index] == 1 else span("● negative", tone="negative")
    alt = f"{task.objects[index]}, with the parts that it shares with the other object filled in."
    tag = "test" if task.held_out[index] else "training"
    return Panel(name, f"Line {task.lines[index]}", figure, headline=[label], tag=tag, alt=alt)


def _shortened(name: str) -> str:
    return name if len(name) <= 26 else name[:25] + "…"


def _parts_panel(parts: list[SharedPart], chosen: int) -> Panel:
    rows = [
        [_shortened(part.name), f"{len(part.in_first)} × {len(part.in_second)}", str(part.matches)]
        for part in parts[:MAX_LISTED]
    ]
    if rest := parts[MAX_LISTED:]:
        rows.append([f"{len(rest)} others", "", str(sum(part.matches for part in rest))])
    ids = [PART_IDS + j for j in range(len(rows))]
    listing = table(["click a part", "counts", "pairs"], rows, ids=ids, pick="part", marked=[chosen])
    headline = ["K = ", strong(value(sum(part.matches for part in parts), "d", "kernel"))]
    body = [listing if parts else text("These two have no part in common.", tone="muted")]
    return Panel("parts", "Shared parts", body=body, headline=headline)


def _gram_panel(fitted: Fitted, pair: list[int]) -> Panel:
    train, gram = fitted.train, fitted.gram
    down, across = (np.flatnonzero(train == index) + 0.5 for index in pair)
    chosen = [markers(across, down, INK, "square-open", 10, width=2)] if len(down) and len(across) else []
    between = gram[~np.eye(len(gram), dtype=bool)]
    typical = between if between.any() else gram
    figure = gram_figure(gram, fitted.task.y[train], fitted.task.lines[train], typical, *chosen, pick="pair")
    alt = "The kernel between every two training objects, sorted by class. Click a cell to draw its two objects."
    return Panel("gram", "Gram matrix", figure, headline=["click a cell"], tag="training", alt=alt)


def _reading(fitted: Fitted, rule: str) -> list[Node]:
    if fitted.stop_reason:
        return not_converged(fitted.stop_reason)
    seen = f" From the Gram matrix alone, the model ranks {len(fitted.ranking.scores)} unseen ones with AUC "
    return [rule, seen, strong(value(fitted.ranking.auc)), "."]


def build(settings: Settings, data: Data) -> Scene:
    kind, written = settings[KIND.name], _task_text(settings, data)
    kernel: CountingKernel = KINDS[kind].kernel(settings[SIZES[kind].name])
    fitted = _fit(kind, written, make_model({**settings, "kernel": "linear"}).set_params(kernel=kernel))
    task, ranking = fitted.task, fitted.ranking
    pair = [int(np.abs(task.lines - settings[setting.name]).argmin()) for setting in (FIRST, SECOND)]
    parts = sorted(
        kernel.shared_parts(*take(task.objects, np.array(pair))), key=lambda part: -len(part.in_first[0])
    )
    chosen = settings[PART.name] - 1 if settings[PART.name] <= len(parts) else 0
    sweep = sweep_of(ranking)
    panels = [
        _object_panel("first", kind, task, pair[0], parts, chosen),
        _object_panel("second", kind, task, pair[1], parts, chosen),
        _parts_panel(parts, chosen),
        _gram_panel(fitted, pair),
        measures.roc_panel(ranking, "test"),
        measures.counts_panel("test"),
        measures.scores_panel(ranking, task.lines[task.held_out], sweep, "test"),
    ]
    generated = written == generate_task(kind, seed=settings["seed"])
    status = _reading(fitted, KINDS[kind].rule if generated else f"Your own {kind}.")
    areas = ("first second parts", "gram roc counts", "scores scores scores")
    return Scene(panels, areas, "1.25fr 1.25fr 1fr", "1fr 1.15fr 6.4em", sweep, status)


VIEW = View(
    "kernels.objects",
    "Beyond vectors",
    build,
    controls,
    (KIND, *SIZES.values(), FIRST, SECOND, PART),
    {"pair": pick_pair, "part": pick_part},
    tuple(SLOTS.values()),
)
