"""Problems about margins, losses and Platt's probability."""

import math

import numpy as np

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.experiment.drawing import Box
from kviz.experiment.penalty import LAM, cost_of
from kviz.experiment.sources import PLANE_ASPECT
from kviz.models.platt import Platt
from kviz.practice.inputs import Givens, Input
from kviz.practice.kind import Kind
from kviz.practice.kinds.plane import (
    draw_numbers,
    draw_one,
    drawing,
    equals,
    factor,
    gives,
    lines,
    plus,
    point,
    point_input,
    products,
    shown,
    tex,
)
from kviz.practice.problem import Picture, Problem, Slip
from kviz.topics.margins import hand_line, ways
from kviz.topics.margins.common import COST
from kviz.topics.margins.maths.lines import Line
from kviz.topics.margins.maths.losses import hinge
from kviz.topics.probabilities import platt_state

LINE_INPUTS = (point_input("w", "weights w"), Input("b", "bias b", low=-100, high=100))
LEAST_NORM = 0.001


def _line(w: list[float], b: float) -> Line:
    if math.hypot(*w) < LEAST_NORM:
        raise KvizError("Here w is 0 or almost 0, so there is no boundary to draw. Give larger weights.")
    return Line(np.array(w, dtype=float), b)


def _line_words(w: list[float], b: float) -> str:
    return rf"A linear SVM has the score $f(x) = w^\top x + b$, with w = {point(w)} and b = {shown(b)}."


def _step(line: Line) -> Vector:
    """The shortest move that raises f by 1."""
    return line.w / (line.w @ line.w)


def _box(middle: Vector, reach: float) -> Box:
    (left, bottom), (right, top) = (middle + np.outer([-reach, reach], [PLANE_ASPECT, 1])).tolist()
    return (left, right), (bottom, top)


def _slack_picture(line: Line, x: Vector, y: int) -> Picture:
    """By hand, with this line through the middle. The tab needs a point of the other class, which has no slack."""
    f, step = float(line.scores(x)), _step(line)
    steps = 1.25 * max(abs(f), 2)  # from the middle to the top of the plane
    aside = 0.22 * steps * np.array([-step[1], step[0]])
    middle = x - f * step - aside
    other = middle - 1.5 * y * step - 3 * aside
    return Picture(
        view="margins.hand",
        settings={
            "data": "drawn",
            hand_line.ANGLE.name: math.degrees(math.atan2(line.w[1], line.w[0])),
            hand_line.WIDTH.name: 1 / steps,
        },
        data=drawing(np.array([x, other]), [y, -y], _box(middle, steps * math.hypot(*step))),
        panels=["surface", "slacks"],
    )


def draw_slack(random: np.random.RandomState) -> Givens:
    while True:
        w, x = draw_numbers(random, (-2, -1, -0.5, 0.5, 1, 2)), draw_numbers(random, (-2, -1, 0.5, 1, 2, 3))
        b, y = draw_one(random, (-2, -1, -0.5, 0.5, 1, 2)), draw_one(random, (1, -1))
        if -2 <= y * (w[0] * x[0] + w[1] * x[1] + b) <= 1.5:  # so that most points have slack
            return {"w": w, "b": b, "x": x, "label": str(y)}


def slack(w: list[float], b: float, x: list[float], label: str) -> Problem:
    line, y, place = _line(w, b), int(label), np.array(x, dtype=float)
    f = float(line.scores(place))
    value = float(line.slacks(place, np.array(y)))
    return Problem(
        text=f"{_line_words(w, b)} The point x = {point(x)} has the label y = {shown(y)}. "
        r"Its slack is the smallest $\xi \ge 0$ with $y f(x) \ge 1 - \xi$. This is also its hinge loss.",
        question="What is the slack ξ of this point?",
        answer=value,
        tolerance=0,
        slips=[
            Slip(float(hinge(np.array(-y * f))), "The sign of y·f(x) is wrong. Check the label y."),
            Slip(float(hinge(np.array(y * (f - b)))), "You left out the bias b."),
        ],
        solution="First find the score. "
        + lines(f"f(x) &{equals(*w, *x, b)} {products(w, x)} {plus(b)}", f"&{gives(f, *w, *x, b)}")
        + " The slack is how far y·f(x) is below 1, and it is never negative. "
        + lines(
            r"\xi &= \max(1 - y f(x),\ 0)",
            rf"&{equals(f)} \max(1 - {factor(y)} \cdot {factor(f)},\ 0) {gives(value, f)}",
        ),
        picture=_slack_picture(line, place, y),
    )


def draw_width(random: np.random.RandomState) -> Givens:
    return {"w": draw_numbers(random, (-4, -3, -2, -1, 1, 2, 3, 4)), "b": draw_one(random, (-2, -1, 1, 2, 3))}


def width(w: list[float], b: float) -> Problem:
    line = _line(w, b)
    edges, y = np.outer([1 - b, -1 - b], _step(line)), [1, -1]  # the places on f = ±1 nearest to (0, 0)
    value, squared = line.empty_width(edges, np.array(y)), float(line.w @ line.w)
    return Problem(
        text=f"{_line_words(w, b)} The edges of its margin are the lines f(x) = 1 and f(x) = −1.",
        question="What is the width of the margin, from one edge to the other?",
        answer=value,
        tolerance=0.01,
        slips=[
            Slip(value / 2, "That is the distance from the boundary to one edge. The margin has two sides."),
            Slip(2 / squared, "You divided by ‖w‖². Take its square root first."),
        ],
        solution="A step of length 1 in the direction of w raises f by ‖w‖. From one edge to the other, f rises "
        "by 2. So the width is 2/‖w‖, and it does not depend on b. "
        rf"$$\|w\|^2 {equals(*w)} {factor(w[0])}^2 + {factor(w[1])}^2 {gives(squared, *w)}$$ "
        rf"$$\frac{{2}}{{\|w\|}} {equals(squared)} \frac{{2}}{{\sqrt{{{tex(squared)}}}}} {gives(value, squared)}$$",
        picture=Picture(
            view="margins.soft",
            settings={"data": "drawn", "kernel": "linear", "margin.kind": "hard"},
            data=drawing(edges, y, _box(edges.mean(axis=0), 3.5 * value)),
            panels=["surface"],
        ),
    )


def draw_c_lambda(random: np.random.RandomState) -> Givens:
    amounts = (0.01, 0.02, 0.025, 0.04, 0.05, 0.1, 0.125, 0.2, 0.25, 0.4, 1.25, 2, 2.5, 4, 5, 10, 20, 25, 50)
    return {"known": ("C", "λ")[random.randint(2)], "amount": draw_one(random, amounts)}


def c_lambda(known: str, amount: float) -> Problem:
    value = cost_of(amount)  # 1/(2x) is its own inverse
    wanted, cost, lam = ("λ", amount, value) if known == "C" else ("C", value, amount)
    symbols = {"C": "C", "λ": r"\lambda"}
    return Problem(
        text=r"One book's SVM minimises $\tfrac12 \|w\|^2 + C \sum_n \xi_n$. "
        r"Another book's SVM minimises $\lambda \|w\|^2 + \sum_n \xi_n$. In both, ξ is the hinge loss of a point.",
        question=f"Which {wanted} gives the same model as {known} = {shown(amount)}?",
        answer=value,
        tolerance=0,
        slips=[
            Slip(1 / amount, "You left out the ½ in front of ‖w‖²."),
            Slip(2 / amount, "You multiplied by 2 where you should divide by 2."),
            Slip(amount / 2, "C and λ work in opposite directions: a larger C means a smaller λ."),
        ],
        solution="Divide the first objective by C. That does not change which model is best. "
        r"$$\frac{1}{2C} \|w\|^2 + \sum_n \xi_n$$ "
        "This is the second objective if λ = 1/(2C), which is the same as C = 1/(2λ). "
        rf"$${symbols[wanted]} = \frac{{1}}{{2 {symbols[known]}}} {equals(amount)} "
        rf"\frac{{1}}{{2 \cdot {tex(amount)}}} {gives(value, amount)}$$",
        picture=Picture(
            view="margins.ways",
            settings={**ways.EXAMPLE, "detail": True, LAM.name: lam, COST.name: cost},
            panels=["penalty", "soft"],
        ),
    )


def draw_platt(random: np.random.RandomState) -> Givens:
    while True:
        a, b = draw_one(random, (0.5, 1.5, 2, 3)), draw_one(random, (-1.5, -1, -0.5, 0.5, 1, 1.5))
        f = draw_one(random, (-1.5, -1, -0.5, 0.5, 1, 1.5))
        if abs(a * f + b) <= 2.5:  # so p is not almost 0 or 1
            return {"a": a, "b": b, "f": f}


def platt(a: float, b: float, f: float) -> Problem:
    link = Platt(a, b)
    z, value = float(link.log_odds(f)), float(link.probability(f))
    return Problem(
        text=r"Platt scaling turns an SVM's score f into $p = \theta(A f + B)$, the probability of the positive "
        r"class. The sigmoid is $\theta(z) = 1 / (1 + \exp(-z))$. "
        f"Here A = {shown(a)} and B = {shown(b)}.",
        question=f"What is p for a point with the score f = {shown(f)}?",
        answer=value,
        tolerance=0.01,
        slips=[
            Slip(1 - value, "That is the probability of the negative class. Check the sign inside exp."),
            Slip(float(Platt(a, 0).probability(f)), "You left out B."),
            Slip(float(Platt(1, 0).probability(f)), "That is θ(f). Find A·f + B first, and put that into θ."),
        ],
        solution="First find z = A·f + B. "
        rf"$$z {equals(a, b, f)} {tex(a)} \cdot {factor(f)} {plus(b)} {gives(z, a, b, f)}$$ "
        "Then put it into the sigmoid. "
        rf"$$p {equals(z)} \frac{{1}}{{1 + \exp({tex(-z)})}} \approx {tex(value)}$$",
        picture=Picture(
            view="probabilities.platt",
            settings={"n": 40, "n_test": 40, "lam": 0.1, platt_state.A.name: a, platt_state.B.name: b},
            panels=["sigmoid"],
        ),
    )


KINDS = [
    Kind(
        name="slack",
        title="Slack and hinge loss",
        topic="margins",
        screens=["margins.hand", "margins.soft", "margins.losses"],
        draw=draw_slack,
        solve=slack,
        inputs=(
            *LINE_INPUTS,
            point_input("x", "point x"),
            Input("label", "label y", options={"1": "+1", "-1": "−1"}),
        ),
    ),
    Kind(
        name="width",
        title="Width of the margin",
        topic="margins",
        screens=["margins.hand", "margins.soft"],
        draw=draw_width,
        solve=width,
        inputs=LINE_INPUTS,
    ),
    Kind(
        name="c-lambda",
        title="C against λ",
        topic="margins",
        screens=["margins.ways"],
        draw=draw_c_lambda,
        solve=c_lambda,
        inputs=(
            Input("known", "given", options={"C": "C", "λ": "λ"}),
            Input("amount", "its value", low=COST.low, high=cost_of(COST.low)),
        ),
    ),
    Kind(
        name="platt",
        title="Platt's probability",
        topic="margins",
        screens=["probabilities.platt"],
        draw=draw_platt,
        solve=platt,
        inputs=(Input("a", "steepness A"), Input("b", "shift B"), Input("f", "score f")),
    ),
]
