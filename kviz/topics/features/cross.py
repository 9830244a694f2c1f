"""Cross terms: xᵀWx with a full W and with a factorization machine, on the plane or on a planted problem."""

import numpy as np

from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.diagnosis import Verdict, is_clear
from kviz.experiment.evidence import auc_gain
from kviz.experiment.fit import two_class_points
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.diagnosis import Advice
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import divider, grid, span, strong, text, tile, value
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.protocol.nodes import ColourTone
from kviz.stage.view import View
from kviz.topics.features import boundary, planted
from kviz.topics.features.boundary import CIRCLES, XOR, Classifier
from kviz.topics.features.maths.chosen_features import formula
from kviz.topics.features.maths.cross_terms import Quadratic, fit_factorized, fit_full
from kviz.topics.features.planted import LAM, RANK
from kviz.topics.features.verdicts import verdict_sentence

PROBLEM = Setting(
    "fm.problem",
    label="",
    default="plane",
    help="The points on the plane, or a generated problem whose W is known.",
    options={"plane": "2-D data", "planted": "low-rank truth"},
)
FORM = Setting(
    "fm.form",
    label="form",
    default="usual",
    help="Bare is xᵀWx alone. Usual adds a bias and linear terms.",
    options={"bare": "bare", "usual": "usual"},
)
SETTINGS = (PROBLEM, FORM, *planted.SETTINGS)
ADVICE = Advice(simpler="a larger λ", more_flexible="a smaller λ, or data with a quadratic boundary")
_PLANTED: dict[str, SettingValue] = {PROBLEM.name: "planted"}
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        title="One cross term solves XOR", watch="Both models put their weight on x₁x₂.", settings=XOR
    ),
    Demonstration(
        title="The bare machine cannot classify",
        watch="xᵀUUᵀx is never negative.",
        settings=XOR | {FORM.name: "bare"},
    ),
    Demonstration(
        title="Circles need the diagonal", watch="The usual machine drops the squares.", settings=CIRCLES
    ),
    Demonstration(
        title="Few parameters need few points",
        watch="With D = 50, rank 2 finds W long before a full W does.",
        settings=_PLANTED | {planted.INPUTS.name: 50, planted.N.name: 400},
    ),
    Demonstration(
        title="Too low a rank",
        watch="Raise k to the true rank, and the error falls to the noise.",
        settings=_PLANTED | {planted.TRUE_RANK.name: 3, RANK.name: 1, planted.N.name: 300},
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    if settings[PROBLEM] == "planted":
        return [choice(PROBLEM), divider(), *planted.controls()]
    form = "f = b + ⟨w, x⟩ + xᵀWx" if settings[FORM] == "usual" else "f = xᵀWx = Trace(Wᵀxxᵀ)"
    return [
        choice(PROBLEM),
        divider(),
        *experiment_controls.data_controls(settings, data),
        divider(),
        choice(FORM),
        text(form, tone="formula"),
        slider(RANK),
        slider(LAM),
        toggle(shared.STANDARDIZE),
        experiment_controls.split_choice(),
    ]


def _sign_tone(number: float) -> ColourTone | None:
    if number > 0:
        return "positive"
    return "negative" if number < 0 else None


def _weights_panel(name: str, title: str, classifier: Classifier, model: Quadratic) -> Panel:
    W = np.where(np.abs(model.W) > 1e-9 * np.abs(model.w).max(), model.W, 0.0)  # the rest is rounding

    def entry(i: int, j: int) -> Node:
        number = float(W[i, j])
        label = f"x{'₁₂'[i]}x{'₁₂'[j]}"
        return tile(label, value(number, ".3g", metric=f"{name}_w{i + 1}{j + 1}"), tone=_sign_tone(number))

    weights = [*model.w, W[0, 0], W[1, 1], 2 * W[0, 1]]
    terms = {label: w for label, w in zip(("x₁", "x₂", "x₁²", "x₂²", "x₁x₂"), weights, strict=True) if w}
    words = grid(
        1,
        text(formula(list(terms.values()), list(terms), model.b), tone="formula"),
        text(*classifier.accuracies(f"{name}_")),
    )
    body = grid("11em 1fr", grid(2, *(entry(i, j) for i in (0, 1) for j in (0, 1))), words)
    count = [strong(value(model.parameters, "d", metric=f"{name}_parameters")), " parameters"]
    return Panel(name=f"{name}_w", title=title, body=[body], headline=count)


def _status(full: Classifier, machine: Classifier, usual: bool) -> list[Node]:
    if doubt := boundary.caution(full) or boundary.caution(machine):
        return doubt
    if not usual:
        return [
            span("The bare machine cannot classify: ", tone="warn"),
            "xᵀUUᵀx = ‖Uᵀx‖² is never negative, so every point is called positive.",
        ]
    split = "test" if "test" in full.rankings else "train"
    with_squares, without = full.rankings[split], machine.rankings[split]
    if full.judgement.verdict is not Verdict.NO_PATTERN and is_clear(auc_gain(with_squares, over=without)):
        return [
            span("The squares help on these points: ", tone="warn"),
            f"{SPLIT_TAG[split]} AUC is {with_squares.auc:.2f} with the full W, and {without.auc:.2f} with the "
            "factorization machine, which has no x₁² or x₂².",
        ]
    many_inputs = button("Try many inputs", Patch(_PLANTED))
    if full.judgement.is_poor:
        return [
            *verdict_sentence(full, ["with the full W, ", *full.accuracy_sentence("full_")], ADVICE),
            " ",
            many_inputs,
        ]
    return ["With D = 2 there is only one cross term, so k = 1 is enough. ", many_inputs]


def build(settings: Settings, data: Data) -> Scene:
    if settings[PROBLEM] == "planted":
        return planted.build(settings)
    points = two_class_points(settings, data)
    X, y = points.inputs(points.train.X), points.train.y.astype(float)
    split = points.shown(settings)
    rank = settings[RANK]
    usual = settings[FORM] == "usual"
    free = cached(fit_full)(X, y, lam=settings[LAM], usual=usual)
    factorized = cached(fit_factorized)(X, y, rank=rank, lam=settings[LAM], usual=usual)
    full, machine = Classifier(points, free), Classifier(points, factorized)
    machine_title = "W = UUᵀ without its diagonal" if usual else "W = UUᵀ"
    return Scene(
        panels=[
            full.panel(name="full", title="Full W", split=split),
            machine.panel(name="machine", title=f"Factorization machine, k = {rank}", split=split),
            _weights_panel("full", "W, every entry free", full, free),
            _weights_panel("machine", machine_title, machine, factorized),
        ],
        areas=("full machine", "full_w machine_w"),
        columns="1fr 1fr",
        rows="1fr 8.6em",
        status=_status(full, machine, usual),
    )


VIEW = View(
    name="features.cross",
    title="Cross terms",
    build=build,
    controls=controls,
    settings=SETTINGS,
    actions=DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
