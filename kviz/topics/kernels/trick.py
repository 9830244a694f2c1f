"""The trick: one number, worked out by the kernel and again through explicit features."""

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data.wording import counted
from kviz.errors import KvizError
from kviz.experiment.entries import KernelEntry
from kviz.experiment.fit import make_kernel
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import kernel_entry
from kviz.experiment.userdata import Data, rows_in
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.stage.controls import slider
from kviz.stage.frame import axis, figure, typeset
from kviz.stage.nodes import divider, grid, math, span, stack, strong, table, text, tile, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, under_more
from kviz.stage.style import ACCENT, GOOD, INK, MUTED, PAPER, TEAL
from kviz.stage.traces import labels, line, markers, rule
from kviz.stage.view import View
from kviz.topics.kernels import guides
from kviz.topics.kernels.kernel_controls import kernel_controls
from kviz.topics.kernels.maths.trick import Terms, expand
from kviz.topics.kernels.sum_figures import waterfall

TERMS = Setting(
    "trick.terms",
    label="features up to degree",
    default=4,
    help="The Gaussian kernel has infinitely many features. Only those up to this degree are added.",
    ends=("few features", "many features"),
    low=0,
    high=20,
)
INPUTS = Setting(
    "trick.inputs",
    label="inputs D",
    default=100,
    title="number of inputs D",
    help="How many inputs x has, in the chart of the number of features.",
    ends=("few", "many"),
    low=1,
    high=1000,
    log=True,
)
PAIR = "kernels.pair"
START = ((1.0, 0.5), (0.4, 0.8))
NAMES = ["x", "x′"]
COLOURS = [ACCENT, TEAL]
REACH, MOST_REACH = 2.0, 10.0  # of the axes. A practice problem may bring points that are further out
MAX_WRITTEN = 6  # A sum of so few products is written out.
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="millions",
        title="Millions of features",
        watch="With 100 inputs and M = 5, φ has 96 million features. Change M and D.",
        settings={"kernel": "polynomial", "degree": 5},
    ),
    Demonstration(
        id="gaussian",
        title="The Gaussian kernel",
        watch="Press Play: with more features, the sum gets closer to K.",
        settings={"kernel": "gaussian", TERMS.name: 2},
    ),
)

# The kernels whose features this tab can write out.
Expandable = Linear | Polynomial | Gaussian


def controls(settings: Settings, data: Data) -> list[Node]:
    is_endless = issubclass(kernel_entry(settings).kernel_class, Gaussian)
    note = "D changes only the chart of the number of features. x and x′ keep two inputs."
    return [
        *kernel_controls(settings),
        slider(TERMS, play=8) if is_endless else None,
        under_more(divider(), slider(INPUTS), text(note, tone="muted")),
    ]


def _pair(data: Data) -> Matrix:
    pair = rows_in(data.get(PAIR) or START, 2, limit=2)
    return np.clip(pair, -MOST_REACH, MOST_REACH) if len(pair) == 2 else np.array(START)


def _reach(pair: Matrix) -> float:
    return max(REACH, float(np.ceil(np.abs(pair).max())))


def move(event: Event, settings: Settings, data: Data) -> Patch:
    """Move x or x′ to the nearest step of 0.05, so that the sums can be checked by hand."""
    pair = _pair(data)
    dragged = 1 if event.ids[0] == 1 else 0
    pair[dragged] = np.clip(np.round(20 * np.array([event.x, event.y])) / 20, -_reach(pair), _reach(pair))
    return Patch(data={PAIR: pair.tolist()})


def _number(x: float, digits: int = 4) -> str:
    return typeset(f"{x + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e"))


def _factor(x: float, digits: int = 4) -> str:
    return f"({_number(x, digits)})" if x < 0 else _number(x, digits)


def _digits_for_sum(products: Vector) -> int:
    """The fewest digits with which the products, added by hand, give the six digits of their total."""
    for digits in range(4, 10):
        by_hand = sum(float(f"{product:.{digits}g}") for product in products)
        if _number(round(by_hand, 12), 6) == _number(round(products.sum(), 12), 6):
            break
    return digits


def _pair_panel(pair: Matrix) -> Panel:
    traces = [rule(x=0, colour=MUTED, width=1), rule(y=0, colour=MUTED, width=1)]
    for (x, y), name, colour in zip(pair, NAMES, COLOURS, strict=True):
        traces.append(line([0, x], [0, y], colour, name=f"{name} = ({_number(x)}, {_number(y)})"))
    xs, ys = pair.T
    traces += [markers(xs, ys, COLOURS, size=26, handle="point"), labels(xs, ys, NAMES, PAPER, size=17)]
    x_axis, y_axis = (axis(name, (-1.05 * _reach(pair), 1.05 * _reach(pair))) for name in ("x₁", "x₂"))
    alt = "Two points, x and x′, to drag."
    return Panel(name="pair", title="Two points", figure=figure(traces, x_axis, y_axis, equal=True), alt=alt)


def _beside(working: list[Node], result: Node) -> Node:
    """The outer stack keeps the tile from growing with its panel."""
    return stack(grid("1fr minmax(6.5em, 28%)", stack(*working), result))


def _kernel_panel(kernel: Expandable, pair: Matrix, direct: float) -> Panel:
    (a, b), (c, d) = pair
    first: list[Node]
    second: list[Node]
    if isinstance(kernel, Gaussian):
        squared = _number((a - c) ** 2 + (b - d) ** 2, 6)
        first = [math(r"\|x - x'\|^2"), f" = {_factor(a - c)}² + {_factor(b - d)}² = {squared}"]
        second = [f"K = exp(−{squared} / {kernel.sigma:g})"]
    else:
        dot = _number(round(a * c + b * d, 12), 6)
        first = [
            math(r"\langle x, x' \rangle"),
            f" = {_factor(a)} × {_factor(c)} + {_factor(b)} × {_factor(d)} = {dot}",
        ]
        second = [f"K = {dot}"]
        if isinstance(kernel, Polynomial):
            second = [f"K = ({dot} + {kernel.offset:g})", span(str(kernel.degree), tone="sup")]
    result = tile(math("K(x, x')"), value(direct, ".6g", metric="kernel"), tone="good")
    working = [text(*first), text(*second, tone="large")]
    return Panel(name="direct", title="With the kernel", body=[_beside(working, result)])


def _feature(powers: Vector, scale: float, faded: bool) -> Node:
    """As in √2 x₁x₂."""
    square = round(scale**2, 9)
    is_root = square % 1 == 0 and square < 1e4 and round(scale, 9) % 1 != 0
    if is_root:
        factor = f"√{square:.0f} "
    elif square == 1 and powers.any():
        factor = ""
    else:
        factor = f"{_number(scale, 3)} "
    parts: list[Node] = [factor]
    for name, power in zip(("x₁", "x₂"), powers, strict=True):
        parts += [name if power else None, span(str(power), tone="sup") if power > 1 else None]
    return span(*parts, span(" g", tone="muted") if faded else None)


def _terms_panel(kernel: Expandable, terms: Terms, direct: float) -> Panel:
    faded = isinstance(kernel, Gaussian)
    columns = zip(terms.powers, terms.scales, *terms.features, terms.products, strict=True)
    digits = _digits_for_sum(terms.products)
    rows = [
        [_feature(powers, scale, faded), *map(_number, features), _number(product, digits)]
        for powers, scale, *features, product in columns
    ]
    total = terms.products.sum()
    result = tile(
        math(r"\langle \phi(x), \phi(x') \rangle"),
        value(total, ".6g", metric="inner_product"),
        tone="good" if _look_equal(direct, total) else "accent",
    )
    working = [text(f"The sum of the {counted(len(rows), 'product')} in the table:")]
    if len(rows) <= MAX_WRITTEN:
        working.append(text(" + ".join(_factor(product, digits) for product in terms.products), tone="large"))
    if isinstance(kernel, Gaussian):
        working.append(text("g stands for ", math(r"\exp({-}\|x\|^2 / \sigma)"), ".", tone="muted"))
    listing = table(["feature", "at x", "× at x′", "= product"], rows, ids=list(range(len(rows))))
    return Panel(name="terms", title="With the features", body=[_beside(working, result), listing])


def _sum_panel(terms: Terms, direct: float) -> Panel:
    products = terms.products
    traces = [
        *waterfall(products, start=0, colour=ACCENT, ids=np.arange(len(products)), name="products"),
        rule(y=direct, colour=GOOD, width=2.5, dash="dash", name="K(x, x′)"),
    ]
    ticks = {float(j): str(j) for j in range(1, len(products) + 1)} if len(products) <= 10 else None
    across = axis("feature number", (0.3, len(products) + 0.7), ticks=ticks, grid=False)
    chart = figure(traces, across, axis("running total"))
    alt = "The products as bars, each starting where the last one ended, and a line at the kernel's value."
    return Panel(name="sum", title="Adding up the products", figure=chart, alt=alt)


def _count_panel(kernel: Expandable, settings: Settings) -> Panel:
    """A Gaussian cut off at degree M has the monomials of a polynomial kernel with c > 0."""
    inputs = settings[INPUTS]
    sizes = np.unique(np.geomspace(1, INPUTS.high, 40).round().astype(int))
    finite = Polynomial(degree=settings[TERMS], offset=1) if isinstance(kernel, Gaussian) else kernel
    count = float(finite.feature_count(inputs))
    counts = [float(finite.feature_count(int(size))) for size in sizes]
    traces = [
        line(sizes, counts, ACCENT, width=3, name="features"),
        line(sizes, sizes, GOOD, width=2.5, dash="dash", name="kernel's multiplications"),
        markers([inputs, inputs], [count, inputs], INK, size=10),
    ]
    x = axis("number of inputs D", (1, INPUTS.high), log=True)
    y = axis("", (1, max(4 * counts[-1], 1e4)), log=True)
    alt = f"The count of features against D. At D = {inputs} it is {count:.3g}, and the kernel needs {inputs} products."
    return Panel(
        name="count",
        title=f"Features {'kept ' if isinstance(kernel, Gaussian) else ''}for D = {inputs}",
        figure=figure(traces, x, y),
        headline=[strong(value(count, "d" if count < 1e12 else ".3g", metric="features"))],
        alt=alt,
    )


def _gaussian_status(kernel: Gaussian, pair: Matrix, terms: Terms, direct: float) -> list[Node]:
    """The series always converges, but its error can grow before it shrinks."""
    gap = abs(direct - terms.products.sum())
    last_degree = int(TERMS.high)
    last_gap = abs(direct - expand(kernel, pair, up_to=last_degree).products.sum())
    if _look_equal(direct, terms.products.sum()):
        outlook = "The two numbers agree in all the digits shown."
    elif last_gap < min(gap, 0.01 * direct):
        outlook = "With enough features, the difference goes to 0."
    else:
        outlook = f"Even degree {last_degree} is not enough here. Raise σ, or move the points towards (0, 0)."
    return [
        strong("The Gaussian kernel has infinitely many features."),
        f" With {len(terms.products)} of them, the sum differs from K by ",
        strong(value(gap, ".2g", metric="gap")),
        f". {outlook}",
    ]


def _look_equal(first: float, second: float) -> bool:
    """Whether they agree in the six digits that the panels show."""
    return abs(first - second) <= 1e-7 * abs(first)


def _status(kernel: Expandable, pair: Matrix, terms: Terms, direct: float) -> list[Node]:
    if isinstance(kernel, Gaussian):
        return _gaussian_status(kernel, pair, terms, direct)
    if not _look_equal(direct, terms.products.sum()):
        return [
            span("The two numbers differ only by rounding error. ", tone="warn"),
            "Positive and negative products almost cancel here, so the computer loses digits.",
        ]
    same = span("Yes: both ways give the same number. ", tone="good")
    if isinstance(kernel, Linear):
        return [same, "The features of the linear kernel are the inputs themselves."]
    return [same, f"The kernel gets it without computing the {len(terms.products)} features."]


def _why_not(kernel: KernelEntry) -> str:
    if kernel.is_typed:
        return "The features of a typed formula are not known."
    return f"This tab cannot write out the features of the {kernel.full_title}."


def build(settings: Settings, data: Data) -> Scene:
    kernel = make_kernel(settings)
    if not isinstance(kernel, Expandable):
        raise KvizError(f"{_why_not(kernel_entry(settings))} Choose linear, polynomial or Gaussian.")
    pair = _pair(data)
    terms = expand(kernel, pair, up_to=settings[TERMS])
    direct = float(kernel(pair, pair)[0, 1])
    panels = [
        _pair_panel(pair),
        _kernel_panel(kernel, pair, direct),
        _terms_panel(kernel, terms, direct),
        _sum_panel(terms, direct),
        _count_panel(kernel, settings),
    ]
    return Scene(
        panels=panels,
        areas=("pair direct terms", "pair sum terms", "count sum terms"),
        columns="0.95fr 1.1fr 1.3fr",
        rows="auto 1fr 1.1fr",
        main_layout=PanelLayout(
            areas=("pair direct", "pair terms", "pair ."), columns="1fr 1fr", rows="auto auto 1fr"
        ),
        status=_status(kernel, pair, terms, direct),
    )


VIEW = View(
    name="kernels.trick",
    title="The trick",
    screens=Screen(build=build, controls=controls, guide=guides.TRICK),
    uses_points=lambda settings: False,
    example={"kernel": "polynomial", "degree": 2, "offset": 0.0, TERMS.name: 3},
    settings=(TERMS, INPUTS),
    actions={"point": move, **DEMONSTRATIONS.actions},
    slots=(PAIR,),
    demonstrations=DEMONSTRATIONS.buttons,
)
