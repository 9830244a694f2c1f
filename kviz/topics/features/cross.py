"""Cross terms: xᵀWx with a full W and with a factorization machine, on the plane or on a planted problem."""

import numpy as np

from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.fit import two_class_points
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import experiment_controls
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.stage.controls import button, choice, slider, toggle
from kviz.stage.nodes import divider, grid, span, strong, text, tile, value
from kviz.stage.view import Node, Panel, Patch, Scene, View
from kviz.topics.features import boundary, planted
from kviz.topics.features.boundary import CIRCLES, XOR, Judged
from kviz.topics.features.maths.chosen_features import formula
from kviz.topics.features.maths.cross_terms import Quadratic, fit_factorized, fit_full
from kviz.topics.features.planted import LAM, RANK

PROBLEM = Setting(
    "fm.problem",
    "",
    "plane",
    "The points on the plane, or a generated problem whose W is known.",
    options={"plane": "2-D data", "planted": "low-rank truth"},
)
FORM = Setting(
    "fm.form",
    "form",
    "usual",
    "Bare is xᵀWx alone. Usual adds a bias and linear terms.",
    options={"bare": "bare", "usual": "usual"},
)
SETTINGS = (PROBLEM, FORM, *planted.SETTINGS)
_PLANTED = {PROBLEM.name: "planted"}
DEMONSTRATIONS = Demonstrations(
    Demonstration("One cross term solves XOR", "Both models put their weight on x₁x₂.", XOR),
    Demonstration("The bare machine cannot classify", "xᵀUUᵀx is never negative.", XOR | {FORM.name: "bare"}),
    Demonstration("Circles need the diagonal", "The usual machine drops the squares.", CIRCLES),
    Demonstration(
        "Few parameters need few points",
        "With D = 50, rank 2 finds W long before a full W does.",
        _PLANTED | {planted.INPUTS.name: 50, planted.N.name: 400},
        resets=(shared.SEED,),
    ),
    Demonstration(
        "Too low a rank",
        "Raise k to the true rank, and the error falls to the noise.",
        _PLANTED | {planted.TRUE_RANK.name: 3, RANK.name: 1, planted.N.name: 300},
        resets=(shared.SEED,),
    ),
    own=SETTINGS,
)


def controls(settings: Settings, data: Data) -> list[Node]:
    if settings[PROBLEM.name] == "planted":
        return [choice(PROBLEM), divider(), *planted.controls()]
    form = "f = b + ⟨w, x⟩ + xᵀWx" if settings[FORM.name] == "usual" else "f = xᵀWx = Trace(Wᵀxxᵀ)"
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


def _weights_panel(name: str, title: str, judged: Judged, model: Quadratic) -> Panel:
    W = np.where(np.abs(model.W) > 1e-9 * np.abs(model.w).max(), model.W, 0.0)  # the rest is rounding

    def entry(i: int, j: int) -> Node:
        number = float(W[i, j])
        tone = "positive" if number > 0 else "negative" if number < 0 else None
        return tile(f"x{'₁₂'[i]}x{'₁₂'[j]}", value(number, ".3g", f"{name}_w{i + 1}{j + 1}"), tone=tone)

    weights = [*model.w, W[0, 0], W[1, 1], 2 * W[0, 1]]
    terms = {label: w for label, w in zip(("x₁", "x₂", "x₁²", "x₂²", "x₁x₂"), weights, strict=True) if w}
    words = grid(
        1,
        text(formula(list(terms.values()), list(terms), model.b), tone="formula"),
        text(*judged.accuracies(f"{name}_")),
    )
    body = grid("11em 1fr", grid(2, *(entry(i, j) for i in (0, 1) for j in (0, 1))), words)
    count = [strong(value(model.parameters, "d", f"{name}_parameters")), " parameters"]
    return Panel(f"{name}_w", title, body=[body], headline=count)


def _status(full: Judged, machine: Judged, usual: bool) -> list[Node]:
    if doubt := boundary.caution(full) or boundary.caution(machine):
        return doubt
    if not usual:
        return [
            span("The bare machine cannot classify: ", tone="warn"),
            "xᵀUUᵀx = ‖Uᵀx‖² is never negative, so every point is called positive.",
        ]
    if full.accuracy("train") > machine.accuracy("train") + 0.05:
        return [
            span("These points need the squares, ", tone="warn"),
            "which the machine drops with W's diagonal.",
        ]
    return [
        "With D = 2 there is one cross term, so k = 1 is enough and nothing is saved. ",
        button("Try many inputs", Patch(_PLANTED)),
    ]


def build(settings: Settings, data: Data) -> Scene:
    if settings[PROBLEM.name] == "planted":
        return planted.build(settings)
    points = two_class_points(settings, data)
    X, y, split = points.inputs(points.train.X), points.train.y.astype(float), points.shown(settings)
    rank, lam, usual = settings[RANK.name], settings[LAM.name], settings[FORM.name] == "usual"
    free, factorized = cached(fit_full)(X, y, lam, usual), cached(fit_factorized)(X, y, rank, lam, usual)
    full, machine = Judged(points, free), Judged(points, factorized)
    panels = [
        full.panel("full", "Full W", split),
        machine.panel("machine", f"Factorization machine, k = {rank}", split),
        _weights_panel("full", "W, every entry free", full, free),
        _weights_panel("machine", "W = UUᵀ" + " without its diagonal" * usual, machine, factorized),
    ]
    areas = ("full machine", "full_w machine_w")
    return Scene(panels, areas, "1fr 1fr", "1fr 8.6em", status=_status(full, machine, usual))


VIEW = View(
    "features.cross",
    "Cross terms",
    build,
    controls,
    SETTINGS,
    actions=DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
