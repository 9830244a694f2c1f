"""Cross terms: xᵀWx with a full W and with a factorization machine, on the plane or on a planted problem."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Matrix
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.evidence import auc_gain, auc_of
from kviz.experiment.fit import two_class_points
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.userdata import Data
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.fit_sentences import Advice
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import divider, equation, grid, math, span, strong, text, tile, value
from kviz.stage.protocol import Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.protocol.nodes import ColourTone
from kviz.stage.screen import Screen, Stages, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.features import boundary, guides, planted
from kviz.topics.features.boundary import CIRCLES, FEW_CIRCLES, XOR, Classifier, verdict_sentence
from kviz.topics.features.formulas import fitted_formula
from kviz.topics.features.maths.cross_terms import Quadratic, fit_factorized, fit_full
from kviz.topics.features.planted import LAM, PROBLEM, RANK

FORM = Setting(
    "fm.form",
    label="form",
    default="usual",
    help="The usual form adds a bias and linear terms to xᵀWx.",
    options={"bare": "xᵀWx only", "usual": "usual"},
)
FORMULAS = {
    "bare": r"f = x^\top W x = \text{Trace}(W^\top x x^\top)",
    "usual": r"f = b + \langle w, x \rangle + x^\top W x",
}
SETTINGS = (PROBLEM, FORM, *planted.SETTINGS)
NOTICEABLE_AUC = 0.02  # a smaller difference is not worth a word
ADVICE = Advice(simpler="a larger λ", more_flexible="a smaller λ, or data with a quadratic boundary")
_PLANTED: dict[str, SettingValue] = {PROBLEM.name: "planted"}
_FEW_XOR = FEW_CIRCLES | {"data": "xor"}  # what "two inputs" shows
EXAMPLE = _PLANTED | {planted.N.name: 100} | _FEW_XOR
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="xor",
        title="One cross term separates XOR",
        watch="Both models give x₁x₂ the largest weight.",
        settings=XOR,
    ),
    Demonstration(
        id="bare",
        title="xᵀUUᵀx alone cannot classify",
        watch="It is never negative, so every point is predicted positive.",
        settings=XOR | {FORM.name: "bare"},
    ),
    Demonstration(
        id="circles",
        title="Circles need the squares",
        watch="The usual factorization machine has no x₁² or x₂², so it fails here.",
        settings=CIRCLES,
    ),
    Demonstration(
        id="few_points",
        title="Few parameters need few points",
        watch="With 50 inputs, 400 points are enough for 100 parameters, but not for 1,275.",
        settings=_PLANTED | {planted.INPUTS.name: 50, planted.N.name: 400},
    ),
    Demonstration(
        id="low_rank",
        title="The rank k is too low",
        watch="Raise k to the true rank, and the error falls to the level of the noise.",
        settings=_PLANTED | {planted.TRUE_RANK.name: 3, RANK.name: 1, planted.N.name: 300},
    ),
)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        choice(PROBLEM),
        divider(),
        experiment_controls.source_choice(settings, data),
        under_more(
            *experiment_controls.source_options(settings, data),
            divider(),
            choice(FORM),
            equation(FORMULAS[settings[FORM]]),
            slider(RANK),
        ),
        slider(LAM),
        under_more(toggle(shared.STANDARDIZE), experiment_controls.split_choice()),
    ]


def _sign_tone(number: float) -> ColourTone | None:
    if number > 0:
        return "positive"
    return "negative" if number < 0 else None


def _rounded_weights(model: Quadratic) -> Matrix:
    """W, with 0 for each entry that is only rounding error."""
    return np.where(np.abs(model.W) > 1e-9 * np.abs(model.w).max(), model.W, 0.0)


def _formula_and_accuracy(name: str, classifier: Classifier, model: Quadratic, *, usual: bool) -> list[Node]:
    """The formula keeps a term whose weight has shrunk to 0, so that it holds still while λ moves."""
    W = _rounded_weights(model)
    linear = {"x₁": model.w[0], "x₂": model.w[1]} if usual else {}
    squares = {} if usual and name == "machine" else {"x₁²": W[0, 0], "x₂²": W[1, 1]}
    terms = {**linear, **squares, "x₁x₂": 2 * W[0, 1]}
    return [fitted_formula("f(x)", terms.values(), terms, model.b), text(*classifier.accuracies(f"{name}_"))]


def _surface_panel(name: str, title: str, classifier: Classifier, split: str, words: list[Node]) -> Panel:
    return replace(classifier.panel(name=name, title=title, split=split), body=[simple_only(*words)])


def _weights_panel(name: str, title: str, model: Quadratic, words: list[Node]) -> Panel:
    W = _rounded_weights(model)

    def entry(i: int, j: int) -> Node:
        number = float(W[i, j])
        label = f"x{'₁₂'[i]}x{'₁₂'[j]}"
        return tile(label, value(number, ".3g", metric=f"{name}_w{i + 1}{j + 1}"), tone=_sign_tone(number))

    body = grid("11em 1fr", grid(2, *(entry(i, j) for i in (0, 1) for j in (0, 1))), grid(1, *words))
    count = [strong(value(model.parameters, "d", metric=f"{name}_parameters")), " parameters"]
    return Panel(name=f"{name}_w", title=title, body=[body], headline=count)


def _status(full: Classifier, machine: Classifier, usual: bool) -> list[Node]:
    if doubt := boundary.caution(full) or boundary.caution(machine):
        return doubt
    if not usual:
        return [
            span("This factorization machine cannot classify: ", tone="warn"),
            math(r"x^\top U U^\top x = \|U^\top x\|^2"),
            " is never negative, so every point is predicted positive.",
        ]
    split = "test" if "test" in full.rankings else "train"
    with_squares, without = full.rankings[split], machine.rankings[split]
    gain = auc_gain(with_squares, over=without, luck_factor=full.points.part(split).luck_factor)
    if gain.value > NOTICEABLE_AUC and gain.low > 0 and auc_of(with_squares).low > 0.5:
        return [
            span("The squares help on these points: ", tone="warn"),
            f"{SPLIT_TAG[split]} AUC is {with_squares.auc:.2f} with the full model, and {without.auc:.2f} with the "
            "factorization machine, which has no x₁² or x₂².",
        ]
    many_inputs = button("Try many inputs", Patch(_PLANTED), id="many_inputs")
    if full.judgement and (full.judgement.is_poor or not full.judgement.has_pattern):
        return [verdict_sentence(full, ADVICE, subject="the full model's accuracy"), " ", many_inputs]
    return [
        span("The full model is not clearly better: ", tone="strong"),
        "two inputs have only one cross term, x₁x₂, and both models can use it. ",
        many_inputs,
    ]


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    X, y = points.inputs(points.train.X), points.train.y.astype(float)
    split = points.shown(settings)
    rank = settings[RANK]
    usual = settings[FORM] == "usual"
    free = cached(fit_full)(X, y, lam=settings[LAM], usual=usual)
    factorized = cached(fit_factorized)(X, y, rank=rank, lam=settings[LAM], usual=usual)
    full, machine = Classifier(points, free), Classifier(points, factorized)
    full_words = _formula_and_accuracy("full", full, free, usual=usual)
    machine_words = _formula_and_accuracy("machine", machine, factorized, usual=usual)
    machine_title = "W = UUᵀ without its diagonal" if usual else "W = UUᵀ"
    return Scene(
        panels=[
            _surface_panel("full", "Full model", full, split, full_words),
            _surface_panel("machine", f"Factorization machine, k = {rank}", machine, split, machine_words),
            _weights_panel("full", "W, learned entry by entry", free, full_words),
            _weights_panel("machine", machine_title, factorized, machine_words),
        ],
        areas=("full machine", "full_w machine_w"),
        columns="1fr 1fr",
        rows="1fr 8.6em",
        main_layout=PanelLayout(areas=("full machine",), columns="1fr 1fr"),
        status=_status(full, machine, usual),
    )


SCREEN = Screen(build=build, controls=controls, guide=guides.CROSS_TWO_INPUTS)
VIEW = View(
    name="features.cross",
    title="Cross terms",
    screens=Stages(PROBLEM, {"plane": SCREEN, "planted": planted.SCREEN}),
    uses_points=lambda settings: settings[PROBLEM] != "planted",
    example=EXAMPLE,
    settings=SETTINGS,
    actions=DEMONSTRATIONS.actions,
    demonstrations=DEMONSTRATIONS.buttons,
)
