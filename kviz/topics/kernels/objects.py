"""Beyond vectors: the same models on strings, trees and graphs, seen only through a Gram matrix."""

import numpy as np

from kviz.experiment import settings as shared
from kviz.experiment.catalogue import MODELS
from kviz.experiment.fit import make_model
from kviz.experiment.penalty import BIAS
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import model_entry
from kviz.experiment.userdata import Data
from kviz.kernels.base import take
from kviz.kernels.counting import SharedPart
from kviz.shared_panels import experiment_controls, measures
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.table_preview import short
from kviz.stage.controls import button, choice, editor, slider, threshold, toggle
from kviz.stage.nodes import divider, menu, row, span, strong, table, text, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import INK
from kviz.stage.sweep import sweep_of
from kviz.stage.traces import markers
from kviz.stage.view import View
from kviz.topics.kernels import guides
from kviz.topics.kernels.gram_figures import gram_figure
from kviz.topics.kernels.maths.object_tasks import KINDS, FittedTask, Task, fit_task, generate_task
from kviz.topics.kernels.objects_figures import object_figure

KIND = Setting(
    "objects.kind",
    label="",
    default="strings",
    help="The kind of object that is classified.",
    options={name: name for name in KINDS},
)
SIZES = {
    "strings": Setting(
        "objects.k",
        label="k",
        title="substring length k",
        default=4,
        help="The length of the substrings that are counted.",
        ends=("single letters", "long parts"),
        low=1,
        high=8,
    ),
    "trees": Setting(
        "objects.height",
        label="height",
        title="subtree height",
        default=2,
        help="Subtrees up to this height are counted. A single word has height 0.",
        ends=("single words", "large subtrees"),
        low=0,
        high=5,
    ),
    "graphs": Setting(
        "objects.rounds",
        label="rounds",
        title="rounds of neighbours",
        default=1,
        help="A part is a node with its neighbours, up to this many edges away.",
        ends=("single nodes", "large parts"),
        low=0,
        high=3,
    ),
}
FIRST = Setting(
    "objects.first",
    label="first line",
    default=1,
    help="The line number of the first object that is compared.",
    ends=("top of list", "end of list"),
    low=1,
    high=100_000,
)
SECOND = Setting(
    "objects.second",
    label="second line",
    default=21,
    help="The line number of the second object that is compared.",
    ends=FIRST.ends,
    low=1,
    high=100_000,
)
PART = Setting(
    "objects.part",
    label="part",
    default=1,
    help="The row of the shared part that is drawn darkest.",
    low=1,
    high=1000,
)
SLOTS = {name: f"kernels.{name}" for name in KINDS}
FORMS = {
    "strings": "The k-spectrum kernel counts pairs of equal substrings of length k. Write a string as it is.",
    "trees": "The subtree kernel counts pairs of equal subtrees: a node with all that is below it. "
    "Write a tree as (label child child), as in (S (NP this dog) (VP barks)).",
    "graphs": "The Weisfeiler–Lehman kernel counts pairs of nodes with equal labels and neighbours. "
    "The part 1: N(C O) is, in round 1, "
    "an N joined to a C and an O. Write a graph as paths, as in C1-C2-O3 C2-N4: letters are a node's label, "
    "and numbers tell nodes apart.",
}
PART_IDS = 1_000_000  # Parts are numbered from here, clear of the objects' line numbers.
MAX_LISTED = 60


def _task_text(settings: Settings, data: Data) -> str:
    kind = settings[KIND]
    edited = data.get(SLOTS[kind])
    return edited if isinstance(edited, str) else generate_task(kind, seed=settings[shared.SEED])


def _rule(settings: Settings, data: Data) -> str:
    """What tells the classes apart. It is not known once the user has edited the list."""
    kind = settings[KIND]
    is_generated = _task_text(settings, data) == generate_task(kind, seed=settings[shared.SEED])
    return KINDS[kind].rule if is_generated else ""


def controls(settings: Settings, data: Data) -> list[Node]:
    kind = settings[KIND]
    label = f"Each line: + or -, then a {KINDS[kind].noun}"
    generated = generate_task(kind, seed=settings[shared.SEED])
    rule = _rule(settings, data)
    last = max(_task_text(settings, data).rstrip().count("\n") + 1, 2)
    fresh = Patch(
        {shared.SEED.name: experiment_controls.next_seed(settings)},
        data={SLOTS[kind]: None},
        keeps_earlier=True,
    )
    how = "Each line is + or - (or +1 or -1), then one object. Every second object of a class is used for testing."
    chosen = model_entry(settings)
    # This tab shows no probabilities, so it lists a model that only adds Platt's sigmoid only while it is chosen.
    models = {name: entry.title for name, entry in MODELS.items() if not entry.uses_platt or entry is chosen}
    return [
        choice(KIND),
        slider(SIZES[kind]),
        simple_only(
            editor(SLOTS[kind], label, generated, lines=6), text(rule, tone="muted") if rule else None
        ),
        under_more(
            editor(SLOTS[kind], label, generated, lines=5),
            row(
                button("↻ New list", fresh, id="new_list", help="Replace the list with a new random one."),
                menu("Help", text(how), text(FORMS[kind]), id="help"),
            ),
        ),
        slider(FIRST, high=last),
        slider(SECOND, high=last),
        under_more(
            divider(),
            choice(shared.MODEL, models, label=""),
            experiment_controls.lam_slider(settings),
            None if chosen.has_own_bias else toggle(BIAS),
            threshold(),
        ),
    ]


def pick_pair(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({FIRST.name: event.ids[-1], SECOND.name: event.ids[0], PART.name: None})


def pick_part(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({PART.name: event.ids[0] - PART_IDS + 1})


def _object_panel(
    name: str, index: int, *, kind: str, task: Task, parts: list[SharedPart], chosen: int, zoom: float
) -> Panel:
    places = {
        PART_IDS + j: part.in_first if name == "first" else part.in_second for j, part in enumerate(parts)
    }
    figure = object_figure(kind, KINDS[kind].draw(task.objects[index]), places, PART_IDS + chosen, zoom=zoom)
    label = span("▲ positive", tone="positive") if task.y[index] == 1 else span("● negative", tone="negative")
    alt = f"{task.objects[index]}, with the parts that it shares with the other object filled in."
    tag = "test" if task.held_out[index] else "training"
    return Panel(
        name=name, title=f"Line {task.lines[index]}", figure=figure, headline=[label], tag=tag, alt=alt
    )


def _parts_panel(parts: list[SharedPart], chosen: int) -> Panel:
    rows = [
        [short(part.name, longest=26), f"{len(part.in_first)} × {len(part.in_second)}", str(part.matches)]
        for part in parts[:MAX_LISTED]
    ]
    if rest := parts[MAX_LISTED:]:
        rows.append([f"{len(rest)} others", "", str(sum(part.matches for part in rest))])
    ids = [PART_IDS + j for j in range(len(rows))]
    listing = table(["part", "counts", "= pairs"], rows, ids=ids, pick="part", marked=[chosen])
    headline = ["K = ", strong(value(sum(part.matches for part in parts), "d", metric="kernel"))]
    body = [listing if parts else text("These two have no part in common.", tone="muted")]
    return Panel(name="parts", title="Shared parts", body=body, headline=headline)


def _gram_panel(fitted: FittedTask, pair: list[int]) -> Panel:
    task, train, gram = fitted.task, fitted.train, fitted.gram
    down, across = (np.flatnonzero(train == index) + 0.5 for index in pair)
    chosen = []
    if len(down) and len(across):  # A held-out object has no cell.
        chosen.append(markers(across, down, INK, symbol="square-open", size=10, width=2))
    between = gram[~np.eye(len(gram), dtype=bool)]
    typical = between if between.any() else gram
    figure = gram_figure(
        gram, y=task.y[train], ids=task.lines[train], typical=typical, extra=chosen, pick="pair"
    )
    alt = "The kernel between every two training objects, sorted by class. Click a cell to draw its two objects."
    return Panel(
        name="gram", title="Gram matrix", figure=figure, headline=["click a cell"], tag="training", alt=alt
    )


def build(settings: Settings, data: Data) -> Scene:
    kind = settings[KIND]
    written = _task_text(settings, data)
    kernel = KINDS[kind].kernel(settings[SIZES[kind]])
    fitted = fit_task(kind, written, make_model(settings, kernel))
    task, ranking = fitted.task, fitted.ranking
    pair = [int(np.abs(task.lines - settings[setting]).argmin()) for setting in (FIRST, SECOND)]
    parts = sorted(
        kernel.shared_parts(*take(task.objects, np.array(pair))), key=lambda part: -len(part.in_first[0])
    )
    chosen = settings[PART] - 1 if settings[PART] <= len(parts) else 0
    sweep = sweep_of(ranking)
    zoom = 1 if settings[DETAIL] else 1.3
    panels = [
        _object_panel("first", pair[0], kind=kind, task=task, parts=parts, chosen=chosen, zoom=zoom),
        _object_panel("second", pair[1], kind=kind, task=task, parts=parts, chosen=chosen, zoom=zoom),
        _parts_panel(parts, chosen),
        _gram_panel(fitted, pair),
        measures.roc_panel(ranking, "test"),
        measures.counts_panel("test"),
        measures.scores_panel(ranking, task.lines[task.held_out], sweep, "test", hollow=True),
    ]
    matches = strong(value(sum(part.matches for part in parts), "d"))
    status = [
        simple_only(f"The kernel counts the pairs of equal parts in two {kind}: here K = ", matches, "."),
        under_more(_rule(settings, data) or f"These are your own {kind}."),
        " Using only K, the model gets an AUC of ",
        strong(value(ranking.auc)),
        f" on {len(ranking.scores)} test {kind}.",
    ]
    return Scene(
        panels=panels,
        areas=("first second parts", "gram roc counts", "scores scores scores"),
        columns="1.25fr 1.25fr 1fr",
        rows="1.15fr 1.4fr 6.4em",
        main_layout=PanelLayout(
            areas=("first parts", "second parts", "scores scores"), columns="1.8fr 1fr", rows="1fr 1fr 7em"
        ),
        sweep=sweep,
        status=not_converged(fitted.stop_reason) or status,
    )


VIEW = View(
    name="kernels.objects",
    title="Beyond vectors",
    screens=Screen(build=build, controls=controls, guide=guides.OBJECTS),
    uses_points=lambda settings: False,
    example={FIRST.name: 5, SECOND.name: 9},
    settings=(KIND, *SIZES.values(), FIRST, SECOND, PART),
    actions={"pair": pick_pair, "part": pick_part},
    slots=tuple(SLOTS.values()),
    shows_slot=lambda slot, settings: slot == SLOTS[settings[KIND]],
)
