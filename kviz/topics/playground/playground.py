"""The Playground: one experiment, and every panel that follows its τ."""

from dataclasses import replace

from scipy.special import logit

from kviz.data.generators import GENERATORS
from kviz.experiment import settings as shared
from kviz.experiment.fit import Experiment, run_on
from kviz.experiment.setting_types import Changes, Settings, SettingValue
from kviz.experiment.sources import Points, load, missing_classes
from kviz.experiment.userdata import Data
from kviz.shared_panels import drawing_tools, experiment_controls, measures
from kviz.shared_panels.plane import class_marks
from kviz.shared_panels.surface import plane_panel, surface_panel
from kviz.shared_panels.upload_controls import file_upload
from kviz.stage.controls import button, threshold, toggle
from kviz.stage.guide import Guide
from kviz.stage.nodes import divider, equation, row, span, strong, text, tile, value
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
    first_step="Drag the threshold τ, and watch the mistakes.",
    explanation=[
        text("The model learns from the training points. It then gives every place x a score:"),
        equation(r"f(x) = \sum_n \alpha_n K(x_n, x) + b"),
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
    keywords="try draw sketch generate own points fit train SVM ridge degree M width σ λ decision boundary",
)
_RARE = {1e-6: "10⁻⁶", 1 - 1e-6: "1 − 10⁻⁶", 1e-12: "10⁻¹²", 1 - 1e-12: "1 − 10⁻¹²"}


def guide(settings: Settings) -> Guide:
    flexibility = shared.kernel_entry(settings).flexibility
    if flexibility is None:
        return GUIDE
    name = flexibility.setting.title or flexibility.setting.label
    return replace(GUIDE, first_step=f"Drag the {name}, then the threshold τ, and watch the mistakes.")


def controls(settings: Settings, data: Data) -> list[Node]:
    draw = drawing_tools.sketch_tools(settings) if settings[drawing_tools.TOOL] == "look" else []
    return [
        experiment_controls.source_choice(settings, data),
        simple_only(row(file_upload(), *draw)),
        under_more(*experiment_controls.source_options(settings, data, full=True, beside=draw), divider()),
        *experiment_controls.marked_model_controls(settings),
        under_more(divider(), experiment_controls.split_choice()),
        threshold(simple_only("The lowest score that is predicted ▲")),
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
    return drawing_tools.sketch_tools(settings) if settings[drawing_tools.TOOL] != "look" else []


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


def _counts_panel(experiment: Experiment, split: str, sweep: Sweep) -> Panel:
    def accuracy(name: str) -> Node:
        column = f"{name}_accuracy"
        number = value(sweep.at(column), metric=column, alias="accuracy" if name == split else None)
        return tile(f"{measures.SPLIT_TAG[name]} accuracy", number)

    return measures.counts_panel(measures.SPLIT_TAG[split], accuracies=[*map(accuracy, experiment.rankings)])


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
    panels = [
        surface,
        measures.roc_panel(ranking, tag),
        measures.pr_panel(ranking, tag),
        measures.pairs_panel(ranking, ids, tag),
        _counts_panel(experiment, split, sweep),
        measures.scores_panel(ranking, ids, sweep, tag, ticks, hollow=split == "test"),
    ]
    sentence, sweep = status(experiment, split, sweep, settings)
    return Scene(panels=panels, areas=AREAS, columns=COLUMNS, rows=ROWS, sweep=sweep, status=sentence)


VIEW = View(
    name="playground",
    title="Playground",
    screens=Screen(build=build, controls=controls, guide=guide),
    example=EXAMPLE,
    settings=drawing_tools.SKETCH_SETTINGS,
    actions={**drawing_tools.SKETCH_ACTIONS, **DEMONSTRATIONS.actions, "reset": reset},
    tools=tools,
    demonstrations=DEMONSTRATIONS.buttons,
    shows_own_experiment=True,
)
