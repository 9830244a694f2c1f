"""The Playground: one experiment, and every panel that follows its τ."""

from dataclasses import replace

from scipy.special import logit

from kviz.data.generators import GENERATORS
from kviz.experiment import settings as shared
from kviz.experiment.fit import Experiment, run_on
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Changes, Setting, Settings, SettingValue
from kviz.experiment.sources import Points, load, missing_classes
from kviz.experiment.uploads import POINTS_UPLOAD
from kviz.experiment.userdata import KEPT_PREFIX, Data
from kviz.shared_panels import drawing_tools, experiment_controls, measures
from kviz.shared_panels.plane import class_marks
from kviz.shared_panels.surface import plane_panel, surface_panel
from kviz.shared_panels.upload_controls import file_upload
from kviz.stage.controls import button, threshold, toggle
from kviz.stage.guide import Guide
from kviz.stage.nodes import card, divider, grid, row, span, strong, text, tile, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene, Sweep
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.sweep import sweep_of
from kviz.stage.view import View
from kviz.topics.playground.demonstrations import DEMONSTRATIONS
from kviz.topics.playground.status import status

AREAS = ("surface roc pr", "surface pairs counts", "scores scores scores")
COLUMNS, ROWS = "2.2fr 1fr 1.04fr", "1fr 1.1fr 7.4em"
# Few, noisy points: the ROC curve is clear of its corner, and a small σ or a high M visibly overfits.
EXAMPLE: dict[str, SettingValue] = {
    "n": 80,
    "n_test": 60,
    "noise": 0.35,
    "seed": 39,
    "sigma": 3.0,
    "lam": 0.01,
}
GUIDE = Guide(
    question="How well does this model classify new points?",
    first_step="Drag τ.",
    explanation=[
        text("The model learns from the training points. It then gives every place x a score:"),
        text("f(x) = Σₙ αₙ·K(xₙ, x) + b", tone="formula"),
        text(
            "The kernel K measures how similar x is to the training point xₙ. "
            "A point is predicted positive when its score is at least the threshold τ. "
            "The test points are new to the model, so they show how good it really is."
        ),
        text(
            strong("Decision surface. "),
            "The colour is the prediction, and the line is the boundary f = τ. "
            "Training points are filled, and test points are hollow. "
            "A red circle marks a false positive, and a red diamond marks a false negative.",
        ),
        text(
            strong("ROC and PR curves. "),
            "Each place on a curve is one value of τ. The dot is the present τ.",
        ),
        text(
            strong("Pairs. "),
            "Each cell pairs one positive with one negative. "
            "AUC is the share of pairs in which the positive has the higher score.",
        ),
        text(
            strong("Confusion matrix. "),
            "It counts the right and the wrong predictions. Point at a cell to see its points.",
        ),
        text(strong("Scores. "), "Every point stands at its score. Drag τ here, or along a curve."),
        text(
            strong("Best possible rule. "),
            "For generated data, kviz knows how likely each class is at every place. The best possible rule "
            "predicts the more likely class. kviz can also compute a model's accuracy on unlimited new points. "
            "The test accuracy is an estimate of that number, from a few points.",
        ),
    ],
    lesson="classifier",
)
_RARE = {1e-6: "10⁻⁶", 1 - 1e-6: "1 − 10⁻⁶", 1e-12: "10⁻¹²", 1 - 1e-12: "1 − 10⁻¹²"}
# Only the opening example sets it, so a link with settings never shows the welcome.
WELCOME = Setting("welcome", label="welcome", default=False, in_links=False)
_FIRST_STEP: Changes = {"lesson": "classifier", "step": 1}
_DISMISSED = f"{KEPT_PREFIX}welcomed"


def guide(settings: Settings) -> Guide:
    dragged = shared.kernel_entry(settings).dragged
    return replace(GUIDE, first_step=f"Drag {dragged}, then τ.") if dragged else GUIDE


def _overfitting_hint(settings: Settings) -> str:
    flexibility = shared.kernel_entry(settings).flexibility
    if flexibility is None:
        return "Choose another kernel, and watch the boundary change."
    side = "right" if flexibility.rises_with_setting else "left"
    return f"Drag {flexibility.setting.label} to the {side}, until it overfits."


def _welcome_card(settings: Settings, data: Data) -> Node:
    """What a newcomer sees first: what kviz is, three things to try, and the way to the lessons."""
    if not settings[WELCOME] or settings[PRESENT] or data.get(_DISMISSED):
        return None
    dismissed = {_DISMISSED: True}
    return card(
        text(strong("kviz shows how a classifier learns, and how we measure it.")),
        text(f"1. {_overfitting_hint(settings)}"),
        text("2. Drag τ, and watch the mistakes change."),
        text("3. Press Draw, and add your own points."),
        row(
            button(
                "Start the lessons",
                Patch(_FIRST_STEP, data=dismissed, replace=True, goto="lessons"),
                id="start_lessons",
                primary=True,
            ),
            button("Close", Patch(data=dismissed), id="close_welcome", help="Do not show this again"),
        ),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        simple_only(_welcome_card(settings, data)),
        experiment_controls.source_choice(settings, data),
        under_more(*experiment_controls.source_options(settings, data, full=True), divider()),
        *experiment_controls.marked_model_controls(settings),
        under_more(divider(), experiment_controls.split_choice()),
        threshold(),
        under_more(
            row(
                toggle(shared.PROBABILITY) if shared.model_entry(settings).gives_probabilities else None,
                button(
                    "Reset", "reset", help="Return every setting to its opening value. Your own data stays."
                ),
            )
        ),
    ]


def tools(settings: Settings, data: Data) -> list[Node]:
    """The demonstrations, an upload button and the drawing tools. An active tool takes the button's room."""
    has_room = settings[drawing_tools.TOOL] == "look"
    upload = file_upload() if has_room and not POINTS_UPLOAD.is_awaited(settings, data) else None
    return [*DEMONSTRATIONS.tools(settings, data), simple_only(upload), *drawing_tools.sketch_tools(settings)]


def reset(event: Event, settings: Settings, data: Data) -> Patch:
    restored = (
        *shared.GENERATOR_SETTINGS,
        shared.TEST_SHARE,
        *shared.MODEL_SETTINGS,
        *drawing_tools.SKETCH_SETTINGS,
    )
    changes: Changes = dict.fromkeys(setting.name for setting in restored)
    source = settings[shared.DATA]
    if source == "drawn":
        if drawing_tools.drawing_of(settings, data).came_from_a_table:  # it keeps the table's units
            changes[shared.STANDARDIZE.name] = True
    elif source != "file" or "file" not in data:
        changes[shared.DATA.name] = None
    return Patch(changes | EXAMPLE)


def experiment_sweep(experiment: Experiment, split: str) -> Sweep:
    """The shown split's measures at every τ, with "train_accuracy" and "test_accuracy" beside them."""
    rankings = experiment.rankings
    sweep = sweep_of(rankings[split], *(ranking for name, ranking in rankings.items() if name != split))
    return sweep.with_columns(
        {f"{name}_accuracy": sweep.column_of(ranking, "accuracy") for name, ranking in rankings.items()}
    )


def _probability_ticks(sweep: Sweep, a: float, b: float) -> dict[float, str]:
    """Round probabilities at their scores, leaving out those that would crowd the ones before."""
    ticks: dict[float, str] = {}
    for p in (0.5, 0.1, 0.9, 0.01, 0.99, 0.25, 0.75, 0.001, 0.999, 0.4, 0.6, 0.45, 0.55, 0.49, 0.51, *_RARE):
        score = float((logit(p) - b) / a)
        if all(abs(score - other) > 0.12 * sweep.range[1] for other in ticks):
            ticks[score] = _RARE.get(p, f"{p:g}")
    return ticks


def _unfitted(points: Points, problem: str, settings: Settings) -> Scene:
    """The scene for points of one class. The plane keeps its place, so that a stroke can go on."""
    handle = "move" if settings[drawing_tools.TOOL] == "move" else None
    marks = class_marks(points.train, points.ids("train"), handle=handle)
    panels = [
        plane_panel(points, marks, alt=problem, **drawing_tools.gestures(settings)),
        Panel(name="roc", title="Nothing to fit yet", body=[text(problem, tone="large")]),
        Panel(name="scores", title="Scores", body=[text("They appear when there is a model.", tone="muted")]),
    ]
    areas = ("surface roc roc", "surface roc roc", AREAS[-1])
    return Scene(panels=panels, areas=areas, columns=COLUMNS, rows=ROWS, status=[span(problem, tone="warn")])


def build(settings: Settings, data: Data) -> Scene:
    points = load(settings, data)
    if problem := missing_classes(points.train):
        return _unfitted(points, problem, settings)
    experiment, split = run_on(points, settings), points.shown(settings)
    ranking, ids, tag = experiment.rankings[split], points.ids(split), measures.SPLIT_TAG[split]
    sweep, ticks = experiment_sweep(experiment, split), None
    if settings[shared.PROBABILITY] and (link := experiment.sigmoid) and link.a > 0:
        sweep = replace(sweep, sigmoid=(link.a, link.b))
        ticks = _probability_ticks(sweep, link.a, link.b)
    surface = surface_panel(
        experiment,
        split,
        probability=ticks is not None,
        both=split == "test" or settings[shared.DATA] not in GENERATORS,
        handle="move" if settings[drawing_tools.TOOL] == "move" else None,
        **drawing_tools.gestures(settings),
    )
    accuracies = [
        tile(
            f"{measures.SPLIT_TAG[name]} accuracy",
            value(sweep.at(f"{name}_accuracy"), metric=f"{name}_accuracy"),
        )
        for name in experiment.rankings
    ]
    panels = [
        surface,
        measures.roc_panel(ranking, tag),
        measures.pr_panel(ranking, tag),
        measures.pairs_panel(ranking, ids, tag),
        measures.counts_panel(tag, grid(len(accuracies), *accuracies)),
        measures.scores_panel(ranking, ids, sweep, tag, ticks, hollow=split == "test"),
    ]
    sentence, sweep = status(experiment, split, sweep, settings)
    return Scene(panels=panels, areas=AREAS, columns=COLUMNS, rows=ROWS, sweep=sweep, status=sentence)


VIEW = View(
    name="playground",
    title="Playground",
    screens=Screen(build=build, controls=controls, guide=guide),
    example={**EXAMPLE, WELCOME.name: True},
    settings=(*drawing_tools.SKETCH_SETTINGS, WELCOME),
    actions={**drawing_tools.SKETCH_ACTIONS, **DEMONSTRATIONS.actions, "reset": reset},
    tools=tools,
    shows_own_experiment=True,
)
