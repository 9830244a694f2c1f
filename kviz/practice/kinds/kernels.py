"""Problems about kernels and kernel ridge."""

import math

import numpy as np

from kviz.errors import KvizError
from kviz.experiment.catalogue import KERNELS, OFFSET, SIGMA
from kviz.experiment.drawing import Box
from kviz.experiment.setting_types import SettingValue
from kviz.experiment.sources import box_around
from kviz.kernels.vector import Gaussian, Polynomial
from kviz.models.ridge import dual_coefficients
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
from kviz.topics.kernels import guides, trick
from kviz.topics.kernels.maths.bumps import Shares
from kviz.topics.kernels.maths.trick import expand
from kviz.topics.kernels.probe import PROBE

Point = list[float]
COORDINATES = (-2, -1, 0, 1, 2)
LEAST_ALPHA = 0.1001  # of a drawn problem. No α equals it, so rounding never decides
PAIR_INPUTS = (
    point_input("x", "point x", trick.MOST_REACH),
    point_input("other", "point x′", trick.MOST_REACH),
)
POLYNOMIAL_INPUTS = (
    Input("degree", "degree M", low=1, high=4, is_whole=True),
    Input("offset", "constant c", low=OFFSET.low, high=OFFSET.high),
)


def _polynomial_words(degree: int, offset: float) -> str:
    return f"The kernel is ${KERNELS['polynomial'].latex}$, with M = {degree} and c = {shown(offset)}."


def _polynomial_settings(degree: int, offset: float) -> dict[str, SettingValue]:
    return {"kernel": "polynomial", "degree": degree, "offset": offset}


def _trick(settings: dict[str, SettingValue], pair: list[Point], *panels: str) -> Picture:
    return Picture(view="kernels.trick", settings=settings, data={trick.PAIR: pair}, panels=panels)


def _power(dot: float, degree: int, offset: float, value: float) -> str:
    """The polynomial kernel's arithmetic, from the inner product on."""
    return rf"{equals(dot, offset)} ({tex(dot)} {plus(offset)})^{degree} {gives(value, dot, offset)}"


def draw_polynomial(random: np.random.RandomState) -> Givens:
    x, other = draw_numbers(random, (-2, -1, 1, 2)), draw_numbers(random, COORDINATES)
    return {"x": x, "other": other, "degree": draw_one(random, (2, 3)), "offset": draw_one(random, (1, 2))}


def polynomial(x: Point, other: Point, degree: int, offset: float) -> Problem:
    dot, value = float(np.dot(x, other)), Polynomial(degree, offset)([x], [other]).item()
    return Problem(
        text=f"{_polynomial_words(degree, offset)} The points are x = {point(x)} and x′ = {point(other)}.",
        question="What is K(x, x′)?",
        answer=value,
        tolerance=0,
        slips=[
            Slip(dot**degree + offset, "You added c after taking the power. Add c first."),
            Slip(dot**degree, "You left out c. Add it to the inner product before you take the power."),
            Slip(dot + offset, "You left out the power M."),
        ],
        solution="First find the inner product. "
        rf"$$\langle x, x' \rangle {equals(*x, *other)} {products(x, other)} {gives(dot, *x, *other)}$$ "
        "Then add c, and take the power M. "
        f"$$K(x, x') {_power(dot, degree, offset, value)}$$",
        picture=_trick(_polynomial_settings(degree, offset), [x, other], "pair", "direct"),
    )


def draw_gaussian(random: np.random.RandomState) -> Givens:
    while True:
        x, other = draw_numbers(random, COORDINATES), draw_numbers(random, COORDINATES)
        sigma = draw_one(random, (2, 4, 5, 8, 10))
        if sum((a - b) ** 2 for a, b in zip(x, other, strict=True)) <= 2 * sigma:  # so K is not almost 0
            return {"x": x, "other": other, "sigma": sigma}


def gaussian(x: Point, other: Point, sigma: float) -> Problem:
    def with_width(width: float) -> float:
        return Gaussian(width)([x], [other]).item()

    gap = np.subtract(x, other)
    squared, value = float(gap @ gap), with_width(sigma)
    squares = " + ".join(f"({tex(a)} - {factor(b)})^2" for a, b in zip(x, other, strict=True))
    return Problem(
        text=f"The kernel is ${KERNELS['gaussian'].latex}$, with σ = {shown(sigma)}. "
        f"The points are x = {point(x)} and x′ = {point(other)}.",
        question="What is K(x, x′)?",
        answer=value,
        tolerance=0.01,
        slips=[
            Slip(with_width(2 * sigma**2), "You divided by 2σ², as some books do. This kernel divides by σ."),
            Slip(with_width(sigma**2), "You divided by σ². This kernel divides by σ."),
            Slip(math.exp(-math.sqrt(squared) / sigma), "You used the distance. The kernel uses its square."),
        ],
        solution="First find the squared distance. "
        + lines(rf"\|x - x'\|^2 &{equals(*x, *other)} {squares}", f"&{gives(squared, *x, *other)}")
        + " Then divide it by σ, change the sign, and take the exponential. "
        rf"$$K(x, x') {equals(squared, sigma)} \exp(-{tex(squared)} / {tex(sigma)}) \approx {tex(value)}$$",
        picture=_trick({"kernel": "gaussian", "sigma": sigma}, [x, other], "pair", "direct"),
    )


def draw_features(random: np.random.RandomState) -> Givens:
    degree = draw_one(random, (2, 3, 4))
    first = random.randint(1, int(degree) + 1)
    powers = [first, random.randint(int(degree) - first + 1)]
    return {
        "x": draw_numbers(random, (-2, -1, 1, 2)),
        "powers": powers if random.randint(2) else powers[::-1],
        "degree": degree,
        "offset": draw_one(random, (0, 1, 1, 2)),
    }


def features(x: Point, powers: list[int], degree: int, offset: float) -> Problem:
    terms = expand(Polynomial(degree, offset), np.array([x, x], dtype=float), up_to=degree)
    if powers not in terms.powers.tolist():
        total = "at most M" if offset else "exactly M, because c is 0"
        raise KvizError(f"This kernel has no such feature. The two powers must add up to {total}.")
    place = terms.powers.tolist().index(powers)
    scale, value = float(terms.scales[place]), float(terms.features[0, place])
    weight, bare, rest = scale**2, float(np.prod(np.power(x, powers))), degree - sum(powers)
    (p, q), (first, second) = powers, map(factor, x)
    constant = rf"\cdot {tex(offset)}^{rest}" if rest else ""
    return Problem(
        text=f"{_polynomial_words(degree, offset)} For two inputs, it is the inner product of features. "
        "Each feature has the form $a \\, x_1^p x_2^q$, with a > 0, and no two features have the same p and q.",
        question=f"What is the value at x = {point(x)} of the feature with p = {p} and q = {q}?",
        answer=value,
        tolerance=0.1,
        slips=[
            Slip(
                weight * bare, "You left out the square root. K holds a twice: once for x, and once for x′."
            ),
            Slip(bare, "You left out the factor a. Multiply out the kernel to find it."),
        ],
        solution="Multiply out $(x_1 x'_1 + x_2 x'_2 + c)^M$. It has one term for each feature, and this "
        f"kernel has {len(terms.powers)} features. The term with $(x_1 x'_1)^p (x_2 x'_2)^q$ has the coefficient a². "
        r"Let r = M − p − q. $$a^2 = \frac{M!}{p! \, q! \, r!} \, c^r "
        rf"{equals(offset)} \frac{{{degree}!}}{{{p}! \, {q}! \, {rest}!}} {constant} {gives(weight, offset)}$$ "
        "The feature at x and the feature at x′ each have the factor a, which is the square root of this. "
        rf"$$\sqrt{{{tex(weight)}}} \cdot {first}^{p} \cdot {second}^{q} {gives(value, weight, *x)}$$",
        picture=_trick(_polynomial_settings(degree, offset), [x, x], "terms"),
    )


def draw_score(random: np.random.RandomState) -> Givens:
    places = random.permutation([(a, b) for a in (-1, 0, 1, 2) for b in (-1, 0, 1, 2) if a or b])
    signs = random.permutation([1, -1, draw_one(random, (1, -1))])
    return {
        **dict(zip(("first", "second", "third", "x"), places[:4].tolist(), strict=True)),
        "alphas": (signs * draw_numbers(random, (0.5, 1, 2), count=3)).tolist(),
        "bias": draw_one(random, (-2, -1, 1, 2)),
        "degree": 2,
        "offset": draw_one(random, (0, 1)),
    }


def score(
    first: Point,
    second: Point,
    third: Point,
    alphas: list[float],
    bias: float,
    x: Point,
    degree: int,
    offset: float,
) -> Problem:
    X = np.array([first, second, third], dtype=float)
    dots, values = X @ x, Polynomial(degree, offset)(X, [x])[:, 0]
    total = Shares(np.array(alphas), values, bias).total
    terms = " ".join(rf"{plus(alpha)} \cdot {factor(k)}" for alpha, k in zip(alphas, values, strict=True))
    return Problem(
        text=f"A model has the score ${guides.SCORE}$. {_polynomial_words(degree, offset)} "
        f"The training points are x₁ = {point(first)}, x₂ = {point(second)} and x₃ = {point(third)}. "
        f"Their coefficients are α = {point(alphas)}, and the bias is b = {shown(bias)}.",
        question=f"What is f(x) at x = {point(x)}?",
        answer=total,
        tolerance=0,
        slips=[
            Slip(total - bias, "You left out the bias b."),
            Slip(float(np.abs(alphas) @ values + bias), "You left out the signs of the coefficients."),
            Slip(float(alphas @ dots + bias), "You used the inner products in place of the kernel's values."),
        ],
        solution=f"The inner products of x with the three points are {point(dots)}. They give the kernel's values. "
        + lines(*(f"K(x_{n + 1}, x) &{_power(dots[n], degree, offset, values[n])}" for n in range(3)))
        + " Multiply each value by its coefficient, and add the bias. "
        + lines(
            f"f(x) &{equals(*alphas, *values, bias)} {terms.removeprefix('+ ')} {plus(bias)}",
            f"&{gives(total, *alphas, *values, bias)}",
        ),
        picture=Picture(
            view="kernels.similarity",
            settings={"data": "drawn", **_polynomial_settings(degree, offset)},
            data={
                **drawing(X, [1 if alpha > 0 else -1 for alpha in alphas], _box(*X, x)),
                PROBE: [x],
            },
            panels=["similarity", "profile"],
        ),
    )


def _box(*points: Point) -> Box:
    """A plane with room around these points."""
    return box_around(np.vstack([np.subtract(points, 0.5), np.add(points, 0.5)]))


def draw_ridge(random: np.random.RandomState) -> Givens:
    places = [(a, b) for a in (-1, 0, 1, 2) for b in (-1, 0, 1) if a or b]
    while True:
        first, second = random.permutation(places)[:2].tolist()
        lam, degree, offset = (draw_one(random, among) for among in ((0.5, 1, 2), (1, 2), (0, 1)))
        if abs(ridge(first, second, lam, int(degree), offset).answer) > LEAST_ALPHA:
            return {"first": first, "second": second, "lam": lam, "degree": degree, "offset": offset}


def ridge(first: Point, second: Point, lam: float, degree: int, offset: float) -> Problem:
    X, y = np.array([first, second], dtype=float), [1, -1]
    K = Polynomial(degree, offset)(X, X)
    alpha = float(dual_coefficients(K, np.array(y), lam)[0])
    (k11, k12), (_, k22) = K.tolist()
    a, d = k11 + lam, k22 + lam
    determinant = k11 * k22 - k12**2  # of K alone, which may have no inverse
    return Problem(
        text=r"Kernel ridge without a bias has the coefficients $\alpha = (K + \lambda I)^{-1} y$, where the matrix "
        f"K holds the kernel's value for each pair of training points. {_polynomial_words(degree, offset)} "
        f"The point x₁ = {point(first)} has y₁ = 1, and x₂ = {point(second)} has y₂ = −1. "
        f"The penalty has the weight λ = {shown(lam)}.",
        question="What is α₁?",
        answer=alpha,
        slips=[
            Slip(
                (k22 + k12) / determinant if determinant else math.nan,
                "You left out λ. Add it to the diagonal of K.",
            ),
            Slip(1 / a, "You used only the diagonal of the matrix. α₁ also depends on K(x₁, x₂)."),
            Slip(
                (d - k12) / (a * d - k12**2),
                "One sign is wrong. y₂ is −1, and the inverse changes the sign of K(x₁, x₂).",
            ),
        ],
        solution="Find the kernel's value for each pair of points. "
        rf"$$K {equals(k11, k12, k22)} \begin{{pmatrix}} {tex(k11)} & {tex(k12)} \\ {tex(k12)} & {tex(k22)} "
        r"\end{pmatrix}$$ Add λ to the diagonal. Then (K + λI) α = y is a pair of equations. "
        + lines(
            rf"{tex(a)} \alpha_1 {plus(k12)} \alpha_2 &{equals(a, k12)} 1",
            rf"{tex(k12)} \alpha_1 {plus(d)} \alpha_2 &{equals(k12, d)} -1",
        )
        + " Solve them for α₁. "
        rf"$$\alpha_1 {equals(a, k12, d)} \frac{{{tex(d)} {plus(k12)}}}"
        rf"{{{tex(a)} \cdot {tex(d)} - {factor(k12)}^2}} {gives(alpha, a, k12, d)}$$",
        picture=Picture(
            view="kernels.bumps",
            settings={"data": "drawn", "detail": True, "lam": lam, **_polynomial_settings(degree, offset)},
            data={**drawing(X, y, _box(first, second)), PROBE: [X.mean(axis=0).tolist()]},
            panels=["surface", "shares"],
        ),
    )


KINDS = [
    Kind(
        name="polynomial",
        title="Polynomial kernel",
        topic="kernels",
        screens=["kernels.trick", "kernels.similarity"],
        draw=draw_polynomial,
        solve=polynomial,
        inputs=(*PAIR_INPUTS, *POLYNOMIAL_INPUTS),
    ),
    Kind(
        name="gaussian",
        title="Gaussian kernel",
        topic="kernels",
        screens=["kernels.trick", "kernels.similarity"],
        draw=draw_gaussian,
        solve=gaussian,
        inputs=(*PAIR_INPUTS, Input("sigma", "width σ", low=SIGMA.low, high=SIGMA.high)),
    ),
    Kind(
        name="features",
        title="Features of a polynomial kernel",
        topic="kernels",
        screens=["kernels.trick", "features.lift"],
        draw=draw_features,
        solve=features,
        inputs=(
            PAIR_INPUTS[0],
            Input("powers", "powers p and q", low=0, high=4, is_whole=True, count=(2, 2)),
            *POLYNOMIAL_INPUTS,
        ),
    ),
    Kind(
        name="score",
        title="Score from coefficients",
        topic="kernels",
        screens=["kernels.bumps"],
        draw=draw_score,
        solve=score,
        inputs=(
            point_input("first", "point x₁"),
            point_input("second", "point x₂"),
            point_input("third", "point x₃"),
            Input("alphas", "coefficients α", count=(3, 3)),
            Input("bias", "bias b"),
            point_input("x", "new point x"),
            *POLYNOMIAL_INPUTS,
        ),
    ),
    Kind(
        name="ridge",
        title="Kernel ridge for two points",
        topic="kernels",
        screens=["kernels.bumps", "features.dual"],
        draw=draw_ridge,
        solve=ridge,
        inputs=(
            point_input("first", "positive point x₁"),
            point_input("second", "negative point x₂"),
            Input("lam", "regularisation λ", low=0.001),
            *POLYNOMIAL_INPUTS,
        ),
    ),
]
