"""The representer theorem: a part of w outside the span of the data adds penalty and changes no score."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.controls import button, choice, slider
from kviz.stage.guide import Guide
from kviz.stage.nodes import divider, equation, grid, math, strong, tile, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, under_more
from kviz.stage.view import View
from kviz.topics.margins import latex
from kviz.topics.margins import representer_figures as figures
from kviz.topics.margins.guides import REPRESENTER_EXPLANATION
from kviz.topics.margins.maths.representer import OnePoint
from kviz.topics.margins.representer_figures import INPUT_REACH, perp_reach

PENALTY = Setting(
    "span.penalty",
    label="penalty",
    default="ridge",
    help="λ‖w‖² for ridge, or λ‖w‖₁ for the lasso.",
    options={"ridge": "ridge", "lasso": "lasso"},
)
PERP = Setting(
    "span.perp",
    label="w⊥",
    title="perpendicular part w⊥",
    default=-0.35,
    help="The part of w at right angles to the training point x.",
    ends=("w turns left", "w turns right"),
    low=-5,
    high=5,
    step=0.01,
)
LAM = Setting(
    "span.lam", label="λ", default=0.5, help="The weight of the penalty.", low=0.1, high=10, log=True
)
X1 = Setting(
    "span.x1",
    label="x₁",
    default=2.0,
    help="The training point's first input.",
    low=-INPUT_REACH,
    high=INPUT_REACH,
    step=0.1,
)
X2 = replace(X1, name="span.x2", label="x₂", default=1.0, help="The training point's second input.")
_W_PERP = math(latex.PERP)


def _problem(settings: Settings) -> OnePoint:
    return OnePoint(np.array([settings[X1], settings[X2]]), settings[LAM])


def controls(settings: Settings, data: Data) -> list[Node]:
    penalty = r"\lambda \|w\|_1" if settings[PENALTY] == "lasso" else latex.PENALTY
    return [
        choice(PENALTY),
        equation(r"\min_w\ (1 - w^\top x)^2 + " + penalty),
        under_more(*map(slider, (LAM, X1, X2)), divider()),
    ]


def guide(settings: Settings) -> Guide:
    question = "Why is the best w a multiple of the training point x?"
    if settings[PENALTY] == "lasso":
        question = "With the lasso, is the best w still a multiple of the training point x?"
    return Guide(
        question=question,
        first_step="Drag w along the dotted line.",
        explanation=REPRESENTER_EXPLANATION,
        lesson="representer",
        keywords="span linear combination orthogonal perpendicular kernelise L2 L1 penalty lasso proof",
    )


def _set_perp(length: float, settings: Settings, digits: int = 2) -> Patch:
    reach = perp_reach(_problem(settings))
    return Patch({PERP.name: round(float(np.clip(length, -reach, reach)), digits)})


def drag_w(event: Event, settings: Settings, data: Data) -> Patch:
    return _set_perp(_problem(settings).outside(np.array([event.x, event.y])), settings)


def drag_price(event: Event, settings: Settings, data: Data) -> Patch:
    return _set_perp(event.x, settings)


def drag_x(event: Event, settings: Settings, data: Data) -> Patch:
    x1, x2 = np.round(np.clip([event.x, event.y], X1.low, X1.high), 1).tolist()
    return Patch({X1.name: x1, X2.name: x2} if x1 or x2 else {})


def go_to_optimum(event: Event, settings: Settings, data: Data) -> Patch:
    problem = _problem(settings)
    length = problem.outside(problem.lasso) if settings[PENALTY] == "lasso" else 0
    return _set_perp(length, settings, digits=4)


def _status(problem: OnePoint, perp: float, lasso: bool) -> list[Node]:
    if not lasso:
        extra = value(problem.lam * perp**2, ".3g", metric="extra")
        cost = [
            _W_PERP,
            " does not change the training score, but it adds ",
            math(r"\lambda \|w_\perp\|^2"),
            " = ",
            extra,
            " to the penalty. ",
        ]
        best = [
            strong("So the best w has ", _W_PERP, " = 0"),
            ": it is βx, with β = ",
            value(problem.beta, ".3g"),
            ".",
        ]
        return [*cost, *best]
    best_perp = problem.outside(problem.lasso)
    if not best_perp or abs(problem.x[0]) == abs(problem.x[1]):
        return ["Here a multiple of x is as good as any other w. Try x = (2, 1) and a small λ."]
    verdict = strong("The lasso's best w is not a multiple of x")
    where = value(best_perp, ".3g", metric="best_perp")
    return [verdict, ": the penalty is smallest at ", _W_PERP, " = ", where, ", where one weight is 0."]


def _weights_panel(problem: OnePoint, inside: Vector, w: Vector, lasso: bool, both_optima: bool) -> Panel:
    w1 = value(w[0], ".2f", metric="w1")
    w2 = value(w[1], ".2f", metric="w2")
    return Panel(
        name="weights",
        title="Weights",
        figure=figures.weights_figure(problem, inside, w, lasso=lasso, both_optima=both_optima),
        headline=["w = βx + ", _W_PERP, " = (", w1, ", ", w2, ")"],
        alt="w as a part along the training point and a part at right angles to it. Drag w.",
    )


def build(settings: Settings, data: Data) -> Scene:
    problem = _problem(settings)
    perp = settings[PERP]
    lasso = settings[PENALTY] == "lasso"
    best = problem.lasso if lasso else problem.ridge
    penalty = problem.lasso_penalty if lasso else problem.ridge_penalty
    inside = best - problem.outside(best) * problem.across
    w = inside + perp * problem.across
    tiles = grid(
        3,
        tile("training score", value(float(w @ problem.x), metric="score")),
        tile("training error", value(problem.error(w), metric="error")),
        tile("penalty", value(penalty(w), metric="penalty")),
    )
    panels = [
        _weights_panel(problem, inside, w, lasso=lasso, both_optima=settings[DETAIL]),
        Panel(
            name="inputs",
            title="Scores",
            figure=figures.inputs_figure(problem, w),
            tag="training",
            alt="The scores w·x over the plane, and the one training point. Drag the point.",
        ),
        Panel(
            name="price",
            title="Error and penalty",
            tag="training",
            figure=figures.price_figure(problem, inside, perp, penalty),
            body=[tiles],
            alt="As w⊥ changes, the training error stays the same, but the penalty changes.",
        ),
    ]
    reach = perp_reach(problem)
    return Scene(
        panels=panels,
        areas=["weights inputs", "weights price"],
        columns="1.35fr 1fr",
        main_layout=PanelLayout(areas=["weights price"], columns="1.35fr 1fr"),
        status=_status(problem, perp, lasso),
        controls=[slider(PERP, low=-reach, high=reach), button("Go to the optimum", "optimum")],
    )


VIEW = View(
    name="margins.representer",
    title="Representer theorem",
    screens=Screen(build=build, controls=controls, guide=guide),
    uses_points=lambda settings: False,
    example={PERP.name: -0.45},
    settings=(PENALTY, PERP, LAM, X1, X2),
    actions={"perp": drag_w, "point": drag_x, "optimum": go_to_optimum, "along": drag_price},
)
