"""Your own kernel: type a formula, and see whether the points disprove it."""

import numpy as np

from kviz.arrays import Matrix
from kviz.data.generators import GENERATORS
from kviz.errors import KvizError
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.catalogue import FORMULA
from kviz.experiment.fit import two_class_points
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Settings
from kviz.experiment.sources import Points
from kviz.experiment.userdata import Data
from kviz.kernels.expression import ALLOWED, MAX_LENGTH
from kviz.kernels.formula import Formula
from kviz.kernels.validity import check_kernel
from kviz.shared_panels.experiment_controls import data_controls, preset_button
from kviz.stage.controls import button, entry, slider, toggle
from kviz.stage.frame import typeset
from kviz.stage.nodes import divider, equation, math, menu, row, span, strong, table, text, value
from kviz.stage.protocol import Node, Panel, PanelLayout, Patch, Scene, Trace
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import BAD, INK, PAPER
from kviz.stage.traces import labels, markers
from kviz.stage.view import View
from kviz.topics.kernels import guides
from kviz.topics.kernels.gram_panels import caveats, eigenvalue_panel, gram_panel, similarity_panel
from kviz.topics.kernels.maths.eigenvalues import SIDE, Disproof, disprove, fails_on_a_grid
from kviz.topics.kernels.maths.gram import SortedGram, sorted_gram
from kviz.topics.kernels.probe import PROBE, PROBE_ACTIONS, probe_in

KERNELS = {"laplacian": "exp(-d)", "sum": "exp(-d^2) + dot / 4", "product": "exp(-d) * (dot + 1)"}
NOT_KERNELS = {"box": "d < 1", "tanh": "tanh(dot - 1)", "cone": "max(1 - d, 0)"}
_LABELS = {"laplacian": "Laplacian", "sum": "a sum", "product": "a product", "box": "a box", "cone": "a cone"}
LETTERS = "ABCDEF"  # A disproof of so few points is written out in full.

_disprove = cached(disprove)
_fails_on_a_grid = cached(fails_on_a_grid)


def _formula_buttons(formulas: dict[str, str], settings: Settings) -> Node:
    buttons = [
        preset_button(
            _LABELS.get(name, name), {FORMULA.name: typed}, settings, id=f"formula.{name}", help=typed
        )
        for name, typed in formulas.items()
    ]
    return row(*buttons)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        entry(FORMULA, "Type K(x, x′) ="),
        text(
            "d is the distance ",
            math(r"\|x - x'\|"),
            ", and dot is the inner product ",
            math(r"\langle x, x' \rangle"),
            ".",
            tone="muted",
        ),
        text("Try a kernel:"),
        _formula_buttons(KERNELS, settings),
        text("Try a formula that is not a kernel:"),
        _formula_buttons(NOT_KERNELS, settings),
        menu(
            "What can I type?",
            text(ALLOWED),
            text(
                "You can also write a power with ^. A comparison gives 1 if it is true, and 0 if it is false. "
                f"A formula can have up to {MAX_LENGTH} characters."
            ),
            text("Sums, products and positive multiples of kernels are kernels, and so is exp of a kernel."),
            id="syntax",
        ),
        divider(),
        simple_only(slider(shared.N) if settings[shared.DATA] in GENERATORS else None),
        under_more(*data_controls(settings, data), toggle(shared.STANDARDIZE)),
    ]


@cached
def _check_all(kernel: Formula, X: Matrix) -> tuple[bool, tuple[str, ...]]:
    """Return whether the formula passes the Playground's check, and the check's messages."""
    try:
        return True, check_kernel(kernel, X)
    except KvizError as error:
        return False, (str(error),)


def _passed_body(formula: str, count: int, notes: tuple[str, ...]) -> list[Node]:
    use = Patch({"kernel": "formula", FORMULA.name: formula}, own=True, goto="playground")
    return [
        text(span(strong("✓ The formula passes on these points."), tone="good"), tone="large"),
        text(
            " ".join(notes) or f"No eigenvalue of the Gram matrix of all {count:,} points is negative.",
            " This does not prove that it is a kernel, because a kernel must pass on every set of points.",
        ),
        row(button("Use it in the Playground", use, id="use_formula", primary=True)),
    ]


def _disproof_body(gram: SortedGram, found: Disproof) -> list[Node]:
    few = len(found.points) <= len(LETTERS)
    ids = gram.ids[found.points]
    names = list(LETTERS[: len(ids)]) if few else [str(id_ + 1) for id_ in ids]
    # K between the points is written out only if they are few.
    columns = found.points if few else found.points[:0]
    between = gram.matrix[np.ix_(found.points, columns)]
    places = [typeset(f"({x:.3g}, {y:.3g})") for x, y in gram.shown.X[found.points]]
    rows = [
        [name, place, strong(value(weight, ".15g")), *(value(k, ".4g") for k in similarities)]
        for name, place, weight, similarities in zip(names, places, found.weights, between, strict=True)
    ]
    header: list[Node] = ["point", "position", "weight c", *(f"K with {name}" for name in names if few)]
    full = simple = table(header, rows, ids=ids.tolist())
    if few:  # The letters on the plane show the positions.
        header, *rows = ([cells[0], *cells[2:]] for cells in (header, *rows))
        simple = table(header, rows, ids=ids.tolist())
    total = span(strong(value(found.total, ".3g", metric="disproof")), tone="bad")
    return [
        equation(guides.WEIGHTED_SUM, " = ", total),
        text("For a kernel, this sum is a squared length and is never negative."),
        simple_only(simple),
        under_more(full),
    ]


def _disproof_marks(X: Matrix) -> list[Trace]:
    x, y = X.T
    if len(X) > len(LETTERS):
        return [markers(x, y, BAD, symbol="circle-open", size=15, name="counterexample")]
    return [
        markers(x, y, BAD, symbol="circle", size=22, outline=INK, name="counterexample"),
        labels(x, y, list(LETTERS[: len(X)]), PAPER, size=15),
    ]


def _disproof_status(least: Node, count: int) -> list[Node]:
    reason = "K(x, x) is negative at one point" if count == 1 else f"{count} points are enough to show it"
    return [
        span("This formula is not a kernel. ", tone="bad"),
        "Its Gram matrix has the negative eigenvalue ",
        least,
        f", and {reason}.",
    ]


def _passed_status(formula: str) -> list[Node]:
    passed = span("No eigenvalue is negative on these points. ", tone="good")
    if formula in KERNELS.values():
        return [passed, "This formula is known to be a kernel, so it passes on any points."]
    return [passed, "The formula may be a kernel, but other points could still show that it is not."]


def _further_checks(kernel: Formula, points: Points, settings: Settings) -> tuple[list[Node], list[Node]]:
    """The verdict's body and the status, for a formula that passes on the points shown."""
    passes, notes = _check_all(kernel, points.inputs(points.train.X))
    if not passes:
        failed = span("The formula fails on the whole data, ", tone="bad")
        return [text(notes[0])], [failed, "but it passes on the points shown."]
    if _fails_on_a_grid(kernel):
        body = [
            text(span(strong("✗ The formula fails on other points."), tone="bad"), tone="large"),
            text(
                f"kviz also tried it on square grids of {SIDE**2} points, and found a negative eigenvalue. "
                "A kernel must pass on every set of points."
            ),
        ]
        return body, [
            span("This formula is not a kernel, ", tone="bad"),
            "although no eigenvalue is negative on these points.",
            " Try a larger N." if settings[shared.DATA] in GENERATORS else None,
        ]
    formula = settings[FORMULA]
    return _passed_body(formula, count=len(points.train.y), notes=notes), _passed_status(formula)


def build(settings: Settings, data: Data) -> Scene:
    points = two_class_points(settings, data)
    kernel = Formula(settings[FORMULA])
    gram = sorted_gram(points, kernel)
    least = strong(value(gram.eigenvalues[-1], ".3g"))
    marks = []
    if gram.eigenvalues[-1] < 0:
        found = _disprove(gram.matrix)
        marks = _disproof_marks(gram.shown.X[found.points])
        verdict = Panel(name="verdict", title="Counterexample", body=_disproof_body(gram, found))
        status = _disproof_status(least, len(found.points))
    else:
        body, status = _further_checks(kernel, points, settings)
        condition = equation(guides.WEIGHTED_SUM, " must never be negative.")
        verdict = Panel(name="verdict", title="Result of the check", body=[condition, *body])
    panels = [
        similarity_panel(points, kernel, gram, probe_in(points, data), *marks),
        gram_panel(gram),
        verdict,
        eigenvalue_panel(gram, log_scale=settings[DETAIL]),
    ]
    return Scene(
        panels=panels,
        areas=("similarity gram eigenvalues", "similarity verdict verdict"),
        columns="1.5fr 1fr 1.1fr",
        rows="1fr 1fr",
        main_layout=PanelLayout(
            areas=("similarity eigenvalues", "similarity verdict"), columns="1fr 1fr", rows="1fr 1fr"
        ),
        status=status + caveats(points, gram),
    )


VIEW = View(
    name="kernels.formula",
    title="Your own kernel",
    screens=Screen(build=build, controls=controls, guide=guides.FORMULA),
    example={"n": 20, "noise": 0.15, FORMULA.name: NOT_KERNELS["box"]},
    settings=(FORMULA,),  # it is used whichever kernel is chosen, so every link must name it
    actions=PROBE_ACTIONS,
    slots=(PROBE,),
)
