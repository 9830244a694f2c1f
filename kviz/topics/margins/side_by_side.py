"""A stage of Losses: the perceptron, the SVM and logistic regression on the same points."""

from collections.abc import Mapping
from typing import NamedTuple

from kviz.arrays import Vector
from kviz.data.wording import counted
from kviz.models.base import KernelMachine
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.plane import class_marks, mark_size, shading
from kviz.shared_panels.surface import plane_panel
from kviz.stage.nodes import strong, text, value
from kviz.stage.protocol import Panel, Scene
from kviz.stage.style import BAD
from kviz.stage.traces import contour
from kviz.topics.margins.common import Problem
from kviz.topics.margins.losses_figures import STYLES
from kviz.topics.margins.margin_figures import rings
from kviz.topics.margins.maths.steps import KernelSum, gram_of, perceptron

CORRECTIONS = 500


class Method(NamedTuple):
    title: str
    loss: str
    strength: str
    weakness: str


METHODS = {
    "perceptron": Method(
        title="Perceptron",
        loss="0/1",
        strength="Each step is very simple.",
        weakness="It stops only on separable classes.",
    ),
    "svm": Method(
        title="SVM",
        loss="hinge",
        strength="Convex loss, and a wide margin.",
        weakness="One far mistake has a large loss.",
    ),
    "klr": Method(
        title="Logistic regression",
        loss="cross-entropy",
        strength="Convex loss, and probabilities.",
        weakness="One far mistake has a large loss.",
    ),
}


def _panel(problem: Problem, name: str, model: KernelMachine | KernelSum, scores: Vector) -> Panel:
    method, train = METHODS[name], problem.points.train
    grid, wrong = problem.grid(model, coarseness=2), problem.y * scores <= 0
    size = 0.85 * mark_size(len(scores))
    traces = [
        shading(*grid, scores, bar=False),
        *class_marks(train, problem.ids, scores, legend=False, size=size, handle="move"),
        rings(train.X[wrong], BAD, size=1.85 * size, width=1.6),
        contour(*grid, 0, STYLES[method.loss][0], width=3),
    ]
    mistakes = value(int(wrong.sum()), "d", metric=f"{name}_mistakes")
    return plane_panel(
        problem.points,
        traces,
        name=name,
        title=method.title,
        headline=problem.notes(),
        body=[
            text(strong("Loss: "), f"{method.loss}. ", strong("Mistakes (ringed): "), mistakes),
            text(strong("Good: "), method.strength),
            text(strong("Bad: "), method.weakness),
        ],
        alt=f"{method.title}: the boundary, with a ring around each mistake. Drag any point.",
        axes=False,
    )


def side_by_side(problem: Problem, fitted: Mapping[str, KernelMachine], bias: bool) -> Scene:
    """`fitted` has the SVM and logistic regression. The perceptron is trained here."""
    gram = gram_of(problem.kernel, problem.X, bias)
    run = perceptron(gram, problem.y, CORRECTIONS)
    beta = run.coefficients(len(run))
    others = {name: model for name, model in fitted.items() if name in METHODS}
    panels = [_panel(problem, "perceptron", KernelSum(problem.kernel, problem.X, beta, bias), gram @ beta)]
    panels += [
        _panel(problem, name, model, model.decision_function(problem.X)) for name, model in others.items()
    ]
    corrections = counted(len(run), "correction")
    if run.errors[-1]:
        outcome = f"The perceptron has not stopped after {corrections}. "
    else:
        outcome = f"The perceptron stops at its first boundary with no mistake, after {corrections}. "
    status = [strong(outcome), "The other two minimise a convex loss plus a penalty."]
    warning = first_not_converged({METHODS[name].title: model for name, model in others.items()})
    return Scene(
        panels=panels, areas=[" ".join(METHODS)], columns="1fr 1fr 1fr", rows="auto", status=warning or status
    )
